"""The shape of `catalog.toml`."""

import re
from functools import cache
from importlib.resources import files
from typing import Any

from roundtable.config import Entry, MaxTokensField
from roundtable.toml_files import Table, TomlFile


class Dialect(Table):
    """How one kind of provider differs from the others."""

    base_url: str | None = None
    curated: bool = False
    """Offer only the catalog's models. Otherwise every listed chat model is offered."""
    compare: bool = False
    id_prefix: str = ""
    """Put before the provider's own model names to give catalog IDs."""
    max_tokens_field: MaxTokensField = "max_tokens"
    headers: dict[str, str] = {}
    extra_body: dict[str, Any] = {}
    structured_extra_body: dict[str, Any] = {}
    """Laid over `extra_body` in a call with a schema."""


class Catalog(Table):
    default_seats: list[str]
    organizers: list[str]
    checkers: list[str]
    not_for_chat: re.Pattern[str]
    dialects: dict[str, Dialect]
    models: list[Entry]


@cache
def catalog() -> Catalog:
    return TomlFile.open(files(__package__) / "catalog.toml").read(Catalog)
