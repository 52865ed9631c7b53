"""Small programs that behave, or misbehave, as agents: `fakes.py NAME ARGUMENT…`."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path


def emit(**frame):
    print(json.dumps(frame), flush=True)


def echo(*_):
    print(sys.stdin.read())


def say(text, *_):
    print(text.replace("HERE", os.environ["PWD"]))


def pry(*_):
    """Reports what it can see and change. The paths to read are in its prompt."""
    paths = [line for line in sys.stdin.read().splitlines() if line.startswith("/")]

    def outcome(action):
        try:
            return action()
        except OSError:
            return None

    emit(
        env=dict(os.environ),
        files=sorted(str(path) for path in Path().rglob("*") if path.is_file()),
        read=[outcome(Path(path).read_text) for path in paths],
        wrote=outcome(lambda: Path("new.txt").write_text("x")),
    )


def fail(said, *_):
    print(said, file=sys.stderr)
    sys.exit(3)


def hang(*_):
    time.sleep(600)


def chatter(*_):
    while True:
        print("Still working.", flush=True)
        time.sleep(0.05)


def flood(text, *_):
    while True:
        sys.stdout.write(text * 10_000)


def breed(marker, then):
    """Leaves an orphan in a session of its own. Both have `marker` in their command line."""
    orphan = [sys.executable, "-IS", __file__, "hang", marker]
    launcher = f"import subprocess; subprocess.Popen({orphan!r}, start_new_session=True)"
    subprocess.run([sys.executable, "-IS", "-c", launcher], check=True)
    print("Started.", flush=True)
    if then == "hang":
        hang()


def on_a_terminal():
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        fail("This is no terminal.")
    Path("/dev/tty").open().close()
    prompt = sys.stdin.read()
    print("\x1b]0;a title\x07Working |\rWorking /\r\x1b[2K\x1b[1;32mGot\x1b[0m:\r")
    print(prompt)


def acp(ending, *requests):
    """Each of `requests` is the kind of a tool and its paths, for which it asks permission."""

    def update(kind, /, **fields):
        params = {"sessionId": "s", "update": {"sessionUpdate": kind, **fields}}
        emit(jsonrpc="2.0", method="session/update", params=params)

    def text(words, kind="agent_message_chunk"):
        update(kind, content={"type": "text", "text": words})

    def permission(kind, *paths):
        options = [{"optionId": n, "name": n, "kind": f"{n}_once"} for n in ("allow", "reject")]
        call = {"toolCallId": kind, "kind": kind} if kind != "read" else {"toolCallId": "1"}
        if paths:
            # As real programs do, it names the first path in an update, and others when it asks.
            diff = {"type": "diff", "path": str(Path(paths[0]).expanduser()), "newText": ""}
            update("tool_call", toolCallId=kind, kind=kind, title=kind, content=[diff])
            call = {"toolCallId": kind, "locations": [{"path": path} for path in paths[1:]]}
        params = {"sessionId": "s", "toolCall": call, "options": options}
        emit(jsonrpc="2.0", id=kind, method="session/request_permission", params=params)
        return json.loads(input())["result"]["outcome"]["optionId"]

    def answer(**outcome):
        emit(jsonrpc="2.0", id=request["id"], **outcome)

    print("A warning that is no JSON.")
    request = json.loads(input())
    answer(result={"protocolVersion": 1})
    request = json.loads(input())
    if ending == "logged-out":
        return answer(error={"code": -32000, "message": "Who are you?"})
    answer(result={"sessionId": "s"})
    request = json.loads(input())
    text("Let me look.")
    update("tool_call", toolCallId="1", kind="read", title=f"Read {Path.cwd()}/src/a.py")
    update("tool_call_update", toolCallId="1", status="completed")
    update("one_from_the_future")
    text("Hmm.", "agent_thought_chunk")
    outcomes = [permission(*each.replace("HERE", os.environ["PWD"]).split()) for each in requests]
    text("".join(f"{outcome} " for outcome in outcomes))
    text(f"read: {permission('read')}, edit: {permission('edit')}, " * (not requests))
    text(request["params"]["prompt"][0]["text"])
    update("usage_update", used=1, size=2, cost={"amount": 0.25, "currency": "USD"})
    if ending != "crash":
        usage = {"inputTokens": 7, "outputTokens": 3, "totalTokens": 10}
        answer(result={"stopReason": ending, "usage": usage})
        hang()
    return None


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
