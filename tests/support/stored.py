"""Puts a data folder that an earlier release wrote where the test's server will find it."""

import json
import shutil
from contextlib import aclosing
from pathlib import Path

from sqlalchemy import MetaData, NullPool, create_engine, select

from roundtable.settings import load_settings
from roundtable.storage.database import SQLITE_FILE, Database, database_url
from roundtable.storage.migrations import run_migrations

ROOT = Path(__file__).parents[2]


async def restore(name, env):
    """On PostgreSQL, its rows go into tables of the same revision. Returns what it recorded."""
    folder = Path(shutil.copytree(ROOT / "tests/fixtures" / name, "data"))
    if load_settings().database_url:
        env(ROUNDTABLE_SECRET_KEY=(folder / "secret.key").read_text())
        async with (
            aclosing(Database.connect(database_url(load_settings()))) as database,
            database.engine.begin() as connection,
        ):
            await connection.run_sync(_copy, folder / SQLITE_FILE)
    return json.loads((folder / "replies.json").read_bytes())


def _copy(target, file):
    with create_engine(f"sqlite:///{file}", poolclass=NullPool).connect() as source:
        schema = MetaData()
        schema.reflect(source)
        version = schema.tables["alembic_version"]
        run_migrations(target, source.scalar(select(version)))
        for table in schema.sorted_tables:
            if table is not version and (rows := source.execute(select(table)).mappings().all()):
                target.execute(table.insert(), rows)


def within(now, then):
    """`now` without the fields that have been added since `then`."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: within(value, then[name]) for name, value in now.items() if name in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [within(*pair) for pair in zip(now, then, strict=True)]
    return now
