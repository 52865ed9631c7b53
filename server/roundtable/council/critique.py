"""Reads a structured critique, and renders it as Markdown with one passage per point."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, ValidationError

from roundtable.council.refrain import contribution
from roundtable.council.shapes import SMALL_POSITION_KEY
from roundtable.provenance.json_stream import StreamedObject
from roundtable.provenance.passages import number_passages, split_passages
from roundtable.provenance.rules_1.matching import PassageFinder
from roundtable.provenance.rules_1.references import read_reference
from roundtable.provenance.rules_1.validator import MAX_CITATION_CHARS, MAX_ITEM_CHARS, as_written
from roundtable.provenance.rules_2.replies import final_object
from roundtable.provenance.sentences import Span
from roundtable_schemas.base import CLEANED, NOT_BLANK, clean_text
from roundtable_schemas.turns import Critique, DroppedPoint, Passage, Point, Slice, Stance, Turn

MAX_POINTS = 50

_KEYS = ("refrain", "points", "position")
_LEADS = {"agree": "Agrees with", "challenge": "Challenges", "extend": "Extends"}

_Resolve = Callable[[str, str], str | None]
"""From a target as it was written, and the text that is about it, to its ID."""


class _WrittenPoint(BaseModel):
    stance: Stance
    target: Annotated[str, CLEANED]
    text: Annotated[str, CLEANED, NOT_BLANK]


@dataclass(frozen=True)
class Rendered:
    critique: Critique
    text: str
    passages: list[Passage]


class CritiqueReader:
    def __init__(
        self,
        turn_id: str,
        readable: Sequence[Turn],
        *,
        whole: bool = False,
        review: bool = False,
        with_ids: Callable[[str], str] = str,
    ) -> None:
        """With `whole`, the position is a whole answer, and is split into passages.

        `with_ids` rewrites the citations in each text of the finished critique.
        """
        self._with_ids = with_ids
        self._whole = whole
        self._position_lead = "\n\n**Position:**" + ("\n\n" if whole else " ")
        self._is_review = review
        self._turn_id = turn_id
        self._readable = {turn.id: turn for turn in readable}
        self._finders = {turn.id: PassageFinder(turn) for turn in readable}
        self._streamed = StreamedObject(_KEYS)
        self._shown = ""
        self._previews: dict[int, tuple[object, str]] = {}
        """By their places: each point as it was last written, and its Markdown."""

    def read(self, reply: str, *, cut_off: bool) -> Rendered | None:
        """None when the reply holds neither a refrain nor anything to show."""
        written = final_object(reply, _KEYS, cut_off=cut_off)
        if written is None:
            return None if contribution(reply) else Rendered(Critique(refrain=True), "", [])
        rendered = self._render(written)
        critique = rendered.critique
        if self._whole and critique.position:
            rendered.passages[-1:] = self._split(rendered.passages[-1], critique)
        # A seat that claims to refrain, and still makes points or changes its mind, has not.
        if written.get("refrain") is True and not (
            critique.points or (critique.moved_by and critique.position)
        ):
            return Rendered(Critique(refrain=True, dropped=critique.dropped), "", [])
        # No points accept a proposal, so a review that only lacks the key must not pass for that.
        lacks_points = self._is_review and written.get("points") is None
        lacks_text = self._whole and not critique.position
        return rendered if rendered.passages and not (lacks_points or lacks_text) else None

    def preview(self, partial_reply: str) -> str:
        """The Markdown for a reply that is still streaming. Never raw JSON.

        A point on a whole turn names that turn, since its best passage changes with each word.
        """
        written = self._streamed.read(partial_reply)
        if written is not None and written.get("refrain") is not True:
            points = enumerate(_listed(written.get("points"))[:MAX_POINTS])
            lines = [self._preview_point(place, point) for place, point in points]
            if position := _position(written):
                lines += [self._position_lead, position]
            self._shown = "".join(lines).lstrip()
        # What was readable a moment ago stays when the rest does not parse.
        return self._shown if partial_reply else ""

    def _preview_point(self, place: int, written: object) -> str:
        """Only the last point grows, so the others are not read again."""
        if place not in self._previews or self._previews[place][0] != written:
            point = self._point(written, place + 1, lambda target, _: self._named(target))
            shown = "".join(_markdown(point)) if isinstance(point, Point) else ""
            self._previews[place] = written, shown
        return self._previews[place][1]

    def _render(self, written: dict[str, Any]) -> Rendered:
        position = _position(written)
        moved_by = _moved_by(written.get("moved_by"), position, self._passage_id)
        critique = Critique(
            position=position and self._with_ids(position), moved_by=list(dict.fromkeys(moved_by))
        )
        for each in _listed(written.get("points"))[:MAX_POINTS]:
            point = self._point(each, len(critique.points) + 1, self._passage_id)
            if isinstance(point, Point):
                point.text = self._with_ids(point.text)
                critique.points.append(point)
            else:
                critique.dropped.append(point)

        pieces = [*map(_markdown, critique.points)]
        if critique.position:
            pieces.append((self._position_lead, critique.position))
        text = ""
        spans: list[Span] = []
        for lead, body in pieces:
            text += lead if text else lead.lstrip()
            spans.append((len(text), len(text) + len(body)))
            text += body
        return Rendered(critique, text, number_passages(self._turn_id, spans))

    def _split(self, position: Passage, critique: Critique) -> Iterator[Passage]:
        def moved(place: Slice | None) -> Slice | None:
            return place and Slice(start=place.start + shift, end=place.end + shift)

        shift, passages = position.start, split_passages(self._turn_id, critique.position)
        for number, each in enumerate(passages, len(critique.points) + 1):
            yield Passage(
                id=f"{self._turn_id}.{number}",
                start=each.start + shift,
                end=each.end + shift,
                heading=moved(each.heading),
                header=moved(each.header),
            )

    def _point(self, written: object, number: int, resolve: _Resolve) -> Point | DroppedPoint:
        try:
            point = _WrittenPoint.model_validate(written)
        except ValidationError:
            text = written.get("text", written) if isinstance(written, dict) else written
            return DroppedPoint(
                text=as_written(text, MAX_ITEM_CHARS), target=None, reason="MALFORMED"
            )
        text = point.text.strip()
        if target := resolve(point.target, text):
            passage_id = f"{self._turn_id}.{number}"
            return Point(stance=point.stance, target=target, text=text, passage_id=passage_id)
        named = as_written(point.target, MAX_CITATION_CHARS)
        return DroppedPoint(text=text, target=named, reason="UNKNOWN_PASSAGE")

    def _passage_id(self, written: str, about: str) -> str | None:
        named = self._named(written)
        return self._finders[named].best(about).id if named and named in self._finders else named

    def _named(self, written: str) -> str | None:
        """The ID of the turn or the passage, if this seat could read it."""
        reference = read_reference(written)
        if reference is None or (turn := self._readable.get(reference.turn_id)) is None:
            return None
        if reference.passage_id is None:
            return turn.id
        # Passages are numbered from 1, with no gaps.
        number = int(reference.passage_id.partition(".")[2])
        return reference.passage_id if 1 <= number <= len(turn.passages) else None


def _position(written: dict[str, Any]) -> str:
    position = written.get("position", written.get(SMALL_POSITION_KEY))
    return clean_text(position).strip() if isinstance(position, str) else ""


def _moved_by(written: object, position: str, resolve: _Resolve) -> Iterator[str]:
    for each in _listed(written)[:MAX_POINTS]:
        if isinstance(each, str) and (passage_id := resolve(each, position)):
            yield passage_id


def _listed(value: object) -> list[object]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def _markdown(point: Point) -> tuple[str, str]:
    """Its lead and its text, whose later lines are indented to stay inside the list item."""
    return f"\n- **{_LEADS[point.stance]} {point.target}:** ", "\n  ".join(point.text.splitlines())
