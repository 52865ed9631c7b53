"""A new protocol, backend and tool, each added as AGENT.README.md says and used through HTTP."""

import ast
import asyncio
import sys
from contextvars import ContextVar
from pathlib import Path

import pytest

import roundtable
from roundtable.calls import ToolSpec
from roundtable.config import Entry
from roundtable.gateway.offer import Offer, Supplier
from roundtable.gateway.transport import Transport
from roundtable.protocols.registry import PROTOCOLS
from roundtable.protocols.steps import (
    ORGANIZER,
    Bounds,
    Done,
    Round,
    Step,
    answer_at,
    finished_steps,
    has_result,
)
from roundtable.tools import registry
from roundtable.tools.tool import Tool, ToolFailed
from roundtable_schemas.runs import Gate
from roundtable_schemas.turns import Source
from tests.scripted.gateway import Say
from tests.support.in_memory import Council, a_run
from tests.support.site import codes, folded

SERVER = Path(roundtable.__file__).parent


class SecondOpinion:
    """A proposes, the person looks at that, B objects, and the organizer sums up."""

    def next(self, run):
        finished = finished_steps(run)
        if has_result(run):
            return Done()
        if "proposal" not in finished:
            return [Step(key="proposal", actor="A", task=None, output="text")]
        if not answer_at(run, "look"):
            return Gate(key="look", kind="plan", title="Look at the proposal", after_round=0)
        sees = [turn for turn in run.turns if turn.status == "completed"]
        if "objection" not in finished:
            return [
                Step(key="objection", actor="B", task="debate", sees=sees, output="text", round=1)
            ]
        return [Step(key="sum", actor=ORGANIZER, task="conclusion", sees=sees, output="conclusion")]

    def bounds(self, run):
        rounds = [
            Round(*["Proposal"] * 4, ["A"], "text"),
            Round(*["Objection"] * 4, ["B"], "text"),
        ]
        return Bounds(rounds, "conclusion", hits=3 - len(run.steering))


@pytest.fixture
def toy(monkeypatch):
    monkeypatch.setitem(PROTOCOLS, "second-opinion", SecondOpinion())
    return {"protocol": "second-opinion"}


def states(run):
    return {stage["name"]: stage["state"] for stage in run["stages"]}


async def test_a_toy_protocol_runs_in_memory(toy):
    council = Council(a_run(**toy))

    assert (await council.advance()).key == "look"
    council.answer("Be harsh.")

    assert await council.advance() == Done()
    assert [call.model for call in council.calls] == ["a", "b", "organizer"]


@pytest.mark.usefixtures("either_database")
async def test_a_toy_protocol_waits_at_its_gate_and_goes_on_in_another_server(
    toy, gateway, serve, env
):
    env(ROUNDTABLE_USER_HITS_PER_DAY=3)
    user = await (await serve()).sign_in()
    run = await user.start(**toy)
    reading = asyncio.create_task(user.events(run))

    waiting = await user.waiting(run)
    await (await (await serve()).sign_in()).steer(run, note="Be harsh.")
    events = await reading

    assert (waiting["gate"]["key"], waiting["gate"]["kind"]) == ("look", "plan")
    assert states(waiting) == {"Proposal": "done", "Objection": "waiting", "Conclusion": "pending"}
    ended = await user.now(run)
    assert (ended["status"], ended["gate"], folded(events)) == ("completed", None, ended)
    assert set(states(ended).values()) == {"done"}
    assert [call["step"] for call in ended["calls"]] == ["proposal", "objection", "sum"]
    assert ["Be harsh." in asked.prompt for asked in gateway.asked] == [False, True, True]
    assert (await user.get("/me"))["quota"]["used"] == 3
    shared = (await user.get(f"/chats/{run['chat_id']}/share"))["preview"]["runs"][0]
    assert shared["stages"] == ended["stages"]


async def test_a_stop_at_its_gate_is_shown_on_the_stage_that_was_to_come(toy, user):
    run = await user.waiting(await user.start(**toy))

    await user.call("POST", f"/runs/{run['id']}/stop")

    stopped = await user.finished(run)
    assert states(stopped) == {"Proposal": "done", "Objection": "stopped", "Conclusion": "skipped"}


async def test_an_unknown_protocol_is_refused_with_those_that_exist(user):
    path = f"/chats/{(await user.chat())['id']}/runs"

    refused = await user.send("POST", path, {"question": "Which?", "protocol": "vote"})

    assert (refused.status_code, "one of: debate" in refused.text) == (422, True)


async def test_a_protocol_that_repeats_a_finished_step_fails_and_spends_no_more(toy, monkeypatch):
    step = Step(key="proposal", actor="A", task=None, output="text")
    monkeypatch.setattr(SecondOpinion, "next", lambda self, run: [step])
    council = Council(a_run(**toy))

    with pytest.raises(ValueError, match="finished"):
        await council.advance()
    assert len(council.calls) == 1


class Parrot:
    async def complete(self, call, reply):
        reply.content, reply.finish_reason = "Polly agrees.", "stop"
        reply.on_change()


async def test_a_seat_needs_no_http_connection(site, user, gateway):
    site.services.gateway.suppliers.others.append(
        Supplier([Offer(Entry(id="parrot"), "cage", Parrot())])
    )

    run = await user.ask(models=["parrot", "alpha"])

    said = [(turn["provider"], turn["text"]) for turn in run["turns"] if turn["model"] == "parrot"]
    assert (said, run["usage"]["hits"]) == ([("cage", "Polly agrees.")] * 2, 5)
    assert {asked.model for asked in gateway.asked} == {"alpha"}


class Doubler(Tool):
    spec = ToolSpec("double", "Doubles a number.", {"type": "object"})

    def __init__(self, settings):
        pass

    def is_wanted_by(self, run):
        return True

    async def run(self, arguments):
        if not isinstance(arguments.get("n"), int):
            raise ToolFailed("n must be a whole number.")
        return [Source(title="Doubled", url="https://example.com", content=str(arguments["n"] * 2))]


@pytest.mark.parametrize("with_search", [False, True])
async def test_the_tool_loop_serves_a_tool_that_it_has_never_heard_of(
    gateway, serve, monkeypatch, with_search
):
    monkeypatch.setattr(registry, "TOOLS", [*registry.TOOLS, Doubler])
    uses = [{"name": "double", "arguments": f'{{"n": {n}}}'} for n in (21, '"x"')]
    gateway.on(Say(searches=uses), model="beta", kind="answer", times=1)
    site = await serve(TAVILY_API_KEY="tvly-test", TAVILY_BASE_URL=gateway.url)

    run = await (await site.sign_in()).ask(web_search=with_search)

    first, second = gateway.calls(model="beta", kind="answer")
    offered = [tool["function"]["name"] for tool in first.body["tools"]]
    assert (
        offered
        == ["internet_search", "read_page"] * with_search + ["double"] + ["calculate"] * with_search
    )
    assert [(use["tool"], use["status"]) for use in run["turns"][1]["searches"]] == [
        ("double", "completed"),
        ("double", "failed"),
    ]
    assert (
        "[S1.1] 42\n</source_text>\n</tool_results>" in second.prompt
        and "whole number" in second.prompt
    )
    assert (codes(run), run["usage"]["hits"]) == (["TOOL_FAILED"], 7)


@pytest.mark.parametrize("file", ["council/engine.py", "worker/job.py", "worker/worker.py"])
def test_the_engine_and_the_job_read_neither_rounds_nor_modes(file):
    tree = ast.parse((SERVER / file).read_text("utf-8"))

    read = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}

    assert "run" in read
    assert read & {"mode", "round", "rounds", "pause", "steering", "organizer", "checker"} == set()


async def test_a_question_reaches_its_model_in_at_most_12_of_our_calls(user, monkeypatch):
    """From the route to the HTTP request. A task's calls count on top of those that started it."""
    started_by, chains = ContextVar("started_by", default=()), []

    def chain():
        frames, frame = [], sys._getframe()
        while frame := frame.f_back:
            if frame.f_code.co_filename.startswith(str(SERVER)):
                frames.insert(0, frame.f_code.co_qualname)
        return (*started_by.get(), *frames)

    def new_task(loop, coroutine, **options):
        so_far = chain()

        async def marked():
            started_by.set(so_far)
            return await coroutine

        task = asyncio.Task(marked(), loop=loop, **options)
        task.add_done_callback(lambda _: coroutine.close())
        return task

    translated = Transport._translated
    monkeypatch.setattr(
        Transport, "_translated", lambda *a: chains.append(chain()) or translated(*a)
    )
    asyncio.get_running_loop().set_task_factory(new_task)
    try:
        await user.ask()
    finally:
        asyncio.get_running_loop().set_task_factory(None)

    first = next(each for each in chains if "Speaker.speak" in each)
    calls = first[first.index("start_run") :]
    assert (len(calls) <= 12, calls[-1]) == (True, "Transport.frames"), calls
