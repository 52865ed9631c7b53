"""The one event loop in which all calls run, on a thread of its own.

So a call can block inside a running loop, as in a notebook, calls from many threads can share one
connection, and no import or query holds up the caller's loop.
"""

import asyncio
import os
import threading
from collections.abc import Coroutine
from concurrent import futures
from typing import Any, Generic, TypeVar

import anyio

T = TypeVar("T")

WAKE_SECONDS = 0.1
"""On Windows, and in a notebook's loop, Ctrl-C does not end a wait that has no time limit."""

_starting = threading.Lock()
_loops: dict[int, asyncio.AbstractEventLoop] = {}
"""By process ID, because a forked child inherits the loop without its thread."""


def run(work: Coroutine[Any, Any, T]) -> T:
    """Ctrl-C cancels the work, and waits for it to clear up. A second one leaves at once."""
    call = _Call(work)
    try:
        call.wait()
    except BaseException:
        call.cancel()
        call.wait()
        raise
    return call.ended.result().result()


async def run_async(work: Coroutine[Any, Any, T]) -> T:
    """Like `run`, with cancellation in the place of Ctrl-C."""
    call = _Call(work)
    ended = asyncio.wrap_future(call.ended)
    try:
        while not ended.done():
            await asyncio.wait([ended], timeout=WAKE_SECONDS)
    except asyncio.CancelledError:
        call.cancel()
        with anyio.CancelScope(shield=True):
            await asyncio.wait([ended])
        raise
    return ended.result().result()


class _Call(Generic[T]):
    """The future of `run_coroutine_threadsafe` will not do: it ends as soon as it is cancelled."""

    def __init__(self, work: Coroutine[Any, Any, T]) -> None:
        self.ended = futures.Future[asyncio.Task[T]]()
        self._loop = _loop()
        self._loop.call_soon_threadsafe(self._begin, work)

    def _begin(self, work: Coroutine[Any, Any, T]) -> None:
        self._task = self._loop.create_task(work)
        self._task.add_done_callback(self.ended.set_result)

    def cancel(self) -> None:
        self._loop.call_soon_threadsafe(lambda: self._task.cancel())

    def wait(self) -> None:
        while not self.ended.done():
            futures.wait([self.ended], WAKE_SECONDS)


def _loop() -> asyncio.AbstractEventLoop:
    with _starting:
        if (loop := _loops.get(os.getpid())) is None:
            loop = _loops[os.getpid()] = asyncio.new_event_loop()
            threading.Thread(target=loop.run_forever, name="roundtable", daemon=True).start()
        return loop
