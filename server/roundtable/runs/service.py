"""Starting, reading, steering, stopping and retrying runs, for the routes and the commands."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from dataclasses import dataclass

from roundtable.accounts.caller import Caller
from roundtable.changes.service import Changes
from roundtable.chats.service import Chats, OwnedChat
from roundtable.context.agendas import Agendas, PreparedRun
from roundtable.context.estimating import hits_of
from roundtable.context.service import Contexts
from roundtable.errors import ChatBusy, Conflict, InvalidRequest, NotFound
from roundtable.logs import note_run
from roundtable.presets.roster import Roster
from roundtable.projects.service import Projects
from roundtable.protocols.registry import PROTOCOLS
from roundtable.protocols.stages import stages_of
from roundtable.quota.rates import ESTIMATES, Rates
from roundtable.quota.service import Quotas
from roundtable.reducer import applied
from roundtable.runs.drafting import asks_for, drafted, require_allowed
from roundtable.runs.gates import steering_at
from roundtable.settings import Settings
from roundtable.storage.decisions import DecisionStore
from roundtable.storage.log import RunLog
from roundtable.storage.restoring import DAMAGED
from roundtable.storage.runs import Activation
from roundtable.worker.following import Update, follow
from roundtable.worker.live import wait_at_most
from roundtable.worker.worker import Worker
from roundtable_schemas import limits
from roundtable_schemas.estimates import Estimate, NewEstimate
from roundtable_schemas.events import RunContinued, RunResumed
from roundtable_schemas.problems import FieldError
from roundtable_schemas.runs import GateAnswer, NewRun, NewSteering, Run

STOP_WAIT_SECONDS = 5
JOB_WAIT_SECONDS = 0.25


@dataclass
class Runs:
    _settings: Settings
    _chats: Chats
    _worker: Worker
    _quotas: Quotas
    _rates: Rates
    _agendas: Agendas
    _contexts: Contexts
    _roster: Roster
    _decisions: DecisionStore
    _projects: Projects
    _changes: Changes

    async def start(
        self, caller: Caller, chat_id: str, new: NewRun, idempotency_key: str | None = None
    ) -> Run:
        # A user's run is always in a saved chat, where their limits and deletions reach it.
        async with self._chats.changing(caller, chat_id, save=True) as owned:
            if repeated := await self._repeated(owned, new, idempotency_key):
                return repeated
            try:
                prepared = await self._admit(caller, owned, new)
                run = await self._add(caller, owned, prepared, idempotency_key)
            except ChatBusy:
                # A repeat of this request may have reached another process first.
                if repeated := await self._repeated(owned, new, idempotency_key):
                    return repeated
                raise
            if not owned.stores.is_queued:
                self._worker.take_up(owned.stores, run.id)
            return await self._once_begun(run)

    async def start_as(
        self, caller: Caller, chat_id: str, new: NewRun, key: str, number: int
    ) -> Run:
        """Only as the chat's run `number`, for a caller that has checked the runs before it."""
        async with self._chats.changing(caller, chat_id, save=True) as owned:
            if (prepared := await self._admit(caller, owned, new)).number != number:
                raise ChatBusy
            run = await self._add(caller, owned, prepared, key)
            if not owned.stores.is_queued:
                self._worker.take_up(owned.stores, run.id)
            return await self._once_begun(run)

    async def estimate(self, caller: Caller, new: NewEstimate) -> Estimate:
        self._quotas.require_access(caller)
        self._rates.count(ESTIMATES, caller.spender)
        owned = None if new.chat_id is None else await self._chats.find(caller, new.chat_id)
        mode = owned.chat.mode if owned else new.mode or "regular"
        if new.mode not in (None, mode):
            raise InvalidRequest(FieldError(field="mode", message=f"is {mode} in this chat."))
        require_allowed(caller, owned, new)
        offered = await self._agendas.offered(caller.audience)
        run = await drafted(caller, owned, mode, new, self._roster, self._decisions, offered)
        return await self._contexts.estimate(caller, owned, run, offered)

    async def get(self, caller: Caller, run_id: str) -> Run:
        return (await self._log(await self._chats.find_by_run(caller, run_id), run_id)).run

    async def follow(
        self, caller: Caller, run_id: str, last_event_id: str | None = None
    ) -> AsyncGenerator[Sequence[Update]]:
        """Checks access at once, so that a refusal comes before the stream's headers."""
        owned = await self._chats.find_by_run(caller, run_id)
        log = await self._log(owned, run_id)
        return follow(self._worker.live, self._worker.watcher, owned.stores, log, last_event_id)

    async def stop(self, caller: Caller, run_id: str) -> Run:
        owned = await self._chats.find_by_run(caller, run_id)
        change = (await self._log(owned, run_id)).run.change
        # Its branch may exist by now, and then the run must live to say so.
        if not (change and change.commit):
            await self._worker.stop(owned.stores, run_id)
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

    async def answer(self, caller: Caller, run_id: str, new: GateAnswer | NewSteering) -> Run:
        """Answer the gate at which the run waits."""
        chat = (await self._chats.find_by_run(caller, run_id)).chat
        async with self._chats.changing(caller, chat.id, save=True) as owned:
            return await self._steer(caller, owned, run_id, new)

    async def _steer(
        self, caller: Caller, owned: OwnedChat, run_id: str, new: GateAnswer | NewSteering
    ) -> Run:
        # A copy, because a job that is stopping the run could change the original meanwhile.
        log = (await self._log(owned, run_id)).copy()
        if log.damaged and log.active:
            # It cannot go on, and only a job can end it.
            return await self.stop(caller, run_id)
        event = RunContinued(steering=steering_at(log.run.gate, new, caller, log.run.steering))
        if log.run.change:
            self._changes.repository_for(caller, log.run.project)
            hits = PROTOCOLS[log.run.protocol].bounds(applied(log.run, event)).hits
            return await self._reopen(caller, owned, log, event, hits)
        prepared = await self._contexts.admit_steering(caller, owned, applied(log.run, event))
        return await self._reopen(caller, owned, log, event, hits_of(prepared))

    async def _retry(self, caller: Caller, owned: OwnedChat, run_id: str) -> Run:
        log = await self._log(owned, run_id)
        # A retry that fails with no output is free, so the hits alone do not bound them.
        if log.run.retries >= limits.MAX_RETRIES and not log.active:
            message = f"A result can be retried {limits.MAX_RETRIES} times. Ask the question again."
            raise Conflict(message, code="NOT_RETRYABLE")
        if log.damaged:
            raise Conflict(f"{DAMAGED.message} {DAMAGED.remedy}", code="NOT_RETRYABLE")
        if not log.run.retryable:
            raise Conflict(
                "Only a run that has ended with at least two answers and no result can be retried.",
                code="NOT_RETRYABLE",
            )
        await self._agendas.offered(caller.audience)
        hits = PROTOCOLS[log.run.protocol].bounds(applied(log.run, RunResumed())).hits
        return await self._reopen(caller, owned, log, RunResumed(), hits)

    async def _reopen(
        self,
        caller: Caller,
        owned: OwnedChat,
        log: RunLog,
        event: RunContinued | RunResumed,
        hits: int,
    ) -> Run:
        await self._worker.done_with(run_id := log.run.id)
        # With no turns yet, there is no conclusion to which a guest could be told to go.
        is_new = not log.run.turns
        async with self._activating(caller, owned, run_id, hits, is_new=is_new) as activation:
            await owned.stores.runs.reopen(log, event, activation)
        if not owned.stores.is_queued:
            self._worker.take_up(owned.stores, run_id)
        await self._await_job(run_id)
        return (await self._log(owned, run_id)).run

    async def _admit(self, caller: Caller, owned: OwnedChat, new: NewRun) -> PreparedRun:
        chat = owned.chat
        require_allowed(caller, owned, new)
        offered = await self._agendas.offered(caller.audience)
        run = await drafted(caller, owned, chat.mode, new, self._roster, self._decisions, offered)
        if chat.running:
            raise ChatBusy
        if run.change:
            await self._changes.begin(caller, owned, run, new.patch)
        else:
            run.project = await self._projects.for_run(caller, owned)
        prepared = await self._contexts.admit(owned, run, offered)
        if prepared.number > limits.MAX_RUNS_PER_CHAT:
            message = f"A chat holds at most {limits.MAX_RUNS_PER_CHAT} runs. Start a new one."
            raise Conflict(message, code="CHAT_FULL")
        if not chat.saved:
            await self._chats.make_room_for_guest()
        return prepared

    async def _add(
        self, caller: Caller, owned: OwnedChat, prepared: PreparedRun, key: str | None
    ) -> Run:
        run, hits = prepared.run, hits_of(prepared)
        async with self._activating(caller, owned, run.id, hits, is_new=True) as activation:
            await owned.stores.runs.add(run, prepared.number, key, activation)
        return run

    async def _once_begun(self, run: Run) -> Run:
        await self._await_job(run.id)
        run.stages = stages_of(run)
        return self._worker.live.freshest(run)

    async def _repeated(self, owned: OwnedChat, new: NewRun, key: str | None) -> Run | None:
        if not key or (log := await owned.stores.runs.with_key(owned.chat.id, key)) is None:
            return None
        run = self._worker.live.freshest(log.run)
        if not asks_for(new, run, self._roster):
            error = FieldError(field="Idempotency-Key", message="was used for a different request.")
            raise InvalidRequest(error, code="IDEMPOTENCY_KEY_REUSED")
        return run

    @asynccontextmanager
    async def _activating(
        self, caller: Caller, owned: OwnedChat, run_id: str, hits: int, *, is_new: bool
    ) -> AsyncIterator[Activation]:
        """Reserves hits and a place. Once the block has made the run active, its job has them."""
        settings = self._settings
        async with AsyncExitStack() as on_failure:
            if not owned.stores.is_queued:
                self._worker.admission.expect(run_id)
                on_failure.callback(self._worker.admission.forget, run_id)
            reservation = await self._quotas.reserve(caller, hits, is_new=is_new)
            on_failure.push_async_callback(reservation.settle, 0, release=True)
            yield Activation(
                reservation.id, settings.max_active_runs_per_user, settings.max_queued_runs
            )
            on_failure.pop_all()
        note_run(run_id, saved=owned.chat.saved)

    async def _await_job(self, run_id: str) -> None:
        """The reply can then say where the run stands, and its reader finds it in memory."""
        if run_id not in self._worker.live.jobs:
            await wait_at_most(JOB_WAIT_SECONDS, self._worker.live.signal(run_id))

    async def _log(self, owned: OwnedChat, run_id: str) -> RunLog:
        if job := self._worker.live.jobs.get(run_id):
            return job.log
        if log := await owned.stores.runs.get(run_id):
            return log
        raise NotFound("run")
