"""Compactions in one database."""

from datetime import timedelta

from sqlalchemy.exc import IntegrityError
from sqlmodel import col, delete, select, update

from roundtable.storage.columns import now
from roundtable.storage.database import Database
from roundtable.storage.tables import CompactionRow
from roundtable_schemas.context import Compaction

ABANDONED_AFTER = timedelta(seconds=15)

_UNDER_WAY = col(CompactionRow.data).is_(None)


class CompactionStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def latest(self, chat_id: str, *, before_run: int | None = None) -> Compaction | None:
        query = select(CompactionRow.data).where(CompactionRow.chat_id == chat_id, ~_UNDER_WAY)
        if before_run is not None:
            query = query.where(CompactionRow.runs < before_run)
        async with self._database.read() as session:
            data = await session.scalar(query.order_by(col(CompactionRow.runs).desc()).limit(1))
        return Compaction.model_validate_json(data) if data else None

    async def is_under_way(self, chat_id: str) -> bool:
        alive = col(CompactionRow.heartbeat_at) > now() - ABANDONED_AFTER
        query = select(CompactionRow.id).where(CompactionRow.chat_id == chat_id, _UNDER_WAY, alive)
        async with self._database.read() as session:
            return await session.scalar(query) is not None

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
