"""The jobs of this process. A run belongs to them, not to a connection."""

import asyncio
import contextvars
import logging
from contextlib import suppress
from weakref import WeakValueDictionary

from roundtable.council.deliberation import Halt
from roundtable.errors import DatabaseAway
from roundtable.logs import note_run
from roundtable.metrics import Metrics
from roundtable.storage.ledger import Ledger
from roundtable.storage.runs import Claim, RunStore
from roundtable.storage.writer import RunLost
from roundtable.worker.admission import Admission, Place
from roundtable.worker.job import Job, Work
from roundtable_schemas.events import RunQueued, RunResumed, RunStarted
from roundtable_schemas.runs import Run
from roundtable_schemas.turns import Failure

logger = logging.getLogger(__name__)

MAX_CLAIMS_WITHOUT_PROGRESS = 8
SHOW_POSITION_EVERY_SECONDS = 1

_KEEPS_CRASHING = Failure(
    code="INTERRUPTED",
    message=f"The server died under this run {MAX_CLAIMS_WITHOUT_PROGRESS} times in a row.",
    remedy="Finished turns are kept. Retry the result if that is offered, or ask again.",
)


class Runner:
    def __init__(self, admission: Admission, metrics: Metrics) -> None:
        self.admission = admission
        self.closing = False
        self._metrics = metrics
        self._jobs: dict[str, Job] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._arrivals: WeakValueDictionary[str, asyncio.Event] = WeakValueDictionary()

    def job(self, run_id: str) -> Job | None:
        return self._jobs.get(run_id)

    def is_on(self, run_id: str) -> bool:
        """Whether a job holds the run here, or is just claiming it."""
        return run_id in self._tasks

    def freshest(self, saved: Run) -> Run:
        """A job's own run is up to one save ahead of the store."""
        job = self.job(saved.id)
        return job.run if job else saved

    async def arrival(self, run_id: str, seconds: float) -> Job | None:
        """The run's job, if it is here or comes within `seconds`."""
        if run_id not in self._jobs:
            arrived = self._arrivals.setdefault(run_id, asyncio.Event())
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await arrived.wait()
        return self.job(run_id)

    async def flush(self, run_id: str) -> None:
        """Bring the store up to date with what readers of this process have seen."""
        if job := self.job(run_id):
            with suppress(RunLost):
                await job.save()

    def take_up(
        self, store: RunStore, run_id: str, work: Work, ledger: Ledger, *, durable: bool
    ) -> asyncio.Task[None]:
        """Claim the run and carry it out, unless another process has it."""
        if (task := self._tasks.get(run_id)) is None:
            # A context of its own: the job outlives the request, whose ID it must not log.
            task = self._tasks[run_id] = asyncio.create_task(
                self._hold(store, run_id, work, ledger, durable=durable),
                context=contextvars.Context(),
            )
        return task

    async def done_with(self, run_id: str) -> None:
        """For a run that has ended or waits: its job may still be settling its hits."""
        if task := self._tasks.get(run_id):
            await asyncio.wait([task])

    async def aclose(self) -> None:
        self.closing = True
        for job in self._jobs.values():
            job.interrupt()
        while self._tasks:
            await asyncio.wait(self._tasks.values())

    async def abort(self) -> None:
        for task in self._tasks.values():
            task.cancel()
        await self.aclose()

    async def _hold(
        self, store: RunStore, run_id: str, work: Work, ledger: Ledger, *, durable: bool
    ) -> None:
        note_run(run_id, saved=store.is_saved)
        try:
            claim = await store.claim(run_id)
            job = Job(
                store,
                claim,
                ledger.resume(claim.reservation_id),
                self.admission,
                durable=durable,
            )
            await self._carry_out(job, work, claim)
        except (RunLost, DatabaseAway):
            # The database has logged its outage, and the sweep tries again.
            pass
        except Exception:
            logger.exception("A run could not be taken up, and will be tried again.")
        finally:
            self.admission.forget(run_id)
            self._jobs.pop(run_id, None)
            del self._tasks[run_id]

    async def _carry_out(self, job: Job, work: Work, claim: Claim) -> None:
        place = self.admission.enter(job.run.id)
        reopened = claim.in_a_row == 1 and claim.log.just_reopened
        goes_on = not (claim.stop or claim.log.damaged)
        if goes_on and claim.log.run.turns and not reopened:
            logger.info("A run goes on from its finished turns.")
            self._metrics.resumed.inc()
        if goes_on:
            _show_place(job, place)
        self._jobs[job.run.id] = job
        if arrived := self._arrivals.pop(job.run.id, None):
            arrived.set()
        if self.closing:
            job.interrupt()

        async def in_its_turn(job: Job) -> Halt:
            if claim.in_a_row > MAX_CLAIMS_WITHOUT_PROGRESS:
                return _KEEPS_CRASHING
            while job.run.queue_position:
                with suppress(TimeoutError):
                    await asyncio.wait_for(place.admitted.wait(), SHOW_POSITION_EVERY_SECONDS)
                _show_place(job, place)
            return await work(job)

        calls_before = len(job.run.calls)
        try:
            await job.carry_out(in_its_turn)
        finally:
            self.admission.leave(place)
        self._metrics.count_job(job.run, job.run.calls[calls_before:])
        if not job.log.active:
            logger.info(
                "A run ended.", extra={"status": job.run.status, "hits": job.run.usage.hits}
            )


def _show_place(job: Job, place: Place) -> None:
    entries = job.log.entries
    if not place.admitted.is_set():
        if place.position != job.run.queue_position:
            job.emit(RunQueued(position=place.position))
    elif not any(isinstance(entry.event, RunStarted) for entry in entries):
        job.emit(RunStarted())
    elif not job.log.just_reopened:
        job.emit(RunResumed())
