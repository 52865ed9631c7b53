"""The pool of connections to PostgreSQL."""

import time
from typing import Any

from sqlalchemy import URL, event
from sqlalchemy.exc import DisconnectionError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

CONNECT_SECONDS = 10
STATEMENT_SECONDS = 30
POOL_SIZE = 15
IDLE_TRANSACTION_SECONDS = 10
TRUSTED_FOR_SECONDS = 1
APPLICATION_NAME = "roundtable"


def postgres_engine(url: URL, *, patient: bool) -> AsyncEngine:
    engine = create_async_engine(
        url,
        # This keeps chat text out of exceptions, and so out of logs.
        hide_parameters=True,
        # A read sees the same without a transaction, and needs a third of the round trips.
        isolation_level="AUTOCOMMIT",
        pool_size=POOL_SIZE,
        max_overflow=0,
        # The connection that was used last has the statements prepared, and needs no ping.
        pool_use_lifo=True,
        connect_args={
            "timeout": CONNECT_SECONDS,
            "command_timeout": None if patient else STATEMENT_SECONDS,
        },
    )
    event.listen(engine.sync_engine, "connect", _prepare)
    event.listen(engine.sync_engine, "checkout", _require_alive)
    return engine


def _prepare(connection: Any, record: Any) -> None:
    # A replica that freezes in a transaction would otherwise keep its runs locked for ever.
    setting = f"SET idle_in_transaction_session_timeout = '{IDLE_TRANSACTION_SECONDS}s'"
    name = f"SET application_name = '{APPLICATION_NAME}'"
    connection.run_async(lambda driver: driver.execute(f"{setting}; {name}"))
    record.info["used_at"] = time.monotonic()


def _require_alive(connection: Any, record: Any, _proxy: Any) -> None:
    """Not `pool_pre_ping`, which adds a round trip to every query of a busy server.

    On `DisconnectionError` the pool opens a new connection.
    """
    if connection.driver_connection.is_closed():
        raise DisconnectionError
    if time.monotonic() - record.info["used_at"] > TRUSTED_FOR_SECONDS:
        try:
            connection.ping()
        except TimeoutError:
            raise
        except Exception as error:
            raise DisconnectionError from error
    record.info["used_at"] = time.monotonic()
