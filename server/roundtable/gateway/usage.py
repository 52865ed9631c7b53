"""What a call used and cost, from the figures that each provider gives in its own way."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from roundtable.calls import Reply
from roundtable.config import Entry
from roundtable.loose_json import amount, count, dig

USD_PER_TICK = 1e-10
"""xAI's unit."""

_COST_FIELDS = ("usage.cost", "usage.cost.total_cost", "cost", "cost.usd")
_CACHED_FIELDS = ("prompt_tokens_details.cached_tokens", "prompt_cache_hit_tokens")
_BILLED = ("prompt_tokens", "cached_tokens", "completion_tokens", "cost_usd")


def read_usage(chunk: dict[str, Any], reply: Reply) -> None:
    usage = chunk.get("usage") or dig(chunk, "x_groq.usage")
    if not isinstance(usage, dict):
        return
    prompt, completion = count(usage.get("prompt_tokens")), count(usage.get("completion_tokens"))
    reasoning = count(dig(usage, "completion_tokens_details.reasoning_tokens")) or 0
    if prompt is not None and completion is not None:
        # Only the total is whole everywhere. Mistral leaves audio out of the prompt's tokens, and
        # xAI and Gemini leave reasoning out of the completion's.
        unlisted = max(0, (count(usage.get("total_tokens")) or 0) - prompt - completion)
        audio = min(unlisted, count(dig(usage, "prompt_tokens_details.audio_tokens")) or 0)
        prompt, completion = prompt + audio, completion + unlisted - audio
        reasoning = reasoning or unlisted - audio
    reply.prompt_tokens, reply.completion_tokens = prompt, completion
    reply.reasoning_tokens = reasoning
    reply.cost_usd = _cost(chunk, usage)
    _read_cache_use(usage, reply)


def _read_cache_use(usage: dict[str, Any], reply: Reply) -> None:
    """Tokens read from the cache and written to it are capped, together, at the prompt's tokens."""
    given = (count(dig(usage, field)) for field in _CACHED_FIELDS)
    read, prompt = (
        next((each for each in given if each is not None), None),
        reply.prompt_tokens or 0,
    )
    written = count(dig(usage, "prompt_tokens_details.cache_write_tokens")) or 0
    reply.cached_tokens = read and min(read, prompt)
    reply.cache_write_tokens = min(written, prompt - (reply.cached_tokens or 0))


def _cost(chunk: dict[str, Any], usage: dict[str, Any]) -> float | None:
    ticks = usage.get("cost_in_usd_ticks")
    if isinstance(ticks, int) and 0 <= ticks < 2**63:
        return round(ticks * USD_PER_TICK, 10)
    given = (amount(dig(chunk, field)) for field in _COST_FIELDS)
    cost = next((each for each in given if each is not None), None)
    # With the operator's own key at OpenRouter, `cost` is its fee, and the vendor bills the rest.
    upstream = amount(dig(usage, "cost_details.upstream_inference_cost"))
    return (cost or 0) + upstream if upstream and (usage.get("is_byok") or not cost) else cost


def price(entry: Entry, reply: Reply) -> None:
    """Work out the cost from the model's prices, if the provider gave none."""
    per_prompt, per_completion = entry.prompt_usd_per_1m, entry.completion_usd_per_1m
    if reply.cost_usd is not None or per_prompt is None or per_completion is None:
        return
    if reply.prompt_tokens is None or reply.completion_tokens is None:
        return
    micro_usd = reply.prompt_tokens * per_prompt + reply.completion_tokens * per_completion
    if (per_read := entry.cache_read_usd_per_1m) is not None:
        micro_usd -= (reply.cached_tokens or 0) * max(0, per_prompt - per_read)
    # A write that is listed below the prompt's price is only the fee for storage.
    micro_usd += reply.cache_write_tokens * max(0, (entry.cache_write_usd_per_1m or 0) - per_prompt)
    reply.cost_usd = round(micro_usd / 1e6, 8)


@contextmanager
def another_attempt(reply: Reply) -> Iterator[None]:
    """Take the reply back. What it used was billed all the same, and is added at the end."""
    billed = {name: used for name in _BILLED if (used := getattr(reply, name))}
    reply.take_back()
    try:
        yield
    finally:
        reply.billed_again |= bool(billed)
        for name, used in billed.items():
            setattr(reply, name, used + (getattr(reply, name) or 0))
