"""Decides which of the organizer's items reach the reader as claims.

A pure function of the transcript and the items. Each item passes or is rejected alone, for the
first reason that applies in the order of `RejectionReason`.
"""

import json
from collections.abc import Iterable, Sequence
from typing import Annotated, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError

from roundtable.provenance.rules_1.briefs import (
    Brief,
    BriefItem,
    Citation,
    RejectedItem,
    RejectionReason,
    Section,
)
from roundtable.provenance.rules_1.figures import Reading, figures_in, first_missing_figure
from roundtable.provenance.rules_1.inputs import Turn, quote
from roundtable.provenance.rules_1.matching import PassageFinder
from roundtable.provenance.rules_1.references import Reference, read_reference
from roundtable.provenance.rules_1.text import clean_text, not_blank

MAX_ITEM_CHARS = 2_000
MAX_CITATIONS = 40
MAX_CITATION_CHARS = 100

# These messages are signed into bundles, so they are ours: pydantic's may change with its version.
_MALFORMED: dict[str | int | None, str] = {
    None: "It is not an object with a section, citations and a text.",
    "section": f"Its section is not one of {', '.join(get_args(Section))}.",
    "cites": f"Its cites are not a list of at most {MAX_CITATIONS} IDs.",
    "text": f"Its text is missing, blank or longer than {MAX_ITEM_CHARS:,} characters.",
}
_CLEANED = BeforeValidator(lambda value: clean_text(value) if isinstance(value, str) else value)


class _Claim(BaseModel):
    section: Section
    cites: Annotated[
        list[Annotated[str, Field(max_length=MAX_CITATION_CHARS), _CLEANED]],
        Field(max_length=MAX_CITATIONS),
    ]
    text: Annotated[str, Field(max_length=MAX_ITEM_CHARS), _CLEANED, AfterValidator(not_blank)]


class _Rejected(Exception):
    def __init__(self, reason: RejectionReason, detail: str) -> None:
        self.reason = reason
        self.detail = detail


def validate(question: str, turns: Sequence[Turn], items: Iterable[object]) -> Brief:
    """Sort `items`, which may be any JSON at all, into claims and rejections."""
    record = _Record(question, turns)
    brief = Brief(items=[], rejected=[])
    for item in items:
        try:
            claim = _Claim.model_validate(item)
        except ValidationError as error:
            brief.rejected.append(_malformed(item, error))
            continue
        text = claim.text.strip()
        try:
            citations = record.check(claim)
        except _Rejected as why:
            brief.rejected.append(
                RejectedItem(
                    section=claim.section,
                    text=text,
                    cites=claim.cites,
                    reason=why.reason,
                    detail=why.detail,
                )
            )
        else:
            brief.items.append(BriefItem(section=claim.section, text=text, citations=citations))
    return brief


class _Record:
    def __init__(self, question: str, turns: Sequence[Turn]) -> None:
        self._turns = {turn.id: turn for turn in turns}
        self._finders = {turn.id: PassageFinder(turn) for turn in turns}
        self._passages = {passage.id: passage for turn in turns for passage in turn.passages}
        self._challenges = {
            point.passage_id
            for turn in turns
            if turn.critique
            for point in turn.critique.points
            if point.stance == "challenge"
        }
        self._question_figures = figures_in(question)
        self._turn_figures: dict[str, set[Reading]] = {}

    def check(self, claim: _Claim) -> list[Citation]:
        references = self._resolve(claim.cites)
        cited = [self._cite(claim.text, written, each) for written, each in references.items()]
        if claim.section == "agreement":
            self._require_two_voices(cited)
        self._require_figures(claim.text, {each.turn_id for each in references.values()})

        # A passage is cited once. A citation that names it wins over one that was reanchored to it.
        once: dict[str, Citation] = {}
        for citation in cited:
            if citation.passage_id not in once or once[citation.passage_id].reanchored:
                once[citation.passage_id] = citation
        return list(once.values())

    def _resolve(self, cites: list[str]) -> dict[str, Reference]:
        if not any(written.strip() for written in cites):
            raise _Rejected("NO_CITATION", "It cites nothing.")
        references = {}
        for written in cites:
            reference = read_reference(written)
            if reference is None or reference.turn_id not in self._turns:
                raise _Rejected("UNKNOWN_TURN", f"“{written}” is not a turn of this run.")
            references[written] = reference
        for reference in references.values():
            # A turn that cannot be cited has no passages. It gets the clearer reason below.
            turn, passage_id = self._turns[reference.turn_id], reference.passage_id
            if _citable(turn) and passage_id and passage_id not in self._passages:
                raise _Rejected("UNKNOWN_PASSAGE", f"{turn.id} has no passage {passage_id}.")
        for reference in references.values():
            if not _citable(turn := self._turns[reference.turn_id]):
                raise _Rejected(
                    "TURN_NOT_CITABLE", f"{turn.id} cannot be cited: its status is {turn.status}."
                )
        return references

    def _cite(self, claim: str, written: str, reference: Reference) -> Citation:
        turn, finder = self._turns[reference.turn_id], self._finders[reference.turn_id]
        if reference.passage_id is None:
            passage, better = finder.best(claim), None
        else:
            named = self._passages[reference.passage_id]
            better = finder.better(claim, named)
            passage = better or named
        return Citation(
            turn_id=turn.id,
            passage_id=passage.id,
            cited_as=written,
            quote=quote(turn, passage),
            reanchored=better is not None,
        )

    def _require_two_voices(self, cited: list[Citation]) -> None:
        voices = {
            self._turns[citation.turn_id].seat
            for citation in cited
            if citation.passage_id not in self._challenges
        }
        if len(voices) < 2:
            raise _Rejected(
                "SINGLE_VOICE", "It claims agreement, but cites fewer than two seats that agree."
            )

    def _require_figures(self, claim: str, turn_ids: set[str]) -> None:
        for turn_id in turn_ids - self._turn_figures.keys():
            self._turn_figures[turn_id] = figures_in(self._turns[turn_id].text)
        known = self._question_figures.union(*(self._turn_figures[each] for each in turn_ids))
        if figure := first_missing_figure(claim, known):
            raise _Rejected(
                "FIGURE_NOT_IN_SOURCE",
                f"The figure {figure} is in neither the cited turns nor the question.",
            )


def _citable(turn: Turn) -> bool:
    return turn.status == "completed" and bool(turn.passages)


def _malformed(item: object, error: ValidationError) -> RejectedItem:
    fields = item if isinstance(item, dict) else {}
    text, cites = fields.get("text", item), fields.get("cites", [])
    cites = cites if isinstance(cites, list) else [cites]
    field = next(iter(error.errors()[0]["loc"]), None)
    return RejectedItem(
        text=as_written(text, MAX_ITEM_CHARS),
        cites=[as_written(cite, MAX_CITATION_CHARS) for cite in cites[:MAX_CITATIONS]],
        reason="MALFORMED",
        detail=_MALFORMED[field],
    )


def as_written(value: object, limit: int) -> str:
    """Any JSON value as storable text of at most `limit` characters, to show what was wrong."""
    text = clean_text(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
    return text if len(text) <= limit else text[: limit - 1] + "…"
