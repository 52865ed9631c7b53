"""What a council is given, and where it writes."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from string import ascii_uppercase
from typing import Protocol

from roundtable.calls import Exchange, File
from roundtable.council.attempt import Attempt
from roundtable.tokens import estimate_tokens
from roundtable.tools.tool import Tool, Wording
from roundtable_schemas.events import Event
from roundtable_schemas.models import Model
from roundtable_schemas.presets import Role
from roundtable_schemas.runs import CallRecord, Mode, Notice, Run, Seat


@dataclass(frozen=True, kw_only=True)
class Agenda:
    models: Mapping[str, Model]
    """By ID. It has every seat's model."""
    organizers: Sequence[Model]
    """The organizer, then its fallbacks."""
    checkers: Mapping[str, Model | None] = field(default_factory=dict)
    """By the organizer whose briefs they check. None for one that is named but not on offer."""
    max_output_tokens: int
    max_reasoning_tokens: int = 0
    """What a model may spend on reasoning in one call, beside its answer."""
    count: Callable[[str], int] = estimate_tokens
    tools: Sequence[Tool] = ()
    """Those that the run wants, and this server can run."""
    missing_tools: Sequence[Notice] = ()
    """Why it does not get the others that it wants."""
    max_tool_uses: int = 0
    """In one turn."""

    context_note: str = ""
    summary: str = ""
    """Of the runs before `earlier`."""
    folded_files: Sequence[str] = ()
    """The names of those runs' files."""
    earlier: Sequence[Run] = ()
    """The chat's runs between the summary and this one, oldest first."""
    earlier_calls: Sequence[CallRecord] = ()
    """The last run's calls, which tell how providers count this chat's tokens."""
    files: Sequence[File] = ()
    """The files of `earlier`, then this run's."""
    first_turn: int = 1

    @property
    def tool_wording(self) -> Wording:
        return self.tools[0].wording if len(self.tools) == 1 else Wording()

    def reasoning_tokens(self, model: Model) -> int:
        # A small model runs on the user's CPU, and is told not to reason.
        return 0 if model.small else self.max_reasoning_tokens


class Record(Protocol):
    """The run's event log. `run` reflects every event as soon as it is emitted."""

    @property
    def run(self) -> Run: ...

    @property
    def attempt(self) -> Attempt: ...

    @property
    def for_operator(self) -> bool:
        """Whether the run's owner is an operator, who can follow a remedy that names a setting."""

    @property
    def delta_seconds(self) -> float:
        """How long streamed text is gathered before it is emitted."""

    def emit(self, event: Event) -> None: ...

    def keep(self, exchange: Exchange) -> None:
        """Store the call that the next `call.finished` is about."""

    async def save(self) -> None:
        """Return once everything emitted so far is stored."""


def seat_models(models: Sequence[str], mode: Mode, roles: Sequence[Role | None] = ()) -> list[Seat]:
    """Give out the labels. In Auditable they are shuffled, so that a label reveals no model."""
    places = list(zip_longest(models, roles))
    if mode == "auditable":
        random.SystemRandom().shuffle(places)
    return [
        Seat(label=label, model=model, role=role)
        for label, (model, role) in zip(ascii_uppercase, places, strict=False)
    ]
