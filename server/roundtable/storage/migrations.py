"""Brings a database to the current schema, once, however many processes start together."""

from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, asynccontextmanager, contextmanager
from pathlib import Path

from filelock import AsyncFileLock
from sqlalchemy import Connection, inspect, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection
from sqlmodel import SQLModel

import roundtable.storage.tables  # noqa: F401
from roundtable.errors import DatabaseAway, DiskFull, SetupError
from roundtable.settings import Settings
from roundtable.storage.database import Database, database_url

_ADVISORY_LOCK = 0x524F554E44
_CREATE_VERSION_TABLE = text(
    "CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL,"
    " CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num))"
)


def revisions() -> list[str]:
    """Oldest first. A file's name begins with its revision, so Alembic need not be imported."""
    return sorted(file.name.partition("_")[0] for file in _scripts().glob("versions/[0-9]*.py"))


def _scripts() -> Path:
    package = Path(__file__).parents[1]
    packaged = package / "_migrations"
    return packaged if packaged.is_dir() else package.parents[1] / "alembic"


@asynccontextmanager
async def open_database(settings: Settings) -> AsyncIterator[Database]:
    if settings.database_url is None:
        settings.make_data_dir()
    async with aclosing(Database.connect(database_url(settings), patient=True)) as database:
        await _migrate(database)
    async with aclosing(Database.connect(database_url(settings))) as database:
        yield database


async def _migrate(database: Database) -> None:
    engine = database.engine
    with _explained(database):
        if database.is_sqlite:
            lock = AsyncFileLock(f"{engine.url.database}.lock", run_in_executor=False)
            async with lock, engine.begin() as connection:
                # The driver would commit each CREATE alone, and a crash would leave half a schema.
                await connection.execute(text("BEGIN IMMEDIATE"))
                await connection.run_sync(_upgrade)
        else:
            async with engine.begin() as connection:
                await connection.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
                await connection.execute(text(f"SELECT pg_advisory_xact_lock({_ADVISORY_LOCK})"))
                await connection.run_sync(_upgrade)
                await _install_queue(connection)


async def _install_queue(connection: AsyncConnection) -> None:
    """PgQueuer keeps its own tables, outside our migrations."""
    from pgqueuer import AsyncpgDriver, Queries

    driver = (await connection.get_raw_connection()).driver_connection
    queries = Queries(AsyncpgDriver(driver))
    if await queries.has_table(queries.qbe.settings.queue_table):
        await queries.upgrade()
        # Earlier releases had an entrypoint for each process. The sweep enqueues their runs again.
        await connection.execute(text("DELETE FROM pgqueuer WHERE entrypoint LIKE 'run:%'"))
    else:
        await queries.install(create_schema=False)


def is_ours(name: str | None, kind: str, _parents: object) -> bool:
    """For Alembic's `include_name`."""
    return not (kind == "table" and name and name.startswith("pgqueuer"))


async def is_current(database: Database) -> bool:
    with _explained(database):
        async with database.engine.connect() as connection:
            return await connection.run_sync(_is_current)


async def require_writable(database: Database) -> None:
    """For `doctor`, which has met no failed write to learn from."""
    with _explained(database):
        await database.require_room()
        await database.try_for_room()


def _is_current(connection: Connection) -> bool:
    if not inspect(connection).has_table("alembic_version"):
        return False
    revision = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision and revision not in revisions():
        raise SetupError("The database was written by a newer release. Upgrade this one.")
    return bool(revision == revisions()[-1])


def _upgrade(connection: Connection) -> None:
    if not inspect(connection).has_table("alembic_version"):
        _create(connection)
    elif not _is_current(connection):
        run_migrations(connection)


def _create(connection: Connection) -> None:
    """Gives a new database what the migrations would, without loading Alembic. A test compares."""
    # Unchecked, so that another program's table of the same name is an error.
    SQLModel.metadata.create_all(connection, checkfirst=False)
    connection.execute(_CREATE_VERSION_TABLE)
    connection.execute(text("INSERT INTO alembic_version VALUES (:at)"), {"at": revisions()[-1]})


def run_migrations(connection: Connection, up_to: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_scripts()).replace("%", "%%"))
    command.upgrade(config, up_to)


@contextmanager
def _explained(database: Database) -> Iterator[None]:
    url = database.engine.url
    where = f"{url.database} on {url.host}" if url.host else url.database
    failures: tuple[type[Exception], ...] = (DBAPIError, OSError, TypeError, DatabaseAway)
    if not database.is_sqlite:
        from asyncpg import PostgresError

        failures += (PostgresError,)
    try:
        yield
    except failures as error:
        if isinstance(error, DiskFull) or database.outages.is_from_a_full_disk(error):
            raise SetupError(
                f"The database {where} cannot be written: its disk is full. Make room on it."
            ) from None
        failure = error.__cause__ if isinstance(error, DatabaseAway) else error
        cause = failure.orig if isinstance(failure, DBAPIError) else failure
        setting = "ROUNDTABLE_DATA_DIR" if url.get_backend_name() == "sqlite" else "DATABASE_URL"
        raise SetupError(
            f"The database {where} cannot be used: {str(cause) or 'no answer'}. Check {setting}."
        ) from None
