import threading
from contextlib import AsyncExitStack

import openai
import pytest

from roundtable.completions import keys, waiting
from tests.scripted.gateway import Say


@pytest.fixture
async def connect():
    """Gives the official client, for a site and a user of it."""
    async with AsyncExitStack() as stack:

        def client_of(site, user, **options):
            options = {"api_key": user.token, "max_retries": 0} | options
            client = openai.AsyncOpenAI(base_url=f"{site.url}/v1", **options)
            stack.push_async_callback(client.close)
            return client

        yield client_of


@pytest.fixture
def client(connect, site, user):
    return connect(site, user)


@pytest.fixture
def held(gateway):
    """The organizer writes on until this is set."""
    gateway.on(Say("Use PostgreSQL.", hold=(release := threading.Event())), kind="conclusion")
    return release


@pytest.fixture
def no_grace(monkeypatch):
    monkeypatch.setattr(keys.Attempt, "grace_seconds", 0)


@pytest.fixture(autouse=True)
def quick_beat(monkeypatch):
    monkeypatch.setattr(waiting, "BEAT_SECONDS", 0.05)
