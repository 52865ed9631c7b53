"""A piece of a source's text: a passage, or what stands between passages."""

import csv
import re
from dataclasses import dataclass
from itertools import zip_longest

MAX_LINE_CHARS = 5_000
"""A table or code with a longer row or line is cut as prose is."""

_CELL_EDGE = re.compile(r"(?<!\\)\|")


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    number: int | None = None
    """None for a heading, a table's header or the mark of a page."""
    locator: str = ""
    header: str = ""
    """For a row, its table's header. For a list item, the words that lead into its list."""
    delimiter: str = ""
    """Between a row's cells."""
    warning: str = ""
    """Why its page may have been misread."""

    def cells(self) -> list[tuple[str, str]]:
        if not (self.header and self.delimiter):
            return []
        pairs = zip_longest(self._split(self.header), self._split(self.text), fillvalue="")
        return [*filter(any, pairs)]

    def _split(self, row: str) -> list[str]:
        if self.delimiter == "|":
            return [
                each.strip()
                for each in _CELL_EDGE.split(row.strip().removeprefix("|").removesuffix("|"))
            ]
        return cells_of(row, self.delimiter)


def cells_of(row: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([row], delimiter=delimiter, skipinitialspace=True))
    return [each.strip() for each in cells]
