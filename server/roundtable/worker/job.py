"""One job holds one run: it does the work, numbers the events and saves them."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from contextlib import nullcontext, suppress
from typing import Any

from roundtable.calls import Exchange
from roundtable.council.attempt import Attempt
from roundtable.council.deliberation import Halt
from roundtable.errors import DatabaseAway
from roundtable.storage.ledger import Reservation
from roundtable.storage.log import Entry
from roundtable.storage.runs import Claim, RunStore
from roundtable.storage.traces import TraceBatch
from roundtable.storage.writer import RunLost, Save
from roundtable.worker.admission import Admission
from roundtable.worker.ending import last_events
from roundtable_schemas.events import CallFinished, Event, RunFinished, RunWaiting, TurnFinished
from roundtable_schemas.runs import Run, RunStatus
from roundtable_schemas.turns import Failure

logger = logging.getLogger(__name__)

SAVE_EVERY_SECONDS = 0.25
SAVE_PATIENCE_SECONDS = 600
"""How long a job keeps finished turns for a database that is away."""
PARTING_PATIENCE_SECONDS = 3
"""The same, once the process is stopping."""
_PAST_THE_BEAT = 0.002
DELTA_SECONDS = (0.04, 0.3)
DELTA_SECONDS_PER_RUN = 0.004

Work = Callable[["Job"], Coroutine[Any, Any, Halt]]

_ASK_AGAIN = "Finished turns are kept. Retry the result if that is offered, or ask again."
INTERRUPTED = Failure(
    code="INTERRUPTED", message="The server stopped during this run.", remedy=_ASK_AGAIN
)
_CRASHED = Failure(
    code="INTERNAL_ERROR", message="The run hit an error in the server.", remedy=_ASK_AGAIN
)


class Job:
    def __init__(
        self,
        store: RunStore,
        claim: Claim,
        reservation: Reservation,
        admission: Admission,
        *,
        durable: bool,
    ) -> None:
        self.log = claim.log
        self.over = False
        self.for_operator = False
        self.number = claim.number
        self.attempt = Attempt(claim.log.calls_settled)
        self._store = store
        self._durable = durable
        self._admission = admission
        self._reservation = reservation
        self._epoch = claim.epoch
        self._stop_asked = claim.stop
        self._interrupted = False
        self._saved = len(self.log.entries)
        self._traces = TraceBatch(self.run.chat_id, self.run.id)
        self._cut_short = False
        self._work: asyncio.Task[Halt] | None = None
        self._saving = asyncio.Lock()
        self._wake = asyncio.Event()
        self._news = asyncio.Event()

    @property
    def run(self) -> Run:
        return self.log.run

    @property
    def delta_seconds(self) -> float:
        """A busy server sends text in larger pieces, since each costs the same."""
        shortest, longest = DELTA_SECONDS
        return min(max(self._admission.running * DELTA_SECONDS_PER_RUN, shortest), longest)

    def move_to(self, saved: RunStore) -> None:
        """For a guest's chat that is claimed in mid-run."""
        self._store, self._durable = saved, True

    def emit(self, event: Event) -> None:
        self._publish(self._entry(event))
        if isinstance(event, TurnFinished | CallFinished):
            self._wake.set()

    def keep(self, exchange: Exchange) -> None:
        self._traces.add(len(self.run.calls), exchange)

    async def save(self) -> None:
        # Stop cancels the caller, and must not cut a transaction short.
        await asyncio.shield(self._save())

    async def news(self, until: float) -> None:
        """Return when there is a new event, the job is over, or the loop's clock says `until`."""
        timer = asyncio.get_running_loop().call_at(until, self._tell_readers)
        try:
            await self._news.wait()
        finally:
            timer.cancel()

    def stop(self) -> None:
        self._stop_asked = True
        self._cancel_work()

    def interrupt(self) -> None:
        """The process is stopping. A durable run is left for another to take up."""
        self._interrupted = True
        self._cancel_work()

    def _cancel_work(self) -> None:
        """At once: the supervisor may be stuck in a save, and open calls are being billed."""
        if self._work and not (self._work.done() or self._work.cancelling()):
            self.attempt.goes_on_elsewhere = self._durable and not self._stop_asked
            self._work.cancel()

    async def carry_out(self, work: Work) -> None:
        """Do `work`, and end the run, leave it waiting or hand it over."""
        try:
            halt = await self._supervise(work)
            if self.attempt.goes_on_elsewhere:
                await self._save()
                await self._store.hand_over(self.run.id, self._epoch)
            elif isinstance(halt, RunWaiting):
                await self._save(halt)
                # A Stop that came just before found the run at work, and left it to this job.
                if self._stop_asked:
                    await self._finish(None)
            else:
                await self._finish(halt)
        except RunLost:
            logger.info("A run was deleted or taken over, so its job has ended.")
            await self._pay_if_deleted()
        except Exception:
            logger.exception("A run could not be saved. It will go on from what was.")
        finally:
            self.over = True
            self._tell_readers()

    async def _pay_if_deleted(self) -> None:
        """Deleting a chat must not make its calls free. A successor settles for itself."""
        with suppress(DatabaseAway):
            if await self._store.number(self.run.id) is None:
                async with self._saving:
                    await self._settle(release=True)

    async def _supervise(self, work: Work) -> Halt:
        if self._stop_asked or self.log.damaged:
            return None
        loop = asyncio.get_running_loop()
        task = self._work = asyncio.create_task(work(self))
        if self._interrupted:
            self._cancel_work()
        task.add_done_callback(lambda _: self._wake.set())
        try:
            while True:
                # On the clock's own beat, so that all jobs' saves share a commit.
                beat = SAVE_EVERY_SECONDS - loop.time() % SAVE_EVERY_SECONDS
                timer = loop.call_later(beat + _PAST_THE_BEAT, self._wake.set)
                await self._wake.wait()
                timer.cancel()
                self._wake.clear()
                if task.done():
                    break
                # With nothing new this is the heartbeat, and how a Stop from elsewhere arrives.
                await self._save()
        finally:
            task.cancel()
            await asyncio.wait([task])
        if task.cancelled():
            self._cut_short = True
            return INTERRUPTED
        if isinstance(error := task.exception(), RunLost):
            raise error
        if error:
            logger.error("A run crashed.", exc_info=error)
            return _CRASHED
        return task.result()

    async def _finish(self, failure: Failure | None) -> None:
        closing, finished = last_events(
            self.log, failure, stop_asked=self._stop_asked, cut_short=self._cut_short
        )
        for event in closing:
            self.emit(event)
        # Saved before it is shown: whoever sees the end may ask the next question at once.
        await self._save(finished)

    async def _save(self, ending: RunFinished | RunWaiting | None = None) -> None:
        async with self._saving:
            last = [self._entry(ending)] if ending else []
            entries = self.log.entries[self._saved :] + last
            status = _status_after(ending) if ending else self.run.status
            traces = self._traces.unsaved()
            save = Save(self.run.id, self._epoch, entries, traces, status, self.log.damaged)
            began = time.monotonic()
            while True:
                store = self._store
                try:
                    stop = await store.writer.write(save)
                    # After the fence, so that a job which has lost its run settles nothing.
                    await self._settle(release=ending is not None)
                    break
                except RunLost:
                    if store is self._store:
                        raise
                except DatabaseAway:
                    patience = (
                        PARTING_PATIENCE_SECONDS if self._interrupted else SAVE_PATIENCE_SECONDS
                    )
                    if time.monotonic() - began > patience:
                        raise
                    await asyncio.sleep(SAVE_EVERY_SECONDS)
            self._saved += len(entries)
            self._traces.forget(save.traces)
            for entry in last:
                self._publish(entry)
            if stop:
                self.stop()

    async def _settle(self, *, release: bool) -> None:
        if self._reservation.id is None:
            return
        if self._reservation.lapsed and not self._durable:
            # Its hits may have gone to another run meanwhile.
            self.interrupt()
        calls = self.run.calls[self.attempt.first_call :]
        # Calls under way count as spent until they prove free, in case this process dies first.
        finished = {call.turn_id or call.purpose for call in calls}
        under_way = set() if release else self._being_called() - finished
        spent = sum(call.hit for call in calls) + len(under_way)
        # The ledger's outage must not keep a guest's turns from their own store.
        with nullcontext() if self._store.is_saved else suppress(DatabaseAway):
            await self._reservation.settle(spent, release=release)

    def _being_called(self) -> set[str]:
        """Turn IDs, or else the purpose of the call."""
        if self.run.organizer:
            return {"check" if self.run.checker else "result"}
        return {turn.id for turn in self.run.turns if turn.status == "streaming"}

    def _entry(self, event: Event) -> Entry:
        return Entry(self._epoch, self.log.seq + 1, event, event.model_dump_json())

    def _publish(self, entry: Entry) -> None:
        self.log.append(entry)
        self._tell_readers()

    def _tell_readers(self) -> None:
        self._news.set()
        self._news.clear()


def _status_after(ending: RunFinished | RunWaiting) -> RunStatus:
    return ending.status if isinstance(ending, RunFinished) else "waiting"
