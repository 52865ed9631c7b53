"""Hundreds of models, in the terminal and for an assistant."""

import asyncio
import json
import shlex
from pathlib import Path

import pytest

from tests.cli.manual import examples
from tests.cli.test_mcp import in_this_process
from tests.scripted.gateway import Fail


@pytest.fixture
def hundreds(gateway, env):
    """The provider lists one model of the catalog, and 200 others."""
    ids = ["openai/gpt-5.5", *(f"meta/Llama-{size}B" for size in range(1, 201))]
    prices = {"prompt": "0.00000015", "completion": "0.0000006"}
    gateway.listing = {"data": [{"id": i, "context_length": 8_192, "pricing": prices} for i in ids]}
    Path("roundtable.toml").write_text(
        f'[[providers]]\nname = "router"\nkind = "openrouter"\nbase_url = "{gateway.url}"\n'
        'api_key_env = "ROUTER_KEY"\n'
    )
    env(ROUNDTABLE_GATEWAY_URL=None, ROUTER_KEY="a-key-for-tests")


@pytest.mark.usefixtures("hundreds", "here_or_hosted")
async def test_the_manuals_examples(roundtable):
    [example] = examples("command-line.md", "sh", "Models")

    listed, found = [
        await asyncio.to_thread(roundtable, *shlex.split(line)[1:]) for line in example.splitlines()
    ]

    _, row = listed.stdout.splitlines()
    assert row.split()[:4] == ["openai/gpt-5.5", "0.15", "0.6", "8,192"]
    assert "And 200 more" in listed.stderr
    ids = [each["id"] for each in json.loads(found.stdout)["models"]]
    assert sorted(ids) == ["meta/Llama-170B", "meta/Llama-70B"]


@pytest.mark.usefixtures("hundreds")
async def test_an_assistant_gets_the_curated_ones_and_can_search_the_rest():
    async with in_this_process() as assistant:
        offers = [
            await assistant.call("list_models", containing=words)
            for words in ("", "llama", "70b llama")
        ]

    counts = [(len(each["models"]), each["models_left_out"]) for each in offers]
    assert counts == [(1, 200), (60, 140), (2, 0)]


def test_with_no_model_the_cause_is_named_and_nothing_is_fetched(roundtable, gateway, env):
    gateway.listing = Fail(401)
    refused = roundtable("models")
    env(ROUNDTABLE_GATEWAY_URL=None, HF_ENDPOINT=gateway.url, ROUNDTABLE_MODELS_DIR="models")
    waiting = roundtable("models")

    assert refused.exit_code == 1 and "key" in refused.stderr
    assert (waiting.exit_code, waiting.stdout) == (0, "") and "not ready" in waiting.stderr
    assert not Path("models").exists()
