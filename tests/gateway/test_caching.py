"""What each kind of provider is told for its prompt cache, and how the cache's use is billed."""

from dataclasses import replace
from pathlib import Path

import pytest

from roundtable.calls import Breakpoint, Call, Image, Message, Reply, Shape, ToolSpec
from roundtable.gateway.catalog import catalog
from tests.scripted.gateway import MODELS, Fail, Say, ScriptedGateway, plain_reply
from tests.support.site import SEATS

EPHEMERAL = {"cache_control": {"type": "ephemeral"}}
EXPLICIT = {"prompt_cache_breakpoint": {"mode": "explicit"}}
ONLY_MARKS = {"prompt_cache_options": {"mode": "explicit"}}
LISTED = {"prompt": "0.000004", "completion": "0.00002", "input_cache_read": "0.0000004"}
WITH_WRITES = LISTED | {"input_cache_write": "0.000005"}
CALL = Call(
    "alpha",
    (Message("system", "Be right."), Message("user", "File", "Turn", "Task")),
    100,
    cache_key="k",
    breakpoints=(Breakpoint(1), Breakpoint(2)),
)
REPORT = b"The depot shipped more crates to the northern region than was planned.\n" * 300


@pytest.fixture
def provider(env):
    with ScriptedGateway() as scripted:
        env(MY_KEY="secret")
        yield scripted


def configure(provider, kind="openrouter", pricing=WITH_WRITES, more=""):
    """`more` is about the model `alpha`."""
    rows = ({"id": id_, "context_length": 200_000, "pricing": pricing} for id_ in MODELS)
    provider.listing = {"data": [*rows]}
    prefix = catalog().dialects[kind].id_prefix
    table = f'name = "mine"\nkind = "{kind}"\nbase_url = "{provider.url}"\napi_key_env = "MY_KEY"'
    models = (f'[[models]]\nid = "{prefix}{id_}"\nprovider = "mine"\n' for id_ in reversed(MODELS))
    Path("roundtable.toml").write_text(f"[[providers]]\n{table}\n{''.join(models)}{more}")
    return f"{prefix}alpha"


@pytest.fixture
def send(provider, open_router):
    async def send_(call=CALL, **setup):
        model, reply = configure(provider, **setup), Reply()
        await (await open_router()).backend(model).complete(replace(call, model=model), reply)
        return provider.asked[-1], reply

    return send_


def marks_in(asked):
    """By the text of their blocks."""
    lists = (m["content"] for m in asked.body["messages"] if isinstance(m["content"], list))
    blocks = ((b.get("text", "").strip(), b.keys() - {"type", "text"}, b) for c in lists for b in c)
    return {
        text: {key: block[key] for key in keys} for text, keys, block in blocks if text and keys
    }


def fields_of(asked):
    return {name: value for name, value in asked.body.items() if "cache" in name or "sess" in name}


TOLD = {
    "mesh": ({}, EPHEMERAL),
    "openrouter": ({"session_id": "k"} | ONLY_MARKS, EPHEMERAL),
    "openai": ({"prompt_cache_key": "k"} | ONLY_MARKS, EXPLICIT),
    "azure": ({"prompt_cache_key": "k"} | ONLY_MARKS, EXPLICIT),
    "mistral": ({"prompt_cache_key": "k"}, None),
}


@pytest.mark.parametrize("kind", catalog().kinds)
async def test_each_kind_is_told_only_what_it_documents(send, kind):
    fields, mark = TOLD.get(kind, ({}, None))

    asked, _ = await send(kind=kind, more="prompt_usd_per_1m = 4\ncache_write_usd_per_1m = 5")

    assert fields_of(asked) == fields
    assert marks_in(asked) == ({"File": mark, "Turn": mark} if mark else {})
    assert asked.headers.get("x-grok-conv-id") == ("k" if kind == "xai" else None)
    assert asked.prompt == "Be right.\n\nFile\n\nTurn\n\nTask"


# Gemini's price for a write is that of the storage alone, and its cache needs no marks.
@pytest.mark.parametrize("pricing", [LISTED, LISTED | {"input_cache_write": "0.000001"}])
async def test_a_model_whose_cache_is_automatic_gets_plain_messages(send, pricing):
    asked, _ = await send(pricing=pricing)

    assert asked.body["messages"][1]["content"] == "File\n\nTurn\n\nTask"
    assert fields_of(asked) == {"session_id": "k"}


@pytest.mark.parametrize(
    ("more", "marked"),
    [
        ("", ["Turn"]),
        ("structured_output = false", ["File", "Turn"]),
        ("system_prompt = false", ["Turn"]),
    ],
)
async def test_a_prefix_behind_another_schema_is_not_marked(send, more, marked):
    breakpoints = Breakpoint(1, across_shapes=True), Breakpoint(2)

    asked, _ = await send(replace(CALL, shape=Shape("s", {}), breakpoints=breakpoints), more=more)

    assert [*marks_in(asked)] == marked


async def test_a_tool_loop_marks_its_latest_results_and_never_over_four_places(send):
    user = Message("user", "File", "Turn", "Task", images=(Image("image/png", b"png", 9),))
    messages = [CALL.messages[0], user]
    for step in "123":
        messages.append(Message("assistant", fields={"tool_calls": [{"id": step, "function": {}}]}))
        messages += (Message("tool", step + each, fields={"tool_call_id": step}) for each in "ab")

    asked, _ = await send(replace(CALL, messages=tuple(messages), tools=(ToolSpec("t", "", {}),)))

    assert [*marks_in(asked)] == ["Turn", "1b", "2b", "3b"]
    assert (len(asked.images), asked.body["messages"][2]["content"]) == (1, None)


@pytest.mark.parametrize(
    "said", ["Unknown field: session_id", "cache_control: Extra inputs are not permitted", "No."]
)
async def test_a_provider_that_refuses_the_fields_is_served_without_and_that_is_remembered(
    provider, open_router, said
):
    configure(provider)
    provider.on(lambda asked: Fail(400, {"error": {"message": said}}) if fields_of(asked) else None)
    backend, reply = (await open_router()).backend("alpha"), Reply()

    await backend.complete(replace(CALL, shape=Shape("s", {})), reply)
    await backend.complete(CALL, Reply())

    _, again, later = provider.asked
    assert [each.feature for each in reply.adjustments] == ["caching"]
    assert (marks_in(again), marks_in(later), "response_format" in again.body) == ({}, {}, True)


@pytest.mark.parametrize("refused", [["schema"], ["tools"], ["caching", "schema"]])
async def test_caching_is_given_up_only_if_that_helps(provider, open_router, refused):
    fields = {"caching": "session_id", "schema": "response_format", "tools": "tools"}
    configure(provider)
    provider.on(lambda asked: Fail(400) if any(fields[f] in asked.body for f in refused) else None)
    backend, reply = (await open_router()).backend("alpha"), Reply()
    more = {"tools": (ToolSpec("t", "", {}),)} if "tools" in refused else {"shape": Shape("s", {})}

    await backend.complete(replace(CALL, **more), reply)
    await backend.complete(CALL, Reply())

    assert [each.feature for each in reply.adjustments] == refused
    assert [bool(marks_in(each)) for each in provider.asked[-2:]] == ["caching" not in refused] * 2


async def test_a_key_in_a_header_is_dropped_like_one_in_the_body(provider, send):
    provider.on(lambda asked: Fail(400) if "x-grok-conv-id" in asked.headers else None)

    _, reply = await send(kind="xai")

    assert [each.feature for each in reply.adjustments] == ["caching"]


@pytest.mark.parametrize(
    ("more", "micro_usd"),
    [
        ("prompt_usd_per_1m = 0", 0),
        ("prompt_usd_per_1m = 4", 5_000),
        ("prompt_usd_per_1m = 1\ncache_write_usd_per_1m = 2", 2_000),
    ],
)
async def test_another_price_for_input_clears_the_listed_cache_prices(
    provider, send, more, micro_usd
):
    usage = {"prompt_tokens": 1_000, "completion_tokens": 0} | details(cache_write_tokens=1_000)
    provider.on(Say("Yes.", usage=usage))

    _, reply = await send(more=more)

    assert reply.cost_usd == pytest.approx(micro_usd / 1e6)


def details(**tokens):
    return {"prompt_tokens_details": tokens}


MESH = {
    "prompt_usd_per_1m": "4",
    "completion_usd_per_1m": "20",
    "cache_read_input_usd_per_1m": "0.4",
    "cache_write_input_usd_per_1m": "5",
}


@pytest.mark.parametrize(
    ("pricing", "usage", "cached", "micro_usd"),
    [
        (MESH, {}, None, 4_000),
        (MESH, details(cached_tokens=0), 0, 4_000),
        (MESH, details(cached_tokens=600, cache_write_tokens=300), 600, 240 + 1_500 + 400),
        (WITH_WRITES, details(cached_tokens=600, cache_write_tokens=300), 600, 240 + 1_500 + 400),
        (LISTED, {"prompt_cache_hit_tokens": 500}, 500, 200 + 2_000),
        (LISTED, details(cache_write_tokens=1_000), None, 4_000),
        ({"prompt": "0.000004", "completion": "0"}, details(cached_tokens=600), 600, 4_000),
        (MESH, details(cached_tokens=5_000, cache_write_tokens=5_000), 1_000, 400),
        (MESH, details(cached_tokens=-5, cache_write_tokens="many"), None, 4_000),
        (MESH, details(cached_tokens=600) | {"cost": 0.007}, 600, 7_000),
    ],
)
async def test_what_the_cache_read_and_wrote_is_priced(
    provider, send, pricing, usage, cached, micro_usd
):
    provider.on(Say("Yes.", usage={"prompt_tokens": 1_000, "completion_tokens": 0} | usage))

    _, reply = await send(pricing=pricing)

    assert (reply.cached_tokens, reply.cost_usd) == (cached, pytest.approx(micro_usd / 1e6))


def stored_by(asked):
    """The prompt's blocks up to each of its marks."""
    blocks = asked.body["messages"][1]["content"]
    ends = (end for end, block in enumerate(blocks, 1) if "cache_control" in block)
    return [tuple(block["text"] for block in blocks[:end]) for end in ends]


async def test_each_round_reads_what_the_last_one_stored_and_the_trace_is_what_was_sent(
    provider, serve
):
    def with_a_cache(asked):
        *earlier, _ = provider.calls(model=asked.model)
        stored = {prefix for each in earlier for prefix in stored_by(each)}
        read = max((len("".join(each)) for each in stored & {*stored_by(asked)}), default=0)
        usage = {"prompt_tokens": len(asked.prompt) // 4, "completion_tokens": 20}
        return replace(plain_reply(asked), usage=usage | details(cached_tokens=read // 4))

    configure(provider, "mesh")
    provider.on(with_a_cache)
    user = await (await serve()).sign_in()
    chat = await user.chat("regular")
    file = await user.attach(chat, "report.txt", REPORT)

    run = await user.ask(chat=chat, attachment_ids=[file["id"]], rounds=2)

    first, second, last = map(stored_by, provider.calls(model="beta"))
    assert (len(second), [*first, *last]) == (2, second)
    assert not provider.calls(kind="compare")
    numbered = [(n, call) for n, call in enumerate(run["calls"]) if call["model"] == "beta"]
    cached = [call["cached_tokens"] for _, call in numbered]
    assert 0 == cached[0] < len(REPORT) // 4 < cached[1] < cached[2]
    trace = await user.get(f"/runs/{run['id']}/calls/{numbered[-1][0]}")
    traced = "\n\n".join(message["content"] for message in trace["messages"])
    assert traced == provider.calls(model="beta")[-1].prompt


async def test_the_estimate_and_the_cap_allow_for_the_surcharge_on_writes(provider, serve):
    """The provider charges for storing every prompt whole."""

    def at_its_dearest(asked):
        prompt = len(asked.prompt) // 4
        usage = {"prompt_tokens": prompt, "completion_tokens": asked.body["max_tokens"]}
        return replace(plain_reply(asked), usage=usage | details(cache_write_tokens=prompt))

    dear = "prompt_usd_per_1m = 1\ncompletion_usd_per_1m = 1\ncache_write_usd_per_1m = 50\n"
    configure(provider, pricing=LISTED, more=dear)
    provider.on(at_its_dearest)
    user = await (await serve()).sign_in()
    chat = await user.chat("regular")
    asked = {"attachment_ids": [(await user.attach(chat, "a.txt", REPORT))["id"]], "rounds": 3}
    body = {"question": "Which?", "models": SEATS, "chat_id": chat["id"], **asked}
    estimate = await user.call("POST", "/estimate", body)
    cap = estimate["least_cap_usd"] * 1.5

    capped = await user.ask(chat=chat, max_cost_usd=cap, **asked)

    assert capped["status"] == "completed"
    assert cap / 4 < capped["usage"]["cost_usd"] <= cap < estimate["cost_usd"]["high"]
