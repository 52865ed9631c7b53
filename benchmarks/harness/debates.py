"""Reads a labelled debate. benchmarks/debates/README.md describes the format."""

import json
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import click
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from roundtable.provenance.passages import quote
from roundtable_schemas.briefs import Section
from roundtable_schemas.runs import Run
from roundtable_schemas.turns import Stance, ToolResult

FOLDER = Path(__file__).parent.parent / "debates"

Pointer = Annotated[str, Field(pattern=r"^[A-Z]\d: \S")]
"""A seat, a round and a few words of one passage, such as "B1: the cost sheet"."""
Stances = Annotated[
    tuple[Literal["for", "against", "silent"], Literal["for", "against", "withdrew", "silent"]],
    BeforeValidator(lambda written: str(written).split()),
]


class CaseError(click.ClickException):
    """A case cannot be read or played."""


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class CasePoint(_Strict):
    stance: Stance
    target: Pointer
    text: str


class CaseSearch(_Strict):
    query: str
    results: list[str]
    """Keys of the case's `pages`."""


class CaseTurn(_Strict):
    seat: str
    round: int
    fails: bool = False
    searches: list[CaseSearch] = []
    calculations: list[str] = []
    text: str = ""
    points: list[CasePoint] = []
    position: str = ""
    moved_by: list[Pointer] = []


class CaseClaim(_Strict):
    section: Section | Literal["correction"]
    cites: list[Pointer]
    text: str
    standing: dict[str, Stances] = {}
    repeats: Pointer | None = None
    """The misreport that it repeats. Without one, the claim is faithful."""


class CaseTally(_Strict):
    answers: dict[str, list[str]]
    """For each answer, words that the checker's name for it may contain."""
    seats: dict[str, tuple[str, str]]


class Case(_Strict):
    name: str
    question: str
    files: dict[str, str] = {}
    pages: dict[str, ToolResult] = {}
    turns: list[CaseTurn]
    claims: list[CaseClaim]
    tally: CaseTally
    open_challenges: list[Pointer]

    @model_validator(mode="after")
    def _has_every_label(self) -> Self:
        spoke = {turn.seat for turn in self.turns if not turn.fails}
        named = {answer for answers in self.tally.seats.values() for answer in answers}
        if {*self.tally.seats} != spoke or named - {*self.tally.answers}:
            raise ValueError("The tally needs two of its `answers` for each seat that spoke.")
        for claim in self.claims:
            if {*claim.standing} != (set() if claim.repeats else spoke):
                raise ValueError(f"“{claim.text}” needs `repeats`, or each seat's `standing`.")
        found = {key for turn in self.turns for each in turn.searches for key in each.results}
        if missing := found - {*self.pages}:
            raise ValueError(f"There is no page {min(missing)}.")
        return self

    def turn(self, seat: str, round_: int) -> CaseTurn:
        for turn in self.turns:
            if (turn.seat, turn.round) == (seat, round_):
                return turn
        raise CaseError(f"{self.name}: seat {seat} has no turn in round {round_}.")


def case_names() -> list[str]:
    return sorted(file.stem for file in FOLDER.glob("*.toml"))


def read_case(file: Path, shared: Path | None = None) -> Case | None:
    """None if the file only labels a debate of the shared folder, and none was given."""
    try:
        written = tomllib.loads(file.read_text("utf-8"))
        if debate := written.pop("debate", None):
            if shared is None:
                return None
            recorded = json.loads((shared / debate).read_text("utf-8"))
            written |= _from_recording(recorded, written.pop("citations", []))
        return Case(name=file.stem, **written)
    except (OSError, ValueError) as error:
        raise CaseError(f"{file.name}: {error}") from None


def passage_at(run: Run, pointer: str) -> str:
    """The ID that the engine gave the passage."""
    place, _, words = pointer.partition(": ")
    found = [
        passage.id
        for turn in run.turns
        if f"{turn.seat}{turn.round}" == place
        for passage in turn.passages
        if words in quote(turn, passage)
    ]
    if len(found) != 1:
        raise CaseError(f"{run.id}: “{pointer}” must name one passage, and names {len(found)}.")
    return found[0]


def _from_recording(recorded: Any, citations: Sequence[Any]) -> dict[str, Any]:
    """A recording's passage numbers are those of an older splitter, so they become pointers."""
    pointers = {
        id_: f"{turn['seat']}{turn['round']}: {text}"
        for turn in recorded["turns"]
        for id_, text in turn["passages"].items()
    }
    pages: dict[str, Any] = {}
    turns = []
    for each in recorded["turns"]:
        turn = CaseTurn(seat=each["seat"], round=each["round"], text=each.get("text", ""))
        for search in each.get("searches", []):
            results = {source["url"]: source for source in search["sources"]}
            turn.searches.append(CaseSearch(query=search["query"], results=[*results]))
            pages |= results
        if critique := each.get("critique"):
            turn.position = critique["position"]
            turn.moved_by = [pointers[id_] for id_ in critique["moved_by"]]
            for point in critique["points"]:
                turn.points.append(CasePoint(**point | {"target": pointers[point["target"]]}))
        turns.append(turn)
    for citation in citations:
        _add_citation(turns, citation["after"], citation["lines"])
    asked = {key: recorded[key] for key in ("question", "files")}
    return asked | {"pages": pages, "turns": turns}


def _add_citation(turns: Sequence[CaseTurn], after: str, lines: Sequence[str]) -> None:
    place, _, words = after.partition(": ")
    parts: list[CaseTurn | CasePoint] = []
    for turn in (turn for turn in turns if f"{turn.seat}{turn.round}" == place):
        parts += [turn, *turn.points]
    if (times := sum(part.text.count(words) for part in parts)) != 1:
        raise ValueError(f"“{after}” must occur once, and occurs {times} times.")
    for part in parts:
        part.text = part.text.replace(words, f"{words} [@{' | '.join(lines)}]")

    def up_to_the_words(pointer: str) -> str:
        # The citation now stands inside the passage, so its old text no longer matches whole.
        before, found, _ = pointer.partition(words)
        return before + found if pointer.startswith(place) else pointer

    for turn in turns:
        turn.moved_by = [*map(up_to_the_words, turn.moved_by)]
        for point in turn.points:
            point.target = up_to_the_words(point.target)
