import asyncio
import threading

import pytest
from sqlalchemy import text

from roundtable.settings import load_settings
from roundtable.storage.migrations import open_database
from tests.scripted.gateway import Fail, Say
from tests.support.site import codes

pytestmark = pytest.mark.usefixtures("either_database")


async def questions(site, share):
    return [run["question"] for run in (await site.guest.get(f"/shares/{share['token']}"))["runs"]]


async def test_a_link_is_frozen_until_updated_at_the_same_url(site, user):
    chat = await user.chat()
    sharing = f"/chats/{chat['id']}/share"
    assert await user.refusal("PUT", sharing) == (409, "NOTHING_TO_SHARE")
    await user.ask("First?", chat=chat)

    share, twin = await asyncio.gather(user.call("PUT", sharing), user.call("PUT", sharing))
    assert share["url"] == twin["url"] == f"{site.url}/share/{share['token']}"
    assert not (await user.get(sharing))["share"]["outdated"]
    assert (await user.get("/chats"))["items"][0]["shared"]

    previewed = {"preview_digest": (await user.get(sharing))["preview_digest"]}
    await user.call("PUT", sharing, params=previewed)
    await user.ask("Second?", chat=chat)
    assert await user.refusal("PUT", sharing, params=previewed) == (409, "PREVIEW_OUTDATED")
    moved_on = (await user.get(sharing))["share"]
    assert (moved_on["url"], moved_on["outdated"]) == (share["url"], True)
    assert await questions(site, share) == ["First?"]

    updated = await user.call("PUT", sharing)
    assert (updated["url"], updated["outdated"]) == (share["url"], False)
    assert await questions(site, share) == ["First?", "Second?"]


async def test_a_revoked_link_stays_dead_and_a_deleted_chat_takes_its_link(site, user):
    chat = f"/chats/{(await user.ask())['chat_id']}"
    revoked = await user.call("PUT", f"{chat}/share")

    await user.call("DELETE", f"{chat}/share")
    assert not (await user.get(chat))["shared"]
    second = await user.call("PUT", f"{chat}/share")

    assert await site.guest.refusal("GET", f"/shares/{revoked['token']}") == (404, "NOT_FOUND")
    assert await questions(site, second)
    await user.call("DELETE", chat)
    assert await site.guest.refusal("GET", f"/shares/{second['token']}") == (404, "NOT_FOUND")


async def test_the_snapshot_is_the_preview_and_holds_nothing_private(site, user, gateway):
    gateway.on(Say("Use it. Really.", reasoning="PRIVATE musing"), kind="answer")
    gateway.on(Fail(400, {"error": "PRIVATE provider words"}), kind="critique", model="gamma")
    gateway.on(Fail(402, {"error": "PRIVATE balance"}), kind="brief", model="alpha")
    chat = await user.chat("auditable", context_note="PRIVATE note")
    run = await user.ask(chat=chat)
    gateway.on(Say("PRIVATE, unfinished", hold=threading.Event()))
    await user.start("PRIVATE, under way", chat=chat)

    preview = (await user.get(f"/chats/{chat['id']}/share"))["preview"]
    share = await user.call("PUT", f"/chats/{chat['id']}/share")
    response = await site.guest.send("GET", f"/shares/{share['token']}")

    [public] = response.json()["runs"]
    assert preview["runs"] == [public]
    me = (await user.get("/me"))["user"]
    private = ["PRIVATE", chat["id"], run["id"], me["id"], me["email"], "credit"]
    assert [each for each in private if each in response.text] == []
    assert (public["brief"], public["calls"]) == (run["brief"], [])
    assert codes(public) == ["SEAT_FAILED", "ORGANIZER_FALLBACK"]
    for field in ("text", "passages", "critique", "status", "model"):
        assert [turn[field] for turn in public["turns"]] == [turn[field] for turn in run["turns"]]
    assert "noindex" in response.headers["x-robots-tag"]


async def test_a_snapshot_opens_only_under_its_own_link(site, user):
    shares = [
        await user.call("PUT", f"/chats/{(await user.ask())['chat_id']}/share") for _ in range(2)
    ]

    async with open_database(load_settings()) as database, database.write() as session:
        one = "(SELECT sealed_snapshot FROM share ORDER BY id LIMIT 1)"
        await session.exec(text(f"UPDATE share SET sealed_snapshot = {one}"))

    responses = [await site.guest.send("GET", f"/shares/{share['token']}") for share in shares]
    assert sorted(response.is_success for response in responses) == [False, True]
