"""Starts and ends the worker that serves one local model."""

import asyncio
import json
import os
import secrets
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import SecretStr

from roundtable.errors import SetupError
from roundtable.gateway.catalog import catalog
from roundtable.gateway.providers import Provider
from roundtable_schemas import limits

LOAD_SECONDS = 300


@dataclass(frozen=True)
class Worker:
    process: asyncio.subprocess.Process
    provider: Provider

    @classmethod
    async def start(
        cls, gguf: Path, alias: str, *, context: int, threads: int, log: Path
    ) -> "Worker":
        key = secrets.token_urlsafe(32)
        options = {"path": str(gguf), "alias": alias, "key": key, "slots": limits.MAX_SEATS}
        with log.open("wb") as errors:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "roundtable.gateway.local.worker"),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=errors,
                # Threads that spin while they wait are ten times slower once a core is shared.
                env={"OMP_WAIT_POLICY": "passive", **os.environ},
            )
        assert process.stdin and process.stdout
        try:
            line = json.dumps(options | {"context": context, "threads": threads})
            process.stdin.write(f"{line}\n".encode())
            with suppress(TimeoutError):
                async with asyncio.timeout(LOAD_SECONDS):
                    async for said in process.stdout:
                        if said.startswith(b"listening "):
                            url = said.split()[1].decode() + "/v1"
                            dialect = catalog().dialects["local"]
                            return cls(process, Provider("local", dialect, url, SecretStr(key), ""))
            raise SetupError(
                f"{gguf.name} could not be loaded. It may be damaged or too large for this "
                f"machine; {log.name} in the models folder has the details."
            )
        except BaseException:
            await _end(process)
            raise

    async def stop(self) -> None:
        await _end(self.process)


async def run_python(*arguments: str | Path) -> str | None:
    """Run Python in a process that Ctrl-C can end. Returns its last words if it fails."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", *arguments),
        stdout=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        _, errors = await process.communicate()
    finally:
        await _end(process)
    if not process.returncode:
        return None
    last_line = errors.decode(errors="replace").strip().rpartition("\n")[2]
    return last_line or f"exit code {process.returncode}"


async def _end(process: asyncio.subprocess.Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
    await process.wait()
