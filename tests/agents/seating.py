"""Seats the fake programs, and calls an agent as the council would."""

import json
import sys
from contextlib import aclosing
from pathlib import Path

import psutil

from roundtable.calls import Call, CallFailed, Message, Reply
from roundtable.gateway.router import Router
from roundtable.settings import load_settings

FILES = {"src/a.py": "import os\nTOKEN_IS_CHECKED = False\n"}


def fake(*arguments, **fields):
    """The table of an agent that runs a function of fakes.py."""
    command = [sys.executable, "-I", Path(__file__).with_name("fakes.py"), *arguments]
    return {"name": "fake", "kind": "command", "command": [*map(str, command)], **fields}


def shell(script, **fields):
    """The table of an agent that is a shell script."""
    return {"name": "fake", "kind": "command", "command": ["sh", "-c", script], **fields}


def as_toml(*tables):
    lines = ([f"{key} = {json.dumps(value)}\n" for key, value in t.items()] for t in tables)
    return "".join(f"[[agents]]\n{''.join(table)}" for table in lines)


async def ask(*messages, model="agent/fake", files=FILES, **fields):
    """The reply, and the failure if there was one."""
    call = Call(model, messages or (Message("user", "Is it safe?"),), 100, files=files, **fields)
    reply = Reply()
    async with aclosing(Router(load_settings())) as router:
        try:
            await router.backend(model).complete(call, reply)
        except CallFailed as error:
            return reply, error.failure
    return reply, None


def processes_with(marker):
    found = psutil.process_iter(["cmdline"])
    return [process for process in found if str(marker) in (process.info["cmdline"] or [])]
