"""One request's wait for its run, and what becomes of the run when its client hangs up.

A hang-up only marks the run. Every request that still waits for it, on any replica, takes that
mark back within a beat. If the mark is still there after the grace, the run is stopped.
"""

import asyncio
import logging
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from roundtable.accounts.caller import Caller
from roundtable.completions.errors import Restarting
from roundtable.errors import DatabaseAway, InvalidToken, Refusal
from roundtable.services import Services
from roundtable.storage.requests import RequestStore
from roundtable.worker.following import POLL_SECONDS, Snapshot, Update
from roundtable.worker.live import wait_at_most
from roundtable_schemas.events import RunQueued, StagesChanged
from roundtable_schemas.runs import ACTIVE_STATUSES, Run

logger = logging.getLogger(__name__)

BEAT_SECONDS = 1.0
"""Well under the grace."""


class Wait:
    def __init__(self, services: Services, caller: Caller, run_id: str, grace: float) -> None:
        self.run_id = run_id
        self._services = services
        self._store = RequestStore(services.database)
        self._caller = caller
        self._grace = grace
        self._said: dict[str, None] = {}
        """The lines of progress so far, in order."""
        self._news = asyncio.Event()
        self._watching = asyncio.create_task(self._watch())
        self._leaving = asyncio.Event()
        self._staying = asyncio.create_task(self._stay())
        for task in (self._watching, self._staying):
            task.add_done_callback(lambda _: self._news.set())

    async def progress(self) -> AsyncGenerator[list[str]]:
        """The new lines, or none, at least once in a beat until the wait is over."""
        told = 0
        while True:
            is_over = self._watching.done() or self._staying.done()
            self._news.clear()
            lines = [*self._said][told:]
            told += len(lines)
            yield lines
            if is_over:
                return
            await wait_at_most(BEAT_SECONDS, self._news)

    async def over(self) -> None:
        await asyncio.wait([self._watching, self._staying], return_when=asyncio.FIRST_COMPLETED)

    def ended(self) -> Run:
        """Once the wait is over: the run, or the error that ended the wait first."""
        if not self._watching.done():
            self._staying.result()
        return self._watching.result()

    async def close(self) -> None:
        """Call it once the response is over. If the wait is not, the client has hung up."""
        hung_up = not (self._watching.done() or self._staying.done())
        self._leaving.set()
        self._watching.cancel()
        # First, or this request could take back its own mark.
        await asyncio.gather(self._watching, self._staying, return_exceptions=True)
        live = self._services.worker.live
        if not hung_up or live.closing:
            return
        try:
            state = await self._store.mark_left(self.run_id)
            await asyncio.sleep(self._grace)
            # If this process is stopping by now, the run's next holder ends it.
            if await self._store.stop_if_still(self.run_id, state) and not live.closing:
                await self._services.runs.stop(self._caller, self.run_id)
        except Refusal as refusal:
            logger.info("A run was not stopped after a hang-up.", extra={"status": refusal.status})

    async def _stay(self) -> None:
        """It is never cancelled, so that no query is cut short."""
        while True:
            await wait_at_most(BEAT_SECONDS, self._leaving)
            if self._watching.done() or self._leaving.is_set():
                return
            with suppress(DatabaseAway):
                await self._store.mark_wanted(self.run_id)
                if await self._services.accounts.logins.is_revoked(self._caller):
                    raise InvalidToken("This token was revoked while the council was at work.")

    async def _watch(self) -> Run:
        runs = self._services.runs
        while True:
            # An outage, or another worker's takeover, ends the updates and not the run.
            with suppress(DatabaseAway):
                updates = await asyncio.shield(runs.follow(self._caller, self.run_id))
                async with aclosing(updates):
                    async for batch in updates:
                        for update in batch:
                            self._note(update)
                run = await asyncio.shield(runs.get(self._caller, self.run_id))
                if run.status not in ACTIVE_STATUSES:
                    return run
            if self._services.worker.live.closing:
                with suppress(DatabaseAway):
                    await asyncio.shield(self._store.mark_owed(self.run_id))
                raise Restarting
            await asyncio.sleep(POLL_SECONDS)

    def _note(self, update: Update) -> None:
        news = (
            Run.model_validate_json(update.data) if isinstance(update, Snapshot) else update.event
        )
        lines = []
        if isinstance(news, RunQueued) or (isinstance(news, Run) and news.queue_position):
            lines = ["Waiting for a free place"]
        elif isinstance(news, Run | StagesChanged):
            lines = [stage.caption for stage in news.stages if stage.state == "active"]
        if any(line not in self._said for line in lines):
            self._said |= dict.fromkeys(lines)
            self._news.set()
