"""What a council is given, and where it writes."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from string import ascii_uppercase
from typing import Protocol

from roundtable.calls import Exchange, File, SearchEngine
from roundtable.council.attempt import Attempt
from roundtable.tokens import estimate_tokens
from roundtable_schemas.events import Event
from roundtable_schemas.models import Model
from roundtable_schemas.presets import Role
from roundtable_schemas.runs import CallRecord, Mode, Run, Seat


@dataclass(frozen=True, kw_only=True)
class Agenda:
    models: Mapping[str, Model]
    """By ID: at least the seats' models, while there are rounds to run."""
    organizers: Sequence[Model]
    """The organizer, then its fallbacks."""
    checkers: Mapping[str, Model | None] = field(default_factory=dict)
    """By the organizer whose briefs they check. None for one that is named but not on offer."""
    max_output_tokens: int
    max_reasoning_tokens: int = 0
    """What a model may spend on reasoning in one call, beside its answer."""
    count: Callable[[str], int] = estimate_tokens
    search: SearchEngine | None = None
    max_searches: int = 0
    """In one turn."""

    context_note: str = ""
    summary: str = ""
    """Of the runs before `earlier`."""
    folded_files: Sequence[str] = ()
    """The names of those runs' files."""
    earlier: Sequence[Run] = ()
    """The chat's runs between the summary and this one, oldest first."""
    earlier_calls: Sequence[CallRecord] = ()
    """The last run's, which tell how providers count this chat's tokens."""
    files: Sequence[File] = ()
    """Those of `earlier`, then this run's."""
    first_turn: int = 1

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


def reading_order(run: Run, reader: str, round_: int) -> list[str]:
    """The order in which `reader` is shown the turns of a round, its own first.

    Order sways judges, so in Auditable each reader gets its own. It is drawn from the run's ID,
    which keeps it the same in every later prompt, and after a restart.
    """
    labels = [seat.label for seat in run.seats]
    if run.mode == "auditable":
        random.Random(f"{run.id}:{reader}:{round_}").shuffle(labels)
        labels.sort(key=lambda label: label != reader)
    return labels
