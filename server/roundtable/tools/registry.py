import asyncio
from collections.abc import Callable

from pydantic import SecretStr

from roundtable.settings import Settings
from roundtable.tools.calculator import Calculator
from roundtable.tools.pages import PageReader
from roundtable.tools.search import WebSearch
from roundtable.tools.tool import Tool

TOOLS: list[Callable[[Settings], Tool]] = [WebSearch, PageReader, Calculator]


class Toolbox:
    """The tools for each search key that has been in use. Runs under way may hold an old one's."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._by_key: dict[str, list[Tool]] = {}

    def with_key(self, key: str) -> list[Tool]:
        if key not in self._by_key:
            self._by_key[key] = [tool(with_search_key(self._settings, key)) for tool in TOOLS]
        return self._by_key[key]

    async def aclose(self) -> None:
        await asyncio.gather(*(tool.aclose() for each in self._by_key.values() for tool in each))


def with_search_key(settings: Settings, key: str) -> Settings:
    return settings.model_copy(update={"tavily_api_key": SecretStr(key) if key else None})
