"""Compactions in one database."""

from datetime import timedelta

from sqlalchemy import bindparam
from sqlalchemy.exc import IntegrityError
from sqlmodel import col, delete, select, update

from roundtable.storage.columns import now
from roundtable.storage.database import Database
from roundtable.storage.tables import COMPACTIONS, CompactionRow
from roundtable_schemas.context import Compaction

ABANDONED_AFTER = timedelta(seconds=15)

_ANY_RUN = 2**31 - 1
_UNDER_WAY = COMPACTIONS.c.data.is_(None)
_OF_CHAT = COMPACTIONS.c.chat_id == bindparam("chat")
_LATEST = (
    select(COMPACTIONS.c.data)
    .where(_OF_CHAT, ~_UNDER_WAY, COMPACTIONS.c.runs < bindparam("before"))
    .order_by(COMPACTIONS.c.runs.desc())
    .limit(1)
)
_ALIVE = select(COMPACTIONS.c.id).where(
    _OF_CHAT, _UNDER_WAY, COMPACTIONS.c.heartbeat_at > bindparam("since")
)


class CompactionStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def latest(self, chat_id: str, *, before_run: int | None = None) -> Compaction | None:
        rows = await self._database.rows(_LATEST, chat=chat_id, before=before_run or _ANY_RUN)
        return Compaction.model_validate_json(rows[0].data) if rows else None

    async def is_under_way(self, chat_id: str) -> bool:
        return bool(await self._database.rows(_ALIVE, chat=chat_id, since=now() - ABANDONED_AFTER))

    async def begin(self, chat_id: str, runs: int) -> str | None:
        """The new compaction's ID. None if the chat has one under way, or is gone."""
        silent = col(CompactionRow.heartbeat_at) <= now() - ABANDONED_AFTER
        row = CompactionRow(chat_id=chat_id, runs=runs)
        try:
            async with self._database.write() as session:
                abandoned = delete(CompactionRow).filter_by(chat_id=chat_id)
                await session.exec(abandoned.where(_UNDER_WAY, silent))
                session.add(row)
        except IntegrityError:
            return None
        return row.id

    async def renew(self, id_: str, finished: Compaction | None = None) -> bool:
        """The heartbeat, or with `finished` the end. False if it has been stopped meanwhile."""
        data = finished.model_dump_json() if finished else None
        statement = update(CompactionRow).filter_by(id=id_).values(heartbeat_at=now(), data=data)
        async with self._database.write() as session:
            return bool((await session.exec(statement)).rowcount)

    async def abandon(self, **which: str) -> None:
        """Stop a compaction that is under way, by its `id` or its `chat_id`."""
        async with self._database.write() as session:
            await session.exec(delete(CompactionRow).filter_by(**which).where(_UNDER_WAY))
