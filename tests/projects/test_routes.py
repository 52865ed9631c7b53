"""Offering folders, uploading ZIPs and reading snapshots, over HTTP."""

import asyncio
import shutil
from functools import partial

import pytest

from roundtable.errors import Refusal, SetupError, TooMany
from roundtable.projects.packing import pack
from roundtable.projects.service import MAX_UPLOADS_PER_ACCOUNT
from roundtable_schemas.chats import NewChat
from tests.support.projects import GITHUB_TOKEN, repository, write, zipped

FILES = {"src/cart.py": f"import os\nTOKEN = '{GITHUB_TOKEN}'\nprint(1)\n", ".env": "A=1\n"}


@pytest.fixture
async def site(gateway, serve, folder):
    return await serve([repository(folder, FILES)])


@pytest.fixture
async def operator(site):
    return await site.operator()


@pytest.fixture
async def project_id(operator):
    return (await operator.get("/projects"))["items"][0]["id"]


def at(chat, snapshot=None):
    return f"/chats/{chat['id']}/snapshots/{(snapshot or chat['project'])['sha256']}"


async def test_an_operator_starts_a_chat_about_a_folder(operator, project_id, folder):
    write(folder, {"src/new.py": "one\ntwo\n"})

    chat = await operator.chat(project_id=project_id, diff="main")
    report = await operator.get(at(chat))
    lines = await operator.get(f"{at(chat)}/lines", params={"path": "src/cart.py", "start": 2})

    assert await operator.get("/projects") == {
        "items": [{"id": project_id, "name": "shop", "can_change": True}]
    }
    assert (await operator.get(f"/chats/{chat['id']}"))["project"] == chat["project"]
    assert (report["name"], report["project_id"], report["files"]) == ("shop", project_id, 2)
    assert report["diff"] == {
        **{"base": "main", "files": 1, "added_lines": 2, "removed_lines": 0, "left_out": 0}
    }
    assert [(each["path"], each["reason"]) for each in report["left_out_paths"]] == [
        (".env", "secret"),
        (".git/", "version_control"),
    ]
    assert report["masked_files"] == [{"path": "src/cart.py", "lines": [2]}]
    assert (lines["lines"], lines["total_lines"]) == (["TOKEN = '[masked]'", "print(1)"], 3)


async def test_a_packed_folder_gives_the_server_the_same_snapshot(
    operator, user, project_id, folder
):
    write(folder, {"src/cart.py": FILES["src/cart.py"].replace("(1)", "(2)"), ".env": "A=2\n"})
    here, there = await operator.chat(project_id=project_id, diff="main"), await user.chat()

    uploaded = (await user.upload_project(there, pack(folder, "main"))).json()

    differing = {"project_id": None, "created_at": None}
    assert (
        await user.get(at(there, uploaded)) | differing == await operator.get(at(here)) | differing
    )
    assert (uploaded["diff"]["files"], uploaded["diff"]["left_out"]) == (1, 1)


async def test_only_operators_reach_folders(site, user, project_id, folder):
    chat, named = await user.chat(), {"project_id": project_id}
    caller = await site.services.accounts.local_caller("someone@example.com")

    for client, refusal in (user, (403, "OPERATORS_ONLY")), (site.guest, (401, "LOGIN_REQUIRED")):
        own = await client.chat()
        assert await client.get("/projects") == {"items": []}
        assert await client.refusal("POST", "/chats", {"mode": "regular", **named}) == refusal
        assert await client.refusal("POST", f"/chats/{own['id']}/project", named) == refusal
    assert (await site.guest.upload_project(own, zipped({"a": "a"}))).status_code == 401
    with pytest.raises(Refusal, match="Only an operator"):
        await site.services.projects.take_folder(caller, chat["id"], folder, None)


async def test_no_request_names_a_path_and_no_refusal_reveals_one(operator, project_id, folder):
    async def refused(**fields):
        response = await operator.send("POST", "/chats", {"mode": "regular", **fields})
        assert str(folder.parent) not in response.text
        return response.json()["code"]

    assert await refused(project_id=str(folder)) == "NOT_FOUND"
    assert await refused(diff="main") == "INVALID_REQUEST"
    assert await refused(project_id=project_id, diff="nowhere") == "DIFF_UNAVAILABLE"
    (folder / ".git/config").write_text("[damaged")
    assert await refused(project_id=project_id, diff="main") == "DIFF_UNAVAILABLE"
    shutil.rmtree(folder)
    assert await refused(project_id=project_id) == "PROJECT_UNREADABLE"
    assert (await operator.get("/chats"))["items"] == []


async def test_a_server_does_not_start_with_a_project_that_is_no_folder(serve, folder):
    with pytest.raises(SetupError, match="missing is not a folder"):
        await serve([folder / "missing"])


@pytest.mark.usefixtures("either_database")
async def test_an_excerpt_is_bounded_and_only_of_the_snapshots_files(user):
    chat, text = await user.chat(), "".join(f"line {n}\n" for n in range(1, 701))
    snapshot = (await user.upload_project(chat, zipped({"a.txt": text, ".env": "A=1"}))).json()
    lines = f"{at(chat, snapshot)}/lines"

    async def excerpt(**range_):
        return (await user.get(lines, params={"path": "a.txt", **range_}))["lines"]

    assert await excerpt(start=3, end=4) == ["line 3", "line 4"]
    assert (await excerpt(start=2, end=700))[-1] == "line 501"
    assert await excerpt(start=701) == []
    assert (await user.refusal("GET", f"{lines}?path=a.txt&start=4&end=3"))[0] == 422
    for path in (".env", "../a.txt", "/a.txt", "a.txt\0"):
        assert await user.refusal("GET", lines, params={"path": path}) == (404, "NOT_FOUND")
    assert await user.refusal("GET", at(await user.chat(), snapshot)) == (404, "NOT_FOUND")


async def test_an_account_has_only_so_many_uploads_under_way(site):
    caller = await site.services.accounts.local_caller("someone@example.com")
    chat = await site.services.projects.create_chat(caller, NewChat(mode="regular"))
    begun, sent = asyncio.Semaphore(0), asyncio.Event()

    async def receive():
        begun.release()
        await sent.wait()
        return "a.zip", zipped({"a": "a"})

    upload = partial(site.services.projects.upload, caller, chat.id, receive)
    async with asyncio.TaskGroup() as uploads:
        for _ in range(MAX_UPLOADS_PER_ACCOUNT):
            uploads.create_task(upload())
            await begun.acquire()
        with pytest.raises(TooMany, match="uploads of projects under way"):
            await upload()
        sent.set()

    assert (await upload()).files == 1


async def test_an_upload_that_is_refused_says_why_and_keeps_the_project(user):
    chat = await user.chat()
    snapshot = (await user.upload_project(chat, zipped({"a.py": "a"}), "My shop.ZIP")).json()

    refused = await user.upload_project(chat, b"Just text")

    assert (refused.status_code, refused.json()["code"]) == (422, "PROJECT_UNREADABLE")
    assert await user.refusal("PUT", f"/chats/{chat['id']}/project", {}) == (422, "INVALID_REQUEST")
    assert (await user.get(f"/chats/{chat['id']}"))["project"] == snapshot
    assert snapshot["name"] == "My shop"
