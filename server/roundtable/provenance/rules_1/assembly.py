"""The steps that turn what the organizer and the checker wrote into a brief.

A run takes these steps between its calls, and `roundtable verify` takes them again from a bundle.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from roundtable.provenance.rules_1.briefs import Brief, Verdict
from roundtable.provenance.rules_1.inputs import Turn
from roundtable.provenance.rules_1.json_scan import final_object
from roundtable.provenance.rules_1.merging import merge
from roundtable.provenance.rules_1.support import apply_verdicts, read_verdicts
from roundtable.provenance.rules_1.validator import validate
from roundtable.provenance.rules_1.voices import omissions, voices

MAX_BRIEF_ITEMS = 100


@dataclass(frozen=True)
class Output:
    """A reply's text, without its reasoning."""

    text: str
    cut_off: bool


def written_items(output: Output) -> list[object]:
    """The items in the organizer's reply, not yet validated. Empty when it holds no brief."""
    written = final_object(output.text, ["items"], cut_off=output.cut_off)
    items = written.get("items") if written else None
    return items if isinstance(items, list) else []


def validated(question: str, turns: Sequence[Turn], outputs: Sequence[Output]) -> Brief:
    """The organizer's first readable brief, merged with its repair if there is one."""
    drafts = [items[:MAX_BRIEF_ITEMS] for items in map(written_items, outputs) if items]
    first, repair = (validate(question, turns, items) for items in [*drafts, [], []][:2])
    return merge(first, repair)


def verdicts_on(brief: Brief, outputs: Sequence[Output]) -> list[Verdict]:
    """The checker is asked twice only when its first reply is unreadable, so the last counts."""
    if not outputs:
        return []
    last = outputs[-1]
    return read_verdicts(last.text, cut_off=last.cut_off, claims=len(brief.items)) or []


def completed(brief: Brief, turns: Sequence[Turn], verdicts: Sequence[Verdict]) -> Brief:
    """The validated brief with the checker's verdicts, each claim's voices, and the omissions."""
    checked = apply_verdicts(brief, verdicts)
    return Brief(
        items=[item.model_copy(update={"voices": voices(item, turns)}) for item in checked.items],
        rejected=checked.rejected,
        omitted=omissions(checked.items, turns),
        rules=1,
    )
