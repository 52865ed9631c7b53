"""How many runs this process holds at once. The rest wait in order, and then are refused."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from roundtable.errors import ServerBusy


class Place:
    def __init__(self, admission: "Admission") -> None:
        self.admission = admission
        self.admitted = asyncio.Event()


class Admission:
    def __init__(self, most_running: int, most_queued: int) -> None:
        self.running = 0
        self.line: list[Place] = []
        self.most_running = most_running
        self.capacity = most_running + most_queued
        self._expected: set[str] = set()

    def expect(self, run_id: str) -> None:
        """Count a run from now until its job enters, so that a burst cannot pass the limit."""
        if self.running + len(self.line) + len(self._expected) >= self.capacity:
            raise ServerBusy
        self._expected.add(run_id)

    def forget(self, run_id: str) -> None:
        self._expected.discard(run_id)

    @contextmanager
    def enter(self, run_id: str) -> Iterator[Place]:
        self.forget(run_id)
        self.line.append(place := Place(self))
        self._admit()
        try:
            yield place
        finally:
            if place.admitted.is_set():
                self.running -= 1
            else:
                self.line.remove(place)
            self._admit()

    def _admit(self) -> None:
        while self.line and self.running < self.most_running:
            self.running += 1
            self.line.pop(0).admitted.set()
