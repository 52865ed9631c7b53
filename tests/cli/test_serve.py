import asyncio
import re
import signal
import socket
import threading
from pathlib import Path

import httpx
import pytest

from tests.cli.processes import process
from tests.scripted.gateway import Say
from tests.support.site import PATIENCE_SECONDS, Client, all_have_text, eventually


async def test_serve_prints_a_link_to_the_owners_chats_and_ends_cleanly(roundtable, gateway):
    await asyncio.to_thread(roundtable, "ask", "Asked in the terminal")
    token = (await asyncio.to_thread(roundtable, "token", "a@example.com")).stdout

    async with process("serve", "--port", "0") as serving:
        url, code = (await serving.says(r"(http://\S+)/signin#code=(\S+)\n")).groups()
        async with httpx.AsyncClient(base_url=f"{url}/api/v1", timeout=PATIENCE_SECONDS) as http:
            login = await Client(http).call("POST", "/auth/link", {"code": code})
            owner = Client(http, login["token"])
            chats = await owner.get("/chats")
            me = await Client(http, token.removesuffix("\n")).get("/me")

            gateway.on(Say("So far", hold=threading.Event()))
            guest = Client(http)
            run = await guest.once(await guest.start(), all_have_text)
            events = await guest.events(
                run, until=lambda event: event.name == "snapshot" and serving.send(signal.SIGTERM)
            )
        code = await serving.ended()

    assert [chat["title"] for chat in chats["items"]] == ["Asked in the terminal"]
    assert me["user"]["email"] == "a@example.com"
    assert events[-1].data["error"]["code"] == "INTERRUPTED"
    assert (code, "Traceback" in serving.stderr) == (0, False)


@pytest.mark.usefixtures("either_database")
async def test_processes_that_start_together_share_one_schema_and_key(gateway, serve):
    async def token():
        async with process("token", "a@example.com") as command:
            await command.ended()
            return command.stdout.strip()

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


@pytest.mark.parametrize("command", [["worker"], ["serve", "--no-worker", "--port", "0"]])
def test_sqlite_has_no_workers_and_the_refusal_says_why(roundtable, command):
    refused = roundtable(*command)

    assert refused.exit_code == 1
    assert "SQLite has no queue" in " ".join(refused.stderr.split())
    assert not Path("data").exists()
