"""Opening a chat by its latest runs, and paging back through the rest."""

import pytest

from roundtable.errors import NotFound
from roundtable.storage import history


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(history, "RUNS_AT_ONCE", 2)


async def chat_of(user, runs):
    chat = await user.chat()
    asked = {"chat": chat, "models": ["alpha"], "protocol": "direct"}
    return f"/chats/{chat['id']}", [await user.ask(f"{n}?", **asked) for n in range(runs)]


@pytest.mark.usefixtures("either_database", "small_batches")
async def test_the_latest_runs_and_the_pages_before_them_make_the_whole_chat(user, monkeypatch):
    path, runs = await chat_of(user, 5)
    decision = await user.decide(runs[0], "So be it")
    whole = await user.get(path)
    assert (whole["runs"], whole["earlier_runs"], whole["decisions"]) == (runs, 0, [decision])
    assert await user.get(f"{path}?latest=100") == whole

    read, restore = [], history.intact_run
    monkeypatch.setattr(history, "intact_run", lambda *run: read.append(1) or restore(*run))
    latest = whole | {"runs": runs[3:], "earlier_runs": 3}
    assert await user.get(f"{path}?latest=2") == latest
    assert await user.call("POST", f"{path}/claim?latest=2") == latest
    renamed = await user.call("PATCH", f"{path}?latest=2", {"title": "New"})
    assert renamed == latest | {"title": "New"}
    assert len(read) == 3 * 2

    pages = [await user.get(f"{path}/runs?limit=2")]
    while pages[-1]["items"]:
        pages.append(await user.get(f"{path}/runs?limit=2&before={pages[-1]['items'][0]['id']}"))
    assert [(page["items"], page["earlier_runs"]) for page in pages] == [
        (runs[3:], 3),
        (runs[1:3], 1),
        (runs[:1], 0),
        ([], 0),
    ]


@pytest.mark.usefixtures("either_database")
async def test_a_page_that_cannot_be_had_is_refused_with_its_cause(user):
    path, _ = await chat_of(user, 0)
    _, [elsewhere] = await chat_of(user, 1)
    assert await user.get(f"{path}/runs") == {"items": [], "earlier_runs": 0}

    for before in (elsewhere["id"], "0" * 32, "%00", ""):
        problem = (await user.send("GET", f"{path}/runs?before={before}")).json()
        assert (problem["status"], problem["code"]) == (422, "UNKNOWN_RUN")
        assert "before" in problem["detail"]
    for query in ("?latest=0", "?latest=101", "?latest=x", "/runs?limit=0", "/runs?limit=101"):
        assert await user.refusal("GET", path + query) == (422, "INVALID_REQUEST")


@pytest.mark.usefixtures("small_batches")
async def test_a_chat_that_is_deleted_while_it_is_read_is_not_given_in_part(site, user):
    path, [first, *_] = await chat_of(user, 3)
    caller = await site.services.accounts.local_caller("someone@example.com")
    _, runs = await site.services.chats.open(caller, first["chat_id"], None)
    assert [(await anext(runs)).question for _ in range(2)] == ["0?", "1?"]

    await user.call("DELETE", path)

    with pytest.raises(NotFound):
        await anext(runs)


@pytest.mark.usefixtures("small_batches")
async def test_a_guests_chat_that_is_saved_while_it_is_read_is_given_whole(site, user):
    path, [first, *_] = await chat_of(site.guest, 3)
    caller = await site.services.accounts.local_caller("someone@example.com")
    _, runs = await site.services.chats.open(caller, first["chat_id"], None)
    assert (await anext(runs)).question == "0?"

    await user.call("POST", f"{path}/claim")

    assert [run.question async for run in runs] == ["1?", "2?"]
