import asyncio
import threading

import pytest

from roundtable_schemas.exports import AccountExport
from tests.scripted.gateway import Say
from tests.support.site import Client, all_have_text, eventually

pytestmark = pytest.mark.usefixtures("either_database")


async def test_an_api_token_is_shown_once_and_can_be_revoked(site, user, monkeypatch):
    issued = await user.call("POST", "/tokens", {"name": "CI"})
    script = Client(site.http, issued.pop("token"))

    assert (await script.get("/tokens"))["items"][-1] == issued
    monkeypatch.setattr("roundtable_schemas.limits.MAX_API_TOKENS", 2)
    assert await user.refusal("POST", "/tokens", {"name": "More"}) == (409, "TOO_MANY_TOKENS")
    await user.call("DELETE", f"/tokens/{issued['id']}")
    assert await script.refusal("GET", "/me") == (401, "INVALID_TOKEN")


async def test_a_user_downloads_all_their_data_and_nobody_elses(site, user):
    await (await site.sign_in("other@example.com")).ask("Not yours")
    assert (await user.get("/me/export"))["chats"] == []
    run = await user.ask(chat=await user.chat("auditable", context_note="A note."))
    await user.chat()
    share = await user.call("PUT", f"/chats/{run['chat_id']}/share")

    response = await user.send("GET", "/me/export")

    export = AccountExport.model_validate_json(response.text).model_dump(mode="json")
    shared, empty = export["chats"]
    assert (shared["context_note"], shared["runs"], empty["snapshot"]) == ("A note.", [run], None)
    assert shared["snapshot"] == await site.guest.get(f"/shares/{share['token']}")
    assert (export["user"]["email"], len(export["api_tokens"])) == ("someone@example.com", 1)
    assert not [secret for secret in (user.token, share["token"]) if secret in response.text]
    assert "attachment" in response.headers["content-disposition"]


async def test_deleting_an_account_ends_its_runs_links_and_tokens(site, user, gateway):
    share = await user.call("PUT", f"/chats/{(await user.ask())['chat_id']}/share")
    gateway.asked.clear()
    gateway.on(Say("So far", hold=threading.Event()))
    await user.once(await user.start(), all_have_text)

    await user.call("DELETE", "/me")

    await eventually(lambda: all(asked.hung_up.is_set() for asked in gateway.asked))
    assert await user.refusal("GET", "/me") == (401, "INVALID_TOKEN")
    assert await site.guest.refusal("GET", f"/shares/{share['token']}") == (404, "NOT_FOUND")
    assert (await (await site.sign_in()).get("/chats"))["items"] == []


async def test_a_guest_chat_is_claimed_in_mid_run(site, user, gateway):
    chat = await site.guest.chat(context_note="A note.")
    first = await site.guest.ask("First?", chat=chat)
    release = threading.Event()
    gateway.on(Say("So far", hold=release), kind="answer")
    second = await site.guest.once(await site.guest.start("Second?", chat=chat), all_have_text)

    claim = f"/chats/{chat['id']}/claim"
    claimed, again = await asyncio.gather(user.call("POST", claim), user.call("POST", claim))
    release.set()
    finished = await user.finished(second)

    assert (claimed["saved"], claimed["running"], again["id"]) == (True, True, chat["id"])
    assert (finished["status"], len(finished["turns"])) == ("completed", 6)
    saved = await user.get(f"/chats/{chat['id']}")
    assert (saved["context_note"], saved["runs"]) == ("A note.", [first, finished])
    assert await site.guest.refusal("GET", f"/chats/{chat['id']}") == (404, "NOT_FOUND")
    assert (await site.guest.get("/me"))["quota"]["used"] == 14


async def test_a_user_who_asks_in_a_guest_chat_saves_it(site, user):
    chat = await site.guest.chat()

    await user.ask("x" * 9_000, chat=chat)

    assert (await user.get(f"/chats/{chat['id']}"))["saved"]


async def test_a_change_that_races_with_a_claim_is_not_lost(site, user):
    for _ in range(5):
        renamed, deleted = [f"/chats/{(await site.guest.chat())['id']}" for _ in range(2)]

        await asyncio.gather(
            user.call("POST", f"{renamed}/claim"),
            user.call("PATCH", renamed, {"title": "New"}),
            user.send("POST", f"{deleted}/claim"),
            user.call("DELETE", deleted),
        )

        assert (await user.get(renamed))["title"] == "New"
        assert await user.refusal("GET", deleted) == (404, "NOT_FOUND")


async def test_requests_that_race_with_the_accounts_deletion_are_refused_cleanly(site):
    for _ in range(5):
        user = await site.sign_in()
        own, guests = await user.chat(), await site.guest.chat()

        responses = await asyncio.gather(
            user.send("DELETE", "/me"),
            user.send("POST", f"/chats/{own['id']}/runs", {"question": "Which?"}),
            user.send("POST", "/chats", {"mode": "regular"}),
            user.send("POST", "/tokens", {"name": "CI"}),
            user.send("POST", f"/chats/{guests['id']}/claim"),
            user.send("GET", "/me/export"),
        )

        assert responses[0].status_code == 204
        assert max(response.status_code for response in responses) < 500


async def test_signing_out_ends_an_open_stream(user, gateway, monkeypatch):
    monkeypatch.setattr("roundtable.runs.routes.RECHECK_LOGIN_SECONDS", 0)
    release = threading.Event()
    gateway.on(Say("So far", hold=release), kind="answer")
    run = await user.start()

    async with user.http.stream("GET", f"/runs/{run['id']}/events", headers=user.headers) as stream:
        await user.call("POST", "/auth/logout")
        release.set()
        received = await stream.aread()

    assert b"turn.finished" not in received
