import threading

import pytest

from tests.scripted.gateway import Say
from tests.support.site import Client, all_have_text, eventually, folded

pytestmark = pytest.mark.usefixtures("either_database")


@pytest.mark.parametrize("mode", ["regular", "auditable"])
async def test_a_reader_that_reconnects_at_every_event_ends_with_the_saved_run(user, gateway, mode):
    gateway.on(Say("Oops</think>One.\u2028Two. Three.", chunk=4, delay=0.02), kind="answer")
    run = await user.start(mode=mode)

    events = []
    while not events or events[-1].name != "run.finished":
        events += await user.events(run, events[-1].id if events else None, until=lambda _: True)

    assert [event.name for event in events].count("snapshot") == 1
    assert folded(events) == await user.now(run)


async def test_every_id_of_a_live_stream_resumes_from_the_store(user, gateway):
    release = threading.Event()
    gateway.on(Say("Wait.", hold=release), kind="answer")
    gateway.on(Say("A slow reply.", chunk=5, delay=0.05), kind="debate")
    run = await user.start()
    live = await user.events(run, until=lambda _: release.set())
    saved = await user.now(run)

    assert {"turn.delta", "result.delta"} <= {event.name for event in live}
    for position, event in enumerate(live, 1):
        rest = await user.events(run, after=event.id)
        assert not {"snapshot", "turn.delta", "result.delta"} & {each.name for each in rest}
        assert folded(live[:position] + rest) == saved


async def test_an_absent_or_unknown_id_opens_with_a_snapshot(user):
    run = await user.ask()

    for last_id in (None, "nonsense", "1:99999", "9:1", "1:-1", "1:" + "9" * 5_000):
        events = await user.events(run, after=last_id)
        assert [event.name for event in events] == ["snapshot", "run.finished"]
        assert events[0].data == run


async def test_a_quiet_stream_has_heartbeats_and_is_not_buffered(user, gateway, monkeypatch):
    monkeypatch.setattr("roundtable.worker.following.HEARTBEAT_SECONDS", 0.05)
    gateway.on(Say("", hold=threading.Event()))
    run = await user.start()

    async with user.http.stream("GET", f"/runs/{run['id']}/events", headers=user.headers) as stream:
        ping = await anext(line async for line in stream.aiter_lines() if line.startswith(":"))

    assert (ping, stream.headers["x-accel-buffering"]) == (": ping", "no")
    assert "content-encoding" not in stream.headers


async def test_another_process_can_follow_and_stop_a_run(user, gateway, serve):
    gateway.on(Say("So far", hold=threading.Event()), kind="debate")
    elsewhere = Client((await serve()).http, user.token)
    run = await user.start()

    before = await elsewhere.events(run, until=lambda event: "So far" in str(event.data))
    await elsewhere.once(run, lambda run: [t["text"] for t in run["turns"][3:]] == ["So far"] * 3)
    stopped = await elsewhere.call("POST", f"/runs/{run['id']}/stop")
    after = await elsewhere.events(run, after=before[-1].id)

    assert stopped["status"] == "stopped"
    assert folded(before + after) == stopped == await user.now(run)
    await eventually(lambda: all(asked.hung_up.is_set() for asked in gateway.calls(kind="debate")))


async def test_deleting_a_chat_closes_its_calls_and_its_streams(user, gateway):
    gateway.on(Say("So far", hold=threading.Event()))
    run = await user.once(await user.start(), all_have_text)

    async with user.http.stream("GET", f"/runs/{run['id']}/events", headers=user.headers) as stream:
        await user.call("DELETE", f"/chats/{run['chat_id']}")
        await stream.aread()

    await eventually(lambda: all(asked.hung_up.is_set() for asked in gateway.asked))
    assert (await user.send("GET", f"/runs/{run['id']}")).status_code == 404
