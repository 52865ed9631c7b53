"""Writes the result: a conclusion in Regular, a validated brief in Auditable."""

import asyncio
from contextlib import suppress

from roundtable.calls import Call, CallFailed, Gateway, Reply
from roundtable.council.agenda import Agenda, Record
from roundtable.council.allowance import Allowance
from roundtable.council.announcing import announce_cited, announce_shortening
from roundtable.council.budget import window
from roundtable.council.checker import Check, announce_failed_check
from roundtable.council.feed import Feed
from roundtable.council.lane import lay_out
from roundtable.council.metering import Meter, announce
from roundtable.council.prompting import Prompts
from roundtable.council.refrain import contribution
from roundtable.council.remedies import addressed
from roundtable.council.speaking import unreadable_reply
from roundtable.protocols.steps import Step
from roundtable.provenance.rules_1.assembly import MAX_BRIEF_ITEMS, Output
from roundtable.provenance.rules_2.assembly import validated, written_items
from roundtable.provenance.rules_2.claims import claims_of
from roundtable.provenance.rules_2.proceedings import Proceedings
from roundtable.provenance.rules_3.validator import FindingsValidator
from roundtable.provenance.signing import result_hash
from roundtable_schemas.briefs import Brief
from roundtable_schemas.events import ResultDelta, ResultFinished, ResultStarted
from roundtable_schemas.models import Model
from roundtable_schemas.runs import Purpose
from roundtable_schemas.turns import Failure

CITED_TOKENS_UNDER_A_CAP = (8_000, 2_000, 0)
"""Tried in turn."""


class Organizer:
    def __init__(
        self,
        record: Record,
        agenda: Agenda,
        prompts: Prompts,
        gateway: Gateway,
        step: Step,
        allowance: Allowance,
    ) -> None:
        self._record = record
        self._agenda = agenda
        self._prompts = prompts
        self._step = step
        self._meter = Meter(record, gateway.backend, step.key, allowance=allowance)
        self._check_meter = Meter(record, gateway.backend, step.check_key, allowance=allowance)
        self._allowance = allowance

    async def write(self) -> Failure | None:
        """Try the organizer, then each fallback. Returns why there is no result, if so."""
        write = self._brief if self._step.output == "brief" else self._conclusion
        failures: list[Failure] = []
        for model in self._agenda.organizers:
            self._record.emit(ResultStarted(organizer=model.id))
            try:
                result = await write(model)
            except CallFailed as error:
                to_operator = self._record.for_operator
                failures.append(addressed(error, "organizer", to_operator=to_operator))
                continue
            announce_shortening(self._record, self._prompts)
            if failures:
                message = f"The fallback organizer {model.id} stepped in. {failures[0].message}"
                announce(self._record, "ORGANIZER_FALLBACK", message)
            if isinstance(result, Brief):
                await self._check_and_publish(result, model)
            else:
                await self._publish_conclusion(result)
            return None
        remedy = failures[0].remedy if failures else "Tell whoever runs this server."
        return Failure(
            code="ORGANIZER_FAILED",
            message=" ".join(
                ["No organizer could write the result.", *(f.message for f in failures)]
            ),
            remedy=f"The turns are kept, and the result alone can be retried. {remedy}",
        )

    async def _call(self, model: Model) -> Call:
        run, agenda = self._record.run, self._agenda
        call = await lay_out(run, agenda, self._prompts.result, self._step, model)
        # What the seats cite had no bound when a cap was shared out, and must not cost the result.
        for most in CITED_TOKENS_UNDER_A_CAP if run.sources else ():
            if self._allowance.pays_for(model, call):
                break
            call = await lay_out(run, agenda, self._prompts.result, self._step, model, most)
        return call

    async def _conclusion(self, model: Model) -> str:
        emit = self._record.emit
        call = await self._call(model)
        with Feed(
            [(lambda reply: reply.text, lambda text: emit(ResultDelta(text=text)))],
            restart=lambda: emit(ResultStarted(organizer=model.id)),
            pause=lambda: self._record.delta_seconds,
        ) as feed:
            reply = await self._ask(model, call, feed.new_reply(), "result")
        if not (conclusion := contribution(reply.text, may_refrain=False)):
            message = f"{model.id} refrained from writing a conclusion."
            raise CallFailed(Failure(code="EMPTY_REPLY", message=message, remedy="Try again."))
        if reply.cut_off:
            self._announce_cut_off()
        return conclusion

    async def _brief(self, model: Model) -> Brief:
        call = await self._call(model)
        reply = await self._ask(model, call, Reply(), "result")
        written = await _count_items(reply)
        repairable = bool(written)
        if not repairable:
            again = await asyncio.to_thread(self._prompts.format_repair, model, call, reply.text)
            reply = await self._ask(model, again, Reply(), "repair")
            written = await _count_items(reply)
        if not written:
            raise unreadable_reply(model, "brief")

        brief = await self._validated(reply)
        if repairable and brief.rejected:
            again = await asyncio.to_thread(
                self._prompts.brief_repair, model, call, reply.text, brief.rejected
            )
            # A failed repair costs only the items that were rejected anyway.
            with suppress(CallFailed):
                brief = await self._validated(
                    reply, await self._ask(model, again, Reply(), "repair")
                )
        if await asyncio.to_thread(_lacks_ratings, brief, reply):
            message = "The organizer gave no severities, so a defect in this brief is no finding."
            announce(self._record, "FINDINGS_UNRATED", message)
        if written > MAX_BRIEF_ITEMS:
            message = f"Only the first {MAX_BRIEF_ITEMS} of {written} items were read."
            announce(self._record, "RESULT_CUT_OFF", message)
        if reply.cut_off:
            self._announce_cut_off()
        return brief

    async def _validated(self, *replies: Reply) -> Brief:
        run = self._record.run

        def validate() -> Brief:
            record = Proceedings(run.question, run.turns, run.sources)
            validator = FindingsValidator(record, run.sources, has_project=bool(run.project))
            return validated(validator, [*map(_output, replies)])

        return await asyncio.to_thread(validate)

    async def _publish_conclusion(self, conclusion: str) -> None:
        sources = self._prompts.sources
        if sources.may_be_cited_in(conclusion):
            cited = await asyncio.to_thread(
                sources.cited_in, conclusion, [], read=self._step.sees, used=[]
            )
            announce_cited(self._record, cited.sources)
        self._record.emit(
            ResultFinished(conclusion=conclusion, result_sha256=result_hash(conclusion))
        )

    async def _check_and_publish(self, draft: Brief, organizer: Model) -> None:
        record, checker = self._record, self._agenda.checkers.get(organizer.id)
        if checker is None and organizer.id in self._agenda.checkers:
            announce_failed_check(record, "This server's checker is not on offer.")
        self._allowance.begin_next_part()
        check = Check(record, self._prompts, self._check_meter, draft)
        try:
            # A small model does no better than chance at the first call, and the second is harder.
            if (
                checker
                and claims_of(draft)
                and await check.read_support(checker)
                and not checker.small
            ):
                self._allowance.begin_next_part()
                await check.read_standing(checker)
            result = await asyncio.to_thread(_finished, check)
        except asyncio.CancelledError:
            if record.attempt.goes_on_elsewhere:
                raise
            # The brief is paid for, and Stop need not lose it.
            result = _finished(check)
            if checker and not check.has_verdicts:
                message = "The run ended during the support check, so the claims are unchecked."
                announce(record, "CHECK_INCOMPLETE", message)
            self._publish(result)
            raise
        self._publish(result)

    def _publish(self, result: ResultFinished) -> None:
        if result.brief and not claims_of(result.brief):
            message = "Every item that the organizer wrote was rejected. Read the turns themselves."
            announce(self._record, "NO_CLAIM_ACCEPTED", message)
        result.open_objections = [*self._step.open_objections]
        self._record.emit(result)

    async def _ask(self, model: Model, call: Call, reply: Reply, purpose: Purpose) -> Reply:
        # A fallback may read less than the run was admitted for, and some servers would trim it.
        if (call.counted_tokens or 0) > window(model):
            message = f"The run is too long for {model.id}."
            raise CallFailed(Failure(code="CONTEXT_LIMIT_EXCEEDED", message=message, remedy=""))
        return await self._meter.ask(model, call, reply, purpose)

    def _announce_cut_off(self) -> None:
        message = "The organizer ran into its length limit, so the result may be incomplete."
        announce(self._record, "RESULT_CUT_OFF", message)


def _finished(check: Check) -> ResultFinished:
    brief = check.brief()
    return ResultFinished(brief=brief, result_sha256=result_hash(brief))


def _lacks_ratings(brief: Brief, reply: Reply) -> bool:
    """A missing key means "not said", and must not pass for "no problem"."""
    if not any(each.section != "answer" and each.locations for each in brief.items):
        return False
    items = written_items(_output(reply))
    return not any(isinstance(item, dict) and "severity" in item for item in items)


async def _count_items(reply: Reply) -> int:
    return len(await asyncio.to_thread(written_items, _output(reply)))


def _output(reply: Reply) -> Output:
    return Output(reply.text, reply.cut_off)
