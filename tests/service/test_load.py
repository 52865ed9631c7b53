import asyncio
import socket
import threading
from itertools import pairwise

from tests.scripted.gateway import Say
from tests.support.site import all_have_text, eventually


async def placed(user, run):
    """A run takes its place once its job has it, which may be after the reply."""
    return await user.once(run, lambda run: run["turns"] or run["queue_position"])


async def test_a_full_server_queues_in_order_and_then_refuses(serve, gateway):
    release = threading.Event()
    gateway.on(Say("So far", hold=release), kind="answer")
    site = await serve(ROUNDTABLE_MAX_RUNS=1, ROUNDTABLE_MAX_QUEUED_RUNS=3)
    user = await site.sign_in()
    runs = [await placed(user, await user.start(f"Question {number}?")) for number in range(3)]
    runs.append(await site.guest.start("Question 3?"))
    path = f"/chats/{(await site.guest.chat())['id']}/runs"

    refused = await site.guest.send("POST", path, {"question": "One more?"})

    assert (refused.status_code, refused.json()["code"]) == (429, "SERVER_BUSY")
    assert (refused.headers["retry-after"], (await site.guest.get("/me"))["quota"]["used"]) == (
        "10",
        7,
    )
    await user.once(runs[3], lambda run: (run["status"], run["queue_position"]) == ("queued", 3))
    stopped = await user.call("POST", f"/runs/{runs[1]['id']}/stop")
    assert (stopped["status"], stopped["queue_position"], stopped["calls"]) == ("stopped", None, [])
    await user.once(runs[3], lambda run: run["queue_position"] == 2)

    release.set()
    assert (await user.finished(runs[3]))["status"] == "completed"
    assert [asked.question for asked in gateway.calls(kind="conclusion")] == [
        f"Question {number}?" for number in (0, 2, 3)
    ]


async def test_a_burst_cannot_pass_the_limit(serve, gateway):
    gateway.on(Say("So far", hold=threading.Event()))
    site = await serve(
        ROUNDTABLE_MAX_RUNS=2, ROUNDTABLE_MAX_QUEUED_RUNS=1, ROUNDTABLE_MAX_ACTIVE_RUNS_PER_USER=50
    )
    user = await site.sign_in()
    chats = [await user.chat() for _ in range(12)]

    replies = await asyncio.gather(
        *(user.send("POST", f"/chats/{chat['id']}/runs", {"question": "Now?"}) for chat in chats)
    )

    assert sorted(reply.status_code for reply in replies) == [202] * 3 + [429] * 9


async def test_a_provider_gets_no_more_calls_at_once_than_it_is_set_to(serve, gateway):
    release = threading.Event()
    gateway.on(Say("So far", hold=release), kind="answer")
    guest = (await serve(ROUNDTABLE_PROVIDER_CONCURRENCY=2)).guest
    run = await guest.start()

    await guest.once(run, lambda run: sum(bool(turn["text"]) for turn in run["turns"]) == 2)

    assert len(gateway.asked) == 2
    release.set()
    assert (await guest.finished(run))["usage"]["hits"] == 7


async def test_the_defaults_admit_200_runs_and_500_calls_at_once(serve, gateway):
    # Not a hold, which each of the 500 calls would keep polling.
    gateway.on(Say("Never", delay=3_600))
    site = await serve(ROUNDTABLE_MAX_ACTIVE_RUNS_PER_USER=300)
    user = await site.sign_in()

    for _ in range(200):
        await user.start()

    await eventually(lambda: site.services.worker.admission.running == 200)
    assert (await placed(user, await user.start()))["queue_position"] == 1
    await eventually(lambda: len(gateway.asked) == 500)


async def test_a_reader_that_never_reads_holds_nothing_up(site, gateway):
    release = threading.Event()
    gateway.on(Say("word " * 39_000, chunk=20_000, hold=release))
    run = await site.guest.once(await site.guest.start(), all_have_text)
    with socket.socket() as dead:
        dead.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1_024)
        dead.connect(("127.0.0.1", int(site.url.rpartition(":")[2])))
        dead.sendall(
            f"GET /api/v1/runs/{run['id']}/events HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
        )
        assert await asyncio.to_thread(dead.recv, 12) == b"HTTP/1.1 200"
        release.set()

        assert (await site.guest.finished(run))["status"] == "completed"


async def test_prompts_keep_their_prefix_from_round_to_round(user, gateway):
    await user.ask(rounds=3)

    prompts = [asked.prompt for asked in gateway.calls(model="beta")]
    for earlier, later in pairwise(prompts):
        assert later.startswith(earlier.partition("This is critique round")[0])
