"""The small protocol between the council, which asks, and the gateway, which fetches."""

import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, Protocol

from roundtable_schemas.base import clean_text
from roundtable_schemas.runs import Notice
from roundtable_schemas.turns import Failure


@dataclass(init=False)
class Message:
    """Built from parts, such as turns, so that a part which many prompts hold is stored once."""

    role: Literal["system", "user", "assistant"]
    parts: tuple[str, ...]

    def __init__(self, role: Literal["system", "user", "assistant"], *parts: str) -> None:
        self.role = role
        self.parts = parts

    @property
    def content(self) -> str:
        return "\n\n".join(self.parts)


@dataclass(frozen=True)
class Shape:
    """The JSON schema that a structured reply should follow."""

    name: str
    schema: dict[str, Any]


@dataclass(frozen=True)
class Call:
    model: str
    messages: tuple[Message, ...]
    max_tokens: int
    shape: Shape | None = None


@dataclass
class Reply:
    """A reply as it arrives. The caller owns it, so it survives a failure or a Stop."""

    on_change: Callable[[], None] = lambda: None
    sent: bool = False
    """False while the call waits in the gateway, for its turn or for a retry."""
    prompt: tuple[Message, ...] | None = None
    """The messages as they were sent, where the gateway has had to change them."""
    content: str = ""
    """As sent, with any `<think>` block still in it. Read `text`."""
    reasoning_field: str = ""
    finish_reason: str | None = None
    answered_by: str | None = None
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cost_usd: float | None = None
    first_token_at: float | None = None
    """On the monotonic clock."""
    notices: list[Notice] = field(default_factory=list)

    @property
    def text(self) -> str:
        return _storable(_split_thinking(self.content)[1]).lstrip()

    @property
    def reasoning(self) -> str:
        return _storable(self.reasoning_field + _split_thinking(self.content)[0]).lstrip()

    @property
    def has_output(self) -> bool:
        return bool(self.content or self.reasoning_field)

    @property
    def cut_off(self) -> bool:
        return self.finish_reason == "length"

    def take_back(self) -> None:
        """Forget the text, because another attempt follows."""
        self.sent = False
        self.content = self.reasoning_field = ""
        self.finish_reason = self.answered_by = self.first_token_at = None
        self.prompt_tokens = self.completion_tokens = self.cost_usd = None
        self.on_change()


@dataclass(frozen=True)
class Exchange:
    """What is kept of a call."""

    TEXTS: ClassVar = ("reply", "reasoning", "text")

    messages: tuple[Message, ...]
    reply: str
    reasoning: str
    text: str
    """The answer, as it was read out of `reply`."""
    finish_reason: str | None

    @classmethod
    def of(cls, call: Call, reply: Reply) -> "Exchange":
        raw = clean_text(reply.content), clean_text(reply.reasoning_field)
        return cls(reply.prompt or call.messages, *raw, reply.text, reply.finish_reason)


class CallFailed(Exception):
    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.message)
        self.failure = failure


Complete = Callable[[Call, Reply], Awaitable[None]]


class Gateway(Protocol):
    async def complete(self, call: Call, reply: Reply) -> None:
        """Fill `reply` as it streams. Raise `CallFailed` unless it ends as a real answer."""

    def together(self, calls: Sequence[Call]) -> AbstractAsyncContextManager[Complete]:
        """Like `complete`, for calls made all at once, which may then share one request."""


def estimate_tokens(text: str) -> int:
    """An estimate on the high side for English, code, Chinese and Hindi alike."""
    return round(len(text.encode()) / 3.5)


_OPEN, _CLOSE = "<think>", "</think>"
_LONE_CLOSE = re.compile(r"</think>(?=\n)|(?<![`'\"])(?<!\w )</think>")
"""Not in quotes, and not a word in a sentence."""
_HALF_A_PAIR = re.compile("[\ud800-\udbff]")


def _split_thinking(content: str) -> tuple[str, str]:
    """Separate (thinking, answer). An answer that merely mentions the tags keeps them."""
    opening = content.lstrip()
    if _OPEN.startswith(opening):
        return "", ""
    if opening.startswith(_OPEN):
        thinking, closed, answer = opening.removeprefix(_OPEN).partition(_CLOSE)
        if not closed and (tag := thinking.rfind("<")) >= 0 and _CLOSE.startswith(thinking[tag:]):
            thinking = thinking[:tag]
        return thinking, answer
    # Some chat templates open the block themselves, so that only its end reaches us.
    end = _LONE_CLOSE.search(content) if _CLOSE in content and opening[0] != "{" else None
    if end is None:
        return "", content
    thinking, answer = content[: end.start()], content[end.end() :]
    in_code = thinking.count("```") % 2 and answer.count("```") % 2
    return ("", content) if in_code or _OPEN in thinking else (thinking, answer)


def _storable(text: str) -> str:
    # The other half of a trailing surrogate may be in the next chunk.
    return clean_text(text[:-1] if _HALF_A_PAIR.match(text[-1:]) else text)
