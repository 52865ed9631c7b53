"""The steps that turn what the organizer and the checker wrote into a brief.

A run takes these steps between its calls, and `roundtable verify` takes them again from a bundle.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from roundtable.provenance.rules_1.assembly import MAX_BRIEF_ITEMS, Output
from roundtable.provenance.rules_2.claims import brief_of, claims_of
from roundtable.provenance.rules_2.merging import merge
from roundtable.provenance.rules_2.omissions import omissions, read_closed
from roundtable.provenance.rules_2.proceedings import Proceedings
from roundtable.provenance.rules_2.proven import Proven
from roundtable.provenance.rules_2.replies import final_object
from roundtable.provenance.rules_2.standing import read_standing, voices
from roundtable.provenance.rules_2.support import Support, read_support
from roundtable.provenance.rules_2.tally import read_tally
from roundtable.provenance.rules_2.validator import Validator
from roundtable_schemas.briefs import Brief

Written = dict[str, Any]

CHECKERS_KEYS = ("verdicts", "misreports", "tally", "standing", "closed")


@dataclass
class Checks:
    """The checker's replies. It is asked twice only when one is unreadable, so the last counts."""

    support: Output | None = None
    standing: Output | None = None

    def add(self, task: str, output: Output) -> None:
        if task == "standing":
            self.standing = output
        else:
            # New verdicts may number the claims otherwise.
            self.support, self.standing = output, None


def written_items(output: Output) -> list[object]:
    """The items in the organizer's reply, not yet validated. Empty when it holds no brief."""
    written = final_object(output.text, ["items"], cut_off=output.cut_off) or {}
    items, corrections = written.get("items"), written.get("corrections")
    if not isinstance(items, list):
        return []
    apart = corrections if isinstance(corrections, list) else []
    return items + [
        each | {"section": "correction"} if isinstance(each, dict) else each for each in apart
    ]


def written_check(output: Output | None) -> Written | None:
    return final_object(output.text, CHECKERS_KEYS, cut_off=output.cut_off) if output else None


def validated(validator: Validator, outputs: Sequence[Output]) -> Brief:
    """The organizer's first readable brief, merged with its repair if there is one."""
    drafts = [items[:MAX_BRIEF_ITEMS] for items in map(written_items, outputs) if items]
    first, repair = (validator.validate(items) for items in [*drafts, [], []][:2])
    return merge(first, repair)


def support_of(brief: Brief, record: Proceedings, output: Output | None) -> Support:
    return read_support(written_check(output) or {}, record, len(claims_of(brief)))


def completed(checked: Brief, record: Proceedings, output: Output | None) -> Brief:
    """The brief after its support check, with who stands where and what it leaves out."""
    claims, written, proven = claims_of(checked), written_check(output) or {}, Proven(record)
    read = read_standing(written.get("standing"), record, len(claims))
    placed = []
    for number, claim in enumerate(claims, 1):
        standing = [read.get((number, each.seat), each) for each in proven.standing(claim)]
        placed.append(claim.updated(standing=standing, voices=voices(claim.item, standing, record)))
    tally = read_tally(written.get("tally"), record)
    return brief_of(
        placed,
        checked.rejected,
        misreports=checked.misreports,
        tally=tally,
        omitted=omissions(claims, record, read_closed(written.get("closed"), record, len(claims))),
        standing_by="checker" if read or tally else "record",
    )
