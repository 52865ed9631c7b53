"""One job holds one run: it numbers the events of the work, saves them and settles the hits."""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import nullcontext, suppress

from roundtable.calls import Exchange
from roundtable.council.attempt import Attempt
from roundtable.errors import DatabaseAway
from roundtable.protocols.stages import stage_changes
from roundtable.protocols.steps import Done
from roundtable.reducer import applied
from roundtable.storage.columns import now
from roundtable.storage.leases import Lease
from roundtable.storage.ledger import Reservation
from roundtable.storage.log import Entry
from roundtable.storage.stores import Stores
from roundtable.storage.traces import TraceBatch
from roundtable.storage.usage import PaidCall, calls_of_run
from roundtable.storage.writer import RunLost, Save
from roundtable.worker.admission import Place
from roundtable.worker.ending import last_events
from roundtable_schemas import events
from roundtable_schemas.runs import Gate, Run
from roundtable_schemas.turns import Failure

logger = logging.getLogger(__name__)

SAVE_EVERY_SECONDS = 0.25
SAVE_PATIENCE_SECONDS = 600
"""How long a job keeps finished turns for a database that is away."""
PARTING_PATIENCE_SECONDS = 3
"""The same, once the process is stopping."""
_PAST_THE_BEAT = 0.002
DELTA_SECONDS = (0.05, 0.3)
DELTA_SECONDS_PER_RUN = 0.004
MAX_LEASES_WITHOUT_PROGRESS = 8
SHOW_POSITION_EVERY_SECONDS = 1

_ASK_AGAIN = "Finished turns are kept. Retry the result if that is offered, or ask again."
INTERRUPTED = Failure(
    code="INTERRUPTED", message="The server stopped during this run.", remedy=_ASK_AGAIN
)
_CRASHED = Failure(
    code="INTERNAL_ERROR", message="The run hit an error in the server.", remedy=_ASK_AGAIN
)
_KEEPS_CRASHING = Failure(
    code="INTERRUPTED",
    message=f"The server died under this run {MAX_LEASES_WITHOUT_PROGRESS} times in a row.",
    remedy=_ASK_AGAIN,
)


class Job:
    def __init__(
        self, stores: Stores, lease: Lease, reservation: Reservation, place: Place, *, durable: bool
    ) -> None:
        self.stores = stores
        self.log = log = lease.log
        self.number = lease.number
        self.attempt = Attempt(log.calls_settled)
        self.over = False
        self.for_operator = False
        keeps_crashing = lease.without_progress > MAX_LEASES_WITHOUT_PROGRESS
        self.goes_on = not (lease.stop or log.damaged or keeps_crashing)
        """If not, the job only ends the run."""
        reopened = lease.without_progress == 1 and log.just_reopened
        self.is_resumed = self.goes_on and bool(log.run.turns) and not reopened
        self._durable = durable
        self._place = place
        self._reservation = reservation
        self.epoch = lease.epoch
        self._stop_asked = lease.stop
        self._interrupted = False
        self._saved = len(self.log.entries)
        self._traces = TraceBatch(self.run.chat_id, self.run.id)
        self._owner_id = lease.owner_id
        self._cancelled = self._cut_short = False
        self._work: asyncio.Task[Gate | Done] | None = None
        self._saving = asyncio.Lock()
        self._wake = asyncio.Event()
        self._news = asyncio.Event()
        if self.goes_on:
            self._show_place()

    @property
    def run(self) -> Run:
        return self.log.run

    @property
    def delta_seconds(self) -> float:
        """A busy server sends text in larger pieces, since each costs the same."""
        shortest, longest = DELTA_SECONDS
        return min(max(self._place.admission.running * DELTA_SECONDS_PER_RUN, shortest), longest)

    def move_to(self, saved: Stores) -> None:
        """For a guest's chat that is saved in mid-run."""
        self.stores, self._durable = saved, True

    async def wait_for_room(self) -> None:
        while self.run.queue_position:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._place.admitted.wait(), SHOW_POSITION_EVERY_SECONDS)
            self._show_place()

    def _show_place(self) -> None:
        if not self._place.admitted.is_set():
            position = self._place.admission.line.index(self._place) + 1
            if position != self.run.queue_position:
                self.emit(events.RunQueued(position=position))
        elif not any(isinstance(entry.event, events.RunStarted) for entry in self.log.entries):
            self.emit(events.RunStarted())
        elif self.run.status == "queued" or not self.log.just_reopened:
            self.emit(events.RunResumed())
        else:
            self._publish(self._entries(stage_changes(self.run)))

    def emit(self, event: events.Event) -> None:
        self._publish(self._entries([event]))
        if isinstance(event, events.Delta):
            return
        if not isinstance(event, events.CallFinished):
            self._publish(self._entries(stage_changes(self.run)))
        if isinstance(event, events.TurnFinished | events.CallFinished):
            self._wake.set()

    def keep(self, exchange: Exchange) -> None:
        self._traces.add(len(self.run.calls), exchange)

    async def save(self) -> None:
        # Stop cancels the caller, and must not cut a transaction short.
        with self.stores.writer.hurried():
            await asyncio.shield(self._save(if_any=True))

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
        # Not the task's own `cancelling()`, which is also true while a timeout fires inside it.
        if self._work and not (self._work.done() or self._cancelled):
            self._cancelled = True
            self.attempt.goes_on_elsewhere = self._durable and not self._stop_asked
            self._work.cancel()

    async def supervise(self, work: asyncio.Task[Gate | Done] | None, *, interrupted: bool) -> None:
        """Keep saving while `work` runs. Then end the run, leave it waiting or hand it over."""
        self._work = work
        if interrupted:
            self.interrupt()
        try:
            halt = await self._save_during(work) if work else Done(_KEEPS_CRASHING)
            if self.attempt.goes_on_elsewhere:
                await self._save()
                await self.stores.leases.release(self.run.id, self.epoch)
            elif isinstance(halt, Gate):
                await self._save(events.RunWaiting(after_round=halt.after_round, gate=halt))
                # A Stop that came just before found the run at work, and left it to this job.
                if self._stop_asked:
                    await self._finish(None)
            else:
                await self._finish(halt.failure)
        except RunLost:
            logger.info("A run was deleted or taken over, so its job has ended.")
            await self._pay_if_deleted()
        except Exception:
            logger.exception("A run could not be saved. It will go on from what was.")
        finally:
            # Calls that were never saved, as when the run was lost, have been paid for too.
            self.stores.usage.add(self._paid(self.log.entries[self._saved :]))
            self.over = True
            self._tell_readers()

    async def _pay_if_deleted(self) -> None:
        """Deleting a chat must not make its calls free. A successor settles for itself."""
        with suppress(DatabaseAway):
            if await self.stores.runs.number(self.run.id) is None:
                async with self._saving:
                    await self._settle(release=True)

    async def _save_during(self, task: asyncio.Task[Gate | Done]) -> Gate | Done:
        loop = asyncio.get_running_loop()
        task.add_done_callback(lambda _: self._wake.set())
        try:
            while True:
                # All jobs wake at the same multiples of the period, so they share a commit.
                period = max(SAVE_EVERY_SECONDS, self.delta_seconds)
                beat = period - loop.time() % period
                timer = loop.call_later(beat + _PAST_THE_BEAT, self._wake.set)
                await self._wake.wait()
                timer.cancel()
                self._wake.clear()
                if task.done():
                    break
                # Even an empty save is needed: it renews the heartbeat and reads the stop flag.
                await self._save()
        finally:
            self._cancelled = True
            task.cancel()
            await asyncio.wait([task])
        if task.cancelled():
            self._cut_short = True
            return Done(INTERRUPTED)
        if isinstance(error := task.exception(), RunLost):
            raise error
        if error:
            logger.error("A run crashed.", exc_info=error)
            return Done(_CRASHED)
        return task.result()

    async def _finish(self, failure: Failure | None) -> None:
        closing, finished = last_events(
            self.log, failure, stop_asked=self._stop_asked, cut_short=self._cut_short
        )
        for event in closing:
            self.emit(event)
        # Saved before it is shown: whoever sees the end may ask the next question at once.
        with self.stores.writer.hurried():
            await self._save(finished)

    async def _save(
        self, ending: events.RunFinished | events.RunWaiting | None = None, *, if_any: bool = False
    ) -> None:
        async with self._saving:
            if if_any and self._saved == len(self.log.entries):
                return
            after = applied(self.run, ending) if ending else self.run
            # A stream closes on the ending, so the stages that it leads to go before it.
            last = self._entries([*stage_changes(after), ending]) if ending else []
            entries, status = self.log.entries[self._saved :] + last, after.status
            traces, damaged = self._traces.unsaved(), self.log.damaged
            began = time.monotonic()
            while True:
                stores = self.stores
                try:
                    await self._find_owner()
                    paid = self._paid(entries)
                    # A guest's usage goes to another database than its run.
                    with_run, apart = (paid, []) if stores.is_saved else ([], paid)
                    save = Save(self.run.id, self.epoch, entries, traces, status, damaged, with_run)
                    stop = await stores.writer.write(save)
                    stores.usage.add(apart)
                    # After the fence, so that a job which has lost its run settles nothing.
                    await self._settle(release=ending is not None)
                    break
                except RunLost:
                    if stores is self.stores:
                        raise
                except DatabaseAway:
                    patience = (
                        PARTING_PATIENCE_SECONDS if self._interrupted else SAVE_PATIENCE_SECONDS
                    )
                    if time.monotonic() - began > patience:
                        raise
                    await asyncio.sleep(SAVE_EVERY_SECONDS)
            self._saved += len(entries)
            self._traces.forget(traces)
            self._publish(last)
            if stop:
                self.stop()

    async def _find_owner(self) -> None:
        """A guest's chat gets one when it is saved in mid-run."""
        if self._owner_id is None and self.stores.is_saved:
            self._owner_id = await self.stores.runs.owner_id(self.run.chat_id)

    def _paid(self, entries: Sequence[Entry]) -> list[PaidCall]:
        return calls_of_run(self.run.id, entries, self._owner_id, now())

    async def _settle(self, *, release: bool) -> None:
        if self._reservation.id is None:
            return
        if self._reservation.lapsed and not self._durable:
            # Its hits may have gone to another run meanwhile.
            self.interrupt()
        # The ledger's outage must not keep a guest's turns from their own store.
        with nullcontext() if self.stores.is_saved else suppress(DatabaseAway):
            await self._reservation.settle(self.attempt.hits(self.run), release=release)

    def _entries(self, new: Sequence[events.Event]) -> list[Entry]:
        numbered = enumerate(new, self.log.seq + 1)
        return [Entry(self.epoch, seq, each, each.model_dump_json()) for seq, each in numbered]

    def _publish(self, entries: Sequence[Entry]) -> None:
        for entry in entries:
            self.log.append(entry)
            self._tell_readers()

    def _tell_readers(self) -> None:
        self._news.set()
        self._news.clear()
