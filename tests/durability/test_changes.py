"""A change, with its process killed at each step."""

import signal
import sqlite3
import threading
from contextlib import closing, suppress
from pathlib import Path

import httpx
import pytest

from roundtable.accounts.service import OWNER_EMAIL
from roundtable.provenance.verification import verify
from roundtable.services import open_services
from roundtable.settings import load_settings
from tests.scripted.gateway import Say
from tests.support.changes import (
    CHECK,
    POLICY_PATH,
    PRICE,
    Person,
    branches,
    edit,
    implements,
    patch_for,
    plans,
    script,
    shop,
)
from tests.support.projects import git
from tests.support.site import eventually

WORKTREE = "roundtable.changes.worktrees.Worktree"
MAKE_BRANCH = "roundtable.changes.committing.make_branch"


@pytest.fixture
def scratch(tmp_path, env):
    (folder := tmp_path / "scratch").mkdir()
    env(TMPDIR=folder)
    return folder


def worktrees(scratch):
    return [*scratch.glob("roundtable-*/files")]


def stored(query):
    with closing(sqlite3.connect("data/roundtable.db", timeout=60)) as database:
        return database.execute(query).fetchall()


def commits_on_record():
    query = "SELECT data ->> '$.commit.id', data ->> '$.commit.applied' FROM event"
    return stored(f"{query} WHERE data ->> '$.type' = 'change.commit' ORDER BY seq")


def processes_with(words):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            found += [process.name] * (words.encode() in (process / "cmdline").read_bytes())
    return found


@pytest.mark.slow
async def test_a_kill_at_each_step_ends_in_one_whole_commit(
    start, gateway, new_token, tmp_path, scratch
):
    (tools := tmp_path / "tools").mkdir()
    held = f"until [ -e {tools}/go ]; do sleep 0.05; done"
    policy = f"checks = ['{held}; {CHECK}']\n[sandbox]\ntoolchain = ['{tools}']\n"
    repo, token = shop(tmp_path / "shop", **{POLICY_PATH: policy}), await new_token(OWNER_EMAIL)
    script(gateway)
    fatal = {"study", "plan", "work", "patch_review"}
    reached, never = set(), threading.Event()

    def hold(asked):
        # An implementer is held after its edit, which must then be made again.
        if asked.kind in fatal and (asked.kind != "work" or asked.searched):
            reached.add(asked.kind)
            return Say("Half", hold=never)
        return None

    async def restarted(**options):
        return await start(project=repo, **options)

    async def kill_during(kind):
        await eventually(lambda: kind in reached)
        await server.end()
        fatal.remove(kind)

    gateway.on(hold)
    server = await restarted()
    run = await Person(server.client(token)).begin()
    await kill_during("study")
    server = await restarted()
    await kill_during("plan")
    server = await restarted()
    run = await Person(server.client(token)).halted(run)
    await server.end()

    server = await restarted()
    await Person(server.client(token)).send(run, "accept")
    await kill_during("work")
    assert stored("SELECT task_id FROM path_lock")
    await (await restarted(dies=("after", f"{WORKTREE}.write"), wait=False)).died()
    assert worktrees(scratch)
    server = await restarted()
    await eventually(lambda: processes_with(held))
    await server.end()
    await eventually(lambda: not processes_with(held))
    (tools / "go").touch()
    server = await restarted()
    await kill_during("patch_review")
    await (
        await restarted(dies=("after", "roundtable.changes.trees.Trees.rebuilt"), wait=False)
    ).died()
    server = await restarted()
    run = await Person(server.client(token)).halted(run)
    await server.end()

    server = await restarted(dies=("after", f"{WORKTREE}.commit"))
    with suppress(httpx.TransportError):
        await Person(server.client(token)).send(run, "accept")
    await server.died()
    assert (branches(repo), commits_on_record()) == ([], [])
    await (await restarted(dies=("before", MAKE_BRANCH), wait=False)).died()
    assert branches(repo) == [] and [applied for _, applied in commits_on_record()] == [False]
    await (await restarted(dies=("after", MAKE_BRANCH), wait=False)).died()
    [branch] = branches(repo)
    assert commits_on_record()[-1] == (made := git(repo, "rev-parse", branch).strip(), False)

    person = Person((await restarted()).client(token))
    run = await person.halted(run)
    commit = run["change"]["commit"]
    assert (run["status"], commit["id"], commit["applied"]) == ("completed", made, True)
    assert git(repo, "show", f"{branch}:price.txt", f"{branch}:greeting.txt").split("\n")[1:3] == [
        *("price: 4", "Hello, customer")
    ]
    assert len(run["change"]["revisions"]) == 4 and len(run["change"]["reviews"]) == 6
    assert len({turn["step"] for turn in run["turns"]}) == len(run["turns"])
    assert git(repo, "status", "--porcelain") == "" and branches(repo) == [branch]
    git(repo, "fsck", "--strict")
    await eventually(lambda: not worktrees(scratch))
    assert not stored("SELECT * FROM path_lock") and not processes_with(held)
    bundle = await person.client.get(f"/runs/{run['id']}/audit")
    assert not any(check.faults for check in verify(bundle))


async def test_the_next_command_finishes_an_apply_and_frees_a_dead_ones_locks(
    start, gateway, new_token, tmp_path, scratch, monkeypatch
):
    """A command takes up no one else's run, unlike a server."""
    repo, token = shop(tmp_path / "shop"), await new_token(OWNER_EMAIL)
    plans(gateway, PRICE)
    implements(gateway, PRICE["title"], [edit("price.txt", "3", "4")], hold=threading.Event())
    server = await start(project=repo, dies=("after", MAKE_BRANCH))
    person = Person(server.client(token))
    await person.send(await person.start(), "accept")
    await eventually(lambda: gateway.calls(kind="work"))
    run = await person.start(patch=patch_for(repo, {"notes.txt": "New.\n"}))
    with suppress(httpx.TransportError):
        await person.send(run, "accept")
    await server.died()
    assert stored("SELECT task_id FROM path_lock") == [("K1",)] and worktrees(scratch)

    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    async with open_services(load_settings(), [repo], takes_jobs=False):
        await eventually(lambda: commits_on_record()[-1][1] and not worktrees(scratch))
    assert not stored("SELECT task_id FROM path_lock") and len(gateway.calls(kind="work")) == 1
    assert sorted(stored("SELECT status FROM run")) == [("completed",), ("running",)]


async def test_a_frozen_worker_that_lost_its_run_makes_no_revision(
    on_postgres, start, gateway, new_token, tmp_path
):
    repo, token, go_on = shop(tmp_path / "shop"), await new_token(OWNER_EMAIL), threading.Event()
    plans(gateway, PRICE)
    implements(gateway, PRICE["title"], [edit("price.txt", "3", "4")])
    stale = Say(searches=(edit("price.txt", "3", "9"),), hold=go_on)
    gateway.on(stale, kind="work", times=1)
    person = Person((await start(role="api", project=repo)).client(token))
    first = await start(role="worker", project=repo)
    run = await person.send(await person.start(), "accept")
    await eventually(lambda: gateway.calls(kind="work"))
    first.send(signal.SIGSTOP)
    await start(role="worker", project=repo)
    run = await person.halted(run)
    go_on.set()
    first.send(signal.SIGCONT)
    await eventually(lambda: "taken over" in first.log.read_text())

    run = await person.accept(run)
    assert len(run["change"]["revisions"]) == 1
    assert "price: 4" in git(repo, "show", f"{branches(repo)[0]}:price.txt")
