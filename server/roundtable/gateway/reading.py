"""Reads the frames of a chat completion into a reply, in any provider's dialect."""

import json
import re
import time
from typing import Any

from roundtable.calls import Reply
from roundtable.gateway.failures import ProviderFailed, reported_failure
from roundtable.gateway.plain_chunks import Joined, join_plain
from roundtable.gateway.reasoning_details import merge_details
from roundtable.gateway.request import Request
from roundtable.gateway.sse import WHOLE_BODY, Frame
from roundtable.gateway.tool_calls import read_tool_calls
from roundtable.gateway.usage import read_usage
from roundtable.loose_json import dig, label, parse_json
from roundtable_schemas import limits

MAX_REPLY_CHARS = 200_000
"""For the answer, and again for the reasoning."""
MAX_DETAILS_CHARS = 2 * MAX_REPLY_CHARS
"""They repeat the reasoning, and add it in encrypted form."""
MOST_CHARS_PER_TOKEN = 6

_LENGTH = ("length", "max_tokens", "model_length", "model_context_window_exceeded")
_BAD_ENDINGS = {
    "CONTENT_REFUSED": re.compile(
        r"(?i)content_filter|refusal|safety|recitation|prohibited|blocklist|spii|sensitive"
    ),
    "STREAM_INTERRUPTED": re.compile(r"(?i)insufficient_system_resource|abort|cancel"),
    "PROVIDER_ERROR": re.compile(r"(?i)error"),
}


class Reading:
    def __init__(self, request: Request, reply: Reply) -> None:
        self._readable = False
        self.done = False
        self.is_full = False
        """Whether the reply has reached a limit of ours, so that no more of it is wanted."""
        self._request = request
        self._reply = reply
        self._details_chars = 0
        # The provider's cap includes room for reasoning, which an answer must not take instead.
        longest = request.call.max_tokens * MOST_CHARS_PER_TOKEN
        shares_the_cap = request.reasons and request.cap > request.call.max_tokens
        self._answer_chars = longest if shares_the_cap else MAX_REPLY_CHARS
        self._content_chars = min(self._answer_chars, MAX_REPLY_CHARS)

    def read(self, frames: list[Frame]) -> bool:
        """Returns whether they held any output."""
        progressed = False
        for each in join_plain(frames):
            if isinstance(each, Joined):
                progressed |= self._read_joined(each)
            else:
                progressed |= self._read_frame(each)
        return progressed

    def append(self, content: str, reasoning: str = "") -> bool:
        reply = self._reply
        if self.is_full or not (content or reasoning):
            return False
        reply.first_token_at = reply.first_token_at or time.monotonic()
        reply.content += content
        reply.reasoning_field += reasoning
        if len(reply.content) >= self._content_chars:
            thinking = len(reply.content) - len(reply.text)
            self._content_chars = min(thinking + self._answer_chars, MAX_REPLY_CHARS)
        if (
            len(reply.content) >= self._content_chars
            or len(reply.reasoning_field) >= MAX_REPLY_CHARS
        ):
            self._cut_off()
        reply.on_change()
        return True

    def end_with(self, finish_reason: Any) -> None:
        if not self.is_full and (reason := label(finish_reason, 50)):
            self._reply.finish_reason = "length" if reason.lower() in _LENGTH else reason

    def fault(self) -> str | None:
        """The failure code of a stream that has ended without a real answer."""
        reply = self._reply
        if reply.finish_reason is None:
            return "STREAM_INTERRUPTED" if self._readable else "UNREADABLE_RESPONSE"
        for code, ending in _BAD_ENDINGS.items():
            if ending.search(reply.finish_reason):
                return code
        calls_a_tool = self._request.offers_tools and reply.tool_calls
        return None if calls_a_tool or reply.text.strip() else "EMPTY_REPLY"

    def failure(self, code: str) -> ProviderFailed:
        return ProviderFailed(code, self._request.endpoint.provider, self._request.call.model)

    def _cut_off(self) -> None:
        reply = self._reply
        reply.content = reply.content[: self._content_chars]
        reply.reasoning_field = reply.reasoning_field[:MAX_REPLY_CHARS]
        reply.finish_reason, self.is_full = "length", True

    def _read_joined(self, joined: Joined) -> bool:
        if self.is_full:
            return False
        self._readable = True
        self._note_model(joined.model)
        return self._read_delta(joined.delta)

    def _read_frame(self, frame: Frame) -> bool:
        """A field that is acted on here must be named in `plain_chunks.py` too."""
        if frame.data.strip() == "[DONE]":
            self._readable = self.done = True
            # A proxy also sends `[DONE]` after a stream that broke, but then has no usage to send.
            if self._reply.completion_tokens is not None:
                self._end_without_a_reason()
            return False
        if not frame.data.strip() or frame.event == "ping" or self.is_full:
            return False
        if not isinstance(chunk := parse_json(frame.data), dict):
            # Skipping it could drop words from the middle of an answer.
            raise self.failure("UNREADABLE_RESPONSE")
        self._readable = True
        choice = dig(chunk, "choices.0")
        choice = choice if isinstance(choice, dict) else {}
        read_usage(chunk, self._reply)
        if frame.event == "error" or chunk.get("error") or choice.get("error"):
            body, request = choice if choice.get("error") else chunk, self._request
            raise reported_failure(body, request.endpoint.provider, request.call.model)
        self._note_model(chunk.get("model"))
        self.end_with(choice.get("finish_reason"))
        if frame.event == WHOLE_BODY and choice:
            self._end_without_a_reason()
        delta = choice.get("delta") or choice.get("message")
        return isinstance(delta, dict) and self._read_delta(delta)

    def _note_model(self, model: Any) -> None:
        if model and model != self._reply.answered_by:
            self._reply.answered_by = label(model, limits.MAX_MODEL_ID_CHARS)

    def _end_without_a_reason(self) -> None:
        if self._reply.finish_reason is None:
            used = self._reply.completion_tokens or 0
            self.end_with("length" if used >= self._request.cap else "stop")

    def _read_delta(self, delta: dict[str, Any]) -> bool:
        reply = self._reply
        if delta.get("refusal"):
            raise self.failure("CONTENT_REFUSED")
        reply.echoes_reasoning |= isinstance(delta.get("reasoning_content"), str)
        in_details, added_chars = merge_details(delta, reply.reasoning_details)
        reasoning = _text_of(delta.get("reasoning") or delta.get("reasoning_content")) or in_details
        content = delta.get("content")
        if isinstance(content, list):
            reasoning += "".join(_text_of(dig(part, "thinking")) for part in content)
        elif isinstance(content, dict):
            # Cloudflare parses a reply that follows a schema.
            content = json.dumps(content, ensure_ascii=False)
        calling = read_tool_calls(delta, reply)
        appended = self.append(_text_of(content), reasoning)
        self._details_chars += added_chars
        if self._details_chars >= MAX_DETAILS_CHARS:
            self._cut_off()
        return appended or calling or added_chars > 0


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
