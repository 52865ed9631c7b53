"""A full disk is named wherever someone would look, and the server goes on once there is room."""

import asyncio
import errno
import shutil
import threading
from contextlib import asynccontextmanager

import asyncpg
import pytest
from sqlalchemy import Pool, event

from roundtable.cli.checkup import check_up
from roundtable.errors import DiskFull
from roundtable.settings import load_settings
from roundtable.storage.outages import ROOM_BYTES
from roundtable.storage.writer import Writer
from tests.scripted.gateway import Say
from tests.support.site import all_have_text, eventually

LARGE_CHAT = {"mode": "regular", "context_note": "n" * 100_000}


@asynccontextmanager
async def sqlite_cannot_grow():
    """SQLite gives the error of a full disk when a file is at its `max_page_count`."""
    pages = 1

    def limit(connection, *_):
        cursor = connection.cursor()
        cursor.execute(f"PRAGMA max_page_count = {pages}")
        cursor.close()

    event.listen(Pool, "checkout", limit)

    async def make_room():
        nonlocal pages
        pages = 2**30

    try:
        yield make_room
    finally:
        event.remove(Pool, "checkout", limit)


@asynccontextmanager
async def postgres_cannot_grow(url):
    """The server itself raises its `disk_full`, for new chats, events and tables."""
    connection = await asyncpg.connect(url)

    def define(body, trigger_body):
        return connection.execute(f"""
            CREATE OR REPLACE FUNCTION no_row() RETURNS trigger
                LANGUAGE plpgsql AS 'BEGIN {trigger_body}; END';
            CREATE OR REPLACE FUNCTION no_table() RETURNS event_trigger
                LANGUAGE plpgsql AS 'BEGIN {body}; END';
        """)

    try:
        await define("RAISE disk_full", "RAISE disk_full")
        # A transaction that locked both tables could deadlock with the server's own writes. So each
        # trigger is made by itself, and making room only changes what the triggers do.
        for table in ("chat", "event"):
            await connection.execute(
                f"CREATE TRIGGER no_room BEFORE INSERT ON {table} EXECUTE FUNCTION no_row()"
            )
        await connection.execute("""
            CREATE EVENT TRIGGER no_room ON ddl_command_start
                WHEN TAG IN ('CREATE TABLE AS') EXECUTE FUNCTION no_table()
        """)
        yield lambda: define("NULL", "RETURN NULL")
    finally:
        await connection.close()


def full_disk():
    url = load_settings().database_url
    return postgres_cannot_grow(url.get_secret_value()) if url else sqlite_cannot_grow()


async def doctors_finding(capsys):
    await check_up(load_settings(), call=False)
    return " ".join(capsys.readouterr().out.partition("Web app")[0].split())


@pytest.fixture(autouse=True)
def no_rest_between_trials(monkeypatch):
    monkeypatch.setattr("roundtable.storage.database.TRY_FOR_ROOM_EVERY_SECONDS", 0)


@pytest.mark.usefixtures("either_database")
async def test_it_is_named_four_ways_and_passes(gateway, serve, caplog, capsys, monkeypatch):
    write, refused_saves = Writer.write, []

    async def watched(writer, save):
        try:
            return await write(writer, save)
        except DiskFull:
            refused_saves.append(save)
            raise

    monkeypatch.setattr(Writer, "write", watched)
    gateway.on(Say("A long conclusion. " * 2_000, chunk=10_000), kind="conclusion")
    gateway.on(Say("So far", hold=(release := threading.Event())), kind="answer")
    site = await serve()
    user = await site.sign_in()
    run = await user.once(await user.start(), all_have_text)

    async with full_disk() as make_room:
        release.set()
        await eventually(lambda: refused_saves)
        refused = await user.send("POST", "/chats", LARGE_CHAT)
        not_ready = await site.http.get(f"{site.url}/readyz")

        for reply in (refused, not_ready):
            assert (reply.status_code, reply.json()["code"]) == (503, "DATABASE_UNAVAILABLE")
            assert "disk is full" in reply.json()["detail"]
        assert caplog.text.count("disk is full") == 1
        assert "disk is full" in await doctors_finding(capsys)
        assert (await user.get(f"/chats/{run['chat_id']}"))["running"]

        await make_room()

        assert (await site.http.get(f"{site.url}/readyz")).status_code == 200
        assert "has room again" in caplog.text
        assert "up to date" in await doctors_finding(capsys)
        assert (await user.send("POST", "/chats", LARGE_CHAT)).status_code == 201
        assert ((await user.finished(run))["status"], len(gateway.asked)) == ("completed", 7)


async def test_sqlites_disk_is_found_full_before_a_write_fails(site, capsys, monkeypatch):
    usage = shutil.disk_usage(".")

    for free, status in [(ROOM_BYTES - 1, 503), (ROOM_BYTES, 200)]:
        monkeypatch.setattr(shutil, "disk_usage", lambda _, free=free: usage._replace(free=free))

        assert (await site.http.get(f"{site.url}/readyz")).status_code == status
        assert ("disk is full" in await doctors_finding(capsys)) == (status == 503)


async def test_an_upload_with_no_room_for_its_temporary_file(user, monkeypatch, caplog):
    def no_space(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("tempfile.SpooledTemporaryFile.rollover", no_space)

    problem = (await user.upload(await user.chat(), "a.txt", b"x" * 2_000_000)).json()

    assert (problem["status"], "disk is full" in problem["detail"]) == (503, True)
    assert "temporary files is full" in caplog.text


async def test_any_other_outage_is_logged_once_with_its_cause(site, user, caplog):
    def read_only(connection, *_):
        connection.cursor().execute("PRAGMA query_only = ON")

    event.listen(Pool, "checkout", read_only)
    try:
        replies = await asyncio.gather(*(user.send("POST", "/chats", LARGE_CHAT) for _ in range(3)))
    finally:
        event.remove(Pool, "checkout", read_only)

    assert {reply.json()["code"] for reply in replies} == {"DATABASE_UNAVAILABLE"}
    assert caplog.text.count("not answering (SQLITE_READONLY)") == 1
