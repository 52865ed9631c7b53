from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager

from roundtable.settings import Settings
from roundtable.tools.search import WebSearch
from roundtable.tools.tool import Tool

TOOLS = [WebSearch]


@asynccontextmanager
async def open_tools(settings: Settings) -> AsyncIterator[list[Tool]]:
    async with AsyncExitStack() as stack:
        yield [await stack.enter_async_context(aclosing(tool(settings))) for tool in TOOLS]
