"""A remedy is for whoever reads it: only an operator is told of the server's settings."""

import json
import re

import pytest

from roundtable.accounts.service import OWNER_EMAIL, Identity
from tests.scripted.gateway import Fail, Say
from tests.support.site import SEATS, Client, turn_of

OPERATORS_DETAIL = re.compile(r"ROUNDTABLE_|_API_KEY|roundtable\.toml|127\.0\.0\.1")
FAULTS = [Fail(401), Fail(402), Fail(403), Fail(404), Fail(400), Fail(503), Say("")]


async def test_no_failure_names_a_setting_to_a_guest_or_a_user(gateway, serve, caplog):
    site = await serve(ROUNDTABLE_GUEST_HITS=500, ROUNDTABLE_CHECKER="omega")
    user = await site.sign_in()
    read = [await user.get("/models"), await user.ask(mode="auditable", web_search=True)]
    for fault in FAULTS:
        gateway.on(fault, model="gamma")
        gateway.on(fault, kind="conclusion")
        read += [await site.guest.ask(), await user.ask()]

    assert not OPERATORS_DETAIL.findall(json.dumps(read))
    assert "Check ROUNDTABLE_GATEWAY_KEY" in caplog.text
    for run in read[2:]:
        assert turn_of(run, "gamma")["error"]["remedy"]
        assert "another model" not in run["error"]["remedy"]


async def test_a_refused_search_key_is_named_in_the_log_alone(gateway, serve, caplog):
    user = await (await serve(TAVILY_API_KEY="key", TAVILY_BASE_URL=gateway.url)).sign_in()
    gateway.search.reply = lambda query: (401, {"detail": {"error": "Unauthorized"}})
    gateway.on(Say(searches=("queues",)), kind="answer", searched=False)

    run = await user.ask(web_search=True)

    assert "did not accept this server's key" in run["notices"][0]["message"]
    assert not OPERATORS_DETAIL.findall(json.dumps(run))
    assert "Check TAVILY_API_KEY" in caplog.text


@pytest.mark.parametrize(
    ("email", "verified", "is_operator"),
    [
        (OWNER_EMAIL, None, True),
        ("kim@example.com", None, True),
        ("Kim@Example.com", True, True),
        ("kim@example.com", False, False),
        ("\N{KELVIN SIGN}im@example.com", True, False),
        (OWNER_EMAIL, True, False),
    ],
)
async def test_an_operator_is_told_which_setting_to_change(
    gateway, serve, email, verified, is_operator
):
    site = await serve(ROUNDTABLE_OPERATORS="kim@example.com", ROUNDTABLE_CHECKER="omega")
    if verified is None:
        reader = await site.sign_in(email)
    else:
        login = await site.services.accounts.sign_in(Identity("https://id", "1", email, verified))
        reader = Client(site.http, login.token)
    gateway.on(Fail(401), model="gamma")
    gateway.on(Fail(404), kind="conclusion")

    run, [problem] = await reader.ask(), (await reader.get("/models"))["problems"]

    assert ("ROUNDTABLE_GATEWAY_KEY" in turn_of(run, "gamma")["error"]["remedy"]) == is_operator
    assert ("ROUNDTABLE_ORGANIZER" in run["error"]["remedy"]) == is_operator
    assert ("ROUNDTABLE_CHECKER" in problem["message"]) == is_operator


async def test_a_server_with_no_model_tells_a_guest_whom_to_ask(gateway, serve):
    gateway.listing = Fail(401)
    site = await serve()

    said = []
    for reader in (site.guest, await site.operator()):
        chat, body = await reader.chat(), {"question": "Why?", "models": SEATS}
        said.append((await reader.send("POST", f"/chats/{chat['id']}/runs", body)).json())

    assert [problem["code"] for problem in said] == ["MODELS_UNAVAILABLE"] * 2
    assert said[0]["detail"].startswith("No model is on offer. Tell whoever runs this server")
    assert "Check ROUNDTABLE_GATEWAY_KEY" in said[1]["detail"]


async def test_a_guest_out_of_hits_in_a_pause_is_offered_what_a_pause_allows(gateway, serve):
    guest = (await serve(ROUNDTABLE_GUEST_HITS=17)).guest
    paused = await guest.waiting(await guest.start(pause=True, rounds=3))
    await guest.ask()

    refused = await guest.send("POST", f"/runs/{paused['id']}/continue", {})
    await guest.steer(paused, to_result=True)

    assert refused.json()["detail"].endswith("Sign in, or go to the conclusion now.")
    assert (await guest.finished(paused))["status"] == "completed"
