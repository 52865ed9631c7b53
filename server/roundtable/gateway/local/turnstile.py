"""Shares one CPU among the local models."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field


@dataclass(eq=False)
class _Ticket:
    model: str
    share: float
    admitted: asyncio.Event = field(default_factory=asyncio.Event)


class Turnstile:
    """Lets one model work at a time, on as many calls as its context holds.

    Calls to one model are batched almost for free. Two models at once fight over the cores, and
    are far slower than one after the other.
    """

    def __init__(self) -> None:
        self._waiting: deque[_Ticket] = deque()
        self._inside: list[_Ticket] = []

    @asynccontextmanager
    async def admit(self, model: str, share: float) -> AsyncIterator[None]:
        """`share` is the part of the model's capacity that the call takes, from 0 to 1."""
        ticket = _Ticket(model, share)
        self._waiting.append(ticket)
        try:
            # Lets the rest of the round queue up, so that its calls can be batched.
            await asyncio.sleep(0)
            self._admit_next_batch()
            await ticket.admitted.wait()
            yield
        finally:
            (self._inside if ticket.admitted.is_set() else self._waiting).remove(ticket)
            self._admit_next_batch()

    def _admit_next_batch(self) -> None:
        # Nobody joins a batch under way, so a busy model cannot starve the others.
        if self._inside or not self._waiting:
            return
        model, room = self._waiting[0].model, 1.0 + 1e-9  # Five fifths must fit.
        for ticket in list(self._waiting):
            if ticket.model == model and (ticket.share <= room or not self._inside):
                room -= ticket.share
                self._waiting.remove(ticket)
                self._inside.append(ticket)
                ticket.admitted.set()
