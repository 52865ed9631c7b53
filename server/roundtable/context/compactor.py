"""Carries out compactions. One belongs to the server, not to the request that began it."""

import asyncio
import logging

from roundtable.calls import CallFailed, Gateway
from roundtable.context.agendas import PreparedRun
from roundtable.context.metered import MeteredGateway
from roundtable.council.budget import Budget
from roundtable.council.summarising import summarise
from roundtable.errors import Conflict, Refusal, UpstreamFailed
from roundtable.storage.columns import now
from roundtable.storage.compactions import CompactionStore
from roundtable.storage.stores import Stores
from roundtable_schemas.context import Compaction

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 0.5
POLL_SECONDS = 0.1

Outcome = asyncio.Task[Refusal | None]


class Compactor:
    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self._tasks: set[Outcome] = set()
        self._closing = asyncio.Event()

    async def begin(self, stores: Stores, prepared: PreparedRun, runs: int) -> Outcome | None:
        """Fold the oldest `runs` whole runs. None if the chat is being compacted already."""
        chat_id = prepared.run.chat_id
        if (id_ := await stores.compactions.begin(chat_id, prepared.folded + runs)) is None:
            return None
        task = asyncio.create_task(self._carry_out(stores, id_, prepared, runs))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def wait(self, store: CompactionStore, chat_id: str) -> None:
        # Polled, because it may be another process that compacts.
        while await asyncio.shield(store.is_under_way(chat_id)):  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECONDS)

    async def aclose(self) -> None:
        self._closing.set()
        await asyncio.gather(*self._tasks)

    async def _carry_out(
        self, stores: Stores, id_: str, prepared: PreparedRun, runs: int
    ) -> Refusal | None:
        store = stores.compactions
        try:
            finished = await self._supervise(stores, id_, prepared, runs)
            # First, or the calls of a compaction that has just ended could be added as past usage.
            await stores.usage.flush()
            if finished and await store.renew(id_, finished):
                return None
            message = "The compaction was stopped, and nothing has changed."
            refusal: Refusal = Conflict(message, code="COMPACTION_STOPPED")
        except CallFailed as error:
            refusal = _failed(f"{error.failure.message} Try again, or start a new chat.")
            logger.warning("A compaction failed with %s. %s", error.failure.code, error.fix)
        except Exception:
            logger.exception("A compaction crashed.")
            # Its row stays, and is ignored once its heartbeat is old.
            return _failed("The server hit an error. Try again.")
        await store.abandon(id=id_)
        return refusal

    async def _supervise(
        self, stores: Stores, id_: str, prepared: PreparedRun, runs: int
    ) -> Compaction | None:
        owner_id = await stores.runs.owner_id(prepared.run.chat_id)
        gateway = MeteredGateway(self._gateway, stores.usage, id_, owner_id)
        folded = prepared.agenda.earlier[:runs]
        budget = Budget(prepared.run, prepared.agenda)
        writing = asyncio.create_task(summarise(prepared.agenda, folded, budget, gateway))
        try:
            while not (await asyncio.wait([writing], timeout=HEARTBEAT_SECONDS))[0]:
                if self._closing.is_set() or not await stores.compactions.renew(id_):
                    return None
        finally:
            writing.cancel()
            await asyncio.wait([writing])
        summary = writing.result()
        later = [*prepared.agenda.earlier[runs:], prepared.run]
        kept = {each.sha256 for run in later for each in run.attachments}
        names = [each.name for run in folded for each in run.attachments if each.sha256 not in kept]
        names = [*prepared.compaction.files, *names] if prepared.compaction else names
        return Compaction(
            runs=prepared.folded + runs,
            summary=summary.text,
            files=list(dict.fromkeys(names)),
            model=summary.model,
            usage=summary.usage,
            created_at=now(),
        )


def _failed(why: str) -> Refusal:
    message = f"The chat could not be compacted, and nothing has changed. {why}"
    return UpstreamFailed(message, code="COMPACTION_FAILED")
