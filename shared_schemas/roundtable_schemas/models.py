"""The models on offer."""

from typing import Literal

from roundtable_schemas.base import Contract
from roundtable_schemas.turns import Failure


class Model(Contract):
    id: str
    name: str
    vendor: str
    provider: str
    context_length: int | None = None
    prompt_usd_per_1m: float | None = None
    completion_usd_per_1m: float | None = None
    cache_read_usd_per_1m: float | None = None
    """For the part of a prompt that the provider's cache serves."""
    cache_write_usd_per_1m: float | None = None
    """For the part of a prompt that the provider stores in its cache."""
    small: bool = False
    """A small local model: it shows how the product works and is no basis for decisions."""
    tools: bool = True
    """Whether it can search, as far as is known."""
    images: bool = False
    """Whether it is sent attached images."""
    reasoning: bool = False
    """Whether it is known to reason before it answers, which is billed as output."""
    agent: bool = False
    """A coding agent on the server's machine, for operators."""
    reads_files: bool = False
    """For an agent: whether it is known to read files with tools of its own."""
    curated: bool = True
    """False for one that its provider merely lists. Those come last, and guests get none."""


class Download(Contract):
    """A local model on its way to being served."""

    name: str
    stage: Literal["waiting", "downloading", "converting", "loading", "ready"] = "waiting"
    done_bytes: int = 0
    total_bytes: int


class ModelList(Contract):
    status: Literal["ready", "preparing", "unavailable"]
    """Poll while `preparing`. When `unavailable`, `problems` says what to do."""
    models: list[Model]
    default_seats: list[str]
    organizers: list[str]
    """The organizer, then its fallbacks."""
    checker: str | None = None
    """The model that checks the organizer's briefs, for one more hit. Null when that is off."""
    search: bool = False
    """Whether the server has a key for web search."""
    can_set_up: bool = False
    """True for an operator on a server that has no provider, and falls back on small models."""
    awaits_download: bool = False
    """While `preparing`: nothing is fetched until this is asked without `download=false`."""
    downloads: list[Download]
    problems: list[Failure]
    """Some providers may have a problem while the others are `ready`."""
