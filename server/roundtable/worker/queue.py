"""The queue of saved runs on PostgreSQL: one PgQueuer entrypoint that all workers share.

A job lives for as long as its run is queued or running. PgQueuer hands the job of a silent worker
to another, but does not check who owns a job. So the run's lease decides who works, and a job that
cannot get the lease goes back into the queue.
"""

import asyncio
import logging
import time
from contextlib import suppress
from datetime import timedelta
from typing import Any

from pgqueuer import AsyncpgDriver, Job, Queries, QueueManager, RetryRequested

from roundtable.errors import DatabaseAway
from roundtable.storage.columns import now
from roundtable.storage.queue import (
    CHANNEL,
    ENTRYPOINT,
    WORKER_NAME,
    end_stalled_statements,
    enqueue_all,
    has_one_worker,
)
from roundtable.storage.stores import Stores
from roundtable.worker.live import wait_at_most
from roundtable.worker.worker import Worker

logger = logging.getLogger(__name__)

TICK = timedelta(seconds=1)
SHOW_POSITION_AFTER = timedelta(seconds=0.5)
SWEEP_EVERY_SECONDS = 10
QUERY_SECONDS = 10
CLOSE_SECONDS = 2
BATCH = 10
FULL_WORKER_YIELDS_SECONDS = 0.1


class _WithinRoom(Queries):
    """Dequeues only as many jobs as the worker has room for.

    PgQueuer has a limit of its own, but that counts only the jobs of one connection. It misses
    guests' runs, and the runs that the worker kept through a reconnection.
    """

    worker: Worker
    is_alone = False

    async def dequeue(self, batch_size: int, *arguments: Any, **options: Any) -> list[Job]:
        # All workers hear of a job at once. The busier ones ask later, which spreads the runs.
        if not self.is_alone:
            load = min(len(self.worker.tasks) / self.worker.admission.most_running, 1)
            await asyncio.sleep(load * FULL_WORKER_YIELDS_SECONDS)
        room = min(batch_size, self.worker.room())
        return await super().dequeue(room, *arguments, **options) if room > 0 else []


class Queue:
    """Without `takes_runs`, it only wakes this process's readers and keeps the queue in order."""

    def __init__(self, stores: Stores, worker: Worker, *, takes_runs: bool) -> None:
        self.length = 0
        self._takes_runs = takes_runs
        self._stores = stores
        self._worker = worker
        self._closing = asyncio.Event()
        self._serving = asyncio.create_task(self._keep_serving())

    async def aclose(self) -> None:
        """After the worker's, so that the jobs which it handed over go back into the queue."""
        self._closing.set()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._serving, CLOSE_SECONDS)

    async def _keep_serving(self) -> None:
        live, is_first = self._worker.live, True
        while not self._closing.is_set():
            self._worker.holder.watching_since = now()
            try:
                # A connection of its own: PgQueuer listens on it, and loses notices with a pool.
                async with self._stores.database.own_connection() as connection:
                    await self._serve(AsyncpgDriver(connection))
            except Exception as error:
                if live.is_notified or is_first:
                    logger.warning("The queue is reconnecting after %s.", type(error).__name__)
                live.is_notified = is_first = False
                await wait_at_most(TICK.total_seconds(), self._closing)

    async def _serve(self, driver: AsyncpgDriver) -> None:
        """Until closing or an error. The runs that it has taken up go on either way."""
        worker, queries = self._worker, _WithinRoom(driver)
        queries.worker = worker
        await driver.add_listener(CHANNEL, lambda run_id: worker.live.wake(str(run_id)))
        manager = QueueManager(queries)
        leaving: asyncio.Task[object] = asyncio.create_task(manager.shutdown.wait())
        dequeuing = leaving

        @manager.entrypoint(ENTRYPOINT)
        async def hold(job: Job) -> None:
            await self._hold((job.payload or b"").decode(), leaving)

        if self._takes_runs:
            most = worker.admission.most_running
            await driver.execute(f"SET application_name = '{WORKER_NAME}{most}'")
            patience = worker.holder.patience
            dequeuing = asyncio.create_task(manager.run(TICK, BATCH, heartbeat_timeout=patience))
        worker.live.is_notified = True
        try:
            await self._maintain(queries, dequeuing)
        finally:
            manager.shutdown.set()
            # Even when cancelled, PgQueuer waits for its last writes. On a silent connection
            # those end only once it is closed, which happens after this.
            await asyncio.wait_for(asyncio.shield(dequeuing), CLOSE_SECONDS)

    async def _hold(self, run_id: str, leaving: asyncio.Task[Any]) -> None:
        if not self._worker.live.closing:
            holding = self._worker.take_up(self._stores, run_id)
            await asyncio.wait([holding, leaving], return_when=asyncio.FIRST_COMPLETED)
        try:
            at_work = await self._stores.leases.if_at_work(run_id)
        except DatabaseAway:
            raise RetryRequested(TICK) from None
        if not at_work:
            return
        # The next try is when the holder could first count as silent. Any sooner, such jobs would
        # keep coming back ahead of new runs.
        silent_in = at_work.heartbeat_at + self._worker.holder.patience - now()
        raise RetryRequested(max(TICK, silent_in) if at_work.holder else timedelta())

    async def _maintain(self, queries: _WithinRoom, dequeuing: asyncio.Task[Any]) -> None:
        sweep_at = 0.0
        while not (self._closing.is_set() or dequeuing.done()):
            async with asyncio.timeout(QUERY_SECONDS):
                # This is also how a dead connection is noticed while nothing else is going on.
                queries.is_alone = await has_one_worker(queries)
            if time.monotonic() >= sweep_at:
                sweep_at = time.monotonic() + SWEEP_EVERY_SECONDS
                await self._sweep(queries)
            self.length = await self._stores.leases.show_positions(now() - SHOW_POSITION_AFTER)
            await wait_at_most(TICK.total_seconds(), self._closing)

    async def _sweep(self, queries: Queries) -> None:
        """Enqueue the runs that nobody holds. One has no job if an earlier release or a killed
        `ask` left it, or if it began as a guest's."""
        await end_stalled_statements(queries)
        worker, epochs = self._worker, {}
        for run in await self._stores.leases.at_work():
            if run.id in worker.tasks or not worker.holder.may_take(run):
                continue
            if run.stop:
                # Ending a run makes no call, so it need not wait for a worker with room.
                worker.take_up(self._stores, run.id)
            else:
                epochs[run.id] = run.epoch
        if epochs:
            await enqueue_all(queries, epochs)
        await self._stores.leases.keep_hits_reserved()
        # PgQueuer would keep a line for every job for ever.
        await queries.clear_queue_log(ENTRYPOINT)
        await queries.clear_statistics_log(ENTRYPOINT)
