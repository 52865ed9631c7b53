from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, aclosing, asynccontextmanager

from roundtable.settings import Settings
from roundtable.tools.calculator import Calculator
from roundtable.tools.pages import PageReader
from roundtable.tools.search import WebSearch
from roundtable.tools.tool import Tool

TOOLS: list[Callable[[Settings], Tool]] = [WebSearch, PageReader, Calculator]


@asynccontextmanager
async def open_tools(settings: Settings) -> AsyncIterator[list[Tool]]:
    async with AsyncExitStack() as stack:
        yield [await stack.enter_async_context(aclosing(tool(settings))) for tool in TOOLS]
