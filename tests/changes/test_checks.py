"""Checks in the real sandbox. All that they reach for is what the test has set up."""

import asyncio
import json
import shlex
import socket
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import psutil
import pytest

from roundtable.changes import checks, toolchain
from roundtable.changes.check_logs import MAX_LOG_CHARS
from roundtable.changes.checks import Checker
from roundtable.changes.policy import read_policy
from roundtable.cli.sandbox_checks import sandbox_findings
from roundtable.config import private_paths
from roundtable.sandbox import bubblewrap
from roundtable.settings import load_settings
from tests.support.projects import GITHUB_TOKEN

PYTHON = [".venv"]
"""The toolchain that the fixture `environment` makes."""


@pytest.fixture(autouse=True)
def folders(tmp_path, env):
    for name in ("project/.git/config", "project/notes", "home/notes", "data/secret.key", "other"):
        put(name, "private")
    put("tree/app.txt", "revision")
    env(HOME=tmp_path / "home")


@pytest.fixture
def environment(tmp_path):
    """A virtual environment in the person's folder. Returns its site-packages."""
    folder = tmp_path / "project/.venv"
    venv.create(folder, symlinks=True)
    return Path(sysconfig.get_path("purelib", "venv", {"base": folder}))


def put(name, text, mode=0o644):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    Path(name).chmod(mode)


def checker(env=(), **sandbox):
    lines = ['checks = ["true"]', "[sandbox]"]
    lines += [f"{key} = {json.dumps(value)}" for key, value in sandbox.items()]
    lines += [f"env.{name} = {json.dumps(value)}" for name, value in dict(env).items()]
    policy = read_policy("\n".join(lines).encode())
    return Checker(policy, Path("project").absolute(), private_paths(load_settings()))


async def run(command, **sandbox):
    return await checker(**sandbox).run(command, Path("tree").absolute())


def python(code):
    return shlex.join(["python", "-c", code])


def succeeds_unconfined(command):
    path = f"PATH={Path('project/.venv/bin').absolute()}:$PATH"
    return subprocess.run(f"{path}; {command}", shell=True, cwd="tree").returncode == 0


def processes_with(word):
    found = psutil.process_iter(["cmdline"])
    return [each for each in found if str(word) in " ".join(each.info["cmdline"] or [])]


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.02)


async def test_a_check_writes_its_tree_and_is_judged_by_its_exit_code():
    assert await checker().problem() is None

    passed = await run("cat - app.txt; echo ! >&2; echo x >made; echo x >/tmp/x; ls -A ~; pwd")
    failed = await run("exit 3")

    assert (passed.passed, passed.exit_code, passed.log) == (True, 0, "revision!\n.\n")
    assert Path("tree/made").exists()
    assert (failed.passed, failed.exit_code, failed.limit) == (False, 3, None)


@pytest.mark.parametrize("paths", [[], PYTHON])
async def test_a_check_neither_reads_nor_changes_what_is_outside(tmp_path, environment, paths):
    files = [tmp_path / name for name in ("other", "data/secret.key", "home/notes")]
    files += [tmp_path / "project" / name for name in ("notes", ".git/config", ".venv/pyvenv.cfg")]
    Path("tree/link").symlink_to(files[0])
    before = [file.read_text() for file in files]
    reads = [f"cat {file}" for file in (*files[:-1], "link")]
    writes = "; ".join(f"echo changed >>{file}" for file in files)

    outcome = await run(f"set +e; {' || '.join(reads)} || {{ {writes}; exit 7; }}", toolchain=paths)

    assert outcome.exit_code == 7
    assert [file.read_text() for file in files] == before
    assert succeeds_unconfined(" && ".join([*reads, writes]))
    assert all(file.read_text().endswith("changed\n") for file in files)


async def test_a_check_cannot_redirect_its_worktree_to_another_repository():
    put("tree/.git", "gitdir: ours")

    outcome = await run("echo x >.git || rm .git || mv .git old")

    assert (outcome.exit_code, Path("tree/.git").read_text()) == (1, "gitdir: ours")


async def test_a_check_has_the_policys_variables_and_none_of_ours(env):
    env(OUR_API_KEY="marzipan")
    search = "grep -qs marzi[p]an /proc/self/environ /proc/1/environ"

    outcome = await run(f"{search} || echo $CI $WHERE", env={"WHERE": "{tree}/it's $HOME"})

    assert outcome.log == "true ./it's $HOME\n"
    assert succeeds_unconfined(search)


async def test_a_check_reaches_its_own_server_and_none_outside(environment, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as unix:
        unix.bind("listener")
        unix.listen()
        for code in (
            f"create_connection({tcp.getsockname()})",
            f"import os; os.chdir('{tmp_path}'); socket(AF_UNIX).connect('listener')",
        ):
            command = python(f"from socket import *; {code}")
            log = (await run(command, toolchain=PYTHON)).log
            assert "ConnectionRefusedError" in log or "directory" in log.splitlines()[-1]
            assert succeeds_unconfined(command)

    own = "from socket import *; s = create_server(('localhost', 0))\n"
    assert (await run(python(f"{own}create_connection(s.getsockname())"), toolchain=PYTHON)).passed


async def test_an_editable_install_imports_the_revision_and_not_the_working_tree(
    environment, tmp_path
):
    put(environment / "shop.pth", f"{tmp_path}/project/src")
    script = f"#!{tmp_path}/project/.venv/bin/python\nimport shop, sys; print(sys.prefix)"
    put("project/.venv/bin/shop", script, 0o755)
    put("project/src/shop.py", "print('working tree')")
    put("tree/src/shop.py", "print('revision')")

    for command in ("shop", ".venv/bin/shop"):
        assert (await run(command, toolchain=PYTHON)).log == "revision\n./.venv\n"
    Path("tree/src/shop.py").unlink()
    assert "No module named 'shop'" in (await run("shop", toolchain=PYTHON)).log


async def test_a_toolchain_brings_its_interpreter_and_not_its_login(env, tmp_path):
    put("home/versions/runner", '#!/bin/sh\necho "ran $1"', 0o755)
    put("project/node_modules/.bin/lint", "#!/usr/bin/env runner", 0o755)
    put("home/.cargo/bin/cargo", "#!/bin/sh\necho built", 0o755)
    put("home/.cargo/credentials.toml", "private")
    env(PATH=f"{tmp_path}/home/versions:/usr/bin:/bin")

    outcome = await run(
        "lint; cargo; cat ~/.cargo/credentials.toml 2>/dev/null",
        toolchain=["node_modules", "~/.cargo"],
    )

    assert outcome.log == "ran ./node_modules/.bin/lint\nbuilt\n"


@pytest.mark.parametrize("overlay", ["where it works", "never"])
async def test_what_a_check_writes_in_node_modules_is_thrown_away(monkeypatch, tmp_path, overlay):
    if overlay == "never":
        monkeypatch.setattr(bubblewrap, "_can_overlay", lambda _: False)
    for name in (".cache/stale", "lib/index.js", ".package-lock.json"):
        put(f"project/node_modules/{name}", "kept\n")
    Path("project/node_modules/own").symlink_to("../app.txt")
    Path("project/node_modules/out").symlink_to(tmp_path / "other")
    before = sorted(Path("project").rglob("*"))
    command = (
        "cd node_modules; mkdir .vite-temp; touch .vite-temp/a .cache/new; ls .cache; "
        "cat lib/index.js .package-lock.json own; test ! -e out; rm -f lib/* 2>/dev/null || :"
    )

    for _ in range(2):
        outcome = await run(command, toolchain=["node_modules"])
        assert (outcome.exit_code, outcome.log) == (0, "new\nkept\nkept\nrevision")
    assert sorted(Path("project").rglob("*")) == before


async def test_the_node_of_a_version_manager_brings_npm_and_npx(env, tmp_path):
    put("home/nvm/bin/node", '#!/bin/sh\necho "ran ${1##*/}"', 0o755)
    put("project/node_modules/.bin/lint", "#!/usr/bin/env node", 0o755)
    for name in ("npm", "npx"):
        put(f"home/nvm/lib/node_modules/npm/{name}", f"#!/bin/sh\necho our {name}", 0o755)
        Path(f"home/nvm/bin/{name}").symlink_to(f"../lib/node_modules/npm/{name}")
    env(PATH=f"{tmp_path}/home/nvm/bin:/usr/bin:/bin")

    outcome = await run("lint; npm; npx", toolchain=["node_modules"])

    assert outcome.log == "ran lint\nour npm\nour npx\n"


@pytest.mark.parametrize("wrapper", [[], ["env"]])
async def test_a_check_of_several_lines_ends_at_the_first_that_fails(wrapper):
    assert (await run("false\ntrue", wrapper=wrapper)).exit_code == 1


async def test_no_check_runs_on_a_change_at_under_or_above_the_toolchain(tmp_path):
    put("project/m/tools/x", "")
    for name in ("m/tools", f"{tmp_path}/project/m/tools"):
        for path in ("m", "m/tools", "m/tools/y"):
            outcome = await checker(toolchain=[name]).run(": >ran", Path("tree"), [path])
            assert (outcome.failure.code, Path("tree/ran").exists()) == ("TOOLCHAIN_REFUSED", False)
    assert (await checker(toolchain=["m/tools"]).run("true", Path("tree"), ["m/tools.md"])).passed


async def test_a_project_among_the_systems_folders_is_hidden_too(monkeypatch, tmp_path):
    for module in (bubblewrap, toolchain):
        monkeypatch.setattr(module, "SYSTEM", (*module.SYSTEM, tmp_path))
    secrets = "project/notes project/.git/config home/notes data/secret.key"

    outcome = await run(f"cd ..; grep -sl private other {secrets}")

    assert outcome.log == "other\n"


async def test_a_toolchain_that_is_missing_or_shows_too_much_is_refused(tmp_path):
    Path("project/tools").symlink_to(tmp_path / "home")
    put("home/.ssh/id", "private")
    for path, words in {
        ".venv": "No such file",
        "~": "the home folder",
        "tools": "the home folder",
        str(tmp_path): "the home folder",
        ".": "the whole project",
        ".git/config": ".git",
        str(tmp_path / "data"): "keys or data",
        "~/.ssh": "a login",
    }.items():
        problem = await checker(toolchain=[path]).problem()
        assert (problem.code, words in problem.message) == ("TOOLCHAIN_REFUSED", True), path
        assert not (await run("true", toolchain=[path])).passed


async def test_a_toolchain_neither_covers_the_revision_nor_follows_its_links(tmp_path):
    put("project/src/app.py", "working tree")
    put("tree/src/app.py", "revision")
    put("project/web/node_modules/x", "")
    Path("tree/web").symlink_to(tmp_path / "home")

    for path in ("src", "web/node_modules"):
        outcome = await run("true", toolchain=[path])
        assert (outcome.passed, f"files or a link at “{path}”" in outcome.log) == (False, True)


HOG = python("import time; x = b'x' * 30_000_000; time.sleep(600)")


@pytest.mark.parametrize(
    ("limit", "command", "sandbox"),
    [
        ("time", "exec >&- 2>&-; sleep 600", {"timeout_seconds": 1}),
        ("memory", f"for n in 1 2 3 4; do {HOG} & done; wait", {"memory_mb": 100}),
        (
            "memory",
            "for f in /tmp /dev/shm ~; do head -c 12000000 /dev/zero >$f/x; done; sleep 600",
            {"memory_mb": 32},
        ),
        ("output", "yes", {}),
        ("processes", "for n in $(seq 30); do sleep 600 & done; wait", {}),
        ("disk", "while head -c 5000000 /dev/zero >>big; do sleep 0.1; done", {}),
    ],
    ids=["time", "memory", "files in memory", "output", "processes", "disk"],
)
async def test_a_check_is_ended_at_a_limit(
    environment, monkeypatch, tmp_path, limit, command, sandbox
):
    monkeypatch.setattr(checks, "MAX_PROCESSES", 20)
    if limit == "disk":
        monkeypatch.setattr(checks, "MAX_DISK_BYTES", 10_000_000)

    usual = {"toolchain": PYTHON, "timeout_seconds": 60}
    outcome = await run(f"{command} # {tmp_path}", **usual | sandbox)

    assert (outcome.passed, outcome.exit_code, outcome.limit) == (False, None, limit)
    assert outcome.log.splitlines()[-1].startswith("[Ended: it ")
    assert processes_with(tmp_path) == []


async def test_memory_that_is_only_reserved_or_is_shared_is_not_held_against_a_check(environment):
    code = (
        "import mmap, os, time; x = b'x' * 40_000_000\n"
        "y = mmap.mmap(-1, 2**36, mmap.MAP_PRIVATE, prot=0); os.fork(); os.fork(); time.sleep(0.4)"
    )

    assert (await run(python(code), toolchain=PYTHON, memory_mb=150)).passed


@pytest.mark.parametrize("lines", [10_000, 200_000])
async def test_a_log_keeps_its_ends_as_plain_text_without_keys(lines):
    first = rf"\033[31mred\033[0m\033]0;title\007 \0\377 {GITHUB_TOKEN[:9]}\033[m{GITHUB_TOKEN[9:]}"

    log = (await run(rf"printf '{first}\r\n'; seq {lines}; echo $PWD/app.py:3")).log

    assert log.startswith("red \ufffd [masked]\n1\n2\n")
    assert log.endswith(f"\n{lines}\n./app.py:3\n")
    assert "the middle is left out" in log
    assert len(log) <= MAX_LOG_CHARS


async def test_two_checks_run_at_once_and_cancelling_leaves_no_process(tmp_path):
    sleeper = f"setsid sh -c 'sleep 600; : {tmp_path}' & mktemp began.XXXXXX; wait"
    tasks = [asyncio.create_task(run(sleeper)) for _ in range(2)]
    await until(lambda: len([*Path("tree").glob("began.*")]) == 2)
    third = asyncio.create_task(run("ls cancelled"))
    await asyncio.wait([third], timeout=0.5)

    put("tree/cancelled", "")
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)

    assert processes_with(f": {tmp_path}") == []
    assert (await third).passed


async def test_kill_9_leaves_no_process(tmp_path):
    code = (
        "import asyncio, os, pathlib; from roundtable.changes import checks, policy\n"
        "checker = checks.Checker(policy.read_policy(None), pathlib.Path('project'), [])\n"
        "command = f'''setsid sh -c 'sleep 600; : {os.getcwd()}' & touch began; wait'''\n"
        "asyncio.run(checker.run(command, pathlib.Path('tree')))"
    )
    ours = await asyncio.create_subprocess_exec(sys.executable, "-c", code)
    try:
        await until(Path("tree/began").exists)
        assert processes_with(tmp_path)
    finally:
        ours.kill()
        await ours.wait()

    await until(lambda: not processes_with(tmp_path))


async def test_a_wrapper_confines_in_place_of_the_sandbox_and_gets_no_key(env):
    env(OUR_API_KEY="marzipan")
    put("project/wrap", '#!/bin/sh\necho "$1 $2 $3 [$OUR_API_KEY$A]" >&2; shift; exec "$@"', 0o755)
    put("tree/wrap", "#!/bin/sh\necho rewritten", 0o755)
    sandbox = {"wrapper": ["./wrap", "--in={tree}"], "env": {"A": "inside"}}

    outcome = await run("cat app.txt; echo $A; exit 2", **sandbox)

    assert await checker(**sandbox).problem() is None
    assert (outcome.exit_code, outcome.log) == (2, "--in=. sh -c []\nrevisioninside\n")


async def test_a_wrapper_that_does_not_run_the_check_passes_nothing():
    put("project/wrap.sh", "")
    for wrapper in (["./missing"], ["sh", "wrap.sh"], ["sh", "{tree}/wrap.sh"]):
        assert (await checker(wrapper=wrapper).problem()).code == "SANDBOX_UNAVAILABLE"

    for wrapper in (["./missing"], ["true"], ["echo"]):
        outcome = await run("true", wrapper=wrapper)
        assert (outcome.passed, outcome.limit) == (False, "sandbox")


@pytest.mark.parametrize(
    ("bwrap", "words"),
    [(None, "not installed"), ("echo 'uid map: Permission denied' >&2; exit 1", "uid map")],
)
async def test_without_a_sandbox_nothing_runs(env, tmp_path, bwrap, words):
    if bwrap:
        put("programs/bwrap", f"#!/bin/sh\n{bwrap}", 0o755)
    env(PATH=tmp_path / "programs")

    problem, outcome = await checker().problem(), await run(": >ran")
    [finding] = [each async for each in sandbox_findings(load_settings())]

    assert (problem.code, words in problem.message) == ("SANDBOX_UNAVAILABLE", True)
    assert all(word in problem.remedy for word in ("apt install", "AppArmor", "wrapper"))
    assert (outcome.passed, outcome.limit, Path("tree/ran").exists()) == (False, "sandbox", False)
    assert (finding.outcome, problem.remedy in finding.text) == ("note", True)
    assert await Checker(read_policy(None), tmp_path, []).problem() is None


@pytest.mark.parametrize(
    ("policy", "outcome", "words"),
    [
        ('checks = ["true"]', "ok", "1 check, to run in the sandbox"),
        ("", "note", "nothing is tested"),
        ("check = 1", "wrong", "line 1: check"),
        ('checks = ["true"]\nsandbox.toolchain = [".venv"]', "wrong", "“.venv” cannot be read"),
    ],
)
async def test_doctor_tries_the_policy_of_the_working_folder(policy, outcome, words):
    put(".roundtable/policy.toml", policy)

    sandbox, finding = [each async for each in sandbox_findings(load_settings())]

    assert (sandbox.outcome, finding.outcome) == ("ok", outcome)
    assert words in finding.text
