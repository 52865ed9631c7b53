"""The pipes to a running agent, with the limits on what comes out of them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from roundtable.gateway.agents.answer import Answer
from roundtable.gateway.agents.failures import AgentFault
from roundtable.loose_json import parse_json
from roundtable.sandbox.child import CHUNK_BYTES, Child
from roundtable_schemas.base import clean_text

MAX_OUTPUT_BYTES = 32_000_000
MAX_LINES = 200_000
KEPT_AT_EACH_END_BYTES = 100_000


class Conversation:
    def __init__(self, child: Child, answer: Answer, idle_seconds: float) -> None:
        self.child = child
        self.answer = answer
        self._idle_seconds = idle_seconds
        self._kept = bytearray()
        self._bytes = self._lines = 0

    def send(self, text: str, *, last: bool = False) -> None:
        # A program that has already ended is judged by what it wrote.
        if not self.child.stdin.is_closing():
            self.child.stdin.write(clean_text(text).encode())
        if last:
            self.child.stdin.close()

    async def chunks(self) -> AsyncIterator[bytes]:
        """The answer is published after each."""
        while chunk := await self._read():
            yield chunk
            self.answer.publish()
            # A read does not wait while there is more, and other runs need their turn.
            await asyncio.sleep(0)

    async def frames(self) -> AsyncIterator[dict[str, Any]]:
        """The lines that are JSON objects. Programs print warnings between them."""
        unended = bytearray()
        async for chunk in self.chunks():
            unended += chunk
            if b"\n" in chunk:
                *lines, unended = unended.split(b"\n")
                for frame in filter(None, map(_frame, lines)):
                    yield frame
        if last := _frame(unended):
            yield last

    @property
    def errors(self) -> str:
        return _text(self.child.errors)

    @property
    def raw_output(self) -> str:
        text = _text(self._kept)
        if left_out := self._bytes - len(self._kept):
            start = _text(self._kept[:KEPT_AT_EACH_END_BYTES])
            end = _text(self._kept[KEPT_AT_EACH_END_BYTES:])
            text = f"{start}\n[{left_out:,} bytes are left out]\n{end}"
        return "\n".join(filter(None, [text, self.errors and f"[stderr]\n{self.errors}"]))

    async def _read(self) -> bytes:
        chunk = await self._next_chunk()
        self._kept += chunk
        del self._kept[KEPT_AT_EACH_END_BYTES:-KEPT_AT_EACH_END_BYTES]
        self._bytes += len(chunk)
        self._lines += chunk.count(b"\n")
        if self._bytes > MAX_OUTPUT_BYTES or self._lines > MAX_LINES:
            raise AgentFault("AGENT_FLOODED")
        return chunk

    async def _next_chunk(self) -> bytes:
        """A program that reports its progress on stderr is not silent."""
        while True:
            errors = bytes(self.child.errors)
            with suppress(TimeoutError):
                async with asyncio.timeout(self._idle_seconds):
                    return await self.child.stdout.read(CHUNK_BYTES)
            if self.child.errors == errors:
                raise AgentFault("IDLE_TIMEOUT")


def _frame(line: bytearray) -> dict[str, Any] | None:
    frame = parse_json(line.decode(errors="replace")) if line.startswith(b"{") else None
    return frame if isinstance(frame, dict) else None


def _text(data: bytearray) -> str:
    return clean_text(data.decode(errors="replace"))
