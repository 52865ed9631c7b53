"""The shape of `catalog.toml`."""

import re
from functools import cache
from importlib.resources import files
from typing import Any

from roundtable.config import Entry, MaxTokensField
from roundtable.toml_files import Table, TomlFile


class Caching(Table):
    """What a provider's prompt cache wants to be told. Most find a repeated prefix unasked."""

    key_field: str | None = None
    """Takes a key by which a chat's calls are sent to the machine that holds their prefix."""
    key_header: str | None = None
    """The same, as a header."""
    mark: dict[str, Any] = {}
    """Added to the block that ends a prefix, for a model whose cache charges extra for writes."""
    marking_body: dict[str, Any] = {}
    """Added to every request to such a model, so that it stores nothing else."""


class Dialect(Table):
    """How one kind of provider differs from the others."""

    name: str = ""
    base_url: str | None = None
    api_key_env: str | None = None
    api_key_header: str | None = None
    listing: str = "/models"
    """Empty if the provider's listing does not say what can be called."""
    curated: bool = False
    """Whether the catalog's models are enough for a council, so that no other is a default."""
    compare: bool = False
    listed_prefix: str = ""
    """What the listing puts before the provider's own model names."""
    id_prefix: str = ""
    """Put before the provider's own model names to give catalog IDs."""
    model_defaults: dict[str, Any] = {}
    """What holds for its models where neither the catalog nor the listing says."""
    max_tokens_field: MaxTokensField = "max_tokens"
    headers: dict[str, str] = {}
    extra_body: dict[str, Any] = {}
    structured_extra_body: dict[str, Any] = {}
    """Laid over `extra_body` in a call with a schema."""
    cache: Caching = Caching()

    @property
    def has_catalog_ids(self) -> bool:
        return self.curated or bool(self.id_prefix)


class Catalog(Table):
    default_seats: list[str]
    organizers: list[str]
    checkers: list[str]
    not_for_chat: re.Pattern[str]
    dialects: dict[str, Dialect]
    models: list[Entry]

    @property
    def kinds(self) -> dict[str, Dialect]:
        """The dialects that an operator can give a provider."""
        return {kind: dialect for kind, dialect in self.dialects.items() if kind != "local"}


@cache
def catalog() -> Catalog:
    return TomlFile.open(files(__package__) / "catalog.toml").read(Catalog)
