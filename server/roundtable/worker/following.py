"""A reader's way through a run's log. It holds only a position, so it cannot slow the run."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from roundtable.errors import DatabaseAway
from roundtable.storage.log import Entry, RunLog
from roundtable.storage.restoring import catch_up
from roundtable.storage.runs import RunStore
from roundtable.storage.stores import Stores
from roundtable.worker.live import LiveRuns, wait_at_most
from roundtable.worker.watching import Watcher

HEARTBEAT_SECONDS = 15.0
POLL_SECONDS = 0.25
"""For a run at work in another process, where nothing notifies this one."""
MOST_AT_ONCE = 50


@dataclass(frozen=True)
class Snapshot:
    id: str
    data: str
    """The whole run as JSON."""


Update = Snapshot | Entry


async def follow(
    live: LiveRuns, watcher: Watcher, stores: Stores, log: RunLog, last_event_id: str | None
) -> AsyncGenerator[Sequence[Update]]:
    """Yield what comes after `last_event_id`, or a snapshot and the rest, to the run's end.

    An empty batch is a heartbeat: nothing has happened for a while.
    """
    clock = asyncio.get_running_loop().time
    run_id, job, index = log.run.id, None, None
    if log.active and not live.jobs.get(run_id):
        # It may belong to a job that has just ended, in which case other readers share it.
        log = log.copy()
    heartbeat_at = clock() + HEARTBEAT_SECONDS
    # Set, because events may have been saved since `log` was read.
    (signal := asyncio.Event()).set()
    while True:
        if job is None and (job := live.jobs.get(run_id)):
            # From here on the events come from memory. The reader's place is found again.
            last_event_id = last_event_id if index is None else log.id_before(index)
            log, index = job.log, None
        if index is None and (index := log.index_after(last_event_id)) is None:
            # A stream always closes on `run.finished`, so a run that has ended repeats it.
            index = len(log.entries) - (not log.active)
            yield [Snapshot(log.last_id, log.run.model_dump_json())]
        elif index < len(log.entries):
            batch = log.entries[index : index + MOST_AT_ONCE]
            index += len(batch)
            yield batch
        elif not log.active or (live.closing and (job is None or job.over)):
            return
        elif clock() >= heartbeat_at:
            heartbeat_at = clock() + HEARTBEAT_SECONDS
            yield []
        elif job is None:
            must_poll = not (live.is_notified or log.run.status == "waiting")
            with watcher.watching(stores.leases, run_id, log.seq):
                await wait_at_most(POLL_SECONDS if must_poll else heartbeat_at - clock(), signal)
            if must_poll or signal.is_set():
                signal = live.signal(run_id)
                if run_id not in live.jobs and not await _poll(stores.runs, log):
                    return
        elif job.over and log.run.status == "waiting":
            # From now on each reader appends to its log, so each needs its own copy.
            job, log = None, log.copy()
        elif job.over:
            # It has lost the run. What it had not saved is void, so the reader must start afresh.
            return
        else:
            await job.news(until=heartbeat_at)


async def _poll(store: RunStore, log: RunLog) -> bool:
    """Catch up with the process that holds the run. False if the run is gone or damaged."""
    with suppress(DatabaseAway):
        # A reader that leaves must not cut the query short.
        stored = await asyncio.shield(store.events_after(log.run.id, log.seq))
        return stored is not None and catch_up(log, stored)
    return True
