"""The way to one provider. The SDK takes a second to import, so nothing waits for it but calls."""

import asyncio
from collections.abc import AsyncGenerator
from typing import TYPE_CHECKING, Any

from roundtable.config import Entry
from roundtable.gateway.providers import Provider
from roundtable.gateway.sse import Frame

if TYPE_CHECKING:
    from roundtable.gateway.sdk import Client


class Connection:
    def __init__(self, provider: Provider) -> None:
        self.provider = provider
        self._client: Client | None = None
        self._opening = asyncio.Lock()

    async def aclose(self) -> None:
        if self._client:
            await self._client.aclose()

    async def list_models(self) -> list[Entry] | None:
        """None if the provider has no listing."""
        if not self.provider.dialect.listing:
            return None
        return await (await self._opened()).list_models()

    async def frames(
        self, path: str, body: dict[str, Any], model: str
    ) -> AsyncGenerator[list[Frame]]:
        """POSTs `body` when it is first read. Closing the generator closes the connection."""
        return (await self._opened()).frames(path, body, model)

    async def _opened(self) -> "Client":
        async with self._opening:
            self._client = self._client or await asyncio.to_thread(self._open)
        return self._client

    def _open(self) -> "Client":
        from roundtable.gateway.sdk import Client

        return Client.of(self.provider)
