"""A run's work from its start, a gate or a retry to its next halt. Hits are billed by attempt.

A crash or a handover may spread one attempt over several processes.
"""

from collections import defaultdict, deque
from collections.abc import Mapping
from dataclasses import dataclass, field

from roundtable.calls import Exchange
from roundtable_schemas.runs import CallRecord, Run

STOPPED = "STOPPED"

Finished = tuple[CallRecord, Exchange]


@dataclass
class Attempt:
    first_call: int = 0
    """The index of its first call in the run's `calls`."""
    goes_on_elsewhere: bool = False
    """Whether the work is being cancelled only for another process to take it up."""
    under_way: set[str] = field(default_factory=set)
    """The keys of the steps that have a call open."""
    _finished: dict[str, deque[Finished]] = field(default_factory=lambda: defaultdict(deque))

    def remember(self, run: Run, exchanges: Mapping[int, Exchange]) -> None:
        """Keep the calls that an earlier process finished, so that none is paid for twice."""
        self._finished.clear()
        for number, call in enumerate(run.calls[self.first_call :], self.first_call):
            was_cut = call.error is not None and call.error.code == STOPPED
            if number in exchanges and not was_cut:
                self._finished[call.step].append((call, exchanges[number]))

    def is_paid(self, run: Run, key: str) -> bool:
        return any(call.hit and call.step == key for call in run.calls[self.first_call :])

    def hits(self, run: Run) -> int:
        """A step's first call counts while it is open, since this process may die before it ends.

        If the call then fails without output, the hit is given back.
        """
        calls = run.calls[self.first_call :]
        return sum(call.hit for call in calls) + len(self.under_way - {c.step for c in calls})

    def has_called(self, key: str) -> bool:
        return bool(self._finished.get(key))

    def finished_calls(self, key: str) -> list[Finished]:
        """Those that are still to be recalled."""
        return [*self._finished.get(key, ())]

    def forget(self, key: str) -> None:
        """For a step whose calls did more than reply, and must be made again."""
        self._finished.pop(key, None)

    def recall(self, key: str, purpose: str, model: str) -> Finished | None:
        """The step's next call, if it has been made already."""
        if finished := self._finished.get(key):
            call, exchange = finished.popleft()
            # A provider would not know the IDs of another connection's tool calls.
            if (call.purpose, call.model) == (purpose, model) and not exchange.tool_calls:
                return call, exchange
            finished.clear()
        return None
