"""A reader's way through a run's log. It holds only a position, so it cannot slow the run."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import suppress
from dataclasses import dataclass

from roundtable.runs.log import Entry, RunLog
from roundtable.runs.runner import Runner
from roundtable.runs.store import RunStore

HEARTBEAT_SECONDS = 15.0
POLL_SECONDS = 0.25


@dataclass(frozen=True)
class Snapshot:
    id: str
    data: str
    """The whole run as JSON."""


Update = Snapshot | Entry | None
"""None is a heartbeat: nothing has happened for a while."""


async def follow(
    runner: Runner, store: RunStore, log: RunLog, last_event_id: str | None
) -> AsyncGenerator[Update]:
    """Yield what comes after `last_event_id`, or a snapshot and the rest, to the run's end."""
    clock = asyncio.get_running_loop().time
    log = runner.freshest(log)
    job = runner.job(log.run.id)
    index = log.index_after(last_event_id)
    if index is None:
        # A stream always closes on `run.finished`, so a run that has ended repeats it.
        index = len(log.entries) - (not log.active)
        yield Snapshot(log.last_id, log.run.model_dump_json())

    heartbeat_at = clock() + HEARTBEAT_SECONDS
    while True:
        if index < len(log.entries):
            yield log.entries[index]
            index += 1
        elif not log.active or (job.over if job else runner.closing):
            return
        elif clock() >= heartbeat_at:
            heartbeat_at = clock() + HEARTBEAT_SECONDS
            yield None
        elif job:
            with suppress(TimeoutError):
                async with asyncio.timeout_at(heartbeat_at):
                    await job.news()
        else:
            # Another process holds the run. A reader that leaves must not cut the query short.
            await asyncio.sleep(POLL_SECONDS)
            entries = await asyncio.shield(store.entries_after(log.run.id, log.seq))
            if entries is None:
                return
            for entry in entries:
                log.append(entry)
