"""A streamed reply in the shapes that OpenRouter sends, with a chunk for each token."""

import json
from collections.abc import Sequence
from typing import Any

MODELS = {
    "anthropic/claude-sonnet-4.5": "Anthropic",
    "openai/gpt-5": "OpenAI",
    "google/gemini-2.5-pro": "Google",
    "deepseek/deepseek-r1": "DeepInfra",
    "x-ai/grok-4": "xAI",
}
"""Each with the provider that OpenRouter names in its chunks."""
TOKENS_PER_COMMENT = 200

_COMMENT = ": OPENROUTER PROCESSING\n\n"
_SLOT = "<token>"


def events(
    about: dict[str, Any], reasoning: Sequence[str], content: Sequence[str], prompt_tokens: int
) -> list[str]:
    """The text to write for each token. The last also holds the finish, the usage and the end."""
    provider = MODELS[about["model"]]

    def event(delta: dict[str, Any], finish: str | None = None, **more: Any) -> str:
        empty: dict[str, Any] = {
            "role": "assistant",
            "content": "",
            "reasoning": None,
            "reasoning_details": [],
        }
        ending = {"finish_reason": finish, "native_finish_reason": finish, "logprobs": None}
        choices = [{"index": 0, "delta": empty | delta, **ending}]
        chunk = {**about, "provider": provider, "object": "chat.completion.chunk"}
        return f"data: {json.dumps(chunk | {'choices': choices} | more, separators=(',', ':'))}\n\n"

    def each_of(tokens: Sequence[str], delta: dict[str, Any]) -> list[str]:
        around = event(delta).split(json.dumps(_SLOT))
        return [json.dumps(token, ensure_ascii=False).join(around) for token in tokens]

    detail = {"type": "reasoning.text", "format": "unknown", "index": 0}
    thought = {"reasoning": _SLOT, "reasoning_details": [detail | {"text": _SLOT}]}
    thoughts, words = each_of(reasoning, thought), each_of(content, {"content": _SLOT})
    if thoughts:
        thoughts[-1] += event({"reasoning_details": [detail | {"signature": "c2ln" * 100}]})
    written = [*thoughts, *words]
    for place in range(0, len(written), TOKENS_PER_COMMENT):
        written[place] = _COMMENT + written[place]
    usage = _usage(prompt_tokens, len(written), len(reasoning))
    written[-1] += event({}, "stop") + event({}, usage=usage) + "data: [DONE]\n\n"
    return written


def _usage(prompt: int, completion: int, reasoning: int) -> dict[str, Any]:
    return {
        "prompt_tokens": prompt,
        "completion_tokens": completion,
        "total_tokens": prompt + completion,
        "cost": (prompt + 5 * completion) / 1e6,
        "is_byok": False,
        "prompt_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
        "cost_details": {"upstream_inference_cost": None},
        "completion_tokens_details": {"reasoning_tokens": reasoning},
    }
