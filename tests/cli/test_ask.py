import json
import os
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from roundtable.accounts.service import OWNER_EMAIL
from roundtable.cli.terminal import write
from roundtable.errors import SetupError
from tests.cli.processes import process
from tests.scripted.gateway import Fail, Say
from tests.support.site import PATIENCE_SECONDS, eventually


def test_ask_shows_progress_and_a_readable_brief(roundtable, gateway):
    items = [
        {"section": "answer", "cites": ["T1.1"], "text": "Pick\n[bold]PostgreSQL\x1b[H."},
        {"section": "risk", "cites": ["T99"], "text": "Invented."},
    ]
    gateway.on(Say({"items": items}), kind="brief")
    gateway.on(Fail(402), model="gamma", kind="critique")

    result = roundtable("ask", "Which database?")

    assert result.exit_code == 0
    assert re.search(r"Round zero.*Critique round 1 of 1.*gamma failed.*brief", result.stderr, re.S)
    assert re.search(
        r"\(gamma\) was lost.*Answer\n• Pick \[bold\]PostgreSQL\[H\..*"
        r"T1\.1 “Use PostgreSQL\.” \((alpha|beta|gamma), round 0\)",
        result.stdout,
        re.S,
    )
    assert "“T99” is not a turn of this run." in result.stdout
    assert "\x1b" not in result.output


def test_a_pipe_gets_the_markdown_as_it_is_and_a_terminal_gets_it_set(
    roundtable, gateway, env, monkeypatch
):
    conclusion = "Use a **plain** List<T>. &#27;[2J" + " And so on." * 30
    gateway.on(Say(conclusion + "\x07"), kind="conclusion")
    env(FORCE_COLOR=1)

    piped = roundtable("ask", "Which?", "--mode", "regular").stdout
    env(FORCE_COLOR=None)
    monkeypatch.setattr("roundtable.cli.report.is_piped", lambda: False)
    shown = roundtable("ask", "Which?", "--mode", "regular").stdout

    assert f"\nConclusion\n{conclusion}\n" in piped
    assert "\x1b" not in piped
    assert "Use a plain List<T>. &#27;[2J" in shown
    assert max(map(len, shown.splitlines())) <= 100


def test_ask_json_prints_only_the_run(roundtable, gateway):
    result = roundtable(
        "ask", "¿Cuál?", "--json", "--model", "delta", "--model", "delta", "--rounds", "2"
    )

    run = json.loads(result.stdout)
    assert (run["question"], run["mode"], run["status"]) == ("¿Cuál?", "auditable", "completed")
    assert [turn["model"] for turn in run["turns"]] == ["delta"] * 6


def test_a_failed_council_exits_1_and_prints_what_it_has(roundtable, gateway):
    gateway.on(Fail(402), kind="brief")

    result = roundtable("ask", "Which?")

    assert result.exit_code == 1
    assert re.search(r"Use PostgreSQL.*No result.*no credit", result.stdout, re.S)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ask", " "], "question: must have at least 1 character"),
        (["ask", "Hi", "--rounds", "6"], "rounds: must be at most 5"),
        (["ask", "Hi", "--model", "alpha"], "models: must have at least 2"),
        (["ask", "Hi", "--model", "alpha", "--model", "betta"], "“betta” is not on offer.*beta"),
        (["ask", "Hi", "--protocol", "vote"], "protocol: must be one of: debate, consult"),
        (["ask", "Hi", "--max-cost", "nan"], "max_cost_usd: must be"),
        (["ask", "Hi", "--max-cost-usd", "1"], "alpha"),
        (["ask", "Hi", "--about-turn", "T1"], "about_turn: needs the chat"),
        (["ask", "Hi", "--about-turn", "T1", "--chat", "a", "--protocol", "consult"], "direct"),
        (["ask", "Hi", "--about-turn", "T1", "--chat", "a", "--model", "beta"], "name no model"),
        (["ask", "Hi", "--memo", "memo.pdf", "--protocol", "direct"], "needs a brief"),
        (["ask"], "question: is required"),
        (["ask", "Hi", "--template", "review"], "“review” is not one of.*code-review"),
        (["ask", "Hi", "--chat", "a" * 32], "chat: There is no such chat"),
        (["ask", "Hi", "--file", "absent.txt"], "“absent.txt” cannot be read: No such file"),
        (["ask", "Hi", "--file", "."], "cannot be read: Is a directory"),
        (["ask", "Hi", *["--file", "a"] * 11], "at most 10 files"),
        (["ask", "--file", "-"], "stdin can be read once"),
        (["ask", "Hi", "--memo", "memo.html"], "must end in .pdf"),
        (["ask", "Hi", "--memo", "absent/memo.pdf"], "no folder “absent”"),
        (["ask", "Hi", "--memo", "memo.pdf", "--mode", "regular"], "needs a brief"),
        (["ask", "Hi", "--token", "t"], "needs --server"),
        (["ask", "Hi", "--server", "localhost:8000"], "must be an http:// or https:// address"),
        (["ask", "Hi", "--server", "http://127.0.0.1/\x01"], "no address can hold"),
        (["mcp", "--token", "é", "--server", "http://127.0.0.1"], "copy it again"),
        (["token", "nobody"], "email: must be an address"),
    ],
)
def test_bad_input_exits_2(roundtable, gateway, arguments, message):
    result = roundtable(*arguments)

    assert (result.exit_code, result.stdout, gateway.asked) == (2, "", [])
    assert re.search(message, result.stderr)


@pytest.mark.usefixtures("here_or_hosted")
async def test_a_memo_is_written_if_there_is_a_brief(ask, gateway):
    done = await ask("Which database?", "--memo", "Memo.TXT")
    gateway.on(Fail(402), kind="brief")
    failed = await ask("Which queue?", "--memo", "Memo.TXT")

    assert (done.exit_code, "The memo is in Memo.TXT." in done.stderr) == (0, True)
    assert (failed.exit_code, "ended without one" in failed.stderr) == (1, True)
    assert re.match(r"Memo.*Which database\?.*Answer", Path("Memo.TXT").read_text("utf-8"), re.S)


def test_a_git_diff_is_reviewed_through_a_real_pipe(gateway, env):
    env(GIT_CONFIG_GLOBAL=os.devnull, PYTHON=sys.executable, PYTHONIOENCODING="ascii")
    script = """
        git init -q . && echo 'limit = 10' > app.py && git add app.py && echo 'limit = ∞' > app.py
        git diff | "$PYTHON" -m roundtable ask --template code-review "Is this safe to merge?"
    """

    done = subprocess.run(script, shell=True, capture_output=True, timeout=PATIENCE_SECONDS)

    report, answers = done.stdout.decode(), gateway.calls(kind="answer")
    assert done.returncode == 0
    assert ["-limit = 10\n  +limit = ∞" in asked.prompt for asked in answers] == [True] * 3
    assert re.search(r"Council: Code review\n([ABC] \w+ \(\w+\)\n){3}Attached: stdin\n", report)
    assert re.search(r"“Use PostgreSQL.” \(\w+ as (Reviewer|Security|Tester), round 0\)", report)
    assert "Round zero" not in report


@pytest.mark.usefixtures("here_or_hosted")
async def test_a_chat_goes_on_as_it_was_and_a_refusal_leaves_nothing(ask, gateway, site):
    def seats(run):
        return sorted((seat["model"], seat["role"]["id"]) for seat in run["seats"])

    Path("plan.md").write_text("Move the billing in May.")
    Path("photo.heic").write_bytes(b"\0\0\0\x18ftypheic" + bytes(12))
    council = "--template", "risk-review", "--model", "delta", "--model", "epsilon"
    asked = await ask("First?", "--json", "--mode", "regular", "--file", "plan.md", *council)
    first = json.loads(asked.stdout)
    chat = "--chat", re.search(r"--chat (\w+)", asked.stderr)[1]
    second = json.loads((await ask("Second?", "--json", *chat)).stdout)
    other_mode = await ask("Third?", "--mode", "auditable", *chat)
    bad_model = await ask("Third?", "--file", "plan.md", *["--model", "omega"] * 2, *chat)
    bad_file = await ask("Another?", "--file", "photo.heic")

    assert (first["origin"], first["rounds"], second["rounds"]) == ("cli", 2, 1)
    assert "Move the billing in May." in gateway.asked[0].prompt
    assert (second["chat_id"], second["mode"]) == (first["chat_id"], "regular")
    assert seats(second) == seats(first) == [("delta", "security"), ("epsilon", "tester")]
    assert "First?" in gateway.calls(question="Second?")[0].prompt
    assert [each.exit_code for each in (other_mode, bad_model, bad_file)] == [2, 2, 2]
    assert "that chat is regular" in other_mode.stderr
    assert "“photo.heic”: This file is damaged" in bad_file.stderr
    owner = await site.services.accounts.local_caller(OWNER_EMAIL)
    assert await site.services.chats.ids(owner) == [first["chat_id"]]
    kept = await site.services.attachments.of_chat(owner, first["chat_id"])
    assert [file.id for file in kept] == [first["attachments"][0]["id"]]


@pytest.mark.parametrize(
    ("here_or_hosted", "number"),
    [("here", signal.SIGINT), ("hosted", signal.SIGTERM)],
    indirect=["here_or_hosted"],
)
async def test_ctrl_c_or_sigterm_stops_the_run_and_keeps_it(gateway, owner, here_or_hosted, number):
    gateway.on(Say("So far", hold=threading.Event()), kind="critique")

    async with process("ask", "Which?", "--json") as asking:
        await asking.says("Critique round 1")
        await eventually(lambda: len(gateway.calls(kind="critique")) == 3)
        asking.send(number)
        code = await asking.ended()

    run = json.loads(asking.stdout)
    assert (code, run["status"], len(run["turns"])) == (128 + number, "stopped", 6)
    assert await owner.now(run) == run
    assert "Traceback" not in asking.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has a device that is always full.")
def test_a_full_disk_is_named(monkeypatch):
    with Path("/dev/full").open("w") as full, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", full)
        with pytest.raises(SetupError, match="stdout cannot be written: No space left"):
            write("A result")


async def test_a_reader_that_leaves_costs_neither_the_run_nor_a_traceback(gateway):
    async with process("ask", "Which?", reader_leaves=True) as asking:
        code = await asking.ended()

    assert (code, "Traceback" in asking.stderr) == (0, False)
    assert "To continue this chat" in asking.stderr
