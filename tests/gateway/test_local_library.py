"""Choosing and fetching local models, against a mocked hub."""

import asyncio
import hashlib
import json
from contextlib import aclosing

import httpx
import pytest
import respx

from roundtable.errors import SetupError
from roundtable.gateway.local import choice, library
from roundtable.gateway.local.hub import Hub
from roundtable.gateway.local.library import LocalModel
from roundtable.gateway.local.turnstile import Turnstile
from roundtable.settings import load_settings
from roundtable_schemas.models import Download

WEIGHTS = bytes(range(256)) * 4


@pytest.fixture
def hub(env, closed_port, monkeypatch):
    url = f"http://127.0.0.1:{closed_port}"
    env(HF_ENDPOINT=url, HF_TOKEN="hf_private")
    monkeypatch.setattr("roundtable.gateway.local.hub.RETRY_SECONDS", 0)
    with respx.mock(base_url=url, assert_all_called=False) as mocked:
        yield mocked


def publish(hub, files, repo="acme/Tiny-GGUF"):
    rows = [
        {
            "type": "file",
            "path": path,
            "size": len(data),
            "lfs": {"oid": hashlib.sha256(data).hexdigest()},
        }
        for path, data in files.items()
    ]
    hub.get(f"/api/models/{repo}/tree/main").respond(json=rows)
    return {
        path: hub.get(f"/{repo}/resolve/main/{path}").respond(content=data)
        for path, data in files.items()
    }


async def fetch(name="acme/Tiny-GGUF"):
    settings = load_settings()
    model = LocalModel.named(name, choice.models_dir(settings))
    async with aclosing(Hub(settings)) as client:
        files = await library.files_to_fetch(client, model)
        progress = Download(name=model.name, total_bytes=sum(file.size for file in files))
        return await library.fetch(client, model, files, progress), progress


def breaks_after(data):
    async def stream():
        yield data
        raise httpx.ReadError("cut")

    return httpx.Response(200, content=stream())


@pytest.mark.parametrize(
    ("variant", "fetched"),
    [
        ("", ["tiny-Q4_K_M.gguf"]),
        (":q8_0", ["tiny-Q8_0.gguf"]),
        (":tiny-Q8_0.gguf", ["tiny-Q8_0.gguf"]),
        (":F16", ["big/tiny-F16-00001-of-00002.gguf", "big/tiny-F16-00002-of-00002.gguf"]),
    ],
)
async def test_a_hub_name_picks_one_quantisation_with_all_its_shards(hub, variant, fetched):
    names = ["README.md", "mmproj-F16.gguf", "tiny-Q8_0.gguf", "tiny-Q4_K_M.gguf", "tiny-BF16.gguf"]
    shards = [f"big/tiny-F16-0000{number}-of-00002.gguf" for number in (1, 2)]
    routes = publish(hub, dict.fromkeys(names + shards, WEIGHTS), "acme/Tiny-GGUF")

    gguf, progress = await fetch(f"acme/Tiny-GGUF{variant}")

    assert [path for path, route in routes.items() if route.called] == fetched
    assert (gguf.name, gguf.read_bytes()) == (fetched[0].removeprefix("big/"), WEIGHTS)
    assert progress.done_bytes == progress.total_bytes == library.weights_size(gguf)


async def test_a_download_resumes_after_a_restart_and_then_needs_no_network(hub):
    route = publish(hub, {"tiny.gguf": WEIGHTS})["tiny.gguf"]
    route.side_effect = [breaks_after(WEIGHTS[:300]), httpx.ConnectError, httpx.ConnectError]
    with pytest.raises(SetupError, match="could not be reached"):
        await fetch()

    route.side_effect = [httpx.Response(206, content=WEIGHTS[300:])]
    gguf, _ = await fetch()

    assert route.calls.last.request.headers["range"] == "bytes=300-"
    assert gguf.read_bytes() == WEIGHTS
    requests = hub.calls.call_count
    assert ((await fetch())[0], hub.calls.call_count) == (gguf, requests)


async def test_a_server_that_ignores_the_range_starts_the_file_again(hub):
    route = publish(hub, {"tiny.gguf": WEIGHTS})["tiny.gguf"]
    route.side_effect = [breaks_after(WEIGHTS[:300]), httpx.Response(200, content=WEIGHTS)]

    assert (await fetch())[0].read_bytes() == WEIGHTS


async def test_a_damaged_download_is_not_kept(hub):
    route = publish(hub, {"tiny.gguf": WEIGHTS})["tiny.gguf"]
    route.side_effect = [httpx.Response(200, content=data) for data in (WEIGHTS[::-1], WEIGHTS)]

    with pytest.raises(SetupError, match="arrived damaged"):
        await fetch()
    assert (await fetch())[0].read_bytes() == WEIGHTS


async def test_another_architecture_is_refused_before_its_weights_are_fetched(hub):
    config = json.dumps({"model_type": "qwen3", "vocab_size": 151_936}).encode()
    others = dict.fromkeys(
        ["tokenizer.json", "tokenizer_config.json", "model.safetensors"], WEIGHTS
    )
    routes = publish(hub, {"config.json": config, **others})

    with pytest.raises(SetupError, match="Name a GGUF edition"):
        await fetch()
    assert not routes["model.safetensors"].called


@pytest.mark.parametrize("name", ["missing.gguf", "models/missing.gguf", "../up/there", "llama3"])
async def test_a_name_that_is_neither_file_nor_hub_model_is_explained(hub, name):
    with pytest.raises(SetupError, match="neither a GGUF file nor a hub model"):
        await fetch(name)


async def test_the_default_falls_back_to_smollm2_and_then_says_what_to_do(hub, open_router):
    hub.get(path__startswith="/api/models/").respond(403)
    router = await open_router()

    while (offered := await router.models()).status == "preparing":
        await asyncio.sleep(0.01)

    asked = [call.request.url.path.split("/")[4] for call in hub.calls]
    assert [asked[0][:5], *asked[1:]] == ["Qwen3", "SmolLM2-360M-Instruct"]
    [problem] = offered.problems
    assert (offered.status, problem.code) == ("unavailable", "LOCAL_MODELS_FAILED")
    assert "403" in problem.message
    assert "hf_private" not in offered.model_dump_json()


async def test_without_runtime_or_key_the_product_says_what_to_install_or_set(serve, monkeypatch):
    monkeypatch.setattr(choice, "find_spec", lambda name: None)

    [problem] = (await (await serve()).guest.get("/models"))["problems"]

    assert "OPENROUTER_API_KEY" in problem["remedy"]
    assert '".[local]"' in problem["remedy"]


async def test_one_model_works_at_a_time_on_what_its_context_holds():
    turnstile, inside, batches = Turnstile(), set(), []

    async def call(name, share):
        async with turnstile.admit(name[0], share):
            inside.add(name)
            await asyncio.sleep(0)
            batches.append(sorted(inside))
            await asyncio.sleep(0)
            inside.remove(name)

    shares = {"a1": 0.4, "b1": 0.2, "a2": 0.4, "a3": 0.4, "c1": 0.1, "b2": 3.0}
    tasks = {name: asyncio.create_task(call(name, share)) for name, share in shares.items()}
    await asyncio.sleep(0)
    tasks["c1"].cancel()
    await asyncio.wait(tasks.values())

    assert batches == [["a1", "a2"], ["a1", "a2"], ["b1"], ["a3"], ["b2"]]
