"""Reads each file in a child process of its own, so that no file can stall or crash the server.

The parsers are imported only there, by `child.py`.
"""

import asyncio
from dataclasses import replace

from roundtable.capped import ChildFailed, call_capped
from roundtable.extraction.formats import extension_of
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

# Libraries start a thread for each core, and on a large machine their stacks alone pass the cap.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "RAYON_NUM_THREADS": "1"}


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
            reply = await self._run_child(extension_of(name), data)
        return await asyncio.to_thread(_accept, reply)

    async def _run_child(self, extension: str, data: bytes) -> bytes:
        try:
            return await call_capped(
                "roundtable.extraction.child:reply",
                extension,
                data,
                seconds=self._seconds,
                memory_bytes=self._memory_bytes,
                environment=_ONE_THREAD,
            )
        except ChildFailed as failure:
            raise too_complex(str(failure)) from None


def _accept(reply: bytes) -> Extracted:
    # Cleaned here because the schemas import pydantic, which would double the child's start-up.
    extracted = unpack(reply)
    return replace(
        extracted,
        text=clean_text(extracted.text),
        pictures=[replace(each, locator=clean_text(each.locator)) for each in extracted.pictures],
        warnings=[*map(clean_text, extracted.warnings)],
    )
