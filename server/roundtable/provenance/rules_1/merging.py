"""Merges the organizer's first brief with its one repair."""

from collections.abc import Iterable
from typing import TypeVar, get_args

from roundtable.provenance.rules_1.briefs import Brief, BriefItem, RejectedItem, Section
from roundtable.provenance.rules_1.matching import overlap

_SAME_CLAIM = 0.75
"""The word overlap at which a repaired item counts as the rewrite of a rejected one."""

_Item = TypeVar("_Item", BriefItem, RejectedItem)


def merge(first: Brief, repair: Brief) -> Brief:
    """The items of both, without repeats, in section order.

    A rejection is dropped only when an accepted item has its text or is a rewrite of it.
    """
    accepted = _by_text([*first.items, *repair.items])
    # Where the repair failed again, its reason is the one that still stands.
    rejected = _by_text(first.rejected) | _by_text(repair.rejected)
    rejected = {text: item for text, item in rejected.items() if text not in accepted}

    unanswered = _by_text(first.rejected).keys() - _by_text(repair.rejected).keys()
    known = _by_text(first.items).keys() | _by_text(first.rejected).keys()
    for rewrite in (text for text in accepted if text not in known):
        candidates = [text for text in rejected if text in unanswered]
        original = max(candidates, key=lambda text: overlap(rewrite, text), default=None)
        if original is not None and overlap(rewrite, original) >= _SAME_CLAIM:
            del rejected[original]

    items = sorted(accepted.values(), key=lambda item: get_args(Section).index(item.section))
    return Brief(items=items, rejected=list(rejected.values()))


def _by_text(items: Iterable[_Item]) -> dict[str, _Item]:
    once: dict[str, _Item] = {}
    for item in items:
        once.setdefault(" ".join(item.text.casefold().split()).rstrip(".。"), item)
    return once
