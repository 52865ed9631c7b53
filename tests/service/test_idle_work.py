"""What the server leaves out to save time, and that it still notices all that it must."""

import asyncio
import time
from types import SimpleNamespace

import asyncpg
import pytest
from sqlalchemy import text

from roundtable.accounts.logins import LOGIN_LIFETIME
from roundtable.settings import load_settings
from roundtable.storage.leases import LeaseStore
from roundtable.storage.migrations import open_database
from roundtable.storage.runs import RunStore
from roundtable_schemas.accounts import SignInToken
from tests.scripted.gateway import Say
from tests.support.site import Client, eventually, folded


@pytest.fixture
def looks(monkeypatch):
    """The runs that each of the watcher's queries asked about."""
    asked, last_seqs = [], LeaseStore.last_seqs
    monkeypatch.setattr("roundtable.worker.watching.LOOK_EVERY_SECONDS", 0.02)
    monkeypatch.setattr(
        LeaseStore, "last_seqs", lambda store, ids: asked.append({*ids}) or last_seqs(store, ids)
    )
    return asked


async def test_the_readers_of_paused_runs_share_one_query(
    either_database, user, looks, monkeypatch
):
    runs = [await user.waiting(await user.start(pause=True)) for _ in range(3)]
    readers = [asyncio.create_task(user.events(run)) for run in runs]
    await eventually(lambda: looks[-2:] == [{run["id"] for run in runs}] * 2)
    polls, events_after, so_far = [], RunStore.events_after, len(looks)
    with monkeypatch.context() as patch:
        patch.setattr(RunStore, "events_after", lambda *a: polls.append(a) or events_after(*a))
        await eventually(lambda: len(looks) > so_far + 5)

    assert polls == []
    for run, reader in zip(runs, readers, strict=True):
        await user.steer(run, to_result=True)
        assert folded(await reader)["status"] == "completed"


@pytest.mark.parametrize("action", ["continue", "delete"])
async def test_a_paused_runs_reader_hears_of_what_another_server_does(
    site, user, serve, looks, action
):
    run = await user.waiting(await user.start(pause=True))
    reader = asyncio.create_task(user.events(run))
    await eventually(lambda: looks)
    elsewhere = Client((await serve()).http, user.token)

    if action == "continue":
        await elsewhere.steer(run, to_result=True)
    else:
        await elsewhere.send("DELETE", f"/chats/{run['chat_id']}")

    assert folded(await reader)["status"] == {"continue": "completed", "delete": "waiting"}[action]


async def test_a_handover_is_not_lost_while_a_timeout_fires_in_the_work(
    site, user, gateway, monkeypatch
):
    monkeypatch.setattr("roundtable.worker.job.DELTA_SECONDS", (0.3, 0.3))
    gateway.on(Say("And so on. " * 5_000, delay=0.01), kind="conclusion")
    run = await user.once(await user.start(), lambda run: run["conclusion_draft"])
    job = site.services.worker.live.jobs[run["id"]]
    # It lasts for one turn of the loop, which `eventually` would sleep through.
    while not job._work.cancelling():
        await asyncio.sleep(0)

    job.interrupt()

    await eventually(lambda: job.over)
    assert job.run.calls[-1].error.code == "STOPPED"


async def test_a_token_that_was_good_stops_working_when_it_expires(site, user, monkeypatch):
    login = await site.services.accounts.sign_in_with_token(SignInToken(token=user.token))
    browser = Client(site.http, login.token)
    assert (await browser.get("/me"))["user"]

    later = time.time() + LOGIN_LIFETIME.total_seconds() + 1
    monkeypatch.setattr("roundtable.accounts.logins.time", SimpleNamespace(time=lambda: later))

    assert (await browser.send("GET", "/me")).status_code == 401


@pytest.mark.parametrize("trusted_for", [0, 3_600], ids=["pinged", "seen to be closed"])
async def test_a_connection_that_postgresql_has_ended_is_replaced(
    postgres, env, monkeypatch, trusted_for
):
    monkeypatch.setattr("roundtable.storage.postgres.TRUSTED_FOR_SECONDS", trusted_for)
    env(DATABASE_URL=(url := postgres.new_database()))
    async with open_database(load_settings()) as database:
        async with database.engine.connect() as connection:
            driver = (await connection.get_raw_connection()).driver_connection
        ended = driver.get_server_pid()
        other = await asyncpg.connect(url)
        await other.execute("SELECT pg_terminate_backend($1)", ended)
        await other.close()
        await eventually(lambda: not trusted_for or driver.is_closed())

        assert await database.rows(text("SELECT pg_backend_pid()")) != [(ended,)]
