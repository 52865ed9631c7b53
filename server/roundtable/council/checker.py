"""The check of a brief: one blind call on each claim's support, and one on who stands where."""

import asyncio
from collections.abc import Callable, Sequence

from roundtable.calls import Call, CallFailed, Reply
from roundtable.council.agenda import Record
from roundtable.council.check_prompts import CheckPrompts
from roundtable.council.metering import Meter, announce
from roundtable.council.prompting import Prompts
from roundtable.council.speaking import unreadable_reply
from roundtable.provenance.rules_1.assembly import Output
from roundtable.provenance.rules_2.assembly import completed, support_of, written_check
from roundtable.provenance.rules_2.claims import Claim, claims_of
from roundtable.provenance.rules_2.proceedings import Proceedings
from roundtable.provenance.rules_2.support import Support, apply_support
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
        self._outputs: dict[str, list[Output]] = {"support": [], "standing": []}

    @property
    def has_verdicts(self) -> bool:
        return self._is_answered("support")

    def support(self) -> Support:
        return support_of(self._draft, self._proceedings, self._outputs["support"])

    def brief(self) -> Brief:
        """From the replies so far, exactly as a bundle of them would give it."""
        return completed(self._checked(), self._proceedings, self._outputs["standing"])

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

    def _is_answered(self, task: str) -> bool:
        """A second reply that has none of its keys says nothing, and is not asked for again."""
        written = written_check(self._outputs[task])
        return written is not None and (
            task != "support" or isinstance(written.get("verdicts"), list)
        )

    def _checked(self) -> Brief:
        return apply_support(self._draft, self.support(), self._proceedings)

    async def _ask(
        self,
        model: Model,
        task: str,
        lay_out: Callable[[Sequence[Claim]], Call | None],
        claims: Sequence[Claim],
    ) -> None:
        outputs = self._outputs[task]

        async def is_answered(call: Call) -> bool:
            reply = await self._meter.ask(model, call, Reply(), "check", task)
            outputs.append(Output(reply.text, reply.cut_off))
            return await asyncio.to_thread(self._is_answered, task)

        if (call := await asyncio.to_thread(lay_out, claims)) is None:
            what = "their quotes" if task == "support" else "the turns"
            message = f"The claims and {what} are too long for {model.id}."
            raise CallFailed(Failure(code="CONTEXT_LIMIT_EXCEEDED", message=message, remedy=""))
        if await is_answered(call):
            return
        again = await asyncio.to_thread(self._prompts.format_repair, model, call, outputs[-1].text)
        if not await is_answered(again):
            raise unreadable_reply(model, "verdicts" if task == "support" else "stances")


def announce_failed_check(record: Record, why: str) -> None:
    announce(
        record, "CHECK_FAILED", f"The support check failed, so the claims are unchecked. {why}"
    )
