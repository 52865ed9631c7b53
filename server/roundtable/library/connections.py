"""Calls that overlap share one client, so that local models are loaded once for all of them."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from weakref import WeakValueDictionary

from roundtable.client.connecting import connect
from roundtable.client.protocol import Client
from roundtable.client.starting import Request, start
from roundtable.errors import Refusal, RunFailed, TooManyActiveRuns
from roundtable_schemas.runs import Run


@dataclass
class _Line:
    """The calls of one account, whose active runs are limited."""

    starting: asyncio.Lock = field(default_factory=asyncio.Lock)
    under_way: set[asyncio.Future[None]] = field(default_factory=set)


class Connection:
    def __init__(self, line: _Line) -> None:
        self.client: Client
        self.users = 0
        self.opening = asyncio.Lock()
        self.stack: AsyncExitStack | None = None
        self._line = line

    async def hold(self, request: Request) -> Run:
        """The run, once it has ended. Cancelling this stops it."""
        run = await self._start(request)
        ended = asyncio.get_running_loop().create_future()
        self._line.under_way.add(ended)
        try:
            async with aclosing(self.client.follow(run.id)) as states:
                async for state in states:
                    run = state
        except asyncio.CancelledError:
            with suppress(Refusal):
                await self.client.stop(run.id)
            raise
        except Refusal as refusal:
            raise RunFailed(str(refusal), run, code=refusal.code) from refusal
        finally:
            self._line.under_way.remove(ended)
            ended.set_result(None)
        return run

    async def _start(self, request: Request) -> Run:
        """Calls beyond the account's limit of active runs wait, in line, for our others to end."""
        async with self._line.starting:
            while True:
                others = set(self._line.under_way)
                try:
                    return await start(self.client, request)
                except Refusal as refusal:
                    if refusal.code != TooManyActiveRuns.code or not others:
                        raise
                await asyncio.wait(others, return_when=asyncio.FIRST_COMPLETED)


_open: dict[object, Connection] = {}
_lines: WeakValueDictionary[object, _Line] = WeakValueDictionary()


@asynccontextmanager
async def connected(
    server: str | None, token: str | None, project: Path | None
) -> AsyncIterator[Connection]:
    """The last call to leave closes it, so the next one reads the settings again."""
    account = os.getpid(), server, token
    # Inside a project, the working folder's settings are not read.
    key = account, not server and _is_inside(project)
    connection = _open.setdefault(key, Connection(_lines.setdefault(account, _Line())))
    connection.users += 1
    try:
        async with connection.opening:
            if connection.stack is None:
                stack = AsyncExitStack()
                opened = connect(server, token, [project] if project else [])
                connection.client = await stack.enter_async_context(opened)
                connection.stack = stack
        yield connection
    finally:
        connection.users -= 1
        if not connection.users:
            del _open[key]
            if connection.stack:
                await connection.stack.aclose()


def _is_inside(project: Path | None) -> bool:
    return project is not None and Path.cwd().is_relative_to(project.resolve())
