"""Reads a provider's `/models`, in any of its dialects, and checks the catalog against it."""

from collections.abc import Iterator, Sequence
from typing import Any

from roundtable.config import Entry
from roundtable.gateway.catalog import catalog
from roundtable.gateway.loose_json import amount, count, dig, label
from roundtable.gateway.providers import Provider
from roundtable_schemas import limits

MAX_LISTED_MODELS = 5_000

_CONTEXT_FIELDS = ("context_length", "max_model_len", "context_window", "meta.n_ctx")
_PRICE_FIELDS = {"pricing.{}_usd_per_1m": 1, "pricing.{}_usd_per_1k": 1e3, "pricing.{}": 1e6}


def read_listing(body: Any) -> list[Entry] | None:
    """The chat models in a listing, under the provider's own IDs. None if it is no listing."""
    rows = body.get("data", body) if isinstance(body, dict) else body
    # Ollama's list is null, not empty, until a model has been pulled.
    if rows is None and body is not None:
        return []
    if not isinstance(rows, list):
        return None
    return [
        Entry(id=row["id"], **{name: fact for name, fact in _facts(row) if fact is not None})
        for row in rows[:MAX_LISTED_MODELS]
        if _has_usable_id(row) and _can_chat(row)
    ]


def on_offer(provider: Provider, listed: Sequence[Entry], added: Sequence[Entry]) -> list[Entry]:
    """What to offer. The provider's facts replace the catalog's; the operator's replace both."""
    prefix = provider.dialect.id_prefix
    by_id = {prefix + each.id: each.model_copy(update={"id": prefix + each.id}) for each in listed}
    operators = {each.id: each for each in added if each.provider in (None, provider.name)}
    curated = {each.id: each for each in catalog().models} if provider.dialect.curated else {}
    wanted = curated | operators if provider.dialect.curated else by_id
    offers = []
    for id_ in filter(by_id.__contains__, wanted):
        known = curated.get(id_, Entry(id=id_))
        # Providers decorate names ("OpenAI: GPT-5.5"), so a curated one stays.
        name = Entry(id=id_, name=known.name) if known.name else None
        offers.append(known.under(by_id[id_], name, operators.get(id_)))
    return offers


def _has_usable_id(row: Any) -> bool:
    id_ = dig(row, "id")
    return isinstance(id_, str) and id_.isprintable() and 0 < len(id_) <= limits.MAX_MODEL_ID_CHARS


def _can_chat(row: dict[str, Any]) -> bool:
    outputs = dig(row, "architecture.output_modalities")
    if row.get("supports_completions_api") is False:
        return False
    if isinstance(outputs, list):
        return "text" in outputs
    kind = label(row.get("model_type") or row.get("type"), 100)
    return not catalog().not_for_chat.search(kind or row["id"])


def _facts(row: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    yield "name", label(row.get("name"), 200)
    yield "context_length", next(filter(None, (count(dig(row, f)) for f in _CONTEXT_FIELDS)), None)
    yield "max_output_tokens", count(dig(row, "top_provider.max_completion_tokens")) or None
    for side in ("prompt", "completion"):
        for field, factor in _PRICE_FIELDS.items():
            if (price := amount(dig(row, field.format(side)))) is not None:
                yield f"{side}_usd_per_1m", round(price * factor, 6)
                break
    if isinstance(parameters := row.get("supported_parameters"), list):
        yield "structured_output", "structured_outputs" in parameters
        yield "tools", "tools" in parameters
    if isinstance(inputs := dig(row.get("architecture", row), "input_modalities"), list):
        yield "images", "image" in inputs
    if isinstance(vision := row.get("supports_vision"), bool):
        yield "images", vision
    for flag in ("structured_output", "system_prompt", "tools"):
        if isinstance(supported := row.get(f"supports_{flag}"), bool):
            yield flag, supported
