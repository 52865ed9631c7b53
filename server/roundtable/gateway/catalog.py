"""The shape of `catalog.toml`, and of the models that an operator adds to it."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from roundtable_schemas import limits

MaxTokensField = Literal["max_tokens", "max_completion_tokens"]


class Table(BaseModel):
    """Part of a TOML file, in which a misspelt key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)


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


class Entry(Table):
    """Facts about a model. Only the fields that were set count when entries are layered."""

    id: str = Field(min_length=1, max_length=limits.MAX_MODEL_ID_CHARS)
    provider: str | None = None
    name: str | None = None
    vendor: str | None = None
    context_length: int | None = Field(default=None, gt=0)
    prompt_usd_per_1m: float | None = Field(default=None, ge=0)
    completion_usd_per_1m: float | None = Field(default=None, ge=0)
    max_output_tokens: int | None = Field(default=None, gt=0)
    max_tokens_field: MaxTokensField | None = None
    structured_output: bool = True
    system_prompt: bool = True
    tools: bool = True
    images: bool = False
    small: bool = False
    extra_body: dict[str, Any] = {}

    def under(self, *layers: "Entry | None") -> "Entry":
        """This entry, with what each later layer knows laid over it."""
        entry = self
        for layer in filter(None, layers):
            entry = entry.model_copy(update=layer.model_dump(exclude_unset=True))
        return entry


class Catalog(Table):
    default_seats: list[str]
    organizers: list[str]
    checkers: list[str]
    not_for_chat: re.Pattern[str]
    dialects: dict[str, Dialect]
    models: list[Entry]


@cache
def catalog() -> Catalog:
    text = (files(__package__) / "catalog.toml").read_text("utf-8")
    return Catalog.model_validate(tomllib.loads(text))
