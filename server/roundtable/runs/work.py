"""What a job does. All of it comes from the store, so any process can take up any run."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

from roundtable.accounts.service import Accounts
from roundtable.changes.service import Changes
from roundtable.chats.service import OwnedChat
from roundtable.context.agendas import Agendas, PreparedRun
from roundtable.context.service import Contexts
from roundtable.council.agenda import Agenda
from roundtable.council.engine import advance
from roundtable.council.metering import announce
from roundtable.council.prompting import Prompts
from roundtable.errors import DatabaseAway, NotFound, OperatorsOnly, Refusal
from roundtable.gateway.router import Router
from roundtable.protocols.registry import PROTOCOLS
from roundtable.protocols.steps import ORGANIZER, Done, Step
from roundtable.storage.writer import RunLost
from roundtable.worker.job import Job
from roundtable.worker.patience import TRY_AGAIN_SECONDS, patiently
from roundtable_schemas.models import ModelList
from roundtable_schemas.runs import Gate
from roundtable_schemas.turns import Failure

WAIT_FOR_A_PROVIDER_SECONDS = 30.0


@dataclass
class Councils:
    _gateway: Router
    _agendas: Agendas
    _contexts: Contexts
    _accounts: Accounts
    _changes: Changes

    async def hold(self, job: Job) -> Gate | Done:
        await job.wait_for_room()
        if isinstance(steps := PROTOCOLS[job.run.protocol].next(job.run), Gate | Done):
            return steps
        try:
            if job.run.change:
                return await self._change(job, steps)
            owned, prepared, prompts = await self._prepared(job, await self._offered(job, steps))
        except NotFound:
            raise RunLost from None
        except Refusal as refusal:
            remedy = "Ask again, or start a new chat."
            return Done(Failure(code=refusal.code, message=refusal.detail, remedy=remedy))
        halt = await advance(job, prepared.agenda, self._gateway, prompts)
        if isinstance(halt, Done) and not job.run.retries:
            # Begun before the run ends, so that the next question finds it and waits.
            await self._contexts.tidy_after(owned, replace(prepared, run=job.run))
        return halt

    async def _change(self, job: Job, steps: Sequence[Step]) -> Gate | Done:
        async def prepare() -> Agenda:
            return (await self._prepared(job, await self._offered(job, steps)))[1].agenda

        # This finds out whether the owner is still an operator.
        await patiently(lambda: self._owned(job))
        return await self._changes.advance(job, prepare)

    async def _offered(self, job: Job, steps: Sequence[Step]) -> ModelList:
        """A process that has just started may not have the run's models yet."""
        seats_speak = any(step.actor != ORGANIZER for step in steps)
        seated = {seat.model for seat in job.run.seats if seats_speak}
        patience = WAIT_FOR_A_PROVIDER_SECONDS
        while patience > 0:
            offered = await self._gateway.models()
            if offered.organizers and seated <= {model.id for model in offered.models}:
                return offered
            loading = any(download.stage != "ready" for download in offered.downloads)
            patience -= 0 if loading or offered.status == "preparing" else TRY_AGAIN_SECONDS
            await asyncio.sleep(TRY_AGAIN_SECONDS)
        return await self._agendas.offered("user")

    async def _prepared(
        self, job: Job, offered: ModelList
    ) -> tuple[OwnedChat, PreparedRun, Prompts | None]:
        """The prompts are those built to check that the run fits, or None if there are none."""
        while True:
            stores = job.stores
            try:
                gathering = self._gathered(job, offered)
                # Stop must not cut a query short. But a shield costs three turns of the loop.
                owned, offered, prepared = await (
                    gathering if _waits_for_no_query(job) else asyncio.shield(gathering)
                )
                if job.run.turns or not (
                    gauge := await self._contexts.make_room(owned, prepared, offered)
                ):
                    return owned, prepared, None
                kept = {file.id for file in gauge.prepared.agenda.files}
                if gone := ", ".join(f.name for f in prepared.agenda.files if f.id not in kept):
                    message = f"To make room, the seats were not shown {gone}."
                    announce(job, "FILES_FOLDED", f"{message} They can search all but images.")
                return owned, gauge.prepared, gauge.prompts
            except DatabaseAway:
                await asyncio.sleep(TRY_AGAIN_SECONDS)
            except NotFound:
                # A guest's chat may have been saved while its runs were read.
                if stores is job.stores:
                    raise

    async def _owned(self, job: Job) -> OwnedChat:
        run, stores = job.run, job.stores
        if (found := await stores.chats.with_owner(run.chat_id)) is None:
            if stores is job.stores:
                raise NotFound("chat")
            # It was a guest's chat, and has just been saved.
            return await self._owned(job)
        chat, owner = found
        job.for_operator = owner is not None and self._accounts.is_operator(owner)
        return OwnedChat(chat, stores)

    async def _allowed(self, job: Job, offered: ModelList) -> ModelList:
        """The owner may have been an operator only when the run was asked for."""
        agents = {model.id for model in offered.models if model.agent}
        if job.for_operator or not agents:
            return offered
        if any(seat.model in agents for seat in job.run.seats):
            raise OperatorsOnly("Only an operator can seat a coding agent.")
        return await self._agendas.offered("user")

    async def _gathered(
        self, job: Job, offered: ModelList
    ) -> tuple[OwnedChat, ModelList, PreparedRun]:
        owned = await self._owned(job)
        offered = await self._allowed(job, offered)
        run, chat, stores = job.run, owned.chat, owned.stores
        prepared = await self._agendas.prepare(
            owned, run, offered, number=job.number, guest=not chat.saved
        )
        if len(run.calls) > job.attempt.first_call:
            job.attempt.remember(run, await stores.traces.read(run.chat_id, run.id))
        return owned, offered, prepared


def _waits_for_no_query(job: Job) -> bool:
    """A chat's plain first run needs only short queries, which SQLite runs in the event loop."""
    has_more = job.number > 1 or job.run.attachments or job.run.project or job.run.calls
    return job.stores.database.is_sqlite and not has_more
