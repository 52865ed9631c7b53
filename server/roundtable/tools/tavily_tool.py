"""What the tools that reach the web share. Tavily's is the only address that they call."""

import asyncio
import logging
from collections.abc import Awaitable
from typing import Any

from roundtable.loose_json import dig, label
from roundtable.settings import Settings
from roundtable.tools.tool import Tool, ToolFailed
from roundtable_schemas.runs import Notice, Run

logger = logging.getLogger(__name__)

SEARCH_SECONDS = 20
MAX_TITLE_CHARS = 200
MAX_DATE_CHARS = 40

# Our own words only: the service's may quote the key, and models read these too.
_WHY = {
    "InvalidAPIKeyError": "The search service did not accept this server's key.",
    "UsageLimitExceededError": "The search service is limiting the rate of searches.",
    "ForbiddenError": "The search service's plan has no searches left.",
    "BadRequestError": "The search service rejected the query.",
    "TimeoutError": f"The search service did not answer in {SEARCH_SECONDS} seconds.",
}


class TavilyTool(Tool):
    def __init__(self, settings: Settings) -> None:
        if settings.tavily_api_key is None:
            # Without a key, the library would call out in its keyless mode.
            message = "This server has no key for search, so nobody searched."
            self.unavailable = Notice(code="SEARCH_UNAVAILABLE", message=message)
            return
        # Only a server with a key pays for this import.
        import tavily

        key = settings.tavily_api_key.get_secret_value()
        self._client = tavily.AsyncTavilyClient(key, api_base_url=settings.tavily_base_url)

    def is_wanted_by(self, run: Run) -> bool:
        return run.web_search

    async def aclose(self) -> None:
        if not self.unavailable:
            await self._client.close()

    async def _results(self, request: Awaitable[Any]) -> list[Any]:
        try:
            async with asyncio.timeout(SEARCH_SECONDS):
                results = dig(await request, "results")
        except Exception as error:
            # The library's errors share no base, and it raises others on a reply of another shape.
            why = _WHY.get(type(error).__name__, "The search service is down or unreachable.")
            if type(error).__name__ == "InvalidAPIKeyError":
                logger.warning("%s Check TAVILY_API_KEY, or the key under Providers.", why)
            raise ToolFailed(why) from None
        return results if isinstance(results, list) else []


def one_line(result: Any, name: str, limit: int) -> str:
    return " ".join((label(dig(result, name), limit) or "").split())
