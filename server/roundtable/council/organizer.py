"""Writes the result: a conclusion in Regular, a validated brief in Auditable."""

import asyncio
from contextlib import suppress
from typing import Literal

from roundtable.calls import Call, CallFailed, Gateway, Reply
from roundtable.council.agenda import Agenda, Record
from roundtable.council.feed import Feed
from roundtable.council.json_scan import final_object
from roundtable.council.metering import announce, metered_call
from roundtable.council.prompting import Prompts
from roundtable.council.refrain import contribution
from roundtable.council.speaking import unreadable_reply
from roundtable.provenance.merging import merge
from roundtable.provenance.validator import validate
from roundtable_schemas.briefs import Brief
from roundtable_schemas.events import ResultDelta, ResultFinished, ResultStarted
from roundtable_schemas.models import Model
from roundtable_schemas.turns import Failure

MAX_BRIEF_ITEMS = 100


class Organizer:
    def __init__(self, record: Record, agenda: Agenda, gateway: Gateway) -> None:
        self._record = record
        self._agenda = agenda
        self._gateway = gateway
        self._prompts = Prompts(record.run, agenda)
        self._hits_before = record.run.usage.hits

    async def write(self) -> Failure | None:
        """Try the organizer, then each fallback. Returns why there is no result, if so."""
        write = self._brief if self._record.run.mode == "auditable" else self._conclusion
        failures: list[Failure] = []
        for model in self._agenda.organizers:
            self._record.emit(ResultStarted(organizer=model.id))
            try:
                result = await write(model)
            except CallFailed as error:
                failures.append(error.failure)
                continue
            if failures:
                message = f"The fallback organizer {model.id} stepped in. {failures[0].message}"
                announce(self._record, "ORGANIZER_FALLBACK", message)
            self._record.emit(result)
            return None
        remedy = failures[0].remedy if failures else "Run `roundtable doctor` on the server."
        return Failure(
            code="ORGANIZER_FAILED",
            message=" ".join(
                ["No organizer could write the result.", *(f.message for f in failures)]
            ),
            remedy=f"The turns are kept, and the result alone can be retried. {remedy}",
        )

    async def _conclusion(self, model: Model) -> ResultFinished:
        emit = self._record.emit
        with Feed(
            [(lambda reply: reply.text, lambda text: emit(ResultDelta(text=text)))],
            restart=lambda: emit(ResultStarted(organizer=model.id)),
        ) as feed:
            reply = await self._ask(model, self._prompts.conclusion(model), feed.new_reply())
        if not (conclusion := contribution(reply.text, may_refrain=False)):
            message = f"{model.id} refrained from writing a conclusion."
            raise CallFailed(Failure(code="EMPTY_REPLY", message=message, remedy="Try again."))
        if reply.cut_off:
            self._announce_cut_off()
        return ResultFinished(conclusion=conclusion)

    async def _brief(self, model: Model) -> ResultFinished:
        call = self._prompts.brief(model)
        reply = await self._ask(model, call, Reply())
        first = await self._validated(reply)
        repair = Brief(items=[], rejected=[])
        if first is None:
            again = self._prompts.format_repair(model, call, reply.text)
            reply = await self._ask(model, again, Reply(), "repair")
            if (first := await self._validated(reply)) is None:
                raise unreadable_reply(model, "brief")
        elif first.rejected:
            again = self._prompts.brief_repair(model, call, reply.text, first.rejected)
            # A failed repair costs only the items that were rejected anyway.
            with suppress(CallFailed):
                repaired = await self._ask(model, again, Reply(), "repair")
                repair = await self._validated(repaired) or repair

        brief = merge(first, repair)
        if reply.cut_off:
            self._announce_cut_off()
        if not brief.items:
            message = "Every item that the organizer wrote was rejected. Read the turns themselves."
            announce(self._record, "NO_CLAIM_ACCEPTED", message)
        return ResultFinished(brief=brief)

    async def _validated(self, reply: Reply) -> Brief | None:
        written = final_object(reply.text, ["items"], cut_off=reply.cut_off)
        items = written.get("items") if written else None
        if not (isinstance(items, list) and items):
            return None
        if len(items) > MAX_BRIEF_ITEMS:
            message = f"Only the first {MAX_BRIEF_ITEMS} of {len(items)} items were read."
            announce(self._record, "RESULT_CUT_OFF", message)
        run = self._record.run
        # Long turns take a while to scan, and other runs are streaming meanwhile.
        return await asyncio.to_thread(validate, run.question, run.turns, items[:MAX_BRIEF_ITEMS])

    async def _ask(
        self,
        model: Model,
        call: Call,
        reply: Reply,
        purpose: Literal["result", "repair"] = "result",
    ) -> Reply:
        # The result is one hit, however many organizers and repairs it takes.
        hit = self._record.run.usage.hits == self._hits_before
        await metered_call(
            self._record, self._gateway.complete, model, call, reply, purpose=purpose, hit=hit
        )
        return reply

    def _announce_cut_off(self) -> None:
        message = "The organizer ran into its length limit, so the result may be incomplete."
        announce(self._record, "RESULT_CUT_OFF", message)
