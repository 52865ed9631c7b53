import asyncio
import json
import logging
import threading
from types import SimpleNamespace

import pytest

from roundtable.calls import Shape
from roundtable.gateway import completion
from roundtable.gateway.reading import MAX_REPLY_CHARS
from tests.scripted.gateway import Fail, Raw, Say, delta, frame
from tests.support.site import codes, turn_of

KEY = "zq-very-private-key-0123456789"
END = delta("stop") + b"data: [DONE]\n\n"


def error(**fields):
    return {"error": {"message": "No.", **fields}}


@pytest.mark.parametrize(
    ("scripted", "code", "attempts"),
    [
        (Fail(401), "BAD_KEY", 1),
        (Fail(402), "NO_CREDIT", 1),
        (Fail(429, error(code="insufficient_quota")), "NO_CREDIT", 1),
        (Fail(403), "ACCESS_DENIED", 1),
        (Fail(404), "MODEL_NOT_FOUND", 1),
        (Fail(400, error(code="context_length_exceeded")), "CONTEXT_LIMIT_EXCEEDED", 1),
        (Fail(400, error(message="The maximum context length is 9")), "CONTEXT_LIMIT_EXCEEDED", 1),
        (Fail(413, "<html>Too large</html>"), "CONTEXT_LIMIT_EXCEEDED", 1),
        (Fail(400, [error(code="content_policy_violation")]), "CONTENT_REFUSED", 1),
        (Fail(422, {"detail": [{"loc": ["body"]}]}), "REQUEST_REJECTED", 1),
        (Fail(307, headers={"Location": "/v1/chat/elsewhere"}), "REQUEST_REJECTED", 1),
        (Fail(429), "RATE_LIMITED", 3),
        (Fail(429, headers={"Retry-After": "3600"}), "RATE_LIMITED", 1),
        (Fail(503, "<html>Down</html>"), "PROVIDER_ERROR", 3),
        (Raw(frame(error(code=502))), "PROVIDER_ERROR", 3),
        (
            Raw(json.dumps(error(code=402)).encode(), content_type="application/json"),
            "NO_CREDIT",
            1,
        ),
        (Raw(b"<html>Sign in</html>", content_type="text/html"), "UNREADABLE_RESPONSE", 1),
        (Raw(delta(refusal="I cannot.") + END), "CONTENT_REFUSED", 1),
        (Say(""), "EMPTY_REPLY", 1),
        (Say(" \n"), "EMPTY_REPLY", 1),
        (Say("", reasoning="Only thinking."), "EMPTY_REPLY", 2),
        (Say("<think>Never closed", finish="length"), "EMPTY_REPLY", 2),
    ],
)
async def test_each_failure_has_its_type_and_only_passing_ones_are_retried(
    ask, gateway, scripted, code, attempts
):
    _, failure = await ask(scripted)

    assert (failure.code, len(gateway.asked)) == (code, attempts)
    assert "<html>" not in failure.message


@pytest.mark.parametrize(
    ("rest", "then", "code"),
    [
        (frame(error(code=502)) + END, "close", "PROVIDER_ERROR"),
        (frame({"message": "Overloaded"}, event="error"), "close", "PROVIDER_ERROR"),
        (delta("error"), "close", "PROVIDER_ERROR"),
        (delta("content_filter"), "close", "CONTENT_REFUSED"),
        (b"", "close", "STREAM_INTERRUPTED"),
        (b"data: [DONE]\n\n", "close", "STREAM_INTERRUPTED"),
        (b"data: [DONE]\n\n", "hang", "STREAM_INTERRUPTED"),
        (b'data: {"choi', "close", "STREAM_INTERRUPTED"),
        (b"", "cut", "STREAM_INTERRUPTED"),
        (b"data: {broken\n\n" + END, "close", "UNREADABLE_RESPONSE"),
    ],
)
async def test_a_stream_that_goes_wrong_fails_once_and_keeps_its_text(
    ask, gateway, rest, then, code
):
    reply, failure = await ask(Raw(delta(content="So far") + rest, then))

    assert (failure.code, reply.text, len(gateway.asked)) == (code, "So far", 1)


@pytest.mark.parametrize(
    ("scripted", "setting", "code"),
    [
        (Raw(delta(role="assistant"), "hang"), "FIRST_BYTE", "FIRST_BYTE_TIMEOUT"),
        (Raw(delta(content="So far"), "hang"), "IDLE", "IDLE_TIMEOUT"),
        (Say("x" * 10_000, chunk=1, delay=0.01), "TOTAL", "TOTAL_TIMEOUT"),
    ],
)
async def test_each_time_limit_ends_the_call(ask, gateway, scripted, setting, code):
    _, failure = await ask(scripted, **{f"ROUNDTABLE_{setting}_TIMEOUT": 0.3})

    assert failure.code == code
    assert f"ROUNDTABLE_{setting}_TIMEOUT" in failure.remedy


@pytest.mark.parametrize(
    ("refusal", "seconds"),
    [
        (Fail(429, headers={"Retry-After": "7"}), 7),
        (Fail(503, headers={"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}), 0),
        (Fail(429, error(retry_after_seconds=3)), 3),
    ],
)
async def test_retry_after_is_honoured(ask, monkeypatch, refusal, seconds):
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    monkeypatch.setattr(completion, "asyncio", SimpleNamespace(**vars(asyncio) | {"sleep": sleep}))

    _, failure = await ask(refusal, times=1)

    assert (failure, waits) == (None, [seconds] if seconds else [])


WHOLE = {"choices": [{"message": {"content": "Yes."}, "finish_reason": "stop"}]}
PARTS = [{"type": "thinking", "thinking": [{"type": "text", "text": "Hm"}]}, {"text": "Yes."}]


@pytest.mark.parametrize(
    ("scripted", "text", "reasoning"),
    [
        (Say("Yes.", reasoning="Hm"), "Yes.", "Hm"),
        (Raw(delta(reasoning_content="Hm") + delta(content="Yes.") + END), "Yes.", "Hm"),
        (Say("\n<think>Hm</think>\n\nYes.", chunk=1), "Yes.", "Hm"),
        (Say("Hm</think>Yes.", chunk=2), "Yes.", "Hm"),
        (Say("A stray ` tick\n</think>\nYes."), "Yes.", "A stray ` tick\n"),
        (Say("Split on the </think> tag."), "Split on the </think> tag.", ""),
        (Say("```\n</think>\n```"), "```\n</think>\n```", ""),
        (Say("End with `</think>`."), "End with `</think>`.", ""),
        (Say("Use <think> and </think>."), "Use <think> and </think>.", ""),
        (Raw(delta(content=PARTS) + END), "Yes.", "Hm"),
        (Raw(json.dumps(WHOLE).encode(), content_type="application/json"), "Yes.", ""),
        (Raw(frame({"choices": None}) + delta("stop", content="Yes."), "cut"), "Yes.", ""),
        (Raw(delta(content="Yes.") + END, "hang"), "Yes.", ""),
        (Say("a\0b \ud83d\ude00 \udc00.", chunk=1), "ab 😀 \ufffd.", ""),
    ],
)
async def test_answer_and_reasoning_are_read_in_every_dialect(ask, scripted, text, reasoning):
    reply, failure = await ask(scripted)

    assert (failure, reply.text, reply.reasoning) == (None, text, reasoning)


async def test_an_endless_reply_is_cut_off(ask):
    reply, failure = await ask(Raw(delta(content="x" * 150_000) * 2, "hang"))

    assert (failure, len(reply.text), reply.cut_off) == (None, MAX_REPLY_CHARS, True)


async def test_a_rejected_schema_is_dropped(ask, gateway):
    _, failure = await ask(Fail(400), Shape("brief", {"type": "object"}), times=1)

    assert failure is None
    assert ["response_format" in asked.body for asked in gateway.asked] == [True, False]


async def test_reasoning_is_shown_apart_and_never_forwarded(user, gateway):
    release = threading.Event()
    gateway.on(Say("Secret musing</think>Use it.", chunk=13, delay=0.06), kind="answer")
    gateway.on(Say("Use it.", reasoning="Secret musing", hold=release), kind="answer", model="beta")

    run = await user.start(mode="auditable")
    await user.events(run, until=lambda event: release.set())

    answers = (await user.now(run))["turns"][:3]
    assert {(turn["text"], turn["reasoning"]) for turn in answers} == {("Use it.", "Secret musing")}
    assert not [asked for asked in gateway.asked if "musing" in asked.prompt]


async def test_each_call_records_who_answered_and_what_it_cost(gateway, serve):
    for listed in gateway.listing["data"]:
        listed["pricing"] = {"prompt": "0.000002", "completion": "0.00001"}
    gateway.on(Say("Whole.", usage={"prompt_tokens": 9_000, "completion_tokens": 20}))
    usage = {"prompt_tokens": 100, "completion_tokens": 5, "cost": 0.5}
    gateway.on(Say("Cut", finish="length", answered_by="other", usage=usage), model="beta", round=1)

    run = await (await serve()).guest.ask()

    turn = turn_of(run, "beta", 1)
    assert (turn["provider"], turn["answered_by"], turn["cut_off"]) == ("gateway", "other", True)
    calls = {call["turn_id"]: call for call in run["calls"]}
    assert (calls["T5"]["cost_usd"], calls["T1"]["cost_usd"]) == (0.5, 0.0182)
    assert all(0 <= call["first_token_ms"] <= call["duration_ms"] for call in calls.values())
    assert run["usage"] == {
        "hits": 7,
        "prompt_tokens": 54_100,
        "completion_tokens": 125,
        "cost_usd": 0.6092,
    }


async def test_a_partly_known_cost_is_not_passed_off_as_the_total(user, gateway):
    gateway.on(
        Say("Hi.", usage={"prompt_tokens": 9, "completion_tokens": 1, "cost": 1}), model="beta"
    )

    assert (await user.ask())["usage"]["cost_usd"] is None


async def test_a_silently_trimmed_prompt_is_noticed(user, gateway):
    gateway.on(Say("Hm.", usage={"prompt_tokens": 2_048, "completion_tokens": 1}), model="beta")

    run = await user.ask("several words here " * 1_500)

    assert codes(run) == ["PROMPT_TRIMMED"]
    assert "beta" in run["notices"][0]["message"]


async def test_the_key_reaches_the_provider_and_nothing_else(gateway, serve, caplog, tmp_path):
    caplog.set_level(logging.DEBUG)
    gateway.on(Fail(401, error(message=f"Bad key {KEY[:12]}***")), model="alpha")
    gateway.on(Fail(500, f"Traceback: Authorization: {KEY}"), model="beta")
    gateway.on(Raw(frame(error(message="x" * 290 + KEY, code=400))), model="gamma")
    user = await (await serve(ROUNDTABLE_GATEWAY_KEY=f" {KEY}\n")).operator()

    run = await user.ask()

    assert gateway.asked[0].headers["Authorization"] == f"Bearer {KEY}"
    assert "ROUNDTABLE_GATEWAY_KEY" in turn_of(run, "alpha")["error"]["remedy"]
    stored = b"".join(file.read_bytes() for file in (tmp_path / "data").glob("*.*")).decode(
        "latin-1"
    )
    assert "Traceback" in stored
    assert KEY[:8] not in json.dumps([run, await user.get("/models")]) + caplog.text + stored
