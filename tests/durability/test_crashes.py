"""One server at a time, on SQLite, as a real process."""

import json
import math
import random
import signal
import sqlite3
import threading
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from roundtable.provenance.verification import verify
from roundtable.services import open_services
from roundtable.settings import load_settings
from roundtable.worker.job import MAX_LEASES_WITHOUT_PROGRESS
from tests.scripted.gateway import Say, ScriptedGateway
from tests.support.site import SEATS, eventually

TURNS = len(SEATS) * 4


def saved_turns():
    """By run and turn, what the file holds."""
    with closing(sqlite3.connect("data/roundtable.db")) as database:
        events = [
            (id_, json.loads(data))
            for id_, data in database.execute("SELECT run_id, data FROM event")
        ]
    return {(id_, e["turn_id"]): e["turn"] for id_, e in events if e["type"] == "turn.finished"}


def calls_for(gateway, run, turn):
    return len(
        gateway.calls(
            question=run["question"], model=turn["model"], round=turn["round"], is_turn=True
        )
    )


def completed(run):
    return {(run["id"], turn["id"]): turn for turn in run["turns"] if turn["status"] == "completed"}


def step_of(asked):
    """A call's place in its run: the turns in order, and then the result."""
    return asked.round * len(SEATS) + SEATS.index(asked.model) if asked.is_turn else TURNS


@pytest.mark.slow
async def test_twenty_kills_lose_and_repeat_no_finished_turn(start, gateway, new_token, env):
    """Each run is held at a seeded step, so that the test decides where a kill lands."""
    env(ROUNDTABLE_USER_HITS_PER_DAY=10_000)
    draw, token = random.Random(7), await new_token()
    runs, held_at, when_saved = {}, {}, {}

    def hold(asked):
        is_held = step_of(asked) >= held_at.get(asked.question, math.inf)
        return Say("Cut short", hold=threading.Event()) if is_held else None

    async def reach_its_step(user, run):
        """Returns the turns that the user has been shown by then."""
        question = run["question"]
        if question not in held_at:
            return completed(await user.finished(run))
        step = held_at[question]
        await eventually(lambda: step in map(step_of, gateway.calls(question=question)))
        return completed(await user.once(run, lambda now: len(completed(now)) == step))

    gateway.on(hold)
    for life in range(20):
        server = await start()
        user = server.client(token)
        while len(held_at) < 2:
            held_at[question := f"Question {len(runs)}?"] = draw.randint(0, 4)
            run = await user.start(question, mode=draw.choice(["regular", "auditable"]), rounds=3)
            runs[run["id"]] = run
        shown = {}
        for run in runs.values():
            shown |= await reach_its_step(user, run)
        # A turn is shown a moment before it is saved. Every other kill is free to fall in between.
        if life % 2:
            await eventually(lambda shown=shown: shown.items() <= saved_turns().items())
        await server.end(signal.SIGKILL)

        for key, turn in saved_turns().items():
            when_saved.setdefault(key, (turn, calls_for(gateway, runs[key[0]], turn)))
        moved_on = {question: step + draw.randint(1, 4) for question, step in held_at.items()}
        held_at = {question: step for question, step in moved_on.items() if step <= TURNS}

    held_at = {}
    user = (await start()).client(token)
    ended = {id_: await user.finished(run) for id_, run in runs.items()}

    assert "Cut short" not in str(ended)
    for (run_id, turn_id), (turn, calls) in when_saved.items():
        assert turn in ended[run_id]["turns"], turn_id
        assert calls_for(gateway, runs[run_id], turn) == calls, turn_id
    for run in ended.values():
        assert (run["status"], run["notices"]) == ("completed", [])
        assert [turn["status"] for turn in run["turns"]] == ["completed"] * TURNS
        assert run["usage"]["hits"] == 13 + (run["mode"] == "auditable")
        assert not any(check.faults for check in verify(await user.get(f"/runs/{run['id']}/audit")))
    spent = sum(run["usage"]["hits"] for run in ended.values())
    assert (await user.get("/me"))["quota"]["used"] == spent


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
async def test_only_the_call_in_flight_is_repeated(start, gateway, new_token, how):
    """The organizer has answered, but its brief is in no event yet."""
    gateway.on(Say("", hold=threading.Event()), kind="check", times=1)
    token, server = await new_token(), await start()
    run = await server.client(token).start(mode="auditable")
    await eventually(lambda: gateway.calls(kind="check"))
    await server.client(token).get(f"/runs/{run['id']}/calls/6")

    assert await server.end(how) == (0 if how == signal.SIGTERM else -how)
    user = (await start()).client(token)
    run = await user.finished(run)

    assert Counter(asked.kind for asked in gateway.asked) == {
        "answer": 3,
        "critique": 3,
        "brief": 1,
        "check": 2,
        "standing": 1,
    }
    assert (run["brief"]["items"][0]["support"], run["usage"]["hits"]) == ("supported", 8)
    assert not any(check.faults for check in verify(await user.get(f"/runs/{run['id']}/audit")))


async def test_a_consultation_outlives_kills_at_its_question_gate_and_its_final_answer(
    start, gateway, new_token
):
    gateway.on(Say({"questions": ["What is the peak load?"]}), kind="questions")
    gateway.on(Say("", hold=threading.Event()), kind="final", times=1)
    token, server = await new_token(), await start()
    user = server.client(token)
    run = await user.waiting(await user.start(protocol="consult", may_ask=True))
    await server.end()

    server = await start()
    reply = {"key": run["gate"]["key"], "outcome": "accept", "answers": ["85 a second"]}
    await server.client(token).call("POST", f"/runs/{run['id']}/gate", reply)
    await eventually(lambda: gateway.calls(kind="final"))
    await server.end()
    run = await (await start()).client(token).finished(run)

    kinds = Counter(asked.kind for asked in gateway.asked)
    assert kinds == {"questions": 3, "proposal": 1, "consult": 2, "final": 2}
    assert (run["status"], "85 a second" in gateway.asked[-1].prompt) == ("completed", True)


async def test_a_resumed_run_waits_for_its_seats_provider(start, gateway, new_token):
    gateway.on(Say("", hold=threading.Event()), kind="answer", times=3)
    token, server = await new_token(), await start()
    run = await server.client(token).start()
    await eventually(lambda: len(gateway.asked) == 3)
    await server.end()
    with ScriptedGateway(models=["organizer"]) as other:
        Path("roundtable.toml").write_text(f'[[providers]]\nname = "lab"\nbase_url = "{other.url}"')
        listing, gateway.listing = gateway.listing, {"data": []}
        server = await start()
        await eventually(lambda: "lists no chat model" in server.log.read_text())
        gateway.listing = listing

        run = await server.client(token).finished(run)

    assert (run["status"], run["notices"]) == ("completed", [])


async def test_a_run_that_keeps_crashing_is_failed(start, gateway, new_token):
    gateway.on(
        Say("", hold=threading.Event()), kind="conclusion", times=MAX_LEASES_WITHOUT_PROGRESS + 1
    )
    token, server = await new_token(), await start()
    run = await server.client(token).start()

    # The first process got somewhere, so it does not count.
    for crashes in range(1, MAX_LEASES_WITHOUT_PROGRESS + 2):
        await eventually(lambda n=crashes: len(gateway.calls(kind="conclusion")) == n)
        await server.end()
        server = await start()
    user = server.client(token)
    failed = await user.finished(run)

    assert (failed["error"]["code"], len(failed["turns"])) == ("INTERRUPTED", 6)
    retried = await user.finished(await user.call("POST", f"/runs/{run['id']}/retry"))
    assert retried["status"] == "completed"


async def test_a_command_can_stop_the_run_of_a_dead_server(start, gateway, new_token):
    gateway.on(Say("So far", hold=threading.Event()), kind="debate")
    token, server = await new_token(), await start()
    run = await server.client(token).start()
    await eventually(lambda: len(gateway.asked) == 6)
    await server.end()

    async with open_services(load_settings(), takes_jobs=False) as services:
        caller = await services.accounts.local_caller("someone@example.com")
        stopped = await services.runs.stop(caller, run["id"])

    assert (stopped.status, stopped.retryable, len(gateway.asked)) == ("stopped", True, 6)


async def test_a_stop_that_was_saved_outlives_the_crash(start, gateway, new_token):
    gateway.on(Say("So far", hold=threading.Event()), kind="debate")
    token, server = await new_token(), await start()
    run = await server.client(token).start()
    await server.client(token).once(
        run, lambda run: [t["text"] for t in run["turns"][3:]] == ["So far"] * 3
    )
    await server.client(token).get(f"/runs/{run['id']}/calls/0")
    await server.end()
    with closing(sqlite3.connect("data/roundtable.db")) as database, database:
        database.execute("UPDATE run SET stop = 1")

    stopped = await (await start()).client(token).finished(run)

    assert (stopped["status"], stopped["turns"][5]["text"], len(gateway.asked)) == (
        "stopped",
        "So far",
        6,
    )
