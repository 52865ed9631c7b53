"""Calls a function in a child process, so that no input can stall or crash the server.

The child runs this module too, and imports the function only once its caps are set.
"""

import math
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from pkgutil import resolve_name

# What an interpreter may need in order to start. Everything else could be a secret.
_INHERITED = ("SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME")
_EXIT_NO_MEMORY = 12


class ChildFailed(Exception):
    """Its message ends a sentence that begins by naming the work: "took more than 5 seconds"."""


async def call_capped(
    function: str,
    kind: str,
    data: bytes,
    *,
    seconds: float,
    memory_bytes: int,
    environment: Mapping[str, str] = {},
) -> bytes:
    """Calls `function`, a "module:name", with `kind` and `data`. Cancelling it kills the child."""
    # Here, because they would more than double the start-up of the child.
    import asyncio
    import logging

    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    child = await asyncio.create_subprocess_exec(
        # -P keeps the working folder off the import path.
        *(sys.executable, "-P", "-m", __name__, function, kind, str(seconds), str(memory_bytes)),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
        env={**inherited, **environment, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    )
    try:
        async with asyncio.timeout(seconds):
            reply, complaints = await child.communicate(data)
    except TimeoutError:
        raise ChildFailed(f"took more than {seconds:g} seconds") from None
    finally:
        if child.returncode is None:
            with suppress(ProcessLookupError):
                child.kill()
            # Unlike wait(), this cannot hang on a pipe that is still full.
            await child.communicate()
    if child.returncode == _EXIT_NO_MEMORY:
        raise ChildFailed(f"needs more than {memory_bytes // 2**20:,} MB of memory")
    if child.returncode:
        log = logging.getLogger(__name__)
        log.warning("%s ended with %s: %r", function, child.returncode, complaints[-1000:])
        raise ChildFailed("failed, most likely for lack of memory")
    return reply


def _cap(seconds: float, memory_bytes: int) -> None:
    """Windows has no such limits, and macOS may refuse one. The limits on sizes still hold."""
    if sys.platform == "win32":
        return
    import resource

    for which, most in (
        (resource.RLIMIT_AS, memory_bytes),
        # The server keeps the time. This ends a child whose server has died.
        (resource.RLIMIT_CPU, math.ceil(seconds) + 5),
        # A core dump would leave the user's text on disk.
        (resource.RLIMIT_CORE, 0),
    ):
        with suppress(ValueError, OSError):
            resource.setrlimit(which, (most, most))


def _main(function: str, kind: str, seconds: str, memory_bytes: str) -> None:
    _cap(float(seconds), int(memory_bytes))
    try:
        sys.stdout.buffer.write(resolve_name(function)(kind, sys.stdin.buffer.read()))
    except MemoryError:
        sys.exit(_EXIT_NO_MEMORY)


if __name__ == "__main__":
    _main(*sys.argv[1:])
