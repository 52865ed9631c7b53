"""The support check: one blind call that reads each claim beside what it cites."""

import asyncio

from roundtable.calls import Call, CallFailed, Gateway, Reply
from roundtable.council.agenda import Record
from roundtable.council.metering import announce, metered_call
from roundtable.council.prompting import Prompts
from roundtable.council.speaking import unreadable_reply
from roundtable.provenance.support import read_verdicts
from roundtable_schemas.briefs import Brief, Verdict
from roundtable_schemas.events import CheckStarted
from roundtable_schemas.models import Model
from roundtable_schemas.turns import Failure


async def check_support(
    record: Record, prompts: Prompts, gateway: Gateway, model: Model, brief: Brief, *, hit: bool
) -> list[Verdict]:
    """The verdicts that could be had. A failure costs the brief nothing but them."""

    async def ask(call: Call, *, hit: bool) -> tuple[Reply, list[Verdict] | None]:
        reply = Reply()
        await metered_call(record, gateway.complete, model, call, reply, purpose="check", hit=hit)
        return reply, await asyncio.to_thread(
            read_verdicts, reply.text, cut_off=reply.cut_off, claims=len(brief.items)
        )

    record.emit(CheckStarted(checker=model.id))
    try:
        if (call := await asyncio.to_thread(prompts.support, model, brief.items)) is None:
            message = f"The claims and their quotes are too long for {model.id}."
            raise CallFailed(Failure(code="CONTEXT_LIMIT_EXCEEDED", message=message, remedy=""))
        reply, verdicts = await ask(call, hit=hit)
        if verdicts is None:
            again = await asyncio.to_thread(prompts.format_repair, model, call, reply.text)
            _, verdicts = await ask(again, hit=False)
        if verdicts is None:
            raise unreadable_reply(model, "verdicts")
    except CallFailed as error:
        announce_failed_check(record, error.failure.message)
        return []
    if skipped := len(brief.items) - len(verdicts):
        message = f"The checker gave no verdict on {skipped} of {len(brief.items)} claims."
        announce(record, "CHECK_INCOMPLETE", message)
    return verdicts


def announce_failed_check(record: Record, why: str) -> None:
    announce(
        record, "CHECK_FAILED", f"The support check failed, so the claims are unchecked. {why}"
    )
