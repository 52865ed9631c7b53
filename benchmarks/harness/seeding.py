"""Fills a stopped site with copies of one chat, which is far quicker than holding them all."""

import secrets
from datetime import timedelta

from sqlalchemy import URL, Connection, MetaData, Table, make_url, select, true
from sqlalchemy.ext.asyncio import create_async_engine

from benchmarks.harness.client import QUESTION_WORDS, Json
from benchmarks.harness.prose import prose
from benchmarks.harness.site import Site
from roundtable.storage.database import SQLITE_FILE
from roundtable.storage.titles import title_for

RARE_WORD = "quokka"
"""At the end of the oldest chat's questions, and nowhere else."""


async def copy_chat(site: Site, chat_id: str, copies: int) -> None:
    """Each copy is an hour older than the last, and has questions of its own and all events."""
    engine = create_async_engine(database_of(site))
    try:
        async with engine.begin() as connection:
            await connection.run_sync(_copy, chat_id, copies)
            if site.postgres:
                # Autovacuum would have done so while the chats piled up.
                await connection.exec_driver_sql("ANALYZE")
    finally:
        await engine.dispose()


def database_of(site: Site) -> URL:
    if site.postgres is None:
        return URL.create("sqlite+aiosqlite", database=str(site.data_dir / SQLITE_FILE))
    url = make_url(site.postgres.url)
    query = {"ssl" if name == "sslmode" else name: value for name, value in url.query.items()}
    return url.set(drivername="postgresql+asyncpg", query=query)


def _copy(connection: Connection, chat_id: str, copies: int) -> None:
    # Reflected, so that columns which are not named here are copied whatever they are.
    schema = MetaData()
    chat, run, event = (
        Table(name, schema, autoload_with=connection) for name in ("chat", "run", "event")
    )
    first_chat = connection.execute(select(chat).filter_by(id=chat_id)).mappings().one()
    first_runs = connection.execute(select(run).filter_by(chat_id=chat_id)).mappings().all()
    chats: list[Json] = []
    runs: list[Json] = []
    for age in range(1, copies + 1):
        copy_id, moment = secrets.token_hex(16), first_chat["created_at"] - timedelta(hours=age)
        ending = f" And the {RARE_WORD}?" if age == copies else ""
        for each in first_runs:
            question = prose(len(runs), QUESTION_WORDS) + ending
            ids = {"id": secrets.token_hex(16), "chat_id": copy_id}
            runs.append({**each, **ids, "question": question, "created_at": moment})
        times = {"created_at": moment, "updated_at": moment}
        chats.append({**first_chat, **times, "id": copy_id, "title": title_for(question)})
    connection.execute(chat.insert(), chats)
    connection.execute(run.insert(), runs)

    for each in first_runs:
        columns = [run.c.id if column.name == "run_id" else column for column in event.c]
        # The copies are the only runs that are older than their original.
        copied = (run.c.number == each["number"]) & (run.c.created_at < first_chat["created_at"])
        rows = select(*columns).select_from(run.join(event, true()))
        rows = rows.where(copied, event.c.run_id == each["id"])
        connection.execute(event.insert().from_select(event.c.keys(), rows))
