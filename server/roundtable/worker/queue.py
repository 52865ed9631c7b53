"""The jobs of saved runs: PgQueuer, in PostgreSQL or in memory.

Each process has an entrypoint of its own. The one that accepts or adopts a run has counted it in,
and has its reader, so that is where its job should go.

The run's row is the truth, and a job is only a summons. One that is lost is made again by the
sweep, and one too many does nothing.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from datetime import datetime, timedelta

from pgqueuer import InMemoryQueries, Job, PgQueuer, Queries

from roundtable.storage.columns import now
from roundtable.storage.database import Database
from roundtable.storage.runs import Active, RunStore
from roundtable.worker.holders import Holder
from roundtable.worker.runner import Runner

logger = logging.getLogger(__name__)

SWEEP_EVERY_SECONDS = 1.0
PRUNE_EVERY_SWEEPS = 60
QUERY_SECONDS = 10
BATCH = 50


class Queue:
    def __init__(
        self,
        database: Database,
        store: RunStore,
        holder: Holder,
        runner: Runner,
        take_up: Callable[[str], asyncio.Task[None]],
    ) -> None:
        self._database = database
        self._store = store
        self._holder = holder
        self._runner = runner
        self._take_up = take_up
        self._queuer: PgQueuer | None = None
        self._closing = asyncio.Event()
        self._serving: asyncio.Task[None] | None = None

    @property
    def connected(self) -> bool:
        return self._queuer is not None

    def open(self) -> None:
        self._serving = asyncio.create_task(self._keep_serving())

    async def aclose(self) -> None:
        self._closing.set()
        if self._serving:
            await self._serving

    async def summon(self, run_id: str, epoch: int) -> None:
        """If this fails, the next sweep makes up for it."""
        with suppress(Exception):
            if self._queuer:
                await self._enqueue(self._queuer, run_id, epoch)

    async def _keep_serving(self) -> None:
        complained = False
        while not self._closing.is_set():
            try:
                async with self._connected() as queuer:
                    complained = False
                    await self._serve(queuer)
            except Exception as error:
                if not complained:
                    logger.warning("The queue is reconnecting after %s.", type(error).__name__)
                complained = True
                await self._rest()

    @asynccontextmanager
    async def _connected(self) -> AsyncIterator[PgQueuer]:
        if self._database.is_sqlite:
            yield PgQueuer.in_memory()
            return
        # A connection of its own: PgQueuer listens on it, and loses notices with a pool.
        async with self._database.own_connection() as connection:
            yield PgQueuer.from_asyncpg_connection(connection)

    async def _serve(self, queuer: PgQueuer) -> None:
        """Until closing or an error. The runs that it has taken up go on either way."""
        leaving = asyncio.create_task(queuer.shutdown.wait())

        @queuer.entrypoint(_entrypoint(self._holder.id))
        async def hold(job: Job) -> None:
            if job.payload and not self._closing.is_set():
                holding = self._take_up(job.payload.decode())
                await asyncio.wait([holding, leaving], return_when=asyncio.FIRST_COMPLETED)

        dispatching = asyncio.create_task(
            queuer.qm.run(
                dequeue_timeout=timedelta(seconds=5),
                batch_size=BATCH,
                heartbeat_timeout=self._holder.patience,
            )
        )
        self._queuer = queuer
        try:
            await self._keep_sweeping(queuer, dispatching)
        finally:
            self._queuer = None
            queuer.shutdown.set()
            with suppress(TimeoutError):
                await asyncio.wait_for(dispatching, QUERY_SECONDS)
        await _prune(queuer, self._holder.id)

    async def _keep_sweeping(self, queuer: PgQueuer, dispatching: asyncio.Task[None]) -> None:
        since, sweeps = now(), 0
        while not (self._closing.is_set() or dispatching.done()):
            for run in await self._store.at_work():
                ours = run.holder == self._holder.id or await self._adopt(queuer, run, since)
                if ours and not self._runner.is_on(run.id):
                    await self._enqueue(queuer, run.id, run.epoch)
            async with asyncio.timeout(QUERY_SECONDS):
                # Also how a dead connection is noticed while nothing else is going on.
                await queuer.qm.queries.queued_work([*queuer.qm.entrypoint_registry])
                if (sweeps := sweeps + 1) % PRUNE_EVERY_SWEEPS == 0:
                    await _prune(queuer, self._holder.id)
            await self._rest()

    async def _adopt(self, queuer: PgQueuer, run: Active, watching_since: datetime) -> bool:
        admission = self._runner.admission
        if not self._holder.is_gone(run.holder, run.heartbeat_at, watching_since):
            return False
        if self._closing.is_set() or not admission.has_room():
            return False
        admission.expect(run.id)
        if not await self._store.adopt(run):
            admission.forget(run.id)
            return False
        if run.holder:
            await queuer.qm.queries.clear_queue(_entrypoint(run.holder))
            await _prune(queuer, run.holder)
        return True

    async def _enqueue(self, queuer: PgQueuer, run_id: str, epoch: int) -> None:
        # With the epoch and the holder in the key, no job that is over stands in this one's way.
        entrypoint = _entrypoint(self._holder.id)
        key = f"{entrypoint}:{run_id}:{epoch}"
        async with asyncio.timeout(QUERY_SECONDS):
            await queuer.qm.queries.enqueue(
                entrypoint, run_id.encode(), dedupe_key=key, on_conflict="skip"
            )

    async def _rest(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._closing.wait(), SWEEP_EVERY_SECONDS)


def _entrypoint(holder: str) -> str:
    return f"run:{holder}"


async def _prune(queuer: PgQueuer, holder: str) -> None:
    """PgQueuer keeps a line for every job, for ever."""
    if isinstance(queries := queuer.qm.queries, Queries | InMemoryQueries):
        await queries.clear_queue_log(_entrypoint(holder))
        await queries.clear_statistics_log(_entrypoint(holder))
