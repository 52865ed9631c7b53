"""Whole councils, on default settings, against providers that behave as the real ones do."""

from pathlib import Path

import pytest

from tests.scripted.services import CLAUDE, GEMINI, GPT, MeshLike, OpenRouterLike
from tests.support.site import codes, turn_of


@pytest.fixture(params=[MeshLike, OpenRouterLike])
def service(request, env):
    with request.param() as scripted:
        kind = scripted.kind
        config = f'[[providers]]\nname = "{kind}"\nkind = "{kind}"\nbase_url = "{scripted.url}"'
        Path("roundtable.toml").write_text(config)
        env(**{scripted.key_variable: "key"}, TAVILY_API_KEY="key", TAVILY_BASE_URL=scripted.url)
        yield scripted


async def default_seats(client):
    seats = (await client.get("/models"))["default_seats"]
    assert seats == [GPT, CLAUDE, GEMINI]
    return seats


async def test_a_guests_regular_run_completes(service, serve):
    guest = (await serve()).guest

    run = await guest.ask(models=await default_seats(guest))

    assert (run["status"], codes(run), run["usage"]["hits"]) == ("completed", [], 7)
    assert [(turn["status"], turn["cut_off"]) for turn in run["turns"]] == [
        ("completed", False)
    ] * 6
    assert "PostgreSQL" in run["conclusion"]
    # Nothing had to be asked twice, and no call could cost more than a guest's two caps.
    assert [asked.body["max_tokens"] for asked in service.asked] == [2_000 + 6_000] * 7


async def test_an_auditable_run_with_search_completes(service, serve):
    user = await (await serve()).sign_in()

    run = await user.ask(mode="auditable", models=await default_seats(user), web_search=True)

    assert (run["status"], codes(run), run["usage"]["hits"]) == ("completed", [], 8)
    for turn in run["turns"]:
        assert turn["status"] == "completed"
        assert [search["status"] for search in turn["searches"]] == ["completed"]
    assert all(turn["critique"]["points"] for turn in run["turns"][3:])
    assert [item["support"] for item in run["brief"]["items"]] == ["supported"]
    assert not [call["error"] for call in run["calls"] if call["error"]]
    assert run["usage"]["cost_usd"] > 0
    dropped = {"mesh": "schema", "openrouter": "cap"}[service.kind]
    assert [each["feature"] for each in turn_of(run, GPT, 1)["adjustments"]] == [dropped]


async def test_an_auditable_run_without_search_completes(service, serve):
    user = await (await serve()).sign_in()

    run = await user.ask(mode="auditable", models=await default_seats(user))

    assert (run["status"], codes(run), run["usage"]["hits"]) == ("completed", [], 8)
    assert len(service.calls(kind="compare")) == (service.kind == "mesh")
