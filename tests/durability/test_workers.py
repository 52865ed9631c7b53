"""One `serve --no-worker` and its workers, as real processes on one PostgreSQL."""

import asyncio
import os
import signal
import threading

import asyncpg
import pytest

from tests.scripted.gateway import Fail, Say
from tests.support.replicas import TAKEOVER_SECONDS
from tests.support.site import all_have_text, eventually, folded

pytestmark = pytest.mark.usefixtures("on_postgres")


@pytest.fixture
async def user(start, new_token, env):
    env(ROUNDTABLE_USER_HITS_PER_DAY=1_000)
    token = await new_token()
    return (await start(role="api")).client(token)


@pytest.fixture
async def held(start, gateway, user):
    """A run on the first of two workers. One seat has critiqued, and two are in mid-call."""
    release = threading.Event()
    for model in ("beta", "gamma"):
        gateway.on(Say("From the first.", hold=release), kind="debate", model=model, times=1)
    first = await start(role="worker")
    run = await user.once(
        await user.start(),
        lambda run: (
            [(turn["status"], bool(turn["text"])) for turn in run["turns"][3:]]
            == [("completed", True), ("streaming", True), ("streaming", True)]
        ),
    )
    await start(role="worker")
    return run, first, release


async def query(sql):
    connection = await asyncpg.connect(os.environ["DATABASE_URL"])
    try:
        return await connection.fetchval(sql)
    finally:
        await connection.close()


async def assert_nothing_lost_or_billed_twice(user, before):
    ended = await user.finished(before)
    assert (ended["status"], ended["turns"][:4]) == ("completed", before["turns"][:4])
    assert (ended["usage"]["hits"], (await user.get("/me"))["quota"]["used"]) == (7, 7)
    return ended


def runs_ended_by(worker):
    return worker.log.read_text().count("A run ended.")


async def test_runs_spread_over_the_workers_and_the_rest_wait_in_order(start, gateway, user, env):
    env(ROUNDTABLE_MAX_RUNS=1)
    gateway.on(Say("So far", hold=(release := threading.Event())), kind="answer")
    workers = await asyncio.gather(start(role="worker"), start(role="worker"))
    runs = [await user.start(f"Question {number}?") for number in range(5)]

    for run in runs[:2]:
        await user.once(run, all_have_text)
    for position, run in enumerate(runs[2:], 1):
        await user.once(run, lambda now, n=position: now["queue_position"] == n)
    reading = asyncio.create_task(user.events(runs[4]))
    stopped = await user.call("POST", f"/runs/{runs[2]['id']}/stop")
    last = await user.once(runs[4], lambda now: now["queue_position"] == 2)

    assert (stopped["status"], last["status"], len(gateway.asked)) == ("stopped", "queued", 6)
    release.set()
    assert folded(await reading) == await user.now(runs[4])
    await eventually(lambda: sum(map(runs_ended_by, workers)) == 4)
    assert all(map(runs_ended_by, workers))
    assert (await user.get("/me"))["quota"]["used"] == 4 * 7


async def test_with_no_worker_a_saved_run_stays_queued_and_a_guests_runs(start, gateway, user):
    run = await user.once(await user.start("Mine?"), lambda now: now["queue_position"] == 1)
    guests = await type(user)(user.http).ask("A guest's?")

    assert (guests["status"], gateway.calls(question="Mine?")) == ("completed", [])
    await start(role="worker")
    assert (await user.finished(run))["status"] == "completed"


async def test_a_reader_on_the_server_sees_the_text_stream(start, gateway, user):
    gateway.on(Say("Still writing", hold=(release := threading.Event())), kind="conclusion")
    run = await user.start()
    opened = await user.events(run, until=lambda _: True)
    await start(role="worker")

    # The call cannot end before the reader has seen its text.
    events = await user.events(
        run, opened[-1].id, lambda e: e.name == "result.delta" and release.set()
    )

    assert folded(opened + events) == await user.now(run)
    stages = [event.data["stages"] for event in events if event.name == "stages.changed"]
    assert [" ".join(stage["state"] for stage in each) for each in stages] == [
        "active pending pending",
        "done active pending",
        "done done active",
        "done done done",
    ]


async def test_a_reader_is_woken_by_notify_and_not_by_its_poll(start, gateway, serve, monkeypatch):
    monkeypatch.setattr("roundtable.worker.watching.LOOK_EVERY_SECONDS", 3_600)
    monkeypatch.setattr("roundtable.worker.worker.Worker.room", lambda _: 0)
    site = await serve()
    await eventually(lambda: site.services.worker.live.is_notified)
    user = await site.sign_in()
    run = await user.start()
    reading = asyncio.create_task(user.events(run))

    await start(role="worker")

    assert folded(await reading)["status"] == "completed"


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
async def test_the_other_worker_takes_over(held, user, gateway, how):
    run, first, _ = held
    reading = asyncio.create_task(user.events(run))

    assert await first.end(how) == (0 if how == signal.SIGTERM else -how)

    assert folded(await reading) == await assert_nothing_lost_or_billed_twice(user, run)
    assert (len(gateway.calls(kind="answer")), len(gateway.calls(kind="debate"))) == (3, 5)


async def test_the_queue_itself_hands_over_a_dead_workers_job(held, user, gateway):
    """The job that goes on is the very one that was enqueued with the run."""
    _, first, _ = held
    gateway.on(Say("So far", hold=threading.Event()), kind="conclusion")
    owner = (
        "SELECT queue_manager_id FROM pgqueuer WHERE dedupe_key LIKE '%:0' AND status = 'picked'"
    )
    dead = await query(owner)

    async def has_a_new_owner():
        return await query(owner) not in (None, dead)

    await first.end()

    await eventually(lambda: gateway.calls(kind="conclusion"))
    await eventually(has_a_new_owner)
    assert dead is not None


async def test_a_frozen_worker_that_wakes_changes_nothing(held, user, gateway):
    run, first, release = held
    gateway.on(Say("The second's.", hold=(finish := threading.Event())), kind="conclusion")

    await first.freeze_until_taken_over(gateway, release)
    assert await query("SELECT count(*) FROM pgqueuer") > 0
    finish.set()

    ended = await assert_nothing_lost_or_billed_twice(user, run)
    assert ("From the first." in str(ended), len(gateway.calls(kind="conclusion"))) == (False, 1)


async def test_a_database_restart_repeats_no_call(held, user, gateway, postgres):
    run, first, release = held

    with postgres.stopped():
        release.set()
        await eventually(lambda: "queue is reconnecting" in first.log.read_text())
        # By then the job's heartbeat is old, and the run must stay with its worker all the same.
        await asyncio.sleep(TAKEOVER_SECONDS)

    ended = await assert_nothing_lost_or_billed_twice(user, run)
    assert (ended["turns"][5]["text"], len(gateway.asked)) == ("From the first.", 7)
    assert (await user.ask())["status"] == "completed"


async def test_steering_stop_and_retry_reach_a_worker(start, gateway, user):
    await start(role="worker")
    gateway.on(Say("So far", hold=threading.Event()), kind="debate")
    gateway.on(Fail(402), kind="conclusion", times=2)
    run = await user.waiting(await user.start(pause=True))

    await user.steer(run, note="Mind the cost.")
    await eventually(lambda: len(gateway.calls(kind="debate")) == 3)
    await user.call("POST", f"/runs/{run['id']}/stop")
    statuses = [(await user.finished(run))["status"]]
    for _ in range(2):
        ended = await user.finished(await user.call("POST", f"/runs/{run['id']}/retry"))
        statuses.append(ended["status"])

    assert (statuses, ended["retries"]) == (["stopped", "failed", "completed"], 2)
    assert "Mind the cost." in gateway.asked[-1].prompt
    await eventually(lambda: query("SELECT count(*) = 0 FROM pgqueuer"))


async def test_waiting_guests_do_not_keep_a_saved_run_from_its_turn(gateway, serve):
    gateway.on(Say("So far", hold=(release := threading.Event())), kind="answer")
    site = await serve(ROUNDTABLE_MAX_RUNS=1)
    user = await site.sign_in()
    await site.guest.once(await site.guest.start("First?"), all_have_text)
    await site.guest.once(await site.guest.start("Second?"), lambda now: now["queue_position"])
    saved = await user.start("Saved?")
    await eventually(lambda: saved["id"] in site.services.worker.live.jobs)
    last = await site.guest.start("Last?")

    release.set()

    await site.guest.finished(last)
    order = [asked.question for asked in gateway.calls(kind="conclusion")]
    assert order == ["First?", "Second?", "Saved?", "Last?"]


async def test_a_run_in_the_queue_keeps_its_hits_reserved(user):
    async def are_reserved():
        return (await user.get("/me"))["quota"]["used"] == 7

    await user.start()
    await query("UPDATE reservation SET expires_at = now() - interval '1 second'")

    await eventually(are_reserved)

    assert await query("SELECT min(expires_at) > now() FROM reservation")


async def test_deleting_a_queued_run_gives_its_hits_back_at_once(user):
    deleted, _ = await user.start(), await user.start()

    await user.call("DELETE", f"/chats/{deleted['chat_id']}")

    assert (await user.get("/me"))["quota"]["used"] == 7


async def test_a_dead_workers_run_can_be_stopped_with_no_worker_left(start, gateway, user):
    gateway.on(Say("So far", hold=threading.Event()), kind="answer")
    worker = await start(role="worker")
    run = await user.once(await user.start(), all_have_text)
    await worker.end()

    await user.call("POST", f"/runs/{run['id']}/stop")

    assert (await user.finished(run))["status"] == "stopped"


async def test_a_job_whose_run_is_held_does_not_come_back_before_a_takeover_is_due(
    start, gateway, user, env
):
    """After a database restart every held run has such a job, and they are older than new runs."""
    env(ROUNDTABLE_MAX_RUNS=1, ROUNDTABLE_TAKEOVER_SECONDS=3_600)
    gateway.on(Say("So far", hold=threading.Event()), kind="answer", times=3)
    await start(role="worker")
    await user.once(await user.start(), all_have_text)
    await start(role="worker")

    await query("UPDATE pgqueuer SET status = 'queued', queue_manager_id = NULL")

    assert (await user.ask())["status"] == "completed"
    assert await query("SELECT max(execute_after) > now() + interval '30 minutes' FROM pgqueuer")
