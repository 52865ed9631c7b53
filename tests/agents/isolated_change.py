"""A whole change on a real server, inside a network namespace: `isolated_change.py NAME`.

The real program leads and implements, and API seats review. It prints the ended run as JSON, with
the tools that each of the program's launches offered to its model.
"""

import asyncio
import json
import os
import sys
from pathlib import Path

from tests.agents.isolated_turn import raise_loopback
from tests.agents.model_apis import Step, scripted_model
from tests.agents.real_programs import PORT, PROGRAMS
from tests.scripted.gateway import ScriptedGateway
from tests.support.changes import Person, task
from tests.support.site import running_site

PLAN = {"summary": "A small edit.", "tasks": [task("Set A to two", "src/a.py", "docs")]}


async def main(name):
    program, offered = PROGRAMS[name], {}

    def steps_for(request):
        asked = json.dumps(request)
        part = "work" if "you implement" in asked else "plan" if "you lead" in asked else "study"
        offered[part] = sorted(tool["name"] for tool in request["tools"])
        read, edit = program.step("read", "src/a.py"), program.step("edit", "src/a.py")
        return {
            "study": [read, Step("A is set here [src/a.py:1].")],
            "plan": [Step(json.dumps(PLAN))],
            "work": [read, edit, program.step("create", "docs/new.txt"), Step("A is two now.")],
        }[part]

    with scripted_model(steps_for, PORT), ScriptedGateway() as gateway:
        os.environ["ROUNDTABLE_GATEWAY_URL"] = gateway.url
        os.environ["ROUNDTABLE_DATA_DIR"] = str(Path("data").absolute())
        async with running_site([Path("shop").absolute()]) as site:
            person = Person(await site.operator())
            run = await person.start("Set A to two", models=[f"agent/{name}", "alpha", "beta"])
            run = await person.accept(await person.accept(run))
    print(json.dumps({"run": run, "offered": offered}))


if __name__ == "__main__":
    raise_loopback()
    asyncio.run(main(sys.argv[1]))
