"""A real model: downloaded, converted, served and seated. The download is kept between runs."""

import asyncio
import math

import httpx
import pytest
from platformdirs import user_cache_path

from roundtable.gateway.local.turnstile import Turnstile
from tests.support.site import PATIENCE_SECONDS

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


async def settled_models(client):
    while (offered := await client.get("/models"))["status"] == "preparing":
        await asyncio.sleep(0.2)
    return offered


@pytest.mark.slow
async def test_a_real_council_ends_in_a_checked_brief(serve, monkeypatch):
    site = await serve(
        ROUNDTABLE_LOCAL_MODELS=MODEL,
        ROUNDTABLE_MODELS_DIR=user_cache_path("roundtable-tests"),
        ROUNDTABLE_LOCAL_THREADS=1,
    )
    # The stream may be quiet for as long as a busy CPU takes to read a prompt.
    site.http.timeout = 5 * PATIENCE_SECONDS
    user = await site.operator()
    early = await user.send("POST", f"/chats/{(await user.chat())['id']}/runs", {"question": "?"})
    offered = await settled_models(user)
    if offered["problems"] and "hub" in offered["problems"][0]["message"]:
        pytest.skip(f"{MODEL} could not be downloaded: {offered['problems'][0]['message']}")
    [model] = offered["models"]
    [offer] = site.services.gateway.suppliers.local.offers
    # Greedy, and with the reading order that the run's ID seeds, so that the council repeats.
    monkeypatch.setattr("roundtable.runs.drafting.new_id", lambda: "0" * 32)
    offer.entry.extra_body.update(temperature=0, repeat_penalty=1.1)
    # One call at a time, too: how calls fall into batches changes the rounding, and so the words.
    admit = Turnstile.admit
    monkeypatch.setattr(Turnstile, "admit", lambda self, model, _: admit(self, model, math.inf))

    run = await user.start("What is the capital of France?", mode="auditable", models=None)
    events = await user.events(run)
    run = await user.now(run)

    assert (early.status_code, early.json()["code"]) == (503, "MODELS_NOT_READY")
    assert (model["id"], model["small"]) == ("local/SmolLM2-135M-Instruct", True)
    assert (run["status"], run["usage"]["hits"], run["usage"]["cost_usd"]) == ("completed", 7, 0)
    assert "turn.delta" in {event.name for event in events}
    # Weights that were converted wrongly would give noise.
    assert all("Paris" in turn["text"] for turn in run["turns"][:3])
    assert any(turn["critique"] for turn in run["turns"][3:])
    turns = {turn["id"]: turn for turn in run["turns"]}
    citations = [each for item in run["brief"]["items"] for each in item["citations"]]
    assert citations
    assert all(each["quote"] in turns[each["turn_id"]]["text"] for each in citations)
    async with httpx.AsyncClient() as keyless:
        refused = await keyless.post(
            f"{offer.backend.endpoint.provider.base_url}/chat/completions", json={}
        )
    assert refused.status_code == 401


async def test_a_file_that_is_no_model_is_explained(serve, tmp_path):
    (tmp_path / "broken.gguf").write_bytes(b"not a model")
    site = await serve(ROUNDTABLE_LOCAL_MODELS=tmp_path / "broken.gguf")

    offered = await settled_models(await site.operator())

    assert offered["status"] == "unavailable"
    assert "broken.gguf could not be loaded" in offered["problems"][0]["message"]
