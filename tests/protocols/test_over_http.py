"""The protocols, the judge and the question gate, through the real server."""

from pathlib import Path

import pytest

from roundtable.provenance.verification import verify
from tests.scripted.gateway import Fail, Say, ruled, tool_call
from tests.support.site import codes, folded

MODES = ["regular", "auditable"]
QUESTIONS = ["What is your budget?", "How large is the team?"]


def led_by(run):
    return next(seat["model"] for seat in run["seats"] if seat["label"] == run["leads"][0])


@pytest.mark.usefixtures("either_database")
@pytest.mark.parametrize("mode", MODES)
async def test_each_protocol_streams_is_stored_shared_and_signed_as_it_ran(user, gateway, mode):
    gateway.on(lambda asked: ruled(asked, "settled"), kind="judge")
    chat, briefed = await user.chat(mode), 2 * (mode == "auditable")
    asked = [
        ({"protocol": "consult"}, 4 + briefed),
        ({"protocol": "resolve"}, 3 + briefed),
        ({"protocol": "direct"}, 1),
        ({"until_settled": True}, 4 + (briefed or 1)),
    ]

    for body, hits in asked:
        started = await user.start(chat=chat, models=["gamma", "alpha", "beta"], **body)
        events, run = await user.events(started), await user.now(started)

        assert (run["status"], run["usage"]["hits"], folded(events)) == ("completed", hits, run)
        if "protocol" in body:
            assert run["turns"][0]["model"] == led_by(run) == "gamma"
        assert (await user.get(f"/chats/{chat['id']}"))["runs"][-1] == run
        assert not any(each.faults for each in verify(await user.get(f"/runs/{run['id']}/audit")))
        shared = (await user.get(f"/chats/{chat['id']}/share"))["preview"]["runs"][-1]
        for field in ("stages", "leads", "result_turn", "judgements", "notices", "conclusion"):
            assert shared[field] == run[field], (body, field)
        await user.decide(run, "Agreed.")


async def test_a_guest_is_charged_for_the_calls_that_were_taken(site):
    for protocol, used in (("direct", 1), ("resolve", 3), ("consult", 6)):
        await site.guest.ask(protocol=protocol, models=["alpha", "beta"])

        assert (await site.guest.get("/me"))["quota"]["used"] == used


@pytest.mark.parametrize("mode", MODES)
async def test_the_seat_of_any_turn_can_be_asked_with_its_history_and_sources(user, gateway, mode):
    chat = await user.chat(mode)
    file = await user.attach(chat, "load.txt", b"The peak is 1,200 writes a second.")
    gateway.on(Say("The tester's own view."), kind="answer", times=3)
    council = {"models": ["alpha"] * 3, "roles": ["architect", "tester", None]}
    first = await user.ask("Which database?", chat=chat, attachment_ids=[file["id"]], **council)
    await user.ask("And which queue?", chat=chat, **council)
    tester = next(s for s in first["seats"] if s["role"] and s["role"]["id"] == "tester")
    turn = next(each for each in first["turns"] if each["seat"] == tester["label"])
    gateway.on(Say("Because of the peak [S1.1]."), kind="direct")

    run = await user.ask("Why?", chat=chat, about_turn=turn["id"])

    [asked] = gateway.calls(kind="direct")
    assert (run["protocol"], run["seats"], run["usage"]["hits"]) == ("direct", [tester], 1)
    assert "<earlier_turn>\nThe tester's own view." in asked.prompt
    assert "And which queue?" in asked.prompt
    assert run["sources"][0]["passages"][0]["text"] == "The peak is 1,200 writes a second."


async def test_a_direct_answer_does_not_hide_the_debate_before_it(user, gateway):
    chat = await user.chat()
    await user.ask(chat=chat)
    await user.ask("Why?", chat=chat, protocol="direct")

    await user.ask("And now?", chat=chat)

    prompt = gateway.calls(question="And now?")[0].prompt
    assert "though it needs a server" in prompt and "Seat A was asked alone" in prompt


async def test_a_client_that_repeats_a_direct_runs_one_seat_asks_that_seat_again(user):
    chat = await user.chat()
    await user.ask(chat=chat, protocol="direct")

    assert (await user.ask(chat=chat, models=["alpha"]))["protocol"] == "direct"


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"protocol": "consult", "models": ["alpha"]}, "models"),
        ({"about_turn": "T9"}, "about_turn"),
        ({"about_turn": "T1", "protocol": "debate"}, "about_turn"),
        ({"max_cost_usd": 0}, "max_cost_usd"),
    ],
)
async def test_bad_input_names_its_field_and_calls_no_model(user, gateway, body, field):
    path = f"/chats/{(await user.chat())['id']}/runs"

    refused = await user.send("POST", path, {"question": "Which?", **body})

    assert (refused.status_code, refused.json()["errors"][0]["field"]) == (422, field)
    assert gateway.asked == []


async def test_a_repeated_request_must_name_the_same_lead(user):
    path, key = f"/chats/{(await user.chat('auditable'))['id']}/runs", {"Idempotency-Key": "k"}
    body = {"question": "Which?", "protocol": "consult", "models": ["beta", "alpha"]}
    run = await user.call("POST", path, body, headers=key)

    assert (await user.call("POST", path, body, headers=key))["id"] == run["id"]
    for other in ({"models": ["alpha", "beta"]}, {"may_ask": True}):
        refusal = await user.refusal("POST", path, body | other, headers=key)
        assert refusal == (422, "IDEMPOTENCY_KEY_REUSED")


async def test_templates_and_presets_name_a_protocol(gateway, serve):
    Path("roundtable.toml").write_text(
        '[[templates]]\nid = "plan"\nname = "Plan"\nprotocol = "resolve"\n'
        'roles = ["architect", "tester"]\nfocus = "The order of the steps."'
    )
    user = await (await serve()).sign_in()

    run = await user.ask(template="plan")
    overruled = await user.ask(template="plan", protocol="debate")
    preset = await user.call("POST", "/presets", {"name": "P", "template": "plan", "may_ask": True})

    assert (run["protocol"], run["rounds"]) == ("resolve", 3)
    assert "The order of the steps." in gateway.calls(kind="proposal")[0].prompt
    assert (overruled["protocol"], overruled["rounds"]) == ("debate", 1)
    assert (preset["protocol"], preset["rounds"], preset["may_ask"]) == ("resolve", 3, True)


async def test_a_failed_direct_answer_says_why_and_cannot_be_retried(user, gateway):
    gateway.on(Fail(402))

    run = await user.ask(protocol="direct")

    assert (run["status"], run["error"]["code"], run["retryable"]) == ("failed", "NO_CREDIT", False)
    assert (run["usage"]["hits"], codes(run)) == (0, ["SEAT_FAILED"])


@pytest.fixture
def curious(gateway):
    gateway.on(Say({"questions": QUESTIONS}), kind="questions")
    gateway.on(Say("It fits your budget [S1.1]."), kind="answer")


@pytest.mark.usefixtures("either_database", "curious")
async def test_a_question_gate_holds_no_worker_and_is_answered_on_another_server(gateway, serve):
    site = await serve(ROUNDTABLE_USER_HITS_PER_DAY=20)
    user = await site.sign_in()
    run = await user.waiting(await user.start(may_ask=True))
    await site.services.worker.done_with(run["id"])
    assert (site.services.worker.tasks, site.services.worker.admission.running) == ({}, 0)
    assert [each["text"] for each in run["gate"]["questions"]] == QUESTIONS
    assert [each["state"] for each in run["stages"]] == ["waiting", *["pending"] * 3]

    user, path = await (await serve()).sign_in(), f"/runs/{run['id']}/gate"
    reply = {"key": "questions", "outcome": "accept", "answers": ["A secret sum", ""]}
    for stale in ({"key": "after-round-0"}, {"sha256": "0" * 64}):
        assert await user.refusal("POST", path, reply | stale) == (409, "NOT_WAITING")
    assert (await user.refusal("POST", path, reply | {"answers": [*"abc"]}))[0] == 422
    assert (await user.send("POST", path, reply)).status_code == 202

    run = await user.finished(run)
    assert await user.refusal("POST", path, reply) == (409, "NOT_WAITING")
    assert (run["status"], len(gateway.calls(kind="questions"))) == ("completed", 3)
    assert run["sources"][0]["passages"][0]["cells"][1] == ["Answer", "A secret sum"]
    assert (await user.get("/me"))["quota"]["used"] == run["usage"]["hits"] == 10
    share = f"/chats/{run['chat_id']}/share"
    assert "A secret sum" not in (await user.send("GET", share)).text
    assert "A secret sum" not in (await user.send("GET", f"/runs/{run['id']}/audit")).text
    assert "A secret sum" in (await user.send("GET", f"{share}?include_files=true")).text


@pytest.mark.usefixtures("curious")
async def test_a_note_answers_the_questions_and_each_runs_answers_are_their_own_source(
    user, gateway
):
    chat = await user.chat()
    for number, note in enumerate(("Ten thousand, and four people.", "Twenty thousand."), 1):
        run = await user.waiting(await user.start(f"Question {number}?", chat=chat, may_ask=True))
        await user.steer(run, note=note, after_round=run["gate"]["after_round"])
        run = await user.finished(run)

        assert run["steering"][0]["answers"] == [{"question": " ".join(QUESTIONS), "text": note}]
        assert run["source_numbers"]["files"] == {"answers": f"S{number}"}
    assert "The person said: Ten thousand" in gateway.asked[-1].prompt


@pytest.mark.usefixtures("curious")
async def test_a_follow_ups_calculation_does_not_give_the_answers_away(user, gateway):
    chat = await user.chat()
    run = await user.waiting(await user.start(chat=chat, may_ask=True))
    await user.steer(run, note="187345 a year")
    await user.finished(run)
    sum_ = tool_call("calculate", expressions=["187345 / 12"])
    gateway.on(Say(searches=[sum_]), kind="direct", times=1)

    run = await user.ask("Is 10 or 20 a month right?", chat=chat, protocol="direct")

    assert "187345" in run["turns"][0]["searches"][0]["query"]
    for path in (f"/chats/{chat['id']}/share", f"/runs/{run['id']}/audit"):
        assert "187345" not in (await user.send("GET", path)).text


@pytest.mark.usefixtures("curious")
async def test_seats_ask_nothing_unless_they_may_and_a_waiting_run_can_be_stopped(site, gateway):
    assert (await site.guest.ask(models=["alpha", "beta"]))["status"] == "completed"
    assert gateway.calls(kind="questions") == []

    run = await site.guest.waiting(await site.guest.start(protocol="direct", may_ask=True))
    run = await site.guest.call("POST", f"/runs/{run['id']}/stop")

    assert (run["status"], run["retryable"]) == ("stopped", False)
    assert [each["state"] for each in run["stages"]] == ["stopped", "skipped"]


@pytest.mark.usefixtures("curious")
async def test_a_guest_short_of_hits_at_the_questions_is_not_sent_to_a_conclusion(gateway, serve):
    guest = (await serve(ROUNDTABLE_GUEST_HITS=8)).guest
    run = await guest.waiting(await guest.start(models=["alpha", "beta"], may_ask=True))
    await guest.ask(protocol="consult", models=["alpha", "beta"])

    refused = await guest.send("POST", f"/runs/{run['id']}/continue", {})

    assert (refused.status_code, "conclusion" in refused.json()["detail"]) == (429, False)
