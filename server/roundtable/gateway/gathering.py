"""Reads a stream only when its text is due to be shown, since waking up costs more than parsing.

The end of a stream must still be seen at once, so its socket is watched, and that costs a wake-up
for every chunk. But a round ends only with its last call. So one socket of a round is watched, and
the others rest: what arrives on them waits in the system's buffer, and is read in one piece.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

REFILL_SECONDS = 0.005
"""A socket wakes this early, so that all the seats' text is there for one write to the reader."""
SHORTEST_REST_SECONDS = 0.03
LONG_STREAM_BYTES = 64_000
LONGEST_UNWATCHED_SECONDS = 0.08
"""Even the watched socket of a long stream rests for so long. Beside the stream's own seconds, the
delay to its end is small."""


@dataclass
class StreamGroup:
    """The streams of calls that are awaited together."""

    watched: "Gathering | None" = None
    resting: set[asyncio.Transport] = field(default_factory=set)


@dataclass(eq=False)
class Gathering:
    """When one stream is read. By default, that is as soon as anything arrives."""

    seconds: Callable[[], float] = lambda: 0
    """For how long its next text can wait."""
    group: StreamGroup = field(default_factory=StreamGroup)
    received_bytes: int = 0

    @contextmanager
    def resting(self, socket: asyncio.Transport | None, seconds: float) -> Iterator[None]:
        """Stops reading `socket` for `seconds`, unless it has to be watched."""
        self.group.watched = self.group.watched or self
        is_long = self.received_bytes >= LONG_STREAM_BYTES and seconds <= LONGEST_UNWATCHED_SECONDS
        may_rest = (is_long or self.group.watched is not self) and seconds >= SHORTEST_REST_SECONDS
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
