"""Starting, reading, steering, stopping and retrying runs, for the routes and the commands."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, aclosing, suppress
from functools import partial

from roundtable.accounts.caller import Caller
from roundtable.chats.service import Chats, OwnedChat
from roundtable.context.agendas import Agendas, PreparedRun
from roundtable.context.service import Contexts
from roundtable.council.deliberation import hits_to_come
from roundtable.errors import ChatBusy, Conflict, InvalidRequest, NotFound, NotWaiting
from roundtable.logs import note_run
from roundtable.presets.roster import Roster
from roundtable.quota.service import Quotas
from roundtable.runs.dispatch import Dispatcher
from roundtable.runs.drafting import asks_for, drafted, require_allowed
from roundtable.settings import Settings
from roundtable.storage.columns import now
from roundtable.storage.log import RunLog
from roundtable.storage.restoring import DAMAGED
from roundtable.storage.runs import Terms
from roundtable.worker.following import Update, follow
from roundtable.worker.runner import Runner
from roundtable_schemas import limits
from roundtable_schemas.events import RunContinued, RunResumed
from roundtable_schemas.problems import FieldError
from roundtable_schemas.runs import NewRun, NewSteering, Run, Steering

STOP_WAIT_SECONDS = 5
JOB_WAIT_SECONDS = 0.25


class Runs:
    def __init__(
        self,
        settings: Settings,
        chats: Chats,
        dispatcher: Dispatcher,
        runner: Runner,
        quotas: Quotas,
        agendas: Agendas,
        contexts: Contexts,
        roster: Roster,
    ) -> None:
        self._most_active = settings.max_active_runs_per_user
        self._quotas = quotas
        self._chats = chats
        self._dispatcher = dispatcher
        self._runner = runner
        self._agendas = agendas
        self._contexts = contexts
        self._roster = roster

    async def start(
        self, caller: Caller, chat_id: str, new: NewRun, idempotency_key: str | None = None
    ) -> Run:
        # A user's run is always in a saved chat, where their limits and deletions reach it.
        async with self._chats.changing(caller, chat_id, save=True) as owned:
            try:
                repeated = await self._repeated(owned, new, idempotency_key)
                return repeated or await self._start(caller, owned, new, idempotency_key)
            except ChatBusy:
                # The other copy went to another process, and won.
                if repeated := await self._repeated(owned, new, idempotency_key):
                    return repeated
                raise

    async def get(self, caller: Caller, run_id: str) -> Run:
        return (await self._log(await self._chats.find_by_run(caller, run_id), run_id)).run

    async def follow(
        self, caller: Caller, run_id: str, last_event_id: str | None = None
    ) -> AsyncGenerator[Sequence[Update]]:
        """Checks access at once, so that a refusal comes before the stream's headers."""
        owned = await self._chats.find_by_run(caller, run_id)
        log = await self._log(owned, run_id)
        return follow(self._runner, owned.stores.runs, log, last_event_id)

    async def stop(self, caller: Caller, run_id: str) -> Run:
        owned = await self._chats.find_by_run(caller, run_id)
        await self._dispatcher.stop(owned.stores.runs, run_id)
        with suppress(TimeoutError):
            async with (
                aclosing(await self.follow(caller, run_id)) as updates,
                asyncio.timeout(STOP_WAIT_SECONDS),
            ):
                async for _ in updates:
                    pass
        return (await self._log(owned, run_id)).run

    async def retry(self, caller: Caller, run_id: str) -> Run:
        chat = (await self._chats.find_by_run(caller, run_id)).chat
        async with self._chats.changing(caller, chat.id, save=True) as owned:
            return await self._retry(caller, owned, run_id)

    async def steer(self, caller: Caller, run_id: str, new: NewSteering) -> Run:
        """End a pause."""
        chat = (await self._chats.find_by_run(caller, run_id)).chat
        async with self._chats.changing(caller, chat.id, save=True) as owned:
            return await self._steer(caller, owned, run_id, new)

    async def _steer(self, caller: Caller, owned: OwnedChat, run_id: str, new: NewSteering) -> Run:
        # A copy, because a job that is stopping the run would change its own under our hands.
        log = (await self._log(owned, run_id)).copy()
        if log.damaged and log.active:
            # It cannot go on, and only a job can end it.
            return await self.stop(caller, run_id)
        after_round = len(log.run.steering)
        if log.run.status != "waiting" or new.after_round not in (None, after_round):
            raise NotWaiting
        steering = Steering(
            after_round=after_round,
            to_result=new.to_result,
            note=new.note.strip(),
            author=(caller.user.email or "the owner") if caller.user else "a guest",
            created_at=now(),
        )
        steered = log.run.model_copy(update={"steering": [*log.run.steering, steering]})
        prepared = await self._contexts.admit_steering(caller, owned, steered)
        await self._runner.done_with(run_id)
        reopen = partial(owned.stores.runs.reopen, log, RunContinued(steering=steering))
        await self._activate(caller, owned, run_id, _hits(prepared), reopen)
        return (await self._log(owned, run_id)).run

    async def _retry(self, caller: Caller, owned: OwnedChat, run_id: str) -> Run:
        log = await self._log(owned, run_id)
        # A retry that fails with no output is free, so the hits alone do not bound them.
        if log.retries > limits.MAX_RETRIES:
            message = f"A result can be retried {limits.MAX_RETRIES} times. Ask the question again."
            raise Conflict(message, code="NOT_RETRYABLE")
        if log.damaged:
            raise Conflict(f"{DAMAGED.message} {DAMAGED.remedy}", code="NOT_RETRYABLE")
        if not log.run.retryable:
            raise Conflict(
                "Only a run that has ended with at least two answers and no result can be retried.",
                code="NOT_RETRYABLE",
            )
        await self._agendas.offered(to_operator=caller.is_operator)
        await self._runner.done_with(run_id)
        reopen = partial(owned.stores.runs.reopen, log, RunResumed())
        await self._activate(caller, owned, run_id, 1, reopen)
        return (await self._log(owned, run_id)).run

    async def _start(self, caller: Caller, owned: OwnedChat, new: NewRun, key: str | None) -> Run:
        chat = owned.chat
        require_allowed(caller, owned, new)
        offered = await self._agendas.offered(to_operator=caller.is_operator)
        run = await drafted(caller, owned, new, self._roster, offered)
        if chat.running:
            raise ChatBusy
        prepared = await self._contexts.admit(owned, run, offered)
        if prepared.number > limits.MAX_RUNS_PER_CHAT:
            message = f"A chat holds at most {limits.MAX_RUNS_PER_CHAT} runs. Start a new one."
            raise Conflict(message, code="CHAT_FULL")
        if not chat.saved:
            await self._chats.make_room_for_guest()

        add = partial(owned.stores.runs.add, run, prepared.number, key)
        await self._activate(caller, owned, run.id, _hits(prepared), add, is_new=True)
        job = self._runner.job(run.id)
        return job.run if job else run

    async def _repeated(self, owned: OwnedChat, new: NewRun, key: str | None) -> Run | None:
        if not key or (log := await owned.stores.runs.with_key(owned.chat.id, key)) is None:
            return None
        run = self._runner.freshest(log.run)
        if not asks_for(new, run, self._roster):
            error = FieldError(field="Idempotency-Key", message="was used for a different request.")
            raise InvalidRequest(error, code="IDEMPOTENCY_KEY_REUSED")
        return run

    async def _activate(
        self,
        caller: Caller,
        owned: OwnedChat,
        run_id: str,
        hits: int,
        write: Callable[[Terms], Awaitable[int]],
        *,
        is_new: bool = False,
    ) -> None:
        """Once `write` has made the run active, the hits are its job's to settle."""
        store, admission = owned.stores.runs, self._runner.admission
        async with AsyncExitStack() as on_failure:
            admission.expect(run_id)
            on_failure.callback(admission.forget, run_id)
            reservation = await self._quotas.reserve(caller, hits, is_new=is_new)
            on_failure.push_async_callback(reservation.settle, 0, release=True)
            epoch = await write(Terms(self._most_active, reservation.id))
            on_failure.pop_all()
        note_run(run_id, saved=store.is_saved)
        await self._dispatcher.dispatch(store, run_id, epoch)
        # The reply can then say where the run stands, and its reader finds it in memory.
        await self._runner.arrival(run_id, JOB_WAIT_SECONDS)

    async def _log(self, owned: OwnedChat, run_id: str) -> RunLog:
        if job := self._runner.job(run_id):
            return job.log
        if log := await owned.stores.runs.get(run_id):
            return log
        raise NotFound("run")


def _hits(prepared: PreparedRun) -> int:
    checked = prepared.run.mode == "auditable" and any(prepared.agenda.checkers.values())
    return hits_to_come(prepared.run, checked=checked)
