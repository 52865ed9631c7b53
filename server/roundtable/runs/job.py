"""One job holds one run: it does the work, numbers the events and saves them."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, Literal

from asyncpg import PostgresError
from sqlalchemy.exc import SQLAlchemyError

from roundtable.calls import Exchange
from roundtable.council.agenda import Record
from roundtable.council.deliberation import has_quorum
from roundtable.quota.ledger import Reservation
from roundtable.runs.log import Entry
from roundtable.runs.store import Claim, RunLost, RunStore
from roundtable.runs.traces import TraceBatch
from roundtable.storage.columns import now
from roundtable_schemas.events import Event, RunFinished, TurnFinished
from roundtable_schemas.runs import Run
from roundtable_schemas.turns import Failure, Turn

logger = logging.getLogger(__name__)

SAVE_EVERY_SECONDS = 0.25
SAVE_PATIENCE_SECONDS = 20
"""How long a database may be away before the job gives the run up."""

Work = Callable[[Record], Coroutine[Any, Any, Failure | None]]

_DATABASE_AWAY = (SQLAlchemyError, PostgresError, OSError)
_ASK_AGAIN = "Finished turns are kept. Retry the result if that is offered, or ask again."
INTERRUPTED = Failure(
    code="INTERRUPTED", message="The server stopped during this run.", remedy=_ASK_AGAIN
)
_CRASHED = Failure(
    code="INTERNAL_ERROR", message="The run hit an error in the server.", remedy=_ASK_AGAIN
)


class Job:
    def __init__(
        self, store: RunStore, claim: Claim, reservation: Reservation | None = None
    ) -> None:
        self.log = claim.log
        self.over = False
        self.store = store
        """Replaced when a guest's chat is claimed in mid-run."""
        self._reservation = reservation
        self._calls_before = len(claim.log.run.calls)
        self._epoch = claim.epoch
        self._stop_asked = claim.stop
        self._interrupted = False
        self._saved = len(self.log.entries)
        self._traces = TraceBatch(self.run.chat_id, self.run.id)
        self._cut_short = False
        self._saving = asyncio.Lock()
        self._wake = asyncio.Event()
        self._news = asyncio.Event()

    @property
    def run(self) -> Run:
        return self.log.run

    def emit(self, event: Event) -> None:
        self._publish(self._entry(event))
        if isinstance(event, TurnFinished):
            self._wake.set()

    def keep(self, exchange: Exchange) -> None:
        self._traces.add(len(self.run.calls), exchange)

    async def save(self) -> None:
        # Stop cancels the caller, and must not cut a transaction short.
        await asyncio.shield(self._save())

    async def news(self) -> None:
        """Return when there is a new event, or the job is over."""
        await self._news.wait()

    def stop(self) -> None:
        self._stop_asked = True
        self._wake.set()

    def interrupt(self) -> None:
        self._interrupted = True
        self._wake.set()

    async def carry_out(self, work: Work | None) -> None:
        """Do `work` and end the run. With none, only end it: its last job has died."""
        try:
            await self._finish(await self._supervise(work) if work else INTERRUPTED)
        except RunLost:
            logger.info("A run was deleted or taken over, so its job has ended.")
        except Exception:
            logger.exception("A run could not be saved. It will be closed from what was.")
        finally:
            self.over = True
            self._news.set()
        # Deleting a chat must not make its calls free.
        with suppress(*_DATABASE_AWAY):
            async with self._saving:
                await self._settle(release=True)

    async def _supervise(self, work: Work) -> Failure | None:
        if self._stop_asked:
            return None
        task = asyncio.create_task(work(self))
        task.add_done_callback(lambda _: self._wake.set())
        try:
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(SAVE_EVERY_SECONDS):
                        await self._wake.wait()
                self._wake.clear()
                if task.done() or self._stop_asked or self._interrupted:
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
        run = self.run
        for turn in [turn for turn in run.turns if turn.status == "streaming"]:
            self.emit(TurnFinished(turn_id=turn.id, turn=_stopped(turn)))
        has_result = run.conclusion is not None or run.brief is not None
        # A brief outlives a Stop during its support check.
        stopped = self._stop_asked and (self._cut_short or not has_result)
        status: Literal["completed", "stopped", "failed"] = (
            "stopped" if stopped else "completed" if has_result else "failed"
        )
        ending = RunFinished(
            status=status,
            finished_at=now(),
            error=failure if status == "failed" else None,
            retryable=not has_result and has_quorum(run),
            conclusion_draft=run.conclusion_draft,
        )
        # Saved before it is shown: whoever sees the end may ask the next question at once.
        await self._save(ending)

    async def _save(self, ending: RunFinished | None = None) -> None:
        async with self._saving:
            last = [self._entry(ending)] if ending else []
            entries = self.log.entries[self._saved :] + last
            traces = self._traces.unsaved()
            status = ending.status if ending else self.run.status
            give_up_at = time.monotonic() + SAVE_PATIENCE_SECONDS
            while True:
                try:
                    await self._settle(release=ending is not None)
                    stop = await (store := self.store).append(
                        self.run.id, self._epoch, entries, traces, status
                    )
                    break
                except RunLost:
                    if store is self.store:
                        raise
                except _DATABASE_AWAY:
                    if time.monotonic() > give_up_at:
                        raise
                    await asyncio.sleep(SAVE_EVERY_SECONDS)
            self._saved += len(entries)
            self._traces.forget(traces)
            for entry in last:
                self._publish(entry)
            if stop:
                self.stop()

    async def _settle(self, *, release: bool) -> None:
        if not self._reservation:
            return
        if self._reservation.lapsed:
            # Its hits may have gone to another run meanwhile.
            self.interrupt()
        calls = self.run.calls[self._calls_before :]
        # Calls under way count as spent until they prove free, in case this process dies first.
        finished = {call.turn_id or call.purpose for call in calls}
        under_way = set() if release else self._being_called() - finished
        spent = sum(call.hit for call in calls) + len(under_way)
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
        waiting, self._news = self._news, asyncio.Event()
        waiting.set()


def _stopped(turn: Turn) -> Turn:
    cut = {"status": "failed", "error": "The run ended first."}
    searches = [s.model_copy(update=cut) if s.status == "searching" else s for s in turn.searches]
    return turn.model_copy(update={"status": "stopped", "searches": searches})
