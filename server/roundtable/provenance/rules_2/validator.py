"""Decides which of the organizer's items reach the reader as claims.

Each item passes or is rejected alone, for the first reason that applies in the order of
`RejectionReason`.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import combinations
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError

from roundtable.provenance.rules_1.matching import PassageFinder, overlap
from roundtable.provenance.rules_1.references import Reference, read_reference
from roundtable.provenance.rules_1.text import clean_text, not_blank
from roundtable.provenance.rules_1.validator import (
    MAX_CITATION_CHARS,
    MAX_CITATIONS,
    MAX_ITEM_CHARS,
    as_written,
)
from roundtable.provenance.rules_2.claims import SECTIONS, Claim, WrittenSection, brief_of
from roundtable.provenance.rules_2.figures import Figure, Figures, stated_in
from roundtable.provenance.rules_2.proceedings import Proceedings, Said
from roundtable_schemas.briefs import Brief, BriefItem, Citation, RejectedItem, RejectionReason

# These messages are signed into bundles, so they are ours: pydantic's may change with its version.
_MALFORMED: dict[str | int | None, str] = {
    None: "It is not an object with a section, citations and a text.",
    "section": f"Its section is none of these: {', '.join(SECTIONS)}.",
    "cites": f"Its citations are not a list of at most {MAX_CITATIONS} IDs.",
    "text": f"Its text is missing, blank or longer than {MAX_ITEM_CHARS:,} characters.",
}
_CLEANED = BeforeValidator(lambda value: clean_text(value) if isinstance(value, str) else value)
_OF_A_SOURCE = re.compile(r"[\s\[(]{0,8}S\d[\d.S–-]{0,30}[\s\])]{0,8}")
_NOT_WORDS = ("$$", "\\[", "```", "~~~")
"""A formula or code shares no words with a claim that states it."""
_SAYS_IT = 0.4
"""The word overlap with a claim at which a challenge of a third passage is a voice for it."""


class _Written(BaseModel):
    section: WrittenSection
    cites: Annotated[
        list[Annotated[str, Field(max_length=MAX_CITATION_CHARS), _CLEANED]],
        Field(max_length=MAX_CITATIONS),
    ]
    text: Annotated[str, Field(max_length=MAX_ITEM_CHARS), _CLEANED, AfterValidator(not_blank)]


class _Rejected(Exception):
    def __init__(self, reason: RejectionReason, detail: str) -> None:
        self.reason = reason
        self.detail = detail


class Validator:
    def __init__(self, record: Proceedings) -> None:
        self.found_in_sources: dict[str, list[str]] = defaultdict(list)
        """The figures that only a source's passage had. A bundle without its text needs them."""
        self._record = record
        self._finders = {id_: PassageFinder(turn) for id_, turn in record.turns.items()}
        self._figures = cache(Figures)

    def validate(self, items: Iterable[object]) -> Brief:
        """Sort `items`, which may be any JSON at all, into claims and rejections."""
        outcomes = [*map(self._outcome, items)]
        return brief_of(
            (each for each in outcomes if isinstance(each, Claim)),
            (each for each in outcomes if isinstance(each, RejectedItem)),
        )

    def _outcome(self, item: object) -> Claim | RejectedItem:
        try:
            written = _Written.model_validate(item)
        except ValidationError as error:
            return self._malformed(item, error)
        text = written.text.strip()
        # A source is reached through the turn that cites it, so its ID adds nothing here.
        cites = [each for each in written.cites if not _OF_A_SOURCE.fullmatch(each)]
        citations = self._citations(text, cites)
        cited = [self._record.said[each.passage_id] for each in citations]
        evidence = [*dict.fromkeys(id_ for each in citations for id_ in each.sources)]
        try:
            self._require_real_passages(cites)
            section = self._section(written.section, text, cited)
            self._require_figures(text, cited, evidence)
        except _Rejected as why:
            return RejectedItem(
                section=None if written.section == "correction" else written.section,
                text=text,
                cites=written.cites,
                citations=citations,
                reason=why.reason,
                detail=why.detail,
            )
        shown = "agreement" if section == "correction" else section
        claim = BriefItem(section=shown, text=text, citations=citations, evidence=evidence)
        return Claim(section, claim)

    def _require_real_passages(self, cites: list[str]) -> None:
        if not any(written.strip() for written in cites):
            raise _Rejected("NO_CITATION", "It cites no turn.")
        turns, references = self._record.turns, []
        for written in cites:
            if (reference := read_reference(written)) is None or reference.turn_id not in turns:
                raise _Rejected("UNKNOWN_TURN", f"“{written}” is not a turn of this run.")
            references.append(reference)
        # A turn that cannot be cited has no passages. It gets the clearer reason below.
        for each in references:
            if self._is_citable(each) and not self._exists(each):
                raise _Rejected(
                    "UNKNOWN_PASSAGE", f"{each.turn_id} has no passage {each.passage_id}."
                )
        for each in references:
            if not self._is_citable(each):
                why = f"its status is {turns[each.turn_id].status}"
                raise _Rejected("TURN_NOT_CITABLE", f"{each.turn_id} cannot be cited: {why}.")

    def _is_citable(self, reference: Reference) -> bool:
        return f"{reference.turn_id}.1" in self._record.said

    def _exists(self, reference: Reference) -> bool:
        return (reference.passage_id or f"{reference.turn_id}.1") in self._record.said

    def _citations(self, claim: str, cites: list[str]) -> list[Citation]:
        """Of the IDs that name something real. A passage is quoted once."""
        references: dict[Reference, str] = {}
        for written in cites:
            if (reference := read_reference(written)) and self._exists(reference):
                references.setdefault(reference, written)
        taken = {each.passage_id for each in references}
        citations: dict[str, Citation] = {}
        for reference, written in references.items():
            finder = self._finders[reference.turn_id]
            named = said = self._record.said[reference.passage_id or finder.best(claim).id]
            may_move = reference.passage_id and not named.quote.startswith(_NOT_WORDS)
            better = finder.better(claim, named.passage) if may_move else None
            # Moved onto a passage that is quoted anyway, a citation would vanish.
            if better and better.id not in taken:
                said = self._record.said[better.id]
            taken.add(said.id)
            citations.setdefault(said.id, _citation(said, written, reanchored=said is not named))
        return [*citations.values()]

    def _section(self, written: WrittenSection, text: str, cited: list[Said]) -> WrittenSection:
        record, ids = self._record, {said.id for said in cited}
        concessions = [each for said in cited for each in record.concessions(said)]
        if written == "correction":
            if not (concessions or any(said.round and not self._disputes(said) for said in cited)):
                why = "It claims a correction, but cites no passage in which a seat gave way."
                raise _Rejected("SINGLE_VOICE", why)
        elif written in ("agreement", "insight") and any(each.id in ids for each in concessions):
            return "correction"
        elif written == "agreement" and not any(
            _agree(*pair, text) for pair in combinations(cited, 2)
        ):
            why = "It claims agreement, but cites fewer than two seats that agree."
            raise _Rejected("SINGLE_VOICE", why)
        return written

    def _disputes(self, said: Said) -> bool:
        target = self._record.said.get(said.challenges or "")
        return target is not None and target.seat != said.seat

    def _require_figures(self, claim: str, cited: list[Said], evidence: list[str]) -> None:
        record = self._record
        answered = (record.said.get(said.point.target) for said in cited if said.point)
        texts = [said.turn.text for said in cited] + [said.quote for said in answered if said]
        for place, figure in enumerate(stated_in(claim), 1):
            if any(figure in self._figures(text) for text in (*texts, record.question)):
                continue
            name = f"Figure {place}, {figure.spelling}, of: {claim}"
            if source := next((id_ for id_ in evidence if self._has(id_, figure, name)), None):
                self.found_in_sources[source].append(name)
                continue
            where = "the cited turns, their sources or the question"
            why = f"The figure {figure.spelling} is not, with this meaning, in {where}."
            raise _Rejected("FIGURE_NOT_IN_SOURCE", why)

    def _has(self, passage_id: str, figure: Figure, name: str) -> bool:
        if passage_id in self._record.withheld:
            return name in self._record.withheld_figures.get(passage_id, ())
        if (passage := self._record.source_passages.get(passage_id)) is None:
            return False
        # In the row itself, "36000,54000" could be one number.
        cells = " | ".join(each for cell in passage.cells for each in cell)
        return figure in self._figures(cells or passage.text)

    def _malformed(self, item: object, error: ValidationError) -> RejectedItem:
        fields = item if isinstance(item, dict) else {}
        text, listed = as_written(fields.get("text", item), MAX_ITEM_CHARS), fields.get("cites", [])
        listed = listed if isinstance(listed, list) else [listed]
        cites = [as_written(cite, MAX_CITATION_CHARS) for cite in listed[:MAX_CITATIONS]]
        return RejectedItem(
            text=text,
            cites=cites,
            citations=self._citations(text, cites),
            reason="MALFORMED",
            detail=_MALFORMED[next(iter(error.errors()[0]["loc"]), None)],
        )


def _agree(one: Said, other: Said, claim: str) -> bool:
    def is_a_voice(said: Said, peer: Said) -> bool:
        if not said.challenges or said.challenges == peer.challenges or peer.agrees_with == said.id:
            return True
        is_against_peer = said.challenges.partition(".")[0] == peer.turn.id
        return not is_against_peer and overlap(claim, said.quote) >= _SAYS_IT

    return one.seat != other.seat and is_a_voice(one, other) and is_a_voice(other, one)


def _citation(said: Said, written: str, *, reanchored: bool) -> Citation:
    return Citation(
        turn_id=said.turn.id,
        passage_id=said.id,
        cited_as=written,
        quote=said.quote,
        reanchored=reanchored,
        header=said.text_at(said.passage.header),
        sources=said.passage.sources,
    )
