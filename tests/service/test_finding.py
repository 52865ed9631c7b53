"""Chats and decisions are found by their words, however those are written."""

import asyncio
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import text

from benchmarks import prior_art
from roundtable.folding import fold
from roundtable.storage import chat_search as search
from tests.scripted.gateway import Say
from tests.support.site import Client
from tests.support.stored import restore

on_both = pytest.mark.usefixtures("either_database", "gateway")
QUEUE = "Should Émile move the queue from Redis to PostgreSQL?"


async def titles(user, words):
    return [chat["title"] for chat in (await user.get("/chats", params={"q": words}))["items"]]


async def offered(user, question):
    found = await user.call("POST", "/prior-art", {"question": question})
    return [decision["text"] for decision in found["items"]]


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("ÉMILE", "emile"),
        ("Straße", "STRASSE"),
        ("Łódź, Tromsø, Đà Nẵng", "lodz, tromso, da nang"),
        ("İstanbul ışık", "istanbul isik"),
        ("ΟΔΌΣ", "οδος"),
        ("Ёлка", "елка"),
        ("ＡＰＩ ２ ﬁle", "api 2 file"),
        ("ﾃﾞｰﾀ", "データ"),
        ("don’t co\u00adoperate", "don't cooperate"),
        ("كَتَبَ", "كتب"),
    ],
)
def test_spellings_of_one_word_fold_alike(written, typed):
    assert fold(written) == fold(typed)


@pytest.mark.parametrize(("one", "other"), [("мой", "мои"), ("काम", "कम"), ("パン", "バン")])
def test_marks_that_make_another_word_are_kept(one, other):
    assert fold(one) != fold(other)


@given(st.text())
def test_composed_and_decomposed_text_fold_alike(written):
    assert fold(unicodedata.normalize("NFD", written)) == fold(written)


@on_both
async def test_a_chat_is_found_by_all_the_words_in_any_order_and_spelling(site, user, gateway):
    gateway.on(Say("Yes."))
    other = await site.sign_in("other@example.com")
    await other.ask(QUEUE)
    assert await titles(other, "redis") == [QUEUE]
    await user.ask(QUEUE)
    await user.ask("Is Redis safe for the cafe\u0301's ＡＰＩ?")
    await user.ask("账单系统应该用哪个数据库？")

    for words in (
        "redis postgresql",
        '"PostgreSQL", redis!',
        "emile",
        "E\u0301MILE",
        "ｐｏｓｔｇｒｅｓ\u3000ｑｕｅｕｅ",
        QUEUE,
    ):
        assert await titles(user, words) == [QUEUE], words
    counts = {"redis": 2, "café api": 1, "数据库 账单": 1, "redis mongodb": 0, "re_is": 0}
    assert {words: len(await titles(user, words)) for words in counts} == counts
    assert await titles(user, " ".join(f"{n:x}" for n in range(70))) == []
    assert await user.refusal("GET", "/chats", params={"q": "a" * 201}) == (422, "INVALID_REQUEST")


@on_both
async def test_the_search_follows_what_happens_to_a_chat(site, user, serve, monkeypatch):
    monkeypatch.setattr(search, "_CHATS_AT_ONCE", 1)
    monkeypatch.setattr(search, "_QUESTIONS_AT_ONCE", 1)
    chat = await user.chat()
    assert await titles(user, "bakery") == []

    await user.ask("Open a bakery?", chat=chat)
    assert await titles(user, "bakery") == ["Open a bakery?"]
    await user.call("PATCH", f"/chats/{chat['id']}", {"title": "Crème"})
    assert await titles(user, "creme bakery") == ["Crème"]
    await user.call("PATCH", f"/chats/{chat['id']}", {"title": "Bread"})
    assert await titles(user, "creme") == []

    await user.ask("In Zürich?", chat=chat)
    await user.ask("Or Genève?", chat=chat)
    guests = await site.guest.ask("Move to Zürich or Genève?")
    await user.call("POST", f"/chats/{guests['chat_id']}/claim")
    servers = user, Client((await serve()).http, user.token)
    found = await asyncio.gather(*(titles(each, "geneve zurich") for each in servers))
    assert found == [["Move to Zürich or Genève?", "Bread"]] * 2

    await user.call("DELETE", "/me")
    async with site.services.database.read() as session:
        left = "SELECT words FROM chat_words UNION SELECT words FROM question_words"
        assert (await session.exec(text(left))).all() == []


@on_both
async def test_a_chat_that_is_deleted_while_it_is_indexed_fails_no_search(user, monkeypatch):
    doomed = await user.ask("Redis, to be deleted?")
    await user.ask("Redis, to stay?")
    save = search.SearchIndex._save

    async def deleting_first(*arguments):
        await user.send("DELETE", f"/chats/{doomed['chat_id']}")
        await save(*arguments)

    monkeypatch.setattr(search.SearchIndex, "_save", deleting_first)

    assert await titles(user, "redis") == ["Redis, to stay?"]


@on_both
async def test_prior_art_goes_by_the_subject_and_the_closest_comes_first(user):
    decided = {
        "Should I buy a home?": "Yes.",
        "Should we start with a monolith?": "One, on Django.",
        "Should I buy a home near the station in Leeds?": "Too loud.",
        "🦉?": "👍",
    }
    for question, words in decided.items():
        await user.decide(await user.ask(question), words)

    twice = await asyncio.gather(*(offered(user, "Should I buy a home?") for _ in range(2)))

    assert twice == [["Yes.", "Too loud."]] * 2
    assert await offered(user, "Should we start a podcast?") == []
    assert await offered(user, "Should we leave Django?") == ["One, on Django."]
    assert await offered(user, "ﷺ" * 100_000) == []


def test_prior_art_keeps_its_precision_and_recall():
    for score in prior_art.scores().values():
        assert (score.precision > 0.8, score.recall > 0.85) == (True, True), score


@on_both
async def test_what_was_stored_before_the_index_is_found(serve, env):
    recorded = await restore("before-0006", env)
    user = Client((await serve()).http, recorded["token"])

    for words in ("redis postgresql", "emile", "api café"):
        assert await titles(user, words) == [QUEUE], words
    assert await offered(user, "Should I buy a home?") == ["Next spring."]
    for words in ("emile", "Émile", "zoe"):
        found = await user.get("/decisions", params={"q": words})
        assert [each["text"] for each in found["items"]] == ["Yes, once Zoë agrees."]
