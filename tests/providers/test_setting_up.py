"""Providers that an operator sets up while the server runs."""

import asyncio
import threading
from pathlib import Path

import pytest

from roundtable_schemas import limits
from tests.scripted.gateway import Fail, Say, ScriptedGateway
from tests.support.site import SECRET, all_have_text, eventually


async def refused(operator, name, body):
    problem = (await operator.send("PUT", f"/providers/{name}", body)).json()
    assert problem["status"] == 422, problem
    return problem["code"], problem["errors"][0]["field"], problem["detail"]


async def names(operator):
    return [provider["name"] for provider in (await operator.get("/providers"))["items"]]


@pytest.mark.usefixtures("either_database")
async def test_a_pasted_key_leads_to_a_council_with_no_download(lab, fresh, operator, hub_visits):
    before = await operator.get("/models?download=false")
    assert (before["can_set_up"], before["awaits_download"]) == (True, True)
    assert not (await fresh.guest.get("/models?download=false"))["can_set_up"]

    saved = await operator.call("PUT", "/providers/lab", lab.body(key=f" {lab.key}\n"))
    after, run = await operator.get("/models"), await fresh.guest.ask(models=None)

    assert (saved["offered"], saved["has_key"], saved["problem"]) == (3, True, None)
    assert (after["status"], after["can_set_up"], after["downloads"]) == ("ready", False, [])
    assert (run["status"], {call["provider"] for call in run["calls"]}) == ("completed", {"lab"})
    assert hub_visits == []


async def test_a_download_begins_when_asked_for_and_ends_with_a_provider(lab, operator, hub_visits):
    assert not (await operator.get("/models"))["awaits_download"]
    await eventually(lambda: hub_visits)

    await operator.call("PUT", "/providers/lab", lab.body())

    await hub_visits[0][0].read()
    assert (await operator.get("/models"))["default_seats"] == ["alpha", "beta", "gamma"]


async def test_what_is_wrong_is_named_and_nothing_is_saved(lab, operator, closed_port):
    cases = [
        (lab.body(key="wrong"), "BAD_KEY", "key", "did not accept the key"),
        (lab.body(key=None), "BAD_KEY", "key", "asks for a key"),
        (lab.body(key="sk-…"), "INVALID_REQUEST", "key", "copy it again"),
        (lab.body("groq", key=" "), "INVALID_REQUEST", "key", "is required"),
        (lab.body("local"), "INVALID_REQUEST", "kind", "one of mesh, openrouter"),
        (lab.body("azure"), "INVALID_REQUEST", "models", "deployments"),
        (lab.body("openrouter"), "NO_MODELS", "base_url", "none of the catalog's"),
        (lab.body(base_url=None), "INVALID_REQUEST", "base_url", "is required"),
        (lab.body(base_url="localhost:1"), "INVALID_REQUEST", "base_url", "http://"),
        (lab.body(base_url="http://[::1"), "INVALID_REQUEST", "base_url", "http://"),
        (lab.body(base_url=f"{lab.url[:-3]}x/v1"), "INVALID_REQUEST", "base_url", "http://"),
        (lab.body(base_url=f"{lab.url}/a\x7fb"), "INVALID_REQUEST", "base_url", "http://"),
        (lab.body(base_url=f"{lab.url}?key=k"), "INVALID_REQUEST", "base_url", "no user name"),
        (lab.body(base_url=lab.url.replace(".1:", ".01:")), "PROVIDER_UNREACHABLE", "base_url", ""),
        (lab.body(base_url=f"{lab.url}/chat"), "UNREADABLE_RESPONSE", "base_url", "ends in /v1"),
        (
            lab.body(base_url=f"http://127.0.0.1:{closed_port}/v1"),
            *("PROVIDER_UNREACHABLE", "base_url", "Check that it is running"),
        ),
    ]
    for body, code, field, words in cases:
        *found, detail = await refused(operator, "lab", body)
        assert found == [code, field] and words in detail, (body, detail)
    assert (await refused(operator, "my%20lab", lab.body()))[1] == "name"
    lab.listing = {"data": None}
    assert "pull a chat model" in (await refused(operator, "lab", lab.body()))[2]
    assert await names(operator) == []


async def test_a_refused_edit_leaves_the_provider_as_it_was(lab, operator):
    await operator.call("PUT", "/providers/lab", lab.body())
    await refused(operator, "lab", lab.body(key="wrong"))

    assert (await operator.ask())["status"] == "completed"


async def test_a_good_key_without_credit_is_saved_with_its_problem(lab, operator):
    lab.on(Fail(402), times=1)

    saved = await operator.call("PUT", "/providers/lab", lab.body())

    assert (saved["problem"]["code"], await names(operator)) == ("NO_CREDIT", ["lab"])


@pytest.mark.parametrize("named", [[], ["beta"]])
async def test_an_address_as_ollama_prints_it_gets_its_path(operator, named):
    with ScriptedGateway() as ollama:
        body = {"kind": "compatible", "base_url": ollama.url.removesuffix("v1"), "models": named}
        saved = await operator.call("PUT", "/providers/ollama", body)

    assert (saved["base_url"], saved["has_key"], saved["offered"]) == (ollama.url, False, 5)


async def test_every_kind_can_be_set_up(openrouter, operator):
    openrouter.listing["data"].append({"id": "gpt-5.5"})
    kinds = (await operator.get("/providers"))["kinds"]

    for kind in kinds:
        body = openrouter.body(kind["id"], models=["deployed"] * kind["needs_models"])
        saved = await operator.call("PUT", f"/providers/{kind['id']}", body)
        assert saved["offered"] and not saved["problem"], kind

    assert await names(operator) == [kind["id"] for kind in kinds] and len(kinds) == 11
    assert (await operator.ask(models=["deployed"] * 2))["calls"][0]["provider"] == "azure"


async def test_a_misnamed_deployment_is_refused(lab, operator):
    lab.on(Fail(404), model="typo")

    found = await refused(operator, "azure", lab.body("azure", models=["alpha", "typo"]))

    assert found[:2] == ("MODEL_NOT_FOUND", "models") and "typo" in found[2]


async def test_a_stored_key_stays_with_its_address_and_goes_to_no_other(
    lab, openrouter, operator, env
):
    env(GROQ_API_KEY="from-the-shell", OPENAI_API_KEY="from-the-shell")
    await operator.call("PUT", "/providers/lab", lab.body("groq"))
    kept = await operator.call("PUT", "/providers/lab", lab.body("groq", key=None))
    assert kept["has_key"] and lab.keys_seen == {lab.key}

    moved = await refused(operator, "lab", openrouter.body("groq", key=None))
    rekinded = await refused(operator, "lab", {"kind": "openrouter"})
    keyless = await refused(operator, "lab", openrouter.body(key=None))

    assert "given again" in moved[2] and "given again" in rekinded[2] and keyless[0] == "BAD_KEY"
    assert openrouter.keys_seen == {"none"}


async def test_the_environment_and_the_file_win_and_are_read_only(lab, serve):
    first = await (await serve()).operator()
    await first.call("PUT", "/providers/gateway", lab.body())
    await first.call("PATCH", "/defaults", {"organizers": ["beta"], "search_key": "tvly-page"})

    with ScriptedGateway(["one", "two"]) as fixed:
        Path("roundtable.toml").write_text(
            f'default_seats = ["two", "one"]\n[[providers]]\nname = "own"\nbase_url = "{fixed.url}"'
        )
        variables = {"ROUNDTABLE_GATEWAY_URL": fixed.url, "ROUNDTABLE_ORGANIZER": "two"}
        operator = await (await serve(**variables)).operator()
        listed, offered = await operator.get("/providers"), await operator.get("/models")

        assert [(p["base_url"], p["read_only"], p["set_in"]) for p in listed["items"]] == [
            (fixed.url, True, "ROUNDTABLE_GATEWAY_URL"),
            (fixed.url, True, "roundtable.toml"),
        ]
        assert (offered["organizers"], offered["default_seats"]) == (["two"], ["two", "one"])
        assert (await operator.get("/defaults"))["set_in"] == {
            "organizers": "ROUNDTABLE_ORGANIZER",
            "default_seats": "roundtable.toml",
        }
        for request in [
            ("PUT", "/providers/own", lab.body()),
            ("DELETE", "/providers/own"),
            ("PATCH", "/defaults", {"organizers": ["one"]}),
        ]:
            assert await operator.refusal(*request) == (409, "READ_ONLY")
        await operator.call("DELETE", "/providers/gateway")
        assert (await names(operator), await names(first)) == (["gateway", "own"], [])


async def test_calls_under_way_finish_when_their_key_is_replaced(lab, operator):
    await operator.call("PUT", "/providers/lab", lab.body())
    lab.on(Say("Held.", hold=(release := threading.Event())), kind="answer", times=3)
    run = await operator.once(await operator.start(), all_have_text)

    lab.key, calls = "the-new-key", len(lab.asked)
    await operator.call("PUT", "/providers/lab", lab.body())
    release.set()

    run = await operator.finished(run)
    assert run["status"] == "completed" and not any(turn["error"] for turn in run["turns"])
    assert {asked.headers["Authorization"] for asked in lab.asked[calls:]} == {"Bearer the-new-key"}


async def test_an_edit_does_not_bring_back_a_key_that_was_removed_meanwhile(lab, operator):
    await operator.call("PUT", "/providers/lab", lab.body())
    lab.on(Say("OK", hold=(release := threading.Event())))
    editing = asyncio.create_task(operator.refusal("PUT", "/providers/lab", lab.body(key=None)))
    await eventually(lambda: len(lab.asked) == 2)

    await operator.call("DELETE", "/providers/lab")
    release.set()

    assert (await editing, await names(operator)) == ((409, "CONFLICT"), [])


async def test_the_trial_calls_the_cheapest_model_even_if_it_is_free(lab, operator):
    for listed, price in zip(lab.listing["data"], ("0.001", "0", "0.002"), strict=True):
        listed["pricing"] = {"completion": price}

    await operator.call("PUT", "/providers/lab", lab.body())

    assert [(asked.model, asked.body["max_tokens"]) for asked in lab.asked] == [("beta", 16)]


async def test_removing_the_last_provider_brings_the_first_page_back(lab, operator):
    await operator.call("PUT", "/providers/lab", lab.body())

    await operator.call("DELETE", "/providers/lab")

    offered = await operator.get("/models?download=false")
    assert (offered["models"], offered["can_set_up"]) == ([], True)
    for name in ("lab", "a%00b"):
        assert await operator.refusal("DELETE", f"/providers/{name}") == (404, "NOT_FOUND")


@pytest.mark.usefixtures("either_database")
async def test_requests_at_once_keep_to_the_limit_and_lose_nothing(lab, operator, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PROVIDERS", 3)
    puts = (operator.send("PUT", f"/providers/p{n}", lab.body()) for n in range(5))
    assert sorted(each.status_code for each in await asyncio.gather(*puts)) == [200] * 3 + [409] * 2

    changes = {"checker": "beta", "organizers": ["gamma"], "curated_only": True}
    await asyncio.gather(*(operator.call("PATCH", "/defaults", dict([c])) for c in changes.items()))
    assert (await operator.get("/defaults")).items() >= changes.items()


async def test_a_saved_key_survives_a_change_of_the_servers_secret(lab, serve):
    first = await (await serve(ROUNDTABLE_SECRET_KEY=SECRET)).operator()
    await first.call("PUT", "/providers/lab", lab.body())

    await serve(ROUNDTABLE_SECRET_KEY=SECRET[::-1], ROUNDTABLE_OLD_SECRET_KEY=SECRET)
    later = await serve(ROUNDTABLE_OLD_SECRET_KEY=None)

    assert (await later.guest.ask())["status"] == "completed"
