"""One go at a run's result, which a crash or a handover may spread over several processes."""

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
    """Its first among the run's calls. Those before it are from before a retry or a pause."""
    goes_on_elsewhere: bool = False
    """Whether the work is being cancelled only for another process to take it up."""
    _finished: dict[str | None, deque[Finished]] = field(default_factory=lambda: defaultdict(deque))

    def remember(self, run: Run, exchanges: Mapping[int, Exchange]) -> None:
        """Keep the calls that an earlier process finished, so that none is paid for twice."""
        self._finished.clear()
        for number, call in enumerate(run.calls[self.first_call :], self.first_call):
            was_cut = call.error is not None and call.error.code == STOPPED
            if number in exchanges and not was_cut:
                self._finished[call.turn_id].append((call, exchanges[number]))

    def has_called(self, turn_id: str) -> bool:
        return bool(self._finished.get(turn_id))

    def recall(self, turn_id: str | None, purpose: str, model: str) -> Finished | None:
        """The turn's or the result's next call, if it has been made already."""
        if finished := self._finished.get(turn_id):
            call, exchange = finished.popleft()
            # A provider would not know the IDs of another connection's tool calls.
            if (call.purpose, call.model) == (purpose, model) and not exchange.tool_calls:
                return call, exchange
            finished.clear()
        return None
