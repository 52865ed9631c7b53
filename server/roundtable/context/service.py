"""The context meter, "compact now", and making room around a run."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from roundtable.accounts.caller import Caller
from roundtable.chats.service import Chats, Found
from roundtable.context.agendas import Agendas, Outlook, require_offered
from roundtable.context.compactor import Compactor
from roundtable.context.gauge import Gauge
from roundtable.council.agenda import seat_models
from roundtable.errors import ChatBusy, InvalidRequest, Refusal
from roundtable.quota.rates import COMPACTIONS, Rates
from roundtable.storage.columns import now
from roundtable_schemas import limits
from roundtable_schemas.attachments import Attachment
from roundtable_schemas.context import Context
from roundtable_schemas.models import ModelList
from roundtable_schemas.problems import FieldError
from roundtable_schemas.runs import Mode, Run


@dataclass(frozen=True)
class Council:
    """The next run, as far as it is chosen. With no models, the chat's last seats are meant."""

    models: Sequence[str] = ()
    rounds: int | None = None
    web_search: bool = False
    attachment_ids: Sequence[str] = ()


class Contexts:
    def __init__(self, chats: Chats, agendas: Agendas, compactor: Compactor, rates: Rates) -> None:
        self._chats = chats
        self._agendas = agendas
        self._compactor = compactor
        self._rates = rates

    async def of_new_chat(self, caller: Caller, mode: Mode, council: Council) -> Context:
        outlook = await self._imagined(caller, None, mode, council)
        return Gauge(outlook, may_compact=False).context(compacting=False)

    async def of_chat(self, caller: Caller, chat_id: str, council: Council) -> Context:
        found = await self._chats.find(caller, chat_id)
        # Asked first: one that ends meanwhile must not be reported as over with its old figures.
        compacting = await found.stores.compactions.is_under_way(chat_id)
        outlook = await self._imagined(caller, found, found.chat.mode, council)
        gauge = await _gauge(outlook, may_compact=caller.user is not None)
        return await asyncio.to_thread(gauge.context, compacting=compacting)

    async def compact(self, caller: Caller, chat_id: str, council: Council) -> Context:
        caller.require_user("compact a chat")
        async with self._chats.changing(caller, chat_id, claim=True) as found:
            if found.chat.running:
                raise ChatBusy
            self._rates.count(COMPACTIONS, caller.spender)
            store = found.stores.compactions
            outlook = await self._imagined(caller, found, found.chat.mode, council)
            runs = await asyncio.to_thread((await _gauge(outlook)).runs_to_fold_now)
            outcome = await self._compactor.begin(store, outlook, runs) if runs else None
        if outcome and (refusal := await asyncio.shield(outcome)):
            raise refusal
        await self._compactor.wait(store, chat_id)
        return await self.of_chat(caller, chat_id, council)

    async def stop_compacting(self, caller: Caller, chat_id: str) -> None:
        caller.require_user("compact a chat")
        found = await self._chats.find(caller, chat_id)
        await found.stores.compactions.abandon(chat_id=chat_id)

    async def admit(self, found: Found, run: Run, offered: ModelList) -> Outlook:
        """Refuses a next run that cannot be made to fit."""
        saved = found.chat.saved
        outlook = await self._agendas.outlook(found, run, offered, number=None, guest=not saved)

        def gauge() -> None:
            Gauge(outlook, may_compact=saved).require_room()

        if outlook.agenda.earlier or outlook.agenda.files:
            await asyncio.to_thread(gauge)
        else:
            gauge()
        return outlook

    async def admit_steering(self, caller: Caller, found: Found, steered: Run) -> Outlook:
        """Refuses a note that the rest of the run has no room for."""
        number = await found.stores.runs.number(steered.id)
        offered = await self._agendas.offered(to_operator=caller.is_operator)
        outlook = await self._agendas.outlook(
            found, steered, offered, number=number, guest=not found.chat.saved
        )
        await asyncio.to_thread((await _gauge(outlook)).require_room_to_go_on)
        return outlook

    async def make_room(self, found: Found, admitted: Outlook, offered: ModelList) -> Outlook:
        """Wait for a compaction that is under way, and hold one if the run does not fit without."""
        store, run, number = found.stores.compactions, admitted.run, admitted.number
        if number == 1 or not found.chat.saved:
            return admitted
        outlook = admitted
        while True:
            await self._compactor.wait(store, run.chat_id)
            if await asyncio.shield(store.latest(run.chat_id)) != outlook.compaction:
                loading = self._agendas.outlook(found, run, offered, number=number, guest=False)
                outlook = await asyncio.shield(loading)
            if (gauge := await _gauge(outlook)).fits:
                return outlook
            if not (runs := await asyncio.to_thread(gauge.runs_to_fold_to_fit)):
                raise gauge.refusal()
            try:
                outcome = await asyncio.shield(self._compactor.begin(store, outlook, runs))
                failed = await asyncio.shield(outcome) if outcome else None
            except asyncio.CancelledError:
                await store.abandon(chat_id=run.chat_id)
                raise
            if failed:
                detail = f"The chat is too long for this run. {failed.detail}"
                raise Refusal(detail, code="CONTEXT_LIMIT_EXCEEDED")

    async def tidy_after(self, found: Found, ended: Outlook) -> None:
        """Begin a compaction if the run has taken its chat past the mark."""
        if found.chat.saved and ended.agenda.earlier:
            outlook = ended.followed_by_its_like()
            runs = await asyncio.to_thread(
                lambda: Gauge(outlook, may_compact=True).runs_to_fold_after_a_run()
            )
            if runs:
                await asyncio.shield(self._compactor.begin(found.stores.compactions, outlook, runs))

    async def _imagined(
        self, caller: Caller, found: Found | None, mode: Mode, council: Council
    ) -> Outlook:
        offered = await self._agendas.offered(to_operator=caller.is_operator)
        require_offered(council.models, offered, "model")
        run = Run(
            id="next",
            chat_id=found.chat.id if found else "",
            mode=mode,
            question="",
            rounds=limits.DEFAULT_ROUNDS,
            web_search=council.web_search,
            attachments=await attached(found, council.attachment_ids) if found else [],
            created_at=now(),
            seats=[],
        )
        outlook = await self._agendas.outlook(
            found, run, offered, number=None, guest=caller.user is None
        )
        last = outlook.agenda.earlier[-1:]
        still_offered = [s.model for r in last for s in r.seats if s.model in outlook.agenda.models]
        run.seats = seat_models(council.models or still_offered or offered.default_seats, mode)
        run.rounds = council.rounds or (last[0].rounds if last else run.rounds)
        return outlook


async def attached(found: Found, ids: Sequence[str]) -> list[Attachment]:
    known = await found.stores.attachments.details(found.chat.id, ids)
    if missing := [id_ for id_ in ids if id_ not in known]:
        message = f"“{missing[0]}” is not a file of this chat, or has expired. Upload it again."
        error = FieldError(field="attachment_ids", message=message)
        raise InvalidRequest(error, code="UNKNOWN_ATTACHMENT")
    return [known[id_] for id_ in dict.fromkeys(ids)]


async def _gauge(outlook: Outlook, *, may_compact: bool = True) -> Gauge:
    return await asyncio.to_thread(Gauge, outlook, may_compact=may_compact)
