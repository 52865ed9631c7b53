"""Starts a program under a warden, so that no process of it is left, however we end."""

import asyncio
import os
import sys
from asyncio.subprocess import PIPE
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import anyio

CHUNK_BYTES = 65_536
ENDING_SECONDS = 10
"""Outside Linux, a process that has left its session lives on, and may hold the pipes open."""
_WARDEN = Path(__file__).with_name("warden.py")


@dataclass(frozen=True)
class Child:
    stdin: asyncio.StreamWriter
    stdout: asyncio.StreamReader
    errors: bytearray
    """The end of its stderr. It is whole once the child has ended."""
    _process: asyncio.subprocess.Process

    @property
    def warden_pid(self) -> int:
        """The program and all that it starts are this process's descendants."""
        return self._process.pid

    async def exit_code(self) -> int:
        """Read `stdout` to its end first. A signal gives 128 and its number, as in a shell."""
        return await self._process.wait()


@asynccontextmanager
async def started(
    command: Sequence[str], *, folder: Path, env: Mapping[str, str], terminal: bool = False
) -> AsyncIterator[Child]:
    """Leaving the block kills whatever still runs, and waits until it is gone.

    With `terminal`, the program's input and output are a pseudo-terminal, into which `stdin` is
    typed once it is closed.
    """
    theirs, lifeline = os.pipe()
    try:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-I", "-S", _WARDEN, str(theirs)),
            *("terminal" if terminal else "pipes", *command),
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            cwd=folder,
            env=env,
            pass_fds=[theirs],
            # A kill of our whole process group must leave the warden to do its work.
            start_new_session=True,
        )
    except BaseException:
        os.close(lifeline)
        raise
    finally:
        os.close(theirs)
    assert process.stdin and process.stdout and process.stderr
    child = Child(process.stdin, process.stdout, bytearray(), process)
    listening = asyncio.create_task(_keep_the_end(process.stderr, child.errors))
    try:
        yield child
    finally:
        os.close(lifeline)
        with anyio.move_on_after(ENDING_SECONDS, shield=True):
            await _keep_the_end(process.stdout, bytearray())
            await listening
            await process.wait()
        process.stdin.close()


async def _keep_the_end(stream: asyncio.StreamReader, kept: bytearray) -> None:
    while chunk := await stream.read(CHUNK_BYTES):
        kept[:] = (kept + chunk)[-CHUNK_BYTES:]
