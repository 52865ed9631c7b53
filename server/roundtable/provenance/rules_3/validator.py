"""Adds severities and locations. A finding must lead to a line of the project."""

from collections.abc import Iterable, Sequence

from roundtable.provenance.rules_2.claims import Claim
from roundtable.provenance.rules_2.merging import _key as _merged_under
from roundtable.provenance.rules_2.proceedings import Proceedings, word
from roundtable.provenance.rules_2.validator import Validator
from roundtable_schemas.briefs import Brief, Location, RejectedItem, Severity
from roundtable_schemas.sources import CitedSource

# Models that are held to no schema also use the words of other tools.
_SEVERITIES: dict[str, Severity | None] = {
    **dict.fromkeys(("blocking", "blocker", "critical"), "blocking"),
    **dict.fromkeys(("major", "high", "medium"), "major"),
    **dict.fromkeys(("minor", "low", "nit"), "minor"),
    **dict.fromkeys(("none", "null", ""), None),
}
_FROM_THE_GRAVEST: tuple[Severity, ...] = ("blocking", "major", "minor")
_UNKNOWN = "Its severity is none of these: blocking, major, minor, none."
_NO_LINE = "It has a severity, but none of its passages cites a line of the project."


class FindingsValidator(Validator):
    def __init__(
        self, record: Proceedings, sources: Sequence[CitedSource], *, has_project: bool
    ) -> None:
        super().__init__(record)
        self._has_project = has_project
        self._code = {source.id: source for source in sources if source.path}
        self._rated: dict[str, Severity | None] = {}

    def validate(self, items: Iterable[object]) -> Brief:
        """Equal claims are merged later, so each gets the gravest rating that its text was given.

        A repaired item keeps its first rating, unless it is given another.
        """
        items = [*items]
        rated: dict[str, Severity | None] = {}
        for item in (each for each in items if isinstance(each, dict) and "severity" in each):
            given = [_SEVERITIES.get(word(item["severity"])), rated.get(key := _key(item))]
            rated[key] = next((each for each in _FROM_THE_GRAVEST if each in given), None)
        self._rated |= rated
        return super().validate(items)

    def _outcome(self, item: object) -> Claim | RejectedItem:
        claim = super()._outcome(item)
        if not (self._has_project and isinstance(item, dict)):
            return claim
        severity = self._rated.get(_key(item))
        if isinstance(claim, RejectedItem):
            return claim.model_copy(update={"severity": severity})
        locations = self._locations(claim.item.evidence)
        is_known = word(item.get("severity")) in _SEVERITIES
        if is_known and (locations or not severity):
            return claim.updated(severity=severity, locations=locations)
        return RejectedItem(
            section=None if claim.section == "correction" else claim.section,
            text=claim.item.text,
            cites=[citation.cited_as for citation in claim.item.citations],
            citations=claim.item.citations,
            reason="NO_CITATION" if is_known else "MALFORMED",
            detail=_NO_LINE if is_known else _UNKNOWN,
            severity=severity,
        )

    def _locations(self, evidence: Iterable[str]) -> list[Location]:
        """One for each stretch of lines, in the order in which they were first cited."""
        cited = [(source_id, int(line)) for source_id, line in (e.split(".") for e in evidence)]
        left, locations = {*cited}, []
        for source_id, line in cited:
            source = self._code.get(source_id)
            if not (source and source.path and (source_id, line) in left):
                continue
            start = end = line
            while (source_id, start - 1) in left:
                start -= 1
            while (source_id, end + 1) in left:
                end += 1
            left -= {(source_id, number) for number in range(start, end + 1)}
            place = {"path": source.path, "start": start, "end": end, "removed": source.removed}
            locations.append(Location.model_validate({"source_id": source_id, **place}))
        return locations


def _key(item: dict[str, object]) -> str:
    return _merged_under(word(item.get("text")))
