"""A run's use of its tools. Each request is carried out once, whichever seats make it."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import unquote

from roundtable.calls import ToolCall
from roundtable.council.agenda import Agenda, Record
from roundtable.council.budget import Budget
from roundtable.council.evidence import results_block
from roundtable.council.metering import announce
from roundtable.loose_json import parse_json
from roundtable.scanning import matches
from roundtable.tools.tool import ToolFailed
from roundtable_schemas.base import clean_text
from roundtable_schemas.runs import Run
from roundtable_schemas.turns import Search, Source

# Brackets belong to an address only in pairs, as in Wikipedia's.
_ADDRESS = re.compile(
    r"(?:https?://|\bwww\.)(?:[^\s<>()\[\]\"`|，。；）」]|\([^\s<>()]{0,200}\))+", re.IGNORECASE
)


class Toolbox:
    def __init__(self, record: Record, agenda: Agenda, budget: Budget) -> None:
        self.per_turn = agenda.max_tool_uses
        self.wording = agenda.tool_wording
        self._record = record
        self._tools = {tool.spec.name: tool for tool in agenda.tools}
        self._budget = budget
        self._known = {self._key(each): each for each in _completed(record.run)}
        self._locks: dict[tuple[str, str], asyncio.Lock] = defaultdict(asyncio.Lock)

    def requested(self, call: ToolCall) -> tuple[Search, dict[str, Any]]:
        """A malformed call has failed already, and its error tells the model what to send."""
        name = call.name if call.name in self._tools else next(iter(self._tools))
        tool, arguments = self._tools[name], parse_json(call.arguments)
        query = clean_text(tool.query(arguments)) if isinstance(arguments, dict) else ""
        use = Search(tool=name, query=query[: tool.max_query_chars])
        if call.name != name or not 0 < len(query) <= tool.max_query_chars:
            use.status, use.error = "failed", tool.usage
        return use, arguments

    async def carry_out(self, use: Search, arguments: dict[str, Any]) -> Search:
        key, tool = self._key(use), self._tools[use.tool]
        async with self._locks[key]:
            if key not in self._known:
                try:
                    self._known[key] = self._fitted(use, await tool.run(arguments))
                except ToolFailed as error:
                    message = f"A {tool.wording.noun} failed. {error}"
                    announce(self._record, f"{tool.wording.code}_FAILED", message)
                    failed = {"status": "failed", "error": str(error)}
                    self._known[key] = use.model_copy(update=failed)
        return self._known[key].model_copy(update={"query": use.query})

    def _key(self, use: Search) -> tuple[str, str]:
        tool = self._tools.get(use.tool)
        return use.tool, use.query.casefold() if tool and tool.ignores_case else use.query

    def _fitted(self, use: Search, sources: Sequence[Source]) -> Search:
        """What is saved is what the seat reads, so the cut is made here."""
        use = use.model_copy(update={"status": "completed", "sources": [*sources]})
        room = self._budget.tool_tokens
        while use.sources and self._budget.count([results_block(use, self.wording)]) > room:
            longest = max(use.sources, key=lambda source: len(source.content))
            if len(longest.content) > 200:
                longest.content = longest.content[: len(longest.content) * 3 // 4] + "…"
            else:
                use.sources.pop()
        return use


def unsourced_links(text: str, run: Run) -> list[str]:
    returned = {_same(source.url) for search in _completed(run) for source in search.sources}
    written = (address[0].rstrip(".,;:!?'*_~") for address in matches(_ADDRESS, text))
    return [address for address in dict.fromkeys(written) if _same(address) not in returned]


def _completed(run: Run) -> Iterator[Search]:
    return (each for turn in run.turns for each in turn.searches if each.status == "completed")


def _same(address: str) -> str:
    """One spelling for the addresses of one page."""
    host, slash, path = re.sub(r"(?i)^https?://", "", address.partition("#")[0]).partition("/")
    return unquote(host.lower() + slash + path).rstrip("/")
