"""The check of a brief: one blind call on each claim's support, and one on who stands where."""

import asyncio
from collections.abc import Callable, Sequence
from itertools import takewhile

from roundtable.calls import Call, CallFailed, Reply
from roundtable.council.agenda import Record
from roundtable.council.check_prompts import CheckPrompts
from roundtable.council.metering import Meter, announce
from roundtable.council.prompting import Prompts
from roundtable.council.speaking import unreadable_reply
from roundtable.provenance.rules_1.assembly import Output
from roundtable.provenance.rules_2.assembly import Checks, completed, support_of, written_check
from roundtable.provenance.rules_2.claims import Claim, claims_of
from roundtable.provenance.rules_2.proceedings import Proceedings
from roundtable.provenance.rules_2.support import Support, apply_support
from roundtable.provenance.rules_3.replay import RULES
from roundtable_schemas.briefs import Brief
from roundtable_schemas.events import CheckStarted
from roundtable_schemas.models import Model
from roundtable_schemas.turns import Failure


class Check:
    """If a call fails, the brief goes without what it would have added, and the run goes on."""

    def __init__(self, record: Record, prompts: Prompts, meter: Meter, draft: Brief) -> None:
        self._record = record
        self._prompts = prompts
        self._meter = meter
        self._draft = draft
        self._proceedings = Proceedings(record.run.question, record.run.turns, record.run.sources)
        self._checks = Checks()
        # An earlier process's replies are in the bundle, even if this one never recalls them.
        of_this_draft = [
            *takewhile(lambda call: call.purpose == "check", reversed(record.run.calls))
        ]
        for call, exchange in record.attempt.finished_calls(meter.key):
            if call in of_this_draft and not call.error:
                self._checks.add(
                    call.task, Output(exchange.text, exchange.finish_reason == "length")
                )

    @property
    def has_verdicts(self) -> bool:
        return _is_readable("support", self._checks.support)

    def support(self) -> Support:
        return support_of(self._draft, self._proceedings, self._checks.support)

    def brief(self) -> Brief:
        """From the replies so far, exactly as a bundle of them would give it."""
        brief = completed(self._checked(), self._proceedings, self._checks.standing)
        return brief.model_copy(update={"rules": RULES})

    async def read_support(self, model: Model) -> bool:
        """Whether the checker answered."""
        record, claims = self._record, claims_of(self._draft)
        prompts = CheckPrompts(self._prompts, self._proceedings, model)
        record.emit(CheckStarted(checker=model.id))
        try:
            await self._ask(model, "support", prompts.support, claims)
        except CallFailed as error:
            announce_failed_check(record, error.failure.message)
            return False
        if skipped := len(claims) - len((await asyncio.to_thread(self.support)).verdicts):
            message = f"The checker gave no verdict on {skipped} of {len(claims)} claims."
            announce(record, "CHECK_INCOMPLETE", message)
        if not prompts.sources_are_whole:
            message = "The checker had room for only part of the passages that the seats cite."
            announce(record, "SOURCES_SHORTENED", message)
        return True

    async def read_standing(self, model: Model) -> None:
        if not (claims := claims_of(await asyncio.to_thread(self._checked))):
            return
        prompts = CheckPrompts(self._prompts, self._proceedings, model)
        try:
            await self._ask(model, "standing", prompts.standing, claims)
        except CallFailed as error:
            message = f"The checker did not read who stands where. {error.failure.message}"
            announce(self._record, "STANDING_FAILED", message)
        if self._checks.standing and self._checks.standing.cut_off:
            message = "The checker ran into its length limit, so some stances are unknown."
            announce(self._record, "STANDING_INCOMPLETE", message)

    def _checked(self) -> Brief:
        return apply_support(self._draft, self.support(), self._proceedings)

    async def _ask(
        self,
        model: Model,
        task: str,
        lay_out: Callable[[Sequence[Claim]], Call | None],
        claims: Sequence[Claim],
    ) -> None:
        async def ask(call: Call) -> Output:
            made_before = len(calls := self._record.run.calls)
            reply = await self._meter.ask(model, call, Reply(), "check", task)
            output = Output(reply.text, reply.cut_off)
            if len(calls) > made_before:
                self._checks.add(task, output)
            return output

        if (call := await asyncio.to_thread(lay_out, claims)) is None:
            what = "their quotes" if task == "support" else "the turns"
            message = f"The claims and {what} are too long for {model.id}."
            raise CallFailed(Failure(code="CONTEXT_LIMIT_EXCEEDED", message=message, remedy=""))
        if await asyncio.to_thread(_is_readable, task, first := await ask(call)):
            return
        again = await asyncio.to_thread(self._prompts.format_repair, model, call, first.text)
        if not await asyncio.to_thread(_is_readable, task, await ask(again)):
            raise unreadable_reply(model, "verdicts" if task == "support" else "stances")


def _is_readable(task: str, output: Output | None) -> bool:
    """Verdicts are required. In the second reply, a missing key only means that it is not said."""
    written = written_check(output)
    return written is not None and (task != "support" or isinstance(written.get("verdicts"), list))


def announce_failed_check(record: Record, why: str) -> None:
    announce(
        record, "CHECK_FAILED", f"The support check failed, so the claims are unchecked. {why}"
    )
