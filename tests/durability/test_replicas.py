"""Several real processes on one PostgreSQL."""

import asyncio
import os
import signal
import threading

import asyncpg
import pytest

from tests.scripted.gateway import Say
from tests.support.replicas import TAKEOVER_SECONDS
from tests.support.site import eventually, folded

pytestmark = pytest.mark.usefixtures("on_postgres")


@pytest.fixture
async def held(start, gateway, new_token):
    """A run in mid-debate on the first of two replicas, and the user at each."""
    release = threading.Event()
    gateway.on(Say("From the first.", hold=release), kind="debate", times=3)
    token, first = await new_token(), await start()
    run = await first.client(token).start()
    second = await start()
    run = await second.client(token).once(
        run, lambda run: [turn["text"] for turn in run["turns"][3:]] == ["From the first."] * 3
    )
    return run, first, second.client(token), release


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
async def test_another_replica_takes_over_under_its_reader(held, gateway, how):
    run, first, elsewhere, _ = held
    events = await elsewhere.events(run, until=lambda _: True)

    await first.end(how)
    while events[-1].name != "run.finished":
        events += await elsewhere.events(run, after=events[-1].id)

    ended = await elsewhere.now(run)
    assert (ended["status"], ended["turns"][:3]) == ("completed", run["turns"][:3])
    assert folded(events) == ended
    assert (len(gateway.calls(kind="answer")), len(gateway.calls(kind="debate"))) == (3, 6)


async def test_sigterm_hands_over_without_waiting_for_the_time_out(start, gateway, new_token, env):
    env(ROUNDTABLE_TAKEOVER_SECONDS=3_600)
    gateway.on(Say("So far", hold=threading.Event()), kind="conclusion", times=1)
    token, first = await new_token(), await start()
    run = await first.client(token).start()
    await eventually(lambda: gateway.calls(kind="conclusion"))
    second = await start()

    assert await first.end(signal.SIGTERM) == 0

    assert (await second.client(token).finished(run))["status"] == "completed"
    assert '"level": "error"' not in first.log.read_text() + second.log.read_text()


async def test_a_frozen_replica_that_wakes_cannot_write(held, gateway):
    run, first, elsewhere, release = held
    gateway.on(Say("The second's.", hold=(finish := threading.Event())), kind="conclusion")

    await first.freeze_until_taken_over(gateway, release)
    finish.set()

    ended = await elsewhere.finished(run)
    assert "From the first." not in str(ended)
    assert (ended["conclusion"], len(gateway.calls(kind="conclusion"))) == ("The second's.", 1)
    assert await first.client(elsewhere.token).now(run) == ended


async def test_stop_works_from_another_replica(held, gateway):
    run, _, elsewhere, _ = held

    await elsewhere.call("POST", f"/runs/{run['id']}/stop")

    stopped = await elsewhere.finished(run)
    assert (stopped["status"], stopped["turns"][5]["text"]) == ("stopped", "From the first.")
    await eventually(lambda: all(asked.hung_up.is_set() for asked in gateway.calls(kind="debate")))


async def test_a_database_restart_loses_no_finished_turn(held, gateway, postgres):
    run, first, elsewhere, release = held
    here = first.client(elsewhere.token)

    with postgres.stopped():
        release.set()
        await eventually(lambda: "queue is reconnecting" in first.log.read_text())
        assert not gateway.calls(kind="conclusion")
        refused = await here.send("GET", "/chats")
        health = [(await first.http.get(f"{first.url}/{path}")) for path in ("healthz", "readyz")]
        # By then the heartbeat is old, and the run must stay with its holder all the same.
        await asyncio.sleep(TAKEOVER_SECONDS)

    assert (refused.json()["code"], "retry-after" in refused.headers) == (
        "DATABASE_UNAVAILABLE",
        True,
    )
    assert [each.status_code for each in health] == [200, 503]
    ended = await elsewhere.finished(run)
    assert [turn["text"] for turn in ended["turns"][3:]] == ["From the first."] * 3
    assert (ended["status"], len(gateway.asked)) == ("completed", 7)
    assert (await here.ask())["status"] == "completed"


async def test_a_guest_can_stop_a_run_while_the_database_is_away(start, gateway, postgres):
    gateway.on(Say("So far", hold=threading.Event()), kind="debate")
    guest = (await start()).client()
    run = await guest.start()
    await eventually(lambda: len(gateway.calls(kind="debate")) == 3)

    with postgres.stopped():
        await guest.call("POST", f"/runs/{run['id']}/stop")
        stopped = await guest.finished(run)

    assert (stopped["status"], stopped["retryable"]) == ("stopped", True)
    await eventually(lambda: all(asked.hung_up.is_set() for asked in gateway.calls(kind="debate")))


async def test_a_reader_that_changes_replica_at_every_event_ends_with_the_saved_run(held):
    run, first, elsewhere, release = held
    readers, events = [first.client(elsewhere.token), elsewhere], []

    while not events or events[-1].name != "run.finished":
        reader, last = readers[len(events) % 2], events[-1].id if events else None
        events += await reader.events(run, last, until=lambda _: True)
        release.set()

    assert folded(events) == await elsewhere.now(run)


async def test_the_replicas_room_adds_up_and_then_runs_are_refused(start, gateway, new_token, env):
    env(ROUNDTABLE_MAX_RUNS=1, ROUNDTABLE_MAX_QUEUED_RUNS=0)
    gateway.on(Say("So far", hold=threading.Event()))
    token = await new_token()
    users = [(await start()).client(token) for _ in range(2)]

    statuses = [
        (
            await user.send(
                "POST", f"/chats/{(await user.chat())['id']}/runs", {"question": "Now?"}
            )
        ).status_code
        for user in users * 2
    ]

    assert statuses == [202, 202, 429, 429]
    await eventually(lambda: len(gateway.asked) == 6)


async def test_replicas_that_start_together_migrate_once_and_share_the_work(
    start, new_token, gateway
):
    started = await asyncio.gather(start(), start(), start())
    token = await new_token()

    runs = await asyncio.gather(*(each.client(token).ask() for each in started))

    assert ([run["status"] for run in runs], len(gateway.asked)) == (["completed"] * 3, 21)


async def test_a_statement_that_a_replica_froze_in_is_ended(gateway, serve, monkeypatch):
    """Another program's is left alone."""
    monkeypatch.setattr("roundtable.storage.queue.IDLE_TRANSACTION_SECONDS", 1)
    monkeypatch.setattr("roundtable.worker.queue.SWEEP_EVERY_SECONDS", 0)
    database = (await serve()).services.database
    other = await asyncpg.connect(os.environ["DATABASE_URL"])
    async with database.own_connection() as ours:
        for connection in (other, ours):
            await connection.execute("BEGIN")
            await connection.prepare("SELECT 'never run'")
        await eventually(ours.is_closed)

    assert await other.fetchval("SELECT 1") == 1
    await other.close()
