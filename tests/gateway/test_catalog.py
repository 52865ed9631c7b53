import asyncio
from pathlib import Path

import pytest

from roundtable.calls import Call, Message, Reply, Shape
from roundtable.errors import SetupError
from roundtable.gateway.catalog import catalog
from roundtable.settings import is_loopback
from tests.scripted.gateway import Fail, ScriptedGateway

CALL = (Message("system", "Be brief."), Message("user", "Hi"))


def configure(*providers, more=""):
    tables = (
        f'[[providers]]\nname = "{n}"\nkind = "{k}"\nbase_url = "{u}"\n' for n, k, u in providers
    )
    Path("roundtable.toml").write_text("".join(tables) + more)


async def call(router, model, max_tokens=100):
    await router.backend(model).complete(Call(model, CALL, max_tokens, Shape("brief", {})), Reply())


def test_the_catalog_spans_the_vendors_and_names_only_its_own_models():
    entries = catalog().models

    assert {entry.vendor for entry in entries} == {
        *("OpenAI", "Anthropic", "Google", "xAI", "Amazon", "Mistral", "DeepSeek", "NVIDIA")
    }
    assert {*catalog().default_seats, *catalog().organizers} <= {entry.id for entry in entries}
    assert all(entry.context_length for entry in entries)


async def test_a_gateway_offers_every_chat_model_that_it_lists(gateway, open_router):
    gateway.listing["data"] = [
        {"id": "nomic-embed-text"},
        {"id": "llama3:8b", "max_model_len": 4096},
        {
            "id": "acme/one",
            "context_length": "9",
            "pricing": {"prompt": "0.000003", "completion": "-1"},
        },
        {"id": "painter", "model_type": "image"},
        {"id": 7},
        "junk",
        {"id": "openai/gpt-5.5", "context_length": None, "pricing": None},
        {"id": "fourth"},
    ]

    offered = await (await open_router()).models()

    assert [(m.id, m.vendor, m.context_length, m.prompt_usd_per_1m) for m in offered.models] == [
        ("llama3:8b", "gateway", 4096, None),
        ("acme/one", "acme", 9, 3.0),
        ("openai/gpt-5.5", "openai", None, None),
        ("fourth", "gateway", None, None),
    ]
    assert offered.models[1].completion_usd_per_1m is None
    # The first two windows are too small for a default council.
    assert offered.default_seats == ["openai/gpt-5.5", "fourth", "openai/gpt-5.5"]


async def test_one_model_fills_every_default_seat(gateway, open_router):
    gateway.listing["data"] = [{"id": "only"}]

    assert (await (await open_router()).models()).default_seats == ["only"] * 3


async def test_a_gateway_is_the_only_provider_and_gets_no_other_ones_secrets(gateway, open_router):
    router = await open_router(
        OPENAI_API_KEY="sk-for-openai",
        OPENAI_ORG_ID="org-private",
        OPENAI_CUSTOM_HEADERS="Authorization: Bearer sk-for-openai\nX-Org: org-private",
    )
    await call(router, "alpha")

    assert len(router.suppliers.all) == 1
    sent = str([gateway.listing_headers, gateway.asked[0].headers])
    assert "sk-for-openai" not in sent
    assert "org-private" not in sent


async def test_a_proxy_is_not_used_for_this_machine(gateway, open_router, closed_port):
    proxy = f"http://127.0.0.1:{closed_port}"
    router = await open_router(HTTP_PROXY=proxy, NO_PROXY=None, no_proxy=None)

    assert (await router.models()).status == "ready"


def test_a_name_that_begins_like_a_loopback_address_is_not_this_machine():
    hosts = ["127.0.0.2", "::1", "localhost", "127.example.com", "10.0.0.1"]

    assert [is_loopback(host) for host in hosts] == [True, True, True, False, False]


async def test_an_ollama_with_no_model_is_told_apart_from_a_wrong_address(gateway, open_router):
    gateway.listing = {"object": "list", "data": None}

    assert (await (await open_router()).models()).problems[0].code == "NO_MODELS"


async def test_several_providers_each_in_its_own_dialect(open_router):
    with ScriptedGateway() as mesh, ScriptedGateway() as router_ai, ScriptedGateway() as openai:
        mesh.listing = [
            {
                "id": "anthropic/claude-sonnet-5",
                "context_length": 900_000,
                "supports_structured_output": False,
                "supports_system_prompt": False,
                "pricing": {"prompt_usd_per_1m": "3", "completion_usd_per_1k": "0.015"},
            },
            {"id": "not/curated"},
        ]
        router_ai.listing["data"] = [
            {"id": "anthropic/claude-sonnet-5"},
            {
                "id": "amazon/nova-pro-v1",
                "name": "Amazon: Nova",
                "supported_parameters": ["structured_outputs"],
            },
            {"id": "acme/added", "context_length": 5_000},
        ]
        openai.listing["data"] = [{"id": "gpt-5.5"}, {"id": "whisper-1"}]
        configure(
            ("m", "mesh", mesh.url),
            ("r", "openrouter", router_ai.url),
            ("o", "openai", openai.url),
            more='[[models]]\nid = "acme/added"\nname = "Added"\nextra_body = { top_k = 3 }\n'
            '[[models]]\nid = "acme/unlisted"\n',
        )
        router = await open_router(MESH_API_KEY="km", OPENROUTER_API_KEY="kr", OPENAI_API_KEY="ko")
        offered = await router.models("guest")
        for model in offered.models:
            await call(router, model.id, max_tokens=8_000)

    assert [
        (m.id, m.name, m.provider, m.context_length, m.completion_usd_per_1m)
        for m in offered.models
    ] == [
        ("anthropic/claude-sonnet-5", "Claude Sonnet 5", "m", 900_000, 15.0),
        ("amazon/nova-pro-v1", "Nova Pro", "r", 300_000, None),
        ("acme/added", "Added", "r", 5_000, None),
        ("openai/gpt-5.5", "GPT-5.5", "o", 1_050_000, 30.0),
    ]
    assert offered.organizers[0] == "openai/gpt-5.5"
    [claude], [nova, added], [gpt] = mesh.asked, router_ai.asked, openai.asked
    assert [each.headers["Authorization"][7:] for each in (claude, nova, gpt)] == ["km", "kr", "ko"]
    assert claude.headers["X-Mesh-Cache"] == "no-store"
    assert claude.body["messages"] == [{"role": "user", "content": "Be brief.\n\nHi"}]
    assert ["response_format" in each.body for each in (claude, nova, gpt)] == [False, True, True]
    assert (nova.body["max_tokens"], added.body["max_tokens"], added.body["top_k"]) == (
        5_000,
        4_996,
        3,
    )
    assert (gpt.model, gpt.body["max_completion_tokens"]) == ("gpt-5.5", 8_000)
    assert gpt.body.keys().isdisjoint({"max_tokens", "temperature"})


async def test_two_servers_with_one_model_name_are_both_offered(gateway, open_router):
    with ScriptedGateway(["alpha"]) as second:
        configure(("lab", "compatible", second.url), more='api_key_env = "LAB_KEY"')
        Path(".env").write_text("\ufeffLAB_KEY=from-dotenv\r\n", "utf-8")
        await call(await open_router(), "lab:alpha")

    assert (second.asked[0].model, gateway.asked) == ("alpha", [])
    assert second.asked[0].headers["Authorization"] == "Bearer from-dotenv"


async def test_a_provider_that_is_down_at_first_is_picked_up_later(gateway, serve, monkeypatch):
    monkeypatch.setattr("roundtable.gateway.hosted.RELIST_AFTER_PROBLEM_SECONDS", 0)
    listing, gateway.listing = gateway.listing, Fail(401)
    operator = await (await serve()).operator()

    down = await operator.get("/models")
    refused = await operator.send(
        "POST", f"/chats/{(await operator.chat())['id']}/runs", {"question": "?"}
    )
    gateway.listing = listing
    async with asyncio.timeout(60):
        while (await operator.get("/models"))["status"] != "ready":
            await asyncio.sleep(0.01)

    assert (down["status"], down["problems"][0]["code"]) == ("unavailable", "BAD_KEY")
    assert (refused.status_code, refused.json()["code"]) == (503, "MODELS_UNAVAILABLE")
    assert "ROUNDTABLE_GATEWAY_KEY" in refused.json()["detail"]


async def test_a_misspelt_organizer_is_not_quietly_replaced(gateway, open_router):
    offered = await (await open_router(ROUNDTABLE_ORGANIZER="alhpa")).models()

    assert offered.status == "unavailable"
    assert "ROUNDTABLE_ORGANIZER names alhpa" in offered.problems[0].message


async def test_the_operator_can_choose_the_default_seats(gateway, open_router):
    Path("roundtable.toml").write_text('default_seats = ["delta", "beta"]')

    assert (await (await open_router()).models()).default_seats == ["delta", "beta"]


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("[[providers]\n", "not valid TOML.*line 1"),
        ('[[providers]]\nname = "a"\napi_key = "sk-oops"', r"providers\.0\.api_key: Extra"),
        ('[[providers]]\nname = "a"', "a needs a base_url"),
        ('[[providers]]\nname = "a"\nkind = "mesh"', "Set MESH_API_KEY"),
        ('[[providers]]\nname = "a"\nbase_url = "http://u:sk-oops@127.0.0.1/v1"', "no user name"),
        ('[[models]]\nid = "a"\ncontext_length = 0', r"models\.0\.context_length"),
    ],
)
async def test_a_faulty_config_file_is_explained(open_router, toml, message):
    Path("roundtable.toml").write_text(toml)

    with pytest.raises(SetupError, match=message) as raised:
        await open_router()
    assert "sk-oops" not in str(raised.value)
