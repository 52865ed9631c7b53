"""Takes the steps' work on text off the event loop, one piece at a time.

Threads share the interpreter equally, so five at once would leave the loop a sixth of its speed.
"""

import asyncio
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

_Arguments = TypeVarTuple("_Arguments")
_Result = TypeVar("_Result")


class Lane:
    def __init__(self) -> None:
        self._lock = asyncio.Lock()

    async def run(self, work: Callable[[*_Arguments], _Result], *arguments: *_Arguments) -> _Result:
        async with self._lock:
            return await asyncio.to_thread(work, *arguments)
