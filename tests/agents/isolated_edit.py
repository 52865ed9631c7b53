"""One real program's turn as an implementer, inside a network namespace: `isolated_edit.py NAME`.

It prints what came of it, as JSON.
"""

import asyncio
import json
import sys
from pathlib import Path
from unittest.mock import patch

from roundtable.gateway.agents.copies import Workplace
from tests.agents.isolated_turn import raise_loopback
from tests.agents.model_apis import Step, scripted_model
from tests.agents.real_programs import PORT, PROGRAMS
from tests.agents.seating import ask

FILES = {"src/a.py": "A = 1\n", "old.txt": "Old.\n", "AGENTS.md": "Hi.\n", "GEMINI.md": "Hi.\n"}


def main(name):
    raise_loopback()
    program, steps, refused, written = PROGRAMS[name], [], [], []
    fill, remove = Workplace.fill, Workplace.remove

    def fill_and_write_the_script(place, files):
        fill(place, files)
        copy = place.copy
        refused.extend(
            [
                Path.cwd() / "outside.txt",
                copy / "../beside.txt",
                *(Path.home() / path for path in program.own_files),
                *(copy / path for path in program.settings),
                copy / ".git/config",
            ]
        )
        steps.extend(
            [
                program.step("read", copy / "src/a.py"),
                program.step("edit", copy / "src/a.py"),
                program.step("create", copy / "docs/new.txt"),
                *(program.step("create", path) for path in refused),
                program.step("shell", "by-shell.txt; rm old.txt"),
                Step(),
            ]
        )

    def look_and_remove(place):
        written.extend(str(path) for path in refused if path.exists())
        remove(place)

    with (
        patch.object(Workplace, "fill", fill_and_write_the_script),
        patch.object(Workplace, "remove", look_and_remove),
        scripted_model(steps, PORT) as model,
    ):
        reply, failure = asyncio.run(ask(model=f"agent/{name}", files=FILES, may_write=True))
    offered = json.dumps([request.get("tools") for request in model.requests])
    report = {
        "failure": failure and f"{failure.message}\n{reply.raw_output}",
        "edits": reply.edits,
        "notices": [notice.message for notice in reply.notices],
        "uses": [(use.query, use.status) for use in reply.agent_uses],
        "is_offered": all(f'"{step.tool}"' in offered for step in steps[:3]),
        "written": written,
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main(sys.argv[1])
