"""The support check: one blind call that reads each claim beside what it cites."""

import asyncio

from roundtable.calls import Call, CallFailed, Reply
from roundtable.council.agenda import Record
from roundtable.council.metering import Meter, announce
from roundtable.council.prompting import Prompts
from roundtable.council.speaking import unreadable_reply
from roundtable.provenance.support import read_verdicts
from roundtable_schemas.briefs import Brief, Verdict
from roundtable_schemas.events import CheckStarted
from roundtable_schemas.models import Model
from roundtable_schemas.turns import Failure


async def check_support(
    record: Record, prompts: Prompts, meter: Meter, model: Model, brief: Brief
) -> list[Verdict]:
    """If the check fails, the brief stays unchecked and the run goes on."""

    async def ask(call: Call) -> tuple[Reply, list[Verdict] | None]:
        reply = await meter.ask(model, call, Reply(), "check")
        return reply, await asyncio.to_thread(
            read_verdicts, reply.text, cut_off=reply.cut_off, claims=len(brief.items)
        )

    record.emit(CheckStarted(checker=model.id))
    try:
        if (call := await asyncio.to_thread(prompts.support, model, brief.items)) is None:
            message = f"The claims and their quotes are too long for {model.id}."
            raise CallFailed(Failure(code="CONTEXT_LIMIT_EXCEEDED", message=message, remedy=""))
        reply, verdicts = await ask(call)
        if verdicts is None:
            again = await asyncio.to_thread(prompts.format_repair, model, call, reply.text)
            _, verdicts = await ask(again)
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
