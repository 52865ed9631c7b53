import asyncio
import json
import re
import signal
import socket
import sys
import threading
from contextlib import asynccontextmanager
from pathlib import Path

import httpx
import pytest
from click.testing import CliRunner

from roundtable.cli import main
from tests.scripted.gateway import Fail, Say
from tests.support.site import PATIENCE_SECONDS, SECRET, Client, all_have_text, eventually


@pytest.fixture
def roundtable(monkeypatch):
    """Run the command in this process, which saves a second of imports each time."""
    monkeypatch.setattr("logging.basicConfig", lambda **options: None)
    return lambda *arguments: CliRunner().invoke(main, arguments, catch_exceptions=False)


@asynccontextmanager
async def process(*arguments):
    started = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "roundtable", *arguments),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            yield started
    finally:
        if started.returncode is None:
            started.kill()
        await started.communicate()


async def line_matching(stream, pattern):
    async for line in stream:
        if found := re.search(pattern, line.decode()):
            return found
    raise AssertionError(f"The command never printed {pattern}")


def test_ask_shows_progress_and_a_readable_brief(roundtable, gateway):
    items = [
        {"section": "answer", "cites": ["T1.1"], "text": "Pick [bold]PostgreSQL\x1b[H."},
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


def test_a_conclusion_keeps_its_angle_brackets(roundtable, gateway):
    gateway.on(Say("Use a **plain** List<T>. &#27;[2J"), kind="conclusion")

    assert (
        "Use a plain List<T>. &#27;[2J" in roundtable("ask", "Which?", "--mode", "regular").stdout
    )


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
        (["token", "nobody"], "email: must be an address"),
    ],
)
def test_bad_input_exits_2(roundtable, gateway, arguments, message):
    result = roundtable(*arguments)

    assert (result.exit_code, result.stdout, gateway.asked) == (2, "", [])
    assert re.search(message, result.stderr)


async def test_ctrl_c_stops_the_run_and_keeps_it(gateway):
    gateway.on(Say("So far", hold=threading.Event()), kind="critique")

    async with process("ask", "Which?", "--json") as asking:
        await eventually(lambda: len(gateway.calls(kind="critique")) == 3)
        asking.send_signal(signal.SIGINT)
        printed, said = await asking.communicate()

    run = json.loads(printed)
    assert (asking.returncode, run["status"], len(run["turns"])) == (130, "stopped", 6)
    assert b"Traceback" not in said


async def test_serve_prints_a_link_to_the_owners_chats_and_ends_cleanly(roundtable, gateway):
    await asyncio.to_thread(roundtable, "ask", "Asked in the terminal")
    token = (await asyncio.to_thread(roundtable, "token", "a@example.com")).stdout

    async with process("serve", "--port", "0") as serving:
        url, code = (
            await line_matching(serving.stderr, r"(http://\S+)/signin#code=(\S+)")
        ).groups()
        async with httpx.AsyncClient(base_url=f"{url}/api/v1", timeout=PATIENCE_SECONDS) as http:
            login = await Client(http).call("POST", "/auth/link", {"code": code})
            owner = Client(http, login["token"])
            chats = await owner.get("/chats")
            me = await Client(http, token.removesuffix("\n")).get("/me")

            gateway.on(Say("So far", hold=threading.Event()))
            guest = Client(http)
            run = await guest.once(await guest.start(), all_have_text)
            events = await guest.events(
                run, until=lambda event: event.name == "snapshot" and serving.terminate()
            )
        _, said = await serving.communicate()

    assert [chat["title"] for chat in chats["items"]] == ["Asked in the terminal"]
    assert me["user"]["email"] == "a@example.com"
    assert events[-1].data["error"]["code"] == "INTERRUPTED"
    assert (serving.returncode, b"Traceback" in said) == (0, False)


@pytest.mark.usefixtures("either_database")
async def test_processes_that_start_together_share_one_schema_and_key(gateway, serve):
    async def token():
        async with process("token", "a@example.com") as command:
            return (await command.communicate())[0].decode().strip()

    tokens = await asyncio.gather(token(), token(), token())

    site = await serve()
    assert len({(await Client(site.http, each).get("/me"))["user"]["id"] for each in tokens}) == 1


async def test_serve_opens_the_page_from_a_desktops_terminal(gateway, env, tmp_path):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{opened}"')
    browser.chmod(0o700)
    env(BROWSER=browser, DISPLAY="unused", TTY_COMPATIBLE=1)

    async with process("serve", "--port", "0"):
        await eventually(lambda: opened.exists() and opened.read_text())

    assert re.fullmatch(r"http://127\.0\.0\.1:\d+\n", opened.read_text())


def test_a_busy_port_is_explained(roundtable):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = roundtable("serve", "--port", str(taken.getsockname()[1]))

    assert (result.exit_code, "--port" in result.stderr) == (1, True)


def test_doctor_passes_a_working_set_up(roundtable, gateway):
    result = roundtable("doctor")

    assert result.exit_code == 0
    assert "5 models on offer, and alpha answers" in result.stdout
    assert roundtable("doctor", "--no-call").exit_code == 0
    assert len(gateway.asked) == 1


def test_doctor_with_no_key_names_the_local_models_and_fetches_nothing(
    roundtable, env, closed_port
):
    env(HF_ENDPOINT=f"http://127.0.0.1:{closed_port}")

    result = roundtable("doctor")

    assert (result.exit_code, "to be downloaded at first use" in result.stdout) == (0, True)


def test_doctor_finds_a_runtime_that_cannot_start(roundtable, env, tmp_path):
    (tmp_path / "xllamacpp.py").write_text('raise ImportError("libgomp.so.1: not found")')
    env(PYTHONPATH=tmp_path)

    result = roundtable("doctor")

    assert result.exit_code == 1
    assert re.search("libgomp.so.1: not found.*libgomp1", result.stdout)


@pytest.mark.parametrize(
    ("variables", "reply", "message"),
    [
        ({}, Fail(401), "did not accept the key. Check ROUNDTABLE_GATEWAY_KEY"),
        ({}, Fail(402), "no credit left.*Add credit"),
        ({"ROUNDTABLE_GATEWAY_URL": "http://127.0.0.1:{closed}/v1"}, None, "could not be reached"),
        ({"ROUNDTABLE_GATEWAY_URL": "{gateway}/extra"}, None, "usually ends in /v1"),
        ({"ROUNDTABLE_GATEWAY_URL": "localhost"}, None, "ROUNDTABLE_GATEWAY_URL: must be an http"),
        ({"ROUNDTABLE_GATEWAY_KEY": "hunter2é"}, None, "ROUNDTABLE_GATEWAY_KEY: has a character"),
        ({"ROUNDTABLE_ORGANIZER": "omega"}, None, "names omega.*such as alpha"),
        ({"ROUNDTABLE_IDLE_TIMEOUT": "soon"}, None, "ROUNDTABLE_IDLE_TIMEOUT: .*number"),
        ({"ROUNDTABLE_SECRET_KEY": "hunter2"}, None, "ROUNDTABLE_SECRET_KEY: .*at least 32"),
        ({"ROUNDTABLE_DATA_DIR": "a-file/data"}, None, "Set ROUNDTABLE_DATA_DIR"),
        ({"ROUNDTABLE_CONFIG": "added.toml"}, None, "no provider lists omega"),
        ({"DATABASE_URL": "mysql://u:hunter2@127.0.0.1/db"}, None, "must look like postgresql://"),
        (
            {"DATABASE_URL": "postgresql://u:hunter2@127.0.0.1:{closed}/db"},
            None,
            "needs ROUNDTABLE_SECRET",
        ),
        (
            {
                "DATABASE_URL": "postgresql://u:hunter2@127.0.0.1:{closed}/db",
                "ROUNDTABLE_SECRET_KEY": SECRET,
            },
            None,
            "db on 127.0.0.1 cannot be used.*Check DATABASE_URL",
        ),
    ],
)
def test_doctor_names_the_fault_and_the_remedy(
    roundtable, gateway, env, closed_port, variables, reply, message
):
    Path("a-file").touch()
    Path("added.toml").write_text('[[models]]\nid = "omega"')
    env(**{k: v.format(closed=closed_port, gateway=gateway.url) for k, v in variables.items()})
    gateway.on(reply)

    result = roundtable("doctor")

    assert result.exit_code == 1
    assert re.search(message, result.output)
    assert "hunter2" not in result.output
