"""Takes the steps' work on text off the event loop, one piece at a time.

Threads share the interpreter equally, so five at once would leave the loop a sixth of its speed.
"""

import asyncio
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from roundtable.council.agenda import Agenda
from roundtable_schemas.runs import Run

SHORT_RUN_CHARS = 8_000

_Arguments = TypeVarTuple("_Arguments")
_Result = TypeVar("_Result")


class Lane:
    def __init__(self) -> None:
        self._lock = asyncio.Lock()

    async def run(self, work: Callable[[*_Arguments], _Result], *arguments: *_Arguments) -> _Result:
        async with self._lock:
            return await asyncio.to_thread(work, *arguments)


async def lay_out(
    run: Run, agenda: Agenda, work: Callable[[*_Arguments], _Result], *arguments: *_Arguments
) -> _Result:
    """Work on a run's prompts. For a short first run, a thread would cost more than the work."""
    texts = [run.question, agenda.context_note, *(turn.text for turn in run.turns)]
    has_more = (
        agenda.earlier
        or agenda.summary
        or agenda.files
        or agenda.tools
        or agenda.readable
        or run.prior_art
        or run.steering
    )
    if has_more or sum(map(len, texts)) > SHORT_RUN_CHARS:
        return await asyncio.to_thread(work, *arguments)
    return work(*arguments)
