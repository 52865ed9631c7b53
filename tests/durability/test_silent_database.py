"""A database whose connections stay open and carry nothing, as when a network drops packets."""

import asyncio
import os
import threading
from contextlib import suppress

import pytest
from sqlalchemy import make_url

from tests.scripted.gateway import Say
from tests.support.site import PATIENCE_SECONDS, all_have_text, running_site


@pytest.fixture
async def flowing(on_postgres, env):
    """Puts a relay before the database. It passes bytes on only while this event is set."""
    url, flowing = make_url(os.environ["DATABASE_URL"]), asyncio.Event()

    async def pipe(reader, writer):
        with suppress(OSError, asyncio.CancelledError):
            while (data := await reader.read(65_536)) and await flowing.wait():
                writer.write(data)
        writer.close()

    async def relay(reader, writer):
        from_database, to_database = await asyncio.open_connection(url.host, url.port)
        replies = asyncio.create_task(pipe(from_database, writer))
        await pipe(reader, to_database)
        replies.cancel()

    server = await asyncio.start_server(relay, "127.0.0.1", 0)
    relayed = url.set(port=server.sockets[0].getsockname()[1])
    env(DATABASE_URL=relayed.render_as_string(hide_password=False))
    flowing.set()
    yield flowing
    flowing.set()
    server.close()


async def test_a_server_stops_without_waiting_for_its_statements(flowing, gateway, monkeypatch):
    monkeypatch.setattr("roundtable.storage.postgres.STATEMENT_SECONDS", 3_600)
    monkeypatch.setattr("roundtable.worker.worker.HANDOVER_SECONDS", 0.1)
    gateway.on(Say("So far", hold=threading.Event()), kind="answer")

    async def serve_until_silence():
        async with running_site() as site:
            user = await site.sign_in()
            await user.once(await user.start(), all_have_text)
            flowing.clear()

    # Not `asyncio.timeout`, which would itself wait for a stop that hangs.
    serving = asyncio.create_task(serve_until_silence())
    await asyncio.wait([serving], timeout=PATIENCE_SECONDS)

    assert serving.done()
    assert serving.exception() is None
