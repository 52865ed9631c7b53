"""A brief's blocks, and the links from a claim to its notes and on to their passages."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from roundtable.exports import wording
from roundtable.exports.document import (
    Block,
    Heading,
    Items,
    Label,
    Note,
    Paragraph,
    Quote,
    Style,
    Text,
    plain,
)
from roundtable.exports.prose import Place
from roundtable_schemas.briefs import Brief, BriefItem, Citation, Omission, RejectedItem
from roundtable_schemas.runs import Run
from roundtable_schemas.turns import Turn


class Notes:
    """One run's notes. A passage has one, however many claims cite it."""

    def __init__(self, run: Run, numbers: Iterator[int]) -> None:
        self._turns = {turn.id: turn for turn in run.turns}
        self._numbers = numbers
        self._noted: dict[str, int] = {}
        self._citations: dict[int, list[Citation]] = {}
        known = {passage.id for turn in run.turns for passage in turn.passages}
        self.targets = {each: each.replace(".", "_") for each in _referred_to(run) if each in known}
        """The anchor of each passage that something refers to."""

    def cite(self, citation: Citation) -> Label:
        is_first = citation.passage_id not in self._noted
        if is_first:
            self._noted[citation.passage_id] = next(self._numbers)
        number = self._noted[citation.passage_id]
        self._citations.setdefault(number, []).append(citation)
        return Label("citation", str(number), f"claim_{number}" * is_first, f"note_{number}")

    def blocks(self) -> Iterator[Block]:
        if self._citations:
            yield Heading(2, "Notes")
        for number, citations in self._citations.items():
            first, turn = citations[0], self._turns[citations[0].turn_id]
            source = f" · Seat {turn.seat} · {turn.model} · round {turn.round}"
            if moved := dict.fromkeys(each.cited_as for each in citations if each.reanchored):
                source += f" · cited as {', '.join(moved)}, which did not match"
            label = Label("citation", str(number), f"note_{number}", f"claim_{number}")
            yield Note(label, [*self.links([first.passage_id]), Text(source)], plain(first.quote))

    def links(self, passage_ids: Iterable[str]) -> Iterator[Text]:
        for place, each in enumerate(passage_ids):
            if place:
                yield Text(", ")
            yield Text(each, target=self.targets.get(each, ""))

    def places(self, turn: Turn) -> list[Place]:
        return [
            Place(each.start, Label("passage", each.id, self.targets[each.id], self._note(each.id)))
            for each in turn.passages
            if each.id in self.targets
        ]

    def _note(self, passage_id: str) -> str:
        return f"note_{self._noted[passage_id]}" if passage_id in self._noted else ""


def _referred_to(run: Run) -> Iterator[str]:
    for critique in (turn.critique for turn in run.turns if turn.critique):
        yield from (point.target for point in critique.points)
        yield from critique.moved_by
    if run.brief:
        yield from (each.passage_id for item in run.brief.items for each in item.citations)
        yield from (each.passage_id for each in run.brief.omitted if each.passage_id)


def brief_blocks(run: Run, brief: Brief, notes: Notes) -> Iterator[Block]:
    yield Heading(2, "Brief")
    for section, items in groupby(brief.items, key=lambda item: item.section):
        yield Heading(3, wording.HEADINGS[section])
        yield Items([list(_claim(run, brief, item, notes)) for item in items])
    style: Style = "aside" if wording.is_checked(brief) else "caution"
    yield from plain(wording.about_the_check(brief, run.checker), style)
    yield from notes.blocks()
    if brief.rejected:
        yield Heading(2, wording.REJECTED)
        yield from plain("The organizer wrote these too. They are no part of the brief.", "aside")
        yield Items([list(_rejected(each)) for each in brief.rejected])
    if brief.omitted:
        yield Heading(2, wording.OMITTED)
        yield Items([list(_omission(run, each, notes)) for each in brief.omitted])


def _claim(run: Run, brief: Brief, item: BriefItem, notes: Notes) -> Iterator[Block]:
    yield Paragraph(
        [Text(f"{wording.one_line(item.text)}\u00a0"), *map(notes.cite, item.citations)]
    )
    yield from plain(wording.support_warning(item, brief), "caution")
    if item.voices:
        yield from plain(wording.counts(item.voices, len(run.seats)), "aside")


def _rejected(item: RejectedItem) -> Iterator[Block]:
    yield from plain(wording.one_line(item.text))
    yield from plain(f"{wording.one_line(item.detail)} ({item.reason})", "caution")


def _omission(run: Run, omission: Omission, notes: Notes) -> Iterator[Block]:
    model = next(seat.model for seat in run.seats if seat.label == omission.seat)
    who = f"Seat {omission.seat} ({model})"
    if not (omission.passage_id and omission.target):
        yield from plain(f"{who} is never cited.")
        return
    target, challenge = notes.links([omission.target]), notes.links([omission.passage_id])
    yield Paragraph([Text(f"{who} challenged "), *target, Text(" in "), *challenge, Text(":")])
    yield Quote(plain(omission.quote or ""))
