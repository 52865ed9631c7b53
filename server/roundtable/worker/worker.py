"""Takes up runs in this process. A run belongs to its job, and not to any connection."""

import asyncio
import contextvars
import logging
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any

from roundtable.errors import DatabaseAway
from roundtable.logs import note_run
from roundtable.metrics import Metrics
from roundtable.protocols.steps import Done
from roundtable.storage.leases import Lease
from roundtable.storage.ledger import Ledger
from roundtable.storage.stores import Stores
from roundtable.worker.admission import Admission
from roundtable.worker.holders import Holder
from roundtable.worker.job import Job
from roundtable.worker.live import LiveRuns
from roundtable.worker.watching import Watcher
from roundtable_schemas.runs import Gate

logger = logging.getLogger(__name__)

HANDOVER_SECONDS = 8


@dataclass
class Worker:
    work: Callable[[Job], Coroutine[Any, Any, Gate | Done]]
    holder: Holder
    live: LiveRuns
    admission: Admission
    ledger: Ledger
    metrics: Metrics
    hands_over: bool
    """Whether its saved runs go on elsewhere when it stops. Those of a command end with it."""
    tasks: dict[str, asyncio.Task[None]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.watcher = Watcher(self.live)

    def take_up(self, stores: Stores, run_id: str) -> asyncio.Task[None]:
        """Carry out the run, unless it is over or a living process holds it."""
        if run_id not in self.tasks:
            # A context of its own: the job outlives the request, whose ID it must not log.
            self.tasks[run_id] = asyncio.create_task(
                self._hold(stores, run_id), context=contextvars.Context()
            )
        return self.tasks[run_id]

    def room(self) -> int:
        """How many runs it may take from the shared queue."""
        if self.live.closing:
            return 0
        # Guests wait in this process's own line, and would take every place that comes free. So
        # one saved run at a time joins them there.
        jobs = [self.live.jobs.get(run_id) for run_id in self.tasks]
        waiting = [job for job in jobs if job is None or job.run.queue_position]
        only_guests_wait = bool(waiting) and all(job and not job.stores.is_saved for job in waiting)
        return max(self.admission.most_running - len(jobs), only_guests_wait)

    async def stop(self, stores: Stores, run_id: str) -> None:
        """A job elsewhere learns of it at its next save. A run with no job gets one here."""
        if job := self.live.jobs.get(run_id):
            job.stop()
        await stores.leases.request_stop(run_id)
        self.take_up(stores, run_id)

    async def sweep(self, stores: Stores) -> None:
        """Where there is no queue: take up the runs that a dead process or a failed job left."""
        for run in await stores.leases.at_work():
            has_room = len(self.tasks) < self.admission.capacity and not self.live.closing
            if has_room and run.id not in self.tasks and self.holder.may_take(run):
                self.take_up(stores, run.id)

    async def done_with(self, run_id: str) -> None:
        """For a run that has ended or waits: its job may still be settling its hits."""
        if task := self.tasks.get(run_id):
            await asyncio.wait([task])

    async def aclose(self) -> None:
        """Hand over the runs that are under way."""
        self.live.close()
        await self.watcher.aclose()
        for job in self.live.jobs.values():
            job.interrupt()
        while self.tasks:
            _, stuck = await asyncio.wait(self.tasks.values(), timeout=HANDOVER_SECONDS)
            if stuck:
                logger.warning("Runs were not handed over in time. They go on from what was saved.")
            for task in stuck:
                task.cancel()

    async def _hold(self, stores: Stores, run_id: str) -> None:
        note_run(run_id, saved=stores.is_saved)
        try:
            if (lease := await self._lease(stores, run_id)) is None:
                return
            reservation = self.ledger.resume(lease.reservation_id)
            durable, calls = self.hands_over and stores.is_saved, len(lease.log.run.calls)
            with self.admission.enter(run_id) as place:
                job = Job(stores, lease, reservation, place, durable=durable)
                if job.is_resumed:
                    logger.info("A run goes on from its finished turns.")
                    self.metrics.resumed.inc()
                with self.live.showing(job):
                    work = asyncio.create_task(self.work(job)) if job.goes_on else None
                    await job.supervise(work, interrupted=self.live.closing)
            self.metrics.count_job(run := job.run, run.calls[calls:])
            if not job.log.active:
                logger.info("A run ended.", extra={"status": run.status, "hits": run.usage.hits})
        except DatabaseAway:
            # The database has logged its outage, and the queue or the sweep tries again.
            pass
        except Exception:
            logger.exception("A run could not be taken up, and will be tried again.")
        finally:
            self.admission.forget(run_id)
            del self.tasks[run_id]

    async def _lease(self, stores: Stores, run_id: str) -> Lease | None:
        if lease := await stores.leases.take(run_id):
            return lease
        held = await stores.leases.if_at_work(run_id)
        if held and self.holder.may_take(held):
            return await stores.leases.take(run_id, held.heartbeat_at)
        return None
