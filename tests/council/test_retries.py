"""What is left to the reader when the result fails, and fails again."""

import threading

import pytest

from roundtable_schemas import limits
from tests.scripted.gateway import Fail, Say
from tests.support.site import Client, eventually, folded, running_site

DRAFT = "The council favours PostgreSQL, because"


async def retry(user, run):
    return await user.call("POST", f"/runs/{run['id']}/retry")


@pytest.fixture(autouse=True)
def delta_breaks_off(gateway, env):
    env(ROUNDTABLE_ORGANIZER="delta, epsilon")
    gateway.on(Fail(402), kind="conclusion")
    gateway.on(Say(DRAFT, finish=None), model="delta", times=1)


def draft_of(run):
    return run["conclusion_draft"], run["organizer"]


async def test_a_fallback_that_fails_leaves_the_draft_under_its_authors_name(user):
    started = await user.start()
    events = await user.events(started)
    run = await user.now(started)

    assert (run["status"], draft_of(run)) == ("failed", (DRAFT, "delta"))
    assert folded(events) == run


@pytest.mark.parametrize(
    ("fallback", "kept"),
    [
        (Fail(402), (DRAFT, "delta")),
        (Say("The", finish=None), (DRAFT, "delta")),
        (Say(f"{DRAFT} it scales", finish=None), (f"{DRAFT} it scales", "epsilon")),
        (Say(f"{DRAFT} I muse</think>The", finish=None, delay=0.05), (DRAFT, "delta")),
        (Say("Use it."), ("", "epsilon")),
    ],
    ids=["nothing", "less", "more", "reasoning", "whole"],
)
async def test_only_a_retry_that_gets_further_replaces_the_draft(user, gateway, fallback, kept):
    run = await user.ask()
    before = await user.events(run)
    gateway.on(fallback, model="epsilon")

    await retry(user, run)
    events = await user.events(run, after=before[-1].id)

    [saved] = (await user.get(f"/chats/{run['chat_id']}"))["runs"]
    assert draft_of(saved) == kept
    assert folded(before + events) == saved


async def test_stop_during_a_retry_leaves_the_draft(user, gateway):
    run = await user.ask()
    gateway.on(Say("The", hold=threading.Event()), model="delta")
    await retry(user, run)
    await user.once(run, lambda run: run["conclusion_draft"] == "The")

    stopped = await user.call("POST", f"/runs/{run['id']}/stop")

    assert (stopped["status"], draft_of(stopped)) == ("stopped", (DRAFT, "delta"))


async def test_a_retry_that_another_process_ends_leaves_the_draft(gateway):
    async with running_site() as site:
        user = await site.sign_in()
        run = await user.ask()
        gateway.on(Say("", hold=threading.Event()), model="delta", times=1)
        await retry(user, run)
        await eventually(lambda: len(gateway.calls(kind="conclusion")) == 3)

    async with running_site() as site:
        failed = await Client(site.http, user.token).finished(run)

    assert (failed["status"], draft_of(failed)) == ("failed", (DRAFT, "delta"))


async def test_the_last_retry_offers_no_other(user):
    endings = [run := await user.ask()]
    for _ in range(limits.MAX_RETRIES):
        endings.append(await user.finished(await retry(user, run)))
    refused = (await user.send("POST", f"/runs/{run['id']}/retry")).json()

    assert [each["retryable"] for each in endings] == [True] * limits.MAX_RETRIES + [False]
    assert endings[-1]["error"]["remedy"].endswith("Ask the question again.")
    assert "retr" not in endings[-1]["error"]["remedy"].lower()
    assert (refused["code"], "10 times" in refused["detail"]) == ("NOT_RETRYABLE", True)
