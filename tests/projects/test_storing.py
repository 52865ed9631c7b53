"""Texts are stored once for an account, and go with the last snapshot that has them."""

import asyncio
from datetime import timedelta

import pytest
from sqlmodel import select

from roundtable.errors import NotFound
from roundtable.projects.archives import read_zip
from roundtable.storage import snapshots
from roundtable.storage.snapshots import SnapshotStore
from roundtable.storage.tables import SnapshotRow, SnapshotTextRow
from tests.support.projects import zipped

pytestmark = pytest.mark.usefixtures("either_database")


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(snapshots, "BATCH_FILES", 2)


def project(*texts):
    return zipped({f"{number}.txt": text for number, text in enumerate(texts)})


async def chat_about(user, *texts, chat=None):
    chat = chat or await user.chat()
    response = await user.upload_project(chat, project(*texts))
    assert response.status_code == 200, response.text
    return chat | {"project": response.json()}


async def stored(site, column=SnapshotTextRow.text):
    async with site.services.database.read() as session:
        return sorted(await session.exec(select(column)))


async def test_texts_are_shared_in_an_account_and_go_with_their_last_chat(site, user):
    other = await site.sign_in("other@example.com")
    first, second = await chat_about(user, "a", "b", "a"), await chat_about(user, "a", "c")
    await chat_about(other, "a")
    assert await stored(site) == ["a", "a", "b", "c"]

    await user.call("DELETE", f"/chats/{first['id']}")
    assert await stored(site) == ["a", "a", "c"]
    contents = SnapshotStore(site.services.database).contents
    kept = await contents(second["id"], second["project"]["sha256"])
    assert kept.files == {"0.txt": "a", "1.txt": "c"}
    with pytest.raises(NotFound):
        await contents(first["id"], second["project"]["sha256"])

    await user.call("DELETE", "/me")
    assert (await stored(site), len(await stored(site, SnapshotRow.id))) == (["a"], 1)


async def test_a_replaced_snapshot_stays_only_if_a_run_has_it(site, user):
    chat = await chat_about(user, "asked about")
    run = await user.ask(chat=chat)
    await chat_about(user, "replaced", chat=chat)
    await chat_about(user, "removed", chat=chat)
    assert await stored(site) == ["asked about", "removed"]

    await user.call("DELETE", f"/chats/{chat['id']}/project")

    assert await stored(site) == ["asked about"]
    assert (await user.ask(chat=chat))["project"] is None
    assert (await user.now(run))["project"] == chat["project"]
    exported = await user.get("/me/export")
    (snapshot,) = exported["chats"][0]["project_snapshots"]
    assert exported["project_texts"] == {snapshot["texts"]["0.txt"]: "asked about"}


async def test_a_snapshot_over_the_accounts_limit_leaves_the_chat_as_it_was(
    site, user, monkeypatch
):
    monkeypatch.setattr(snapshots, "MAX_BYTES_PER_ACCOUNT", 15_000)
    chat = await chat_about(user, "a" * 10_000)
    await chat_about(user, "a" * 10_000, "shared, so it fits")

    refused = await user.upload_project(chat, project("b" * 10_000))

    assert (refused.status_code, refused.json()["code"]) == (409, "PROJECTS_FULL")
    assert (await user.get(f"/chats/{chat['id']}"))["project"] == chat["project"]
    assert len(await stored(site)) == 2


async def test_deleting_chats_does_not_harm_a_snapshot_that_is_being_stored(site, user):
    texts = [f"text {number}" for number in range(12)]
    old, doomed, new = await chat_about(user, *texts), await user.chat(), await user.chat()

    kept, lost, *_ = await asyncio.gather(
        chat_about(user, *reversed(texts), chat=new),
        user.upload_project(doomed, project(*texts, "only here")),
        user.call("DELETE", f"/chats/{old['id']}"),
        user.call("DELETE", f"/chats/{doomed['id']}"),
    )

    store = SnapshotStore(site.services.database)
    contents = await store.contents(new["id"], kept["project"]["sha256"])
    assert sorted(contents.files.values()) == sorted(texts) == await stored(site)
    assert lost.status_code in (200, 404)


async def test_what_a_dead_process_had_half_stored_is_swept(site, user, monkeypatch):
    chat, owner = await user.chat(), (await user.get("/me"))["user"]
    store, halfway = SnapshotStore(site.services.database), asyncio.Event()

    async def hang(_owner_id):
        halfway.set()
        await asyncio.Future()

    monkeypatch.setattr(store, "_require_room", hang)
    taken = read_zip("a.zip", project("a")).snapshot()
    adding = asyncio.create_task(store.add(owner["id"], chat["id"], taken))
    await halfway.wait()
    await store.tidy()
    assert (await stored(site), (await user.get(f"/chats/{chat['id']}"))["project"]) == (
        ["a"],
        None,
    )

    monkeypatch.setattr(snapshots, "UNFINISHED_LIFETIME", timedelta(0))
    await store.tidy()

    assert await stored(site) == []
    adding.cancel()
    await asyncio.wait([adding])
