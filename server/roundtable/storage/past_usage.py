"""Adds the calls that releases without a usage table made. They get the IDs that new calls get,
so it may be cut short, repeated, or done by several processes at once."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

from pydantic import ValidationError
from sqlmodel import col, select

from roundtable.storage.bulk import then_rest
from roundtable.storage.database import Database
from roundtable.storage.stored_calls import stored_calls
from roundtable.storage.tables import ChatRow, CompactionRow, RunRow, UsageRow
from roundtable.storage.usage import PaidCall, calls_of_run, compaction_call, insert_calls
from roundtable_schemas.context import Compaction

ROWS_AT_ONCE = 50

_DONE = PaidCall("past calls added", None, datetime(1970, 1, 1, tzinfo=UTC), "", 0, 0, 0)
"""A row that marks the work as done. It is older than any report reaches."""


async def add_past_usage(database: Database) -> None:
    async with database.read() as session:
        if await session.get(UsageRow, _DONE.id):
            return
    for read_page in (_of_runs, _of_compactions):
        after: str | None = ""
        while after is not None:
            calls, after = await read_page(database, after)
            await _write(database, calls)
    await _write(database, [_DONE])


async def _of_runs(database: Database, after: str) -> tuple[list[PaidCall], str | None]:
    """An event has no time, so a call gets that of its run's question."""
    query = select(RunRow.id, ChatRow.owner_id, RunRow.created_at).join(ChatRow)
    query = query.where(RunRow.id > after).order_by(RunRow.id).limit(ROWS_AT_ONCE)
    async with database.read(bulky=True) as session:
        runs = (await session.exec(query)).all()
        entries = await stored_calls(session, [id_ for id_, _, _ in runs])
    calls = [call for id_, owner, at in runs for call in calls_of_run(id_, entries[id_], owner, at)]
    return calls, runs[-1][0] if runs else None


async def _of_compactions(database: Database, after: str) -> tuple[list[PaidCall], str | None]:
    """Only a compaction's total was kept. It stands as its first call."""
    query = select(CompactionRow.id, ChatRow.owner_id, CompactionRow.data).join(ChatRow)
    query = query.where(CompactionRow.id > after, col(CompactionRow.data).is_not(None))
    async with database.read(bulky=True) as session:
        rows = (await session.exec(query.order_by(CompactionRow.id).limit(ROWS_AT_ONCE))).all()
    calls = []
    for id_, owner, data in rows:
        with suppress(ValidationError):
            made = Compaction.model_validate_json(data or "")
            calls.append(compaction_call(id_, 0, owner, made.created_at, made.model, made.usage))
    return calls, rows[-1][0] if rows else None


async def _write(database: Database, calls: Sequence[PaidCall]) -> None:
    if calls:
        async with then_rest(database), database.write() as session:
            await session.run_sync(lambda sync: insert_calls(sync.connection(), calls))
