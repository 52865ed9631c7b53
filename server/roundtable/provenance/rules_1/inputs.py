"""What the rules read of a run.

These are protocols, so that a run's turns need no copying, and a field that is added to them later
cannot reach the rules.
"""

from collections.abc import Sequence
from typing import Protocol


class Passage(Protocol):
    id: str
    start: int
    end: int


class Point(Protocol):
    target: str
    passage_id: str

    @property
    def stance(self) -> str: ...


class Critique(Protocol):
    position: str
    moved_by: list[str]

    @property
    def points(self) -> Sequence[Point]: ...


class Turn(Protocol):
    id: str
    round: int
    seat: str
    text: str

    @property
    def status(self) -> str: ...
    @property
    def critique(self) -> Critique | None: ...
    @property
    def passages(self) -> Sequence[Passage]: ...


class Call(Protocol):
    purpose: str
    output: str | None
    error: str | None
    cut_off: bool


def quote(turn: Turn, passage: Passage) -> str:
    return turn.text[passage.start : passage.end]
