"""Makes one call and records it, however it ends."""

import asyncio
import logging
import time
from collections.abc import Sequence

from roundtable.calls import Call, CallFailed, Complete, Exchange, Reply
from roundtable.council.agenda import Record
from roundtable.council.attempt import STOPPED
from roundtable.council.remedies import Part, addressed
from roundtable_schemas.events import CallFinished, NoticeAdded
from roundtable_schemas.models import Model
from roundtable_schemas.runs import CallRecord, Notice, Purpose, Usage
from roundtable_schemas.turns import Failure

logger = logging.getLogger(__name__)

_STOPPED = Failure(code=STOPPED, message="The call was stopped.", remedy="")


async def metered_call(
    record: Record,
    complete: Complete,
    model: Model,
    call: Call,
    reply: Reply,
    *,
    purpose: Purpose,
    turn_id: str | None = None,
    hit: bool,
) -> None:
    if finished := record.attempt.recall(turn_id, purpose, model.id):
        return _replay(*finished, reply)
    started, failure = time.monotonic(), None
    try:
        await complete(call, reply)
    except CallFailed as error:
        part: Part = "seat" if turn_id else "checker" if purpose == "check" else "organizer"
        failure = addressed(error, part, to_operator=record.for_operator)
        if error.fix and not record.for_operator:
            logger.warning("A call to %s failed with %s. %s", model.id, failure.code, error.fix)
        raise
    except asyncio.CancelledError:
        failure = _STOPPED
        raise
    finally:
        # Reasoning that the provider keeps to itself is output too, and is billed.
        produced = reply.has_output or bool(reply.completion_tokens) or reply.cut_off
        first_token = reply.first_token_at
        entry = CallRecord(
            purpose=purpose,
            turn_id=turn_id,
            model=model.id,
            provider=model.provider,
            answered_by=reply.answered_by,
            prompt_tokens=reply.prompt_tokens,
            counted_tokens=call.counted_tokens if _is_comparable(call, reply) else None,
            completion_tokens=reply.completion_tokens,
            cost_usd=reply.cost_usd,
            first_token_ms=None if first_token is None else round((first_token - started) * 1000),
            duration_ms=round((time.monotonic() - started) * 1000),
            hit=hit and (produced or (reply.sent and failure in (None, _STOPPED))),
            adjustments=reply.adjustments,
            error=failure,
        )
        record.keep(Exchange.of(call, reply))
        record.emit(CallFinished(call=entry, usage=_total([*record.run.calls, entry])))
        for notice in reply.notices:
            announce(record, notice.code, notice.message)


def _replay(call: CallRecord, exchange: Exchange, reply: Reply) -> None:
    reply.content, reply.reasoning_field = exchange.reply, exchange.reasoning
    reply.finish_reason, reply.answered_by = exchange.finish_reason, call.answered_by
    reply.adjustments = call.adjustments
    reply.on_change()
    if call.error:
        raise CallFailed(call.error)


def announce(record: Record, code: str, message: str) -> None:
    """Add a notice, unless the run already has it."""
    notice = Notice(code=code, message=message)
    if notice not in record.run.notices:
        record.emit(NoticeAdded(notice=notice))


def _is_comparable(call: Call, reply: Reply) -> bool:
    """Whether the provider's count of the prompt is of the same text as ours.

    Providers count schemas, tools and images each in their own way, and we cannot.
    """
    has_images = any(message.images for message in call.messages)
    return not (call.shape or call.tools or has_images or reply.billed_again)


def _total(calls: Sequence[CallRecord]) -> Usage:
    # A sum that skipped unpriced calls would pass for the whole bill.
    billed = (c for c in calls if c.prompt_tokens or c.cost_usd is not None or not c.error)
    costs = [call.cost_usd for call in billed]
    known = [cost for cost in costs if cost is not None]
    return Usage(
        hits=sum(call.hit for call in calls),
        prompt_tokens=sum(call.prompt_tokens or 0 for call in calls),
        completion_tokens=sum(call.completion_tokens or 0 for call in calls),
        cost_usd=round(sum(known), 8) if known and len(known) == len(costs) else None,
    )
