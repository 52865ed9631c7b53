"""Removes a chat's traces, or the chat, unless it has been protected or used since it was chosen.

Each transaction locks the account and then the chat, and only then looks. A share, a decision, a
run or a compaction refers to the chat's row, so it is either seen here or waits for the commit.
"""

from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager
from typing import Any

from sqlalchemy import Executable, bindparam
from sqlmodel import col, delete, select, update
from sqlmodel.ext.asyncio.session import AsyncSession

from roundtable.storage.bulk import ByteLength, account_transaction, then_rest
from roundtable.storage.database import Database
from roundtable.storage.holdings import Holding, is_as_found
from roundtable.storage.snapshots import SnapshotStore
from roundtable.storage.tables import ChatRow, PartRow, TraceRow
from roundtable.storage.trace_remains import remains_of_chat
from roundtable.storage.traces import IS_REMOVED

BATCH_ROWS = 2_000
BATCH_BYTES = 8_000_000

_Step = tuple[Executable, dict[str, Any]]

# Another replica may have got there first, and its row then has what ours could no longer read.
_REPLACE = (
    update(TraceRow)
    .filter_by(run_id=bindparam("run"), number=bindparam("call"))
    .where(~IS_REMOVED)
    .values(data=bindparam("remains"))
)
_DROP_PART = delete(PartRow).filter_by(chat_id=bindparam("chat"), key=bindparam("part"))


class RetentionStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def freed_with_traces(self, chat: Holding) -> int:
        remains = await remains_of_chat(self._database, chat.chat_id)
        return chat.trace_bytes - sum(each.size for each in remains)

    async def remove_traces(self, chat: Holding) -> bool:
        """Traces go before their parts, so that wherever it stops, each is whole or removed."""
        steps: list[tuple[_Step, int]] = [
            ((_REPLACE, {"run": each.run_id, "call": each.number, "remains": each.new}), each.size)
            for each in await remains_of_chat(self._database, chat.chat_id)
            if each.new
        ]
        parts = select(PartRow.key, ByteLength(PartRow.text)).filter_by(chat_id=chat.chat_id)
        async with self._database.read(bulky=True) as session:
            for key, size in await session.exec(parts.order_by(PartRow.key)):
                steps.append(((_DROP_PART, {"chat": chat.chat_id, "part": key}), size))
        for batch in _batches(steps):
            async with self._locked(chat) as session:
                # With no part left, another process has done it, and reports it.
                if not (await is_as_found(session, chat) and await session.scalar(parts.limit(1))):
                    return False
                connection = await session.connection()
                for statement in (_REPLACE, _DROP_PART):
                    if rows := [row for each, row in batch if each is statement]:
                        await connection.execute(statement, rows)
        return bool(steps)

    async def remove_chat(self, chat: Holding) -> bool:
        """All but large traces and snapshots goes at once, or a chat could be left in pieces."""
        if chat.trace_bytes > BATCH_BYTES:
            await self.remove_traces(chat)
        async with self._locked(chat) as session:
            if not await is_as_found(session, chat):
                return False
            await session.exec(delete(ChatRow).where(col(ChatRow.id) == chat.chat_id))
        await SnapshotStore(self._database).sweep(chat.owner_id)
        return True

    @asynccontextmanager
    async def _locked(self, chat: Holding) -> AsyncIterator[AsyncSession]:
        database = self._database
        async with then_rest(database), account_transaction(database, chat.owner_id) as session:
            await session.exec(select(ChatRow.id).filter_by(id=chat.chat_id).with_for_update())
            yield session


def _batches(sized: Iterable[tuple[_Step, int]]) -> Iterator[list[_Step]]:
    batch, total = [], 0
    for item, size in sized:
        batch.append(item)
        total += size
        if len(batch) >= BATCH_ROWS or total >= BATCH_BYTES:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
