"""A job's query, when the database may be away."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from roundtable.errors import DatabaseAway

TRY_AGAIN_SECONDS = 0.5

_Result = TypeVar("_Result")


async def patiently(ask: Callable[[], Awaitable[_Result]]) -> _Result:
    while True:
        with suppress(DatabaseAway):
            # Stop must not cut a query short.
            return await asyncio.shield(ask())
        await asyncio.sleep(TRY_AGAIN_SECONDS)
