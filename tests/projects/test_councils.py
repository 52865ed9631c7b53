"""What of a project reaches a provider, with real councils over HTTP."""

import json
import stat
import threading
from zipfile import ZipInfo

import pytest

from tests.scripted.gateway import Say, tool_call
from tests.support.projects import GITHUB_TOKEN, repository, write, zipped
from tests.support.site import SEATS, eventually, turn_of

FILES = {
    "cart.py": f"VISIBLE = '{GITHUB_TOKEN}'\n",
    ".gitignore": "*.log\n",
    "debug.log": "PLANTED in an ignored file",
    ".env": "PLANTED=in a secret",
    ".claude/settings.json": "PLANTED in an agent's settings",
}


async def offered(serve, folder, email="owner@localhost", **settings):
    user = await (await serve([folder], **settings)).sign_in(email)
    return user, (await user.get("/projects"))["items"][0]["id"]


def uses(*calls):
    return lambda asked: Say("Done.") if asked.searched else Say(searches=calls)


def received(gateway):
    return json.dumps([asked.body for asked in gateway.asked])


@pytest.mark.parametrize("given_as", ["folder", "zip"])
async def test_no_prompt_holds_an_ignored_file_a_secret_or_anything_outside(
    given_as, gateway, serve, folder
):
    outside = write(folder.parent, {"outside.txt": "PLANTED outside"}) / "outside.txt"
    repository(folder, {"gone/.env": "PLANTED=in a deleted secret", "cart.py": GITHUB_TOKEN})
    write(folder, FILES | {"gone/.env": None})
    (folder / "link").symlink_to(outside)
    (folder / "inner-link").symlink_to(".env")
    user, project_id = await offered(serve, folder)
    if given_as == "folder":
        chat = await user.chat("auditable", project_id=project_id, diff="main")
    else:
        chat, link = await user.chat("auditable"), ZipInfo("link")
        link.external_attr = stat.S_IFLNK << 16
        strays = dict.fromkeys(["../outside.txt", str(outside)], "PLANTED in an entry")
        await user.upload_project(chat, zipped(FILES | strays | {link: str(outside)}))
    paths = ["../outside.txt", str(outside), "link", "inner-link", "debug.log", ".env", "cart.py"]
    reading = [tool_call("read_file", path=path) for path in [*paths, ".claude/settings.json"]]
    globs = ["", "../*", f"{folder.parent}/*", ".env", "**/*.log"]
    searching = [tool_call("search_files", pattern="[A-Z]{7}", glob=glob) for glob in globs]
    listing = [tool_call("list_files", glob=glob) for glob in globs]
    for model, calls in ("alpha", reading), ("beta", searching), ("gamma", listing):
        gateway.on(uses(*calls), model=model, kind="answer")

    run = await user.ask(chat=chat)

    answers = [turn_of(run, model) for model in SEATS]
    assert run["status"] == "completed"
    assert [len(turn["searches"]) for turn in answers] == [8, 5, 5]
    results = [
        each for turn in answers for use in turn["searches"] for each in use["local_sources"]
    ]
    read = "VISIBLE = '[masked]'"
    assert [each["content"] for each in results] == [read, read, ".gitignore\ncart.py"]
    assert read in received(gateway)
    assert [word for word in ("PLANTED", GITHUB_TOKEN) if word in received(gateway)] == []


async def test_an_edit_during_a_run_changes_nothing_until_the_next(gateway, serve, folder):
    user, project_id = await offered(serve, write(folder, {"a.py": "at the chat's start"}))
    chat, edited = await user.chat(project_id=project_id), threading.Event()
    write(folder, {"a.py": "at the run's start"})
    reads = (tool_call("read_file", path="a.py"),)
    gateway.on(uses(*reads), kind="answer")
    gateway.on(Say(searches=reads, hold=edited), kind="answer", times=3)

    started = await user.start(chat=chat)
    await eventually(lambda: len(gateway.calls(kind="answer")) == 3)
    write(folder, {"a.py": "in mid-run"})
    edited.set()
    first = await user.finished(started)

    assert "at the run's start" in received(gateway)
    assert "in mid-run" not in received(gateway)
    second = await user.ask(chat=chat)
    assert "in mid-run" in received(gateway)
    for run, line in (first, "at the run's start"), (second, "in mid-run"):
        lines = f"/chats/{chat['id']}/snapshots/{run['project']['sha256']}/lines?path=a.py"
        assert (await user.get(lines))["lines"] == [line]


async def test_a_later_run_needs_an_operator_and_a_folder_that_is_still_offered(
    gateway, serve, folder
):
    email, question = "lead@example.com", {"question": "And now?"}
    write(folder, {"a.py": "x"})
    user, project_id = await offered(serve, folder, email, ROUNDTABLE_OPERATORS=email)
    runs = f"/chats/{(await user.chat(project_id=project_id))['id']}/runs"

    without_folder = await (await serve()).sign_in(email)
    struck_off = await (await serve([folder], ROUNDTABLE_OPERATORS=None)).sign_in(email)

    assert await without_folder.refusal("POST", runs, question) == (409, "PROJECT_NOT_OFFERED")
    assert await struck_off.refusal("POST", runs, question) == (403, "OPERATORS_ONLY")
    assert gateway.calls(kind="answer") == []
