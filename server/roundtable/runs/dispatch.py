"""Gets a run that has been accepted to its job."""

import asyncio
import logging
from functools import partial

from roundtable.runs.work import Councils
from roundtable.storage.ledger import Ledger
from roundtable.storage.runs import RunStore
from roundtable.storage.stores import Stores
from roundtable.worker.holders import Holder
from roundtable.worker.queue import Queue
from roundtable.worker.runner import Runner

logger = logging.getLogger(__name__)

HANDOVER_SECONDS = 8


class Dispatcher:
    """A server queues its saved runs. Guests' runs, and those of `ask`, stay in their process."""

    def __init__(
        self,
        saved: Stores,
        guests: Stores,
        holder: Holder,
        runner: Runner,
        councils: Councils,
        ledger: Ledger,
        *,
        takes_jobs: bool,
    ) -> None:
        self._saved = saved
        self._guests = guests
        self._holder = holder
        self._runner = runner
        self._councils = councils
        self._ledger = ledger
        self.queue: Queue | None = None
        if takes_jobs:
            take_up = partial(self._take_up, saved.runs)
            self.queue = Queue(saved.database, saved.runs, holder, runner, take_up)
            self.queue.open()

    async def dispatch(self, store: RunStore, run_id: str, epoch: int) -> None:
        if self.queue and store.is_saved:
            await self.queue.summon(run_id, epoch)
        else:
            self._take_up(store, run_id)

    async def stop(self, store: RunStore, run_id: str) -> None:
        """Only a job can end a run, so one is found for a run that has none."""
        if job := self._runner.job(run_id):
            job.stop()
        if (epoch := await store.request_stop(run_id)) is not None:
            await self.dispatch(store, run_id, epoch)
        elif not (self.queue or self._runner.is_on(run_id)):
            # No sweep runs here, and the run may be that of a command that was killed.
            for run in (each for each in await store.at_work() if each.id == run_id):
                gone = self._holder.is_gone(run.holder, run.heartbeat_at, run.heartbeat_at)
                if gone and await store.adopt(run):
                    self._take_up(store, run_id)

    async def take_up_stranded_guests(self) -> None:
        """Those whose job died of an error, so that their chats are not busy for ever."""
        for run in await self._guests.runs.at_work():
            self._take_up(self._guests.runs, run.id)

    async def aclose(self) -> None:
        """Take no more runs, and hand over those that are under way."""
        self._runner.closing = True
        closing = [self._runner.aclose(), *([self.queue.aclose()] if self.queue else [])]
        try:
            await asyncio.wait_for(asyncio.gather(*closing), HANDOVER_SECONDS)
        except TimeoutError:
            logger.warning("The database is not answering. Runs go on from what was saved.")
            await self._runner.abort()

    def _take_up(self, store: RunStore, run_id: str) -> asyncio.Task[None]:
        homes = [self._saved] if store.is_saved else [self._guests, self._saved]
        work = partial(self._councils.hold, homes=homes)
        return self._runner.take_up(
            store, run_id, work, self._ledger, durable=self.queue is not None and store.is_saved
        )
