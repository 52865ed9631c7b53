"""The jobs of this process, as their readers find them."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from weakref import WeakValueDictionary

from roundtable.storage.writer import RunLost
from roundtable.worker.job import Job
from roundtable_schemas.runs import Run


class LiveRuns:
    def __init__(self) -> None:
        self.jobs: dict[str, Job] = {}
        self.closing = False
        self.is_notified = False
        """Whether `wake` is being called for what other processes save."""
        self._signals: WeakValueDictionary[str, asyncio.Event] = WeakValueDictionary()

    @contextmanager
    def showing(self, job: Job) -> Iterator[None]:
        self.jobs[job.run.id] = job
        self.wake(job.run.id)
        try:
            yield
        finally:
            del self.jobs[job.run.id]

    def signal(self, run_id: str) -> asyncio.Event:
        """Set when the run's job arrives here, or another process saves events of it."""
        return self._signals.setdefault(run_id, asyncio.Event())

    def wake(self, run_id: str) -> None:
        if signal := self._signals.pop(run_id, None):
            signal.set()

    def close(self) -> None:
        """The process is stopping, so readers of runs that are held elsewhere must leave."""
        self.closing = True
        for run_id in [*self._signals]:
            self.wake(run_id)

    def freshest(self, saved: Run) -> Run:
        """A job's own run is up to one save ahead of the store."""
        return job.run if (job := self.jobs.get(saved.id)) else saved

    async def flush(self, run_id: str) -> None:
        """Bring the store up to date with what readers of this process have seen."""
        if job := self.jobs.get(run_id):
            with suppress(RunLost):
                await job.save()


async def wait_at_most(seconds: float, event: asyncio.Event) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
