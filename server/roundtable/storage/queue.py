"""What a transaction tells other processes on PostgreSQL. They hear it when it commits."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from sqlalchemy import Connection, text
from sqlmodel.ext.asyncio.session import AsyncSession

from roundtable.storage.postgres import APPLICATION_NAME, IDLE_TRANSACTION_SECONDS

if TYPE_CHECKING:
    from pgqueuer import Queries

ENTRYPOINT = "run"
CHANNEL = "roundtable_run"
WORKER_NAME = "roundtable worker with room for "
"""A worker's connection has this `application_name`, followed by its `ROUNDTABLE_MAX_RUNS`."""

_NOTIFY = text(f"SELECT pg_notify('{CHANNEL}', id) FROM unnest(CAST(:ids AS text[])) AS id")
_ROOM = text(
    f"SELECT sum(CAST(substring(application_name FROM '^{WORKER_NAME}([0-9]+)$') AS bigint))"
    " FROM pg_stat_activity WHERE datname = current_database()"
)
_WORKERS = (
    "SELECT count(*) AS workers FROM pg_stat_activity"
    f" WHERE datname = current_database() AND starts_with(application_name, '{WORKER_NAME}')"
)
_END_STALLED = (
    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
    " WHERE datname = current_database() AND usename = current_user AND application_name = $1"
    " AND state = 'active' AND wait_event = 'ClientRead'"
    " AND state_change < clock_timestamp() - make_interval(secs => $2)"
)


async def enqueue(session: AsyncSession, run_id: str, epoch: int) -> None:
    """Call it after a first statement, which is what begins the driver's transaction."""
    # Not at the top, so that a server on SQLite starts without it.
    from pgqueuer import AsyncpgDriver, Queries

    raw = await (await session.connection()).get_raw_connection()
    await enqueue_all(Queries(AsyncpgDriver(raw.driver_connection)), {run_id: epoch})


async def enqueue_all(queries: "Queries", epochs: Mapping[str, int]) -> None:
    """Add a job for each run that has none.

    A job holds only the run's ID. The epoch is in its key so that the job of a run's last attempt,
    which PgQueuer deletes a moment after it ends, is not taken for this one.
    """
    await queries.enqueue(
        [ENTRYPOINT] * len(epochs),
        [run_id.encode() for run_id in epochs],
        [0] * len(epochs),
        dedupe_key=[f"{run_id}:{epoch}" for run_id, epoch in epochs.items()],
        on_conflict="skip",
    )


def notify(connection: Connection, run_ids: Sequence[str]) -> None:
    """Wake the readers of runs that have new events."""
    if connection.dialect.name == "postgresql":
        connection.execute(_NOTIFY, {"ids": run_ids})


async def end_stalled_statements(queries: "Queries") -> None:
    """For a process that froze between preparing a statement and running it, with its rows locked.

    PostgreSQL counts that as active, so its timeout for idle transactions never ends it.
    """
    await queries.driver.execute(_END_STALLED, APPLICATION_NAME, IDLE_TRANSACTION_SECONDS)


async def has_one_worker(queries: "Queries") -> bool:
    [row] = await queries.driver.fetch(_WORKERS)
    return row["workers"] == 1


async def room_of_all_workers(session: AsyncSession) -> int:
    return int(await session.scalar(_ROOM) or 0)
