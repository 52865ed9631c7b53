"""Runs migrations on the server's connection, or on its own for the `alembic` command."""

import asyncio
from contextlib import aclosing

from alembic import context
from sqlalchemy import Connection
from sqlmodel import SQLModel

import roundtable.storage.tables  # noqa: F401
from roundtable.settings import load_settings
from roundtable.storage.database import Database, database_url
from roundtable.storage.migrations import is_ours


def migrate(connection: Connection) -> None:
    # Batch mode is how SQLite alters a table.
    context.configure(
        connection, target_metadata=SQLModel.metadata, render_as_batch=True, include_name=is_ours
    )
    with context.begin_transaction():
        context.run_migrations()


async def connect_and_migrate() -> None:
    async with (
        aclosing(Database.connect(database_url(load_settings()), patient=True)) as database,
        database.engine.begin() as connection,
    ):
        await connection.run_sync(migrate)


if given := context.config.attributes.get("connection"):
    migrate(given)
else:
    asyncio.run(connect_and_migrate())
