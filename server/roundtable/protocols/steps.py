"""What a protocol is, and what it may ask the engine for."""

import random
import typing
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from roundtable_schemas.asides import Quote
from roundtable_schemas.runs import Gate, Notice, Run, RunStatus, StageState, Steering
from roundtable_schemas.turns import Failure, Turn

ORGANIZER = "organizer"
"""The actor that has no seat. It writes the result, judges rounds and chooses among questions."""
SERVER = "server"
"""The actor of a step that calls no model."""
RESULT = "result"
"""The key of the result's step."""

TurnOutput = Literal["text", "passages", "critique", "revision", "plan", "work", "review"]
"""`passages` is text that is split up so it can be cited. A `revision` is a critique whose position
is a whole text of that kind. The last three are a change's."""
AsideOutput = Literal["questions", "selection", "judgement"]
"""An aside finds something out for the protocol, and is no turn."""
ChoreOutput = Literal["check", "combination", "commit", "closing"]
"""What the server does by itself in a change."""
Output = Literal[TurnOutput, AsideOutput, ChoreOutput, "conclusion", "brief"]

TURNS: tuple[str, ...] = typing.get_args(TurnOutput)
ASIDES: tuple[str, ...] = typing.get_args(AsideOutput)

PRESENT: dict[RunStatus, StageState] = {
    "queued": "pending",
    "running": "active",
    "waiting": "waiting",
    "completed": "done",
    "stopped": "stopped",
    "failed": "failed",
}
"""The state of the stage that a run has reached."""


@dataclass(frozen=True, kw_only=True)
class Step:
    """One turn, an aside, a chore, or the result."""

    key: str
    """Unique in the run. A key costs one hit, and its finished calls are never made again."""
    actor: str
    """A seat's label, `ORGANIZER` or `SERVER`."""
    task: str | None
    """The name of a file in `council/prompts/`. With none, the actor gets only the question."""
    values: Mapping[str, object] = field(default_factory=dict)
    """For the task's placeholders, besides `seat`, `round` and `rounds`."""
    sees: Sequence[Turn] = ()
    """In the order in which the actor reads them."""
    output: Output
    tools: bool = False
    """Whether the actor may use the tools that the run has."""
    round: int = 0
    """The turn's place in `Bounds.rounds`. For an aside, the round that it comes before."""
    subject: str = ""
    """In a change: the ID of the plan's task that it belongs to."""
    may_refrain: bool = False
    objects: Callable[[Turn], bool] | None = None
    """For a review: reads the turn's verdict, which is recorded in it."""
    peer_order: Sequence[str] = ()
    """Recorded in the turn."""
    check_key: str = "check"
    """The key of a brief's support check."""
    adopts: Turn | None = None
    """For a conclusion: the turn whose text is taken for it, with no call and no hit."""
    open_objections: Sequence[Quote] = ()
    """Recorded with the result."""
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
    optional: bool = False
    """Whether the run can reach a result without it. Only such a round is skipped for its cost."""
    rewrites: bool = False
    """Whether its turn is a new version of the text of round zero, and so at least as long."""
    times: int = 1
    """How often it can be held."""
    tool_share: int = 1
    """Its turns may use tools so many times as often as others."""


@dataclass(frozen=True)
class Bounds:
    """The most that a run can take. The budget turns `rounds` and `result` into tokens."""

    rounds: Sequence[Round]
    """All of them, also those that are over."""
    result: Output | None
    """What the organizer writes. None where a turn is adopted."""
    hits: int
    """For the steps that remain. They are reserved when the run starts, goes on or is retried."""
    check_hits: int = 0
    """The further hits that it needs on a server that checks briefs."""
    asides: Sequence[Step] = ()
    """Those that may remain, without what they see. They are all optional, and among the `hits`."""
    procedure: str = "debate"
    """Models are told who speaks when by `council/prompts/procedure_NAME.md`."""


class Protocol(typing.Protocol):
    def next(self, run: Run) -> Sequence[Step] | Gate | Done:
        """Steps that are not finished yet. They run side by side, and then this is asked again."""

    def bounds(self, run: Run) -> Bounds: ...


def finished_steps(run: Run) -> set[str]:
    """The keys of the turns and asides that are over, however they ended, or were skipped."""
    turns = (turn for turn in run.turns if turn.status != "streaming")
    asides = [*(each.step for each in run.inquiries), *(each.step for each in run.judgements)]
    return {each.step for each in turns} | {*asides, *run.skipped}


def has_result(run: Run) -> bool:
    return run.conclusion is not None or run.brief is not None


def answer_at(run: Run, gate_key: str) -> Steering | None:
    return next((each for each in run.steering if each.gate == gate_key), None)


def readable_turns(run: Run, reader: str, before_round: int | None = None) -> list[Turn]:
    """The completed turns of earlier rounds, or of all, in the order in which `reader` sees them.

    Order sways judges, so in Auditable each reader gets its own, with its own turn first. It is
    drawn from the run's ID, which keeps it the same in every later prompt, and after a restart.
    """
    completed = {(turn.round, turn.seat): turn for turn in run.turns if turn.status == "completed"}
    turns: list[Turn] = []
    held = max((round_ + 1 for round_, _ in completed), default=0)
    for round_ in range(held if before_round is None else before_round):
        labels = [seat.label for seat in run.seats]
        if run.mode == "auditable":
            random.Random(f"{run.id}:{reader}:{round_}").shuffle(labels)
            labels.sort(key=lambda label: label != reader)
        turns += (completed[round_, label] for label in labels if (round_, label) in completed)
    return turns
