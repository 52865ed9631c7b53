"""The list of chats is narrowed by any filters together, and pages through them once each."""

import base64
import re
import threading
from pathlib import Path

import pytest

from roundtable.storage import chat_filters
from tests.scripted.gateway import Fail, Say
from tests.support.projects import zipped
from tests.support.site import Client
from tests.support.stored import restore

pytestmark = pytest.mark.usefixtures("gateway")
on_both = pytest.mark.usefixtures("either_database")
MANUAL = Path(__file__).parents[2] / "docs/chats.md"


async def titles(user, query):
    return "".join(chat["title"] for chat in (await user.get(f"/chats?{query}"))["items"])


async def named(user, title, mode="regular", **changes):
    chat = await user.chat(mode)
    return await user.call("PATCH", f"/chats/{chat['id']}", {"title": title, **changes})


async def give_project(user, chat, name):
    reply = await user.upload_project(chat, zipped({"a.py": f"# {len(name)}\n"}), f"{name}.zip")
    assert reply.is_success, reply.text


def counts(**chats):
    return [{"name": name, "chats": count} for name, count in chats.items()]


@on_both
async def test_each_filter_alone_and_with_others(site, user, gateway, monkeypatch):
    gateway.on(Fail(400), question="Fail?")
    gateway.on(Say("So", hold=(held := threading.Event())), question="Hold?")
    a = await named(user, "A", "auditable", tags=["work", "q3"])
    await give_project(user, a, "shop")
    decided = await user.ask(chat=a, protocol="consult")
    await user.decide(decided, "Yes.")
    await user.decide(decided, "No.", "reject")
    await give_project(user, a, "unread")
    await give_project(user, a, "warehouse")
    b = await named(user, "B", tags=["work"])
    await user.decide(await user.ask(chat=b, protocol="direct", models=["alpha"]), "Yes.")
    await user.ask("Fail?", chat=b)
    await user.waiting(await user.start(chat=await named(user, "C"), pause=True))
    stopped = await user.start("Hold?", chat=await named(user, "D"))
    await user.call("POST", f"/runs/{stopped['id']}/stop")
    await user.start("Hold?", chat=await named(user, "E"))
    await give_project(user, await named(user, "F"), "shop")

    expected = {
        "": "FEDCBA",
        "waiting_first=true": "CFEDBA",
        "tag=work": "BA",
        "tag=WORK&tag=q3": "A",
        "tag=wor": "",
        "mode=auditable": "A",
        "protocol=debate": "EDCB",
        "protocol=direct": "B",
        "protocol=%25": "",
        "project=shop": "FA",
        "project=warehouse": "A",
        "project=unread": "",
        "project=SHOP": "",
        "state=completed": "A",
        "state=failed": "B",
        "state=waiting": "C",
        "state=stopped": "D",
        "state=running": "E",
        "decision=any": "BA",
        "decision=none": "FEDC",
        "decision=accept": "B",
        "decision=reject": "A",
        "decision=modify": "",
        "tag=work&project=shop&protocol=consult&state=completed&decision=any&q=backups": "A",
        "tag=work&state=waiting&waiting_first=true": "",
        "q=backups&mode=regular&waiting_first=true": "CB",
    }
    assert {query: await titles(user, query) for query in expected} == expected
    assert await user.get("/chat-filters") == {
        "tags": counts(work=2, q3=1),
        "protocols": counts(debate=4, consult=1, direct=1),
        "projects": counts(shop=2, warehouse=1),
        "waiting": 1,
    }
    monkeypatch.setattr(chat_filters, "MAX_VALUES", 1)
    assert (await user.get("/chat-filters"))["tags"] == counts(work=2)

    other = await site.sign_in("other@example.com")
    assert {await titles(other, query) for query in expected} == {""}
    assert not any((await other.get("/chat-filters")).values())
    held.set()


async def paged(user, query, cursor=""):
    found = ""
    while cursor is not None:
        page = await user.get(f"/chats?{query}&cursor={cursor}")
        found += "".join(chat["title"] for chat in page["items"])
        cursor = page["next_cursor"]
    return found


@on_both
async def test_pages_neither_repeat_nor_skip_while_chats_begin_and_cease_to_wait(user, gateway):
    gateway.on(Say("So", hold=(held := threading.Event())), question="Hold?")
    runs = {"A": await user.start("Hold?", chat=await named(user, "A"), pause=True)}
    await named(user, "b")
    for title in "CDE":
        runs[title] = await user.waiting(
            await user.start(chat=await named(user, title), pause=True)
        )
    await named(user, "f")
    for limit in range(1, 7):
        assert await paged(user, f"waiting_first=true&limit={limit}") == "EDCfbA"
        assert await paged(user, f"limit={limit}") == "fEDCbA"

    in_waiting = await user.get("/chats?waiting_first=true&limit=2")
    in_the_rest = await user.get("/chats?waiting_first=true&limit=4")
    held.set()
    await user.waiting(runs["A"])
    await user.steer(runs["E"])
    await user.call("POST", f"/runs/{runs['D']['id']}/stop")

    query = "waiting_first=true&limit=1"
    assert await paged(user, query, in_waiting["next_cursor"]) == "CfbA"
    assert await paged(user, query, in_the_rest["next_cursor"]) == "bA"


async def test_a_released_cursor_works_and_a_bad_query_names_its_field(user):
    await named(user, "A")
    b = await named(user, "B")
    released = base64.urlsafe_b64encode(f"{b['updated_at']} {b['id']}".encode()).decode()
    new = (await user.get("/chats?waiting_first=true&limit=1"))["next_cursor"]
    assert await titles(user, f"cursor={released}") == "A"

    for query in (
        f"cursor={new}",
        f"cursor={released}&waiting_first=true",
        "cursor=é&waiting_first=true",
        "mode=both",
        "state=queued",
        "decision=maybe",
        "waiting_first=perhaps",
        "project=" + "x" * 1000,
    ):
        reply = await user.send("GET", f"/chats?{query}")
        fields = [error["field"] for error in reply.json()["errors"]]
        assert (reply.status_code, fields) == (422, [query.partition("=")[0]])
    assert await titles(user, "project=%00&protocol=a%00") == ""


@on_both
async def test_runs_from_before_there_were_protocols_are_debates(serve, env):
    recorded = await restore("before-0006", env)
    user = Client((await serve()).http, recorded["token"])
    chats = (await user.get("/chats"))["items"]

    assert (await user.get("/chats?protocol=debate"))["items"] == chats != []
    assert (await user.get("/chat-filters"))["protocols"] == counts(debate=len(chats))
    assert (await user.get("/chats?q=backups"))["items"][0]["match"]["turn_id"]


async def test_the_manuals_examples(user):
    run = await user.ask()
    examples = re.findall(r"^(GET|PATCH) /api/v1(\S+) ?(.*)$", MANUAL.read_text("utf-8"), re.M)
    changed, page, filters = [
        await user.call(method, path.replace("{id}", run["chat_id"]), content=body)
        for method, path, body in examples
    ]

    assert changed["tags"] == ["q3 budget", "work"]
    assert "Backups are simple" in page["items"][0]["match"]["excerpt"]
    assert [each["name"] for each in filters["tags"]] == changed["tags"]
