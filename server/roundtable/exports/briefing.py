"""A brief's blocks, and the links from a claim to its notes and on to their passages."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from roundtable.exports.document import (
    Block,
    Heading,
    Items,
    Label,
    Note,
    Paragraph,
    Quote,
    Text,
    plain,
)
from roundtable.exports.prose import Place
from roundtable_schemas.briefs import Brief, BriefItem, Citation, Omission, Section, Voices
from roundtable_schemas.runs import Run
from roundtable_schemas.turns import Turn

_HEADINGS: dict[Section, str] = {
    "answer": "Answer",
    "agreement": "Agreements",
    "disagreement": "Disagreements",
    "insight": "Insights from one seat",
    "risk": "Risks",
    "open_question": "Open questions",
    "next_step": "Next steps",
}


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
    checked = any(item.support != "unchecked" for item in brief.items)
    for section, items in groupby(brief.items, key=lambda item: item.section):
        yield Heading(3, _HEADINGS[section])
        yield Items([list(_claim(item, notes, len(run.seats), checked=checked)) for item in items])
    if not brief.items:
        yield from plain("No claim passed the citation check.")
    elif checked:
        yield from plain(f"The checker, {run.checker}, read each claim beside its quotes.", "aside")
    else:
        yield from plain("Unchecked: no model read the claims beside their quotes.", "caution")
    yield from notes.blocks()
    if brief.rejected:
        yield Heading(2, "Rejected by the citation check")
        yield from plain("The organizer wrote these too. They are no part of the brief.", "aside")
        yield Items(
            [
                [*plain(each.text), *plain(f"{each.detail} ({each.reason})", "caution")]
                for each in brief.rejected
            ]
        )
    if brief.omitted:
        yield Heading(2, "Left out of the brief")
        yield Items([list(_omission(run, each, notes)) for each in brief.omitted])


def _claim(item: BriefItem, notes: Notes, seats: int, *, checked: bool) -> Iterator[Block]:
    yield Paragraph([Text(f"{item.text.strip()}\u00a0"), *map(notes.cite, item.citations)])
    if item.support == "partial":
        yield from plain(f"Only partly supported. {item.support_reason}", "caution")
    elif item.low_overlap:
        yield from plain("Unchecked, and few of its words are in its quotes.", "caution")
    elif checked and item.support == "unchecked":
        yield from plain("Unchecked.", "caution")
    if item.voices:
        yield from plain(_counts(item.voices, seats), "aside")


def _counts(voices: Voices, seats: int) -> str:
    groups = {
        f"Cited from {len(voices.alone)} of {seats} seats alone": voices.alone,
        "after seeing others": voices.after_debate,
        "challenged by": voices.challenged,
        "later changed its mind": voices.changed_mind,
    }
    return "; ".join(
        f"{words} ({', '.join(voice.seat for voice in group)})" if group else words
        for words, group in groups.items()
        if group or group is voices.alone
    )


def _omission(run: Run, omission: Omission, notes: Notes) -> Iterator[Block]:
    model = next(seat.model for seat in run.seats if seat.label == omission.seat)
    who = f"Seat {omission.seat} ({model})"
    if not (omission.passage_id and omission.target):
        yield from plain(f"{who} is never cited.")
        return
    target, challenge = notes.links([omission.target]), notes.links([omission.passage_id])
    yield Paragraph([Text(f"{who} challenged "), *target, Text(" in "), *challenge, Text(":")])
    yield Quote(plain(omission.quote or ""))
