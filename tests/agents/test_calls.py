"""One call to an agent, with small fake programs."""

import asyncio
import json
import sys
from contextlib import aclosing
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from roundtable.calls import Call, CallFailed, Message, Reply, Shape
from roundtable.gateway.agents.conversation import Conversation
from roundtable.gateway.router import Router
from roundtable.settings import load_settings
from tests.agents.seating import FILES, ask, fake, processes_with
from tests.support.site import eventually


def frames(*lines):
    return "\n".join(map(json.dumps, lines))


async def test_a_command_gets_all_messages_and_the_shape_as_one_text(configure, copies):
    configure(fake("echo"))
    long = "é" * 150_000

    reply, failure = await ask(
        Message("user", "/logout"),
        Message("assistant", "Not JSON."),
        Message("user", long),
        shape=Shape("verdict", {"type": "object"}),
    )

    assert (failure, reply.finish_reason, copies()) == (None, "stop", [])
    assert reply.text.startswith("Message:\n\n/logout\n\nYou replied:\n\nNot JSON.")
    assert long in reply.text
    assert reply.text.endswith('{"type": "object"}')
    assert "bytes are left out" in reply.raw_output


async def test_paths_in_the_copy_become_relative_and_an_unread_prompt_does_no_harm(configure):
    configure(fake("say", "See [HERE/src/a.py:2]."))

    reply, failure = await ask(Message("user", "x" * 1_000_000))

    assert (failure, reply.text) == (None, "See [src/a.py:2].")


@pytest.mark.parametrize("sandbox", [True, False])
async def test_a_terminal_passes_long_lines_and_control_keys_and_loses_its_escapes(
    configure, sandbox
):
    configure(fake("on_a_terminal", terminal=True, sandbox=sandbox))
    prompt = "é" * 20_000 + "\nkeys: \x03\x04\x13\x15\x1a\x7f.\n\n" + "short\n" * 5_000 + "end"

    reply, failure = await ask(Message("user", prompt))

    assert failure is None
    assert reply.text == "Got:\n" + prompt.translate(dict.fromkeys(b"\x03\x04\x13\x15\x1a\x7f"))


async def test_what_a_spinner_drew_is_gone_and_the_answer_stays(configure):
    configure(fake("say", "One.\r\x1b[0m\n|\b/\bTwo.\nWait\r\x1b[K\nWait\rThree."))

    assert (await ask())[0].text == "One.\nTwo.\n\nThree."


async def test_progress_on_stderr_is_no_silence():
    child = SimpleNamespace(errors=bytearray())

    async def read(_):
        if not child.errors:
            child.errors += b"Working."
            await asyncio.Event().wait()
        return b"Done."

    child.stdout = SimpleNamespace(read=read)

    assert await anext(Conversation(child, None, 0.01).chunks()) == b"Done."


async def test_a_program_does_not_outlive_its_warden(configure, tmp_path):
    configure(fake("chatter", tmp_path, sandbox=False))
    reply = Reply()

    async with aclosing(Router(load_settings())) as router:
        call = Call("agent/fake", (Message("user", "Go."),), 100)
        task = asyncio.create_task(router.backend(call.model).complete(call, reply))
        await eventually(lambda: reply.text)
        [warden] = (each for each in psutil.Process().children() if str(tmp_path) in each.cmdline())
        warden.kill()
        with pytest.raises(CallFailed):
            await task

    await eventually(lambda: not processes_with(tmp_path))


SAYS_HELLO = {"type": "item.completed", "item": {"type": "agent_message", "text": "Hello."}}
RETRIES_ITS_KEY = {"subtype": "api_retry", "error": "authentication_failed", "attempt": 3}
FAILURES = {
    "missing": ({"name": "fake", "kind": "acp", "command": "no-such-program"}, "AGENT_MISSING"),
    "logged out": (fake("fail", "Error: Not logged in."), "AGENT_LOGGED_OUT"),
    "key refused": (fake("say", frames(RETRIES_ITS_KEY), kind="claude"), "AGENT_LOGGED_OUT"),
    "out of quota": (fake("fail", "You have reached your usage limit."), "RATE_LIMITED"),
    "crashed": (fake("fail", "Segmentation fault"), "AGENT_FAILED"),
    "crashed near a key": (fake("fail", "TypeError in Client(api_key=key)"), "AGENT_FAILED"),
    "disk full": (fake("fail", "Disk quota exceeded"), "AGENT_FAILED"),
    "key missing": (fake("fail", "Invalid API key"), "AGENT_LOGGED_OUT"),
    "no terminal": (fake("on_a_terminal"), "AGENT_FAILED"),
    "empty": (fake("say", " \x1b[0m"), "EMPTY_REPLY"),
    "silent": (fake("hang", idle_timeout=0.2), "IDLE_TIMEOUT"),
    "endless": (fake("chatter", timeout=0.3), "TOTAL_TIMEOUT"),
    "flood of text": (fake("flood", "words "), "AGENT_FLOODED"),
    "flood of frames": (fake("flood", "{}\n", kind="claude"), "AGENT_FLOODED"),
    "one endless frame": (fake("flood", "{" * 50, kind="gemini"), "AGENT_FLOODED"),
    "no closing frame": (fake("say", frames(SAYS_HELLO), kind="codex"), "AGENT_FAILED"),
    "only a closing frame": (
        fake("say", frames({"type": "turn.completed"}), kind="codex"),
        "EMPTY_REPLY",
    ),
    "failed closing frame": (
        fake("say", frames({"type": "result", "status": "error"}), kind="gemini"),
        "AGENT_FAILED",
    ),
    "exit 0 and nothing": (fake("say", "", kind="opencode"), "AGENT_FAILED"),
    "ACP logged out": (fake("acp", "logged-out", kind="acp"), "AGENT_LOGGED_OUT"),
    "ACP crashed": (fake("acp", "crash", kind="acp"), "AGENT_FAILED"),
    "ACP refused": (fake("acp", "refusal", kind="acp"), "AGENT_FAILED"),
    "ACP malformed": (fake("acp", "bored", kind="acp"), "AGENT_FAILED"),
    "ACP silent": (fake("hang", kind="acp", idle_timeout=0.2), "IDLE_TIMEOUT"),
}


@pytest.mark.parametrize("case", FAILURES)
async def test_a_misbehaving_agent_fails_with_a_remedy_and_leaves_nothing(configure, copies, case):
    table, code = FAILURES[case]
    configure(table)

    reply, failure = await ask()

    assert (failure.code, bool(failure.remedy), copies()) == (code, True, [])
    assert "agent/fake" in failure.message
    assert len(reply.raw_output) < 300_000


async def test_a_failure_quotes_the_program_but_not_the_key_that_it_was_given(configure, env):
    env(ITS_TOKEN="a-token-of-its-own")
    configure(fake("fail", "Server said no to a-token-of-its-own", env=["ITS_TOKEN"]))

    reply, failure = await ask()

    assert "“Server said no to [key] (exit code 3)”" in failure.message
    assert reply.raw_output.strip() == "[stderr]\nServer said no to [key]"


async def test_an_acp_program_streams_its_work_and_may_only_read(configure, caplog):
    configure(fake("acp", "end_turn", kind="acp"))

    reply, failure = await ask()

    assert (failure, reply.text) == (None, "read: allow, edit: reject, Is it safe?\n")
    assert reply.reasoning == "Let me look.\n\nHmm."
    assert [(use.query, use.status) for use in reply.agent_uses] == [("Read src/a.py", "completed")]
    assert (reply.prompt_tokens, reply.completion_tokens, reply.cost_usd) == (7, 3, 0.25)
    assert caplog.records == []


async def test_uses_are_bounded_and_one_that_never_ends_has_failed(configure):
    command = {"type": "command_execution", "command": "cat " + "x" * 300}
    started = ({"type": "item.started", "item": {"id": n, **command}} for n in range(120))
    configure(fake("say", frames(*started, SAYS_HELLO, {"type": "turn.completed"}), kind="codex"))

    reply, _ = await ask()

    assert (reply.text, len(reply.agent_uses)) == ("Hello.", 100)
    assert {(len(use.query), use.status) for use in reply.agent_uses} == {(200, "failed")}


async def test_the_sandbox_shows_the_copy_and_what_is_bound_but_never_our_secrets(
    configure, tmp_path
):
    names = ["home/diary", ".env", "data/secret.key", "home/.login/token", "notes.txt"]
    paths = [tmp_path / name for name in names]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        path.write_text("# seen")

    async def seen(**fields):
        configure(fake("pry", **fields))
        report = json.loads((await ask(Message("user", *map(str, paths))))[0].text)
        assert report["files"] == [*FILES]
        return [name for name, text in zip(names, report["read"], strict=True) if text], report

    assert (await seen(sandbox=False))[0] == names
    everything = [*map(str, [tmp_path, *paths])]
    assert set(names) - set((await seen(binds=everything))[0]) == {".env", "data/secret.key"}
    visible, report = await seen(login=["~/.login"])
    assert (visible, report["wrote"]) == (["home/.login/token"], None)


async def test_a_sandbox_that_cannot_start_fails_the_turn_unless_it_is_waived(
    configure, env, tmp_path
):
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'No user namespaces.' >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o700)
    env(PATH=tmp_path)
    configure(fake("echo"))

    _, failure = await ask()

    assert failure.code == "SANDBOX_UNAVAILABLE"
    assert "No user namespaces." in failure.message
    assert "sandbox = false" in failure.remedy
    configure(fake("echo", sandbox=False))
    assert (await ask())[0].text == "Is it safe?"


async def test_a_script_on_the_path_finds_its_interpreter_in_the_sandbox(configure, env, tmp_path):
    package = tmp_path / "home/lib/node_modules/helper"
    package.mkdir(parents=True)
    (package / "words.txt").write_text("From its package.")
    script = (
        "import pathlib; print(pathlib.Path(__file__).resolve().with_name('words.txt').read_text())"
    )
    (package / "cli").write_text(f"#!/usr/bin/env python3\n{script}")
    (package / "cli").chmod(0o700)
    (tmp_path / "home/bin").mkdir()
    (tmp_path / "home/bin/helper").symlink_to("../lib/node_modules/helper/cli")
    env(PATH=f"{tmp_path}/home/bin:{Path(sys.executable).parent}:/usr/bin")
    configure({"name": "fake", "kind": "command", "command": "helper --quietly"})

    reply, failure = await ask()

    assert (failure, reply.text) == (None, "From its package.")


async def test_an_agent_gets_none_of_our_keys_unless_the_operator_names_one(configure, env):
    ours = {"OPENAI_API_KEY": "one", "ANTHROPIC_API_KEY": "two", "ROUNDTABLE_METRICS_TOKEN": "3"}
    env(**ours, GITHUB_TOKEN="four", ANTHROPIC_BASE_URL="its own")
    provider = '[[providers]]\nname = "a"\nkind = "anthropic"\n'

    async def variables(before, **fields):
        configure(fake("pry", kind="claude", **fields), before=before)
        given = json.loads((await ask())[0].raw_output)["env"]
        return given.keys() & {*ours, "GITHUB_TOKEN", "ANTHROPIC_BASE_URL"}

    assert await variables(provider) == {"ANTHROPIC_BASE_URL"}
    assert await variables("") == {"ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"}
    assert "OPENAI_API_KEY" in await variables(provider, env=["OPENAI_API_KEY"])


async def test_the_copy_holds_no_path_that_leads_out_and_says_what_it_cannot_hold(
    configure, tmp_path
):
    configure(fake("pry"))
    paths = ["a", "a/b", "n" * 300, "../../out.txt", f"{tmp_path}/tmp/out.txt"]

    reply, _ = await ask(files=dict.fromkeys(paths, "text"))

    assert json.loads(reply.text)["files"] == ["a"]
    assert not (tmp_path / "tmp/out.txt").exists()
    assert reply.notices[0].message.endswith("cannot hold: a/b and 1 more.")


@pytest.mark.parametrize("sandbox", [True, False])
async def test_no_orphan_outlives_an_answer_or_a_time_limit(configure, tmp_path, sandbox):
    configure(fake("breed", tmp_path, "exit", sandbox=sandbox))
    assert (await ask())[0].text == "Started."
    assert processes_with(tmp_path) == []

    configure(fake("breed", tmp_path, "hang", sandbox=sandbox, timeout=1))
    assert (await ask())[1].code == "TOTAL_TIMEOUT"
    assert processes_with(tmp_path) == []


async def test_calls_beyond_the_limit_wait_for_a_place(configure, env, copies):
    env(ROUNDTABLE_MAX_AGENTS=1)
    configure(fake("chatter"))
    call, first, second = Call("agent/fake", (Message("user", "Go."),), 100), Reply(), Reply()

    async with aclosing(Router(load_settings())) as router:
        backend = router.backend("agent/fake")
        tasks = [asyncio.create_task(backend.complete(call, each)) for each in (first, second)]
        await eventually(lambda: first.text.count("\n") > 3)
        assert (second.sent, len(copies())) == (False, 1)
        tasks[0].cancel()
        await eventually(lambda: second.text)
        tasks[1].cancel()
        await asyncio.wait(tasks)

    assert copies() == []
