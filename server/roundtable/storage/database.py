"""One way to reach SQLite, PostgreSQL and the guests' in-memory store."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import (
    AbstractAsyncContextManager,
    aclosing,
    asynccontextmanager,
    nullcontext,
    suppress,
)
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Executable, Row, event, make_url, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine
from sqlmodel import SQLModel, select
from sqlmodel.ext.asyncio.session import AsyncSession

from roundtable.errors import DiskFull, SetupError
from roundtable.settings import Settings
from roundtable.storage.columns import new_id
from roundtable.storage.outages import ROOM_BYTES, Outages
from roundtable.storage.postgres import postgres_engine
from roundtable.storage.sqlite import BUSY_SECONDS, InlineSqlite, prepare

SQLITE_FILE = "roundtable.db"
CLOSE_SECONDS = 2
TRY_FOR_ROOM_EVERY_SECONDS = 2.0

Guard = AbstractAsyncContextManager[Any]
_Result = TypeVar("_Result")


class Database:
    def __init__(self, engine: AsyncEngine | None, inline: InlineSqlite | None = None) -> None:
        self.is_sqlite = inline is not None
        file = engine.url.database if engine and inline else None
        self.outages = Outages(Path(file).parent if file else None)
        self._tried_for_room_at = -math.inf
        self._engine = self._for_reads = engine
        if engine and not inline:
            self._engine = engine.execution_options(isolation_level="READ COMMITTED")
        self._inline = inline
        # SQLite has one writer, and the guests' store one connection.
        self._writes: Guard = asyncio.Lock() if inline else nullcontext()
        self._reads: Guard = nullcontext() if engine else self._writes

    @classmethod
    def connect(cls, url: URL, *, patient: bool = False) -> "Database":
        """Unless `patient`, a server that falls silent is taken to be away."""
        if url.get_backend_name() == "postgresql":
            return cls(postgres_engine(url, patient=patient))
        # `hide_parameters` keeps chat text out of exceptions, and so out of logs.
        engine = create_async_engine(
            url, hide_parameters=True, connect_args={"timeout": BUSY_SECONDS}
        )
        event.listen(engine.sync_engine, "connect", prepare)
        return cls(engine, InlineSqlite(url.database))

    @property
    def engine(self) -> AsyncEngine:
        if self._engine is None:
            raise TypeError("The guests' store has no engine of its own to migrate.")
        return self._engine

    @asynccontextmanager
    async def read(self, *, bulky: bool = False) -> AsyncIterator[AsyncSession]:
        """`bulky` is for a statement that may take milliseconds, which SQLite runs in a thread."""
        with self.outages.named():
            async with self._reads, self._session(bulky=bulky, writing=False) as session:
                yield session

    @asynccontextmanager
    async def write(self, *, bulky: bool = False) -> AsyncIterator[AsyncSession]:
        """A transaction that commits when the block ends."""
        with self.outages.named():
            async with self._writes, self._session(bulky=bulky, writing=True) as session:
                yield session
                await session.commit()

    async def rows(self, query: Executable, **values: Any) -> Sequence[Row[Any]]:
        """One short read, for what every request or run does. A session would cost more than it."""
        with self.outages.named():
            async with self._reads:
                if self._inline:
                    with self._inline.engine.connect() as connection:
                        return connection.execute(query, values).all()
                return await self._alone(query, values)

    async def changed(self, statement: Executable, **values: Any) -> Sequence[Row[Any]]:
        """One short write, and the rows that it returns. On PostgreSQL it is one round trip."""
        if self._inline:
            return await self.transact(lambda each: each.execute(statement, values).all())
        with self.outages.named():
            return await self._alone(statement, values)

    async def transact(self, work: Callable[[Connection], _Result]) -> _Result:
        """`write` for short statements that need no session."""
        with self.outages.named():
            async with self._writes:
                if self._inline:
                    return await self._inline.transact(work)
                async with self.engine.begin() as connection:
                    return await connection.run_sync(work)

    async def _alone(self, statement: Executable, values: Mapping[str, Any]) -> Sequence[Row[Any]]:
        async with (self._for_reads or self.engine).connect() as connection:
            return (await connection.execute(statement, values)).all()

    def _session(self, *, bulky: bool, writing: bool) -> AbstractAsyncContextManager[AsyncSession]:
        if self._inline and not (bulky and self._engine):
            return self._inline.session(writing=writing)
        return AsyncSession(self._engine if writing else self._for_reads, expire_on_commit=False)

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

    async def require_room(self) -> None:
        """Raises `DiskFull`. It costs next to nothing until the disk has been found full."""
        if self.outages.folder_is_full():
            raise self.outages.found_full()
        if self.outages.disk_is_full:
            # Anyone may ask `/readyz`, and must not set the pace of the writes.
            if time.monotonic() - self._tried_for_room_at < TRY_FOR_ROOM_EVERY_SECONDS:
                raise DiskFull
            self._tried_for_room_at = time.monotonic()
            await self.try_for_room()

    async def try_for_room(self) -> None:
        """Write a table and take it back. A small write proves nothing: it fits a page in use."""
        trial = f"TABLE room_{new_id()} AS SELECT"
        if self.is_sqlite:
            statements = ["BEGIN IMMEDIATE", f"CREATE {trial} zeroblob({ROOM_BYTES}) AS filling"]
        else:
            rows = f"generate_series(1, {ROOM_BYTES // 1000})"
            statements = [f"CREATE UNLOGGED {trial} repeat('x', 1000) FROM {rows}"]
        with self.outages.named():
            async with self._writes, self.engine.connect() as connection:
                for statement in statements:
                    await connection.execute(text(statement))
                await connection.rollback()
        self.outages.found_room()

    async def aclose(self) -> None:
        if self._inline:
            await self._inline.aclose()
        if self._engine:
            # asyncpg waits for the server to close each connection, which a silent one never does.
            with suppress(TimeoutError):
                async with asyncio.timeout(None if self.is_sqlite else CLOSE_SECONDS):
                    await self._engine.dispose()


@asynccontextmanager
async def memory_database() -> AsyncIterator[Database]:
    """The same tables with no file behind them, so that guests need no second store."""
    inline = InlineSqlite(None)
    async with aclosing(Database(None, inline)) as database:
        SQLModel.metadata.create_all(inline.engine)
        yield database


def insert_missing(
    connection: Connection, table: type[SQLModel], rows: Sequence[dict[str, Any]]
) -> None:
    """Insert the rows whose keys are not there yet."""
    if rows:
        connection.execute(_insert_missing(table, connection.dialect.name), rows)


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
