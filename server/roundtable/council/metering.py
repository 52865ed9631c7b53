"""Makes a step's calls, and records and bills each, however it ends."""

import asyncio
import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from roundtable.calls import MAX_EDIT_CHARS, Backends, Call, CallFailed, Exchange, Reply
from roundtable.council.agenda import Record
from roundtable.council.allowance import CAP_REACHED, Allowance, within_cap
from roundtable.council.attempt import STOPPED
from roundtable.council.remedies import Part, addressed
from roundtable_schemas.events import CallFinished, NoticeAdded
from roundtable_schemas.models import Model
from roundtable_schemas.runs import CallRecord, Notice, Purpose, Usage
from roundtable_schemas.turns import Adjustment, Failure

logger = logging.getLogger(__name__)

_STOPPED = Failure(code=STOPPED, message="The call was stopped.", remedy="")
_PARTS: dict[str, Part] = {"support": "checker", "standing": "checker", "questions": "seat"}


class Meter:
    """A step is one hit, however many repairs, fallbacks and tool uses it takes."""

    def __init__(
        self,
        record: Record,
        backends: Backends,
        key: str,
        turn_id: str | None = None,
        allowance: Allowance | None = None,
    ) -> None:
        self._allowance = allowance or Allowance()
        self.reply = Reply()
        """That of the latest call."""
        self.adjustments: dict[str, Adjustment] = {}
        """By feature, of the calls that succeeded."""
        self._record = record
        self._backends = backends
        self.key = key
        self._turn_id = turn_id

    async def ask(
        self, model: Model, call: Call, reply: Reply, purpose: Purpose, task: str = ""
    ) -> Reply:
        record, self.reply = self._record, reply
        if call.may_write:
            reply.most_argument_chars = MAX_EDIT_CHARS
        if finished := record.attempt.recall(self.key, purpose, model.id):
            _replay(*finished, reply)
        else:
            fitted = self._allowance.fitted(model, call)
            with self._recorded(model, fitted or call, reply, purpose, task):
                if fitted is None:
                    raise self._unaffordable(model, purpose)
                try:
                    await self._backends(model.id).complete(fitted, reply)
                finally:
                    if reply.cut_off and _was_limited(call, fitted, reply):
                        message = f"{within_cap(record.run)}, a reply of {model.id} was cut short."
                        announce(record, CAP_REACHED, message)
        self.adjustments |= {each.feature: each for each in reply.adjustments}
        return reply

    def _unaffordable(self, model: Model, purpose: Purpose) -> CallFailed:
        what = "asked for a repair" if purpose == "repair" else "called"
        message = f"{within_cap(self._record.run)}, {model.id} was not {what}."
        announce(self._record, CAP_REACHED, message)
        remedy = "Ask again with a higher cap."
        return CallFailed(Failure(code=CAP_REACHED, message=message, remedy=remedy))

    @contextmanager
    def _recorded(
        self, model: Model, call: Call, reply: Reply, purpose: Purpose, task: str
    ) -> Iterator[None]:
        record, started, failure = self._record, time.monotonic(), None
        record.attempt.under_way.add(self.key)
        try:
            yield
        except CallFailed as error:
            part = "seat" if self._turn_id else _PARTS.get(task, "organizer")
            failure = addressed(error, part, to_operator=record.for_operator)
            if error.fix and not record.for_operator:
                logger.warning("A call to %s failed with %s. %s", model.id, failure.code, error.fix)
            raise
        except asyncio.CancelledError:
            failure = _STOPPED
            raise
        finally:
            record.attempt.under_way.discard(self.key)
            # Reasoning that the provider keeps to itself is output too, and is billed.
            produced = reply.has_output or bool(reply.completion_tokens) or reply.cut_off
            billable = produced or (reply.sent and failure in (None, _STOPPED))
            # A model that timed out may have been reasoning all the while.
            is_billed = billable or (failure is not None and failure.code.endswith("_TIMEOUT"))
            assumed = self._allowance.assumed(model, call, reply) if is_billed else None
            self._allowance.usd -= reply.cost_usd or assumed or 0
            first = reply.first_token_at
            entry = CallRecord(
                step=self.key,
                purpose=purpose,
                task=task,
                turn_id=self._turn_id,
                model=model.id,
                provider=model.provider,
                answered_by=reply.answered_by,
                prompt_tokens=reply.prompt_tokens,
                cached_tokens=reply.cached_tokens,
                counted_tokens=call.counted_tokens if _is_comparable(call, reply) else None,
                completion_tokens=reply.completion_tokens,
                cost_usd=reply.cost_usd,
                assumed_usd=assumed,
                first_token_ms=None if first is None else round((first - started) * 1000),
                duration_ms=round((time.monotonic() - started) * 1000),
                hit=billable and not record.attempt.is_paid(record.run, self.key),
                adjustments=reply.adjustments,
                error=failure,
            )
            record.keep(Exchange.of(call, reply))
            record.emit(CallFinished(call=entry, usage=_total([*record.run.calls, entry])))
            for notice in reply.notices:
                announce(record, notice.code, notice.message)


def _was_limited(wanted: Call, fitted: Call, reply: Reply) -> bool:
    lacked_room_to_reason = reply.has_reasoned and fitted.reasoning_tokens < wanted.reasoning_tokens
    return lacked_room_to_reason or fitted.max_tokens < wanted.max_tokens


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
