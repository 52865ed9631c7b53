"""What a protocol is, and what it may ask the engine for."""

import random
import typing
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from roundtable_schemas.runs import Gate, Notice, Run, Steering
from roundtable_schemas.turns import Failure, Turn

ORGANIZER = "organizer"
"""The actor that writes the result, and has no seat."""

Output = Literal["text", "passages", "critique", "conclusion", "brief"]
"""A seat gives one of the first three. `passages` is text that is split up so it can be cited."""


@dataclass(frozen=True, kw_only=True)
class Step:
    """One turn, or the result."""

    key: str
    """Unique in the run. A key costs one hit, and its finished calls are never made again."""
    actor: str
    """A seat's label, or `ORGANIZER`."""
    task: str | None
    """The name of a file in `council/prompts/`. With none, the actor gets only the question."""
    sees: Sequence[Turn] = ()
    """In the order in which the actor reads them."""
    output: Output
    tools: bool = False
    """Whether the actor may use the tools that the run has."""
    round: int = 0
    """The turn's place in `Bounds.rounds`."""
    may_refrain: bool = False
    peer_order: Sequence[str] = ()
    """Recorded in the turn."""
    check_key: str = "check"
    """The key of a brief's support check."""
    notices: Sequence[Notice] = ()
    """Added to the run when the step begins."""


@dataclass(frozen=True)
class Done:
    failure: Failure | None = None


@dataclass(frozen=True)
class Round:
    """Turns that are shown together. `Stage` explains its names."""

    name: str
    title: str
    caption: str
    label: str
    seats: Sequence[str]
    output: Output


@dataclass(frozen=True)
class Bounds:
    """The most that a run can take. The budget turns `rounds` and `result` into tokens."""

    rounds: Sequence[Round]
    """All of them, also those that are over."""
    result: Output
    hits: int
    """For the steps that remain. They are reserved when the run starts, goes on or is retried."""
    check_hits: int = 0
    """The further hits that it needs on a server that checks briefs."""


class Protocol(typing.Protocol):
    def next(self, run: Run) -> Sequence[Step] | Gate | Done:
        """Steps that are not finished yet. They run side by side, and then this is asked again."""

    def bounds(self, run: Run) -> Bounds: ...


def finished_steps(run: Run) -> set[str]:
    """The keys of the turns that are over, however they ended."""
    return {turn.step for turn in run.turns if turn.status != "streaming"}


def has_result(run: Run) -> bool:
    return run.conclusion is not None or run.brief is not None


def answer_at(run: Run, gate_key: str) -> Steering | None:
    return next((each for each in run.steering if each.gate == gate_key), None)


def readable_turns(run: Run, reader: str, before_round: int) -> list[Turn]:
    """The completed turns of earlier rounds, in the order in which `reader` is to see them.

    Order sways judges, so in Auditable each reader gets its own, with its own turn first. It is
    drawn from the run's ID, which keeps it the same in every later prompt, and after a restart.
    """
    completed = {(turn.round, turn.seat): turn for turn in run.turns if turn.status == "completed"}
    turns: list[Turn] = []
    for round_ in range(before_round):
        labels = [seat.label for seat in run.seats]
        if run.mode == "auditable":
            random.Random(f"{run.id}:{reader}:{round_}").shuffle(labels)
            labels.sort(key=lambda label: label != reader)
        turns += (completed[round_, label] for label in labels if (round_, label) in completed)
    return turns
