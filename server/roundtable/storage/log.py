"""A run as an ordered log of events, with the state that they add up to."""

from bisect import bisect_right
from dataclasses import dataclass

from roundtable.reducer import apply
from roundtable_schemas.events import (
    CallFinished,
    Event,
    RunContinued,
    RunFinished,
    RunQueued,
    RunResumed,
    RunWaiting,
    StagesChanged,
)
from roundtable_schemas.runs import ACTIVE_STATUSES, Run

_OPENING_ID = "0:0"


@dataclass(frozen=True, slots=True)
class Entry:
    epoch: int
    seq: int
    event: Event
    data: str
    """The event as JSON, made once for the store and every reader."""

    @property
    def id(self) -> str:
        return f"{self.epoch}:{self.seq}"


class RunLog:
    def __init__(self, opening: Run) -> None:
        self.run = opening
        self.entries: list[Entry] = []
        self.damaged = False
        """Whether part of what is stored cannot be read. Then the entries do not make the run."""

    @property
    def active(self) -> bool:
        return self.run.status in ACTIVE_STATUSES

    @property
    def calls_settled(self) -> int:
        """How many calls were made before it last ended or waited."""
        ends: tuple[type[Event], ...] = (RunFinished, RunWaiting)
        if self.damaged:
            # The end itself may be lost, and the calls before it must not be charged again.
            ends += (RunResumed, RunContinued)
        calls = before = 0
        for entry in self.entries:
            calls += isinstance(entry.event, CallFinished)
            before = calls if isinstance(entry.event, ends) else before
        return before

    @property
    def just_reopened(self) -> bool:
        """Whether it has been continued or retried, and no job has worked on it since."""
        events = (entry.event for entry in reversed(self.entries))
        last = next((e for e in events if not isinstance(e, StagesChanged | RunQueued)), None)
        return isinstance(last, RunResumed | RunContinued)

    @property
    def seq(self) -> int:
        return self.entries[-1].seq if self.entries else 0

    @property
    def last_id(self) -> str:
        return self.id_before(len(self.entries))

    def id_before(self, index: int) -> str:
        return self.entries[index - 1].id if index else _OPENING_ID

    def copy(self) -> "RunLog":
        copied = RunLog(self.run.model_copy(deep=True))
        copied.entries, copied.damaged = [*self.entries], self.damaged
        return copied

    def append(self, entry: Entry) -> None:
        apply(self.run, entry.event)
        self.entries.append(entry)

    def index_after(self, event_id: str | None) -> int | None:
        """Where a reader that last saw `event_id` goes on. None if it needs a snapshot."""
        if self.damaged:
            return None
        if event_id == _OPENING_ID:
            return 0
        epoch, _, seq = (event_id or "").partition(":")
        if not (seq.isascii() and seq.isdigit() and len(seq) < 10):
            return None
        index = bisect_right(self.entries, int(seq), key=lambda entry: entry.seq)
        if index and self.entries[index - 1].id == event_id:
            return index
        # The ID of a deleted delta lies between two entries of its epoch. One past its epoch's
        # last entry was never saved, and that reader has text which must be taken back.
        around = self.entries[max(0, index - 1) : index + 1]
        between = len(around) == 2 and all(str(entry.epoch) == epoch for entry in around)
        return index if between else None
