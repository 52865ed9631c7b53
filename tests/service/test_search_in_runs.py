"""A chat is found by what its models wrote, and the search says where."""

import threading

import pytest
from sqlalchemy import text

from roundtable.storage import chat_search, run_texts
from tests.scripted.gateway import Fail, Say
from tests.service.test_damaged_runs import cut_short, overwrite, sql, stored
from tests.support.site import all_have_text, turn_of

pytestmark = pytest.mark.usefixtures("either_database", "gateway")


async def matches(user, words):
    return [chat["match"] for chat in (await user.get("/chats", params={"q": words}))["items"]]


def at(run, turn, excerpt):
    return {"run_id": run["id"], "turn_id": turn and turn["id"], "excerpt": excerpt}


async def test_a_match_names_the_run_and_the_turn(site, user, gateway, monkeypatch):
    monkeypatch.setattr(run_texts, "_EVENTS_AT_ONCE", 3)
    monkeypatch.setattr(chat_search, "_RUNS_AT_ONCE", 2)
    said, concluded = "Rent in\n\nZÜRICH, <b>100%</b>.", "Rent a **bakery**."
    gateway.on(Say(said, reasoning="Musing."), model="beta", kind="answer", question="A bakery?")
    gateway.on(Say(concluded), kind="conclusion", times=2)
    chat = await user.chat()
    first, second = [await user.ask(each, chat=chat) for each in ("A bakery?", "With ovens?")]
    await user.ask("Another?")
    in_turn = at(first, turn_of(first, "beta"), "Rent in ZÜRICH, <b>100%</b>.")

    expected = {
        "zurich": [in_turn],
        "100% bakery": [in_turn],
        "rent zurich ovens": [in_turn],
        "rent": [at(second, None, concluded)],
        "bakery": [None],
        "ovens": [None],
        "in ovens": [None],
        "zurich another": [],
        "musing": [],
        "turn_id": [],
        "": [None, None],
    }
    assert {words: await matches(user, words) for words in expected} == expected
    assert await matches(await site.sign_in("other@example.com"), "zurich") == []

    await user.call("DELETE", "/me")
    async with site.services.database.read() as session:
        assert (await session.exec(text("SELECT words FROM run_words"))).all() == []


async def test_of_a_brief_only_the_claims_that_stand_are_found(user, gateway):
    claim = "Use PostgreSQL, naturally."
    items = [
        {"section": "answer", "cites": ["T1.1"], "text": claim},
        {"section": "risk", "cites": ["T99.1"], "text": "Zeppelins are a risk."},
    ]
    gateway.on(Say({"items": items}), kind="brief")
    run = await user.ask(mode="auditable")
    assert [each["text"] for each in run["brief"]["rejected"]] == ["Zeppelins are a risk."]

    assert await matches(user, "naturally") == [at(run, None, claim)]
    [critique] = await matches(user, "holds")
    assert critique["turn_id"] in [turn["id"] for turn in run["turns"] if turn["critique"]]
    for words in ("zeppelins", "stance", "moved_by", "cites", "supported"):
        assert await matches(user, words) == [], words


async def test_the_search_follows_a_run_through_a_pause_a_stop_and_a_retry(user, gateway):
    gateway.on(Say("Ferries.", hold=(answers := threading.Event())), kind="answer")
    gateway.on(Say("Trams."), kind="debate")
    gateway.on(Say("Gondolas", hold=(never := threading.Event())), kind="conclusion")
    run = await user.once(await user.start(pause=True), all_have_text)
    assert await matches(user, "ferries") == []

    answers.set()
    await user.waiting(run)
    assert [len(await matches(user, words)) for words in ("ferries", "trams")] == [1, 0]

    await user.steer(run)
    await user.steer(await user.waiting(run))
    await user.once(run, lambda now: now["conclusion_draft"])
    await user.call("POST", f"/runs/{run['id']}/stop")
    never.set()
    assert await matches(user, "gondolas") == [at(run, None, "Gondolas")]

    gateway.on(Say("Bicycles."), kind="conclusion")
    await user.finished(await user.call("POST", f"/runs/{run['id']}/retry"))
    found = [len(await matches(user, words)) for words in ("trams", "gondolas", "bicycles")]
    assert found == [1, 0, 1]


async def test_a_damaged_run_is_found_by_what_is_left_of_it(site, user, gateway):
    gateway.on(Say("Trams."), kind="debate")
    database, run = site.services.database, await user.ask()
    gateway.on(Fail(400))
    await user.ask("With no answer?")
    await site.services.worker.done_with(run["id"])
    await cut_short(database, run, "result.finished")
    await sql(database, "UPDATE run SET options = '{', seats = '' WHERE id = :id", id=run["id"])
    if database.is_sqlite:
        seq = min(n for n, data in (await stored(database, run)).items() if "turn.finished" in data)
        await overwrite(database, run, seq, b'{"type":"turn.finished"\xff')
        await sql(database, "UPDATE run SET question = CAST(x'ff' AS TEXT) WHERE seats = ''")

    assert [each["excerpt"] for each in await matches(user, "trams")] == ["Trams."]
    assert await matches(user, "favours") == []
    assert len((await user.get("/chats?protocol=debate"))["items"]) == 2
    assert (await user.get("/chat-filters"))["protocols"] == [{"name": "debate", "chats": 2}]
