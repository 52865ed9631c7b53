"""The jobs of this process. A run belongs to them, not to a connection."""

import asyncio
from contextlib import suppress
from datetime import timedelta

from roundtable.quota.ledger import Reservation
from roundtable.runs.job import Job, Work
from roundtable.runs.log import RunLog
from roundtable.runs.store import RunLost, RunStore
from roundtable_schemas.events import RunResumed, RunStarted

ABANDONED_AFTER = timedelta(seconds=30)


class Runner:
    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self.closing = False

    def job(self, run_id: str) -> Job | None:
        return self._jobs.get(run_id)

    def freshest(self, saved: RunLog) -> RunLog:
        """A job's own log is up to one save ahead of the store."""
        job = self.job(saved.run.id)
        return job.log if job else saved

    async def flush(self, run_id: str) -> None:
        """Bring the store up to date with what readers of this process have seen."""
        if job := self.job(run_id):
            with suppress(RunLost):
                await job.save()

    async def start(
        self, store: RunStore, run_id: str, work: Work, reservation: Reservation
    ) -> Job:
        job = Job(store, await store.claim(run_id), reservation)
        job.emit(RunResumed() if job.log.entries else RunStarted())
        self._jobs[run_id] = job
        task = asyncio.create_task(self._carry_out(job, None if self.closing else work))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return job

    async def close_abandoned(self, store: RunStore) -> None:
        """End the runs of a process that died, so that their chats are not busy for ever."""
        for run_id in await store.silent_for(ABANDONED_AFTER):
            if run_id not in self._jobs:
                with suppress(RunLost):
                    claim = await store.claim(run_id, if_silent_for=ABANDONED_AFTER)
                    await Job(store, claim).carry_out(None)

    async def aclose(self) -> None:
        self.closing = True
        for job in self._jobs.values():
            job.interrupt()
        await asyncio.gather(*self._tasks)

    async def _carry_out(self, job: Job, work: Work | None) -> None:
        try:
            await job.carry_out(work)
        finally:
            # A retry may already have put its own job here.
            if self._jobs.get(job.run.id) is job:
                del self._jobs[job.run.id]
