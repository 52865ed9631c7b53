"""A model that can be called, and where offers come from."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import asdict, dataclass
from typing import Any, Protocol

from roundtable.calls import Call, Message
from roundtable.config import Entry
from roundtable.gateway.connection import Connection
from roundtable.gateway.providers import Provider
from roundtable.tokens import estimate_tokens
from roundtable_schemas.models import Download, Model
from roundtable_schemas.turns import Failure

MIN_OUTPUT_TOKENS = 256


@dataclass(frozen=True)
class TimeLimits:
    first_byte: float
    idle: float
    total: float


@dataclass(frozen=True)
class Offer:
    entry: Entry
    connection: Connection
    limits: TimeLimits
    admit: Callable[[Call], AbstractAsyncContextManager[None]] = lambda call: nullcontext()
    """Waits until the model has room. The time limits start after it."""

    @property
    def provider(self) -> Provider:
        return self.connection.provider

    @property
    def wire_id(self) -> str:
        return self.entry.id.removeprefix(self.provider.dialect.id_prefix)

    @property
    def vendor(self) -> str:
        owner, slash, _ = self.entry.id.partition("/")
        return self.entry.vendor or (owner if owner and slash else self.provider.name)

    def model(self, id_: str) -> Model:
        entry = self.entry
        return Model(
            id=id_,
            name=entry.name or entry.id,
            vendor=self.vendor,
            provider=self.provider.name,
            context_length=entry.context_length,
            prompt_usd_per_1m=entry.prompt_usd_per_1m,
            completion_usd_per_1m=entry.completion_usd_per_1m,
            small=entry.small,
            # A small model writes tool calls as prose, and has no room for their results.
            tools=entry.tools and not entry.small,
            images=entry.images,
        )

    def max_tokens(self, call: Call) -> int:
        caps = [call.max_tokens, self.entry.max_output_tokens or call.max_tokens]
        if self.entry.context_length:
            # Some servers refuse a call whose cap does not fit, however short the reply would be.
            caps.append(max(MIN_OUTPUT_TOKENS, self.entry.context_length - prompt_size(call)))
        return min(caps)

    def prompt(self, call: Call) -> tuple[Message, ...]:
        """The call's messages, in the form that this model takes."""
        if self.entry.system_prompt or call.messages[0].role != "system":
            return call.messages
        system, user, *rest = call.messages
        return Message("user", *system.parts, *user.parts, images=user.images), *rest

    def messages(self, call: Call) -> list[dict[str, Any]]:
        return [
            {"role": each.role, "content": _content(each), **each.fields}
            for each in self.prompt(call)
        ]

    def request(self, call: Call, *, structured: bool) -> dict[str, Any]:
        dialect = self.provider.dialect
        body = {
            **dialect.extra_body,
            **(dialect.structured_extra_body if structured else {}),
            **self.entry.extra_body,
            "model": self.wire_id,
            "messages": self.messages(call),
            "stream": True,
            self.entry.max_tokens_field or dialect.max_tokens_field: self.max_tokens(call),
        }
        if structured and call.shape:
            schema = {"name": call.shape.name, "strict": True, "schema": call.shape.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        if call.tools:
            body["tools"] = [{"type": "function", "function": asdict(tool)} for tool in call.tools]
        return body


def _content(message: Message) -> str | list[dict[str, Any]] | None:
    if not message.images:
        # Beside tool calls, some providers refuse an empty text, and all take null.
        return message.content or (None if message.fields else "")
    images = [{"type": "image_url", "image_url": {"url": each.data_url}} for each in message.images]
    return [*images, {"type": "text", "text": message.content}]


def prompt_size(call: Call) -> int:
    return call.counted_tokens or sum(estimate_tokens(each.content) for each in call.messages)


class Source(Protocol):
    """A provider, or the local runtime, and what it has to offer right now."""

    offers: list[Offer]
    problems: list[Failure]
    downloads: list[Download]
    preparing: bool

    async def refresh(self) -> None:
        """Bring the fields up to date, or start to. Cheap enough for every request."""

    async def aclose(self) -> None: ...
