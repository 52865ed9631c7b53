"""Looks at the store for all the readers that have nothing to read, with one query."""

import asyncio
import contextvars
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from roundtable.errors import DatabaseAway
from roundtable.storage.leases import LeaseStore
from roundtable.worker.live import LiveRuns

LOOK_EVERY_SECONDS = 1.0
MOST_AT_ONCE = 1_000


class Watcher:
    """It wakes the readers of a run that has moved on in another process, or has been deleted."""

    def __init__(self, live: LiveRuns) -> None:
        self._live = live
        self._watched: Counter[tuple[LeaseStore, str, int]] = Counter()
        self._looking: asyncio.Task[None] | None = None

    @contextmanager
    def watching(self, store: LeaseStore, run_id: str, seq: int) -> Iterator[None]:
        """`seq` is that of the last event which the reader has."""
        self._watched[key := (store, run_id, seq)] += 1
        if self._looking is None or self._looking.done():
            # A context of its own: it outlives the request, whose ID it must not log.
            self._looking = asyncio.create_task(self._keep_looking(), context=contextvars.Context())
        try:
            yield
        finally:
            self._watched[key] -= 1
            if not self._watched[key]:
                del self._watched[key]

    async def aclose(self) -> None:
        if self._looking:
            self._looking.cancel()
            await asyncio.wait([self._looking])

    async def _keep_looking(self) -> None:
        while self._watched:
            await asyncio.sleep(LOOK_EVERY_SECONDS)
            for store in {store for store, _, _ in self._watched}:
                with suppress(DatabaseAway):
                    await self._look(store)

    async def _look(self, store: LeaseStore) -> None:
        watched = [(run_id, seq) for each, run_id, seq in self._watched if each is store]
        for start in range(0, len(watched), MOST_AT_ONCE):
            batch = watched[start : start + MOST_AT_ONCE]
            saved = await store.last_seqs([run_id for run_id, _ in batch])
            for run_id, seq in batch:
                if saved.get(run_id) != seq:
                    self._live.wake(run_id)
