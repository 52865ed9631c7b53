"""One attempt at a call: what is sent, once the model's quirks and limits are allowed for."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from roundtable.calls import Call, Message
from roundtable.gateway.endpoint import Endpoint
from roundtable.gateway.lessons import Feature
from roundtable.gateway.messages import Place, as_sent, places_to_mark
from roundtable.tokens import estimate_tokens

MIN_OUTPUT_TOKENS = 256
LOW_EFFORT_BELOW_TOKENS = 16_000
PROMPT_MARGIN = 1.2
"""A provider may count this much more in a prompt than we do."""


@dataclass(frozen=True)
class Request:
    endpoint: Endpoint
    call: Call
    reasons: bool = False
    """Whether the model is expected to reason before it answers."""
    without: frozenset[Feature] = frozenset()
    allowed_tokens: int | None = None
    """The highest cap that the provider takes, if it has refused a higher one."""
    allowed_images: int | None = None
    """The most images that the provider takes, if it has refused more."""
    after_only_reasoning: bool = False
    paid_tokens: int | None = None
    """What a cost cap leaves for that second try."""

    @cached_property
    def prompt_tokens(self) -> int:
        messages = self.call.messages
        return self.call.counted_tokens or sum(estimate_tokens(each.content) for each in messages)

    @property
    def cap(self) -> int:
        """Providers have one cap for the reasoning and the answer together."""
        return min(self.wanted_cap, self.allowed_tokens or self.wanted_cap)

    @cached_property
    def wanted_cap(self) -> int:
        entry, answer = self.endpoint.entry, self.call.max_tokens
        reasoning = self.call.reasoning_tokens if self.reasons else 0
        if self.after_only_reasoning:
            reasoning *= 2
        if window := entry.context_length:
            # Some servers refuse a call whose cap does not fit, however short the reply would be.
            answer = min(answer, max(MIN_OUTPUT_TOKENS, window - self.prompt_tokens))
            reasoning = max(0, min(reasoning, self.room_in(window) - answer))
        return min(filter(None, [answer + reasoning, entry.max_output_tokens, self.paid_tokens]))

    @property
    def wanted_images(self) -> int:
        return sum(len(each.images) for each in self.call.messages)

    def room_in(self, window: int) -> int:
        return window - round(self.prompt_tokens * PROMPT_MARGIN)

    @cached_property
    def wanted_features(self) -> frozenset[Feature]:
        entry, call = self.endpoint.entry, self.call
        sets_effort = not entry.extra_body.keys().isdisjoint({"reasoning", "reasoning_effort"})
        short_of_room = self.cap < LOW_EFFORT_BELOW_TOKENS or self.after_only_reasoning
        wanted: dict[Feature, object] = {
            "caching": self._cache_fields or self._cache_headers or self._wanted_marks,
            "reasoning_with_tools": call.tools,
            "max_tokens": self._cap_field == "max_tokens",
            "stream_options": "stream_options" in self.endpoint.provider.dialect.extra_body,
            "reasoning_effort": self.reasons and short_of_room and not sets_effort,
            "schema": call.shape and entry.structured_output,
            "system_message": entry.system_prompt and call.messages[0].role == "system",
            # Providers refuse a tool's results in a request that offers no tool.
            "tools": call.tools and all(each.role != "tool" for each in call.messages),
        }
        return frozenset(feature for feature, is_wanted in wanted.items() if is_wanted)

    @property
    def features(self) -> frozenset[Feature]:
        return self.wanted_features - self.without

    @property
    def dropped(self) -> frozenset[Feature]:
        return self.wanted_features & self.without

    @property
    def offers_tools(self) -> bool:
        return bool(self.call.tools) and "tools" not in self.dropped

    @property
    def prompt(self) -> tuple[Message, ...]:
        """The call's messages, in the form that this model takes."""
        if "system_message" in self.features or self.call.messages[0].role != "system":
            return self.call.messages
        system, user, *rest = self.call.messages
        return Message("user", *system.parts, *user.parts, images=user.images), *rest

    @property
    def marks(self) -> list[Place]:
        """Where the provider's cache is to look for a prefix, and to store it."""
        if "caching" not in self.features:
            return []
        if len(self.prompt) == len(self.call.messages):
            return self._wanted_marks
        # The system message has been folded into the user's, in front of its parts.
        folded = len(self.call.messages[0].parts)
        return [(index - 1, parts + folded * (index == 1)) for index, parts in self._wanted_marks]

    def messages(self) -> list[dict[str, Any]]:
        mark = self.endpoint.provider.dialect.cache.mark
        return as_sent(self.prompt, self.allowed_images, self.marks, mark)

    def headers(self) -> dict[str, str]:
        """Those of this call alone, beside the provider's."""
        return self._cache_headers if "caching" in self.features else {}

    def body(self) -> dict[str, Any]:
        call, dialect, features = self.call, self.endpoint.provider.dialect, self.features
        cap_field = "max_completion_tokens" if "max_tokens" in self.dropped else self._cap_field
        body = {
            **dialect.extra_body,
            **(dialect.structured_extra_body if "schema" in features else {}),
            **(self._cache_fields if "caching" in features else {}),
            **self.endpoint.entry.extra_body,
            "model": self.endpoint.wire_id,
            "messages": self.messages(),
            "stream": True,
            cap_field: self.cap,
        }
        if "stream_options" in self.dropped:
            del body["stream_options"]
        if "reasoning_effort" in features:
            body["reasoning_effort"] = "low"
        if call.shape and "schema" in features:
            schema = {"name": call.shape.name, "strict": True, "schema": call.shape.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        if self.offers_tools:
            body["tools"] = [{"type": "function", "function": asdict(tool)} for tool in call.tools]
            if "reasoning_with_tools" in self.dropped:
                body["reasoning_effort"] = "none"
        return body

    @property
    def _takes_marks(self) -> bool:
        """A cache that charges extra for storing a prefix stores only what is marked."""
        entry = self.endpoint.entry
        has_surcharge = (entry.cache_write_usd_per_1m or 0) > (entry.prompt_usd_per_1m or 0)
        return has_surcharge and bool(self.endpoint.provider.dialect.cache.mark)

    @cached_property
    def _wanted_marks(self) -> list[Place]:
        if not self._takes_marks:
            return []
        entry, messages = self.endpoint.entry, self.call.messages
        has_schemas = entry.structured_output and "schema" not in self.without
        usable = (b for b in self.call.breakpoints if not (b.across_shapes and has_schemas))
        return places_to_mark(messages, [each.parts for each in usable])

    @property
    def _cache_fields(self) -> dict[str, Any]:
        cache, key = self.endpoint.provider.dialect.cache, self.call.cache_key
        fields = {cache.key_field: key} if cache.key_field and key else {}
        return fields | (cache.marking_body if self._takes_marks else {})

    @property
    def _cache_headers(self) -> dict[str, str]:
        name, key = self.endpoint.provider.dialect.cache.key_header, self.call.cache_key
        return {name: key} if name and key else {}

    @property
    def _cap_field(self) -> str:
        return (
            self.endpoint.entry.max_tokens_field or self.endpoint.provider.dialect.max_tokens_field
        )
