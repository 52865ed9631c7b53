"""A turn whose reply becomes more than text, such as a change's plan or a review."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from roundtable.calls import Reply
from roundtable_schemas.events import Event
from roundtable_schemas.turns import Passage, Turn


class Unreadable(Exception):
    """The message tells the seat what to mend."""


@dataclass(frozen=True)
class Written:
    text: str
    """Markdown."""
    passages: list[Passage]


class Form(Protocol):
    def preview(self, text: str) -> str:
        """What is shown of a reply while it streams."""

    def read(self, reply: Reply, turn_id: str, with_ids: Callable[[str], str]) -> Written:
        """Raises `Unreadable`. `with_ids` turns a coding agent's citations into IDs."""

    async def events(self, turn: Turn) -> Sequence[Event]:
        """What comes of the turn, also of one that failed. They are saved together with it."""
