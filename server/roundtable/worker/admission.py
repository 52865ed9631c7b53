"""How many runs this process holds at once. The rest wait in order, and then are refused."""

import asyncio
import time

from roundtable.errors import TooMany

RETRY_AFTER_SECONDS = 10
EXPECTED_FOR_SECONDS = 60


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
        self._expected: dict[str, float] = {}

    @property
    def queued(self) -> int:
        return len(self._line)

    def has_room(self) -> bool:
        if self.running + self.queued + len(self._expected) >= self.capacity:
            # One that was deleted on its way here never comes.
            since = time.monotonic() - EXPECTED_FOR_SECONDS
            self._expected = {id_: at for id_, at in self._expected.items() if at > since}
        return self.running + self.queued + len(self._expected) < self.capacity

    def expect(self, run_id: str) -> None:
        """Count a run from now until its job enters, so that a burst cannot pass the limit."""
        if not self.has_room():
            message = "The server is busy, and its queue is full. Try again shortly."
            raise TooMany(message, code="SERVER_BUSY", retry_after=RETRY_AFTER_SECONDS)
        self._expected[run_id] = time.monotonic()

    def forget(self, run_id: str) -> None:
        self._expected.pop(run_id, None)

    def enter(self, run_id: str) -> Place:
        self.forget(run_id)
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
