"""How many runs this process holds at once. The rest wait in order, and then are refused."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from roundtable.errors import TooMany

RETRY_AFTER_SECONDS = 10


class Place:
    def __init__(self, line: list["Place"]) -> None:
        self.admitted = asyncio.Event()
        self._line = line

    @property
    def position(self) -> int:
        return self._line.index(self) + 1


class Admission:
    def __init__(self, most_running: int, most_queued: int) -> None:
        self.running = 0
        self.capacity = most_running + most_queued
        self._most_running = most_running
        self._line: list[Place] = []
        self._expected: set[str] = set()

    @property
    def queued(self) -> int:
        return len(self._line)

    @contextmanager
    def expecting(self, run_id: str) -> Iterator[None]:
        """Counts a run while it is being accepted, so that a burst cannot pass the limit."""
        if self.running + self.queued + len(self._expected) >= self.capacity:
            message = "The server is busy, and its queue is full. Try again shortly."
            raise TooMany(message, code="SERVER_BUSY", retry_after=RETRY_AFTER_SECONDS)
        self._expected.add(run_id)
        try:
            yield
        finally:
            self._expected.discard(run_id)

    def enter(self, run_id: str) -> Place:
        self._expected.discard(run_id)
        self._line.append(place := Place(self._line))
        self._admit()
        return place

    def leave(self, place: Place) -> None:
        if place.admitted.is_set():
            self.running -= 1
        else:
            self._line.remove(place)
        self._admit()

    def _admit(self) -> None:
        while self._line and self.running < self._most_running:
            self.running += 1
            self._line.pop(0).admitted.set()
