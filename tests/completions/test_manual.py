"""The examples of docs/openai.md, with the official package and the `llm` command as they come."""

import asyncio
import os
import re
import shlex
import sys
from pathlib import Path

from tests.completions.asking import chats_of

PAGE = (Path(__file__).parents[2] / "docs/openai.md").read_text("utf-8")


async def test_the_examples_hold_two_conversations(site, gateway, tmp_path):
    set_up, python, llm = re.findall(r"^```(?:sh|python)\n(.*?)^```", PAGE, re.DOTALL | re.M)
    Path("example.py").write_text(python)
    lines = [set_up.replace("http://127.0.0.1:8000", site.url)]
    lines += [f"{shlex.quote(sys.executable)} example.py > python.txt &", llm, "wait $!"]
    environment = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}",
        "HOME": str(tmp_path),
        "LLM_USER_PATH": str(tmp_path / "llm"),
        "ROUNDTABLE_DATA_DIR": os.environ["ROUNDTABLE_DATA_DIR"],
    }

    shell = await asyncio.create_subprocess_exec(
        *("sh", "-ec", "\n".join(lines)),
        env=environment,
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    said, complaints = await shell.communicate()

    assert shell.returncode == 0, complaints.decode()
    assert said.decode().count("The council favours **PostgreSQL**.") == 2
    assert Path("python.txt").read_text("utf-8").count("### Brief") == 2
    user = await site.sign_in("you@example.com")
    chats = [await user.get(f"/chats/{each['id']}") for each in await chats_of(user)]
    rounds = {chat["mode"]: [run["rounds"] for run in chat["runs"]] for chat in chats}
    assert (len(chats), rounds) == (2, {"auditable": [1, 2], "regular": [1, 1]})
