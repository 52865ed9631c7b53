"""Records what the calls of a compaction cost, however it ends."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from roundtable.calls import Backend, Backends, Call, Gateway, Reply
from roundtable.storage.columns import now
from roundtable.storage.usage import UsageStore, compaction_call


@dataclass
class MeteredGateway:
    _gateway: Gateway
    _usage: UsageStore
    _compaction_id: str
    _owner_id: str | None
    _calls: int = 0

    def backend(self, model: str) -> Backend:
        return self

    @asynccontextmanager
    async def together(self, calls: Sequence[Call]) -> AsyncIterator[Backends]:
        yield self.backend

    async def complete(self, call: Call, reply: Reply) -> None:
        was_billed = False
        try:
            await self._gateway.backend(call.model).complete(call, reply)
            was_billed = True
        except asyncio.CancelledError:
            was_billed = reply.sent
            raise
        finally:
            has_figures = reply.prompt_tokens or reply.completion_tokens or reply.cost_usd
            if was_billed or has_figures or reply.has_output:
                which = self._compaction_id, self._calls
                self._usage.add([compaction_call(*which, self._owner_id, now(), call.model, reply)])
                self._calls += 1
