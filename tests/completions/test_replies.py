import json

import openai
import pytest
from openai.types import Model
from openai.types.chat import ChatCompletion, ChatCompletionChunk

from roundtable.completions.reply import reply_of
from roundtable.gateway.offer import SMALL_MODELS
from roundtable_schemas import models
from roundtable_schemas.runs import Run
from tests.completions.asking import AUDITABLE, ask, only_run, streamed_text, text_of
from tests.scripted.gateway import Fail, Raw, Say, delta

KEY = {"Idempotency-Key": "once"}


async def test_the_models_are_the_modes_and_the_templates(client, user):
    listed = [Model.model_validate(each.to_dict()).id async for each in client.models.list()]
    templates = [f"roundtable/{each['id']}" for each in (await user.get("/templates"))["items"]]

    assert listed == ["roundtable/regular", AUDITABLE, *templates]
    assert (await client.models.retrieve(AUDITABLE)).id == AUDITABLE
    with pytest.raises(openai.NotFoundError, match="roundtable/code-review"):
        await client.models.retrieve("roundtable/other")

    await ask(
        client, model="roundtable/code-review", extra_body={"roundtable": {"mode": "regular"}}
    )
    run = await only_run(user)
    assert (run["template"]["id"], run["mode"], run["origin"]) == ("code-review", "regular", "api")


async def test_a_conclusion_comes_with_warnings_a_link_and_all_usage(client, site, user, gateway):
    gateway.on(Fail(402), model="delta")
    gateway.on(Say("Use **this**:\n\n```sql\nSELECT 1", finish="length"), kind="conclusion")
    options = {"models": ["alpha", "beta", "delta"], "rounds": 2}

    reply = await ask(client, extra_body={"roundtable": options})

    ChatCompletion.model_validate(reply.to_dict())
    run, text = await only_run(user), text_of(reply)
    assert (run["rounds"], [seat["model"] for seat in run["seats"]]) == (2, options["models"])
    assert text.startswith("Use **this**:\n\n```sql\nSELECT 1\n```\n\n**Warning:** Seat C (delta)")
    assert text.endswith(f"[Saved chat]({site.url}/chat/{run['chat_id']})")
    assert reply.choices[0].finish_reason == "length"
    assert reply.usage.completion_tokens == 20 * 7
    assert reply.usage.total_tokens == run["usage"]["prompt_tokens"] + 20 * 7

    small = models.Model(id="beta", name="Beta", vendor="", provider="local", small=True)
    assert SMALL_MODELS not in text
    assert SMALL_MODELS in await reply_of(Run.model_validate(run), [small], site.url)


async def test_a_brief_has_its_quotes(client):
    text = text_of(await ask(client, model=AUDITABLE))

    assert "Use PostgreSQL.\u00a0[1]" in text
    assert "T1.1 · Seat A · " in text
    assert "> Use PostgreSQL." in text


async def test_the_sources_that_a_conclusion_cites_are_quoted(gateway, serve, connect):
    site = await serve(TAVILY_API_KEY="tvly-test", TAVILY_BASE_URL=gateway.url)
    gateway.on(Say(searches=("databases",)), kind="answer", searched=False)
    gateway.on(
        lambda asked: Say(f"So it is [{min(asked.source_passages)}]."), kind="answer", searched=True
    )
    gateway.on(Say("It is so [S1.1], or so [S9.9]."), kind="conclusion")
    user = await site.sign_in()

    text = text_of(await ask(connect(site, user), web_search_options={}))

    source = (await only_run(user))["sources"][0]
    assert source["url"] in text
    assert source["passages"][0]["text"] in text
    assert "S9.9" in text.partition("**Warning:**")[2]


async def test_a_stream_equals_the_reply_though_an_organizer_breaks_off(gateway, serve, connect):
    site = await serve(ROUNDTABLE_ORGANIZER="delta,epsilon")
    client = connect(site, await site.sign_in())
    gateway.on(Raw(delta(content="Half a thought")), kind="conclusion", model="delta")
    gateway.on(Say("Whole\u2028thought. " * 400, chunk=999), kind="conclusion", model="epsilon")

    usage = {"include_usage": True}
    stream = await ask(client, stream=True, stream_options=usage, extra_headers=KEY)
    chunks = [ChatCompletionChunk.model_validate(each.to_dict()) async for each in stream]
    whole = await ask(client, extra_headers=KEY)

    assert streamed_text(chunks) == text_of(whole)
    assert text_of(whole).startswith("Whole\u2028thought.")
    assert "Half a thought" not in text_of(whole)
    assert (chunks[-1].choices, chunks[-1].usage) == ([], whole.usage)
    assert chunks[-2].choices[0].finish_reason == "stop"
    assert {each.id for each in chunks} == {whole.id}


async def test_a_quiet_stream_gets_progress_and_chunks_with_no_content(site, user, held):
    body = {"model": "roundtable/regular", "stream": True}
    body["messages"] = [{"role": "user", "content": "Which?"}]
    url, frames = f"{site.url}/v1/chat/completions", []

    async with site.http.stream("POST", url, json=body, headers=user.headers) as response:
        async for line in response.aiter_lines():
            frames += [line.removeprefix("data: ")] * bool(line)
            is_concluding = any("onclusion" in each for each in frames)
            if is_concluding and all('"delta": {}' in each for each in frames[-3:]):
                held.set()

    assert response.headers["x-accel-buffering"] == "no"
    assert "content-encoding" not in response.headers
    assert frames.pop() == "[DONE]"
    assert not any("usage" in json.loads(each) for each in frames)
    deltas = [json.loads(each)["choices"][0]["delta"] for each in frames]
    assert "".join(each.get("content", "") for each in deltas).startswith("Use PostgreSQL.\n")


async def test_the_clients_own_helper_gathers_a_stream(client):
    messages = [{"role": "user", "content": "Which?"}]
    async with client.chat.completions.stream(model=AUDITABLE, messages=messages) as stream:
        message = (await stream.get_final_completion()).choices[0].message

    assert (message.role, "Use PostgreSQL." in message.content) == ("assistant", True)


async def test_a_failed_run_is_an_error_and_in_a_stream_a_frame(client, gateway):
    gateway.on(Fail(402))

    with pytest.raises(openai.InternalServerError) as whole:
        await ask(client)
    stream = await ask(client, stream=True)
    with pytest.raises(openai.APIError) as streamed:
        [each async for each in stream]

    assert whole.value.status_code == 502
    for error in (whole.value, streamed.value):
        assert (error.code, error.type) == ("too_few_answers", "server_error")
        assert "/chat/" in error.message
