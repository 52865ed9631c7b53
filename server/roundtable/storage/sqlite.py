"""SQLite without a thread.

A statement by key takes microseconds, and aiosqlite's trips to its thread and back take five turns
of the event loop. On a busy server that left every request queueing behind one transaction. So
short statements run in the loop, and all that can take long is kept out of it: waiting for another
process's lock is an asynchronous sleep, and the disk is synced by a thread.
"""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing, suppress
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import OperationalError
from sqlalchemy.pool import StaticPool
from sqlmodel.ext.asyncio.session import AsyncSession

BUSY_SECONDS = 30
SYNC_AFTER_SECONDS = 1.0

_TRY_AGAIN_SECONDS = 0.04
_CHECKPOINT_PAGES = 10_000

_Result = TypeVar("_Result")


class _InlineSession(AsyncSession):
    """The asynchronous interface, over a synchronous session that never has to wait."""

    async def exec(self, *arguments: Any, **options: Any) -> Any:
        # The inherited one expects a cursor of aiosqlite's.
        return self.sync_session.exec(*arguments, **options)

    async def scalar(self, *arguments: Any, **options: Any) -> Any:
        return self.sync_session.scalar(*arguments, **options)

    async def commit(self) -> None:
        self.sync_session.commit()


class InlineSqlite:
    def __init__(self, path: str | None) -> None:
        """With no path, in memory."""
        self._path = path
        pool: dict[str, Any] = {"max_overflow": -1} if path else {"poolclass": StaticPool}
        # `hide_parameters` keeps chat text out of exceptions, and so out of logs.
        self.engine: Engine = create_engine(
            "sqlite://" if path is None else URL.create("sqlite", database=path),
            hide_parameters=True,
            connect_args={"timeout": BUSY_SECONDS, "check_same_thread": False},
            **pool,
        )
        event.listen(self.engine, "connect", _prepare_inline)
        self._syncing: asyncio.Task[None] | None = None

    @asynccontextmanager
    async def session(self, *, writing: bool) -> AsyncIterator[AsyncSession]:
        session = _InlineSession(expire_on_commit=False)
        with session.sync_session as inner:
            inner.bind = self.engine
            if writing:
                await _begin(inner.connection())
            yield session
        if writing:
            self._wrote()

    async def transact(self, work: Callable[[Connection], _Result]) -> _Result:
        with self.engine.connect() as connection:
            await _begin(connection)
            result = work(connection)
            connection.commit()
        self._wrote()
        return result

    async def aclose(self) -> None:
        if self._syncing:
            self._syncing.cancel()
            await asyncio.wait([self._syncing])
        self.engine.dispose()

    def _wrote(self) -> None:
        if self._path and (self._syncing is None or self._syncing.done()):
            self._syncing = asyncio.create_task(self._sync_soon(self._path))

    async def _sync_soon(self, path: str) -> None:
        """A commit survives the process at once, and a power cut from here on."""
        await asyncio.sleep(SYNC_AFTER_SECONDS)
        self._syncing = None
        await asyncio.to_thread(_checkpoint, path)


async def _begin(connection: Connection) -> None:
    give_up_at = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            return
        except OperationalError as error:
            busy = primary_code(error.orig) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
            if not busy or time.monotonic() > give_up_at:
                raise
        await asyncio.sleep(_TRY_AGAIN_SECONDS)


def primary_code(error: BaseException | None) -> int:
    """SQLite's result code, without the part that extends it."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def prepare(connection: Any, record: Any) -> None:
    # By default, one damaged byte fails every query that meets its row.
    record.driver_connection.text_factory = lambda stored: stored.decode(errors="replace")
    cursor = connection.cursor()
    for pragma in ("journal_mode=WAL", "foreign_keys=ON", "temp_store=MEMORY"):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()


def _prepare_inline(connection: sqlite3.Connection, record: Any) -> None:
    prepare(connection, record)
    for pragma in (
        "synchronous=NORMAL",
        "busy_timeout=4",
        f"wal_autocheckpoint={_CHECKPOINT_PAGES}",
    ):
        connection.execute(f"PRAGMA {pragma}")


def _checkpoint(path: str) -> None:
    with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA wal_checkpoint(PASSIVE)")
