"""The record of a run that nobody follows or keeps, such as a trial by `doctor`."""

from roundtable.calls import Exchange
from roundtable.council.attempt import Attempt
from roundtable.protocols.stages import stages_of
from roundtable.reducer import apply
from roundtable_schemas.events import Event
from roundtable_schemas.runs import Run


class UnsavedRecord:
    delta_seconds = 1.0
    for_operator = True

    def __init__(self, run: Run) -> None:
        self.run = run
        self.attempt = Attempt()

    def emit(self, event: Event) -> None:
        apply(self.run, event)
        self.run.stages = stages_of(self.run)

    def keep(self, exchange: Exchange) -> None:
        """There is no store for traces."""

    async def save(self) -> None:
        """There is no store for events."""
