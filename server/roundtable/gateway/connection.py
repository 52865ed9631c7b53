"""The way to one provider. aiohttp is slow to import, so nothing waits for it but calls."""

import asyncio
from collections.abc import AsyncGenerator, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from roundtable.config import Entry
from roundtable.gateway.gathering import Gathering
from roundtable.gateway.providers import Provider
from roundtable.gateway.sse import Frame

if TYPE_CHECKING:
    from roundtable.gateway.transport import Transport


class Connection:
    def __init__(self, provider: Provider) -> None:
        self.provider = provider
        self._transport: Transport | None = None
        self._opening = asyncio.Lock()

    async def aclose(self) -> None:
        if self._transport:
            await self._transport.aclose()

    async def list_models(self) -> list[Entry] | None:
        """None if the provider has no listing."""
        if not self.provider.dialect.listing:
            return None
        return await (await self._opened()).list_models()

    async def frames(
        self,
        path: str,
        body: dict[str, Any],
        model: str,
        headers: Mapping[str, str] = MappingProxyType({}),
        gathering: Gathering | None = None,
    ) -> AsyncGenerator[list[Frame]]:
        """POSTs `body` when it is first read. Closing the generator closes the connection."""
        return (await self._opened()).frames(path, body, model, headers, gathering or Gathering())

    async def _opened(self) -> "Transport":
        async with self._opening:
            self._transport = self._transport or await asyncio.to_thread(self._open)
        return self._transport

    def _open(self) -> "Transport":
        from roundtable.gateway.transport import Transport

        return Transport(self.provider)
