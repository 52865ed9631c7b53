"""Reads each file in a child process of its own, so that no file can stall or crash the server.

The parsers are imported only there, by `child.py`.
"""

import asyncio
import logging
import os
import sys
from asyncio.subprocess import PIPE
from contextlib import suppress
from dataclasses import replace

from roundtable.extraction.limits import (
    MAX_AT_ONCE,
    MAX_FILE_BYTES,
    MAX_MEMORY_BYTES,
    MAX_PAGES,
    MAX_SECONDS,
    MB,
)
from roundtable.extraction.results import Extracted, Unreadable, too_complex, unpack
from roundtable_schemas.base import clean_text

__all__ = ["MAX_FILE_BYTES", "MAX_PAGES", "Extracted", "Reader", "Unreadable"]

log = logging.getLogger(__name__)

# What an interpreter may need in order to start. Everything else could be a secret.
_INHERITED = ("SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME")
_LONGEST_EXTENSION = 8


class Reader:
    """Keep one for the whole server: it is what bounds the number of children."""

    def __init__(
        self, *, seconds: float = MAX_SECONDS, memory_bytes: int = MAX_MEMORY_BYTES
    ) -> None:
        self._seconds = seconds
        self._memory_bytes = memory_bytes
        self._slots = asyncio.Semaphore(MAX_AT_ONCE)

    async def read(self, name: str, data: bytes) -> Extracted:
        """Raises `Unreadable`. The wait for a free slot does not count toward the time cap."""
        if not data:
            raise Unreadable("FILE_EMPTY", "This file is empty. Check that it was saved.")
        if len(data) > MAX_FILE_BYTES:
            raise Unreadable(
                "FILE_TOO_LARGE",
                f"This file is larger than {MAX_FILE_BYTES // MB} MB. "
                "Attach only the part that matters, or a smaller copy.",
            )
        async with self._slots:
            reply = await self._run_child(_extension(name), data)
        return await asyncio.to_thread(_accept, reply)

    async def _run_child(self, extension: str, data: bytes) -> bytes:
        child = await asyncio.create_subprocess_exec(
            # -P keeps the working folder off the import path.
            *(sys.executable, "-P", "-m", "roundtable.extraction.child"),
            *(extension, str(self._seconds), str(self._memory_bytes)),
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            env=_environment(),
        )
        try:
            async with asyncio.timeout(self._seconds):
                reply, complaints = await child.communicate(data)
        except TimeoutError:
            raise too_complex(f"took more than {self._seconds:g} seconds") from None
        finally:
            if child.returncode is None:
                with suppress(ProcessLookupError):
                    child.kill()
                # Unlike wait(), this cannot hang on a pipe that is still full.
                await child.communicate()
        if child.returncode:
            log.warning("A file's reader ended with %s: %r", child.returncode, complaints[-1000:])
            raise too_complex("failed, most likely for lack of memory")
        return reply


def _extension(name: str) -> str:
    """The only part of a name that matters, in a form that is safe on a command line."""
    _, dot, ending = name.strip().lower().rpartition(".")
    plain = ending.isascii() and ending.isalnum() and len(ending) <= _LONGEST_EXTENSION
    return ending if dot and plain else ""


def _environment() -> dict[str, str]:
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    return inherited | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}


def _accept(reply: bytes) -> Extracted:
    # Cleaned here because the schemas import pydantic, which would double the child's start-up.
    extracted = unpack(reply)
    return replace(extracted, text=clean_text(extracted.text))
