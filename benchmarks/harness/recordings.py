"""What a recorded reply says. No code of the gateway reads it here, so the two can differ."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from pydantic import BaseModel

_FAILURE_BY_STATUS = {401: "BAD_KEY", 402: "NO_CREDIT", 403: "ACCESS_DENIED", 429: "RATE_LIMITED"}
_FAILURE_BY_WORDS = {
    "CONTEXT_LIMIT_EXCEEDED": r"context (?:length|size|window)|too long",
    "MODEL_NOT_FOUND": r"(?:invalid|not a valid) model|model.{0,100}(?:not found|does not exist)",
    "REQUEST_REJECTED": r"\btools\b",
}


class Recording(BaseModel):
    provider: str
    path: str
    status: int
    content_type: str
    body: str

    @property
    def is_listing(self) -> bool:
        return self.path.endswith("/models")

    @cached_property
    def chunks(self) -> list[Any]:
        if "event-stream" not in self.content_type:
            try:
                return [json.loads(self.body)]
            except ValueError:
                return []
        data = re.findall(r"(?m)^data: ?(\{.*)$", self.body)
        return [*map(json.loads, data)]

    def named(self, name: str) -> list[Any]:
        """Every value under this key, at any depth and in order."""
        return [value for key, value in _fields(self.chunks) if key == name and value]

    def said(self, *names: str) -> list[Any]:
        """These fields of each delta, or of the whole message."""
        choices = (choice for chunk in self.chunks for choice in chunk.get("choices") or [])
        deltas = (choice.get("delta") or choice.get("message") or {} for choice in choices)
        values = (next(filter(None, map(delta.get, names)), None) for delta in deltas)
        return [*filter(None, values)]

    @property
    def text(self) -> str:
        return "".join(map(_text, self.said("content")))

    @property
    def reasoning(self) -> str:
        return "".join(self.said("reasoning", "reasoning_content"))

    @property
    def tools(self) -> list[str]:
        pieces = (piece for pieces in self.said("tool_calls") for piece in pieces)
        names = ((piece.get("id"), piece.get("function", {}).get("name")) for piece in pieces)
        return [name for _, name in dict.fromkeys(names) if name]

    @property
    def arguments(self) -> str:
        """Of all tool calls together."""
        return "".join(map(_text, self.named("arguments")))

    @property
    def tokens(self) -> int | None:
        usage: dict[str, Any] = [{}, *self.named("usage")][-1]
        return usage.get("total_tokens") or None

    @property
    def cost(self) -> float | None:
        """The largest figure for the whole call. The others are its parts, or a fee."""
        names = ("cost", "total_cost", "usd", "upstream_inference_cost")
        figures = [each for name in names for each in self.named(name)[-1:]]
        figures += [ticks / 1e10 for ticks in self.named("cost_in_usd_ticks")]
        return max((each for each in figures if isinstance(each, int | float)), default=None)

    @property
    def cause(self) -> str:
        """The error's most specific words."""
        words = (each for name in ("raw", "message", "error") for each in self.named(name))
        return next((each for each in words if isinstance(each, str)), "")

    @property
    def failure(self) -> str | None:
        if self.status == 200 and not self.named("error"):
            return None if self.is_listing or self.text or self.tools else "EMPTY_REPLY"
        if self.status in _FAILURE_BY_STATUS:
            return _FAILURE_BY_STATUS[self.status]
        for code, words in _FAILURE_BY_WORDS.items():
            if re.search(words, self.cause, re.IGNORECASE):
                return code
        status = next((c for c in self.named("code") if isinstance(c, int)), self.status)
        return "REQUEST_REJECTED" if 400 <= status < 500 else "PROVIDER_ERROR"

    @property
    def chat_models(self) -> dict[str, int | None]:
        """The window of each listed model that does not say that it cannot chat."""
        listing = self.chunks[0]
        return {
            row["id"]: next((size for key, size in row.items() if "context" in key), None)
            for row in (listing["data"] if isinstance(listing, dict) else listing)
            if row.get("capabilities", {}).get("completion_chat", True)
            and "text" in row.get("output_modalities", ["text"])
        }


def _fields(value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        yield from value.items()
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            yield from _fields(each)


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part["type"] == "text")
    return content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
