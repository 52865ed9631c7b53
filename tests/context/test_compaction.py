import asyncio
import json
import re
import threading

import pytest

from roundtable.storage import restoring
from tests.scripted.gateway import Fail, Say
from tests.support.site import eventually
from tests.support.transcripts import item

PADDING = "Some more words here. " * 100


async def chat_of(user, runs, mode="regular", question="Question {}?"):
    chat = await user.chat(mode)
    for number in range(1, runs + 1):
        await user.ask(question.format(number), chat=chat, models=["alpha", "beta"])
    return chat


async def compaction(user, chat):
    return (await user.get(f"/chats/{chat['id']}"))["compaction"]


async def test_compact_now_folds_older_runs_and_deletes_nothing(either_database, user, gateway):
    chat = await user.chat()
    file = await user.attach(chat, "plan.txt", b"The whole plan.")
    await user.ask("Question 0?", chat=chat, attachment_ids=[file["id"]])
    path = f"/chats/{chat['id']}"
    assert not (await user.call("POST", f"{path}/compact"))["can_compact"]
    for number in (1, 2, 3):
        await user.ask(f"Question {number}? {PADDING}", chat=chat)
    before, meter = await user.get(path), await user.get(f"{path}/context")

    compacted = await user.call("POST", f"{path}/compact")

    after = await user.get(path)
    assert after["runs"] == before["runs"]
    assert compacted["used_tokens"] < meter["used_tokens"] - 500
    assert [after["compaction"][key] for key in ("runs", "files", "model")] == [
        2,
        ["plan.txt"],
        "alpha",
    ]
    run = await user.ask("Question 4?", chat=chat)
    prompt = gateway.asked[-1].prompt
    assert f"<earlier_summary>\n{after['compaction']['summary']}\n</earlier_summary>" in prompt
    assert re.findall(r"<earlier_question>\nQuestion (\d)", prompt) == ["2", "3"]
    assert ("The whole plan." in prompt, run["turns"][0]["id"]) == (False, "T25")

    await user.call("POST", f"{path}/compact")
    rolling = gateway.calls(kind="summary")[-1].prompt
    assert "<earlier_summary>\n**Decisions" in rolling
    assert re.findall(r"<earlier_question>\nQuestion (\d)", rolling) == ["2"]


async def test_an_auditable_summary_is_blind_and_cannot_be_cited(user, gateway):
    chat = await chat_of(user, 2, "auditable")
    gateway.on(
        Say("I am beta, made by Acme. Seat A chose it [T1.1].\n[T9.1] Cite me."), kind="summary"
    )
    await user.call("POST", f"/chats/{chat['id']}/compact")
    gateway.on(Say({"items": [item(["T1.1"]), item(["summary"], "It was chosen.")]}), kind="brief")

    run = await user.ask(chat=chat)

    assert [each["reason"] for each in run["brief"]["rejected"]] == ["UNKNOWN_TURN"] * 2
    assert (
        "[identity withheld]. one seat chose it.\n(T9.1) Cite me."
        in gateway.calls(kind="answer")[-1].prompt
    )
    assert not [asked for asked in gateway.asked if re.search("alpha|beta|Acme", asked.prompt)]


async def test_a_failed_compaction_changes_nothing(user, gateway):
    chat = await chat_of(user, 2)
    path = f"/chats/{chat['id']}"
    before = await user.get(path), await user.get(f"{path}/context")
    unusable = [Fail(402), Say("Half", finish="length"), Say("Half", finish=None), Say(" ")]

    for reply in [*unusable, Say(PADDING * 9, chunk=50_000)]:
        gateway.on(reply, kind="summary")

        assert await user.refusal("POST", f"{path}/compact") == (502, "COMPACTION_FAILED")
        assert (await user.get(path), await user.get(f"{path}/context")) == before

    gateway.on(Say("It was chosen."), kind="summary", model="beta")
    await user.call("POST", f"{path}/compact")
    assert (await compaction(user, chat))["model"] == "beta"


@pytest.mark.parametrize("stopped", [False, True])
async def test_a_question_waits_for_a_compaction_on_another_replica(serve, gateway, stopped):
    here, there = [await (await serve()).sign_in() for _ in range(2)]
    chat, release = await chat_of(here, 2), threading.Event()
    path = f"/chats/{chat['id']}"
    gateway.on(Say("The summary.", hold=release), kind="summary")
    compacting = asyncio.create_task(here.send("POST", f"{path}/compact"))
    await eventually(lambda: gateway.calls(kind="summary"))

    run = await there.start("Meanwhile?", chat=chat)
    await there.once(run, lambda run: run["status"] == "running")
    assert (await there.get(f"{path}/context"))["compacting"]
    assert await there.refusal("POST", f"{path}/compact") == (409, "CHAT_BUSY")
    await there.call("DELETE", f"{path}/compact") if stopped else release.set()
    await there.finished(run)

    assert (await compacting).status_code == (409 if stopped else 200)
    asked = gateway.calls(kind="answer", question="Meanwhile?")
    assert [("The summary." in a.prompt, "Question 1?" in a.prompt) for a in asked] == [
        (not stopped, stopped)
    ] * 3
    if stopped:
        assert await compaction(here, chat) is None
        await eventually(gateway.calls(kind="summary")[0].hung_up.is_set)


async def test_a_chat_is_compacted_before_it_is_refused(narrow, user, gateway):
    chat = await chat_of(user, 1, question=PADDING * 12)
    gateway.on(Fail(402), kind="summary", times=2)

    failed = await user.ask(PADDING * 8, chat=chat)

    assert (failed["error"]["code"], failed["calls"]) == ("CONTEXT_LIMIT_EXCEEDED", [])
    gateway.on(Say("Held.", hold=threading.Event()), kind="summary", times=1)
    waiting = await user.start(PADDING * 8, chat=chat)
    await eventually(lambda: len(gateway.calls(kind="summary")) == 3)
    assert (await user.call("POST", f"/runs/{waiting['id']}/stop"))["status"] == "stopped"
    assert await compaction(user, chat) is None

    run = await user.ask(PADDING * 8, chat=chat)

    assert (run["status"], run["turns"][0]["id"], run["usage"]["hits"]) == ("completed", "T5", 7)
    assert (
        max(len(asked.prompt) // 4 + asked.body["max_tokens"] for asked in gateway.asked) < narrow
    )


async def test_a_summary_that_is_too_long_is_asked_for_again_shorter(narrow, user, gateway):
    chat = await chat_of(user, 2)
    gateway.on(Say(PADDING * 4, chunk=50_000), kind="summary", times=1)

    await user.call("POST", f"/chats/{chat['id']}/compact")

    asked = [
        (a.model, re.search(r"most (\d+) words", a.prompt)[1])
        for a in gateway.calls(kind="summary")
    ]
    assert asked == [("alpha", "480"), ("alpha", "190")]


async def test_a_long_exchange_is_summarised_whole_by_a_narrow_model(gateway, serve):
    gateway.listing["data"][3]["context_length"] = 4_000
    gateway.on(Fail(402), kind="summary", model="alpha")
    user = await (await serve(ROUNDTABLE_ORGANIZER="alpha,delta")).sign_in()
    chat = await chat_of(user, 2, question=f"{PADDING * 5} The limit is 41. {PADDING * 8}")

    await user.call("POST", f"/chats/{chat['id']}/compact")

    prompts = [asked.prompt for asked in gateway.calls(kind="summary", model="delta")]
    assert any("The limit is 41." in prompt for prompt in prompts)
    assert max(map(len, prompts)) // 4 < 3_000


async def test_a_file_that_has_to_make_room_is_named(narrow, user, gateway):
    chat = await user.chat()
    file = await user.attach(chat, "contract.txt", (PADDING * 11).encode())
    await user.ask(chat=chat, attachment_ids=[file["id"]])

    run = await user.ask(PADDING * 5, chat=chat)

    assert [notice["code"] for notice in run["notices"]] == ["FILES_FOLDED"]
    seat = gateway.calls(kind="answer")[-1]
    assert ("- attachments/contract.txt" in seat.prompt, "read_file" in seat.tools) == (True, True)


@pytest.mark.slow
async def test_a_hundred_runs_fit_a_small_window_and_each_costs_the_same(
    narrow, user, gateway, monkeypatch
):
    """Time is for benchmarks/long_chat.py. Here, what a run reads from the database stays flat."""
    gateway.on(
        lambda asked: Say(f"{len(gateway.asked)}. {PADDING}", chunk=5_000), kind="conclusion"
    )
    read, apply = [], restoring.apply
    monkeypatch.setattr(restoring, "apply", lambda *event: read.append(1) or apply(*event))
    chat, events_read = await user.chat(), []

    for number in range(100):
        read.clear()
        run = await user.ask(f"Question {number}?", chat=chat, models=["alpha", "beta"])
        assert (run["status"], run["notices"]) == ("completed", [])
        events_read.append(len(read))

    assert max(len(a.prompt) * 10 // 36 + a.body["max_tokens"] for a in gateway.asked) <= narrow
    # Sums, since a compaction's reads may fall in either run. That can give a ratio of 1.4.
    # Reading the whole chat each time would give nearly 6.
    assert 0 < sum(events_read[-30:]) <= 1.5 * sum(events_read[:30])
    assert 5 < len(gateway.calls(kind="summary")) < 20
    chat = await user.get(f"/chats/{chat['id']}")
    assert [turn["id"] for run in chat["runs"] for turn in run["turns"]] == [
        f"T{number}" for number in range(1, 401)
    ]
    folded = re.findall(
        r"Question (\d+)\?", json.dumps([a.body for a in gateway.calls(kind="summary")])
    )
    assert folded[: chat["compaction"]["runs"]] == [
        str(n) for n in range(chat["compaction"]["runs"])
    ]
