"""`roundtable change`, as a real process on a real repository, at a terminal and without one."""

import asyncio
import json
import re
import shlex
import threading
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import pytest

from roundtable.accounts.service import OWNER_EMAIL
from roundtable.client.local import LocalClient
from roundtable.client.starting import Request, new_run, start
from roundtable.services import open_services
from roundtable.settings import load_settings
from tests.cli.processes import process, terminal
from tests.scripted.gateway import Say
from tests.support import changes
from tests.support.changes import GOAL, GREETING, branches, patch_for
from tests.support.projects import commit, git
from tests.support.site import SECRET, eventually

CTRL_C, CTRL_D = "\x03", "\x04"
PLAN, PATCH, NOTE = "Carry out this plan?", "Commit this patch", "What should change?"


@asynccontextmanager
async def at_a_terminal(*arguments, stdin=None):
    with terminal() as person:
        streams = {"stdin": stdin or person.path, "stderr": person.path}
        async with process("change", *arguments, **streams) as command:
            yield person, command


@pytest.fixture
def change(roundtable):
    """With no terminal."""
    return partial(asyncio.to_thread, roundtable, "change")


@pytest.fixture
def brought(repo):
    """Gives the arguments that bring in a patch with these files."""

    def arguments(files, project="shop"):
        Path("fix.patch").write_bytes(patch_for(repo, files).encode())
        return GOAL, "--project", project, "--patch", "fix.patch"

    return arguments


def resuming(stderr):
    """The arguments of the command that was printed."""
    return shlex.split(re.findall(r"roundtable change (--resume .*)", stderr)[-1])


async def test_a_goal_becomes_a_branch_and_only_a_typed_word_approves(gateway, repo):
    changes.script(gateway)
    studying = threading.Event()
    gateway.on(Say("It is a shop.", hold=studying), kind="study")
    outputs = "--save-patch", "out.patch", "--report", "out.md"

    async with at_a_terminal(GOAL, "--project", "shop", *outputs) as (person, command):
        await eventually(lambda: gateway.asked)
        person.type("reject\n")
        await eventually(lambda: "reject" in person.screen)
        studying.set()
        await person.answer(PLAN, "accept\n")
        for keys in ("\n", "yes\n", "a few more tests\n", "modify\n"):
            await person.answer(PATCH, keys)
        await person.answer(NOTE, "\n")
        assert branches(repo) == []
        await person.answer(PATCH, "accept\n")
        code = await command.ended()

    [branch] = branches(repo)
    assert (code, git(repo, "show", f"{branch}:price.txt")) == (0, "name: tea\nprice: 4\n")
    assert f"git -C shop show {branch}" in command.stdout
    for told in (
        "May edit: price.txt",
        "Will be checked with: sh check.sh",
        "Locked for K1: price.txt",
        "“sh check.sh” failed with exit code 1",
        "+Hello, customer",
        "Low risk.",
    ):
        assert told in person.plain
    git(repo, "apply", "--index", Path("out.patch").resolve())
    assert git(repo, "diff", "--cached", branch) == ""
    assert branch in Path("out.md").read_text()


async def test_notes_get_another_plan_and_revision_and_a_rejection_leaves_no_branch(gateway, repo):
    changes.plans(gateway, GREETING)
    tries = [[changes.write("greeting.txt", text)] for text in ("Hi\n", "Good day\n")]
    changes.implements(gateway, GREETING["title"], *tries)

    async with at_a_terminal(GOAL, "--project", "shop", "--json") as (person, command):
        await person.answer(PLAN, "m\n")
        await person.answer(NOTE, "Keep it short.\n")
        await person.answer(PLAN, "a\n")
        await person.answer(PATCH, "m\n")
        await person.answer(NOTE, "Más formal.\n")
        await person.answer("+Good day", "r\n")
        code = await command.ended()

    answers = [(each["outcome"], each["note"]) for each in json.loads(command.stdout)["steering"]]
    assert answers == [
        ("modify", "Keep it short."),
        ("accept", ""),
        ("modify", "Más formal."),
        ("reject", ""),
    ]
    assert (code, branches(repo)) == (6, [])


async def test_a_piped_patch_waits_at_the_end_of_input_and_is_resumed(gateway, repo):
    Path("piped").write_text(patch_for(repo, {"notes.txt": "Open.\u202e\x1b[2J\n"}))
    arguments = GOAL, "--project", "shop", "--patch", "-"

    async with at_a_terminal(*arguments, stdin="piped") as (first, leaving):
        await first.answer(PATCH, f"accept{CTRL_D}{CTRL_D}")
        left = await leaving.ended()
    assert (left, branches(repo)) == (5, [])
    commit(repo, {"greeting.txt": "Moved on.\n"})
    async with at_a_terminal(*resuming(first.plain)) as (person, command):
        await person.answer(PATCH, "accept\n")
        code = await command.ended()

    assert "+Open.<U+202E><U+001B>[2J" in person.plain
    assert "work has since moved" in person.plain.partition(PATCH)[0]
    assert (code, len(branches(repo)), "has since moved" in command.stdout) == (0, 1, True)


async def test_a_pipe_approves_nothing_and_the_plan_is_printed(gateway, repo):
    changes.script(gateway)
    Path("answers").write_text("accept\naccept\n")

    async with process("change", GOAL, "--project", "shop", stdin="answers") as command:
        code = await command.ended()

    assert (code, gateway.calls(kind="work")) == (5, [])
    assert "K2: Greet customers" in command.stdout
    assert "answers no gate" in command.stderr
    assert resuming(command.stderr)[2:] == ["--project", str(repo)]


async def test_ctrl_c_at_a_gate_stops_the_run(gateway, repo, brought):
    async with at_a_terminal(*brought({"notes.txt": "Open.\n"})) as (person, command):
        await person.answer(PATCH, CTRL_C)
        code = await command.ended()

    assert (code, branches(repo), "The run was stopped." in command.stdout) == (130, [], True)
    assert "Traceback" not in person.screen


async def test_a_killed_command_is_resumed(gateway, brought, change):
    reviewing = threading.Event()
    gateway.on(Say(changes.APPROVE, hold=reviewing), kind="patch_review")

    async with process("change", *brought({"notes.txt": "Open.\n"})) as killed:
        await eventually(lambda: gateway.calls(kind="patch_review"))
    reviewing.set()
    resumed = await change(*resuming(killed.stderr))

    assert (resumed.exit_code, resumed.stdout.count("approves.")) == (5, 3)


async def test_a_failed_check_ends_with_its_log_also_when_asked_again(gateway, brought, change):
    failed = await change(*brought({"price.txt": "price: four\n"}))
    again = await change(*resuming(failed.stderr))
    elsewhere = await change(*resuming(failed.stderr)[:2], "--project", ".")

    assert (failed.exit_code, "│ The price is no number." in failed.stdout) == (4, True)
    assert (again.exit_code, again.stdout) == (4, failed.stdout)
    assert (elsewhere.exit_code, "another folder" in elsewhere.stderr) == (2, True)


async def test_a_hosted_change_takes_no_answer_to_a_gate_that_has_passed(
    gateway, hosted_repo, repo, brought, change
):
    local_folder = await change(GOAL, "--project", ".")

    async with at_a_terminal(*brought({"notes.txt": "Open.\n"})) as (person, command):
        await eventually(lambda: PATCH in person.screen)
        run = await hosted_repo.get(f"/runs/{resuming(person.plain)[1]}")
        await changes.Person(hosted_repo).answer(run, "reject")
        await person.answer(PATCH, "accept\n")
        code = await command.ended()

    assert (local_folder.exit_code, "Give one of: shop." in local_folder.stderr) == (2, True)
    assert (code, branches(repo), "was not taken" in person.plain) == (6, [], True)


async def test_a_worker_carries_out_a_change_in_the_folder_that_it_was_given(
    gateway, repo, postgres, env
):
    env(DATABASE_URL=postgres.new_database(), ROUNDTABLE_SECRET_KEY=SECRET)
    new = new_run(question=GOAL, patch=patch_for(repo, {"notes.txt": "Open.\n"}))

    async with (
        open_services(load_settings(), [repo], api_only=True) as services,
        process("worker", "--project", "shop"),
    ):
        client = LocalClient(services, await services.accounts.local_caller(OWNER_EMAIL))
        [repository] = await client.repositories()
        run = await start(client, Request(new, [], None, None, repository_id=repository.id))

        async def has_halted():
            return (await client.run(run.id)).status not in ("queued", "running")

        await eventually(has_halted)
        assert (await client.run(run.id)).gate.kind == "patch"


async def test_a_decision_is_the_goal_and_an_unknown_one_lists_the_others(
    gateway, repo, owner, change
):
    changes.plans(gateway, GREETING)
    decision = await owner.decide(await owner.ask(), "Greet them warmly.")

    unknown = await change("--decision", "typo", "--project", "shop")
    planned = await change("--decision", decision["id"], "--project", "shop", "--json")

    assert (unknown.exit_code, f"{decision['id']}  Greet them" in unknown.stderr) == (2, True)
    run = json.loads(planned.stdout)
    assert (run["question"], run["prior_art"]) == ("Carry out: Greet them warmly.", [decision])


async def test_a_refused_start_and_an_estimate_leave_no_chat(gateway, repo, owner, change, ask):
    Path("stale.patch").write_text(
        patch_for(repo, {"notes.txt": "Open.\n"}).replace("-Nothing", "-Something")
    )

    stale = await change(GOAL, "--project", "shop", "--patch", "stale.patch")
    no_repository = await change(GOAL, "--project", "shop/.roundtable")
    estimated = await change("--project", "shop", "--estimate")
    asked = await ask(GOAL, "--project", "shop", "--protocol", "change")

    assert (stale.exit_code, "notes.txt" in stale.stderr) == (2, True)
    assert (no_repository.exit_code, "top folder" in no_repository.stderr) == (2, True)
    assert (estimated.exit_code, estimated.stdout.startswith("At most")) == (0, True)
    assert (asked.exit_code, "`roundtable change GOAL" in asked.stderr) == (2, True)
    assert ((await owner.get("/chats"))["items"], gateway.asked) == ([], [])


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["Go"], "--project is needed"),
        (["Go", "--project", "nowhere"], "no folder “nowhere”"),
        (["--project", "."], "Give the GOAL"),
        (["Go", "--project", ".", "--resume", "x"], "--resume takes no GOAL"),
        (["Go", "--project", ".", "--patch", "-", "--rounds", "2"], "--patch takes no --rounds"),
        (["-", "--project", ".", "--patch", "-"], "stdin can be read once"),
        (["Go", "--project", ".", "--patch", "lost"], "patch: “lost” cannot be read"),
        (["Go", "--project", ".", "--implementers", "0"], "implementers: must be at least 1"),
    ],
)
def test_bad_options_are_named_before_anything_is_opened(roundtable, arguments, said):
    refused = roundtable("change", *arguments)

    assert (refused.exit_code, said in refused.stderr, Path("data").exists()) == (2, True, False)
