import asyncio

import openai
import pytest

from roundtable.completions.bounds import MAX_MESSAGES, MAX_VALUES
from roundtable_schemas import limits
from tests.completions.asking import REGULAR, ask, chats_of, said, text_of
from tests.support.site import eventually

BODY = {"model": REGULAR, "messages": [said("Which?")]}
TOOL = {"type": "function", "function": {"name": "look", "parameters": {}}}
UNSUPPORTED, INVALID = "unsupported_parameter", "invalid_request"
TOO_LONG = "context_length_exceeded"


def before(*history):
    return {"messages": [*history, said("Which?")]}


REFUSED = [
    ({"n": 2}, "n", UNSUPPORTED),
    ({"tools": [TOOL], "tool_choice": "required"}, "tool_choice", UNSUPPORTED),
    ({"tools": [TOOL], "tool_choice": TOOL}, "tool_choice", UNSUPPORTED),
    ({"function_call": {"name": "look"}}, "function_call", UNSUPPORTED),
    ({"response_format": {"type": "json_object"}}, "response_format", UNSUPPORTED),
    ({"logprobs": True}, "logprobs", UNSUPPORTED),
    ({"top_logprobs": 2}, "top_logprobs", UNSUPPORTED),
    ({"modalities": ["text", "audio"]}, "modalities", UNSUPPORTED),
    ({"audio": {"voice": "ash"}}, "audio", UNSUPPORTED),
    ({"moderation": {"model": "any"}}, "moderation", UNSUPPORTED),
    (before(said([{"type": "image_url"}])), "messages[0].content[0].type", UNSUPPORTED),
    (before(said("4", "tool")), "messages[0].role", UNSUPPORTED),
    (before({"role": "assistant", "tool_calls": [TOOL]}), "messages[0].tool_calls", UNSUPPORTED),
    ({"messages": [said("Which?"), said("Use", "assistant")]}, "messages[1]", UNSUPPORTED),
    ({"model": None}, "model", INVALID),
    ({"messages": "Which?"}, "messages", INVALID),
    ({"messages": [said("Be brief.", "system")]}, "messages", INVALID),
    ({"messages": [said("Which?"), said(" ")]}, "messages", INVALID),
    ({"messages": [said("\u200b")]}, "messages", INVALID),
    (before("Hello"), "messages[0]", INVALID),
    (before(said("Hello", ["user"])), "messages[0].role", INVALID),
    (before(said(4)), "messages[0].content", INVALID),
    (before(said([{"type": "text"}])), "messages[0].content[0].text", INVALID),
    ({"stream": "yes"}, "stream", INVALID),
    ({"roundtable": {"pause": True}}, "roundtable.pause", INVALID),
    ({"roundtable": {"mode": "auditable"}}, "roundtable.mode", INVALID),
    ({"roundtable": {"rounds": 9}}, "roundtable.rounds", INVALID),
    ({"roundtable": {"models": ["alpha"]}}, "roundtable.models", INVALID),
    ({"roundtable": {"models": ["alpha", "omega"]}}, "roundtable.models", "unknown_model"),
    ({"roundtable": {"max_cost_usd": 1}}, "roundtable.max_cost_usd", "unpriced_model"),
    ({"metadata": [0] * MAX_VALUES}, None, INVALID),
    ({"messages": [said("x" * (limits.MAX_QUESTION_CHARS + 1))]}, "messages", TOO_LONG),
    (before(said("x" * limits.MAX_QUESTION_CHARS)), "messages", TOO_LONG),
    (before(*[said("x")] * MAX_MESSAGES), "messages", TOO_LONG),
    (before(said("Some words. " * 7_000)), "messages", TOO_LONG),
]


def error_in(response):
    assert response.headers["content-type"] == "application/json"
    error = response.json()["error"]
    assert error.keys() == {"message", "type", "param", "code"}
    assert error["message"]
    return response.status_code, error["param"], error["code"]


async def test_what_a_council_cannot_do_is_refused_by_name_and_saves_nothing(gateway, serve):
    for model in gateway.listing["data"]:
        model["context_length"] = 16_000
    site = await serve()
    user, url = await site.sign_in(), f"{site.url}/v1/chat/completions"

    for fields, param, code in REFUSED:
        response = await user.send("POST", url, BODY | {"stream": True} | fields)
        assert error_in(response) == (400, param, code), response.text

    assert (await chats_of(user), gateway.asked) == ([], [])


async def test_what_is_harmless_is_ignored(client, site, user):
    harmless = {"temperature": 0, "seed": 1, "n": 1, "max_tokens": 1, "stop": ["council"]}
    harmless |= {"tools": [TOOL] * 100, "logprobs": False, "response_format": {"type": "text"}}
    harmless |= {"tool_choice": "auto", "audio": None, "new": {"a": 1}, "roundtable": None}
    half_an_emoji = before(said("\ud83d"), said(None, "assistant"))

    assert "No disagreement is left." in text_of(await ask(client, extra_body=harmless))
    await user.call("POST", f"{site.url}/v1/chat/completions", BODY | half_an_emoji)


async def test_every_error_under_v1_has_the_same_shape(site, user):
    async def error(method="POST", path="/chat/completions", body=None, sender=user, **options):
        status, _, code = error_in(
            await sender.send(method, f"{site.url}/v1{path}", body, **options)
        )
        return status, code

    assert await error(body=BODY, sender=site.guest) == (401, "invalid_api_key")
    assert await error("GET", "/models", sender=site.guest) == (401, "invalid_api_key")
    assert await error(headers={"Authorization": "Bearer no"}) == (401, "invalid_api_key")
    assert await error(body=BODY, headers={"Host": "other.example"}) == (400, "unknown_host")
    assert await error(body=BODY | {"model": "gpt\ud83d"}) == (404, "model_not_found")
    assert await error(headers={"Cookie": "x" * 40_000}) == (431, "headers_too_large")
    assert await error(content=b"{") == (400, "invalid_json")
    assert await error(body=[]) == (400, INVALID)
    assert await error(body=BODY, headers={"Idempotency-Key": "k" * 201}) == (400, INVALID)
    assert await error(content=b" " * (limits.MAX_BODY_BYTES + 1)) == (413, "body_too_large")
    assert await error("GET") == (405, "method_not_allowed")
    for method, path in [
        ("GET", ""),
        ("GET", "/files"),
        ("POST", "/responses"),
        ("GET", "/chat/x"),
    ]:
        assert await error(method, path) == (404, "not_found")


async def test_the_limits_of_any_run_hold(serve, connect, gateway, held):
    site = await serve(ROUNDTABLE_MAX_ACTIVE_RUNS_PER_USER=1, ROUNDTABLE_USER_HITS_PER_DAY=14)
    client = connect(site, user := await site.sign_in())
    first = asyncio.create_task(ask(client))
    await eventually(lambda: gateway.calls(kind="conclusion"))

    with pytest.raises(openai.RateLimitError) as busy:
        await ask(client, stream=True)
    held.set()
    await first
    with pytest.raises(openai.RateLimitError) as spent:
        await ask(client, extra_body={"roundtable": {"rounds": 2}})

    assert (busy.value.code, spent.value.code) == ("too_many_active_runs", "insufficient_quota")
    assert busy.value.response.headers["retry-after"] == "10"
    assert spent.value.response.headers["x-should-retry"] == "false"
    assert len(await chats_of(user)) == 1


async def test_a_token_that_is_revoked_meanwhile_gets_no_reply(client, user, held):
    stream = await ask(client, stream=True)
    await user.call("POST", "/auth/logout")

    with pytest.raises(openai.APIError, match="revoked"):
        [each async for each in stream]
