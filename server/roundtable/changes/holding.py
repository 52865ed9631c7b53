"""One job's locks: it waits for them, renews them and gives them back."""

import asyncio
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress

from roundtable.errors import DatabaseAway
from roundtable.storage.path_locks import RENEW_EVERY_SECONDS, Held
from roundtable.worker.job import Job
from roundtable.worker.patience import TRY_AGAIN_SECONDS, patiently
from roundtable_schemas.changes import Lock, Task, TaskLocks
from roundtable_schemas.events import LocksChanged


class Locks:
    """A task takes all its paths at once, and waits while it holds none. So none can deadlock."""

    def __init__(self, job: Job, repository: str) -> None:
        self._job = job
        self._store = job.stores.locks
        self._repository = repository
        self._held: dict[str, Held] = {}
        self._taking: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def hold(self, task: Task) -> None:
        job, shown = self._job, None
        async with self._taking[task.id]:
            while not await self.holds(task.id):
                got = await patiently(
                    lambda: self._store.acquire(
                        self._repository, job.run.id, task.id, task.paths, job.epoch
                    )
                )
                if isinstance(got, Held):
                    self._held[task.id] = got
                    job.emit(LocksChanged(locks=TaskLocks(task_id=task.id, state="held")))
                    return
                if shown != (shown := _whose(got)):
                    waiting = TaskLocks(task_id=task.id, state="waiting", blocked_by=got)
                    job.emit(LocksChanged(locks=waiting))
                await asyncio.sleep(TRY_AGAIN_SECONDS)

    async def holds(self, task_id: str) -> bool:
        """Asks the database. A lock that has once expired stays lost."""
        held = self._held.get(task_id)
        return held is not None and await patiently(lambda: self._store.renew(held))

    async def keep_renewing(self) -> None:
        while True:
            await asyncio.sleep(RENEW_EVERY_SECONDS)
            for task_id in [*self._held]:
                await self.holds(task_id)

    async def release_all_but(self, task_ids: Collection[str]) -> None:
        for task_id in [each for each in self._held if each not in task_ids]:
            # If this fails, the lock expires.
            with suppress(DatabaseAway):
                await asyncio.shield(self._store.release(self._held.pop(task_id)))
            self._job.emit(LocksChanged(locks=TaskLocks(task_id=task_id, state="released")))

    async def aclose(self) -> None:
        with suppress(DatabaseAway):
            await asyncio.shield(self._store.release_run(self._job.run.id, self._job.epoch))


def _whose(locks: list[Lock]) -> list[tuple[str, str, str]]:
    return [(lock.run_id, lock.task_id, lock.path) for lock in locks]
