"""Starts and ends the child processes of local models: their servers, and one-off scripts."""

import asyncio
import json
import os
import secrets
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import SecretStr

from roundtable.errors import SetupError
from roundtable.gateway.catalog import catalog
from roundtable.gateway.providers import Provider
from roundtable_schemas import limits

LOAD_SECONDS = 300


@dataclass(frozen=True)
class ModelServer:
    process: Process
    provider: Provider


@asynccontextmanager
async def serve_model(
    gguf: Path, alias: str, *, context: int, threads: int, log: Path
) -> AsyncIterator[ModelServer]:
    key = secrets.token_urlsafe(32)
    options = {"path": str(gguf), "alias": alias, "key": key, "slots": limits.MAX_SEATS}
    module = "roundtable.gateway.local.model_server"
    # Threads that spin while they wait are ten times slower once a core is shared.
    env = {"OMP_WAIT_POLICY": "passive", **os.environ}
    with log.open("wb") as errors:
        async with _python("-m", module, stdin=PIPE, stdout=PIPE, stderr=errors, env=env) as child:
            assert child.stdin and child.stdout
            line = json.dumps(options | {"context": context, "threads": threads})
            child.stdin.write(f"{line}\n".encode())
            if (url := await _base_url(child.stdout)) is None:
                raise SetupError(
                    f"{gguf.name} could not be loaded. It may be damaged or too large for this "
                    f"machine; {log.name} in the models folder has the details."
                )
            dialect = catalog().dialects["local"]
            yield ModelServer(child, Provider("local", dialect, url, SecretStr(key), ""))


async def _base_url(output: asyncio.StreamReader) -> str | None:
    """None if the model server exits, or takes too long, before it says where it listens."""
    with suppress(TimeoutError):
        async with asyncio.timeout(LOAD_SECONDS):
            async for line in output:
                if line.startswith(b"listening "):
                    return line.split()[1].decode() + "/v1"
    return None


async def run_python(*arguments: str | Path) -> str | None:
    """Run Python in a process that Ctrl-C can end. If it fails, returns the end of its stderr."""
    async with _python(*arguments, stdout=DEVNULL, stderr=PIPE) as child:
        _, errors = await child.communicate()
    if not child.returncode:
        return None
    last_line = errors.decode(errors="replace").strip().rpartition("\n")[2]
    return last_line or f"exit code {child.returncode}"


@asynccontextmanager
async def _python(*arguments: str | Path, **options: Any) -> AsyncIterator[Process]:
    child = await asyncio.create_subprocess_exec(sys.executable, "-P", *arguments, **options)
    try:
        yield child
    finally:
        with suppress(ProcessLookupError):
            child.kill()
        await child.wait()
