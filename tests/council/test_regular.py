import threading

import pytest

from tests.scripted.gateway import MODELS, Say
from tests.support.site import all_have_text, codes, eventually, turn_of


async def test_a_guest_gets_a_debate_and_a_conclusion(site, gateway):
    run = await site.guest.ask(models=None)

    assert run["status"] == "completed"
    assert [(t["id"], t["round"], t["seat"], t["model"], t["status"]) for t in run["turns"]] == [
        ("T1", 0, "A", "alpha", "completed"),
        ("T2", 0, "B", "beta", "completed"),
        ("T3", 0, "C", "gamma", "completed"),
        ("T4", 1, "A", "alpha", "completed"),
        ("T5", 1, "B", "beta", "completed"),
        ("T6", 1, "C", "gamma", "completed"),
    ]
    assert run["conclusion"] == "The council favours **PostgreSQL**. No disagreement is left."
    assert (run["brief"], run["notices"], run["usage"]["hits"]) == (None, [], 7)
    assert len(gateway.asked) == 7


@pytest.mark.parametrize(("models", "rounds"), [(["alpha", "alpha"], 1), (list(MODELS), 5)])
async def test_a_run_costs_what_the_formula_says(user, gateway, models, rounds):
    run = await user.ask(models=models, rounds=rounds)

    assert run["usage"]["hits"] == len(gateway.asked) == len(models) * (1 + rounds) + 1


async def test_seats_answer_at_once_and_alone_then_see_only_earlier_rounds(user, gateway):
    release = threading.Event()
    gateway.on(lambda asked: Say(f"First from {asked.model}.", hold=release), kind="answer")
    gateway.on(lambda asked: Say(f"Round {asked.round} from {asked.model}."), kind="debate")

    run = await user.start(rounds=2)
    await user.once(run, all_have_text)
    release.set()
    await user.finished(run)

    assert len({asked.prompt for asked in gateway.calls(kind="answer")}) == 1
    [first], [second] = (gateway.calls(model="beta", round=number) for number in (1, 2))
    assert '<turn seat="A" model="alpha" round="0">\nFirst from alpha.\n</turn>' in first.prompt
    assert 'model="beta" round="0" yours="true">' in first.prompt
    assert "Round 1 from" not in first.prompt
    assert "Round 1 from gamma." in second.prompt
    assert "Round 2 from" not in second.prompt
    assert "Round 2 from gamma." in gateway.calls(kind="conclusion")[0].prompt


@pytest.mark.parametrize(
    "reply",
    ["[REFRAIN]", " **[Refrain]**\n", "[REFRAIN] Nothing to add.", "<think>no</think>[REFRAIN]"],
)
async def test_refraining_is_a_state_and_never_text(user, gateway, monkeypatch, reply):
    monkeypatch.setattr("roundtable.worker.job.DELTA_SECONDS", (0, 0))
    release = threading.Event()
    gateway.on(Say("Wait.", hold=release), kind="answer")
    gateway.on(Say(reply, chunk=1, delay=0.002), kind="debate", model="beta")

    run = await user.start()
    events = await user.events(run, until=lambda event: release.set())
    run = await user.now(run)

    assert (turn_of(run, "beta", 1)["status"], turn_of(run, "beta", 1)["text"]) == ("refrained", "")
    assert not [e for e in events if e.name == "turn.delta" and e.data["turn_id"] == "T5"]
    assert "REFRAIN" not in gateway.calls(kind="conclusion")[0].prompt


ARGUMENT = "The figure is wrong, for a reason that takes some words. " * 3 + "That is all."


@pytest.mark.parametrize(
    ("round_", "reply", "status", "text"),
    [
        (1, f"{ARGUMENT} [REFRAIN]", "completed", ARGUMENT),
        (1, "I have nothing further to add.\n\n[REFRAIN]", "refrained", ""),
        (1, "Sing the [Refrain] twice.", "completed", "Sing the [Refrain] twice."),
        (0, "Refrain", "completed", "Refrain"),
        (0, "[Refrain]\nLa la la", "completed", "[Refrain]\nLa la la"),
        (0, "[REFRAIN]", "refrained", ""),
    ],
)
async def test_what_counts_as_refraining(user, gateway, round_, reply, status, text):
    gateway.on(Say(reply), round=round_, model="beta")

    run = await user.ask()

    assert (turn_of(run, "beta", round_)["status"], turn_of(run, "beta", round_)["text"]) == (
        status,
        text,
    )
    assert codes(run) == (["SEAT_DID_NOT_ANSWER"] if (round_, text) == (0, "") else [])


async def test_a_result_from_an_interrupted_debate_says_so(user, gateway):
    gateway.on(Say("So far", hold=threading.Event()), kind="answer", model="gamma")
    run = await user.start(rounds=3)
    await user.once(run, lambda run: [t["status"] for t in run["turns"]].count("completed") == 2)
    await user.call("POST", f"/runs/{run['id']}/stop")

    retried = await user.finished(await user.call("POST", f"/runs/{run['id']}/retry"))

    assert [notice["message"] for notice in retried["notices"]] == [
        "The debate was interrupted after 0 of 3 critique rounds. "
        "Seat C (gamma) was lost in round zero."
    ]


async def test_the_debate_ends_early_when_every_seat_refrains(user, gateway):
    gateway.on(Say("[REFRAIN]"), kind="debate", round=2)

    run = await user.ask(rounds=5)

    assert (run["status"], run["turns"][-1]["round"], run["usage"]["hits"]) == ("completed", 2, 10)
    assert codes(run) == ["ENDED_EARLY"]


async def test_stop_closes_the_calls_and_keeps_what_was_said(user, gateway):
    gateway.on(Say("Half a thou", hold=threading.Event()), kind="debate")
    run = await user.start(rounds=3)
    await user.once(run, lambda run: [t["text"] for t in run["turns"][3:]] == ["Half a thou"] * 3)

    stopped = await user.call("POST", f"/runs/{run['id']}/stop")

    assert (stopped["status"], stopped["question"]) == ("stopped", "Which database?")
    assert [t["status"] for t in stopped["turns"]] == ["completed"] * 3 + ["stopped"] * 3
    assert [t["text"] for t in stopped["turns"][3:]] == ["Half a thou"] * 3
    await eventually(lambda: all(asked.hung_up.is_set() for asked in gateway.calls(kind="debate")))
    assert stopped["usage"]["hits"] == len(gateway.asked) == 6
    assert await user.call("POST", f"/runs/{run['id']}/stop") == stopped == await user.now(run)


async def test_a_stopped_conclusion_stays_a_draft_and_can_be_retried(user, gateway):
    gateway.on(Say("The council fav", hold=threading.Event()), kind="conclusion", times=1)
    run = await user.start()
    await user.once(run, lambda run: run["conclusion_draft"] == "The council fav")

    await user.call("POST", f"/runs/{run['id']}/stop")
    stopped = await user.now(run)
    retried = await user.finished(await user.call("POST", f"/runs/{run['id']}/retry"))

    assert (stopped["conclusion"], stopped["conclusion_draft"]) == (None, "The council fav")
    assert (retried["status"], retried["conclusion_draft"]) == ("completed", "")
