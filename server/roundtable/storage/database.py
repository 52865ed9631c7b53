"""One way to reach SQLite, PostgreSQL and the guests' in-memory store."""

import asyncio
import secrets
import sqlite3
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import (
    AbstractAsyncContextManager,
    asynccontextmanager,
    closing,
    contextmanager,
    nullcontext,
)
from functools import cache
from typing import Any

from sqlalchemy import URL, Executable, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, InterfaceError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine
from sqlalchemy.pool import StaticPool
from sqlmodel import SQLModel, select
from sqlmodel.ext.asyncio.session import AsyncSession

from roundtable.errors import DatabaseAway, SetupError
from roundtable.settings import Settings

SQLITE_FILE = "roundtable.db"
SQLITE_BUSY_SECONDS = 30
CONNECT_SECONDS = 10
POOL_SIZE = 15
IDLE_TRANSACTION_SECONDS = 10

_PASSING_STATES = ("08", "25P03", "25006", "40", "53", "57")
"""A lost connection, a standby, a deadlock, a lack of resources, a shutdown."""

Guard = AbstractAsyncContextManager[Any]


class Database:
    def __init__(self, engine: AsyncEngine, *, reads: Guard, writes: Guard) -> None:
        self.engine = engine
        self._reads = reads
        self._writes = writes

    @classmethod
    def connect(cls, url: URL) -> "Database":
        # `hide_parameters` keeps chat text out of exceptions, and so out of logs.
        if url.get_backend_name() == "postgresql":
            engine = create_async_engine(
                url,
                hide_parameters=True,
                pool_pre_ping=True,
                pool_size=POOL_SIZE,
                max_overflow=0,
                connect_args={"timeout": CONNECT_SECONDS},
            )
            event.listen(engine.sync_engine, "connect", _prepare_postgres)
            return cls(engine, reads=nullcontext(), writes=nullcontext())
        engine = create_async_engine(
            url,
            hide_parameters=True,
            pool_size=POOL_SIZE,
            max_overflow=0,
            connect_args={"timeout": SQLITE_BUSY_SECONDS},
        )
        event.listen(engine.sync_engine, "connect", _prepare_sqlite)
        # SQLite has one writer. Queueing here is quicker and fairer than its sleep-and-retry.
        return cls(engine, reads=nullcontext(), writes=asyncio.Lock())

    @property
    def is_sqlite(self) -> bool:
        return self.engine.dialect.name == "sqlite"

    @asynccontextmanager
    async def read(self) -> AsyncIterator[AsyncSession]:
        with _outages():
            async with self._reads, AsyncSession(self.engine, expire_on_commit=False) as session:
                yield session

    @asynccontextmanager
    async def write(self) -> AsyncIterator[AsyncSession]:
        """A transaction that commits when the block ends. Every commit happens here."""
        with _outages():
            async with self._writes, AsyncSession(self.engine, expire_on_commit=False) as session:
                yield session
                await session.commit()

    @asynccontextmanager
    async def own_connection(self) -> AsyncIterator[Any]:
        """The driver's own connection, outside any transaction. It does not go back to the pool."""
        async with self.engine.connect() as connection:
            try:
                yield (await connection.get_raw_connection()).driver_connection
            finally:
                await connection.invalidate()

    async def ping(self) -> None:
        async with self.read() as session:
            await session.exec(select(1))

    async def aclose(self) -> None:
        await self.engine.dispose()


@contextmanager
def _outages() -> Iterator[None]:
    """Tells what trying again can mend from what is wrong with a statement."""
    try:
        yield
    except (OSError, OperationalError, InterfaceError, PoolTimeout) as error:
        raise DatabaseAway from error
    except Exception as error:
        # asyncpg's errors come bare while it connects, and wrapped from then on.
        state = getattr(getattr(error, "orig", error), "sqlstate", None) or ""
        if getattr(error, "connection_invalidated", False) or state.startswith(_PASSING_STATES):
            raise DatabaseAway from error
        raise


@asynccontextmanager
async def memory_database() -> AsyncIterator[Database]:
    """The same tables with no file behind them, so that guests need no second store."""
    name = f"file:guests-{secrets.token_hex(8)}?mode=memory&cache=shared"
    # The data lives while any connection is open, and the pool may replace its own.
    with closing(sqlite3.connect(name, uri=True)):
        engine = create_async_engine(
            f"sqlite+aiosqlite:///{name}&uri=true", hide_parameters=True, poolclass=StaticPool
        )
        event.listen(engine.sync_engine, "connect", _prepare_sqlite)
        one_at_a_time = asyncio.Lock()
        try:
            async with engine.begin() as connection:
                await connection.run_sync(SQLModel.metadata.create_all)
            yield Database(engine, reads=one_at_a_time, writes=one_at_a_time)
        finally:
            await engine.dispose()


async def insert_missing(
    connection: AsyncConnection, table: type[SQLModel], rows: Sequence[dict[str, Any]]
) -> None:
    """Insert the rows whose keys are not there yet."""
    if rows:
        await connection.execute(_insert_missing(table, connection.dialect.name), rows)


@cache
def _insert_missing(table: type[SQLModel], dialect: str) -> Executable:
    insert = postgresql.insert if dialect == "postgresql" else sqlite.insert
    return insert(table).on_conflict_do_nothing()


def database_url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite+aiosqlite", database=str(settings.data_dir / SQLITE_FILE))
    try:
        url = make_url(settings.database_url.get_secret_value())
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgres", "postgresql"):
        raise SetupError(
            "DATABASE_URL must look like postgresql://user:password@host/database. "
            "Leave it unset for SQLite."
        )
    # Hosts hand out libpq URLs, and asyncpg knows that one option by another name.
    query = {"ssl" if name == "sslmode" else name: value for name, value in url.query.items()}
    query.pop("channel_binding", None)
    return url.set(drivername="postgresql+asyncpg", query=query)


def _prepare_postgres(connection: Any, _record: Any) -> None:
    # A replica that freezes in a transaction would otherwise keep its runs locked for ever.
    setting = f"SET idle_in_transaction_session_timeout = '{IDLE_TRANSACTION_SECONDS}s'"
    connection.run_async(lambda driver: driver.execute(setting))


def _prepare_sqlite(connection: Any, _record: Any) -> None:
    # SQLite's own `lower` knows ASCII only, and search should work as it does on PostgreSQL.
    connection.create_function("lower", 1, str.lower, deterministic=True)
    cursor = connection.cursor()
    for pragma in ("journal_mode=WAL", "foreign_keys=ON", "temp_store=MEMORY"):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()
