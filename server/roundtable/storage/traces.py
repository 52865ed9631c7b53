"""Keeps the exact messages and reply of every call.

Each prompt repeats the turns and history before it, so prompts are stored as their parts, and a
chat holds each part once. Long lists of parts are folded into parts of their own. Prompts grow at
their end, so those are shared too, and a call adds little more than its reply.
"""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Text, cast
from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from roundtable.calls import Exchange, Message
from roundtable.storage.database import Database
from roundtable.storage.tables import PartRow, TraceRow

FOLD = 8
_FOLDED = "+"
_KEYS_PER_QUERY = 500
_RAW_OUTPUT = "raw_output"
"""Only the trace of a coding agent has it."""
_REMOVED = "removed"
IS_REMOVED = cast(TraceRow.data, Text).startswith(f'{{"{_REMOVED}":')


@dataclass(frozen=True)
class RemovedTrace:
    """What retention has left of a trace, for the run's bundle."""

    text: str | None
    finish_reason: str | None

    def data(self) -> str:
        left = [self.text, self.finish_reason]
        return json.dumps({_REMOVED: left}, separators=(",", ":"), ensure_ascii=False)


@dataclass
class TraceBatch:
    """The calls of one run that are not saved yet."""

    chat_id: str
    run_id: str
    traces: dict[int, str] = field(default_factory=dict)
    parts: dict[str, str] = field(default_factory=dict)
    known: dict[tuple[str, str], str] = field(default_factory=dict)
    """The keys of `parts`, and of those that this run has saved, by their prefix and text."""

    def add(self, number: int, exchange: Exchange) -> None:
        messages = [
            {
                "role": message.role,
                "parts": self._folded([*map(self._part, message.parts)]),
                "fields": self._part(json.dumps(message.fields)),
            }
            for message in exchange.messages
        ]
        texts = {name: self._part(getattr(exchange, name)) for name in Exchange.TEXTS}
        if exchange.raw_output:
            texts[_RAW_OUTPUT] = self._part(exchange.raw_output)
        outline = {"messages": messages, "finish_reason": exchange.finish_reason, **texts}
        self.traces[number] = json.dumps(outline, separators=(",", ":"))

    def unsaved(self) -> "TraceBatch":
        """A copy to write, since calls go on finishing meanwhile."""
        return TraceBatch(self.chat_id, self.run_id, dict(self.traces), dict(self.parts))

    def forget(self, saved: "TraceBatch") -> None:
        self.traces = {n: trace for n, trace in self.traces.items() if n not in saved.traces}
        self.parts = {key: text for key, text in self.parts.items() if key not in saved.parts}

    def rows(self) -> list[dict[str, Any]]:
        return [{"run_id": self.run_id, "number": n, "data": v} for n, v in self.traces.items()]

    def part_rows(self) -> list[dict[str, Any]]:
        return [{"chat_id": self.chat_id, "key": key, "text": v} for key, v in self.parts.items()]

    def _part(self, text: str, prefix: str = "") -> str:
        if (key := self.known.get((prefix, text))) is None:
            key = self.known[prefix, text] = prefix + hashlib.sha256(text.encode()).hexdigest()[:32]
            self.parts[key] = text
        return key

    def _folded(self, keys: list[str]) -> list[str]:
        if len(keys) < FOLD:
            return keys
        whole = len(keys) - len(keys) % FOLD
        groups = (" ".join(keys[start : start + FOLD]) for start in range(0, whole, FOLD))
        return self._folded([self._part(group, _FOLDED) for group in groups]) + keys[whole:]


class TraceStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def read(self, chat_id: str, run_id: str) -> dict[int, Exchange]:
        """Those of the run's calls that are whole."""
        traces = await self.with_removed(chat_id, run_id)
        return {number: each for number, each in traces.items() if isinstance(each, Exchange)}

    async def with_removed(
        self, chat_id: str, run_id: str, number: int | None = None
    ) -> dict[int, Exchange | RemovedTrace]:
        """One call of the run, or all of them, by their place in its `calls`."""
        query = select(TraceRow.number, TraceRow.data).where(TraceRow.run_id == run_id)
        if number is not None:
            query = query.where(TraceRow.number == number)
        # Twice, since the chat or its traces may be removed between two queries.
        for _ in range(2):
            async with self._database.read(bulky=True) as session:
                outlines = {each: json.loads(data) for each, data in await session.exec(query)}
                wanted = {key for outline in outlines.values() for key in _keys(outline)}
                parts = await _with_folded(session, chat_id, wanted)
            if parts is not None:
                return {each: _trace(outline, parts) for each, outline in outlines.items()}
        return {}


def _keys(outline: dict[str, Any]) -> list[str]:
    if _REMOVED in outline:
        return []
    in_messages = [
        key for message in outline["messages"] for key in (*message["parts"], message["fields"])
    ]
    return [*in_messages, *_texts(outline).values()]


def _texts(outline: dict[str, Any]) -> dict[str, str]:
    return {name: outline[name] for name in (*Exchange.TEXTS, _RAW_OUTPUT) if name in outline}


async def _with_folded(
    session: AsyncSession, chat_id: str, wanted: set[str]
) -> dict[str, str] | None:
    parts: dict[str, str] = {}
    while missing := list(wanted - parts.keys())[:_KEYS_PER_QUERY]:
        query = select(PartRow.key, PartRow.text).where(
            PartRow.chat_id == chat_id, col(PartRow.key).in_(missing)
        )
        found = dict((await session.exec(query)).all())
        if len(found) < len(missing):
            return None
        parts |= found
        wanted = wanted.union(*(found[key].split() for key in found if key.startswith(_FOLDED)))
    return parts


def _trace(outline: dict[str, Any], parts: dict[str, str]) -> Exchange | RemovedTrace:
    if _REMOVED in outline:
        return RemovedTrace(*outline[_REMOVED])
    return Exchange(
        messages=tuple(
            Message(
                message["role"],
                *_unfolded(message["parts"], parts),
                fields=json.loads(parts[message["fields"]]),
            )
            for message in outline["messages"]
        ),
        finish_reason=outline["finish_reason"],
        **{name: parts[key] for name, key in _texts(outline).items()},
    )


def _unfolded(keys: Sequence[str], parts: dict[str, str]) -> Iterable[str]:
    for key in keys:
        if key.startswith(_FOLDED):
            yield from _unfolded(parts[key].split(), parts)
        else:
            yield parts[key]
