"""What retention removes, and what stays, on both databases."""

import asyncio
import logging
import random
import threading
from contextlib import asynccontextmanager

import pytest
from sqlalchemy import text
from sqlmodel import update

from roundtable.retention import planning
from roundtable.services import open_services
from roundtable.settings import load_settings
from roundtable.storage import retention
from roundtable.storage.holdings import by_age, holdings
from roundtable.storage.retention import RetentionStore
from roundtable.storage.tables import ShareRow, TraceRow
from tests.audits.test_bundles import faults
from tests.scripted.gateway import Say
from tests.support.changes import Person, one_task, shop
from tests.support.keeping import (
    age,
    calls_paid,
    every_row,
    execute,
    prune,
    removed,
    what_is_left,
)
from tests.support.projects import zipped
from tests.support.site import eventually

pytestmark = pytest.mark.usefixtures("either_database")

ONE_CALL = {"protocol": "direct", "models": ["alpha"]}
TWO_SEATS = {"models": ["alpha", "beta"]}


@pytest.fixture
def sizes_in_bytes(monkeypatch):
    """So that a limit can lie exactly between two small chats."""
    monkeypatch.setattr(planning, "BYTES_PER_MB", 1)


async def chats_aged(site, user, *ages):
    runs = [await user.ask("Wie groß? 日本", **ONE_CALL) for _ in ages]
    for days, run in zip(ages, runs, strict=True):
        await age(site, days, run)
    return runs


async def left(user, *runs):
    return [await what_is_left(user, run) for run in runs]


async def share(user, run):
    return await user.call("PUT", f"/chats/{run['chat_id']}/share")


async def measured(site):
    return sorted(await holdings(site.services.database), key=by_age)


async def stored(site):
    return sum(chat.bytes for chat in await measured(site))


async def test_ages_remove_traces_then_chats_and_the_dry_run_tells_exactly(site, user):
    oldest, old, recent, revived, with_a_file = await chats_aged(site, user, 91, 31, 29, 400, 400)
    await user.ask(chat={"id": revived["chat_id"]}, **ONE_CALL)
    await user.attach({"id": with_a_file["chat_id"]}, "next.txt", b"For the next question.")
    limits, before = {"keep_traces_days": 30, "keep_chats_days": 90}, await stored(site)
    rows = await every_row(site)

    foretold = await prune(site, dry_run=True, **limits)
    assert await every_row(site) == rows
    report = await prune(site, **limits)

    assert report.removals == foretold.removals
    assert removed(report) == [
        (oldest["chat_id"], "chat", "age"),
        (old["chat_id"], "traces", "age"),
    ]
    assert await left(user, oldest, old, recent, revived, with_a_file) == [
        *("nothing", "no traces", "all", "all", "all")
    ]
    assert before - await stored(site) == sum(each.bytes for each in report.removals)
    assert (await prune(site, **limits)).removals == []
    assert await calls_paid(user) == 6


async def test_what_is_active_shared_or_decided_stays_whole_until_it_no_longer_is(
    site, user, gateway
):
    plain, shared = await chats_aged(site, user, 1, 1)
    link = await share(user, shared)
    decided = await user.ask(mode="auditable", **TWO_SEATS)
    await user.decide(decided, "We go with PostgreSQL.")
    paused = await user.waiting(await user.start(pause=True, **TWO_SEATS))
    compacting = await user.ask(**ONE_CALL)
    for _ in range(2):
        await user.ask(chat={"id": compacting["chat_id"]}, **ONE_CALL)
    release = threading.Event()
    for kind in ("summary", "conclusion"):
        gateway.on(Say("So far", hold=release), kind=kind)
    running = await user.start(**TWO_SEATS)
    compaction = asyncio.create_task(user.call("POST", f"/chats/{compacting['chat_id']}/compact"))
    await eventually(lambda: gateway.calls(kind="summary") and gateway.calls(kind="conclusion"))
    protected = shared, decided, paused, compacting, running
    await age(site, 100, plain, *protected)

    report = await prune(site, keep_traces_days=1, keep_chats_days=1, max_stored_mb=1)

    assert removed(report) == [(plain["chat_id"], "chat", "age")]
    assert await left(user, *protected) == ["all"] * 5
    assert (await site.guest.get(f"/shares/{link['token']}"))["runs"]
    release.set()
    await compaction
    assert (await user.finished(running))["status"] == "completed"

    await user.call("DELETE", f"/chats/{shared['chat_id']}/share")
    await user.call("POST", f"/runs/{paused['id']}/stop")
    await user.once(paused, lambda now: now["status"] == "stopped")
    await prune(site, keep_chats_days=1)
    # To stop a run is to use its chat.
    assert await left(user, *protected) == ["nothing", "all", "all", "nothing", "nothing"]


async def test_a_change_stays_if_it_was_applied(gateway, serve, tmp_path):
    site = await serve(projects=[shop(tmp_path / "shop")])
    person = Person(await site.operator())
    one_task(gateway)
    declined = await person.answer(await person.start(), "reject")
    applied = await person.accept(await person.accept(await person.start()))
    assert applied["change"]["commit"]["applied"]
    await age(site, 100, applied, declined)

    await prune(site, keep_traces_days=1, keep_chats_days=1)

    assert await left(person.client, applied, declined) == ["all", "nothing"]


async def test_a_size_takes_the_oldest_traces_first_and_no_more_than_needed(
    site, user, sizes_in_bytes
):
    runs = shared, first, second, third = await chats_aged(site, user, 4, 3, 2, 1)
    await share(user, shared)
    assert (await prune(site, max_stored_mb=await stored(site))).removals == []

    await prune(site, max_stored_mb=await stored(site) - 1)
    assert await left(user, *runs) == ["all", "no traces", "all", "all"]

    bare = (await measured(site))[1].bytes
    foretold = await prune(site, dry_run=True, max_stored_mb=1)
    limit = foretold.stored_bytes - sum(each.bytes for each in foretold.removals) - bare
    foretold = await prune(site, dry_run=True, max_stored_mb=limit)
    report = await prune(site, max_stored_mb=limit)

    assert report.removals == foretold.removals
    assert removed(report) == [
        (first["chat_id"], "chat", "size"),
        (second["chat_id"], "traces", "size"),
        (third["chat_id"], "traces", "size"),
    ]
    assert await left(user, *runs) == ["all", "nothing", "no traces", "no traces"]
    assert (await stored(site), report.warning) == (limit, None)


async def test_one_chat_over_the_size_does_not_take_the_older_ones_with_it(
    site, user, sizes_in_bytes
):
    older = await chats_aged(site, user, 3, 2)
    limit = await stored(site)
    large = await user.chat(context_note="x" * (limit + 1))

    report = await prune(site, max_stored_mb=limit)

    assert removed(report)[-1] == (large["id"], "chat", "size")
    assert await left(user, *older) == ["no traces"] * 2


async def test_chats_are_not_removed_for_a_size_that_cannot_be_met(site, user, sizes_in_bytes):
    shared, plain = await chats_aged(site, user, 2, 1)
    await share(user, shared)
    protected = (await measured(site))[0].bytes

    report = await prune(site, max_stored_mb=protected - 1)

    assert await left(user, shared, plain) == ["all", "no traces"]
    assert (report.protected_bytes, "cannot be met" in report.warning) == (protected, True)
    assert (await prune(site, max_stored_mb=protected)).warning is None
    assert await left(user, shared, plain) == ["all", "nothing"]


async def test_size_is_in_bytes_and_a_shared_text_is_freed_with_its_last_chat(site, user):
    await user.chat(context_note="ß日本")
    assert await stored(site) == 8
    words = " ".join(f"w{random.Random(n).random()}" for n in range(1_500))
    runs = []
    for days in (30, 20, 10):
        chat = await user.chat()
        await user.upload_project(chat, zipped({"a.txt": words, "b.txt": f"Only {days}."}))
        file = await user.attach(chat, "plan.txt", b"The plan.")
        runs.append(await user.ask(chat=chat, attachment_ids=[file["id"]], **ONE_CALL))
        await age(site, days, runs[-1])

    freed = []
    for days in (15, 5):
        before = await stored(site)
        report = await prune(site, keep_chats_days=days)
        assert before - await stored(site) == sum(each.bytes for each in report.removals)
        freed += [each.bytes for each in report.removals]
        assert len((await every_row(site))["snapshot_text"]) == (2 if days == 15 else 0)

    assert freed[2] - freed[0] == pytest.approx(len(words), abs=200)


async def test_a_chat_without_traces_opens_exports_verifies_and_goes_on(site, user, monkeypatch):
    monkeypatch.setattr(retention, "BATCH_ROWS", 20)
    chat = await user.chat("auditable", context_note="We are a bakery.")
    run, path = await user.ask(chat=chat, **TWO_SEATS), f"/chats/{chat['id']}"
    await execute(site, update(TraceRow).filter_by(number=0).values(data="{damaged"))
    await age(site, 2, run)
    before = await user.get(path)

    reports = await asyncio.gather(*(prune(site, keep_traces_days=1) for _ in range(2)))

    assert [each for report in reports for each in removed(report)] == [
        (chat["id"], "traces", "age")
    ]
    rows = await every_row(site)
    assert (rows["part"], "bakery" in str(rows["trace"])) == ([], False)
    assert await user.get(path) == before
    assert "Use PostgreSQL" in (await user.send("GET", f"{path}/export?format=md")).text
    problem = (await user.send("GET", f"/runs/{run['id']}/calls/1")).json()
    assert (problem["status"], "retention" in problem["detail"]) == (404, True)
    for query in ("", "?prompts=true"):
        bundle = await user.get(f"/runs/{run['id']}/audit{query}")
        assert (faults(bundle), bundle["rules"]) == ([], run["brief"]["rules"])
        assert bundle["verdicts"]

    later = await user.ask(chat=chat, **TWO_SEATS)
    for number in range(len(later["calls"])):
        assert (await user.get(f"/runs/{later['id']}/calls/{number}"))["messages"]
    await age(site, 2, later)
    await prune(site, keep_traces_days=1)
    assert await left(user, run, later) == ["no traces"] * 2
    assert await user.get(f"/runs/{run['id']}/audit?prompts=true") == bundle


async def test_what_arrives_after_a_chat_was_chosen_still_saves_it(site, user):
    runs = shared, decided, asked = await chats_aged(site, user, 3, 2, 1)
    chosen, store = await measured(site), RetentionStore(site.services.database)

    await share(user, shared)
    await user.decide(decided, "We go with PostgreSQL.")
    await user.ask(chat={"id": asked["chat_id"]}, **ONE_CALL)

    for chat in chosen:
        assert (await store.remove_traces(chat), await store.remove_chat(chat)) == (False, False)
    assert await left(user, *runs) == ["all"] * 3


async def test_a_share_that_is_being_committed_is_waited_for(site, user):
    [run], database = await chats_aged(site, user, 2), site.services.database
    waiting = text("SELECT count(*) FROM pg_locks WHERE NOT granted")

    async def is_held_up():
        if database.is_sqlite:
            return database._writes._waiters
        async with database.read() as session:
            return await session.scalar(waiting)

    async with database.write() as session:
        row = ShareRow(chat_id=run["chat_id"], token_sha256="", key_id="", sealed_snapshot=b"")
        session.add(row)
        await session.flush()
        [chat] = await measured(site)
        removing = asyncio.create_task(RetentionStore(database).remove_chat(chat))
        await eventually(is_held_up)

    assert (chat.is_protected, await removing) == (False, False)
    assert await what_is_left(user, run) == "all"


async def test_a_follow_up_between_two_transactions_has_whole_traces(site, user, monkeypatch):
    [run], store = await chats_aged(site, user, 2), RetentionStore(site.services.database)
    monkeypatch.setattr(retention, "BATCH_ROWS", 2)
    locked, later = store._locked, []

    @asynccontextmanager
    async def then_asked(chat):
        async with locked(chat) as session:
            yield session
        if not later:
            later.append(await user.ask(chat={"id": run["chat_id"]}, **ONE_CALL))

    monkeypatch.setattr(store, "_locked", then_asked)

    assert not await store.remove_traces((await measured(site))[0])
    assert await left(user, run, *later) == ["no traces", "all"]


async def test_a_server_prunes_when_told_to_and_a_command_does_not(site, user, env, caplog):
    [run] = await chats_aged(site, user, 5_000)
    env(ROUNDTABLE_KEEP_CHATS_DAYS=30)
    caplog.set_level(logging.INFO, "roundtable.retention")

    async with open_services(load_settings(), takes_jobs=False):
        assert await what_is_left(user, run) == "all"
    assert await what_is_left(user, run) == "all"
    async with open_services(load_settings()):
        await eventually(lambda: "Retention removed" in caplog.text)

    assert await what_is_left(user, run) == "nothing"
