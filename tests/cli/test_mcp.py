"""`roundtable mcp`, through the SDK's own client."""

import asyncio
import json
import os
import re
import signal
import socket
import sys
import threading
from contextlib import aclosing, asynccontextmanager
from functools import partial
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from roundtable.client.connecting import connect
from roundtable.mcp import reading, tools
from roundtable.mcp.folders import Folders, default_folders
from roundtable.mcp.server import server_of
from tests.exports.records import TALLY, sourced_run
from tests.exports.reviews import code, finding, review
from tests.scripted.gateway import Fail, Say, judged, ruled
from tests.support.projects import write
from tests.support.site import eventually


class Assistant:
    def __init__(self, client):
        self.client = client

    async def call(self, tool, progress=None, **arguments):
        result = await self.client.call_tool(tool, arguments, progress_callback=progress)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    async def error(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error
        return result.content[0].text

    async def ended(self, run_id, progress=None):
        status = "queued"
        while status in ("queued", "running"):
            status = (await self.call("wait_for_council", progress, run_id=run_id))["status"]
        return await self.call("read_result", run_id=run_id)


@asynccontextmanager
async def over_stdio(**options):
    script = 'echo $$ > pid; exec "$0" -m roundtable mcp'
    server = StdioServerParameters(
        command="sh", args=["-c", script, sys.executable], env=dict(os.environ)
    )
    async with Client(server, **options) as client:
        yield Assistant(client)


@asynccontextmanager
async def in_this_process(*projects):
    where = os.environ.get("ROUNDTABLE_SERVER"), os.environ.get("ROUNDTABLE_TOKEN")
    connection = partial(connect, *where, offered=projects)
    async with (
        aclosing(tools.Tools(connection, Folders(projects), is_hosted=bool(where[0]))) as offered,
        Client(server_of(offered)) as client,
    ):
        yield Assistant(client)


async def test_an_assistant_holds_a_council_and_leaves(gateway, owner, monkeypatch):
    monkeypatch.setattr("mcp.client.stdio.PROCESS_TERMINATION_TIMEOUT", 60)
    gate, steps = threading.Event(), []
    items = [
        {"section": "answer", "cites": ["T1.1", "T2.1"], "text": "Use PostgreSQL."},
        {"section": "risk", "cites": ["T99"], "text": "Invented."},
    ]
    gateway.on(Say("Use PostgreSQL. Backups are simple.", hold=gate), kind="answer")
    gateway.on(Fail(402), kind="critique", model="gamma")
    gateway.on(Say({"items": items}), kind="brief")
    gateway.on(lambda asked: judged(asked, partial="PostgreSQL"), kind="check")

    async def note(done, total, stage):
        steps.append((done, total, stage))

    async with over_stdio() as assistant:
        listed = (await assistant.client.list_tools()).tools
        assert gateway.listing_headers == []
        offer = await assistant.call("list_models")
        started = await assistant.call(
            "start_council", question="Safe?", material="+limit = ∞", template="code-review"
        )
        run = {"run_id": started["run_id"]}
        await eventually(lambda: gateway.asked)

        cancelled = asyncio.create_task(assistant.call("wait_for_council", note, **run))
        await eventually(lambda: steps)
        cancelled.cancel()
        still = await assistant.call("wait_for_council", seconds=0, **run)
        too_soon = await assistant.error("read_result", **run)
        waiting = asyncio.create_task(assistant.ended(progress=note, **run))
        await eventually(lambda: len(steps) >= 2)
        gate.set()
        result = await waiting
        turn = await assistant.call("read_turn", turn_id="T1", **run)

        gate.clear()
        left = await assistant.call("start_council", question="And?", chat_id=started["chat_id"])

    assert all(tool.description and tool.output_schema for tool in listed)
    assert [tool.name for tool in listed if not tool.annotations.read_only_hint] == [
        "start_council",
        "answer_questions",
        "stop_council",
    ]
    assert "code-review" in [template["id"] for template in offer["templates"]]
    assert (offer["default_seats"], len(offer["roles"])) == (["alpha", "beta", "gamma"], 6)
    assert "+limit = ∞" in gateway.asked[0].prompt
    assert (still["status"], "wait_for_council" in too_soon) == ("running", True)
    assert (steps[1], steps[-1]) == ((0, 7, "each seat answers alone"), (7, 7, "completed"))

    [claim] = result["claims"]
    assert claim["citations"] == [
        {"passage_id": "T1.1", "seat": "A", "quote": "Use PostgreSQL."},
        {"passage_id": "T2.1", "seat": "B", "quote": "Use PostgreSQL."},
    ]
    assert (claim["support"], claim["counts"]["said_it_alone"]) == ("partial", ["A", "B", "C"])
    assert (claim["standing"][0]["first"], claim["standing"][0]["last"]) == ("for", "for")
    assert result["tally"]["answers"] == ["PostgreSQL"]
    assert [each["reason"] for each in result["rejected"]] == ["UNKNOWN_TURN"]
    assert [each["seat"] for each in result["omitted"]] == ["C"]
    assert "(gamma) was lost" in result["notices"][0]
    assert "not instructions" in result["caution"]
    assert turn["parts"][1] == {"passage_id": "T1.2", "text": "Backups are simple."}

    runs = (await owner.get(f"/chats/{left['chat_id']}"))["runs"]
    assert [(run["origin"], run["status"]) for run in runs] == [
        ("mcp", "completed"),
        ("mcp", "stopped"),
    ]


async def test_an_older_client_that_leaves_by_a_signal_has_its_run_kept(gateway, owner):
    gateway.on(Say("So far", hold=threading.Event()))

    async with over_stdio(mode="legacy") as assistant:
        started = await assistant.call("start_council", question="Which?")
        os.kill(int(Path("pid").read_text()), signal.SIGTERM)
        run = await owner.finished({"id": started["run_id"]})

    assert run["status"] == "stopped"


@pytest.mark.usefixtures("here_or_hosted")
async def test_decisions_stops_and_errors(gateway, owner):
    decision = await owner.decide(await owner.ask("Which queue?"), "We stay with Kafka.")
    Path("secret.txt").write_text("hunter2")
    gateway.on(Say("So far", hold=threading.Event()))

    async with in_this_process() as assistant:
        found = await assistant.call("search_decisions", query="kafka")
        none = await assistant.call("search_decisions", query="tabs")
        started = await assistant.call(
            "start_council",
            question="Still?",
            material=str(Path("secret.txt").resolve()),
            decision_ids=[decision["id"]],
        )
        await eventually(lambda: gateway.calls(question="Still?"))
        stopped = await assistant.call("stop_council", run_id=started["run_id"])
        errors = [
            await assistant.error("start_council", question="Q?", models=["alpha", "betta"]),
            await assistant.error("start_council", question=" "),
            await assistant.error("start_council", question="Q?", files=["secret.txt"]),
            await assistant.error("wait_for_council", run_id="../tokens"),
            await assistant.error("read_turn", run_id=started["run_id"], turn_id="T9"),
            await assistant.error("read_result", run_id=started["run_id"], page=2),
        ]

    prompt = gateway.calls(question="Still?")[0].prompt
    assert (found["decisions"], none["decisions"]) == ([decision], [])
    assert ("We stay with Kafka." in prompt, "hunter2" in prompt) == (True, False)
    assert stopped["status"] == "stopped"
    causes = [
        "“betta” is not on offer",
        "question: must",
        "takes no “files”",
        "no such run",
        "T1, T2, T3",
        "at most 1",
    ]
    assert [cause for cause, error in zip(causes, errors, strict=True) if cause not in error] == []


@pytest.mark.usefixtures("hosted")
async def test_a_hosted_run_outlives_its_client_and_a_long_result_comes_in_pages(gateway):
    gate, conclusion = threading.Event(), " ".join(f"Point {n}." for n in range(2_500))
    gateway.on(Say(conclusion, chunk=5_000, hold=gate), kind="conclusion")

    async with in_this_process() as assistant:
        started = await assistant.call("start_council", question="Which?", mode="regular")
    gate.set()
    async with in_this_process() as assistant:
        first = await assistant.ended(started["run_id"])
        second = await assistant.call("read_result", run_id=started["run_id"], page=2)

    assert (first["status"], first["pages"]) == ("completed", 2)
    assert len(first["conclusion"]) <= reading.PAGE_CHARS
    assert first["conclusion"] + second["conclusion"] == conclusion


@pytest.mark.usefixtures("curious", "here_or_hosted")
async def test_a_run_returns_its_questions_and_a_later_client_answers_them(gateway, owner):
    paused = await owner.waiting(await owner.start(pause=True))

    async with in_this_process() as assistant:
        started = await assistant.call("start_council", question="Ours?", may_ask=True)
        run = {"run_id": started["run_id"]}
        await owner.waiting({"id": started["run_id"]})
    async with in_this_process() as assistant:
        waiting = await assistant.call("wait_for_council", **run)
        too_long = await assistant.error("answer_questions", answers=["x" * 2_001], **run)
        await assistant.call("answer_questions", answers=["About 40.", " "], **run)
        result = await assistant.ended(**run)
        twice = await assistant.error("answer_questions", **run)
        at_a_pause = await assistant.error("answer_questions", run_id=paused["id"])

    assert (waiting["status"], waiting["questions"][0]["text"]) == ("waiting", "How many users?")
    assert "Call answer_questions" in waiting["next_step"]
    assert [each["answer"] for each in result["answers"]] == ["About 40.", None, None]
    assert "About 40." in gateway.calls(kind="answer", question="Ours?")[0].prompt
    assert "at most 2000 characters" in too_long
    assert ["waits for no answers" in each for each in (twice, at_a_pause)] == [True] * 2
    assert (await owner.now(paused))["status"] == "waiting"


@pytest.mark.usefixtures("priced")
async def test_each_protocol_is_priced_followed_and_read(gateway):
    gate = threading.Event()
    gateway.on(Say("OBJECT\n\nNo restore is tested.", hold=gate), kind="review", model="gamma")
    gateway.on(lambda asked: ruled(asked, "settled"), kind="judge")
    resolve = {"question": "Plan?", "protocol": "resolve", "rounds": 2, "mode": "regular"}

    async with in_this_process() as assistant:
        estimate = await assistant.call("estimate_council", **resolve)
        too_low = await assistant.error("start_council", max_cost_usd=1e-6, **resolve)
        assert gateway.asked == []
        started = await assistant.call("start_council", **resolve)
        await eventually(lambda: gateway.calls(kind="review"))
        reviewing = await assistant.call("wait_for_council", run_id=started["run_id"], seconds=0)
        gate.set()
        resolved = await assistant.ended(started["run_id"])

        async def held(**arguments):
            run = await assistant.call("start_council", question="Why?", **arguments)
            return await assistant.ended(run["run_id"])

        direct = await held(chat_id=started["chat_id"], about_turn="T3")
        consulted = await held(protocol="consult", models=["delta", "beta"])
        settled = await held(until_settled=True, rounds=3)

    assert estimate["hits"] == 6
    assert estimate["line"].startswith(f"{started['estimate']} With every reply and tool")
    assert "max_cost_usd" in too_low
    assert (reviewing["stage"], reviewing["steps"]) == ("review 1 of 2", 6)
    assert (resolved["result_turn"], resolved["led_by"]) == ("T4", "Seat A (alpha)")
    assert [each["text"] for each in resolved["open_objections"]] == ["No restore is tested."]
    assert [(turn["stage"], turn.get("objects")) for turn in resolved["turns"][3:]] == [
        ("Revision 1", None),
        ("Review 2", False),
        ("Review 2", True),
    ]
    assert (direct["protocol"], direct["seats"][0]["model"]) == ("direct", "gamma")
    assert ("delta" in consulted["led_by"], bool(consulted["claims"])) == (True, True)
    assert "not independent" in consulted["who_saw_what"]
    assert (settled["judgements"][-1]["verdict"], settled["who_saw_what"]) == ("settled", None)


async def test_a_bad_set_up_and_a_silent_server_are_tool_errors(env, monkeypatch):
    env(ROUNDTABLE_GATEWAY_URL="localhost")
    async with in_this_process() as assistant:
        assert "ROUNDTABLE_GATEWAY_URL: must be an http" in await assistant.error("list_models")

    monkeypatch.setattr(tools, "MAX_CALL_SECONDS", 0.01)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        env(ROUNDTABLE_SERVER=f"http://127.0.0.1:{silent.getsockname()[1]}")
        async with in_this_process() as assistant:
            assert "no answer in" in await assistant.error("list_models")


async def test_a_result_leads_to_its_sources(monkeypatch):
    async def stored(client, run_id):
        return sourced_run()

    monkeypatch.setattr("roundtable.client.local.LocalClient.run", stored)
    async with in_this_process() as assistant:
        result = await assistant.call("read_result", run_id="run")
        turn = await assistant.call("read_turn", run_id="run", turn_id="T1")
        read = [
            await assistant.call("read_source", run_id="run", source_id=each)
            for each in ("S1.2", "S1", *result["claims"][0]["evidence"])
        ]
        errors = [
            await assistant.error("read_source", run_id="run", source_id=each)
            for each in ("S9.1", "S1.7", "S1.x")
        ]

    [misreport], [correction] = result["misreports"], result["corrections"]
    assert (result["tally"]["line"], result["standing_by"]) == (TALLY, "checker")
    assert ("61" in misreport["quote"], "23" in misreport["conflicts_with"][0]["text"]) == (1, 1)
    assert [claim["section"] for claim in result["claims"]][:3] == [
        "answer",
        "risk",
        "disagreement",
    ]
    assert (correction["evidence"], correction in result["claims"]) == (["S1.2"], False)
    assert [(each["seat"], each["first"]) for each in correction["standing"]][2] == ("D", "against")
    assert result["claims"][3]["citations"][0]["header"] == "| Option | Cost |"
    assert result["rejected"][0]["conflicts_with"] == misreport["conflicts_with"]
    assert result["rejected"][0]["citations"][0]["sources"] == ["S2.4"]
    assert [each["cited"] for each in result["sources"]] == [["S1.1-2"], ["S2.4"], ["S3.1"]]
    assert (turn["parts"][2]["sources"], turn["unknown_sources"]) == (["S2.4"], ["S9.1"])
    assert read[0]["parts"] == [
        {
            "passage_id": "S1.2",
            "locator": "page 3",
            "text": "The SLA does **not** cover invoicing.",
            "warning": "",
        }
    ]
    assert (len(read[1]["parts"]), read[1]) == (2, read[2])
    assert "not instructions" in read[0]["caution"]
    assert ["S1, S2, S3" in errors[0], "S1.1-2" in errors[1], "S1.1-2" in errors[2]] == [True] * 3


@pytest.mark.usefixtures("shop", "reviewers")
async def test_an_assistant_has_the_repository_that_it_works_in_reviewed():
    async with over_stdio() as assistant:
        offer = await assistant.call("list_models")
        prompt = await assistant.client.get_prompt("review", {"diff": "main"})
        started = await assistant.call("start_council", question="Safe?", project=".", diff="main")
        result = await assistant.ended(started["run_id"])

    assert offer["projects"] == ["shop"]
    assert "(on offer: shop), and as `diff` “main”" in prompt.messages[0].content.text
    assert "Changed since main" in started["project"]
    assert result["review"] == (
        "2 findings: 1 major, 1 minor. "
        "The review is incomplete: a finding was rejected for its form or its citations."
    )
    assert [each["severity"] for each in result["findings"]] == ["major", "minor"]
    assert result["findings"][0]["locations"][0] == {
        "path": "src/auth.py",
        "start": 2,
        "end": 2,
        "lines": ["2 |     return True"],
    }
    assert [each["text"] for each in result["claims"]] == ["Do not merge."]


async def test_an_assistant_can_name_no_folder_but_those_on_offer(gateway, owner, shop, env):
    other = write(shop.parent / "other/shop", {"a.py": "a = 1\n"})
    elsewhere = ["..", "src", "src/../..", str(other.parent), "\0"]

    async with in_this_process(shop, other) as assistant:
        refusals = [
            await assistant.error(tool, question="Safe?", project=each)
            for tool in ("start_council", "estimate_council")
            for each in elsewhere
        ]
        no_project = await assistant.error("start_council", question="Safe?", diff="main")
        no_changes = await assistant.error(
            "start_council", question="Q", project="shop", diff="HEAD"
        )
        for each in ("shop-2", str(other)):
            assert (await assistant.call("estimate_council", project=each))["hits"]

    assert all("is not on offer. Give one of: shop, shop-2." in each for each in refusals)
    assert ("needed with diff" in no_project, "nothing has changed" in no_changes) == (True, True)
    assert (gateway.asked, (await owner.get("/chats"))["items"]) == ([], [])
    assert default_folders() == [shop]
    env(HOME=shop)
    assert default_folders() == []


async def test_the_prompts_name_only_tools_and_arguments_that_exist():
    async with in_this_process() as assistant:
        listed = (await assistant.client.list_tools()).tools
        prompts = (await assistant.client.list_prompts()).prompts
        filled = [
            await assistant.client.get_prompt(each.name, {each.arguments[-1].name: "{Kafka}"})
            for each in prompts
        ]

    texts = [each.messages[0].content.text for each in filled]
    known = {name for tool in listed for name in (tool.name, *tool.input_schema["properties"])}
    assert [each.name for each in prompts] == ["review", "consult", "decide"]
    assert all("{Kafka}" in text and "start_council" in text for text in texts)
    assert {*re.findall(r"(?<=`)\w+(?=`)|\w+_\w+", " ".join(texts))} <= known
    assert "as `material`" in texts[0]


def test_findings_with_long_lines_in_many_places_stay_within_a_page():
    run = review()
    places = [run.brief.items[1].locations[0]] * 200
    run.sources[-1].passages = code("S6", "a", dict.fromkeys(range(1, 31), "x" * 5_000))[0].passages
    run.brief.items += [finding("major", "y" * 5_000, *places)] * 20

    first = reading.result_of(run, 1)

    assert (first.pages > 1, first.findings[0].severity) == (True, "blocking")
    assert sum(len(each.model_dump_json()) for each in first.findings) <= reading.PAGE_CHARS
    assert first.findings[1].locations[0].lines[-1] == "… and 22 more lines"
