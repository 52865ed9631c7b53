"""Reads streams seldom, and no later than anybody can tell. Waking up costs more than parsing.

Text is shown in deltas, so a stream need only be read for each of those, and when it ends. To see
the end at once its socket has to be watched, which still costs a wake-up for every chunk. But a
round ends only with its last call. So one socket of a round is watched, and the others rest.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

REFILL_SECONDS = 0.005
"""A socket wakes this early, so that all the seats' text is there for one write to the reader."""
SHORTEST_REST_SECONDS = 0.03


@dataclass
class StreamGroup:
    """The streams of calls that are awaited together."""

    watched: "Gathering | None" = None
    resting: set[asyncio.Transport] = field(default_factory=set)


@dataclass(eq=False)
class Gathering:
    """One stream's. By default it is read as it comes."""

    seconds: Callable[[], float] = lambda: 0
    """For how long its next text can wait."""
    group: StreamGroup = field(default_factory=StreamGroup)

    @contextmanager
    def resting(self, socket: asyncio.Transport | None, seconds: float) -> Iterator[None]:
        """Leaves what arrives to the system for `seconds`, while another stream is watched."""
        self.group.watched = self.group.watched or self
        may_rest = self.group.watched is not self and seconds >= SHORTEST_REST_SECONDS
        if not may_rest or socket is None or socket.is_closing():
            yield
            return
        socket.pause_reading()
        self.group.resting.add(socket)
        timer = asyncio.get_running_loop().call_later(seconds - REFILL_SECONDS, self._wake, socket)
        try:
            yield
        finally:
            timer.cancel()
            self._wake(socket)

    def close(self) -> None:
        if self.group.watched is self:
            self.group.watched = None
            for socket in [*self.group.resting]:
                self._wake(socket)

    def _wake(self, socket: asyncio.Transport) -> None:
        if socket in self.group.resting:
            self.group.resting.remove(socket)
            if not socket.is_closing():
                socket.resume_reading()
