"""Which task may edit which paths of a repository, across runs and processes.

A lock is live until it expires, its run stops working, or another job takes that run.
"""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, DateTime, Delete, and_, exists, func, insert
from sqlmodel import col, delete, select, update
from sqlmodel.ext.asyncio.session import AsyncSession

from roundtable.provenance.revisions import overlap
from roundtable.storage.columns import now
from roundtable.storage.database import Database
from roundtable.storage.tables import IS_AT_WORK, PathLockRow, RunRow
from roundtable.storage.writer import RunLost
from roundtable_schemas.changes import Lock

LOCK_SECONDS = 30
RENEW_EVERY_SECONDS = 5

_ADVISORY_CLASS = 0x4C4F434B
_ITS_JOB_IS_AT_WORK = (
    exists()
    .where(col(RunRow.id) == PathLockRow.run_id, col(RunRow.epoch) == PathLockRow.epoch, IS_AT_WORK)
    .correlate(PathLockRow)
)


@dataclass(frozen=True)
class Held:
    fence: int
    """Greater than that of every earlier lock on these paths."""
    run_id: str
    task_id: str
    paths: tuple[str, ...]


class LockStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def acquire(
        self, repository: str, run_id: str, task_id: str, paths: Sequence[str], epoch: int
    ) -> Held | list[Lock]:
        """All of `paths`, or else the locks that are in the way. It replaces the task's own lock.

        Raises `RunLost` unless the run is at work under `epoch`.
        """
        here = col(PathLockRow.repository) == repository
        earlier = _of_run(run_id, epoch - 1)
        own = earlier | (_of_run(run_id, epoch) & (col(PathLockRow.task_id) == task_id))
        run = select(RunRow.id).filter_by(id=run_id, epoch=epoch).where(IS_AT_WORK)
        async with self._database.write() as session:
            await self._take_turns(session, repository)
            # This keeps the run from being deleted meanwhile, and holds up none of its saves.
            if not (await session.exec(run.with_for_update(read=True, key_share=True))).first():
                raise RunLost
            # A dead lock is deleted and not just passed over, so that a renewal which is under way
            # either finds no row, or keeps one that the next statement sees.
            await session.exec(_deletion(here, ~self._is_live()))
            others = await _locks(session, here, ~own)
            if in_the_way := [lock for lock in others if overlap([lock.path], paths)]:
                return in_the_way
            await session.exec(_deletion(here, own))
            row = insert(PathLockRow).values(
                repository=repository,
                run_id=run_id,
                epoch=epoch,
                task_id=task_id,
                paths=json.dumps([*paths]),
                expires_at=self._clock(LOCK_SECONDS),
            )
            fence = (await session.exec(row.returning(col(PathLockRow.fence)))).scalar_one()
        return Held(fence, run_id, task_id, tuple(paths))

    async def renew(self, held: Held) -> bool:
        """False if it is no longer live. The task must then stop, or acquire its paths again."""
        live = update(PathLockRow).filter_by(fence=held.fence).where(self._is_live())
        renewal = live.values(expires_at=self._clock(LOCK_SECONDS))
        async with self._database.write() as session:
            done = await session.exec(renewal.execution_options(synchronize_session=False))
            return done.rowcount == 1

    async def release(self, held: Held) -> None:
        async with self._database.write() as session:
            await session.exec(delete(PathLockRow).filter_by(fence=held.fence))

    async def release_run(self, run_id: str, epoch: int) -> None:
        """Those of a later epoch stay."""
        async with self._database.write() as session:
            await session.exec(delete(PathLockRow).where(_of_run(run_id, epoch)))

    async def of_repository(self, repository: str) -> list[Lock]:
        """The live ones, from the oldest."""
        async with self._database.read() as session:
            return await _locks(session, col(PathLockRow.repository) == repository, self._is_live())

    async def tidy(self) -> None:
        async with self._database.read() as session:
            dead = (await session.exec(select(PathLockRow.fence).where(~self._is_live()))).first()
        if dead is not None:
            async with self._database.write() as session:
                await session.exec(_deletion(~self._is_live()))

    async def _take_turns(self, session: AsyncSession, repository: str) -> None:
        """Until the transaction ends. SQLite has only one writer anyway."""
        if not self._database.is_sqlite:
            key = zlib.crc32(repository.encode()) >> 1
            await session.exec(select(func.pg_advisory_xact_lock(_ADVISORY_CLASS, key)))

    def _is_live(self) -> ColumnElement[bool]:
        return and_(_ITS_JOB_IS_AT_WORK, col(PathLockRow.expires_at) > self._clock())

    def _clock(self, seconds_ahead: float = 0) -> Any:
        """PostgreSQL's own, since the machines that share it may disagree about the time."""
        ahead = timedelta(seconds=seconds_ahead)
        if self._database.is_sqlite:
            return now() + ahead
        return func.clock_timestamp(type_=DateTime(timezone=True)) + ahead


def _of_run(run_id: str, up_to_epoch: int) -> ColumnElement[bool]:
    return (col(PathLockRow.run_id) == run_id) & (col(PathLockRow.epoch) <= up_to_epoch)


def _deletion(*which: ColumnElement[bool]) -> Delete:
    """It leaves the rows that another transaction is changing, and so cannot deadlock."""
    free = select(PathLockRow.fence).where(*which).with_for_update(skip_locked=True)
    deletion = delete(PathLockRow).where(col(PathLockRow.fence).in_(free.correlate(None)))
    return deletion.execution_options(synchronize_session=False)


async def _locks(session: AsyncSession, *which: ColumnElement[bool]) -> list[Lock]:
    rows = select(PathLockRow, RunRow.chat_id).join(RunRow).where(*which)
    return [
        Lock(
            path=path,
            run_id=row.run_id,
            chat_id=chat_id,
            task_id=row.task_id,
            expires_at=row.expires_at,
        )
        for row, chat_id in await session.exec(rows.order_by(col(PathLockRow.fence)))
        for path in json.loads(row.paths)
    ]
