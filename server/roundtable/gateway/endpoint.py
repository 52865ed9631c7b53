"""Where and how one model is called over HTTP."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, field

from roundtable.config import Entry
from roundtable.gateway.connection import Connection
from roundtable.gateway.lessons import Lessons
from roundtable.gateway.providers import Provider


@dataclass(frozen=True)
class TimeLimits:
    first_byte: float
    idle: float
    total: float


@dataclass(frozen=True)
class Endpoint:
    entry: Entry
    connection: Connection
    limits: TimeLimits
    admit: Callable[[int], AbstractAsyncContextManager[None]] = lambda tokens: nullcontext()
    """Waits until the model has room for so many tokens. The time limits start after it."""
    lessons: Lessons = field(default_factory=Lessons)

    @property
    def provider(self) -> Provider:
        return self.connection.provider

    @property
    def wire_id(self) -> str:
        return self.entry.id.removeprefix(self.provider.dialect.id_prefix)
