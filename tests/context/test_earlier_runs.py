"""A chat's earlier runs are kept in memory, mostly in outline, and no prompt shows it."""

from dataclasses import replace
from datetime import timedelta

import pytest

from roundtable.context import earlier
from roundtable.context.earlier import run_with_turn
from roundtable.council import exchanges
from roundtable.council.exchanges import Exchanges
from roundtable.council.prompting import Prompts
from roundtable.storage import history
from tests.scripted.gateway import Fail

ALONE = {"models": ["alpha"], "protocol": "direct"}


async def ask_in_vain(user, gateway, chat):
    gateway.on(Fail(402), question="In vain?")
    assert (await user.ask("In vain?", chat=chat, **ALONE))["status"] == "failed"


@pytest.mark.parametrize("mode", ["regular", "auditable"])
async def test_prompts_are_those_of_the_whole_runs(site, user, gateway, mode):
    chat = await user.chat(mode)
    for question in ("One?", "Two?", "Three?"):
        await user.ask(question, chat=chat, rounds=1)
    await ask_in_vain(user, gateway, chat)
    await user.ask("Alone?", chat=chat, **ALONE)
    caller = await site.services.accounts.local_caller("someone@example.com")
    owned = await site.services.chats.find(caller, chat["id"])
    whole = (await site.services.chats.get(caller, chat["id"])).runs
    agendas = site.services.contexts._agendas
    offered, tomorrow = await agendas.offered("user"), whole[0].created_at + timedelta(days=1)

    for asked, is_whole in (
        ({}, [False, False, True, True, True]),
        ({"about_turn": "T1"}, [True, False, True, True, True]),
        ({"created_at": tomorrow}, [False, False, True, True, True]),
        ({"question": "Is alpha the best of the LLMs?"}, [False, False, True, True, True]),
    ):
        run = whole[0].model_copy(update={"id": "next", "turns": [], "calls": [], **asked})
        agenda = (await agendas.prepare(owned, run, offered, number=None, guest=False)).agenda
        about = whole[0] if run.about_turn else None
        plain = replace(agenda, earlier=whole, asked_about=about, exchanges=Exchanges())
        ours, theirs = (
            Prompts(run, each).opening.messages("A", agenda.organizers[0])[1].parts
            for each in (agenda, plain)
        )
        assert ours == theirs
        assert agenda.earlier_calls == whole[-1].calls
        assert [kept == each for kept, each in zip(agenda.earlier, whole, strict=True)] == is_whole


@pytest.mark.parametrize("mode", ["regular", "auditable"])
async def test_a_follow_up_reads_and_lays_out_no_more_as_the_chat_grows(user, monkeypatch, mode):
    work, restore, lay_out = [], history.intact_run, exchanges.exchange
    monkeypatch.setattr(history, "intact_run", lambda *run: work.append("read") or restore(*run))
    monkeypatch.setattr(
        exchanges, "exchange", lambda *run, **more: work.append("laid") or lay_out(*run, **more)
    )
    chat, done = await user.chat(mode), []
    for number in range(6):
        work.clear()
        await user.ask(f"Question {number}?", chat=chat, **ALONE)
        done.append((work.count("read"), work.count("laid")))

    assert done[2] == done[-1] == (1, 3)


@pytest.mark.usefixtures("either_database")
async def test_a_result_that_is_retried_reaches_the_next_prompt(user, gateway):
    chat = await user.chat()
    gateway.on(Fail(402), kind="conclusion", times=2)
    failed = await user.ask(chat=chat, rounds=1)
    await user.get(f"/chats/{chat['id']}/context")
    retried = await user.finished(await user.call("POST", f"/runs/{failed['id']}/retry"))

    await user.ask("And then?", chat=chat, **ALONE)

    assert f"<earlier_result>\n{retried['conclusion']}" in gateway.asked[-1].prompt


async def test_every_turn_is_found_in_its_run_and_no_other(site, user, gateway):
    chat = await user.chat()
    runs = [await user.ask(chat=chat, rounds=1)]
    for _ in range(4):
        runs.append(await user.ask(chat=chat, **ALONE))
    caller = await site.services.accounts.local_caller("someone@example.com")
    owned = await site.services.chats.find(caller, chat["id"])

    for run in runs:
        for turn in run["turns"]:
            assert (await run_with_turn(owned, turn["id"])).id == run["id"]
    for unknown in ("T0", "T11", "T100", "x", ""):
        assert await run_with_turn(owned, unknown) is None


async def test_memory_holds_few_chats_and_no_ended_run_or_deleted_chat(site, user, monkeypatch):
    monkeypatch.setattr(earlier, "MAX_KEPT_CHATS", 2)
    kept = site.services.contexts._agendas._earlier._chats
    chats = [await user.chat("auditable") for _ in range(3)]
    for chat in chats:
        first = await user.ask(chat=chat, **ALONE)
        await user.ask(chat=chat, **ALONE)

    assert {*kept} == {chat["id"] for chat in chats[1:]}
    laid_out = kept[chats[2]["id"]].exchanges._laid_out
    assert ([*laid_out.runs], laid_out.mask._masked) == ([first["id"]], {})

    await user.call("DELETE", f"/chats/{chats[2]['id']}")
    assert [*kept] == [chats[1]["id"]]
