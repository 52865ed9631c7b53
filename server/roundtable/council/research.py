"""A run's searches. Each query is fetched once, whichever seats ask for it."""

import asyncio
import json
import re
from collections.abc import Iterator
from urllib.parse import unquote

from roundtable.calls import SearchFailed, ToolCall
from roundtable.council.agenda import Agenda, Record
from roundtable.council.budget import Budget
from roundtable.council.evidence import SEARCH_TOOL, search_block
from roundtable.council.metering import announce
from roundtable.scanning import matches
from roundtable_schemas.base import clean_text
from roundtable_schemas.runs import Run
from roundtable_schemas.turns import Search, Source

MAX_QUERY_CHARS = 399

_BAD_CALL = f'Call {SEARCH_TOOL.name} with {{"query": "…"}}, of 1 to {MAX_QUERY_CHARS} characters.'
# Brackets belong to an address only in pairs, as in Wikipedia's.
_ADDRESS = re.compile(
    r"(?:https?://|\bwww\.)(?:[^\s<>()\[\]\"`|，。；）」]|\([^\s<>()]{0,200}\))+", re.IGNORECASE
)


class Research:
    def __init__(self, record: Record, agenda: Agenda, budget: Budget) -> None:
        self._record = record
        self.per_turn = agenda.max_searches
        self._engine = agenda.search
        self._budget = budget
        self._known = {_key(each.query): each for each in _completed(record.run)}
        self._locks: dict[str, asyncio.Lock] = {}

    async def carry_out(self, search: Search) -> Search:
        key = _key(search.query)
        async with self._locks.setdefault(key, asyncio.Lock()):
            if key not in self._known:
                self._known[key] = await self._fetch(search.query)
        return self._known[key].model_copy(update={"query": search.query})

    async def _fetch(self, query: str) -> Search:
        try:
            if self._engine is None:
                raise SearchFailed("This server has no key for search.")
            sources = await self._engine(query)
        except SearchFailed as error:
            announce(self._record, "SEARCH_FAILED", f"A search failed. {error}")
            return Search(query=query, status="failed", error=str(error))
        return self._fitted(query, sources)

    def _fitted(self, query: str, sources: list[Source]) -> Search:
        """What is saved is what the seat reads, so the cut is made here."""
        search = Search(query=query, status="completed", sources=sources)
        while search.sources and self._size(search) > self._budget.search_tokens:
            longest = max(search.sources, key=lambda source: len(source.content))
            if len(longest.content) > 200:
                longest.content = longest.content[: len(longest.content) * 3 // 4] + "…"
            else:
                search.sources.pop()
        return search

    def _size(self, search: Search) -> int:
        return self._budget.count([search_block(search)])


def requested_search(call: ToolCall) -> Search:
    """A malformed call is a failed search, whose error tells the model what to send."""
    try:
        query = json.loads(call.arguments)["query"]
    except (ValueError, TypeError, KeyError, RecursionError):
        query = None
    query = " ".join(clean_text(query).split()) if isinstance(query, str) else ""
    if call.name == SEARCH_TOOL.name and 0 < len(query) <= MAX_QUERY_CHARS:
        return Search(query=query)
    return Search(query=query[:MAX_QUERY_CHARS], status="failed", error=_BAD_CALL)


def unsourced_links(text: str, run: Run) -> list[str]:
    returned = {_same(source.url) for search in _completed(run) for source in search.sources}
    written = (address[0].rstrip(".,;:!?'*_~") for address in matches(_ADDRESS, text))
    return [address for address in dict.fromkeys(written) if _same(address) not in returned]


def _completed(run: Run) -> Iterator[Search]:
    return (each for turn in run.turns for each in turn.searches if each.status == "completed")


def _key(query: str) -> str:
    return query.casefold()


def _same(address: str) -> str:
    """One spelling for the addresses of one page."""
    host, slash, path = re.sub(r"(?i)^https?://", "", address.partition("#")[0]).partition("/")
    return unquote(host.lower() + slash + path).rstrip("/")
