"""Work on a scratch folder, off the event loop."""

import asyncio
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

import anyio

_Arguments = TypeVarTuple("_Arguments")
_Result = TypeVar("_Result")


async def in_thread(work: Callable[[*_Arguments], _Result], *arguments: *_Arguments) -> _Result:
    """If cancelled, it still waits for the thread, which would write into a removed folder."""
    working = asyncio.create_task(asyncio.to_thread(work, *arguments))
    try:
        return await asyncio.shield(working)
    finally:
        with anyio.CancelScope(shield=True):
            await asyncio.gather(working, return_exceptions=True)
