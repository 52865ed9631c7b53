"""What a snapshot holds: all that its makers and its readers know of each other."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Hunk:
    old_start: int
    new_start: int
    lines: Sequence[str]
    """Each begins with a space, `+` or `-`, and has no line end."""

    def numbered(self) -> Iterator[tuple[str, int, str]]:
        """Each line's sign, number and text. A removed line has its number in the old file."""
        old, new = self.old_start, self.new_start
        for line in self.lines:
            sign = line[0]
            yield sign, old if sign == "-" else new, line[1:]
            old += sign != "+"
            new += sign != "-"


@dataclass(frozen=True)
class ChangedFile:
    path: str
    status: Literal["added", "changed", "deleted", "renamed"]
    hunks: Sequence[Hunk]
    """Their new side is the snapshot's own text, line for line."""
    old_path: str | None = None
    """If it was renamed."""


@dataclass(frozen=True)
class Contents:
    """Filtered and masked already."""

    files: Mapping[str, str] = field(repr=False)
    """The text by its path, in path order. A path is relative, with `/` and without `..`."""
    diff: Sequence[ChangedFile] = field(default=(), repr=False)


def lines_of(text: str) -> list[str]:
    """As git and editors count them. `str.splitlines` would also break at a form feed."""
    lines = text.removesuffix("\n").split("\n") if text else []
    return [line.removesuffix("\r") for line in lines] if "\r" in text else lines
