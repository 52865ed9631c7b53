"""A stored row that no longer parses costs its own run, and nothing else."""

import json
import threading

import pytest
from sqlalchemy import text

from roundtable.exports import child, service
from roundtable.settings import load_settings
from roundtable.storage.migrations import open_database
from tests.scripted.gateway import Say
from tests.support.site import Client, folded, running_site

pytestmark = pytest.mark.usefixtures("gateway")
both_databases = pytest.mark.usefixtures("either_database")


@pytest.fixture(autouse=True)
def exports_in_this_process(monkeypatch):
    """The real writers, without the start of a child for each of many files."""

    async def write(file_format, chat):
        return child.write(file_format, chat)

    monkeypatch.setattr(service, "_write", write)
    monkeypatch.setattr("roundtable.quota.rates.Rates.count", lambda *_: None)


async def sql(database, statement, **values):
    async with database.write() as session:
        result = await session.exec(text(statement), params=values)
        return result.all() if result.returns_rows else None


async def stored(database, run):
    """The run's events, by seq."""
    query = "SELECT seq, data FROM event WHERE run_id = :run ORDER BY seq"
    return dict(await sql(database, query, run=run["id"]))


async def overwrite(database, run, seq, data):
    change = "UPDATE event SET data = :data WHERE run_id = :run AND seq = :seq"
    await sql(database, change, data=data, run=run["id"], seq=seq)


async def cut_short(database, run, kind):
    """Damage the run's last event of that kind."""
    events = await stored(database, run)
    seq = max(seq for seq, data in events.items() if json.loads(data)["type"] == kind)
    await overwrite(database, run, seq, events[seq][:-5])


def is_failed_as_damaged(run):
    state = run["status"], (run["error"] or {}).get("code"), run["retryable"]
    open_turns = [turn for turn in run["turns"] if turn["status"] == "streaming"]
    return state == ("failed", "RUN_DAMAGED", False) and not open_turns


async def read_every_way(user, run):
    """The run as its chat shows it, once every other reader has agreed."""
    chat = f"/chats/{run['chat_id']}"
    [shown] = [each for each in (await user.get(chat))["runs"] if each["id"] == run["id"]]
    assert shown == await user.now(run) == folded(await user.events(run))
    assert shown == await user.call("POST", f"/runs/{run['id']}/stop")
    assert shown in (await user.get("/me/export"))["chats"][0]["runs"]
    assert run["question"] in (await user.send("GET", f"{chat}/export?format=md")).text
    share = await user.call("PUT", f"{chat}/share")
    assert run["question"] in json.dumps(await user.get(f"/shares/{share['token']}"))
    await user.get(f"{chat}/context")
    await user.get(f"/runs/{run['id']}/decisions")
    assert (await user.send("GET", f"/runs/{run['id']}/audit")).status_code < 500
    return shown


async def test_whichever_event_is_lost_the_rest_is_read(site, user):
    database = site.services.database
    whole = await user.unpaused(await user.start(mode="auditable", pause=True))
    await site.services.worker.done_with(whole["id"])

    for seq, data in (await stored(database, whole)).items():
        await overwrite(database, whole, seq, data[:-5])
        run = await read_every_way(user, whole)
        await overwrite(database, whole, seq, data)

        kind = json.loads(data)["type"]
        # Later events imply these two, so nothing is lost with them.
        is_implied = kind in ("turn.started", "stages.changed")
        assert run == whole if is_implied else is_failed_as_damaged(run), kind
        assert sum(turn not in run["turns"] for turn in whole["turns"]) == (kind == "turn.finished")
        assert run["brief"] == (None if kind == "result.finished" else whole["brief"])
    assert await user.now(whole) == whole


@both_databases
async def test_the_chat_goes_on_whatever_the_damage(serve, caplog):
    site = await serve()
    user, database = await site.sign_in(), site.services.database
    chat = await user.chat("auditable")
    first, run = [await user.ask(question, chat=chat) for question in ("First?", "Second?")]
    await site.services.worker.done_with(run["id"])
    events = await stored(database, run)
    seq = min(seq for seq, data in events.items() if "turn.finished" in data)
    not_text = [b"\xff"] if database.is_sqlite else []

    for data in ["", "null", '{"type":"turn.fin', '{"type":"turn.finished"}', *not_text]:
        await overwrite(database, run, seq, data)
        assert is_failed_as_damaged(await read_every_way(user, run))

    for file_format in ("txt", "json", "docx", "pdf"):
        exported = await user.send("GET", f"/chats/{chat['id']}/export?format={file_format}")
        assert exported.status_code == 200
    assert await user.refusal("POST", f"/runs/{run['id']}/retry") == (409, "NOT_RETRYABLE")
    third = await user.ask("Third?", chat=chat)
    assert (third["status"], third["turns"][0]["id"]) == ("completed", "T13")
    assert (await user.get(f"/chats/{chat['id']}"))["runs"][::2] == [first, third]
    assert caplog.text.count(f"Run {run['id']} is damaged: its stored event {seq} ") == 1


@pytest.mark.parametrize(
    ("column", "value"), [("seats", "[{"), ("options", "[{"), ("options", '{"protocol":"lost"}')]
)
async def test_the_runs_own_row_may_be_the_damaged_one(site, user, column, value):
    whole = await user.ask()
    await site.services.worker.done_with(whole["id"])
    await sql(site.services.database, f"UPDATE run SET {column} = :value", value=value)

    run = await read_every_way(user, whole)

    assert is_failed_as_damaged(run)
    assert (run["seats"], run["turns"]) == (whole["seats"], whole["turns"])


@both_databases
@pytest.mark.parametrize("kind", ["turn.finished", "turn.started", "result.delta"])
async def test_the_sweep_ends_a_damaged_run_and_settles_its_hits(gateway, env, kind):
    env(ROUNDTABLE_USER_HITS_PER_DAY=100)
    gateway.on(Say("So far", hold=threading.Event()), kind="conclusion", times=1)
    async with running_site() as site:
        user = await site.sign_in()
        run = await user.once(await user.start(), lambda run: run["conclusion_draft"])
    async with open_database(load_settings()) as database:
        await cut_short(database, run, kind)
        before = await stored(database, run)

    async with running_site() as site:
        user, database = Client(site.http, user.token), site.services.database
        followed = folded(await user.events(run))
        await site.services.worker.done_with(run["id"])

        assert is_failed_as_damaged(followed)
        assert followed == await read_every_way(user, run)
        assert (len(gateway.asked), (await user.get("/me"))["quota"]["used"]) == (7, 7)
        assert await sql(database, "SELECT id FROM reservation") == []
        assert before.items() < (await stored(database, run)).items()
        assert (await user.ask(chat={"id": run["chat_id"]}))["status"] == "completed"


@both_databases
@pytest.mark.parametrize(("action", "kind"), [("stop", "run.waiting"), ("continue", "run.started")])
async def test_a_damaged_run_that_waits_ends_when_it_is_woken(serve, gateway, action, kind):
    site = await serve(ROUNDTABLE_USER_HITS_PER_DAY=100)
    user = await site.sign_in()
    run = await user.waiting(await user.start(pause=True))
    await site.services.worker.done_with(run["id"])
    await cut_short(site.services.database, run, kind)

    waiting = await user.now(run)
    ended = await user.call("POST", f"/runs/{run['id']}/{action}", {})

    assert (waiting["status"], waiting["notices"][-1]["code"]) == ("waiting", "RUN_DAMAGED")
    assert is_failed_as_damaged(await user.finished(ended))
    assert (len(gateway.asked), (await user.get("/me"))["quota"]["used"]) == (3, 3)
    assert not (await user.get(f"/chats/{run['chat_id']}"))["running"]
