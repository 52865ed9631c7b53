"""A model that can be called, and where offers come from."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Protocol

from roundtable.config import Entry
from roundtable.gateway.connection import Connection
from roundtable.gateway.lessons import Lessons
from roundtable.gateway.providers import Provider
from roundtable_schemas.models import Download, Model
from roundtable_schemas.turns import Failure


@dataclass(frozen=True)
class TimeLimits:
    first_byte: float
    idle: float
    total: float


@dataclass(frozen=True)
class Offer:
    entry: Entry
    connection: Connection
    limits: TimeLimits
    admit: Callable[[int], AbstractAsyncContextManager[None]] = lambda tokens: nullcontext()
    """Waits until the model has room for so many tokens. The time limits start after it."""
    lessons: Lessons = field(default_factory=Lessons)
    assumed: bool = False
    """Whether it is offered here only because this provider has no listing to check."""

    @property
    def provider(self) -> Provider:
        return self.connection.provider

    @property
    def wire_id(self) -> str:
        return self.entry.id.removeprefix(self.provider.dialect.id_prefix)

    @property
    def vendor(self) -> str:
        owner, slash, _ = self.entry.id.partition("/")
        return self.entry.vendor or (owner if owner and slash else self.provider.name)

    def model(self, id_: str) -> Model:
        entry = self.entry
        return Model(
            id=id_,
            name=entry.name or entry.id,
            vendor=self.vendor,
            provider=self.provider.name,
            context_length=entry.context_length,
            prompt_usd_per_1m=entry.prompt_usd_per_1m,
            completion_usd_per_1m=entry.completion_usd_per_1m,
            small=entry.small,
            # A small model writes tool calls as prose, and has no room for their results.
            tools=entry.tools and not entry.small,
            images=entry.images,
        )


class Source(Protocol):
    """A provider, or the local runtime, and what it has to offer right now."""

    offers: list[Offer]
    problems: list[Failure]
    downloads: list[Download]
    preparing: bool

    async def refresh(self) -> None:
        """Bring the fields up to date, or start to. Cheap enough for every request."""

    async def aclose(self) -> None: ...
