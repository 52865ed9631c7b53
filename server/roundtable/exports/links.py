"""The links within one run: from claim to note, to a turn's passage, to a source's, and back."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from roundtable.exports import citing, wording
from roundtable.exports.code import stretches
from roundtable.exports.document import Label, Text
from roundtable.exports.prose import Place, Refer
from roundtable_schemas.briefs import Citation
from roundtable_schemas.runs import Run
from roundtable_schemas.turns import Turn

CONCLUSION = "the conclusion"

_PASSAGE_ID = re.compile(r"(T\d+\.\d+)")


class Links:
    """A passage has one note, however many claims cite it."""

    def __init__(self, run: Run, run_number: int, note_numbers: Iterator[int]) -> None:
        self._note_numbers = note_numbers
        self._noted: dict[str, int] = {}
        self.citations: dict[int, list[Citation]] = {}
        """By their note's number."""
        self.cited_in = _citers(run)
        """By a source's passage: the turns' passages, the turns or the conclusion that cite it."""
        passages = {passage.id for turn in run.turns for passage in turn.passages}
        citers = {each for group in self.cited_in.values() for each in group}
        turns = {turn.id for turn in run.turns}
        names = (passages | turns).intersection(_referred_to(run)) | citers | citing.known_ids(run)
        names.add(wording.STILL_OPEN)
        # Several runs of a chat may cite one source, and each lists it.
        self._anchors = {name: re.sub(r"\W", "_", f"run{run_number} {name}") for name in names}
        # Lines that follow each other are set as one block, which has the anchor of the first.
        for first, *rest in (each for source in run.sources for each in stretches(source)):
            self._anchors |= {each.id: self._anchors[first.id] for each in rest}

    def anchor(self, name: str) -> str:
        """Empty if nothing leads there."""
        return self._anchors.get(name, "")

    def cite(self, citation: Citation) -> Label:
        is_first = citation.passage_id not in self._noted
        if is_first:
            self._noted[citation.passage_id] = next(self._note_numbers)
        number = self._noted[citation.passage_id]
        self.citations.setdefault(number, []).append(citation)
        return Label("citation", str(number), f"claim_{number}" * is_first, f"note_{number}")

    def to(self, names: Iterable[str]) -> Iterator[Text]:
        """A range leads to its first passage."""
        for place, name in enumerate(names):
            if place:
                yield Text(", ")
            yield Text(name, target=self.anchor(name.partition("-")[0]))

    def to_sources(self, passage_ids: Iterable[str]) -> Iterator[Text]:
        return self.to(citing.ranges(passage_ids))

    def places(self, turn: Turn) -> list[Place]:
        return [
            Place(each.start, Label("passage", each.id, self.anchor(each.id), self._note(each.id)))
            for each in turn.passages
            if self.anchor(each.id)
        ]

    def passages_in(self, text: Text) -> Iterator[Text]:
        for place, piece in enumerate(_PASSAGE_ID.split(text.text)):
            if piece:
                yield replace(text, text=piece, target=self.anchor(piece) if place % 2 else "")

    def sources_in(
        self, cited: Iterable[str], unknown: Collection[str] = (), *, passages: bool = False
    ) -> Refer:
        """Links the IDs of the `cited` passages and their sources. With `passages`, turns' too."""
        linked = {name for each in cited for name in (each, citing.source_of(each))}
        flagged = set(unknown)

        def refer(text: Text) -> Iterator[Text]:
            for piece, mention in citing.split_at_ids(text):
                if mention and piece.text in flagged:
                    yield citing.flagged(piece)
                elif mention and (name := citing.start_of(mention)) in linked:
                    yield replace(piece, target=self.anchor(name))
                else:
                    yield from self.passages_in(piece) if passages else [piece]

        return refer

    def _note(self, passage_id: str) -> str:
        return f"note_{self._noted[passage_id]}" if passage_id in self._noted else ""


def _citers(run: Run) -> dict[str, list[str]]:
    citers: dict[str, list[str]] = defaultdict(list)
    for turn in run.turns:
        # Only an Auditable reader is shown passages' IDs.
        passages = turn.passages if run.mode == "auditable" else []
        for passage in passages:
            for cited in passage.sources:
                citers[cited].append(passage.id)
        placed = {cited for passage in passages for cited in passage.sources}
        for cited in turn.sources:
            if cited not in placed:
                citers[cited].append(turn.id)
    # A conclusion that no organizer wrote is made of the turns' words, and cites what they do.
    organizers = "" if run.result_turn else run.conclusion or ""
    for cited in citing.cited_by(organizers, run):
        citers[cited].append(CONCLUSION)
    return dict(citers)


def _referred_to(run: Run) -> Iterator[str | None]:
    for critique in (turn.critique for turn in run.turns if turn.critique):
        yield from (point.target for point in critique.points)
        yield from critique.moved_by
    yield run.result_turn
    quotes = [*run.open_objections, *(each for made in run.judgements for each in made.quotes)]
    yield from (each.passage_id or each.turn_id for each in quotes)
    if not (brief := run.brief):
        return
    for claim in wording.all_claims(brief):
        yield from (each.passage_id for each in claim.citations)
        yield from (each.passage_ids[-1] for each in claim.standing if each.passage_ids)
    yield from (each.passage_id for item in brief.rejected for each in item.citations)
    yield from (each.passage_id for each in brief.omitted)
    yield from (each.passage_id for each in brief.misreports)
    yield from _PASSAGE_ID.findall(brief.tally.line if brief.tally else "")
