"""Starting, reading, stopping and retrying runs. The routes and the command line both use it."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import replace

from roundtable.accounts.caller import Caller
from roundtable.chats.service import Chats, Found, require_length
from roundtable.context.agendas import Agendas, Outlook, require_offered
from roundtable.context.service import Contexts, attached
from roundtable.council.agenda import Record, seat_models
from roundtable.council.deliberation import conclude, cost_in_hits, deliberate
from roundtable.errors import ChatBusy, Conflict, InvalidRequest, NotFound, Refusal
from roundtable.gateway.router import Router
from roundtable.quota.ledger import Reservation
from roundtable.quota.service import Quotas
from roundtable.runs.following import Update, follow
from roundtable.runs.log import RunLog
from roundtable.runs.runner import Runner
from roundtable.runs.store import RunLost
from roundtable.settings import Settings
from roundtable.storage.columns import new_id, now
from roundtable_schemas import limits
from roundtable_schemas.models import ModelList
from roundtable_schemas.problems import FieldError
from roundtable_schemas.runs import NewRun, Run
from roundtable_schemas.turns import Failure

STOP_WAIT_SECONDS = 5


class Runs:
    def __init__(
        self,
        settings: Settings,
        chats: Chats,
        gateway: Router,
        runner: Runner,
        quotas: Quotas,
        agendas: Agendas,
        contexts: Contexts,
    ) -> None:
        self._most_active = settings.max_active_runs_per_user
        self._quotas = quotas
        self._chats = chats
        self._gateway = gateway
        self._runner = runner
        self._agendas = agendas
        self._contexts = contexts

    async def start(
        self, caller: Caller, chat_id: str, new: NewRun, idempotency_key: str | None = None
    ) -> Run:
        # A user's run is always in a saved chat, where their limits and deletions reach it.
        async with self._chats.changing(caller, chat_id, claim=True) as found:
            try:
                repeated = await self._repeated(found, new, idempotency_key)
                return repeated or await self._start(caller, found, new, idempotency_key)
            except ChatBusy:
                # The other copy went to another process, and won.
                if repeated := await self._repeated(found, new, idempotency_key):
                    return repeated
                raise

    async def get(self, caller: Caller, run_id: str) -> Run:
        return (await self._log(await self._chats.find_by_run(caller, run_id), run_id)).run

    async def follow(
        self, caller: Caller, run_id: str, last_event_id: str | None = None
    ) -> AsyncGenerator[Update]:
        """Checks access at once, so that a refusal comes before the stream's headers."""
        found = await self._chats.find_by_run(caller, run_id)
        log = await self._log(found, run_id)
        return follow(self._runner, found.stores.runs, log, last_event_id)

    async def stop(self, caller: Caller, run_id: str) -> Run:
        found = await self._chats.find_by_run(caller, run_id)
        if job := self._runner.job(run_id):
            job.stop()
        await found.stores.runs.request_stop(run_id)
        with suppress(TimeoutError):
            async with (
                aclosing(await self.follow(caller, run_id)) as updates,
                asyncio.timeout(STOP_WAIT_SECONDS),
            ):
                async for _ in updates:
                    pass
        return (await self._log(found, run_id)).run

    async def retry(self, caller: Caller, run_id: str) -> Run:
        chat = (await self._chats.find_by_run(caller, run_id)).chat
        async with self._chats.changing(caller, chat.id, claim=True) as found:
            return await self._retry(caller, found, run_id)

    async def _retry(self, caller: Caller, found: Found, run_id: str) -> Run:
        log = await self._log(found, run_id)
        if not log.run.retryable:
            raise Conflict(
                "Only a run that has ended with at least two answers and no result can be retried.",
                code="NOT_RETRYABLE",
            )
        # A retry that fails with no output is free, so the hits alone do not bound them.
        if log.entries[-1].epoch > limits.MAX_RETRIES:
            message = f"A result can be retried {limits.MAX_RETRIES} times. Ask the question again."
            raise Conflict(message, code="NOT_RETRYABLE")
        offered, number = await self._agendas.offered(), await found.stores.runs.number(run_id)
        guest = caller.user is None
        outlook = await self._agendas.outlook(found, log.run, offered, number=number, guest=guest)
        store = found.stores.runs
        async with self._reserved(caller, hits=1) as reservation:
            await store.reopen(log.run, log.seq, most_active=self._most_active)
            job = await self._runner.start(
                store,
                run_id,
                lambda record: conclude(record, outlook.agenda, self._gateway),
                reservation,
            )
        return job.run

    async def _start(self, caller: Caller, found: Found, new: NewRun, key: str | None) -> Run:
        chat, store = found.chat, found.stores.runs
        if new.web_search or new.attachment_ids:
            caller.require_user("use search or attachments")
        require_length("question", len(new.question) + len(chat.context_note), saved=chat.saved)
        offered = await self._agendas.offered()
        models = new.models or offered.default_seats
        require_offered(models, offered)
        if chat.running:
            raise ChatBusy

        run = Run(
            id=new_id(),
            chat_id=chat.id,
            mode=chat.mode,
            question=new.question,
            rounds=new.rounds,
            web_search=new.web_search,
            attachments=await attached(found, new.attachment_ids),
            seats=seat_models(models, chat.mode),
            created_at=now(),
        )
        outlook = await self._contexts.admit(found, run, offered)
        if outlook.number > limits.MAX_RUNS_PER_CHAT:
            message = f"A chat holds at most {limits.MAX_RUNS_PER_CHAT} runs. Start a new one."
            raise Conflict(message, code="CHAT_FULL")
        if not chat.saved:
            await self._chats.make_room_for_guest()

        checked = chat.mode == "auditable" and any(outlook.agenda.checkers.values())
        hits = cost_in_hits(len(models), new.rounds, checked=checked)
        async with self._reserved(caller, hits) as reservation:
            await store.add(run, outlook.number, key, most_active=self._most_active)
            job = await self._runner.start(
                store,
                run.id,
                lambda record: self._hold(record, found, outlook, offered),
                reservation,
            )
        return job.run

    async def _repeated(self, found: Found, new: NewRun, key: str | None) -> Run | None:
        if not key or (log := await found.stores.runs.with_key(found.chat.id, key)) is None:
            return None
        run = self._runner.freshest(log).run
        seated = sorted(seat.model for seat in run.seats)
        same_seats = new.models is None or sorted(new.models) == seated
        asked = new.question, new.rounds, new.web_search, set(new.attachment_ids)
        files = {attachment.id for attachment in run.attachments}
        if not (same_seats and asked == (run.question, run.rounds, run.web_search, files)):
            error = FieldError(field="Idempotency-Key", message="was used for a different request.")
            raise InvalidRequest(error, code="IDEMPOTENCY_KEY_REUSED")
        return run

    @asynccontextmanager
    async def _reserved(self, caller: Caller, hits: int) -> AsyncIterator[Reservation]:
        """The hits come back if the block fails. Otherwise they are its job's to settle."""
        reservation = await self._quotas.reserve(caller, hits)
        try:
            yield reservation
        except Exception as error:
            await reservation.settle(0, release=True)
            if isinstance(error, RunLost):
                raise NotFound("chat") from None
            raise

    async def _log(self, found: Found, run_id: str) -> RunLog:
        if job := self._runner.job(run_id):
            return job.log
        if log := await found.stores.runs.get(run_id):
            return log
        raise NotFound("run")

    async def _hold(
        self, record: Record, found: Found, admitted: Outlook, offered: ModelList
    ) -> Failure | None:
        try:
            outlook = await self._contexts.make_room(found, admitted, offered)
        except Refusal as refusal:
            remedy = "Ask again, or start a new chat."
            return Failure(code=refusal.code, message=refusal.detail, remedy=remedy)
        failure = await deliberate(record, outlook.agenda, self._gateway)
        # Begun before the run ends, so that the next question finds it and waits.
        await self._contexts.tidy_after(found, replace(outlook, run=record.run))
        return failure
