import asyncio
from contextlib import suppress

import openai
import pytest

from roundtable.completions.starting import Starter
from roundtable.storage.requests import LEFT, RequestStore
from tests.completions.asking import (
    REGULAR,
    ask,
    chats_of,
    only_run,
    retry,
    said,
    streamed_text,
    text_of,
)
from tests.scripted.gateway import Fail
from tests.support.site import eventually

KEY = {"Idempotency-Key": "once"}


@pytest.fixture
def end_of_grace(monkeypatch):
    """A grace lasts until the test sets this, however slow the machine is."""
    ended, outcomes, stop_if_still = asyncio.Event(), [], RequestStore.stop_if_still

    async def later(*arguments):
        await ended.wait()
        outcomes.append(await stop_if_still(*arguments))
        return outcomes[-1]

    async def end():
        ended.set()
        await eventually(lambda: outcomes)

    monkeypatch.setattr("roundtable.completions.keys.Attempt.grace_seconds", 0)
    monkeypatch.setattr(RequestStore, "stop_if_still", later)
    yield end
    ended.set()


@pytest.fixture
def hang_ups(monkeypatch):
    """The runs for which a server has noted one."""
    noted, mark_left = [], RequestStore.mark_left

    async def noting(store, run_id):
        state = await mark_left(store, run_id)
        noted.append(run_id)
        return state

    monkeypatch.setattr(RequestStore, "mark_left", noting)
    return noted


async def hang_up(request, gateway):
    """Once the organizer is writing."""
    task = asyncio.create_task(request)
    await eventually(lambda: gateway.calls(kind="conclusion"))
    task.cancel()
    with suppress(asyncio.CancelledError):
        await task


async def is_wanted(site, run):
    last = await RequestStore(site.services.database).last_of(run["chat_id"])
    return not last.key.state.startswith(LEFT)


async def read_all(client, **options):
    async with await ask(client, stream=True, **options) as stream:
        return streamed_text([each async for each in stream])


async def test_a_retry_replays_and_asking_again_does_not(client, connect, site, gateway):
    first, second = await ask(client), await ask(client)
    replayed = await ask(client, extra_headers=retry(1))
    assert (replayed, len(gateway.asked)) == (second, 14)
    assert first.id != second.id

    stranger = connect(site, await site.sign_in("another@example.com"))
    assert (await ask(stranger, extra_headers=retry(1))).id != second.id
    assert (await ask(client, said("Other?"), extra_headers=retry(1))).id != second.id


async def test_one_key_at_two_replicas_holds_one_council(
    either_database, site, user, serve, connect, gateway
):
    clients = [connect(each, user) for each in (site, await serve())]

    replies = await asyncio.gather(*(ask(each, extra_headers=KEY) for each in clients * 2))

    assert {each.id for each in replies} == {f"chatcmpl-{(await only_run(user))['id']}"}
    assert len(gateway.asked) == 7
    with pytest.raises(openai.BadRequestError, match="used for another request"):
        await ask(clients[0], said("Other?"), extra_headers=KEY)


async def test_a_retried_follow_up_joins_its_run(client, user, gateway):
    messages = [said("Which?")]
    messages += [said(text_of(await ask(client, *messages)), "assistant"), said("Why?")]

    first = await ask(client, *messages)

    assert await ask(client, *messages, extra_headers=retry(1)) == first
    assert (len(await chats_of(user)), len(gateway.asked)) == (1, 14)


async def test_a_failed_council_is_paid_for_once(client, gateway):
    gateway.on(Fail(400), kind="conclusion")

    with pytest.raises(openai.InternalServerError) as failed:
        await ask(client.with_options(max_retries=2))
    with pytest.raises(openai.InternalServerError, match="No organizer"):
        await ask(client, extra_headers=retry(1))

    assert failed.value.request.headers["x-stainless-retry-count"] == "0"
    assert len(gateway.calls(kind="answer")) == 3


async def test_the_retry_of_a_refused_request_gets_no_older_reply(serve, connect, gateway, held):
    site = await serve(ROUNDTABLE_MAX_ACTIVE_RUNS_PER_USER=1)
    client = connect(site, await site.sign_in())
    first = asyncio.create_task(ask(client))
    await eventually(lambda: gateway.calls(kind="conclusion"))
    with pytest.raises(openai.RateLimitError):
        await ask(client)
    held.set()

    assert (await first).id != (await ask(client, extra_headers=retry(1))).id


@pytest.mark.parametrize("request_of", [ask, read_all])
async def test_a_hang_up_stops_the_run(client, user, gateway, held, no_grace, request_of):
    await hang_up(request_of(client), gateway)

    assert (await user.finished(await only_run(user)))["status"] == "stopped"
    await eventually(gateway.calls(kind="conclusion")[0].hung_up.is_set)
    with pytest.raises(openai.ConflictError) as late:
        await ask(client, extra_headers=retry(1))
    assert late.value.code == "run_stopped"
    assert late.value.response.headers["x-should-retry"] == "false"
    assert len(gateway.asked) == 7


async def test_a_client_that_times_out_and_retries_gets_its_first_council(
    connect, site, user, gateway, held, hang_ups, end_of_grace
):
    async def impatient_at_first(request):
        request.extensions["timeout"]["read"] = None if hang_ups else 0.2

    http = openai.DefaultAsyncHttpxClient(event_hooks={"request": [impatient_at_first]})
    asking = asyncio.create_task(ask(connect(site, user, http_client=http, max_retries=20)))
    await eventually(lambda: hang_ups)
    held.set()

    assert (await asking).id == f"chatcmpl-{(await only_run(user))['id']}"
    assert len(gateway.asked) == 7
    await end_of_grace()


async def test_a_client_with_no_header_may_come_straight_back(
    site, user, gateway, held, hang_ups, end_of_grace
):
    body = {"model": REGULAR, "messages": [said("Which?")]}
    request = "POST", f"{site.url}/v1/chat/completions", body
    await hang_up(user.call(*request), gateway)
    await eventually(lambda: hang_ups)

    again, run = asyncio.create_task(user.call(*request)), await only_run(user)
    await eventually(lambda: is_wanted(site, run))
    await end_of_grace()
    held.set()

    assert (await again)["roundtable"]["run_id"] == run["id"]
    assert (await user.call(*request))["roundtable"]["run_id"] != run["id"]


async def test_a_council_that_ends_within_the_grace_is_not_held_again(
    site, user, gateway, held, hang_ups, end_of_grace
):
    body = {"model": REGULAR, "messages": [said("Which?")]}
    request = "POST", f"{site.url}/v1/chat/completions", body
    await hang_up(user.call(*request), gateway)
    await eventually(lambda: hang_ups)
    held.set()
    run = await user.finished(await only_run(user))

    assert (await user.call(*request))["roundtable"]["run_id"] == run["id"]
    assert (await user.call(*request))["roundtable"]["run_id"] != run["id"]
    await end_of_grace()


async def test_a_client_that_leaves_before_its_run_is_admitted_gets_none(
    site, client, user, gateway, monkeypatch
):
    waiting, offered = [], Starter._offered

    async def slowly(starter):
        waiting.append(starter)
        await eventually(starter._has_left)
        return await offered(starter)

    monkeypatch.setattr(Starter, "_offered", slowly)
    asking = asyncio.create_task(ask(client))
    await eventually(lambda: waiting)
    asking.cancel()

    async def has_no_chat():
        return not await chats_of(user)

    await eventually(has_no_chat)
    assert gateway.asked == []


async def test_a_hang_up_spares_a_run_that_another_replica_waits_for(
    either_database, site, user, serve, connect, gateway, held, hang_ups, end_of_grace
):
    staying = await ask(connect(site, user), stream=True)
    leaving = await ask(connect(await serve(), user), stream=True, extra_headers=retry(1))

    await leaving.close()
    await eventually(lambda: hang_ups)
    run = await only_run(user)
    await eventually(lambda: is_wanted(site, run))
    await end_of_grace()
    held.set()

    assert streamed_text([each async for each in staying]).startswith("Use PostgreSQL.")


async def test_a_server_that_stops_leaves_the_run_to_the_next(
    serve, connect, gateway, held, no_grace, hang_ups
):
    site = await serve(ROUNDTABLE_MAX_ACTIVE_RUNS_PER_USER=1)
    user = await site.sign_in()
    asking = asyncio.create_task(ask(connect(site, user)))
    await eventually(lambda: gateway.calls(kind="conclusion"))
    # A twin that is refused must not part the first request from its run.
    with pytest.raises(openai.RateLimitError):
        await ask(connect(site, user))

    await site.services.worker.aclose()
    with pytest.raises(openai.InternalServerError) as stopping:
        await asking
    held.set()
    reply = await ask(connect(await serve(), user), extra_headers=retry(1))

    assert (stopping.value.status_code, stopping.value.code) == (503, "server_restarting")
    assert "x-should-retry" not in stopping.value.response.headers
    assert text_of(reply).startswith("Use PostgreSQL.")
    assert (hang_ups, len(gateway.calls(kind="answer"))) == ([], 3)
