import pytest

from tests.scripted.gateway import Fail, Say
from tests.support.site import codes, turn_of


@pytest.mark.parametrize("mode", ["regular", "auditable"])
async def test_a_lost_seat_is_announced_and_the_others_go_on(user, gateway, mode):
    gateway.on(Fail(404), model="gamma")

    run = await user.ask(mode=mode)

    assert (run["status"], run["usage"]["hits"]) == ("completed", 5 + (mode == "auditable"))
    assert [turn["id"] for turn in run["turns"]] == ["T1", "T2", "T3", "T4", "T5"]
    assert turn_of(run, "gamma")["error"] == {
        "code": "MODEL_NOT_FOUND",
        "message": "gateway does not serve gamma; it may have been retired. "
        "It said: “Scripted failure.”",
        "remedy": "Choose another model.",
    }
    assert codes(run) == ["SEAT_FAILED"]
    assert "(gamma) was lost in round zero" in run["notices"][0]["message"]


async def test_a_bad_key_no_credit_and_a_retired_model_each_have_their_remedy(site, gateway):
    user = await site.operator()
    for model, status in [("alpha", 401), ("beta", 402), ("gamma", 404)]:
        gateway.on(Fail(status), model=model)

    errors = [turn["error"] for turn in (await user.ask())["turns"]]

    assert len({error["message"] for error in errors}) == 3
    for error, remedy in zip(
        errors, ["ROUNDTABLE_GATEWAY_KEY", "credit", "another model"], strict=True
    ):
        assert remedy in error["remedy"]


async def test_a_seat_that_fails_a_critique_is_asked_again_and_its_text_is_not_read(user, gateway):
    gateway.on(Say("Broken off", finish=None), model="beta", round=1)

    run = await user.ask(rounds=2)

    assert (turn_of(run, "beta", 1)["status"], turn_of(run, "beta", 1)["text"]) == (
        "failed",
        "Broken off",
    )
    assert turn_of(run, "beta", 2)["status"] == "completed"
    assert not [asked for asked in gateway.asked if "Broken off" in asked.prompt]


async def test_one_voice_is_not_a_council(site, gateway):
    user = await site.operator()
    gateway.on(Fail(402), model="beta")
    gateway.on(Say(""), model="gamma")

    run = await user.ask()

    assert (run["status"], run["error"]["code"]) == ("failed", "TOO_FEW_ANSWERS")
    assert "1 of 3 seats" in run["error"]["message"]
    assert "Add credit" in run["error"]["remedy"]
    assert turn_of(run, "alpha")["status"] == "completed"
    assert (run["conclusion"], len(gateway.asked)) == (None, 3)
    refused = await user.send("POST", f"/runs/{run['id']}/retry")
    assert (refused.status_code, refused.json()["code"]) == (409, "NOT_RETRYABLE")


async def test_the_fallback_organizer_starts_afresh_at_no_extra_hit(gateway, serve):
    gateway.on(Say("A conclusion that breaks", finish=None), model="delta")
    site = await serve(ROUNDTABLE_ORGANIZER="delta, epsilon")

    run = await site.guest.ask()

    assert (run["status"], run["organizer"], run["usage"]["hits"]) == ("completed", "epsilon", 7)
    assert run["conclusion"].startswith("The council")
    assert codes(run) == ["ORGANIZER_FALLBACK"]


@pytest.mark.parametrize(("mode", "result"), [("regular", "conclusion"), ("auditable", "brief")])
async def test_the_result_alone_can_be_retried(user, gateway, mode, result):
    gateway.on(Fail(402), kind=result, times=2)
    failed = await user.ask(mode=mode)
    last_seen = (await user.events(failed))[-1].id
    calls_before = len(gateway.asked)

    response = await user.send("POST", f"/runs/{failed['id']}/retry")
    events = await user.events(failed, after=last_seen)
    retried = await user.now(failed)

    assert (failed["error"]["code"], failed["retryable"]) == ("ORGANIZER_FAILED", True)
    assert response.status_code == 202
    assert (events[0].name, events[0].id[:2], events[-1].name) == (
        "run.resumed",
        "2:",
        "run.finished",
    )
    assert (retried["status"], retried["error"], retried["retryable"]) == ("completed", None, False)
    assert retried[result]
    assert retried["turns"] == failed["turns"]
    assert retried["usage"]["hits"] == failed["usage"]["hits"] + 1
    assert len(gateway.asked) == calls_before + 1 + 2 * (mode == "auditable")


async def test_a_bug_in_the_council_fails_the_run_and_frees_the_chat(user, monkeypatch):
    monkeypatch.setattr("roundtable.council.organizer.validated", lambda *_: 1 / 0)

    run = await user.ask(mode="auditable")

    assert (run["status"], run["error"]["code"], len(run["turns"])) == (
        "failed",
        "INTERNAL_ERROR",
        6,
    )
    assert not (await user.get(f"/chats/{run['chat_id']}"))["running"]
