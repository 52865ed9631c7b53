"""A run's use of its tools. A service is asked each thing once, whichever seats want it."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from roundtable.calls import ToolCall
from roundtable.council.addresses import given_addresses, one_spelling
from roundtable.council.agenda import Agenda, Record
from roundtable.council.budget import Budget
from roundtable.council.evidence import results_block
from roundtable.council.inlining import Inliner
from roundtable.council.metering import announce
from roundtable.council.sources import Sources
from roundtable.loose_json import parse_json
from roundtable.tools.tool import BadArguments, Tool, ToolFailed
from roundtable_schemas.base import clean_text
from roundtable_schemas.turns import Search, ToolResult

SHORTEST_RESULT_CHARS = 200

_NOT_GIVEN = "Only an address that a search returned, or that the person wrote, can be read."
_ONLY_FILES = "In this turn, only the tools for files can still be used."


class Toolbox:
    def __init__(self, record: Record, agenda: Agenda, budget: Budget, sources: Sources) -> None:
        self.per_turn = agenda.uses_per_turn
        self.inliner = Inliner(agenda.readable, budget, sources)
        self.agenda = agenda
        self.refused_by: set[str] = set()
        """The models that need the files inline, since their provider has refused the tools."""
        self._record = record
        self._tools = {tool.spec.name: tool for tool in agenda.tools}
        self._budget = budget
        self._sources = sources
        uses = (use for turn in record.run.turns for use in turn.searches)
        self._known = {self._key(use): use for use in uses if use.status == "completed"}
        self._locks: dict[tuple[str, str], asyncio.Lock] = defaultdict(asyncio.Lock)

    def requested(self, call: ToolCall, made: Sequence[Search]) -> tuple[Search, dict[str, Any]]:
        """A malformed call has failed already, and its error tells the model what to send.

        `made` are the turn's uses so far.
        """
        name = call.name if call.name in self._tools else next(iter(self._tools))
        tool, arguments = self._tools[name], parse_json(call.arguments)
        query = clean_text(tool.query(arguments)) if isinstance(arguments, dict) else ""
        use = Search(tool=name, query=query[: tool.max_query_chars])
        if call.name != name or not 0 < len(query) <= tool.max_query_chars:
            use.status, use.error = "failed", tool.usage
        elif not tool.reads_files and self._others(made) >= self.agenda.max_tool_uses:
            use.status, use.error = "failed", _ONLY_FILES
        return use, arguments

    async def carry_out(self, use: Search, arguments: dict[str, Any], long_room: int) -> Search:
        """`long_room` is the tokens for the result of a tool that fills the room."""
        tool = self._tools[use.tool]
        if tool.address_argument:
            given = await asyncio.to_thread(given_addresses, self._record.run, self.agenda)
            if (address := given.get(one_spelling(use.query))) is None:
                return _failed(use, _NOT_GIVEN)
            # As it was given, so that nothing of the model's, such as a fragment, leaves with it.
            arguments = {tool.address_argument: address}
            use = use.model_copy(update={"query": address})
        room = long_room if tool.fills_the_room else self._budget.tool_tokens
        if tool.reads_files:
            use = await self._run(tool, use, arguments)
            return await asyncio.to_thread(self._as_read, tool, use, room)
        key = self._key(use)
        async with self._locks[key]:
            if key not in self._known:
                self._known[key] = await self._run(tool, use, arguments)
            use = self._known[key].model_copy(update={"query": use.query}, deep=True)
            # The seats that follow get the same text, and with it the same IDs.
            use = self._known[key] = await asyncio.to_thread(self._as_read, tool, use, room)
        return use

    def _others(self, uses: Sequence[Search]) -> int:
        return sum(not self._tools[use.tool].reads_files for use in uses)

    def _as_read(self, tool: Tool, use: Search, room: int) -> Search:
        self._fit(tool, use, room)
        use.sources = [*map(self._sources.add, use.sources)]
        use.local_sources = [*map(self._sources.add, use.local_sources)]
        return use

    async def _run(self, tool: Tool, use: Search, arguments: dict[str, Any]) -> Search:
        try:
            results = await tool.run(arguments)
        except BadArguments as error:
            return _failed(use, str(error))
        except ToolFailed as error:
            message = f"A {tool.wording.noun} failed. {error}"
            announce(self._record, f"{tool.wording.code}_FAILED", message)
            return _failed(use, str(error))
        return _completed(
            use, [*map(self._as_searched, results)] if tool.address_argument else results
        )

    def _as_searched(self, page: ToolResult) -> ToolResult:
        """A page comes with no date, and often no title. The search that found it had both."""
        found = (
            each for use in self._known.values() for each in use.sources if each.url == page.url
        )
        if (result := next(found, None)) is None:
            return page
        return page.model_copy(
            update={"title": result.title or page.title, "published": result.published}
        )

    def _key(self, use: Search) -> tuple[str, str]:
        tool = self._tools.get(use.tool)
        return use.tool, use.query.casefold() if tool and tool.ignores_case else use.query

    def _fit(self, tool: Tool, use: Search, room: int) -> None:
        """What is saved is what the seat reads, so the cut is made here."""
        results = use.sources or use.local_sources
        while results and self._budget.count([results_block(use, tool.wording)]) > room:
            longest = max(results, key=lambda result: len(result.content))
            if len(longest.content) > SHORTEST_RESULT_CHARS:
                longest.content, longest.cut_off = _shorter(longest.content), True
                del longest.lines[longest.content.count("\n") + 1 :]
            elif not tool.reads_files:
                results.pop()
            elif len(results) > 1:
                results.pop()
                results[-1].cut_off = True
            else:
                # With no result left, the seat would be told that nothing was found.
                return


def _shorter(text: str) -> str:
    """It ends with a line or a word where it can, since half of a figure is another figure."""
    limit = len(text) * 3 // 4
    ends = (text.rfind(gap, limit // 2, limit) for gap in "\n ")
    return text[: next((end for end in ends if end > 0), limit)] + "…"


def _completed(use: Search, results: Sequence[ToolResult]) -> Search:
    from_the_web = [result for result in results if result.url]
    others = [result for result in results if not result.url]
    return use.model_copy(
        update={"status": "completed", "sources": from_the_web, "local_sources": others}
    )


def _failed(use: Search, error: str) -> Search:
    return use.model_copy(update={"status": "failed", "error": error})
