"""Endings, figures, errors and reasoning, as each provider words them."""

import json

import pytest

from roundtable.gateway.reading import MAX_DETAILS_CHARS
from tests.scripted.gateway import Fail, Raw, Say, delta, frame
from tests.support.site import codes, turn_of

DONE = b"data: [DONE]\n\n"
TEXT = delta(content="Use PostgreSQL.")
TOKENS = {"prompt_tokens": 10, "completion_tokens": 2}


@pytest.mark.parametrize(
    ("ending", "code"),
    [
        (delta("content_filter: PROHIBITED_CONTENT"), "CONTENT_REFUSED"),
        (delta("SAFETY"), "CONTENT_REFUSED"),
        (delta("insufficient_system_resource"), "STREAM_INTERRUPTED"),
        (delta("error"), "PROVIDER_ERROR"),
        (b"", "STREAM_INTERRUPTED"),
        (frame({"choices": [], "usage": TOKENS}), None),
        (delta("end_turn"), None),
    ],
)
async def test_an_ending_means_what_its_provider_means(ask, gateway, ending, code):
    reply, failure = await ask(Raw(TEXT + ending + DONE))

    assert (failure and failure.code, reply.text) == (code, "Use PostgreSQL.")
    assert (reply.cut_off, len(gateway.asked)) == (False, 1)


@pytest.mark.parametrize(
    "ending", [delta("model_length"), frame({"usage": TOKENS | {"completion_tokens": 100}})]
)
async def test_a_spent_cap_is_seen_under_any_name(ask, ending):
    reply, failure = await ask(Raw(TEXT + ending + DONE))

    assert (failure, reply.cut_off) == (None, True)


async def test_a_whole_reply_may_be_parsed_json_with_no_finish_reason(ask):
    body = {"choices": [{"message": {"content": {"items": []}}, "finish_reason": ""}]}

    reply, failure = await ask(Raw(json.dumps(body).encode(), content_type="application/json"))

    assert (failure, reply.text) == (None, '{"items": []}')


def usage(**fields):
    return {"usage": TOKENS | fields}


@pytest.mark.parametrize(
    ("last", "figures"),
    [
        (usage(total_tokens=352), (10, 342, None)),
        (usage(total_tokens=52, prompt_tokens_details={"audio_tokens": 40}), (50, 2, None)),
        ({"x_groq": usage()}, (10, 2, None)),
        (usage(cost={"total_cost": 0.5, "request_cost": 0.4}), (10, 2, 0.5)),
        (usage(cost_in_usd_ticks=1_330_500), (10, 2, 0.00013305)),
        (usage(cost=0, cost_details={"upstream_inference_cost": 0.25}), (10, 2, 0.25)),
        (usage(cost=0.5, is_byok=True, cost_details={"upstream_inference_cost": 9}), (10, 2, 9.5)),
        (usage(cost=0.5, cost_details={"upstream_inference_cost": 0.5}), (10, 2, 0.5)),
        (usage() | {"cost": {"usd": 0.5}}, (10, 2, 0.5)),
    ],
)
async def test_the_whole_usage_and_cost_are_recorded(ask, last, figures):
    reply, _ = await ask(Raw(TEXT + delta("stop") + frame({"choices": [], **last}) + DONE))

    assert (reply.prompt_tokens, reply.completion_tokens, reply.cost_usd) == figures


async def test_a_call_with_no_usage_leaves_the_runs_cost_unknown(user, gateway):
    gateway.on(Say("Yes.", usage=TOKENS | {"cost": 0.5}))
    gateway.on(Say("Yes.", usage=None), model="beta")

    assert (await user.ask())["usage"]["cost_usd"] is None


def wrapped(**metadata):
    return {"error": {"message": "Provider returned error", "metadata": metadata}}


@pytest.mark.parametrize(
    ("scripted", "code", "quoted"),
    [
        (
            Fail(400, wrapped(raw='{"error": {"message": "Bad image."}}')),
            "REQUEST_REJECTED",
            "Bad im",
        ),
        (
            Fail(403, wrapped(reasons=["harassment"], flagged_input="Hi")),
            "CONTENT_REFUSED",
            "declin",
        ),
        (
            Fail(422, {"message": {"detail": [{"loc": ["body", "n"], "msg": "Too high"}]}}),
            "REQUEST_REJECTED",
            "body.n: Too high",
        ),
        (
            Raw(
                frame(
                    {
                        "error": {
                            "code": "unprocessable_entity",
                            "provider_code": "content_policy_violation",
                        }
                    }
                )
            ),
            "CONTENT_REFUSED",
            "declined",
        ),
        (Fail(400, {"type": "invalid_model", "message": "No x"}), "MODEL_NOT_FOUND", "No x"),
    ],
)
async def test_an_error_is_named_and_quoted_from_where_it_hides(ask, scripted, code, quoted):
    _, failure = await ask(scripted)

    assert failure.code == code
    assert quoted in failure.message


@pytest.mark.parametrize(
    "detail",
    [
        {"type": "reasoning.encrypted", "data": "x" * 10_000},
        {"type": "reasoning.text", "text": "x" * 10_000},
        {"type": "reasoning.text", "signature": "x" * 10_000, "index": None},
    ],
    ids=["encrypted", "text", "signature"],
)
async def test_endless_reasoning_details_are_cut_off(ask, gateway, detail):
    frames = (delta(reasoning_details=[detail | {f"n{n}": "x" * 5_000}]) for n in range(200))

    reply, failure = await ask(Raw(b"".join(frames), "hang"))

    assert (failure.code, len(gateway.asked)) == ("EMPTY_REPLY", 1)
    assert len(json.dumps(reply.reasoning_details)) < MAX_DETAILS_CHARS + 20_000


SEARCH = delta(
    "tool_calls",
    tool_calls=[{"id": "1", "function": {"name": "internet_search", "arguments": '{"query":"q"}'}}],
)


def text(index, **fields):
    return {"type": "reasoning.text", "index": index, **fields}


@pytest.mark.parametrize(
    ("thinking", "echoed"),
    [
        ([{"reasoning_content": "Hm"}, {"reasoning_content": "m."}], {"reasoning_content": "Hmm."}),
        ([{"reasoning": "Hmm."}], {}),
        ([{"content": [{"type": "thinking", "thinking": [{"type": "text", "text": "Hmm."}]}]}], {}),
        (
            [
                {"reasoning_details": [each]}
                for each in (text(0, text="A"), text(0, text="B", signature="s"), text(1, text="C"))
            ],
            {"reasoning_details": [text(0, text="AB", signature="s"), text(1, text="C")]},
        ),
    ],
    ids=["DeepSeek", "Groq", "Mistral", "OpenRouter"],
)
async def test_reasoning_goes_back_only_in_the_field_that_it_came_in(
    gateway, serve, thinking, echoed
):
    user = await (await serve(TAVILY_API_KEY="key", TAVILY_BASE_URL=gateway.url)).sign_in()
    reply = b"".join(delta(**fields) for fields in thinking) + SEARCH + DONE
    gateway.on(Raw(reply), model="alpha", kind="answer", searched=False)

    run = await user.ask(web_search=True)

    [second] = gateway.calls(searched=True)
    own = second.body["messages"][2]
    assert {name: own[name] for name in own if name.startswith("reasoning")} == echoed
    assert (second.may_search, turn_of(run, "alpha")["adjustments"], codes(run)) == (True, [], [])
