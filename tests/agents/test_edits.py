"""An agent that may write, and what is read back from its copy. The agents are shell scripts."""

import asyncio
from contextlib import aclosing

import pytest

from roundtable.calls import Call, Message, Reply
from roundtable.gateway.agents.edits import MAX_EDITED_BYTES, MAX_NEW_ENTRIES
from roundtable.gateway.router import Router
from roundtable.settings import load_settings
from roundtable_schemas.limits import MAX_PATCH_FILES
from tests.agents.seating import ask, fake, shell
from tests.support.site import eventually

FILES = {"src/a.py": "A = 1\n", "src/b.py": "B = 1\r\n", "docs/old.md": "Old.\n"}


@pytest.fixture
def implement(configure):
    def run(script, files=FILES, **fields):
        configure(shell(script, **fields))
        return ask(files=files, may_write=True)

    return run


@pytest.mark.parametrize("sandbox", [True, False])
async def test_edits_are_what_differs_from_the_given_files(implement, copies, sandbox):
    script = r"""
        printf 'A = "é"\r\n' > src/a.py; touch src/b.py empty; rm -r docs; echo Now a file. > docs
        mkdir -p new/deep src/__pycache__; echo N > new/deep/n.txt; echo x > src/__pycache__/a.pyc
        chmod 0 new/deep/n.txt new/deep; echo Done.
    """

    reply, failure = await implement(script, sandbox=sandbox)

    assert (failure, reply.text, reply.notices, copies()) == (None, "Done.", [], [])
    assert reply.edits == {
        "src/a.py": 'A = "é"\r\n',
        "empty": "",
        "docs": "Now a file.\n",
        "docs/old.md": None,
        "new/deep/n.txt": "N\n",
    }


async def test_without_permission_nothing_is_read_back_even_from_an_unconfined_agent(configure):
    configure(shell("chmod -R u+w .; echo 2 > src/a.py && echo Wrote.", sandbox=False))

    reply, _ = await ask(files=FILES)

    assert (reply.text, reply.edits) == ("Wrote.", {})


async def test_the_sandbox_lets_it_write_only_the_copy(implement, tmp_path):
    (tmp_path / "bound").mkdir()
    script = f"""
        for path in {tmp_path}/bound/x {tmp_path}/x ~/x .git/config new; do echo x > $path; done
        chmod u+w .git; rmdir .git; ls -A .git && echo Kept.
    """

    reply, _ = await implement(script, binds=[str(tmp_path / "bound")])

    assert (reply.text, reply.edits, [*tmp_path.rglob("x")]) == ("Kept.", {"new": "x\n"}, [])


async def test_git_takes_nothing_in_the_copy_for_a_repository(implement):
    script = """
        env -u GIT_DIR git init --quiet src
        git -C src rev-parse || echo None.
    """

    reply, _ = await implement(script)

    assert (reply.text, reply.edits) == ("None.", {})
    assert "src/.git (a name that is withheld from it)" in reply.notices[0].message


async def test_files_that_it_never_had_are_neither_deleted_nor_replaced(implement):
    files = {"a": "", "a/b": "", "n" * 300: "", ".codex/config.toml": "", "node_modules/m": ""}
    script = """
        mkdir .agents; echo x > .agents/skill.md; echo x > node_modules/m
        echo '{"type": "turn.completed"}'
    """

    reply, failure = await implement(script, files, kind="codex")

    assert (failure, reply.edits) == (None, {"node_modules/m": "x\n"})
    assert reply.notices[1].message == (
        "Some of what agent/fake wrote is not in its patch: "
        ".agents (a name that is withheld from it)."
    )


async def test_what_is_no_text_file_is_named_and_never_followed(implement, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/old.md").write_text("Private.")
    script = rf"""
        ln -sf {tmp_path}/outside/old.md src/a.py; ln {tmp_path}/outside/old.md hard
        rm -r docs; ln -s {tmp_path}/outside docs; mkfifo pipe
        printf '\377' > src/b.py; printf 'a\0' > nul; touch "$(printf 'name\377')"
        echo true > run.sh; chmod +x run.sh
    """

    reply, failure = await implement(script, sandbox=False)

    [notice] = reply.notices
    assert (failure, reply.edits) == (None, {"run.sh": "true\n"})
    assert notice.message.partition(": ")[2].split(", ") == [
        "docs (a link)",
        "hard (a hard link)",
        "name\ufffd (a name that is not UTF-8 or holds a secret)",
        "nul (not UTF-8 text)",
        "pipe (a special file)",
        "run.sh (its permission to be run)",
        "src/a.py (a link)",
        "src/b.py (not UTF-8 text).",
    ]
    assert (tmp_path / "outside/old.md").read_text() == "Private."


async def test_a_notice_lists_a_bounded_number_of_paths(implement):
    reply, _ = await implement("mkfifo $(seq 100 124); echo Done.")

    assert reply.notices[0].message.endswith("119 (a special file), and 5 more.")


async def test_no_secret_of_its_environment_passes_into_an_edit(implement, env):
    env(ITS_TOKEN="a-token-of-its-own")
    script = 'echo "is $ITS_TOKEN" > new; touch "$ITS_TOKEN"; echo more >> known'

    reply, _ = await implement(script, {"known": "a-token-of-its-own\n"}, env=["ITS_TOKEN"])

    assert reply.edits == {"new": "is [key]\n", "known": "a-token-of-its-own\nmore\n"}
    assert "new (a secret of its environment" in reply.notices[0].message
    assert "a-token" not in reply.notices[0].message


TOO_LARGE = "AGENT_EDITS_TOO_LARGE"
FAILURES = {
    "crashed": ("echo 2 > src/a.py; exit 1", "AGENT_FAILED", "exit code 1"),
    "did nothing": ("touch src/a.py", "EMPTY_REPLY", "empty answer"),
    "many files": (f"touch $(seq 0 {MAX_PATCH_FILES})", TOO_LARGE, "over 300 files"),
    "many entries": (f"mkfifo $(seq 0 {MAX_NEW_ENTRIES})", TOO_LARGE, "3,000 files and folders"),
    "large": (f"truncate -s {MAX_EDITED_BYTES // 2 + 1} a b", TOO_LARGE, "10,000,000 bytes"),
    "huge": ("truncate -s 1T a", TOO_LARGE, "10,000,000 bytes"),
    "deep": (f"mkdir -p {'d/' * 2_500}", TOO_LARGE, "over 40 folders"),
    "no copy": ("cd ..; mv project x; ln -s x project", "AGENT_EDITS_UNREADABLE", "replaced"),
}


@pytest.mark.parametrize("case", FAILURES)
async def test_a_failed_call_has_no_edits_and_leaves_nothing(implement, copies, case):
    script, code, cause = FAILURES[case]

    reply, failure = await implement(script, sandbox=False)

    assert (failure.code, reply.edits, copies()) == (code, {}, [])
    assert cause in failure.message


async def test_an_agent_that_is_cut_off_without_a_word_has_not_finished(implement):
    script = """touch new; echo '{"type": "step_finish", "part": {"reason": "length"}}'"""

    reply, failure = await implement(script, kind="opencode")

    assert (failure.code, reply.edits) == ("EMPTY_REPLY", {})


async def test_a_stopped_call_has_no_edits(configure, copies):
    configure(shell("echo 2 > src/a.py; echo Wrote.; sleep 600"))
    call = Call("agent/fake", (Message("user", "Go."),), 100, files=FILES, may_write=True)
    reply = Reply()

    async with aclosing(Router(load_settings())) as router:
        task = asyncio.create_task(router.backend(call.model).complete(call, reply))
        await eventually(lambda: reply.text)
        task.cancel()
        await asyncio.wait([task])

    assert (reply.edits, copies()) == ({}, [])


@pytest.mark.parametrize(("fields", "seconds"), [({}, 1_800), ({"timeout": 900}, 900)])
async def test_editing_gets_more_time_unless_the_agent_has_its_own_limit(
    implement, monkeypatch, fields, seconds
):
    limits, timeout = [], asyncio.timeout
    monkeypatch.setattr(asyncio, "timeout", lambda limit: limits.append(limit) or timeout(limit))

    await implement("touch new", **fields)

    assert max(limits) == seconds


@pytest.mark.parametrize("may_write", [True, False])
async def test_an_acp_implementer_is_permitted_edits_only_within_the_copy(configure, may_write):
    inside = ["edit HERE/src/a.py", "delete src/a.py", "move src/a.py HERE/b.py"]
    refused = [
        *("edit ~/.login", "edit HERE/../x", "move src/a.py /tmp/x", "delete HERE"),
        *("edit .claude/settings.json", "edit src/.GIT/config", "execute src/a.py"),
    ]
    configure(fake("acp", "end_turn", "edit", *inside, *refused, kind="acp"))

    reply, _ = await ask(may_write=may_write)

    allowed = ["allow" if may_write else "reject"] * len(inside)
    assert reply.text.split()[:-3] == ["reject", *allowed, *["reject"] * len(refused)]
