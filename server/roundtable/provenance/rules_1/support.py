"""Reads the checker's verdicts, and applies them. Nothing but a verdict makes a claim supported."""

from collections import defaultdict
from collections.abc import Sequence

from roundtable.provenance.rules_1.briefs import Brief, BriefItem, RejectedItem, Verdict
from roundtable.provenance.rules_1.json_scan import final_object
from roundtable.provenance.rules_1.matching import coverage
from roundtable.provenance.rules_1.validator import as_written

MAX_REASON_CHARS = 600
LOW_OVERLAP = 0.4
"""An unchecked claim gets a warning when its quotes hold less than this share of its words."""


def read_verdicts(reply: str, *, cut_off: bool, claims: int) -> list[Verdict] | None:
    """The usable verdicts on claims 1 to `claims`, in order. None if the reply has no list."""
    written = final_object(reply, ["verdicts"], cut_off=cut_off)
    if written is None or not isinstance(written["verdicts"], list):
        return None
    said: dict[int, list[Verdict | None]] = defaultdict(list)
    for entry in written["verdicts"]:
        if (number := _number(entry)) is not None:
            said[number].append(_verdict(number, entry))
    # A checker that counts from 0 has put every verdict beside the wrong claim.
    if 0 in said:
        return []
    unanimous = (
        said[number][0]
        for number in range(1, claims + 1)
        if len({verdict and verdict.verdict for verdict in said[number]}) == 1
    )
    return list(filter(None, unanimous))


def apply_verdicts(brief: Brief, verdicts: Sequence[Verdict]) -> Brief:
    by_item = {verdict.item: verdict for verdict in verdicts}
    checked = Brief(items=[], rejected=list(brief.rejected))
    for number, item in enumerate(brief.items, 1):
        verdict = by_item.get(number)
        if verdict is None:
            checked.items.append(item.model_copy(update={"low_overlap": has_low_overlap(item)}))
        elif verdict.verdict == "unsupported":
            checked.rejected.append(_unsupported(item, verdict.reason))
        else:
            said = {"support": verdict.verdict, "support_reason": verdict.reason}
            checked.items.append(item.model_copy(update=said))
    return checked


def has_low_overlap(item: BriefItem) -> bool:
    return coverage(item.text, [citation.quote for citation in item.citations]) < LOW_OVERLAP


def _number(entry: object) -> int | None:
    item = entry.get("item") if isinstance(entry, dict) else None
    if isinstance(item, str) and item.isascii() and item.isdigit() and len(item) < 5:
        return int(item)
    return item if type(item) is int else None


def _verdict(number: int, entry: dict[str, object]) -> Verdict | None:
    verdict, reason = entry.get("verdict"), entry.get("reason")
    verdict = verdict.strip().lower() if isinstance(verdict, str) else None
    if verdict not in ("supported", "partial", "unsupported"):
        return None
    reason = as_written(reason, MAX_REASON_CHARS).strip() if isinstance(reason, str) else ""
    return Verdict.model_validate({"item": number, "verdict": verdict, "reason": reason})


def _unsupported(item: BriefItem, reason: str) -> RejectedItem:
    return RejectedItem(
        section=item.section,
        text=item.text,
        cites=[citation.cited_as for citation in item.citations],
        reason="UNSUPPORTED",
        detail=reason or "The checker found that it does not follow from what it cites.",
    )
