"""Providers that are called directly, and models that no listing names."""

import asyncio
from pathlib import Path

import pytest

from roundtable.calls import Call, Message, Reply
from roundtable.config import load_config
from roundtable.errors import SetupError
from roundtable.gateway.providers import configured_providers
from roundtable.settings import load_settings
from tests.scripted.gateway import Fail, ScriptedGateway

KEYS = {
    "anthropic": "ANTHROPIC_API_KEY",
    "gemini": "GEMINI_API_KEY",
    "azure": "AZURE_OPENAI_API_KEY",
    "groq": "GROQ_API_KEY",
    "mistral": "MISTRAL_API_KEY",
    "deepseek": "DEEPSEEK_API_KEY",
    "xai": "XAI_API_KEY",
}


@pytest.fixture
def provider():
    with ScriptedGateway() as scripted:
        yield scripted


def configure(kind, provider, more=""):
    table = f'[[providers]]\nname = "mine"\nkind = "{kind}"\nbase_url = "{provider.url}"\n'
    Path("roundtable.toml").write_text(table + more)


async def offered(router):
    return [(model.id, model.context_length) for model in (await router.models()).models]


async def say_hi(router, model):
    await router.backend(model).complete(Call(model, (Message("user", "Hi"),), 100), Reply())


@pytest.mark.parametrize(
    ("kind", "listed", "id_", "wire_id"),
    [
        ("anthropic", {"id": "claude-x", "type": "model"}, "anthropic/claude-x", "claude-x"),
        ("gemini", {"id": "models/gemini-x"}, "google/gemini-x", "gemini-x"),
        ("groq", {"id": "openai/gpt-oss"}, "openai/gpt-oss", "openai/gpt-oss"),
        ("mistral", {"id": "mistral-x"}, "mistralai/mistral-x", "mistral-x"),
        ("deepseek", {"id": "deepseek-x"}, "deepseek/deepseek-x", "deepseek-x"),
        ("xai", {"id": "grok-x"}, "x-ai/grok-x", "grok-x"),
    ],
)
async def test_each_kind_offers_what_it_lists_and_gets_its_own_key(
    provider, open_router, kind, listed, id_, wire_id
):
    provider.listing = {"data": [listed]}
    configure(kind, provider)
    router = await open_router(**{variable: f"key-of-{each}" for each, variable in KEYS.items()})

    await say_hi(router, id_)

    [asked] = provider.asked
    assert await offered(router) == [(id_, None)]
    assert (asked.model, asked.headers["Authorization"]) == (wire_id, f"Bearer key-of-{kind}")
    assert ("stream_options" in asked.body) == (kind not in ("groq", "mistral"))


async def test_anthropics_listing_gets_its_headers(provider, open_router):
    configure("anthropic", provider)

    await open_router(ANTHROPIC_API_KEY="secret")

    headers = {name.lower(): value for name, value in provider.listing_headers[0].items()}
    assert (headers["x-api-key"], headers["anthropic-version"]) == ("secret", "2023-06-01")


async def test_azure_offers_the_declared_deployments_and_not_its_catalog(provider, open_router):
    configure("azure", provider, '[[models]]\nid = "our-gpt"\nprovider = "mine"')
    router = await open_router(AZURE_OPENAI_API_KEY="secret")

    await say_hi(router, "our-gpt")

    [asked] = provider.asked
    assert (await offered(router), provider.listing_headers) == ([("our-gpt", None)], [])
    assert (asked.headers["api-key"], asked.body["max_completion_tokens"]) == ("secret", 100)


async def test_a_provider_that_lists_a_model_has_it_before_one_with_no_listing(
    provider, open_router
):
    other = f'[[providers]]\nname = "other"\nbase_url = "{provider.url}"\n'
    configure("azure", provider, other + '[[models]]\nid = "beta"\n[[models]]\nid = "own"')

    models = (await (await open_router(AZURE_OPENAI_API_KEY="key")).models()).models

    assert [model.provider for model in models if "beta" in model.id] == ["other"]
    assert [model.provider for model in models if model.id == "own"] == ["mine"]


async def test_a_declared_model_that_is_not_listed_is_the_last_choice(provider, open_router):
    configure("compatible", provider, '[[models]]\nid = "gone"\nprovider = "mine"')

    listed = await (await open_router()).models()

    assert listed.models[-1].id == "gone"
    assert "gone" not in [*listed.default_seats, listed.organizers[0]]


async def test_a_listing_that_goes_missing_takes_no_model_away(provider, open_router, monkeypatch):
    monkeypatch.setattr("roundtable.gateway.hosted.RELIST_SECONDS", 0)
    configure("compatible", provider)
    router = await open_router()
    before, provider.listing = await offered(router), Fail(404)

    async with asyncio.timeout(60):
        while not (await router.models()).problems:
            await asyncio.sleep(0.01)

    assert await offered(router) == before


async def test_a_provider_can_be_given_headers(provider, open_router):
    more = 'api_key_env = "MY_KEY"\napi_key_header = "X-Key"\nheaders = { X-Team = "data" }'
    configure("compatible", provider, more)

    await say_hi(await open_router(MY_KEY="secret"), "alpha")

    for headers in (provider.listing_headers[0], provider.asked[0].headers):
        lowered = {name.lower(): value for name, value in headers.items()}
        assert (lowered["x-key"], lowered["x-team"]) == ("secret", "data")


def test_a_key_in_the_shell_adds_no_provider_of_a_new_kind(env):
    env(**dict.fromkeys([*KEYS.values(), "OPENROUTER_API_KEY"], "key"))

    providers = configured_providers(settings := load_settings(), load_config(settings))

    assert [provider.name for provider in providers] == ["openrouter"]


@pytest.mark.parametrize("listing", [Fail(404), Fail(405), Fail(404, "<html>Not found</html>")])
@pytest.mark.parametrize("names_it", ["", 'provider = "mine"'])
async def test_declared_models_are_offered_where_there_is_no_listing(
    provider, open_router, listing, names_it
):
    provider.listing = listing
    configure("compatible", provider, f'[[models]]\nid = "own"\ncontext_length = 9000\n{names_it}')

    router = await open_router()

    assert (await offered(router), (await router.models()).problems) == ([("own", 9_000)], [])


@pytest.mark.parametrize(
    ("kind", "more", "message"),
    [
        ("compatible", '[[models]]\nid = "alpha"\nprovider = "Mine"', "provider “Mine”.*are: mine"),
        ("claude", "", "unknown kind “claude”.*anthropic"),
        ("groq", "", "needs a key. Set GROQ_API_KEY"),
    ],
)
async def test_a_mistake_in_a_provider_is_named(provider, open_router, kind, more, message):
    configure(kind, provider, more)

    with pytest.raises(SetupError, match=message):
        await open_router(GROQ_API_KEY=None)


async def test_speech_models_and_tiny_windows_are_not_seated(gateway, open_router):
    gateway.listing["data"] = [
        {"id": "orpheus", "context_window": 4_000, "output_modalities": ["speech"]},
        {"id": "ocr", "capabilities": {"completion_chat": False}},
        {"id": "guard", "context_window": 512},
        {"id": "large", "max_context_length": 131_072, "capabilities": {"function_calling": False}},
    ]

    models = await (await open_router()).models()

    facts = [(model.id, model.context_length, model.tools) for model in models.models]
    assert facts == [("guard", 512, True), ("large", 131_072, False)]
    assert (models.default_seats, models.organizers) == (["large"] * 3, ["large"])
