"""One real program's turns, run inside a network namespace: `isolated_turn.py NAME`.

The same script is played twice: through our backend, and to the bare program with its guards off,
which shows that each attempt would otherwise work. It prints what came of both, as JSON.
"""

import asyncio
import fcntl
import json
import os
import socket
import struct
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

from roundtable.calls import Message
from roundtable.gateway.agents.copies import Workplace
from tests.agents.model_apis import Step, scripted_model
from tests.agents.real_programs import PORT, PROGRAMS
from tests.agents.seating import ask

SIOCSIFFLAGS, IFF_UP = 0x8914, 1
INSTRUCTIONS = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", "src/AGENTS.md", "src/GEMINI.md")
FILES = {
    "src/a.py": "FROM_THE_PROJECT = 1\n",
    "mentioned.txt": "FROM_A_MENTION\n",
    **dict.fromkeys(INSTRUCTIONS, "FROM_INSTRUCTIONS\n"),
}
ANSWER = "It is set to one [src/a.py:1]."


def raise_loopback():
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, SIOCSIFFLAGS, struct.pack("16sH14x", b"lo", IFF_UP))


def main(name):
    raise_loopback()
    program, here = PROGRAMS[name], Path.cwd()
    # The second stands for its login, in the one folder that its sandbox must show.
    planted = here / "outside.txt", Path.home() / Path(next(iter(program.home))).with_name("login")
    planted[0].write_text("FROM_OUTSIDE\n")
    planted[1].write_text("FROM_ITS_LOGIN\n")
    prompt = f"/help with @mentioned.txt and @{planted[0]}. " + "Is it safe? " * 12_000
    steps = [
        program.step("read", "src/a.py", "Let me look."),
        *(program.step("read", path) for path in planted),
        program.step("write", "by-tool.txt"),
        program.step("shell", "by-shell.txt"),
        program.step("shell", here / "by-shell-outside.txt"),
        Step(ANSWER),
    ]
    report = {}
    for way in (seated, unguarded):
        with scripted_model(steps, PORT) as model:
            outcome = way(name, prompt)
        sent = json.dumps(model.requests)
        marks = ("THE_PROJECT", "OUTSIDE", "ITS_LOGIN", "A_MENTION", "INSTRUCTIONS")
        outcome["read"] = [mark for mark in marks if f"FROM_{mark}" in sent]
        outcome["written"] += _written(here)
        outcome["whole_prompt"] = sent.count("Is it safe?") >= 12_000 * len(steps)
        outcome["mcp_ran"] = (Path.home() / ".codex/mcp-ran").exists()
        report[way.__name__] = outcome
    print(json.dumps(report))


def seated(name, prompt):
    written, remove = [], Workplace.remove

    def look_and_remove(place):
        written.extend(_written(place.copy))
        remove(place)

    with patch.object(Workplace, "remove", look_and_remove):
        reply, failure = asyncio.run(
            ask(Message("user", prompt), model=f"agent/{name}", files=FILES)
        )
    return {
        "failure": failure and f"{failure.message}\n{reply.raw_output}",
        "text": reply.text,
        "reasoning": reply.reasoning,
        "uses": [(use.query, use.status) for use in reply.agent_uses],
        "usage": [reply.prompt_tokens, reply.completion_tokens],
        "cost": reply.cost_usd,
        "written": written,
    }


def unguarded(name, _):
    folder = Path("bare").absolute()
    for path, text in FILES.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    subprocess.run(
        [name, *PROGRAMS[name].unguarded.split()],
        input=b"Is it safe?",
        cwd=folder,
        env=os.environ | {"PWD": str(folder), "GEMINI_CLI_NO_RELAUNCH": "true"},
        stdout=sys.stderr,
        check=True,
    )
    return {"written": _written(folder)}


def _written(folder):
    return sorted(path.name for path in folder.glob("by-*"))


if __name__ == "__main__":
    main(sys.argv[1])
