"""Web search through Tavily. It is the only address called: no result's page is ever fetched."""

import asyncio
import logging
import re
from typing import Any

from roundtable.calls import SearchFailed
from roundtable.gateway.loose_json import dig, label
from roundtable.settings import Settings
from roundtable_schemas.turns import Source

logger = logging.getLogger(__name__)

SEARCH_SECONDS = 20
MAX_SOURCES = 5
MAX_TITLE_CHARS = 200
MAX_CONTENT_CHARS = 1_000

_WEB_ADDRESS = re.compile(r"https?://[^\s<>\"\x00-\x1f\x7f\ud800-\udfff]{1,500}", re.IGNORECASE)
# Our own words only: the service's may quote the key, and models read these too.
_WHY = {
    "InvalidAPIKeyError": "The search service did not accept this server's key.",
    "UsageLimitExceededError": "The search service is limiting the rate of searches.",
    "ForbiddenError": "The search service's plan has no searches left.",
    "BadRequestError": "The search service rejected the query.",
    "TimeoutError": f"The search service did not answer in {SEARCH_SECONDS} seconds.",
}


class WebSearch:
    def __init__(self, key: str, base_url: str) -> None:
        # Only a server with a key pays for this import. It must not run in a thread beside calls:
        # it brings in httpx, which the openai SDK uses from `sys.modules` even when half loaded.
        import tavily

        self._client = tavily.AsyncTavilyClient(key, api_base_url=base_url)

    @classmethod
    def configured(cls, settings: Settings) -> "WebSearch | None":
        # Without a key, the library would call out in its keyless mode.
        key = settings.tavily_api_key
        return cls(key.get_secret_value(), settings.tavily_base_url) if key else None

    async def __call__(self, query: str) -> list[Source]:
        try:
            async with asyncio.timeout(SEARCH_SECONDS):
                found = await self._client.search(query, max_results=MAX_SOURCES)
        except Exception as error:
            # The library's errors share no base, and it raises others on a reply of another shape.
            why = _WHY.get(type(error).__name__, "The search service is down or unreachable.")
            if type(error).__name__ == "InvalidAPIKeyError":
                logger.warning("%s Check TAVILY_API_KEY.", why)
            raise SearchFailed(why) from None
        results = dig(found, "results")
        sources = filter(None, map(_source, results if isinstance(results, list) else []))
        return list({source.url: source for source in sources}.values())[:MAX_SOURCES]

    async def aclose(self) -> None:
        await self._client.close()


def _source(result: Any) -> Source | None:
    url = dig(result, "url")
    if not (isinstance(url, str) and _WEB_ADDRESS.fullmatch(url)):
        return None
    title = label(dig(result, "title"), MAX_TITLE_CHARS) or ""
    content = label(dig(result, "content"), MAX_CONTENT_CHARS) or ""
    return Source(title=" ".join(title.split()), url=url, content=" ".join(content.split()))
