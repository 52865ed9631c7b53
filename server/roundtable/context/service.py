"""The context meter, "compact now", and making room around a run."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from roundtable.accounts.caller import Caller
from roundtable.chats.service import Chats, OwnedChat
from roundtable.context.agendas import Agendas, PreparedRun, require_offered
from roundtable.context.compactor import Compactor
from roundtable.context.estimating import estimated, require_affordable
from roundtable.context.gauge import Gauge, gauge_new_run
from roundtable.council.lane import lay_out
from roundtable.council.seating import seat_models
from roundtable.errors import ChatBusy, InvalidRequest, Refusal
from roundtable.quota.rates import COMPACTIONS, Rates
from roundtable.storage.columns import now
from roundtable_schemas import limits
from roundtable_schemas.attachments import Attachment
from roundtable_schemas.context import Context
from roundtable_schemas.estimates import Estimate
from roundtable_schemas.models import ModelList
from roundtable_schemas.problems import FieldError
from roundtable_schemas.runs import Mode, Run


@dataclass(frozen=True)
class NextRun:
    """The next run, as far as it is chosen. With no models, the chat's last seats are meant."""

    models: Sequence[str] = ()
    rounds: int | None = None
    web_search: bool = False
    attachment_ids: Sequence[str] = ()


@dataclass
class Contexts:
    _chats: Chats
    _agendas: Agendas
    _compactor: Compactor
    _rates: Rates

    async def of_new_chat(self, caller: Caller, mode: Mode, next_run: NextRun) -> Context:
        prepared = await self._prepare_next(caller, None, mode, next_run)
        return Gauge(prepared, may_compact=False).context(compacting=False)

    async def of_chat(self, caller: Caller, chat_id: str, next_run: NextRun) -> Context:
        owned = await self._chats.find(caller, chat_id)
        # Asked first: one that ends meanwhile must not be reported as over with its old figures.
        compacting = await owned.stores.compactions.is_under_way(chat_id)
        prepared = await self._prepare_next(caller, owned, owned.chat.mode, next_run)
        gauge = await asyncio.to_thread(
            gauge_new_run, prepared, may_compact=caller.user is not None
        )
        return await asyncio.to_thread(gauge.context, compacting=compacting)

    async def compact(self, caller: Caller, chat_id: str, next_run: NextRun) -> Context:
        caller.require_user("compact a chat")
        async with self._chats.changing(caller, chat_id, save=True) as owned:
            if owned.chat.running:
                raise ChatBusy
            self._rates.count(COMPACTIONS, caller.spender)
            store = owned.stores.compactions
            prepared = await self._prepare_next(caller, owned, owned.chat.mode, next_run)
            runs = await asyncio.to_thread((await _gauge(prepared)).runs_to_fold_now)
            outcome = await self._compactor.begin(owned.stores, prepared, runs) if runs else None
        if outcome and (refusal := await asyncio.shield(outcome)):
            raise refusal
        await self._compactor.wait(store, chat_id)
        return await self.of_chat(caller, chat_id, next_run)

    async def stop_compacting(self, caller: Caller, chat_id: str) -> None:
        caller.require_user("compact a chat")
        owned = await self._chats.find(caller, chat_id)
        await owned.stores.compactions.abandon(chat_id=chat_id)

    async def estimate(
        self, caller: Caller, owned: OwnedChat | None, run: Run, offered: ModelList
    ) -> Estimate:
        compacting = bool(owned and await owned.stores.compactions.is_under_way(owned.chat.id))
        guest = caller.user is None
        prepared = await self._agendas.prepare(owned, run, offered, number=None, guest=guest)
        gauge = await asyncio.to_thread(gauge_new_run, prepared, may_compact=not guest)
        return await asyncio.to_thread(estimated, gauge, compacting=compacting)

    async def admit(self, owned: OwnedChat, run: Run, offered: ModelList) -> PreparedRun:
        """Refuses a next run that cannot be made to fit its window, or its cap."""
        saved = owned.chat.saved
        prepared = await self._agendas.prepare(owned, run, offered, number=None, guest=not saved)

        def admitted() -> PreparedRun:
            if not (gauge := gauge_new_run(prepared, may_compact=saved)).can_fit:
                raise gauge.refusal()
            require_affordable(gauge)
            return gauge.prepared

        return await lay_out(run, prepared.agenda, admitted)

    async def admit_steering(self, caller: Caller, owned: OwnedChat, steered: Run) -> PreparedRun:
        """Refuses a note that the rest of the run has no room for."""
        number = await owned.stores.runs.number(steered.id)
        offered = await self._agendas.offered(caller.audience)
        prepared = await self._agendas.prepare(
            owned, steered, offered, number=number, guest=not owned.chat.saved
        )
        await asyncio.to_thread((await _gauge(prepared)).require_room_to_go_on)
        return prepared

    async def make_room(
        self, owned: OwnedChat, admitted: PreparedRun, offered: ModelList
    ) -> Gauge | None:
        """Wait for a compaction that is under way, and hold one if the run does not fit without.

        Returns the gauge of the run as it then stands, or None where no compaction is possible.
        """
        store, run, number = owned.stores.compactions, admitted.run, admitted.number
        if number == 1 or not owned.chat.saved:
            return None
        prepared = admitted
        while True:
            await self._compactor.wait(store, run.chat_id)
            if await asyncio.shield(store.latest(run.chat_id)) != prepared.compaction:
                loading = self._agendas.prepare(owned, run, offered, number=number, guest=False)
                prepared = await asyncio.shield(loading)
            if (gauge := await _gauge(prepared)).fits:
                return gauge
            if not (runs := await asyncio.to_thread(gauge.runs_to_fold_to_fit)):
                raise gauge.refusal()
            try:
                outcome = await asyncio.shield(self._compactor.begin(owned.stores, prepared, runs))
                failed = await asyncio.shield(outcome) if outcome else None
            except asyncio.CancelledError:
                await store.abandon(chat_id=run.chat_id)
                raise
            if failed:
                detail = f"The chat is too long for this run. {failed.detail}"
                raise Refusal(detail, code="CONTEXT_LIMIT_EXCEEDED")

    async def tidy_after(self, owned: OwnedChat, ended: PreparedRun) -> None:
        """Begin a compaction if the run has taken its chat past the mark."""
        if owned.chat.saved and ended.agenda.earlier:
            prepared = ended.for_a_follow_up()
            runs = await asyncio.to_thread(
                lambda: Gauge(prepared, may_compact=True).runs_to_fold_after_a_run()
            )
            # The gauge has laid out the ended run, which must not stay in memory with the chat.
            ended.agenda.exchanges.keep_only(ended.agenda.earlier)
            if runs:
                await asyncio.shield(self._compactor.begin(owned.stores, prepared, runs))

    async def _prepare_next(
        self, caller: Caller, owned: OwnedChat | None, mode: Mode, next_run: NextRun
    ) -> PreparedRun:
        offered = await self._agendas.offered(caller.audience)
        require_offered(next_run.models, offered, "model")
        run = Run(
            id="next",
            chat_id=owned.chat.id if owned else "",
            mode=mode,
            question="",
            rounds=limits.DEFAULT_ROUNDS,
            web_search=next_run.web_search,
            attachments=await attached(owned, next_run.attachment_ids) if owned else [],
            project=owned.chat.project if owned else None,
            created_at=now(),
            seats=[],
        )
        prepared = await self._agendas.prepare(
            owned, run, offered, number=None, guest=caller.user is None
        )
        last = [each for each in prepared.agenda.earlier if len(each.seats) > 1][-1:]
        still_offered = [
            s.model for r in last for s in r.seats if s.model in prepared.agenda.models
        ]
        run.seats = seat_models(
            next_run.models or still_offered or offered.default_seats,
            mode,
            earlier=[each.seats for each in last],
        )
        run.rounds = next_run.rounds or (last[0].rounds if last else run.rounds)
        return prepared


async def attached(owned: OwnedChat | None, ids: Sequence[str]) -> list[Attachment]:
    known = await owned.stores.attachments.details(owned.chat.id, ids) if owned else {}
    if missing := [id_ for id_ in ids if id_ not in known]:
        message = f"“{missing[0]}” is not a file of this chat, or has expired. Upload it again."
        error = FieldError(field="attachment_ids", message=message)
        raise InvalidRequest(error, code="UNKNOWN_ATTACHMENT")
    return [known[id_] for id_ in dict.fromkeys(ids)]


async def _gauge(prepared: PreparedRun) -> Gauge:
    return await asyncio.to_thread(Gauge, prepared, may_compact=True)
