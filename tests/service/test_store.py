"""The same behaviour on SQLite and on PostgreSQL."""

import asyncio
import threading
from datetime import timedelta

import pytest
from sqlalchemy import text

from roundtable.errors import DatabaseAway, SetupError
from roundtable.services import open_services
from roundtable.settings import load_settings
from roundtable.storage.leases import LeaseStore
from roundtable.storage.migrations import open_database
from roundtable.storage.writer import Writer
from roundtable_schemas.chats import NewChat
from roundtable_schemas.runs import NewRun
from tests.scripted.gateway import Fail, Say
from tests.support.site import Client, all_have_text, eventually, running_site

pytestmark = pytest.mark.usefixtures("either_database", "gateway")


@pytest.fixture
async def database(either_database):
    async with open_database(load_settings()) as opened:
        yield opened


async def scalars(database, query):
    async with database.read() as session:
        return list((await session.exec(text(query))).scalars())


async def test_a_newer_releases_database_is_left_alone(database):
    async with database.write() as session:
        await session.exec(text("UPDATE alembic_version SET version_num = '9999'"))

    with pytest.raises(SetupError, match="newer release"):
        async with running_site():
            pass


async def test_saved_chats_and_logins_survive_a_restart_and_guests_leave_no_trace(database):
    async with running_site() as site:
        user = await site.sign_in()
        chat = await user.chat("auditable", context_note="A note.")
        runs = [await user.ask(question, chat=chat) for question in ("First?", "Second?")]
        guests_run = await site.guest.ask("A guest's question")

    async with running_site() as site:
        saved = await Client(site.http, user.token).get(f"/chats/{chat['id']}")
        forgotten = await site.guest.send("GET", f"/runs/{guests_run['id']}")

    assert (saved["title"], saved["context_note"], saved["runs"]) == ("First?", "A note.", runs)
    assert forgotten.status_code == 404
    assert sorted(await scalars(database, "SELECT question FROM run")) == ["First?", "Second?"]


async def test_nul_and_lone_surrogates_never_break_a_save(gateway, serve):
    dirty, clean = "a\0b\ud800c\udfff.", "ab\ufffdc\ufffd."
    escaped = r"a\u0000b\ud800c\udfff."
    point = f'{{"stance": "agree", "target": "T1.1", "text": "{escaped}"}}'
    items = (
        f'{{"section": "answer", "cites": ["T1"], "text": "{escaped}"}}, {{"cites": ["{escaped}"]}}'
    )
    gateway.on(Say(dirty, reasoning=dirty, answered_by=dirty), kind="answer")
    gateway.on(
        Say(f'{{"points": [{point}, ["{escaped}"]], "position": "{escaped}"}}'), kind="critique"
    )
    gateway.on(Fail(400, {"error": {"message": dirty}}), kind="critique", model="gamma")
    gateway.on(Say(f'{{"items": [{items}]}}'), kind="brief")
    user = await (await serve()).sign_in()
    chat = await user.chat("auditable", context_note=dirty)

    run = await user.ask(dirty, chat=chat)
    saved = await user.call("PATCH", f"/chats/{chat['id']}", {"title": dirty})

    turn = run["turns"][0]
    assert {run["question"], saved["title"], saved["context_note"]} == {clean}
    assert {turn["text"], turn["reasoning"], turn["answered_by"]} == {clean}
    assert (run["brief"]["items"][0]["text"], run["brief"]["rejected"][0]["cites"]) == (
        clean,
        [clean],
    )
    assert len((await user.get("/chats?q=a%00b"))["items"]) == 1


async def test_deltas_go_once_their_turn_is_saved_and_all_goes_with_the_chat(
    gateway, serve, database
):
    release = threading.Event()
    gateway.on(Say("Partial text", hold=release), kind="answer")
    user = await (await serve()).sign_in()
    run = await user.start()
    deltas = "SELECT delta_of FROM event WHERE delta_of IS NOT NULL"
    while len(await scalars(database, deltas)) < 3:
        await asyncio.sleep(0.02)

    release.set()
    await user.finished(run)
    assert await scalars(database, deltas) == []

    await user.call("DELETE", f"/chats/{run['chat_id']}")
    assert await scalars(database, "SELECT seq FROM event UNION SELECT seq FROM run") == []


async def test_a_claimed_guests_run_is_as_durable_as_any(gateway):
    gateway.on(Say("So far", hold=threading.Event()), kind="debate", times=3)
    async with running_site() as site:
        user, run = await site.sign_in(), await site.guest.start()
        await eventually(lambda: len(gateway.calls(kind="debate")) == 3)
        await user.call("POST", f"/chats/{run['chat_id']}/claim")

    async with running_site() as site:
        resumed = await Client(site.http, user.token).finished(run)
        quota = (await site.guest.get("/me"))["quota"]

    assert (resumed["status"], len(gateway.calls(kind="answer")), quota["used"]) == (
        "completed",
        3,
        7,
    )


async def test_a_command_and_a_server_leave_each_others_runs_alone(gateway, serve, monkeypatch):
    release, sweeps, active = threading.Event(), [], LeaseStore.at_work
    monkeypatch.setattr("roundtable.services.SWEEP_EVERY_SECONDS", 0.02)
    monkeypatch.setattr("roundtable.worker.queue.SWEEP_EVERY_SECONDS", 0)
    monkeypatch.setattr("roundtable.worker.queue.TICK", timedelta(seconds=0.02))

    async def counted(store, **which):
        runs = await active(store, **which)
        sweeps.extend([runs] * (len(runs) == 2))
        return runs

    monkeypatch.setattr(LeaseStore, "at_work", counted)
    gateway.on(Say("So far", hold=release), kind="answer")
    user = await (await serve()).sign_in()
    servers = await user.once(await user.start(), all_have_text)

    async with open_services(load_settings(), takes_jobs=False) as command:
        caller = await command.accounts.local_caller("someone@example.com")
        chat = await command.chats.create(caller, NewChat(mode="regular"))
        commands = (
            await command.runs.start(caller, chat.id, NewRun(question="Mine?"))
        ).model_dump()
        await user.once(commands, all_have_text)
        sweeps.clear()
        await eventually(lambda: len(sweeps) > 5)
        release.set()
        ended = [await user.finished(run) for run in (servers, commands)]

    assert ([run["status"] for run in ended], len(gateway.asked)) == (["completed"] * 2, 14)


@pytest.mark.parametrize("committed", [False, True])
async def test_a_passing_database_error_loses_nothing(serve, monkeypatch, committed):
    write, calls = Writer.write, []

    async def flaky(writer, save):
        calls.append(save)
        if len(calls) != 3 or committed:
            stop = await write(writer, save)
        if len(calls) == 3:
            raise DatabaseAway
        return stop

    monkeypatch.setattr(Writer, "write", flaky)
    user = await (await serve()).sign_in()

    run = await user.ask()

    assert (run["status"], len(run["turns"]), len(run["calls"])) == ("completed", 6, 7)


async def test_chats_are_listed_by_last_use_paged_and_searched(serve):
    site = await serve()
    user, other = await site.sign_in(), await site.sign_in("other@example.com")
    await other.ask("ÉCOLE of another user")
    chats = [await user.chat() for _ in range(3)]
    for chat, question in zip(chats, ["One", "100% sure?", "Three " * 30], strict=True):
        await user.ask(question, chat=chat)
    await user.ask("And the ÉCOLE?", chat=chats[0])

    async def titles(**query):
        page = await user.get("/chats", params=query)
        return [item["title"] for item in page["items"]], page["next_cursor"]

    first, cursor = await titles(limit=2)
    assert first == ["One", "Three " * 12 + "Three…"]
    assert await titles(limit=2, cursor=cursor) == (["100% sure?"], None)
    assert await titles(q="école") == (["One"], None)
    assert await titles(q="é*") == await titles(q="[é]") == ([], None)
    assert await titles(q="SURE?") == await titles(q="%")
    assert await titles(q="%") == (["100% sure?"], None)
