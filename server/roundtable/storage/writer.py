"""Saves for all of a process's jobs in one transaction, so that a commit is paid for once."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from sqlalchemy import Connection, bindparam, case, delete, tuple_, update

from roundtable.errors import DatabaseAway
from roundtable.storage.columns import now
from roundtable.storage.database import Database, insert_missing
from roundtable.storage.log import Entry
from roundtable.storage.queue import notify
from roundtable.storage.tables import EVENTS, RUNS, EventRow, PartRow, TraceRow
from roundtable.storage.traces import TraceBatch
from roundtable.storage.usage import PaidCall, insert_calls
from roundtable_schemas import events
from roundtable_schemas.runs import RunStatus

MOST_AT_ONCE = 500
REST_PER_JOB_SECONDS = 0.001
LONGEST_REST_SECONDS = 0.1
HURRIED_REST_SECONDS = 0.01

_DRAFT = "draft"
_FENCE = (
    update(RUNS)
    # The first condition is for SQLite, which would not use the index for the second alone.
    .where(
        RUNS.c.id.in_(bindparam("ids", expanding=True)),
        tuple_(RUNS.c.id, RUNS.c.epoch).in_(bindparam("held", expanding=True)),
    )
    .values(heartbeat_at=bindparam("now"))
    .returning(RUNS.c.id, RUNS.c.epoch, RUNS.c.stop)
)
_ADVANCE = (
    update(RUNS)
    .where(RUNS.c.id == bindparam("run"))
    .values(
        seq=bindparam("last"),
        status=bindparam("state"),
        claims=case((bindparam("advanced"), 0), else_=RUNS.c.claims),
    )
)
_DROP_DELTAS = delete(EVENTS).filter_by(run_id=bindparam("run"), delta_of=bindparam("of"))


class RunLost(Exception):
    """The run has been deleted, or another job has taken it."""


@dataclass(frozen=True)
class Save:
    """With no entries, it is a heartbeat. It does no harm to write one twice."""

    run_id: str
    epoch: int
    entries: Sequence[Entry]
    traces: TraceBatch
    status: RunStatus
    damaged: bool
    """If so, no delta is dropped: it may be the very row that cannot be read."""
    paid: Sequence[PaidCall] = ()


@dataclass
class _Waiting:
    save: Save
    outcome: asyncio.Future[bool] = field(default_factory=asyncio.Future)


class Writer:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: list[_Waiting] = []
        self._writing: asyncio.Task[None] | None = None
        self._usual_batch = 0.0
        self._hurried = 0
        self._hurry = asyncio.Event()

    @contextmanager
    def hurried(self) -> Iterator[None]:
        """While a run's next step or its end waits for a save, the rests are short."""
        self._hurried += 1
        self._hurry.set()
        try:
            yield
        finally:
            self._hurried -= 1
            if not self._hurried:
                self._hurry.clear()

    async def write(self, save: Save) -> bool:
        """Returns whether Stop was asked for. Raises `RunLost` unless the epoch still holds."""
        self._waiting.append(waiting := _Waiting(save))
        if self._writing is None or self._writing.done():
            self._writing = asyncio.create_task(self._keep_writing())
        return await waiting.outcome

    async def _keep_writing(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting[:MOST_AT_ONCE], self._waiting[MOST_AT_ONCE:]
            await self._settle(batch)
            # With many jobs about, a short rest gathers their saves. One job alone never waits.
            self._usual_batch = max(len(batch), self._usual_batch * 0.9)
            if self._usual_batch > 2:
                await self._rest(self._usual_batch * REST_PER_JOB_SECONDS)

    async def _rest(self, seconds: float) -> None:
        await asyncio.sleep(min(seconds, HURRIED_REST_SECONDS))
        with suppress(TimeoutError):
            async with asyncio.timeout(min(seconds, LONGEST_REST_SECONDS) - HURRIED_REST_SECONDS):
                await self._hurry.wait()

    async def _settle(self, batch: list[_Waiting]) -> None:
        try:
            stops = await self._database.transact(partial(_commit, [each.save for each in batch]))
        except Exception as error:
            for waiting in batch:
                if len(batch) > 1 and not isinstance(error, DatabaseAway):
                    # One run's bad row must not fail the saves of the others.
                    await self._settle([waiting])
                elif not waiting.outcome.done():
                    waiting.outcome.set_exception(error)
            return
        for waiting in (each for each in batch if not each.outcome.done()):
            if (stop := stops.get((waiting.save.run_id, waiting.save.epoch))) is None:
                waiting.outcome.set_exception(RunLost())
            else:
                waiting.outcome.set_result(stop)


def _commit(saves: list[Save], connection: Connection) -> dict[tuple[str, int], bool]:
    epochs = [(save.run_id, save.epoch) for save in saves]
    ids = [run_id for run_id, _ in epochs]
    fence = {"ids": ids, "held": epochs, "now": now()}
    stops = {(id_, epoch): stop for id_, epoch, stop in connection.execute(_FENCE, fence)}

    held = [save for save in saves if (save.run_id, save.epoch) in stops and save.entries]
    rows: list[dict[str, Any]] = []
    needless: list[dict[str, str]] = []
    for save in held:
        new, replaced = event_rows(save.run_id, save.entries)
        rows += new
        needless += ({"run": save.run_id, "of": each} for each in replaced if not save.damaged)
    if held:
        connection.execute(_ADVANCE, [*map(_advance, held)])
        notify(connection, [save.run_id for save in held])
    if needless:
        connection.execute(_DROP_DELTAS, needless)
    insert_missing(connection, EventRow, rows)
    insert_missing(connection, PartRow, [r for s in held for r in s.traces.part_rows()])
    insert_missing(connection, TraceRow, [r for s in held for r in s.traces.rows()])
    insert_calls(connection, [call for save in held for call in save.paid])
    return stops


def _advance(save: Save) -> dict[str, Any]:
    calls = (
        each.event.call for each in save.entries if isinstance(each.event, events.CallFinished)
    )
    return {
        "run": save.run_id,
        "last": save.entries[-1].seq,
        "state": save.status,
        "advanced": any(call.error is None for call in calls),
    }


def event_rows(run_id: str, entries: Sequence[Entry]) -> tuple[list[dict[str, Any]], set[str]]:
    """The rows to insert, and the turns or draft whose earlier deltas they make needless."""
    rows: list[dict[str, Any]] = []
    replaced: set[str] = set()
    for entry in reversed(entries):
        delta_of = None
        match entry.event:
            case events.TurnDelta(turn_id=turn_id) | events.TurnReasoning(turn_id=turn_id):
                delta_of = turn_id
            case events.ResultDelta():
                delta_of = _DRAFT
            case events.TurnFinished(turn_id=turn_id):
                replaced.add(turn_id)
            case events.ResultFinished() | events.RunFinished():
                replaced.add(_DRAFT)
        if delta_of not in replaced:
            position = {"run_id": run_id, "seq": entry.seq, "epoch": entry.epoch}
            rows.append({**position, "delta_of": delta_of, "data": entry.data})
    return rows[::-1], replaced
