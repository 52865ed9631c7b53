"""A provider refuses one part of a request, and is asked again without it."""

from dataclasses import replace
from pathlib import Path

import pytest

from roundtable.calls import Call, CallFailed, Image, Message, Reply, Shape
from roundtable.gateway import lessons
from roundtable.tools.search import WebSearch
from tests.scripted.gateway import Fail, Raw, Say, delta, frame
from tests.support.site import turn_of

CALL = Call(
    "alpha",
    (Message("system", "Be brief."), Message("user", "Hi")),
    2_000,
    Shape("brief", {}),
    (WebSearch.spec,),
    reasoning_tokens=6_000,
)


def refusal(message, status=400, **fields):
    return Fail(status, {"error": {"message": message, **fields}})


def in_band(code, message="The upstream refused the request."):
    return Raw(frame({"error": {"code": code, "message": message}}))


def features(reply):
    return [each.feature for each in reply.adjustments]


@pytest.fixture
async def router(gateway, open_router):
    Path("roundtable.toml").write_text('[[models]]\nid = "alpha"\nreasoning = true')
    return await open_router()


async def answer(router, call=CALL):
    await router.backend(call.model).complete(call, reply := Reply())
    return reply


EXTRA_INPUT = {"type": "extra_forbidden", "loc": ["body", "stream_options"], "msg": "Not permitted"}


@pytest.mark.parametrize(
    ("field", "scripted", "feature"),
    [
        ("response_format", in_band("unprocessable_entity"), "schema"),
        ("response_format", in_band("validation_error"), "schema"),
        ("response_format", in_band("invalid_request"), "schema"),
        ("response_format", refusal("No.", param="response_format"), "schema"),
        ("tools", in_band("unprocessable_entity", "Tool use is not supported."), "tools"),
        ("tools", refusal("No endpoints found that support tool use.", 404), "tools"),
        ("tools", refusal("tools param requires --jinja flag", 500), "tools"),
        ("stream_options", Fail(422, {"message": {"detail": [EXTRA_INPUT]}}), "stream_options"),
        ("reasoning_effort", refusal("No parameter reasoningEffort."), "reasoning_effort"),
        ("max_tokens", refusal("Use 'max_completion_tokens' instead."), "max_tokens"),
    ],
)
async def test_a_refused_feature_is_dropped_shown_and_remembered(
    router, gateway, field, scripted, feature
):
    gateway.on(lambda asked: scripted if field in asked.body else None)

    first, second = await answer(router), await answer(router)
    await answer(router, replace(CALL, model="beta", shape=None, tools=()))

    refused, taken, remembered, other_model = (asked.body for asked in gateway.asked[:4])
    assert refused.keys() - taken.keys() == {field}
    assert (remembered, features(first), features(second)) == (taken, [feature], [feature])
    assert "PostgreSQL" in first.text
    assert {"stream_options", "max_tokens"} <= other_model.keys()


async def test_a_refused_system_message_goes_into_the_question(router, gateway):
    gateway.on(refusal("'messages[0].role' does not support 'system' with this model."), times=1)

    reply = await answer(router)

    assert gateway.asked[1].body["messages"] == [{"role": "user", "content": "Be brief.\n\nHi"}]
    assert [message.role for message in reply.prompt] == ["user"]


async def test_reasoning_is_switched_off_only_beside_the_tools_that_refuse_it(router, gateway):
    words = "Function tools with reasoning_effort are not supported. Set it to 'none'."
    gateway.on(refusal(words), times=1)

    await answer(router)
    await answer(router, replace(CALL, tools=()))

    efforts = [(asked.may_search, asked.body["reasoning_effort"]) for asked in gateway.asked]
    assert efforts == [(True, "low"), (True, "none"), (False, "low")]


async def test_only_the_guess_that_helped_is_remembered(router, gateway):
    gateway.on(in_band("unprocessable_entity"), may_search=True)

    first, second = await answer(router), await answer(router)

    assert features(first) == ["reasoning_effort", "schema", "tools"]
    assert (features(second), len(gateway.asked)) == (["tools"], 5)


async def test_a_request_that_fails_in_every_form_ends_and_teaches_nothing(router, gateway):
    everything = "stream_options, tools, schema, reasoning_effort, system message, max_tokens"
    gateway.on(refusal(everything), times=8)

    with pytest.raises(CallFailed, match="rejected the request"):
        await answer(router)

    assert len({str(asked.body) for asked in gateway.asked}) == len(gateway.asked) == 8
    assert features(await answer(router)) == []


@pytest.mark.parametrize(
    ("words", "feature"),
    [
        ("Failed to call a function. Please adjust your prompt.", "tools"),
        ("Failed to generate a tool call. See failed_generation.", "tools"),
        ("`inputs` tokens + `max_new_tokens` must be <= 32769. Given: 31500 and 8000", "cap"),
    ],
)
async def test_what_one_prompt_caused_is_not_remembered_for_others(router, gateway, words, feature):
    gateway.on(refusal(words), times=1)

    assert [features(await answer(router)) for _ in range(2)] == [[feature], []]


async def test_a_failure_after_only_encrypted_reasoning_is_tried_again(router, gateway):
    fragment = delta(reasoning_details=[{"type": "reasoning.encrypted", "data": "x"}])
    gateway.on(Raw(fragment + in_band(502).content), times=1)

    assert "PostgreSQL" in (await answer(router)).text


async def test_a_quoted_refusal_does_not_name_the_operators_account(ask):
    _, failure = await ask(refusal("No plan for organization `org_01abc` here.", 403))

    assert failure.message.endswith("“No plan for organization `[account]` here.”")


async def test_a_refusal_is_forgotten_in_time(router, gateway, monkeypatch):
    monkeypatch.setattr(lessons, "REMEMBER_SECONDS", -1)
    gateway.on(refusal("No schema."), times=1)

    assert [features(await answer(router)) for _ in range(2)] == [["schema"], []]


async def test_nothing_is_asked_again_once_text_has_been_shown(router, gateway):
    gateway.on(Raw(delta(content="Use Postg") + in_band("unprocessable_entity").content))

    with pytest.raises(CallFailed, match="rejected the request"):
        await router.backend(CALL.model).complete(CALL, reply := Reply())

    assert (reply.text, len(gateway.asked)) == ("Use Postg", 1)


@pytest.mark.parametrize(
    ("scripted", "cap"),
    [
        (refusal("You requested up to 8000 tokens, but can only afford 4000.", 402), 3_600),
        (refusal("Limit 6000, Requested 8050, reduce it.", 413, code="rate_limit_exceeded"), 5_950),
        (refusal("The valid range of max_tokens is [1, 4096]"), 4_096),
        (refusal("max_tokens is too large: 8000. gpt-4-1106 supports at most 4,096."), 4_096),
        (refusal("The maximum context length is 5000 tokens. You requested 8100 tokens."), 4_900),
        (refusal("max_tokens is too large."), 2_000),
    ],
)
async def test_a_refused_cap_is_lowered_to_what_fits(router, gateway, scripted, cap):
    gateway.on(lambda asked: scripted if asked.body["max_tokens"] > cap + 100 else None)

    reply = await answer(router)
    await answer(router)

    first, second, third = (asked.body["max_tokens"] for asked in gateway.asked)
    assert (first, second, features(reply)) == (8_000, cap, ["cap"])
    assert third <= cap + 100
    assert f"{cap:,} tokens" in reply.adjustments[0].message


@pytest.mark.parametrize(
    ("scripted", "code"),
    [
        (refusal("You can only afford 12.", 402), "NO_CREDIT"),
        (refusal("Limit 6000, Requested 20000", 413), "CONTEXT_LIMIT_EXCEEDED"),
    ],
)
async def test_a_cap_too_low_for_any_answer_is_not_tried(router, gateway, scripted, code):
    gateway.on(scripted)

    with pytest.raises(CallFailed) as raised:
        await answer(router)

    assert (raised.value.failure.code, len(gateway.asked)) == (code, 1)


@pytest.mark.parametrize(
    "said",
    [
        "7 images provided, but the model supports a maximum of 5 images.",
        "At most 5 image(s) may be provided in one request.",
        "Image count 7 exceeds limit 5 per request.",
        "Too many images in request. Max is 5, of up to 6 MB.",
    ],
)
async def test_a_provider_that_takes_fewer_images_gets_the_first(router, gateway, said):
    images = tuple(Image("image/png", bytes([number]), 300) for number in range(7))
    gateway.on(lambda asked: refusal(said) if len(asked.images) > 5 else Say("Seen."))

    reply = await answer(router, replace(CALL, messages=(Message("user", "Hi", images=images),)))

    assert (reply.text, features(reply)) == ("Seen.", ["images"])
    assert gateway.asked[1].images == [each.data_url for each in images[:5]]


async def test_an_image_that_cannot_be_read_is_no_limit_on_their_number(router, gateway):
    images = (Image("image/png", b"", 300),) * 3
    gateway.on(refusal("Could not process one of the images (index 1)."))

    with pytest.raises(CallFailed):
        await answer(router, replace(CALL, messages=(Message("user", "Hi", images=images),)))

    assert {len(asked.images) for asked in gateway.asked} == {3}


def spent(tokens):
    return {"prompt_tokens": 10, "completion_tokens": tokens, "cost": tokens / 1e6}


@pytest.mark.parametrize("reasoning", ["Hmm.", ""], ids=["shown", "hidden"])
async def test_a_reply_that_is_all_reasoning_is_asked_for_once_more_at_no_extra_hit(
    site, gateway, reasoning
):
    gateway.on(Say("Use PostgreSQL.", usage=spent(500)), model="alpha", kind="answer")
    gateway.on(Say("", reasoning, "length", usage=spent(2_000)), model="alpha", times=1)

    run = await site.guest.ask()

    turn, [call] = turn_of(run, "alpha"), [c for c in run["calls"] if c["turn_id"] == "T1"]
    assert (turn["text"], turn["reasoning"], turn["cut_off"]) == ("Use PostgreSQL.", "", False)
    assert [each["feature"] for each in turn["adjustments"]] == ["reasoning"]
    assert (run["usage"]["hits"], call["completion_tokens"]) == (7, 2_500)
    assert call["cost_usd"] == pytest.approx(0.0025)
    sent = [
        (a.body["max_tokens"], a.body.get("reasoning_effort")) for a in gateway.calls(model="alpha")
    ]
    assert sent == [(2_000, None), (14_000, "low"), (8_000, "low"), (8_000, "low")]
    assert {asked.body["max_tokens"] for asked in gateway.calls(model="beta")} == {2_000}


async def test_a_model_that_only_ever_reasons_is_billed_twice_at_most(router, gateway):
    gateway.on(Say("", "Hmm.", "length"))
    gateway.on(lambda asked: refusal("No schema.") if len(gateway.asked) == 2 else None)

    with pytest.raises(CallFailed, match="empty answer"):
        await answer(router)

    assert [asked.body["max_tokens"] for asked in gateway.asked] == [8_000, 14_000, 14_000]


@pytest.mark.parametrize(
    ("signed_in", "variables", "cap", "effort"),
    [
        (False, {}, 2_000 + 6_000, "low"),
        (True, {}, 8_192 + 25_000, None),
        (False, {"ROUNDTABLE_GUEST_MAX_REASONING_TOKENS": 0}, 2_000, "low"),
        (False, {"ROUNDTABLE_MAX_REASONING_TOKENS": 1_000}, 3_000, "low"),
    ],
)
async def test_reasoning_has_a_budget_of_its_own(gateway, serve, signed_in, variables, cap, effort):
    Path("roundtable.toml").write_text('[[models]]\nid = "alpha"\nreasoning = true')
    site = await serve(**variables)

    await (await site.sign_in() if signed_in else site.guest).ask()

    [asked] = gateway.calls(model="alpha", kind="answer")
    assert (asked.body["max_tokens"], asked.body.get("reasoning_effort")) == (cap, effort)


async def test_a_model_of_unknown_window_has_room_to_reason(gateway, serve):
    gateway.listing = {"data": [{"id": "alpha"}]}
    gateway.on(lambda a: Say("", "Hmm.", "length") if a.body["max_tokens"] < 7_000 else None)

    run = await (await serve()).guest.ask(models=["alpha"] * 3)

    assert [turn["status"] for turn in run["turns"]] == ["completed"] * 6
    assert (run["status"], run["usage"]["hits"]) == ("completed", 7)


@pytest.mark.parametrize("model", ["alpha", "beta"], ids=["declared", "seen to reason"])
async def test_an_answer_cannot_take_the_room_that_is_meant_for_reasoning(router, gateway, model):
    gateway.on(Say("word " * 8_000, chunk=1_000))
    gateway.on(Say("<think>Hm.</think>Yes."), times=1)
    await answer(router, replace(CALL, model=model))

    reply = await answer(router, replace(CALL, model=model))

    assert (len(reply.text), reply.cut_off) == (12_000, True)
