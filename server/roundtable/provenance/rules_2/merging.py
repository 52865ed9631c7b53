"""Merges the organizer's first brief with its one repair."""

from roundtable.provenance.rules_1.matching import overlap
from roundtable.provenance.rules_2.claims import Claim, brief_of, claims_of
from roundtable_schemas.briefs import Brief

_SAME_CLAIM = 0.75
"""The word overlap at which a repaired item counts as the rewrite of a rejected one."""


def merge(first: Brief, repair: Brief) -> Brief:
    """A rejection is dropped only when an accepted claim has its text or is a rewrite of it."""
    accepted: dict[str, Claim] = {}
    for claim in (*claims_of(first), *claims_of(repair)):
        accepted.setdefault(_key(claim.item.text), claim)
    before = {_key(item.text): item for item in first.rejected}
    # Where the repair failed again, its reason is the one that still stands.
    again = {_key(item.text): item for item in repair.rejected}
    rejected = {key: item for key, item in (before | again).items() if key not in accepted}

    known = {_key(claim.item.text) for claim in claims_of(first)} | before.keys()
    for rewrite in (key for key in accepted if key not in known):
        unanswered = (key for key in rejected if key not in again)
        original = max(unanswered, key=lambda key: overlap(rewrite, key), default=None)
        if original is not None and overlap(rewrite, original) >= _SAME_CLAIM:
            del rejected[original]
    return brief_of(accepted.values(), rejected.values())


def _key(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".。")
