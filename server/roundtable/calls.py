"""A call to a model and its reply: all that the council and the backends know of each other."""

import base64
import hashlib
import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Literal, Protocol

import rfc8785

from roundtable.thinking import split_thinking
from roundtable_schemas.attachments import Attachment
from roundtable_schemas.base import clean_text
from roundtable_schemas.runs import Notice
from roundtable_schemas.turns import Adjustment, Failure, Search

Role = Literal["system", "user", "assistant", "tool"]

MAX_ECHOED_BYTES = 1_000_000
MAX_ARGUMENT_CHARS = 4_000
MAX_EDIT_CHARS = 200_000
"""The same for an implementer, whose calls hold whole files."""


@dataclass(frozen=True)
class Image:
    media_type: str
    data: bytes = field(repr=False)
    tokens: int

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @cached_property
    def data_url(self) -> str:
        return f"data:{self.media_type};base64,{base64.b64encode(self.data).decode()}"


@dataclass(frozen=True)
class File:
    """An attachment, as models get it."""

    id: str
    name: str
    text: str
    image: Image | None = None
    sha256: str = ""
    """Of the file as it was uploaded."""
    format: str | None = None
    warnings: Sequence[str] = ()
    pictures: Mapping[str, Image] = field(default_factory=dict)
    """Of the pages whose text is in doubt, by their locators."""
    copies: Mapping[str, str] = field(default_factory=dict)
    """Where the same file was uploaded again: the names, by the attachments' IDs."""
    last_attached: int = 0
    """Higher for a file that was attached, or attached again, later."""

    def is_among(self, attachments: Iterable[Attachment]) -> bool:
        return any(self.id == each.id or self.sha256 == each.sha256 for each in attachments)


@dataclass(init=False)
class Message:
    """Built from parts, such as turns, so that a part which many prompts hold is stored once."""

    role: Role
    parts: tuple[str, ...]
    images: tuple[Image, ...]
    fields: dict[str, Any]
    """What a message of a tool loop has besides its role and content."""

    def __init__(
        self,
        role: Role,
        *parts: str,
        images: tuple[Image, ...] = (),
        fields: dict[str, Any] | None = None,
    ) -> None:
        self.role = role
        self.parts = parts
        self.images = images
        self.fields = fields or {}

    @property
    def content(self) -> str:
        return "\n\n".join(self.parts)

    @property
    def texts(self) -> tuple[str, ...]:
        """All that a model reads of it, apart from images."""
        calls = self.fields.get("tool_calls", [])
        reasoning = filter(None, [self.fields.get("reasoning_content")])
        return *self.parts, *reasoning, *(json.dumps(call["function"]) for call in calls)

    @property
    def image_tokens(self) -> int:
        return sum(image.tokens for image in self.images)

    def as_kept(self) -> "Message":
        """With hashes in place of its images, which the chat has already."""
        hashes = {"images": [image.sha256 for image in self.images]} if self.images else {}
        return Message(self.role, *self.parts, fields=self.fields | hashes)


@dataclass(frozen=True)
class ToolSpec:
    """What a model is told of a tool."""

    name: str
    description: str
    parameters: dict[str, Any]


@dataclass
class ToolCall:
    id: str
    index: int | None = None
    name: str = ""
    arguments: str = ""
    """As the model wrote them, which may be no JSON at all."""
    signatures: dict[str, Any] = field(default_factory=dict)

    def echo(self) -> dict[str, Any]:
        # Some servers parse the arguments of earlier calls, and refuse a prompt with bad ones.
        try:
            is_object = isinstance(json.loads(self.arguments), dict)
        except (ValueError, RecursionError):
            is_object = False
        arguments = clean_text(self.arguments) if is_object else "{}"
        function = {"name": self.name or "unknown", "arguments": arguments}
        return {"id": self.id, "type": "function", "function": function, **self.signatures}


@dataclass(frozen=True)
class Shape:
    """The JSON schema that a structured reply should follow."""

    name: str
    schema: dict[str, Any]


@dataclass(frozen=True)
class Breakpoint:
    """A place in the first user message, up to which another call has the same prompt."""

    parts: int
    """How many of the message's parts come before it."""
    across_shapes: bool = False
    """Whether that call has another shape. Providers put the schema in front of the messages."""


@dataclass(frozen=True)
class Call:
    model: str
    messages: tuple[Message, ...]
    max_tokens: int
    """For the answer."""
    shape: Shape | None = None
    tools: tuple[ToolSpec, ...] = ()
    counted_tokens: int | None = None
    """Of the messages, where the caller has counted them."""
    reasoning_tokens: int = 0
    """What a model that reasons may spend on that, beside `max_tokens`."""
    tokens_for_two_tries: int | None = None
    """Under a cost cap: the output that is paid for if a reply of only reasoning is asked again."""
    files: Mapping[str, str] = field(default_factory=dict, repr=False)
    """For a coding agent: the text by its path, of which it gets a disposable copy."""
    may_write: bool = False
    """Whether the agent may edit that copy. Only a change's implementer may."""
    cache_key: str = ""
    """The same for calls whose prompts may begin alike. It says nothing of the user."""
    breakpoints: tuple[Breakpoint, ...] = ()
    """For a cache that stores only what is marked."""


@dataclass
class Reply:
    """A reply as it arrives. The caller owns it, so it survives a failure or a Stop."""

    on_change: Callable[[], None] = lambda: None
    shown_next_at: float | None = None
    """On the event loop's clock. Until then a backend may gather text. None if it is not shown."""
    sent: bool = False
    """False while the call waits in the gateway, for its turn or for a retry."""
    prompt: tuple[Message, ...] | None = None
    """The messages as they were sent, where the gateway has had to change them."""
    content: str = ""
    """As sent, with any `<think>` block still in it. Read `text`."""
    reasoning_field: str = ""
    tool_calls: list[ToolCall] = field(default_factory=list)
    most_argument_chars: int = MAX_ARGUMENT_CHARS
    """Of one tool call. The rest is dropped, which makes the call malformed."""
    agent_uses: list[Search] = field(default_factory=list)
    """The tools that a coding agent has used by itself. An entry is replaced when it ends."""
    raw_output: str = ""
    """What a coding agent's program wrote."""
    edits: dict[str, str | None] = field(default_factory=dict, repr=False)
    """How an agent that may write has left its copy: the new text by its path. None if deleted."""
    reasoning_details: list[dict[str, Any]] = field(default_factory=list)
    """A provider that sends these wants them back with the tool calls."""
    echoes_reasoning: bool = False
    """Whether the reasoning came as `reasoning_content`, which is wanted back in the same way."""
    finish_reason: str | None = None
    answered_by: str | None = None
    prompt_tokens: int | None = None
    cached_tokens: int | None = None
    """Those of `prompt_tokens` that the provider's cache served."""
    cache_write_tokens: int = 0
    """Those of `prompt_tokens` that the provider stored in its cache."""
    completion_tokens: int | None = None
    reasoning_tokens: int = 0
    """Those of `completion_tokens` that went on reasoning, as far as the provider says."""
    cost_usd: float | None = None
    billed_again: bool = False
    """Whether the tokens and the cost are those of several attempts, or of an agent's steps."""
    first_token_at: float | None = None
    """On the monotonic clock."""
    adjustments: list[Adjustment] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)

    @property
    def text(self) -> str:
        return _storable(self._split()[1]).lstrip()

    @property
    def reasoning(self) -> str:
        return _storable(self.reasoning_field + self._split()[0]).lstrip()

    @property
    def has_output(self) -> bool:
        return bool(self.content or self.reasoning_field or self.tool_calls)

    @property
    def has_reasoned(self) -> bool:
        return bool(self.reasoning_tokens or self.reasoning_details or self.reasoning)

    @property
    def cut_off(self) -> bool:
        return self.finish_reason == "length"

    def _split(self) -> tuple[str, str]:
        return split_thinking(self.content, whole=bool(self.finish_reason) and not self.cut_off)

    def echo(self) -> dict[str, Any]:
        """The fields that give this reply's tool calls back to its provider."""
        fields: dict[str, Any] = {"tool_calls": [call.echo() for call in self.tool_calls]}
        if self.reasoning_details and can_be_echoed(self.reasoning_details):
            fields["reasoning_details"] = self.reasoning_details
        if self.echoes_reasoning:
            fields["reasoning_content"] = clean_text(self.reasoning_field)
        return fields

    def take_back(self) -> None:
        """Forget the text, because another attempt follows."""
        self.sent = self.echoes_reasoning = False
        self.content = self.reasoning_field = ""
        self.tool_calls, self.reasoning_details = [], []
        self.finish_reason = self.answered_by = self.first_token_at = None
        self.prompt_tokens = self.completion_tokens = self.cost_usd = None
        self.cached_tokens = None
        self.reasoning_tokens = self.cache_write_tokens = 0
        self.on_change()


def can_be_echoed(value: Any) -> bool:
    """It goes into the next prompt, which is stored and hashed as canonical JSON."""
    try:
        return len(rfc8785.dumps(value)) <= MAX_ECHOED_BYTES
    except (ValueError, RecursionError):
        return False


@dataclass(frozen=True)
class Exchange:
    """What is kept of a call."""

    TEXTS: ClassVar = ("reply", "reasoning", "tool_calls", "text")

    messages: tuple[Message, ...]
    reply: str
    reasoning: str
    tool_calls: str
    text: str
    """The answer, as it was read out of `reply`."""
    finish_reason: str | None
    raw_output: str = ""

    @classmethod
    def of(cls, call: Call, reply: Reply) -> "Exchange":
        raw = clean_text(reply.content), clean_text(reply.reasoning_field)
        made = [{"name": each.name, "arguments": each.arguments} for each in reply.tool_calls]
        messages = tuple(message.as_kept() for message in reply.prompt or call.messages)
        tool_calls = json.dumps(made) if made else ""
        return cls(messages, *raw, tool_calls, reply.text, reply.finish_reason, reply.raw_output)


class CallFailed(Exception):
    def __init__(self, failure: Failure, *, fix: str = "") -> None:
        super().__init__(failure.message)
        self.failure = failure
        """With a remedy that anyone who chooses seats can follow."""
        self.fix = fix
        """A remedy that only the operator can follow. It may name settings."""

    def for_operator(self) -> Failure:
        return self.failure.model_copy(update={"remedy": self.fix or self.failure.remedy})


class Backend(Protocol):
    """What answers for one model."""

    async def complete(self, call: Call, reply: Reply) -> None:
        """Fill `reply` and call its `on_change` as text arrives. Raises `CallFailed`."""


Backends = Callable[[str], Backend]
"""Gives a model's backend. Raises `CallFailed` for a model that is not on offer."""


class Gateway(Protocol):
    def backend(self, model: str) -> Backend: ...

    def together(self, calls: Sequence[Call]) -> AbstractAsyncContextManager[Backends]:
        """For calls that are made all at once, which may then share one request."""


_HALF_A_PAIR = re.compile("[\ud800-\udbff]")


def _storable(text: str) -> str:
    # The other half of a trailing surrogate may be in the next chunk.
    return clean_text(text[:-1] if _HALF_A_PAIR.match(text[-1:]) else text)
