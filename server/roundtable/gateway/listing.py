"""Reads a provider's `/models`, in any of its dialects, and checks the catalog against it."""

from collections.abc import Iterator, Sequence
from typing import Any

from roundtable.config import Entry
from roundtable.gateway.catalog import catalog
from roundtable.gateway.providers import Provider
from roundtable.loose_json import amount, count, dig, label
from roundtable_schemas import limits

MAX_LISTED_MODELS = 5_000

_SIZE_FIELDS = {
    "context_length": (
        "context_length",
        "max_model_len",
        "context_window",
        "max_context_length",
        "max_input_tokens",
        "meta.n_ctx",
    ),
    "max_output_tokens": (
        "top_provider.max_completion_tokens",
        "max_completion_tokens",
        "max_tokens",
    ),
}
_FLAG_FIELDS = {
    "structured_output": ("supports_structured_output",),
    "system_prompt": ("supports_system_prompt",),
    "tools": ("supports_tools", "capabilities.function_calling"),
    "images": ("supports_vision", "capabilities.vision", "capabilities.image_input.supported"),
}
_CHAT_FLAGS = ("supports_completions_api", "capabilities.completion_chat", "active")
_PRICE_FIELDS = {
    "prompt": {"prompt_usd_per_1m": 1, "prompt_usd_per_1k": 1e3, "prompt": 1e6},
    "completion": {"completion_usd_per_1m": 1, "completion_usd_per_1k": 1e3, "completion": 1e6},
    "cache_read": {"cache_read_input_usd_per_1m": 1, "input_cache_read": 1e6},
    "cache_write": {"cache_write_input_usd_per_1m": 1, "input_cache_write": 1e6},
}
"""Under `pricing`, each with the factor that makes it a price for a million tokens."""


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


def on_offer(
    provider: Provider, listed: Sequence[Entry] | None, added: Sequence[Entry]
) -> tuple[list[Entry], list[Entry]]:
    """The curated models, and the others that it lists.

    The provider's facts replace the catalog's, and the operator's replace both.
    """
    dialect = provider.dialect
    by_id = {}
    for each in listed or []:
        id_ = dialect.id_prefix + each.id.removeprefix(dialect.listed_prefix)
        by_id[id_] = each.model_copy(update={"id": id_})
    operators = {each.id: each for each in added if each.provider in (None, provider.name)}
    curated = {each.id: each for each in catalog().models} if dialect.has_catalog_ids else {}
    # The operator's word counts where it names this provider, or the provider lists nothing.
    declared = [
        id_
        for id_, entry in operators.items()
        if id_ not in by_id and (entry.provider or listed is None)
    ]
    ids = [*filter(by_id.__contains__, curated | operators if dialect.has_catalog_ids else by_id)]
    if not dialect.curated:
        # The catalog has few models of any one vendor, and a council needs three.
        ids = [*dict.fromkeys([*ids, *by_id])][: max(len(ids), limits.DEFAULT_SEATS)]

    def layered(id_: str) -> Entry:
        known = Entry(id=id_, **dialect.model_defaults) if id_ not in curated else curated[id_]
        # Providers decorate names ("OpenAI: GPT-5.5"), so a curated one stays.
        name = Entry(id=id_, name=known.name) if known.name else None
        return known.under(by_id.get(id_), name, operators.get(id_))

    taken = set(ids)
    return [*map(layered, ids + declared)], [layered(id_) for id_ in by_id if id_ not in taken]


def _has_usable_id(row: Any) -> bool:
    id_ = dig(row, "id")
    return isinstance(id_, str) and id_.isprintable() and 0 < len(id_) <= limits.MAX_MODEL_ID_CHARS


def _can_chat(row: dict[str, Any]) -> bool:
    if _flag(row, _CHAT_FLAGS) is False or row.get("lifecycle") == "retired":
        return False
    if (outputs := _modalities(row, "output")) is not None:
        return "text" in outputs and "text" in (_modalities(row, "input") or ["text"])
    kind = label(row.get("model_type") or row.get("type"), 100)
    return not catalog().not_for_chat.search(kind or row["id"])


def _facts(row: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    yield "name", label(row.get("name") or row.get("display_name"), 200)
    for fact, fields in _SIZE_FIELDS.items():
        yield fact, next(filter(None, (count(dig(row, field)) for field in fields)), None)
    for tokens, factors in _PRICE_FIELDS.items():
        for field, factor in factors.items():
            if (price := amount(dig(row, f"pricing.{field}"))) is not None:
                yield f"{tokens}_usd_per_1m", round(price * factor, 6)
                break
    if isinstance(parameters := row.get("supported_parameters"), list):
        yield "structured_output", "structured_outputs" in parameters
        yield "tools", "tools" in parameters
    if (inputs := _modalities(row, "input")) is not None:
        yield "images", "image" in inputs
    for fact, fields in _FLAG_FIELDS.items():
        yield fact, _flag(row, fields)
    if dig(row, "reasoning.mandatory") is True or dig(row, "reasoning.default_enabled") is True:
        yield "reasoning", True


def _flag(row: dict[str, Any], fields: Sequence[str]) -> bool | None:
    return next((flag for field in fields if isinstance(flag := dig(row, field), bool)), None)


def _modalities(row: dict[str, Any], side: str) -> list[Any] | None:
    named = dig(row.get("architecture", row), f"{side}_modalities")
    return named if isinstance(named, list) else None
