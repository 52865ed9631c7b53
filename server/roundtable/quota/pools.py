"""Limits on how much of one kind of work is under way at once. Each process counts for itself."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

from roundtable.errors import TooMany

RETRY_AFTER_SECONDS = 5


class Pool:
    """Allows `size` jobs at once, and `share` per caller, so that nobody can shut others out."""

    def __init__(self, what: str, *, size: int, share: int, code_when_full: str) -> None:
        self._what = what
        self._size = size
        self._share = share
        self._code_when_full = code_when_full
        self._held = Counter[str]()
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @contextmanager
    def place(self, spender: str) -> Iterator[None]:
        if self._held[spender] >= self._share:
            message = f"You may have {self._share} {self._what} under way. Let one finish first."
            raise TooMany(message, retry_after=RETRY_AFTER_SECONDS)
        if self._held.total() >= self._size:
            message = f"The server is busy with other {self._what}. Try again shortly."
            raise TooMany(message, code=self._code_when_full, retry_after=RETRY_AFTER_SECONDS)
        self._held[spender] += 1
        try:
            yield
        finally:
            self._held -= Counter([spender])

    def turn(self, spender: str) -> asyncio.Lock:
        """Hold this lock while using a slot, so that one caller's backlog takes only one slot."""
        return self._turns.setdefault(spender, asyncio.Lock())
