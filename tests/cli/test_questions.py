"""`ask --may-ask`, at a terminal and without one."""

import json
import re
import threading
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from tests.cli.processes import process, terminal
from tests.scripted.gateway import Say
from tests.support.site import eventually

CTRL_C, CTRL_D = "\x03", "\x04"

pytestmark = pytest.mark.usefixtures("curious")


@asynccontextmanager
async def at_a_terminal(*arguments, stdin=None):
    with terminal() as person:
        streams = {"stdin": stdin or person.path, "stderr": person.path}
        async with process("ask", "Which?", "--may-ask", *arguments, **streams) as asking:
            yield person, asking


@pytest.mark.usefixtures("here_or_hosted")
async def test_the_person_answers_and_skips_and_the_seats_read_it(gateway):
    thinking = threading.Event()
    gateway.on(Say({"questions": []}, hold=thinking), kind="questions", model="beta")

    async with at_a_terminal() as (person, asking):
        await eventually(lambda: gateway.calls(kind="questions"))
        person.type("impatient\n")
        await eventually(lambda: "impatient" in person.screen)
        thinking.set()
        await person.answer("How many users?", "x" * 2_001 + "\n")
        await person.answer("at most 2,000 characters", "Más de 40.\n")
        await person.answer("budget?", "\n")
        await person.answer("By when?", "May.\n")
        code = await asking.ended()

    assert code == 0
    assert ["Más de 40." in each.prompt for each in gateway.calls(kind="answer")] == [True] * 3
    assert re.search(r"users\?\n +Más de 40\.\n.*budget\?\n +Skipped\.\n.*\n +May\.", asking.stdout)
    assert ("[bold]budget?" in person.screen, "\x1b]" in person.screen) == (True, False)


async def test_the_terminal_is_asked_when_stdin_was_attached_and_ctrl_d_skips_the_rest():
    Path("diff").write_text("+limit = 10")

    async with at_a_terminal("--json", stdin="diff") as (person, asking):
        await person.answer("How many users?", "40\n")
        await person.answer("budget?", CTRL_D)
        code = await asking.ended()

    run = json.loads(asking.stdout)
    assert (code, run["attachments"][0]["name"]) == (0, "stdin")
    assert [each["text"] for each in run["steering"][0]["answers"]] == ["40", "", ""]


async def test_ctrl_c_at_a_question_stops_the_run():
    async with at_a_terminal("--json") as (person, asking):
        await person.answer("How many users?", CTRL_C)
        code = await asking.ended()

    run = json.loads(asking.stdout)
    assert (code, run["status"], run["turns"]) == (130, "stopped", [])
    assert "Traceback" not in person.screen


@pytest.mark.usefixtures("hosted")
async def test_answers_that_were_given_in_the_page_meanwhile_stand(owner):
    async with at_a_terminal() as (person, asking):
        await person.answer("How many users?", "40\n")
        [chat] = (await owner.get("/chats"))["items"]
        [run] = (await owner.get(f"/chats/{chat['id']}"))["runs"]
        answer = {"key": run["gate"]["key"], "outcome": "accept", "answers": ["A thousand."]}
        await owner.call("POST", f"/runs/{run['id']}/gate", answer)
        await person.answer("budget?", CTRL_D)
        code = await asking.ended()

    assert (code, "A thousand." in asking.stdout) == (0, True)


async def test_without_a_terminal_nothing_is_asked_or_paid_for(gateway):
    async with process("ask", "Which?", "--may-ask", "--json") as asking:
        code = await asking.ended()

    assert (code, json.loads(asking.stdout)["may_ask"]) == (0, False)
    assert gateway.calls(kind="questions") == []
    assert "no terminal to answer on" in asking.stderr
