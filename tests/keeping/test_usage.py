"""Every call that was paid for counts once."""

import asyncio
import re
import threading
from datetime import UTC, datetime, time, timedelta
from pathlib import Path

import pytest
from sqlalchemy import text
from sqlmodel import col, delete, update

from roundtable.errors import DatabaseAway
from roundtable.quota.rates import USAGE_REPORTS
from roundtable.storage import past_usage, usage
from roundtable.storage.past_usage import add_past_usage
from roundtable.storage.tables import EventRow, RunRow, UsageRow
from tests.scripted.gateway import Fail, Say
from tests.support.housekeeping import past_usage_added
from tests.support.keeping import calls_paid, every_row, execute
from tests.support.site import Client, all_have_text, eventually
from tests.support.stored import restore

MANUAL = Path(__file__).parents[2] / "docs" / "retention.md"
EVERYBODY = "?everybody=true"
both_databases = pytest.mark.usefixtures("either_database")


def priced(cost, tokens=100):
    return Say("So.", usage={"prompt_tokens": tokens, "completion_tokens": 7, "cost": cost})


async def reaches(count, client, query=""):
    """For calls that end after the request which ends them has been answered."""

    async def is_reached():
        return await calls_paid(client, query) >= count

    await eventually(is_reached)
    return await calls_paid(client, query) == count


@pytest.fixture(autouse=True)
def room_to_poll(monkeypatch):
    monkeypatch.setattr(USAGE_REPORTS, "amount", 10**6)


@both_databases
async def test_sums_are_by_day_and_model_and_begin_at_the_callers_midnight(site, user, gateway):
    gateway.on(priced(0.1), model="alpha")
    gateway.on(Say("No figures.", usage=None), model="beta")
    gateway.on(Fail(402), model="gamma")
    await user.ask()
    [path] = re.findall(r"```http\nGET /api/v1(.*)\n", MANUAL.read_text("utf-8"))
    day = datetime.now(UTC).date() - timedelta(days=3)
    late = datetime.combine(day, time(22, 59, 59, 900_000), UTC)
    await execute(
        site,
        update(UsageRow).filter_by(model="alpha").values(called_at=late),
        update(UsageRow).filter_by(model="beta").values(called_at=late + timedelta(seconds=0.1)),
    )

    report = await user.get(path)

    assert [[*item.values()] for item in report["items"]] == [
        [str(day), "alpha", 3, 300, 21, 0.3, 0],
        [str(day + timedelta(days=1)), "beta", 2, 0, 0, 0, 2],
    ]
    first, last = (datetime.fromisoformat(report[end]) for end in ("first_day", "last_day"))
    assert (last - first).days == 6
    assert {item["day"] for item in (await user.get("/usage"))["items"]} == {str(day)}
    assert await calls_paid(user, "?days=2") == 0
    assert await calls_paid(await site.sign_in("other@example.com")) == 0


async def test_who_may_ask_and_the_limits(site, user, monkeypatch):
    assert await site.guest.refusal("GET", "/usage") == (401, "LOGIN_REQUIRED")
    assert await user.refusal("GET", f"/usage{EVERYBODY}") == (403, "OPERATORS_ONLY")
    for field, value in (("days", 0), ("days", 367), ("days", "x"), ("utc_offset", -841)):
        problem = (await user.send("GET", f"/usage?{field}={value}")).json()
        assert (problem["status"], problem["errors"][0]["field"]) == (422, field)
    assert await calls_paid(user, "?days=366&utc_offset=840") == 0
    monkeypatch.setattr(USAGE_REPORTS, "amount", 0)
    assert await user.refusal("GET", "/usage") == (429, "RATE_LIMITED")


@both_databases
async def test_calls_outlive_a_stop_a_deleted_chat_and_a_deleted_account(site, user, gateway):
    operator = await site.operator()
    gateway.on(Fail(402), kind="conclusion")
    failed = await user.ask()
    gateway.on(priced(1e300, 10**18), kind="conclusion")
    await user.call("POST", f"/runs/{failed['id']}/retry")
    assert (await user.finished(failed))["status"] == "completed"
    assert await calls_paid(user) == 7
    gateway.on(Say("So far", hold=threading.Event()), kind="answer")

    stopped = await user.once(await user.start(), all_have_text)
    await user.call("POST", f"/runs/{stopped['id']}/stop")
    await user.finished(stopped)
    assert await calls_paid(user) == 10

    deleted = await user.once(await user.start(), all_have_text)
    for run in (failed, deleted):
        await user.call("DELETE", f"/chats/{run['chat_id']}")
    assert await reaches(13, user)

    await user.once(await user.start(), all_have_text)
    await user.call("DELETE", "/me")
    assert await reaches(16, operator, EVERYBODY)
    assert await calls_paid(await site.sign_in()) == await calls_paid(operator) == 0


@both_databases
async def test_a_takeover_counts_the_calls_that_both_jobs_made(site, user, gateway):
    gateway.on(Say("So far", hold=threading.Event()), kind="debate", times=3)
    run = await user.start()
    await user.once(run, lambda now: [bool(turn["text"]) for turn in now["turns"]] == [True] * 6)

    await execute(site, update(RunRow).values(epoch=RunRow.epoch + 1))
    await site.services.worker.done_with(run["id"])
    await site.services.worker.take_up(site.services.recovery._stores, run["id"])

    ended = await user.finished(run)
    assert (ended["status"], len(ended["calls"]), len(gateway.calls())) == ("completed", 7, 10)
    assert await calls_paid(user) == 10


@both_databases
async def test_a_guests_calls_name_no_key_and_go_with_the_chat_when_it_is_saved(
    site, user, gateway
):
    operator, kept = await site.operator(), await site.guest.ask()
    assert (await calls_paid(operator, EVERYBODY), await calls_paid(user)) == (7, 0)
    on_disk = str(await every_row(site))
    assert (kept["id"] in on_disk, kept["chat_id"] in on_disk) == (False, False)
    gateway.on(Say("So.", hold=(release := threading.Event())), kind="debate")
    run = await site.guest.start(chat={"id": kept["chat_id"]})
    await eventually(lambda: len(gateway.calls(kind="debate")) == 6)

    await user.call("POST", f"/chats/{run['chat_id']}/claim")
    release.set()
    await user.finished(run)

    assert (await calls_paid(operator, EVERYBODY), await calls_paid(user)) == (14, 14)


async def test_a_guests_calls_wait_for_a_database_that_is_away(site, monkeypatch):
    operator, tries = await site.operator(), []

    def away(connection, calls):
        tries.append(calls)
        raise DatabaseAway

    with monkeypatch.context() as outage:
        outage.setattr(usage, "insert_calls", away)
        assert (await site.guest.ask())["status"] == "completed"
        await eventually(lambda: tries)

    assert await calls_paid(operator, EVERYBODY) == 7


@both_databases
async def test_compactions_count_and_past_calls_are_added_once(site, user, gateway, monkeypatch):
    chat, database = await user.chat(), site.services.database
    runs = [await user.ask(chat=chat, models=["alpha", "beta"]) for _ in range(3)]
    compact = f"/chats/{chat['id']}/compact"
    gateway.on(Say("Cut off", finish="length"), kind="summary")
    assert (await user.refusal("POST", compact))[1] == "COMPACTION_FAILED"
    in_vain = len(gateway.calls(kind="summary"))
    gateway.on(priced(0.5), kind="summary")
    await user.call("POST", compact)
    live = await user.get("/usage")
    assert await calls_paid(user) == 15 + in_vain + 1
    monkeypatch.setattr(past_usage, "ROWS_AT_ONCE", 2)

    await past_usage_added(site)
    await execute(site, delete(UsageRow).filter_by(model=""))
    await asyncio.gather(add_past_usage(database), add_past_usage(database))
    assert await user.get("/usage") == live

    of_result = col(EventRow.data).like('{"type":"call.finished"%"purpose":"result"%')
    cut = '{"type":"call.finished","call":{'
    damaged = text(f"CAST(x'{cut.encode().hex()}ff' AS TEXT)") if database.is_sqlite else cut
    damage = update(EventRow).filter_by(run_id=runs[0]["id"]).where(of_result).values(data=damaged)
    await execute(site, damage, delete(UsageRow))
    await add_past_usage(database)
    assert await calls_paid(user) == 14 + 1
    assert sum(item["cost_usd"] for item in (await user.get("/usage"))["items"]) == 0.5

    await execute(site, delete(UsageRow).where(UsageRow.model != ""))
    await add_past_usage(database)
    assert await calls_paid(user) == 0


@both_databases
async def test_a_server_adds_the_calls_of_an_earlier_release(gateway, serve, env, monkeypatch):
    recorded = await restore("schema-0010", env)
    runs = [run for reply in recorded["replies"].values() for run in reply.get("runs", [])]
    asked_at = max(datetime.fromisoformat(run["created_at"]) for run in runs)
    monkeypatch.setattr("roundtable.usage.routes.now", lambda: asked_at)
    user = Client((await serve()).http, recorded["token"])

    assert await reaches(sum(len(run["calls"]) for run in runs), user)
    assert sum(item["prompt_tokens"] for item in (await user.get("/usage"))["items"]) == sum(
        run["usage"]["prompt_tokens"] for run in runs
    )
