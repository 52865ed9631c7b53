"""What a job does. All of it comes from the store, so any process can take up any run."""

import asyncio
from dataclasses import replace

from roundtable.accounts.service import Accounts
from roundtable.chats.service import OwnedChat
from roundtable.context.agendas import Agendas, PreparedRun
from roundtable.context.service import Contexts
from roundtable.council.deliberation import Halt, conclude, deliberate, only_result_is_left
from roundtable.council.metering import announce
from roundtable.errors import DatabaseAway, NotFound, Refusal
from roundtable.gateway.router import Router
from roundtable.storage.stores import Stores
from roundtable.storage.writer import RunLost
from roundtable.worker.job import Job
from roundtable_schemas.events import RunWaiting
from roundtable_schemas.models import ModelList
from roundtable_schemas.turns import Failure

WAIT_FOR_A_PROVIDER_SECONDS = 30.0
TRY_AGAIN_SECONDS = 0.5


class Councils:
    def __init__(
        self, gateway: Router, agendas: Agendas, contexts: Contexts, accounts: Accounts
    ) -> None:
        self._accounts = accounts
        self._gateway = gateway
        self._agendas = agendas
        self._contexts = contexts

    async def hold(self, job: Job, homes: list[Stores]) -> Halt:
        """`homes` are the stores that the chat may be in, since a guest's can be claimed."""
        if job.run.conclusion is not None or job.run.brief is not None:
            return None
        try:
            owned, prepared = await self._prepared(job, homes, await self._offered(job))
        except NotFound:
            raise RunLost from None
        except Refusal as refusal:
            remedy = "Ask again, or start a new chat."
            return Failure(code=refusal.code, message=refusal.detail, remedy=remedy)
        if job.log.retries:
            return await conclude(job, prepared.agenda, self._gateway)
        halt = await deliberate(job, prepared.agenda, self._gateway)
        if not isinstance(halt, RunWaiting):
            # Begun before the run ends, so that the next question finds it and waits.
            await self._contexts.tidy_after(owned, replace(prepared, run=job.run))
        return halt

    async def _offered(self, job: Job) -> ModelList:
        """A process that has just started may not have the run's models yet."""
        seated = (
            set()
            if job.log.retries or only_result_is_left(job.run)
            else {seat.model for seat in job.run.seats}
        )
        patience = WAIT_FOR_A_PROVIDER_SECONDS
        while patience > 0:
            offered = await self._gateway.models()
            if offered.organizers and seated <= {model.id for model in offered.models}:
                return offered
            loading = any(download.stage != "ready" for download in offered.downloads)
            patience -= 0 if loading or offered.status == "preparing" else TRY_AGAIN_SECONDS
            await asyncio.sleep(TRY_AGAIN_SECONDS)
        return await self._agendas.offered(to_operator=False)

    async def _prepared(
        self, job: Job, homes: list[Stores], offered: ModelList
    ) -> tuple[OwnedChat, PreparedRun]:
        while True:
            try:
                # Stop must not cut a query short.
                owned, prepared = await asyncio.shield(self._gathered(job, homes, offered))
                if not job.run.turns:
                    before = prepared.agenda.files
                    prepared = await self._contexts.make_room(owned, prepared, offered)
                    kept = {file.id for file in prepared.agenda.files}
                    if gone := ", ".join(file.name for file in before if file.id not in kept):
                        message = f"To make room, the seats were not shown {gone}."
                        announce(job, "FILES_FOLDED", f"{message} Attach what they need again.")
                return owned, prepared
            except DatabaseAway:
                await asyncio.sleep(TRY_AGAIN_SECONDS)

    async def _gathered(
        self, job: Job, homes: list[Stores], offered: ModelList
    ) -> tuple[OwnedChat, PreparedRun]:
        run = job.run
        for stores in homes:
            if chat := await stores.chats.get_any(run.chat_id):
                owned = OwnedChat(chat, stores)
                if chat.saved and (owner := await stores.chats.owner(chat.id)):
                    job.for_operator = self._accounts.is_operator(owner)
                prepared = await self._agendas.prepare(
                    owned, run, offered, number=job.number, guest=not chat.saved
                )
                if len(run.calls) > job.attempt.first_call:
                    job.attempt.remember(run, await stores.traces.read(run.chat_id, run.id))
                return owned, prepared
        raise NotFound("chat")
