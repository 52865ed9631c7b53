"""One chat completion: its retries, its time limits and the reading of its stream."""

import asyncio
import random
import time
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any

from roundtable.calls import Call, Reply
from roundtable.gateway.failures import ProviderFailed, reported_failure
from roundtable.gateway.loose_json import amount, count, dig, label, parse_json
from roundtable.gateway.offer import Offer
from roundtable.gateway.sse import Frame
from roundtable.gateway.tool_calls import read_tool_calls
from roundtable_schemas import limits
from roundtable_schemas.runs import Notice

RETRIES = 2
FIRST_BACKOFF_SECONDS = 0.5
LONGEST_RETRY_AFTER_SECONDS = 60
MAX_REPLY_CHARS = 200_000

IDLE_SLACK = 0.02
USAGE_GRACE_SECONDS = 5.0
"""How long to wait for the usage frame that follows the finish reason."""
CLOSE_GRACE_SECONDS = 0.1
"""How long to wait after `[DONE]` for the end that lets the connection be used again."""


async def complete(offer: Offer, call: Call, reply: Reply) -> None:
    reply.prompt = offer.prompt(call)
    async with offer.admit(call):
        try:
            async with asyncio.timeout(offer.limits.total):
                await _with_retries(offer, call, reply)
        except TimeoutError:
            raise ProviderFailed("TOTAL_TIMEOUT", offer.provider, call.model) from None
        finally:
            settle(offer, call, reply)


async def _with_retries(offer: Offer, call: Call, reply: Reply) -> None:
    structured = call.shape is not None and offer.entry.structured_output
    retries = 0
    while True:
        try:
            reply.sent = True
            await _stream(offer, call, reply, offer.request(call, structured=structured))
            return
        except ProviderFailed as error:
            # Once a token has come, the call is paid for and its text has been read.
            if reply.has_output:
                raise
            if structured and error.failure.code == "REQUEST_REJECTED":
                # The prompt states the shape too, so the call can do without the schema.
                structured = False
                continue
            wait = error.retry_after
            if wait is None:
                wait = FIRST_BACKOFF_SECONDS * 2**retries * random.uniform(0.75, 1.25)
            if not error.may_pass or retries == RETRIES or wait > LONGEST_RETRY_AFTER_SECONDS:
                raise
        retries += 1
        reply.take_back()
        await asyncio.sleep(wait)


async def _stream(offer: Offer, call: Call, reply: Reply, body: dict[str, Any]) -> None:
    now = asyncio.get_running_loop().time
    reading = _Reading(offer, call, reply)
    renew_at = 0.0
    try:
        async with (
            asyncio.timeout(offer.limits.first_byte) as deadline,
            aclosing(await offer.connection.frames("/chat/completions", body, call.model)) as read,
        ):
            async for frames in read:
                progressed = reading.read(frames)
                if is_oversized(reply):
                    break
                # Keep-alives and empty chunks are not progress: a stalled model sends them too.
                if reading.done and frames:
                    deadline.reschedule(now() + CLOSE_GRACE_SECONDS)
                elif reply.finish_reason and frames:
                    deadline.reschedule(now() + min(USAGE_GRACE_SECONDS, offer.limits.idle))
                elif progressed and now() >= renew_at:
                    # Moving a timer costs as much as reading a chunk, so it is moved in steps.
                    renew_at = now() + offer.limits.idle * IDLE_SLACK
                    deadline.reschedule(renew_at + offer.limits.idle)
    except TimeoutError:
        if not (reply.finish_reason or reading.done):
            code = "IDLE_TIMEOUT" if reply.has_output else "FIRST_BYTE_TIMEOUT"
            raise ProviderFailed(code, offer.provider, call.model) from None
    except ProviderFailed as error:
        if not (reply.finish_reason and error.failure.code == "STREAM_INTERRUPTED"):
            raise
    if not reading.readable:
        raise ProviderFailed("UNREADABLE_RESPONSE", offer.provider, call.model)
    if fault := fault_in(reply, may_call=bool(call.tools)):
        raise ProviderFailed(fault, offer.provider, call.model)


@dataclass
class _Reading:
    offer: Offer
    call: Call
    reply: Reply
    readable: bool = False
    done: bool = False

    def read(self, frames: list[Frame]) -> bool:
        """Returns whether they held any output."""
        progressed, text = False, ""
        for frame in frames:
            chunk = parse_json(frame.data)
            if self.readable and not frame.event and (piece := _only_text(chunk, self.reply)):
                text += piece
                continue
            progressed |= append(self.reply, text)
            progressed |= self._read_frame(frame, chunk)
            text = ""
        return append(self.reply, text) or progressed

    def _read_frame(self, frame: Frame, chunk: Any) -> bool:
        provider, model = self.offer.provider, self.call.model
        if frame.data.strip() == "[DONE]":
            self.readable = self.done = True
            return False
        if not frame.data.strip() or frame.event == "ping" or is_oversized(self.reply):
            return False
        if not isinstance(chunk, dict):
            # Skipping it could drop words from the middle of an answer.
            raise ProviderFailed("UNREADABLE_RESPONSE", provider, model)
        self.readable = True
        choice = dig(chunk, "choices.0")
        choice = choice if isinstance(choice, dict) else {}
        if frame.event == "error" or chunk.get("error") or choice.get("error"):
            read_usage(chunk, self.reply)
            raise reported_failure(choice if choice.get("error") else chunk, provider, model)
        return _read_chunk(self.offer, self.call, chunk, choice, self.reply)


def _only_text(chunk: Any, reply: Reply) -> str | None:
    """A short cut for nearly every chunk, which holds the next few characters and nothing new."""
    try:
        choice = chunk["choices"][0]
        delta = choice["delta"]
        text = delta["content"]
        more = chunk.get("error") or chunk.get("usage") or choice.get("error")
        more = more or choice.get("finish_reason") or len(delta) > 1 + ("role" in delta)
        same_model = chunk.get("model") in (None, reply.answered_by)
    except (LookupError, TypeError, AttributeError):
        return None
    return text if isinstance(text, str) and same_model and not more else None


def _read_chunk(
    offer: Offer, call: Call, chunk: dict[str, Any], choice: dict[str, Any], reply: Reply
) -> bool:
    """Returns whether the chunk held any output."""
    if (model := chunk.get("model")) != reply.answered_by:
        reply.answered_by = label(model, limits.MAX_MODEL_ID_CHARS) or reply.answered_by
    read_usage(chunk, reply)
    reply.finish_reason = label(choice.get("finish_reason"), 50) or reply.finish_reason
    delta = choice.get("delta") or choice.get("message")
    if not isinstance(delta, dict):
        return False
    if delta.get("refusal"):
        raise ProviderFailed("CONTENT_REFUSED", offer.provider, call.model)
    content = delta.get("content")
    reasoning = _text_of(delta.get("reasoning") or delta.get("reasoning_content"))
    if isinstance(content, list):
        reasoning += "".join(_text_of(dig(part, "thinking")) for part in content)
    calling = read_tool_calls(delta, reply)
    return append(reply, _text_of(content), reasoning) or calling


def _text_of(content: Any) -> str:
    """Content is a string, or an array of parts of which only some are the answer's text."""
    if not isinstance(content, list):
        return content if isinstance(content, str) else ""
    texts = (
        part if isinstance(part, str) else dig(part, "text")
        for part in content
        if dig(part, "type") in (None, "text", "output_text")
    )
    return "".join(text for text in texts if isinstance(text, str))


def append(reply: Reply, content: str, reasoning: str = "") -> bool:
    if not (content or reasoning):
        return False
    reply.first_token_at = reply.first_token_at or time.monotonic()
    reply.content += content
    reply.reasoning_field += reasoning
    if is_oversized(reply):
        reply.content = reply.content[:MAX_REPLY_CHARS]
        reply.reasoning_field = reply.reasoning_field[:MAX_REPLY_CHARS]
        reply.finish_reason = "length"
    reply.on_change()
    return True


def is_oversized(reply: Reply) -> bool:
    return max(len(reply.content), len(reply.reasoning_field)) >= MAX_REPLY_CHARS


def read_usage(chunk: dict[str, Any], reply: Reply) -> None:
    if isinstance(usage := chunk.get("usage"), dict):
        reply.prompt_tokens = count(usage.get("prompt_tokens"))
        reply.completion_tokens = count(usage.get("completion_tokens"))
        reply.cost_usd = amount(usage.get("cost", chunk.get("cost")))


def fault_in(reply: Reply, *, may_call: bool = False) -> str | None:
    """The failure code of a stream that has ended without a real answer."""
    if reply.finish_reason is None:
        return "STREAM_INTERRUPTED"
    if reply.finish_reason == "content_filter":
        return "CONTENT_REFUSED"
    if reply.finish_reason == "error":
        return "PROVIDER_ERROR"
    return None if reply.text.strip() or (may_call and reply.tool_calls) else "EMPTY_REPLY"


def settle(offer: Offer, call: Call, reply: Reply) -> None:
    """Price the call if the provider did not, and check that the whole prompt was read."""
    if reply.prompt_tokens is None or reply.completion_tokens is None:
        return
    per_prompt, per_completion = offer.entry.prompt_usd_per_1m, offer.entry.completion_usd_per_1m
    if reply.cost_usd is None and per_prompt is not None and per_completion is not None:
        micro_usd = reply.prompt_tokens * per_prompt + reply.completion_tokens * per_completion
        reply.cost_usd = round(micro_usd / 1e6, 8)

    # No tokenizer in use gets much past five visible characters a token, on any real text.
    visible = sum(len("".join(message.content.split())) for message in call.messages)
    fewest_likely = visible // 7
    if fewest_likely >= 1_000 and 0 < reply.prompt_tokens < fewest_likely:
        message = (
            f"{offer.provider.name} counted far fewer tokens than {call.model} was sent, so it "
            "has probably dropped part of the prompt. Raise the server's context size "
            "(for Ollama, OLLAMA_CONTEXT_LENGTH)."
        )
        reply.notices.append(Notice(code="PROMPT_TRIMMED", message=message))
