import hashlib
import threading
from pathlib import Path

import rfc8785
from sqlmodel import delete, func, select

from roundtable.settings import load_settings
from roundtable.storage.migrations import open_database
from roundtable.storage.tables import PartRow, TraceRow
from tests.scripted.gateway import Fail, Say
from tests.support.site import eventually


async def traces(client, run):
    return [await client.get(f"/runs/{run['id']}/calls/{n}") for n in range(len(run["calls"]))]


async def stored_characters():
    async with open_database(load_settings()) as database, database.read() as session:
        sums = (func.sum(func.length(column)) for column in (PartRow.text, TraceRow.data))
        return sum([await session.scalar(select(each)) or 0 for each in sums])


async def test_every_call_opens_exactly_as_it_was_sent_and_answered(
    either_database, gateway, serve
):
    Path("roundtable.toml").write_text('[[models]]\nid = "gamma"\nsystem_prompt = false')
    raw = "<think>Hm.</think>\n\nUse 🎉 PostgreSQL.\n\n\n"
    gateway.on(Say(raw, reasoning="Apart.", answered_by="beta-0613"), kind="answer", model="beta")
    gateway.on(Say("prose"), kind="critique", model="alpha", repair=False)
    gateway.on(Fail(402), kind="brief", model="alpha")
    user = await (await serve()).sign_in()
    chat = await user.chat("auditable", context_note="We are a bakery.")
    await user.ask(chat=chat)
    gateway.asked.clear()

    run = await user.ask("And 日本?", chat=chat, rounds=3)

    kept = await traces(user, run)
    sent = [(asked.model, asked.body["messages"]) for asked in gateway.asked]
    assert sorted(((t["call"]["model"], t["messages"]) for t in kept), key=str) == sorted(
        sent, key=str
    )
    assert {t["call"]["purpose"] for t in kept} == {"turn", "repair", "result", "check"}
    answer = next(trace for trace in kept if trace["call"]["model"] == "beta")
    assert (answer["reply"], answer["reasoning"]) == (raw, "Apart.")
    assert answer["call"]["answered_by"] == "beta-0613"
    assert answer["prompt_sha256"] == hashlib.sha256(rfc8785.dumps(answer["messages"])).hexdigest()
    for index in (-1, len(kept), 10**30):
        assert await user.refusal("GET", f"/runs/{run['id']}/calls/{index}") == (404, "NOT_FOUND")

    await user.call("DELETE", f"/chats/{chat['id']}")
    assert await stored_characters() == 0


async def test_a_guest_opens_a_call_in_mid_run_and_keeps_it_after_signing_in(site, user, gateway):
    release = threading.Event()
    gateway.on(Say("So.", hold=release), kind="debate")
    run = await site.guest.start()
    await eventually(lambda: gateway.calls(kind="debate"))

    as_a_guest = await traces(site.guest, await site.guest.now(run))
    await user.call("POST", f"/chats/{run['chat_id']}/claim")
    release.set()
    as_the_owner = await traces(user, await user.finished(run))

    assert (len(as_a_guest), len(as_the_owner)) == (3, 7)
    assert as_the_owner[:3] == as_a_guest


async def test_space_grows_with_the_transcript_and_not_with_its_square(user, gateway):
    gateway.on(lambda asked: Say(f"Reply {len(gateway.asked)}. " + "Some more words. " * 60))
    chat = await user.chat()
    sizes = []

    for number in range(12):
        await user.ask(f"Question {number}?", chat=chat, rounds=1)
        sizes.append(await stored_characters())

    assert sizes[-1] - sizes[-5] < 1.15 * (sizes[4] - sizes[0])
    # A turn is kept as it came, and as its author, the others and the next run read it.
    assert sizes[-1] < 5 * len(gateway.asked) * 1_030


async def test_a_run_from_before_prompts_were_kept_says_so(user):
    run = await user.ask()
    async with open_database(load_settings()) as database, database.write() as session:
        await session.exec(delete(TraceRow))

    assert await user.refusal("GET", f"/runs/{run['id']}/calls/0") == (404, "TRACE_NOT_KEPT")
