from pathlib import Path

import pytest

from tests.scripted.gateway import Fail, Raw, Say, ScriptedGateway, frame
from tests.support.site import all_have_text, codes, eventually, turn_of

MODELS = GPT, CLAUDE, GROK = ["openai/gpt-5.5", "anthropic/claude-sonnet-5", "x-ai/grok-4.5"]
META = frame({"comparison_id": "c", "models": MODELS}, "meta")


def chunk(model, text):
    return frame({"model": model, "delta": text, "finish_reason": None}, "model_chunk")


def done(model, error=None):
    usage = {"prompt_tokens": 10, "completion_tokens": 2}
    data = {"model": model, "finish_reason": "stop", "usage": usage, "error": error}
    return frame(data, "model_stream_done")


BEGUN = META + b"".join(chunk(model, "Compared ") for model in MODELS)
WHOLE = (
    BEGUN + b"".join(chunk(model, "答え.") + done(model) for model in MODELS) + frame({}, "done")
)


@pytest.fixture
def mesh(env):
    with ScriptedGateway(MODELS) as scripted:
        config = f'[[providers]]\nname = "mesh"\nkind = "mesh"\nbase_url = "{scripted.url}"'
        Path("roundtable.toml").write_text(config)
        env(MESH_API_KEY="rsk_test")
        scripted.on(Raw(WHOLE), kind="compare")
        yield scripted


@pytest.mark.parametrize("mode", ["regular", "auditable"])
async def test_round_zero_is_one_request(mesh, serve, mode):
    user = await (await serve()).sign_in()

    run = await user.ask(models=MODELS, mode=mode)

    [compare] = mesh.calls(kind="compare")
    assert sorted(compare.body["models"]) == sorted(MODELS)
    assert (compare.body["skip_comparison"], compare.body["stream"]) == (True, True)
    assert not mesh.calls(kind="answer")
    assert {turn["text"] for turn in run["turns"][:3]} == {"Compared 答え."}
    assert (run["status"], run["usage"]["hits"]) == ("completed", 7 + (mode == "auditable"))
    call = next(call for call in run["calls"] if call["model"] == GPT)
    assert (call["answered_by"], call["prompt_tokens"], call["cost_usd"]) == (GPT, 10, 0.00011)


@pytest.mark.parametrize(
    ("models", "setting"), [([GPT, GPT, GROK], "on"), (MODELS, "off")], ids=["repeat", "off"]
)
async def test_compare_is_not_used_for_a_repeated_model_or_when_off(mesh, serve, models, setting):
    user = await (await serve(ROUNDTABLE_MESH_COMPARE=setting)).sign_in()

    await user.ask(models=models)

    assert (len(mesh.calls(kind="compare")), len(mesh.calls(kind="answer"))) == (0, 3)


@pytest.mark.parametrize(
    ("scripted", "asked_alone"),
    [
        (Raw(BEGUN + done(GPT) + done(CLAUDE, "upstream_error") + done(GROK)), [CLAUDE]),
        (Raw(BEGUN + done(GPT), "cut"), [CLAUDE, GROK]),
        (Raw(BEGUN + done(GPT), "hang"), [CLAUDE, GROK]),
        (Raw(META), MODELS),
        (Raw(META + frame({"error": {"code": "all_models_failed"}})), MODELS),
        (Fail(502, {"detail": {"error": {"code": "all_models_failed"}}}), MODELS),
    ],
)
async def test_a_seat_that_compare_fails_gets_a_chat_completion(mesh, serve, scripted, asked_alone):
    mesh.on(scripted, kind="compare", times=1)
    user = await (await serve(ROUNDTABLE_IDLE_TIMEOUT=5)).sign_in()

    run = await user.ask(models=MODELS)
    await user.ask(models=MODELS)

    assert sorted(asked.model for asked in mesh.calls(kind="answer")) == sorted(asked_alone)
    assert all(turn_of(run, model)["text"].startswith("Use PostgreSQL") for model in asked_alone)
    assert (run["notices"], run["usage"]["hits"]) == ([], 7)
    assert len(mesh.calls(kind="compare")) == 2


@pytest.mark.parametrize(
    "scripted",
    [
        Raw(META + frame({"model": GPT, "delta": {"content": "Hi"}}, "model_chunk")),
        Raw(META + frame({"name": GPT, "delta": "Hi"}, "model_chunk")),
        Raw(META + frame({"text": "Hi"}, "token") + frame({}, "done")),
        Raw(BEGUN + frame({"model": GPT}, "model_finished") + frame({}, "done")),
        Raw(META + frame({"text": "Hi"}, "token"), "cut"),
        Raw(BEGUN + b"data: not json\n\n"),
        Raw(b'{"results": []}', content_type="application/json"),
    ],
)
async def test_an_unreadable_stream_switches_compare_off(mesh, serve, caplog, scripted):
    mesh.on(scripted, kind="compare")
    user = await (await serve()).sign_in()

    first, second = await user.ask(models=MODELS), await user.ask(models=MODELS)

    assert (first["status"], codes(first), codes(second)) == ("completed", ["COMPARE_OFF"], [])
    assert (len(mesh.calls(kind="compare")), len(mesh.calls(kind="answer"))) == (1, 6)
    assert [record.levelname for record in caplog.records if "Compare" in record.message] == [
        "WARNING"
    ]


async def test_a_failed_compare_attempt_is_still_counted(mesh, serve):
    mesh.on(Say("Alone.", usage={"prompt_tokens": 9_000, "completion_tokens": 20}))
    mesh.on(Raw(BEGUN + done(GPT, "upstream_error") + done(CLAUDE) + done(GROK)), kind="compare")
    user = await (await serve()).sign_in()

    run = await user.ask(models=MODELS)

    call = next(call for call in run["calls"] if call["model"] == GPT)
    assert (call["prompt_tokens"], call["completion_tokens"]) == (10 + 9_000, 2 + 20)


async def test_stop_closes_the_compare_stream(mesh, serve):
    mesh.on(Raw(BEGUN, "hang"), kind="compare")
    user = await (await serve()).sign_in()
    run = await user.once(await user.start(models=MODELS), all_have_text)

    stopped = await user.call("POST", f"/runs/{run['id']}/stop")

    assert {(turn["status"], turn["text"]) for turn in stopped["turns"]} == {
        ("stopped", "Compared")
    }
    await eventually(mesh.asked[0].hung_up.is_set)
    assert len(mesh.asked) == 1


async def test_a_guests_seats_that_need_a_low_effort_are_asked_alone(mesh, serve):
    run = await (await serve()).guest.ask(models=MODELS)

    assert (run["status"], run["notices"], mesh.calls(kind="compare")) == ("completed", [], [])
    assert len(mesh.calls(kind="answer")) == 3
