"""The search key, the default council, and who may choose which model."""

import pytest

from tests.scripted.gateway import Say


@pytest.fixture
async def connected(openrouter, fresh, operator):
    await operator.call("PUT", "/providers/or", {"kind": "openrouter", "key": openrouter.key})
    return operator


async def ids(client):
    return [model["id"] for model in (await client.get("/models"))["models"]]


async def test_users_get_all_that_is_listed_and_guests_the_catalog(openrouter, fresh, connected):
    user, seats = await fresh.sign_in(), ["acme/rare", "openai/gpt-5.5"]

    *curated, rare = (offered := await user.get("/models"))["models"]

    assert [model["id"] for model in curated] == await ids(fresh.guest) == openrouter.curated
    assert offered["default_seats"] == openrouter.curated
    facts = "id", "curated", "completion_usd_per_1m", "context_length", "images"
    assert [rare[fact] for fact in facts] == ["acme/rare", False, 2, 128_000, True]
    assert (await user.ask(models=seats))["usage"]["hits"] == 5
    path = f"/chats/{(await fresh.guest.chat())['id']}/runs"
    body = {"question": "Which?", "models": seats}
    assert await fresh.guest.refusal("POST", path, body) == (422, "UNKNOWN_MODEL")


async def test_the_operator_can_limit_the_choice_of_others(openrouter, fresh, connected):
    user, body = await fresh.sign_in(), {"question": "Which?", "models": ["acme/rare"] * 2}

    await connected.call("PATCH", "/defaults", {"curated_only": True})

    assert await ids(user) == openrouter.curated and "acme/rare" in await ids(connected)
    path = f"/chats/{(await user.chat())['id']}/runs"
    assert await user.refusal("POST", path, body) == (422, "UNKNOWN_MODEL")


async def test_a_vendors_guests_get_its_catalog_models_and_enough_for_three(lab, fresh, operator):
    lab.listing["data"] += [{"id": "claude-sonnet-5"}]

    await operator.call("PUT", "/providers/a", lab.body("anthropic"))

    curated = ["anthropic/claude-sonnet-5", "anthropic/alpha", "anthropic/beta"]
    assert (await ids(fresh.guest), await ids(operator)) == (curated, [*curated, "anthropic/gamma"])


async def test_the_chosen_council_sits_organizes_and_checks(fresh, connected):
    seats = ["acme/rare", "openai/gpt-5.5"]
    chosen = {"default_seats": seats, "organizers": ["acme/rare"], "checker": "openai/gpt-5.5"}

    await connected.call("PATCH", "/defaults", chosen)

    run = await connected.ask(mode="auditable", models=None)
    assert sorted(seat["model"] for seat in run["seats"]) == seats
    assert (run["organizer"], run["checker"]) == ("acme/rare", "openai/gpt-5.5")
    assert (await fresh.guest.ask(models=None))["organizer"] == "acme/rare"

    await connected.call("PATCH", "/defaults", {"checker": "off", "organizers": []})
    offered = await connected.get("/models")
    assert (offered["checker"], offered["organizers"][0]) == (None, "openai/gpt-5.5")
    assert offered["default_seats"] == seats


async def test_choices_that_outlive_their_provider_stop_no_council(lab, connected):
    await connected.call("PUT", "/providers/lab", lab.body())
    chosen = {"default_seats": ["alpha", "beta"], "organizers": ["alpha"], "checker": "beta"}
    await connected.call("PATCH", "/defaults", chosen)

    await connected.call("DELETE", "/providers/lab")

    run = await connected.ask(mode="auditable", models=None)
    assert run["brief"] and run["checker"]
    assert "names alpha" in (await connected.get("/models"))["problems"][0]["message"]


@pytest.mark.parametrize(
    "change",
    [
        {"organizers": ["nobody"]},
        {"checker": "nobody"},
        {"default_seats": ["acme/rare"]},
        {"search_key": "tvly-…"},
    ],
)
async def test_a_bad_choice_is_refused_by_its_field(connected, change):
    before = await connected.get("/defaults")

    problem = (await connected.send("PATCH", "/defaults", change | {"curated_only": True})).json()

    assert [error["field"] for error in problem["errors"]] == [*change]
    assert await connected.get("/defaults") == before


async def test_the_search_key_is_used_at_once_and_can_be_removed(lab, serve):
    operator = await (await serve(TAVILY_BASE_URL=lab.url)).operator()
    await operator.call("PUT", "/providers/lab", lab.body())
    lab.on(Say(searches=("queues",)), may_search=True, searched=False, kind="answer")

    for key in ("tvly-first", "tvly-second", ""):
        defaults = await operator.call("PATCH", "/defaults", {"search_key": key})
        lab.search.keys.clear()
        await operator.ask(web_search=True)

        assert defaults["has_search_key"] == (await operator.get("/models"))["search"] == bool(key)
        assert lab.search.keys == ({f"Bearer {key}"} if key else set())


async def test_a_mistyped_model_among_thousands_gets_its_namesake(lab, operator):
    lab.listing["data"] += [{"id": f"acme/model-{n}"} for n in range(2_000)] + [{"id": "z/zebra-9"}]
    await operator.call("PUT", "/providers/lab", lab.body())

    response = await operator.send("POST", "/estimate", {"models": ["alpha", "z/zebra9"]})

    assert "that are: z/zebra-9" in response.json()["detail"]
