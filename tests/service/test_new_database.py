"""A new database is made from the tables in the code, and an old one by the migrations."""

from contextlib import aclosing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import MetaData, inspect, text
from sqlalchemy.schema import CreateIndex, CreateTable
from sqlmodel import SQLModel

from roundtable.errors import SetupError
from roundtable.settings import load_settings
from roundtable.storage.database import Database, database_url
from roundtable.storage.migrations import is_ours, open_database, revisions, run_migrations

pytestmark = pytest.mark.usefixtures("either_database")


@pytest.fixture
async def empty(either_database):
    load_settings().make_data_dir()
    async with aclosing(Database.connect(database_url(load_settings()))) as database:
        yield database.engine


def reflected(connection):
    schema = MetaData()
    schema.reflect(connection, only=lambda name, _: is_ours(name, "table", None))
    return schema


def described(connection):
    """The revision, and every column, constraint and index as the database reports it."""
    lines = {("revision", connection.scalar(text("SELECT version_num FROM alembic_version")))}
    for name, table in reflected(connection).tables.items():
        for column in table.columns:
            # A migration gives a new column a default only to fill the rows that are there.
            column.server_default = None
        for statement in (CreateTable(table), *map(CreateIndex, table.indexes)):
            sql = str(statement.compile(connection))
            lines |= {(name, line.strip(" \t,")) for line in sql.splitlines()}
    return lines


async def test_the_migrations_give_the_tables_that_the_code_has_and_a_new_database_gets(empty):
    async with empty.begin() as connection:
        await connection.run_sync(run_migrations)
        migrated = await connection.run_sync(described)
        differences = await connection.run_sync(
            lambda sync: compare_metadata(MigrationContext.configure(sync), SQLModel.metadata)
        )
        await connection.run_sync(lambda sync: reflected(sync).drop_all(sync))

    async with open_database(load_settings()) as database, database.engine.connect() as connection:
        created = await connection.run_sync(described)

    assert differences == []
    assert created == migrated
    assert ("revision", revisions()[-1]) in created


async def test_a_database_with_another_programs_table_is_refused_and_left_as_it_was(empty):
    async with empty.begin() as connection:
        await connection.execute(text("CREATE TABLE chat (id TEXT)"))

    with pytest.raises(SetupError, match=r"chat.* already exists"):
        async with open_database(load_settings()):
            pass

    async with empty.connect() as connection:
        assert await connection.run_sync(lambda sync: inspect(sync).get_table_names()) == ["chat"]
