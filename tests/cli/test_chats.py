"""`roundtable chats`, in this process and with `--server`."""

import asyncio
import errno
import json
import shlex
from pathlib import Path

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from limits import RateLimitItemPerSecond
from sqlmodel import delete

from roundtable.quota.rates import EXPORTS
from roundtable.storage.tables import UsageRow
from tests.cli.manual import examples
from tests.cli.processes import process, terminal
from tests.scripted.gateway import Fail
from tests.support.housekeeping import past_usage_added


@pytest.fixture
def chats(roundtable):
    async def invoke(*arguments, exits=0):
        result = await asyncio.to_thread(roundtable, "chats", *arguments)
        assert result.exit_code == exits, result.stderr
        return result

    return invoke


@pytest.fixture
def as_json(chats):
    async def invoke(*arguments, **options):
        return json.loads((await chats(*arguments, "--json", **options)).stdout)

    return invoke


async def titled(owner, title, **changes):
    chat = await owner.chat()
    await owner.call("PATCH", f"/chats/{chat['id']}", {"title": title, **changes})
    return chat["id"]


@pytest.mark.usefixtures("here_or_hosted")
async def test_the_manuals_examples(chats, gateway, site, owner, env):
    env(ROUNDTABLE_PUBLIC_URL=site.url)
    run = await owner.ask()
    chat_id, short = run["chat_id"], run["chat_id"][:8]
    await owner.call("PATCH", f"/chats/{chat_id}", {"tags": ["draft"]})
    contacts = len(gateway.asked), len(gateway.listing_headers)
    [example] = examples("command-line.md", "sh", "Chats")
    lines = iter(example.replace("3f2a9c1e", short).splitlines())

    async def output():
        return (await chats(*shlex.split(next(lines))[2:])).stdout

    listed = await output()
    assert listed.startswith(short) and listed.endswith("Which database?  [#draft]\n")
    assert "Backups are simple" in await output()
    shown = await output()
    assert f"{site.url}/chat/{chat_id}" in shown and "favours **PostgreSQL**" in shown
    assert await output() == "billing\nq3\n"
    decision_id = await output()
    assert decision_id.split() == [each["id"] for each in (await owner.get("/decisions"))["items"]]
    assert await output() == "database.md\n"
    assert "We move to PostgreSQL in May." in Path("database.md").read_text()
    path = (await output()).strip()
    assert path == f"billing/roundtable-Which-database.{chat_id}.json"
    assert json.loads(Path(path).read_text())["chat"]["id"] == chat_id
    public = (await output()).strip().replace(f"{site.url}/share/", "/shares/")
    assert (await site.guest.get(public))["title"] == "Which database?"
    assert await output() == ""
    assert await site.guest.refusal("GET", public) == (404, "NOT_FOUND")
    assert await output() == ""
    assert ((await owner.get("/chats"))["items"], [*lines]) == ([], [])
    assert (len(gateway.asked), len(gateway.listing_headers)) == contacts


@pytest.mark.usefixtures("hosted")
async def test_a_list_has_filters_pages_and_those_that_wait_first(chats, as_json, owner):
    waiting = (await owner.waiting(await owner.start("Waits", pause=True)))["chat_id"]
    direct = await owner.ask("Alone", mode="auditable", protocol="direct", models=["alpha"])
    tagged = await titled(owner, "A\x1b]0;x\x07\n[bold]B\u202e", tags=["a", "b"])
    everything = [waiting, tagged, direct["chat_id"]]

    async def ids(*arguments):
        return [each["id"] for each in (await as_json("list", *arguments))["items"]]

    assert await ids("--all", "--limit", "1") == everything
    assert await ids("--no-waiting-first") == [tagged, direct["chat_id"], waiting]
    assert await ids("--tag", "A", "--tag", "b") == [tagged]
    assert await ids("--mode", "auditable") == await ids("--protocol", "direct") == everything[2:]
    assert await ids("--state", "waiting") == await ids("--search", "waits") == [waiting]
    assert await ids("--project", "shop") == await ids("--decision", "any") == []

    page = await chats("list", "--limit", "2")
    first, second = page.stdout.splitlines()
    assert first.endswith("Waits  [waits for you]")
    assert second.endswith("A]0;x [bold]B  [#a, #b]")
    assert await ids(shlex.split(page.stderr)[-1]) == everything[2:]
    assert (await chats("search", "zebra")).stderr == "No chats were found.\n"


@pytest.mark.usefixtures("hosted")
async def test_a_chat_goes_by_a_unique_prefix_or_its_address(chats, as_json, owner, monkeypatch):
    # Of 17 IDs, two begin alike.
    ids = [(await owner.chat())["id"] for _ in range(17)]
    initials = [each[0] for each in ids]
    monkeypatch.setattr("roundtable_schemas.limits.MAX_PAGE_SIZE", 5)

    for name in (ids[0], ids[0][:12], f"https://council.example.com/chat/{ids[0]}?run=1#T1"):
        assert (await as_json("show", name))["id"] == ids[0]
    for name in ("f" * 32, "f" * 31, "../tokens", ""):
        assert "no such chat" in (await chats("show", name, exits=2)).stderr
    assert "at least 4 characters" in (await chats("show", ids[0][:3], exits=2)).stderr
    monkeypatch.setattr("roundtable.client.chats.MIN_PREFIX_CHARS", 1)
    ambiguous = await chats("delete", "--yes", max(initials, key=initials.count), exits=2)
    assert "IDs begin with" in ambiguous.stderr
    assert len((await owner.get("/chats"))["items"]) == 17


@pytest.mark.usefixtures("hosted")
async def test_a_decision_is_on_the_last_result_or_a_named_run(chats, as_json, gateway, owner):
    chat = await owner.chat()
    assert "no result" in (await chats("decide", chat["id"], "accept", "Yes", exits=1)).stderr
    first, second = [await owner.ask(each, chat=chat) for each in ("One?", "Two\x1b[2J?")]
    gateway.on(Fail(400))
    failed = await owner.ask("Three?", chat=chat)

    last = await as_json("decide", chat["id"], "accept", "At first.")
    again = await chats("decide", chat["id"], "reject", "On \x1b[2Jsecond thought.")
    named = await as_json("decide", chat["id"], "modify", "Half.", "--run", first["id"][:8])
    await chats("decide", chat["id"], "accept", "Yes", "--run", failed["id"], exits=1)
    await chats("decide", chat["id"], "accept", "Yes", "--run", "", exits=2)
    await chats("decide", chat["id"], "accept", " ", exits=2)
    shown = (await chats("show", chat["id"])).stdout

    assert (last["run_id"], named["run_id"]) == (second["id"], first["id"])
    assert "supersedes" in again.stderr
    assert f"Question 3 · run {failed['id'][:8]} · failed" in shown
    assert "second thought" in shown and "At first." not in shown
    assert "\x1b" not in shown + again.stderr


@pytest.mark.usefixtures("hosted")
async def test_tags_are_spelt_as_the_server_keeps_them(chats, as_json, owner):
    chat_id = await titled(owner, "Tagged", tags=[f"tag {number}" for number in range(10)])

    assert "at most 10" in (await chats("tag", chat_id, "more", exits=2)).stderr
    changed = await as_json("tag", chat_id, "TAG 1", "More", "--remove", " Ｔag  0")
    assert changed["tags"] == ["more", *(f"tag {number}" for number in range(1, 10))]


@pytest.mark.usefixtures("here_or_hosted")
async def test_many_exports_wait_out_the_limit_and_replace_nothing(
    chats, as_json, owner, monkeypatch
):
    ids = [await titled(owner, title) for title in ("../../Same", "../../Same", "𠀀" * 200)]
    monkeypatch.setattr("roundtable.exports.service.EXPORTS", RateLimitItemPerSecond(2))
    export = "export", "--dir", "a/b", "--format", "json"

    paths = [Path(each) for each in (await chats(*export, "--all")).stdout.splitlines()]
    assert sorted(paths) == sorted(Path("a/b").iterdir())
    assert [json.loads(each.read_text())["chat"]["id"] for each in paths] == ids[::-1]

    monkeypatch.setattr("roundtable.exports.service.EXPORTS", RateLimitItemPerSecond(100))
    paths[0].write_text("Mine")
    paths[1].unlink()
    report = await as_json(*export, *ids, exits=1)
    assert report["exported"] == [{"id": ids[1], "path": str(paths[1])}]
    assert [each["code"] for each in report["failed"]] == ["FILE_EXISTS"] * 2
    assert paths[0].read_text() == "Mine"
    await chats(*export, ids[2], "--force")
    assert ids[2] in paths[0].read_text()


@pytest.mark.usefixtures("hosted")
async def test_one_export_goes_to_stdout_and_bad_ones_are_refused(chats, as_json, owner):
    chat_id = await titled(owner, "Kept")
    Path("kept.md").write_text("Mine")

    assert (await chats("export", chat_id)).stdout.startswith("# Kept\n")
    assert (await as_json("export", chat_id))["chat"]["title"] == "Kept"
    assert "--force" in (await chats("export", chat_id, "-o", "kept.md", exits=1)).stderr
    assert "be written" in (await chats("export", chat_id, "-o", "no/a.json", exits=1)).stderr
    for arguments in [
        ("--dir", "all"),
        ("--dir", "all", "--search", " "),
        ("--all",),
        (chat_id, "--tag", "a", "--dir", "all"),
        (chat_id, "--dir", "all", "-o", "a.md"),
        (chat_id, "-o", "a.html"),
        (chat_id, "-o", "a.md", "--format", "pdf"),
        (chat_id, "--json", "--format", "md"),
        ("--project", "", "--dir", "all"),
    ]:
        await chats("export", *arguments, exits=2)
    assert Path("kept.md").read_text() == "Mine" and not Path("all").exists()


@pytest.mark.usefixtures("hosted")
async def test_a_full_disk_costs_no_earlier_export(chats, owner, monkeypatch):
    def fill_up(path, content):
        path.write_text("Hal")
        raise OSError(errno.ENOSPC, "No space left on device")

    Path("kept.md").write_text("Earlier")
    monkeypatch.setattr(Path, "write_bytes", fill_up)

    failed = await chats("export", await titled(owner, "A"), "-o", "kept.md", "--force", exits=1)

    assert "No space" in failed.stderr and Path("kept.md").read_text() == "Earlier"
    assert not [*Path().glob(".roundtable-*")]


async def test_in_this_process_exports_have_no_rate(chats, owner):
    for number in range(EXPORTS.amount + 1):
        await titled(owner, f"Chat {number}")

    done = await chats("export", "--all", "--dir", "all", "--format", "json")

    assert len(done.stdout.splitlines()) > EXPORTS.amount and "limit" not in done.stderr


async def test_a_chat_that_is_deleted_before_any_server_ran_keeps_its_usage(chats, site, owner):
    run = await owner.ask()
    await past_usage_added(site)
    async with site.services.database.write() as session:
        await session.exec(delete(UsageRow))

    await chats("delete", run["chat_id"], "--yes")

    assert sum(each["calls"] for each in (await owner.get("/usage"))["items"]) == 7


async def test_deleting_asks_at_a_terminal_and_needs_yes_elsewhere(chats, as_json, owner):
    first, second = await titled(owner, "First"), await titled(owner, "Second")

    assert "--yes" in (await chats("delete", first, exits=2)).stderr
    await chats("delete", "--yes", first, "f" * 32, exits=2)
    for keys, code, left in [("\n", 6, 2), ("yes\n", 0, 1)]:
        with terminal() as person:
            async with process("chats", "delete", first, stderr=person.path) as deleting:
                await person.answer("Delete 1 chat for good", keys)
                assert await deleting.ended() == code
        assert "First" in person.plain
        assert len((await owner.get("/chats"))["items"]) == left
    assert await as_json("delete", "--yes", second, second[:8]) == {"deleted": [second]}


async def test_with_no_provider_a_waiting_chat_is_shown_and_left(chats, gateway, owner, env):
    chat_id = (await owner.waiting(await owner.start(pause=True)))["chat_id"]
    env(ROUNDTABLE_GATEWAY_URL=None, HF_ENDPOINT=gateway.url, ROUNDTABLE_MODELS_DIR="models")

    assert "· waiting" in (await chats("show", chat_id)).stdout
    assert (await owner.get(f"/chats/{chat_id}"))["waiting"]
    assert not Path("models").exists()


async def test_an_older_server_is_not_asked_to_filter_and_a_long_wait_is_not_waited(chats):
    async def older(request):
        if request.path == "/api/v1/chats":
            return web.json_response({"items": [], "next_cursor": None})
        status, code = (429, "RATE_LIMITED") if "export" in request.path else (404, "NOT_FOUND")
        problem = {"title": "No", "status": status, "code": code, "detail": "Not now."}
        return web.json_response(problem, status=status, headers={"Retry-After": "3600"})

    async with RawTestServer(older) as server:
        where = "--server", f"http://127.0.0.1:{server.port}"
        await chats("list", *where)
        assert "earlier release" in (await chats("list", "--tag", "a", *where, exits=1)).stderr
        assert "Not now." in (await chats("export", "a" * 32, *where, exits=1)).stderr
