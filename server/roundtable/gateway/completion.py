"""One chat completion: its attempts and its time limits."""

import asyncio
import logging
import random
from collections.abc import AsyncIterator
from contextlib import ExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass

from roundtable.calls import Call, Reply
from roundtable.gateway.adjusting import Adjuster, adjustments
from roundtable.gateway.endpoint import Endpoint
from roundtable.gateway.failures import ProviderFailed
from roundtable.gateway.gathering import Gathering, StreamGroup
from roundtable.gateway.offer import Offer
from roundtable.gateway.reading import Reading
from roundtable.gateway.request import Request
from roundtable.gateway.usage import another_attempt, price
from roundtable_schemas.runs import Notice

logger = logging.getLogger(__name__)

RETRIES = 2
FIRST_BACKOFF_SECONDS = 0.5
LONGEST_RETRY_AFTER_SECONDS = 60

GATHER_SECONDS = 0.3
"""The pause between the reads of a reply that is not shown live."""
IDLE_SLACK = 0.02
USAGE_GRACE_SECONDS = 5.0
"""How long to wait for the usage frame that follows the finish reason."""
CLOSE_GRACE_SECONDS = 0.1
"""How long to wait after `[DONE]` for the end that lets the connection be used again."""


@dataclass(frozen=True)
class ChatCompletions:
    """The backend of a model that is served through OpenAI's chat completions."""

    endpoint: Endpoint
    group: StreamGroup | None = None

    def offer(self, *, assumed: bool = False, is_curated: bool = True) -> Offer:
        entry, provider = self.endpoint.entry, self.endpoint.provider
        has_catalog_ids, lessons = provider.dialect.has_catalog_ids, self.endpoint.lessons
        return Offer(
            entry,
            provider.name,
            self,
            has_catalog_ids,
            assumed,
            lambda: lessons.reasons,
            lessons.refuses_tools,
            is_curated=is_curated,
        )

    async def complete(self, call: Call, reply: Reply) -> None:
        adjuster, retries = Adjuster(self.endpoint, call), 0
        reply.prompt = adjuster.request.prompt
        async with _admitted(adjuster.request):
            with ExitStack() as attempts:
                while True:
                    request, wait = adjuster.request, 0.0
                    reading = Reading(request, reply)
                    try:
                        return await _stream(request, reading, reply, self.group)
                    except ProviderFailed as error:
                        if not _is_adjusted(adjuster, error, reading, reply):
                            wait = _wait_before_retry(error, reply, retries)
                            retries += 1
                    finally:
                        if reply.has_output or reply.cut_off:
                            adjuster.remember()
                        settle(request, reply)
                    attempts.enter_context(another_attempt(reply))
                    if wait:
                        await asyncio.sleep(wait)


@asynccontextmanager
async def _admitted(request: Request) -> AsyncIterator[None]:
    """Waits until the model has room, and only then starts the total time limit."""
    async with request.endpoint.admit(request.prompt_tokens + request.cap):
        try:
            async with asyncio.timeout(request.endpoint.limits.total):
                yield
        except TimeoutError:
            provider, model = request.endpoint.provider, request.call.model
            raise ProviderFailed("TOTAL_TIMEOUT", provider, model) from None


def _is_adjusted(adjuster: Adjuster, error: ProviderFailed, reading: Reading, reply: Reply) -> bool:
    """Whether the adjuster has made a changed request that may succeed."""
    if error.failure.code == "EMPTY_REPLY":
        return not reading.is_full and _only_reasoned(reply) and adjuster.after_only_reasoning()
    return not reply.has_output and adjuster.after_refusal(error)


def _only_reasoned(reply: Reply) -> bool:
    # Some providers show no reasoning, and then only the spent cap gives it away.
    return not reply.tool_calls and (reply.has_reasoned or reply.cut_off)


def _wait_before_retry(error: ProviderFailed, reply: Reply, retries: int) -> float:
    """Raises `error` if the same request is not to be sent again."""
    wait = error.retry_after
    if wait is None:
        wait = FIRST_BACKOFF_SECONDS * 2**retries * random.uniform(0.75, 1.25)
    # Once a token has come, the call is paid for and its text has been read.
    is_paid = reply.has_output or error.failure.code == "EMPTY_REPLY"
    if is_paid or not error.may_pass or retries >= RETRIES or wait > LONGEST_RETRY_AFTER_SECONDS:
        raise error
    return wait


async def _stream(
    request: Request, reading: Reading, reply: Reply, group: StreamGroup | None
) -> None:
    now = asyncio.get_running_loop().time
    limits, connection = request.endpoint.limits, request.endpoint.connection
    reply.sent, reply.prompt, reply.adjustments = True, request.prompt, adjustments(request)
    renew_at = 0.0

    def may_gather() -> float:
        seconds = GATHER_SECONDS if reply.shown_next_at is None else reply.shown_next_at - now()
        return min(seconds, limits.idle / 2) if reply.has_output and not reading.done else 0

    # A seat that calls a tool goes on at once, so its end cannot wait for the others'.
    gathering = Gathering(
        may_gather, group if group and not request.offers_tools else StreamGroup()
    )
    sending = ("/chat/completions", request.body(), request.call.model, request.headers())
    try:
        async with (
            asyncio.timeout(limits.first_byte) as deadline,
            aclosing(await connection.frames(*sending, gathering)) as read,
        ):
            async for frames in read:
                progressed = reading.read(frames)
                if reading.is_full:
                    break
                # Keep-alives and empty chunks are not progress: a stalled model sends them too.
                if reading.done and frames:
                    deadline.reschedule(now() + CLOSE_GRACE_SECONDS)
                elif reply.finish_reason and frames:
                    deadline.reschedule(now() + min(USAGE_GRACE_SECONDS, limits.idle))
                elif progressed and now() >= renew_at:
                    # Moving a timer costs as much as reading a chunk, so it is moved in steps.
                    renew_at = now() + limits.idle * IDLE_SLACK
                    deadline.reschedule(renew_at + limits.idle)
    except TimeoutError:
        if not (reply.finish_reason or reading.done):
            code = "IDLE_TIMEOUT" if reply.has_output else "FIRST_BYTE_TIMEOUT"
            raise reading.failure(code) from None
    except ProviderFailed as error:
        if not (reply.finish_reason and error.failure.code == "STREAM_INTERRUPTED"):
            raise
    if fault := reading.fault():
        raise reading.failure(fault)


def settle(request: Request, reply: Reply) -> None:
    """Price an attempt, note whether the model reasons, and check that it read the whole prompt."""
    endpoint, call = request.endpoint, request.call
    price(endpoint.entry, reply)
    if not endpoint.lessons.reasons:
        endpoint.lessons.reasons = reply.has_reasoned or (
            _only_reasoned(reply) and not reply.content
        )
    if not reply.prompt_tokens:
        return
    # No tokenizer in use gets much past five visible characters a token, on any real text.
    parts = [part for message in call.messages for part in message.parts]
    if reply.prompt_tokens >= sum(map(len, parts)) // 7:
        return
    visible = sum(len(part) - sum(map(part.count, " \t\r\n")) for part in parts)
    fewest_likely = visible // 7
    if fewest_likely >= 1_000 and reply.prompt_tokens < fewest_likely:
        message = (
            f"{endpoint.provider.name} counted far fewer tokens than {call.model} was sent, so it "
            "has probably dropped part of the prompt."
        )
        logger.warning("%s Raise its context size (for Ollama, OLLAMA_CONTEXT_LENGTH).", message)
        reply.notices.append(Notice(code="PROMPT_TRIMMED", message=message))
