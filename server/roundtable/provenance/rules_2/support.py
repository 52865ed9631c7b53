"""Reads the checker's first reply, and applies it. Only a verdict makes a claim supported."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from roundtable.provenance.rules_1.matching import coverage
from roundtable.provenance.rules_1.support import LOW_OVERLAP, MAX_REASON_CHARS
from roundtable.provenance.rules_1.validator import as_written
from roundtable.provenance.rules_2.claims import Claim, brief_of, claims_of
from roundtable.provenance.rules_2.proceedings import Proceedings, Said, entries, item_number, word
from roundtable_schemas.briefs import Brief, Misreport, RejectedItem, Verdict

_TELLS_BOTH_SIDES = ("disagreement", "correction")
"""Such a claim may be faithful in reporting what a source contradicts."""


@dataclass(frozen=True)
class Support:
    verdicts: list[Verdict] = field(default_factory=list)
    misreports: list[Misreport] | None = None
    """None if the reply had no such list."""


def read_support(written: Mapping[str, Any], record: Proceedings, claims: int) -> Support:
    """The usable verdicts on claims 1 to `claims`, in order, and the misreports that hold up."""
    if not isinstance(written.get("verdicts"), list):
        return Support()
    said: dict[int | None, list[Verdict | None]] = defaultdict(list)
    for entry in entries(written.get("verdicts")):
        said[item_number(entry)].append(_verdict(entry, record))
    unanimous = (
        said[number][0]
        for number in range(1, claims + 1)
        if len({verdict and verdict.verdict for verdict in said[number]}) == 1
    )
    # A checker that counts from 0 has put every verdict beside the wrong claim.
    verdicts = [] if 0 in said else [*filter(None, unanimous)]
    once = {each.passage_id: each for each in _misreports(written.get("misreports"), record)}
    return Support(verdicts, [*once.values()] if "misreports" in written else None)


def apply_support(brief: Brief, support: Support, record: Proceedings) -> Brief:
    verdicts = {verdict.item: verdict for verdict in support.verdicts}
    kept, rejected, misreports = [], [*brief.rejected], [*(support.misreports or [])]
    for number, claim in enumerate(claims_of(brief), 1):
        if (verdict := verdicts.get(number)) is None:
            quotes = [f"{each.header} {each.quote}" for each in claim.item.citations]
            kept.append(claim.updated(low_overlap=coverage(claim.item.text, quotes) < LOW_OVERLAP))
        elif verdict.verdict == "unsupported" or (
            verdict.conflicts_with and claim.section not in _TELLS_BOTH_SIDES
        ):
            rejected.append(_unsupported(claim, verdict))
            if support.misreports is None:
                misreports += _implied_misreport(claim, verdict, misreports, record)
        else:
            kept.append(claim.updated(support=verdict.verdict, support_reason=verdict.reason))
    return brief_of(kept, rejected, misreports=misreports)


def _verdict(entry: dict[str, object], record: Proceedings) -> Verdict | None:
    number, verdict = item_number(entry), word(entry.get("verdict"))
    if number is None or verdict not in ("supported", "partial", "unsupported"):
        return None
    conflicts = record.source_passages_named(entry.get("conflicts_with"))
    said = {"verdict": verdict, "reason": _reason(entry), "conflicts_with": conflicts}
    return Verdict.model_validate({"item": number, **said})


def _misreports(written: object, record: Proceedings) -> Iterator[Misreport]:
    """A seat can have misreported only a source that its turn cites."""
    for entry in entries(written):
        named = record.source_passages_named(entry.get("conflicts_with"))
        for said in record.passages_named(entry.get("passage"))[:1]:
            cited = {_source(id_) for id_ in said.turn.sources}
            if conflicts := [id_ for id_ in named if _source(id_) in cited]:
                yield _misreport(said, conflicts, _reason(entry))


def _implied_misreport(
    claim: Claim, verdict: Verdict, named: Sequence[Misreport], record: Proceedings
) -> list[Misreport]:
    """For a checker that found the conflict in a claim, and wrote no list of misreports."""
    conflicts = {*verdict.conflicts_with}
    cited = [record.said[each.passage_id] for each in claim.item.citations]
    citing = [said for said in cited if conflicts & {*said.passage.sources}]
    if not citing or any(conflicts & {*each.conflicts_with} for each in named):
        return []
    said = citing[0] if len(citing) == 1 else None
    return [_misreport(said, verdict.conflicts_with, verdict.reason)]


def _misreport(said: Said | None, conflicts_with: list[str], reason: str) -> Misreport:
    return Misreport(
        seat=said.seat if said else None,
        passage_id=said.id if said else None,
        quote=said.quote if said else None,
        conflicts_with=conflicts_with,
        reason=reason,
    )


def _unsupported(claim: Claim, verdict: Verdict) -> RejectedItem:
    return RejectedItem(
        section=None if claim.section == "correction" else claim.section,
        text=claim.item.text,
        cites=[citation.cited_as for citation in claim.item.citations],
        citations=claim.item.citations,
        reason="UNSUPPORTED",
        detail=verdict.reason or "The checker found that it does not follow from what it cites.",
        conflicts_with=verdict.conflicts_with,
    )


def _reason(entry: dict[str, object]) -> str:
    reason = entry.get("reason")
    return as_written(reason, MAX_REASON_CHARS).strip() if isinstance(reason, str) else ""


def _source(passage_id: str) -> str:
    return passage_id.partition(".")[0]
