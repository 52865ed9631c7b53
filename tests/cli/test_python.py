"""`roundtable.ask`, as a program or a notebook uses it."""

import asyncio
import inspect
import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

import roundtable
from roundtable.client import remote
from roundtable.errors import Refusal, RunFailed, SetupError
from roundtable.library import connections
from tests.cli.manual import examples
from tests.scripted.gateway import Fail, Say
from tests.support.site import PATIENCE_SECONDS, eventually

HOSTILE = (
    "Use **List<T>**. <script>alert(1)</script> <img src=http://127.0.0.1/a.png>\n\n"
    "![chart](http://127.0.0.1/b.png) [x](javascript:alert(1)) \x1b[2J\n\n<iframe src=x></iframe>"
)


async def last_run(owner):
    chat = (await owner.get("/chats"))["items"][0]
    return (await owner.get(f"/chats/{chat['id']}"))["runs"][-1]


def test_the_manuals_examples(priced, gateway, shop, capsys):
    Path("plan.md").write_text("Move in May.")
    first, options, many, errors = examples("python.md", "python")
    names = {}

    def output_of(example):
        exec(example, names)
        return capsys.readouterr().out

    assert "Use PostgreSQL." in output_of(first)
    assert "answer Use PostgreSQL. ['Use PostgreSQL.']" in output_of(options)
    assert output_of(many).count("The council favours **PostgreSQL**.") == 2
    assert output_of(errors) == ""
    gateway.on(Fail(400), kind="brief")
    assert "It handles 1,200 writes" in output_of(errors)

    asked, followed = names["first"].run, names["second"]
    assert [each.name for each in asked.attachments] == ["plan.md", "load.csv"]
    assert (asked.template.id, asked.max_cost_usd) == ("risk-review", 2)
    assert followed.url == f"http://127.0.0.1:8000/chat/{asked.chat_id}"
    assert (followed.run.protocol, followed.usage.cost_usd > 0) == ("consult", True)


@pytest.mark.usefixtures("here_or_hosted")
async def test_a_result_is_typed_and_keeps_a_models_text_as_text(gateway, owner, capfd):
    gateway.on(Say(HOSTILE), kind="conclusion")
    gateway.on(Fail(400), model="delta")

    result = await roundtable.ask_async(
        "Which?\n" * 50, mode="regular", models=("alpha", "beta", "delta"), rounds=2
    )

    assert result.run.model_dump(mode="json") == await last_run(owner)
    assert (result.brief, result.run.rounds, result.turns) == (None, 2, result.run.turns)
    assert "<script>" in result.conclusion
    assert str(result) == result.text
    assert result.text.startswith("> Warning: ") and result.notices
    assert repr(result).startswith("<Result: conclusion on 'Which? Which?")
    assert len(repr(result)) < 100
    for markdown in (result.text, result._repr_markdown_()):
        assert "\\<script>" in markdown and "![" not in markdown and "\x1b" not in markdown
    page = LexborHTMLParser(result._repr_html_())
    assert page.css("script, img, iframe") == []
    assert page.css_first("strong").text() == "List<T>"
    assert [each.attributes["href"] for each in page.css("a")] == [
        "http://127.0.0.1/b.png",
        result.url,
    ]
    assert capfd.readouterr() == ("", "")


async def test_the_plain_call_works_in_a_running_loop_and_installs_nothing(gateway):
    def installed():
        handlers = [[*logging.getLogger(name).handlers] for name in (None, "roundtable")]
        return handlers, signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM)

    before = installed()
    first = roundtable.ask("Which?", protocol="direct", models=["beta"], web_search=True)
    second = roundtable.ask("Why?", chat=first.url, about_turn="T1")

    assert (second.chat_id, [turn.model for turn in second.turns]) == (first.chat_id, ["beta"])
    assert first.run.web_search
    assert installed() == before


def test_more_calls_at_once_than_the_account_may_run(gateway, env):
    env(ROUNDTABLE_MAX_ACTIVE_RUNS_PER_USER=2)
    gate, questions = threading.Event(), [f"Question {number}" for number in range(5)]
    gateway.on(lambda asked: Say(asked.question, hold=gate))

    with ThreadPoolExecutor(len(questions)) as threads:
        results = threads.map(lambda each: roundtable.ask(each, protocol="direct"), questions)
        try:
            asyncio.run(eventually(lambda: len(gateway.asked) == 2))
        finally:
            gate.set()

    assert [each.conclusion for each in results] == questions
    assert len(gateway.listing_headers) == 1


@pytest.mark.usefixtures("here_or_hosted")
async def test_cancelling_one_call_stops_its_run_alone(gateway, owner):
    gate = threading.Event()
    gateway.on(Say("So far", hold=gate))
    kept, cancelled = (
        asyncio.create_task(roundtable.ask_async(each, protocol="direct")) for each in "AB"
    )
    await eventually(lambda: len(gateway.asked) == 2)

    cancelled.cancel()
    with pytest.raises(asyncio.CancelledError):
        await cancelled
    stopped = await owner.get("/chats?state=stopped")
    gate.set()

    assert [each["title"] for each in stopped["items"]] == ["B"]
    assert (await kept).conclusion == "So far"


@pytest.mark.usefixtures("hosted")
async def test_ctrl_c_stops_the_run_of_a_script(gateway, owner):
    gateway.on(Say("So far", hold=threading.Event()))
    # A shell's background job ignores Ctrl-C, and passes that on to all that it starts.
    script = """if True:
        import roundtable, signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            roundtable.ask("Which?")
        except KeyboardInterrupt:
            print("interrupted")"""
    child = await asyncio.create_subprocess_exec(
        sys.executable, "-c", script, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    try:
        await eventually(lambda: len(gateway.asked) == 3)
    finally:
        child.send_signal(signal.SIGINT)
    output, _ = await asyncio.wait_for(child.communicate(), PATIENCE_SECONDS)

    assert (output, child.returncode) == (b"interrupted\n", 0)
    assert (await last_run(owner))["status"] == "stopped"


async def test_a_run_without_a_result_keeps_what_was_paid_for(gateway, site, owner, monkeypatch):
    async def failure_of(call):
        with pytest.raises(RunFailed) as raised:
            await call
        assert raised.value.run.chat_id in str(raised.value)
        return raised.value

    def ask():
        return roundtable.ask_async("Which?", mode="regular", server=site.url, token=owner.token)

    gateway.on(Fail(402), kind="conclusion")
    failed = await failure_of(ask())
    assert (failed.code, len(failed.run.turns)) == (failed.run.error.code, 6)
    assert failed.run.error.remedy in str(failed) and failed.run.usage.hits >= 6

    gateway.on(Say("So far", hold=threading.Event()))
    gateway.asked.clear()
    asking = asyncio.create_task(ask())
    await eventually(lambda: gateway.asked)
    await owner.call("POST", f"/runs/{(await last_run(owner))['id']}/stop")
    assert (await failure_of(asking)).code == "RUN_STOPPED"

    monkeypatch.setattr(remote, "RECONNECT_PAUSES", [])
    monkeypatch.setattr(remote, "MAX_EVENT_BYTES", 10)
    lost = await failure_of(ask())
    assert (lost.code, lost.run.id) == ("SERVER_AWAY", (await last_run(owner))["id"])


async def test_bad_input_is_named_and_leaves_no_chat(gateway, site, owner, env):
    cases = [
        ({"models": "alpha"}, "models: must be a valid list"),
        ({"models": ["alpha", "omega"]}, "“omega” is not on offer"),
        ({"mode": "fast"}, "mode: must be"),
        ({"rounds": 9}, "rounds: must be at most 5"),
        ({"files": "plan.md"}, "files: must be a list"),
        ({"files": ["gone.md"]}, "“gone.md” cannot be read"),
        ({"files": ["a"] * 11}, "at most 10 files"),
        ({"project": "gone"}, "no folder “gone”"),
        ({"diff": "main"}, "diff: needs a project"),
        ({"chat": "abcd"}, "no such chat"),
        ({"protocol": "change"}, "needs a person's approvals"),
        ({"token": "secret"}, "token: needs a server"),
        ({"server": "council"}, "server: must be an http"),
        ({"server": site.url, "token": "wrong"}, "must hold an API token"),
    ]
    for options, words in cases:
        with pytest.raises(Refusal, match=words):
            await roundtable.ask_async("Which?", **options)

    env(ROUNDTABLE_GATEWAY_URL="none")
    with pytest.raises(SetupError, match="ROUNDTABLE_GATEWAY_URL"):
        await roundtable.ask_async("Which?")
    assert ((await owner.get("/chats"))["items"], gateway.asked) == ([], [])


def test_errors_come_back_from_a_process_pool_whole(gateway):
    gateway.on(Fail(402))

    for options in ({}, {"rounds": 99}, {"files": [roundtable.File("a.txt", "text")]}):
        with pytest.raises(Refusal) as raised:
            roundtable.ask("Which?", **options)
        sent, back = raised.value, pickle.loads(pickle.dumps(raised.value))
        assert (type(back), str(back), vars(back)) == (type(sent), str(sent), vars(sent))
    assert "needs a name, and bytes" in str(sent)


async def test_a_call_about_this_folder_waits_in_the_same_line(gateway, env):
    env(ROUNDTABLE_MAX_ACTIVE_RUNS_PER_USER=1)
    Path("app").mkdir()
    os.chdir("app")
    Path("a.py").write_text("x = 1")
    one_call = {"protocol": "direct", "models": ["alpha"]}
    gateway.on(Say("Held.", hold=(release := threading.Event())), times=1)
    first = asyncio.create_task(roundtable.ask_async("One?", **one_call))
    await eventually(lambda: gateway.asked)

    second = asyncio.create_task(roundtable.ask_async("Two?", project=".", **one_call))
    await eventually(lambda: len(connections._open) == 2)
    one, other = connections._open.values()
    release.set()

    assert one._line is other._line
    assert [(await each).run.status for each in (first, second)] == ["completed"] * 2


def test_the_twins_have_one_signature_and_the_import_loads_nothing():
    script = "import sys; had = {*sys.modules}; import roundtable; print(*{*sys.modules} - had)"

    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "roundtable\n"
    assert inspect.signature(roundtable.ask) == inspect.signature(roundtable.ask_async)
    assert {"ask", "Result"} <= {*dir(roundtable)} and not hasattr(roundtable, "aks")
