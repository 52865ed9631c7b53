"""Tags have one spelling, and are their owner's alone."""

import asyncio
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roundtable.chats.tags import normal_tag
from roundtable_schemas.exports import ChatExport
from tests.support.site import Client

on_both = pytest.mark.usefixtures("either_database", "gateway")


async def tag(user, chat_id, tags):
    return (await user.call("PATCH", f"/chats/{chat_id}", {"tags": tags}))["tags"]


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("  Q3\t\n Budget ", "q3 budget"),
        ("CAFE\u0301", "café"),
        ("ＡＰＩ\u3000２", "api 2"),
        ("e\u200b\u0301 \u202e \x1b\u3164x\ufe0f", "é x"),
        ("Straße", "straße"),
    ],
)
def test_a_tag_has_one_spelling(written, kept):
    assert normal_tag(written) == kept


@given(st.text(max_size=40) | st.text("JİΣ\u030c\u0301\u00a8\u200d "))
def test_a_tag_that_is_sent_back_stays_as_it_is(written):
    assert normal_tag(normal_tag(written)) == normal_tag(written)


@on_both
async def test_tags_are_replaced_as_a_whole_and_move_no_chat(site, user, serve):
    chat = await user.chat()
    path = f"/chats/{chat['id']}"

    assert await tag(user, chat["id"], ["Work", " WORK", "a,b", "É"]) == ["a,b", "work", "é"]
    renamed = await user.call("PATCH", path, {"title": "New", "tags": None})
    assert (renamed["tags"], renamed["updated_at"]) == (["a,b", "work", "é"], chat["updated_at"])
    [listed] = (await user.get("/chats", params={"tag": ["E\u0301 ", "a,b"]}))["items"]
    assert listed["tags"] == renamed["tags"]

    replicas = [user, Client((await serve()).http, user.token)] * 4
    sets = [["both", *(f"{each} {n}" for n in range(9))] for each in "stuvwxyz"]
    await asyncio.gather(*map(tag, replicas, [chat["id"]] * 8, sets))
    assert (await user.get(path))["tags"] in sets
    assert await tag(user, chat["id"], []) == []


async def test_bad_tags_are_named_and_change_nothing(user):
    chat = await user.chat()
    await tag(user, chat["id"], ["kept"])
    refusals = [
        ([*"abcdefghijk"], "", "at most 10 entries"),
        (["a", "x" * 41], ".1", "at most 40 characters"),
        (["ﷺ" * 3], ".0", "at most 40 characters"),
        ([" "], ".0", "not white space"),
        (["\u3164"], ".0", "1 character that shows"),
    ]

    for tags, place, why in refusals:
        changed = await user.send("PATCH", f"/chats/{chat['id']}", {"title": "New", "tags": tags})
        listed = await user.send("GET", "/chats", params={"tag": tags})
        for field, reply in (("tags", changed), ("tag", listed)):
            [error] = reply.json()["errors"]
            assert (reply.status_code, error["field"]) == (422, field + place)
            assert why in error["message"]
    assert await user.get(f"/chats/{chat['id']}") == chat | {"tags": ["kept"]}


async def test_tags_need_a_login_and_save_a_guest_chat(site, user):
    chat = await site.guest.chat()
    path = f"/chats/{chat['id']}"

    assert (await site.guest.refusal("PATCH", path, {"tags": ["a"]}))[0] == 401
    assert (await site.guest.refusal("GET", "/chat-filters"))[0] == 401
    assert await tag(user, chat["id"], ["a"]) == ["a"]
    assert (await user.get(path))["saved"]
    other = await site.sign_in("other@example.com")
    assert (await other.refusal("PATCH", path, {"tags": ["b"]}))[0] == 404


async def test_tags_are_in_the_owners_exports_and_in_nothing_made_for_others(site, user):
    run = await user.ask(mode="auditable")
    path = f"/chats/{run['chat_id']}"
    share = await user.call("PUT", f"{path}/share")
    await tag(user, run["chat_id"], ["layoffs"])
    assert not (await user.get(f"{path}/share"))["share"]["outdated"]
    await user.call("PUT", f"{path}/share")

    shared = await site.guest.get(f"/shares/{share['token']}")
    for public in map(json.dumps, (shared, await user.get(f"/runs/{run['id']}/audit"))):
        assert [each for each in ("layoffs", '"tags"', '"match"') if each in public] == []
    readable = await user.send("GET", f"{path}/export?format=md")
    assert (run["question"] in readable.text, "layoffs" in readable.text) == (True, False)

    assert (await user.get("/me/export"))["chats"][0]["tags"] == ["layoffs"]
    exported = ChatExport.model_validate(await user.get(f"{path}/export?format=json"))
    assert (exported.version, exported.chat.tags) == (1, ["layoffs"])
