"""What a workbook of any format is read into. Rows and columns count from 1, as people do."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Literal, NamedTuple

from roundtable.extraction.results import Unreadable, check_length

MAX_CELLS = 200_000
"""That hold something, in all of a workbook's sheets."""


class Kind(Enum):
    """What a cell holds, as far as that tells a header from data."""

    TEXT = auto()
    FIGURE = auto()
    YEAR = auto()
    """A whole number that looks like one, which it may not be."""
    DATE = auto()
    PLACEHOLDER = auto()
    """An error, "n/a" or a dash, where a value would be."""


class Doubt(Enum):
    """Why a cell may be misread. Each ends a sentence that begins with the cells' addresses."""

    UNCALCULATED = (
        "a formula has no stored value. "
        "Open the file in a spreadsheet program and save it, to have it calculated."
    )
    UNSURE_ZERO = "a formula's stored 0 may only stand in for a result that was never calculated."
    SCALED = "figures are displayed, and were read, in thousands or millions with no unit."
    CONCEALED = "the number format hides the value, which was read anyway."
    DECIMAL_COMMA = "the comma is the decimal sign, and the point separates thousands."
    SIGNS = "some signs could not be read, and show as \ufffd."


class Look(NamedTuple):
    """The part of a cell's style that bears on its meaning."""

    number_format: str = "General"
    bold: bool = False
    shift: Literal["", "raised", "lowered"] = ""
    struck: bool = False
    font: str = ""


class Cell(NamedTuple):
    text: str
    kind: Kind = Kind.TEXT
    bold: bool = False
    doubt: Doubt | None = None
    merged: bool = False
    """Whether it only continues the merged cell to its left."""
    link: str = ""

    @property
    def with_link(self) -> str:
        """As in "Terms (https://example.com)", unless the text is the address itself."""
        says_more = self.link and _bare(self.link) != _bare(self.text)
        return f"{self.text} ({self.link})" if says_more else self.text


Row = dict[int, Cell]
Rows = dict[int, Row]


class Area(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int


class Note(NamedTuple):
    """Something that floats over the cells. Its row is 0 if its place is not known."""

    kind: Literal["Comment", "Text box", "Chart", "Picture", "Embedded object", "Form control"]
    text: str = ""
    row: int = 0
    column: int = 0


@dataclass
class Sheet:
    name: str
    hidden: bool = False
    rows: Rows = field(default_factory=lambda: defaultdict(dict))
    """Only the cells that show something, so that a far cell costs no more than a near one."""
    merges: list[Area] = field(default_factory=list)
    declared_headers: set[tuple[int, int]] = field(default_factory=set)
    """The row and first column of each header that the author made a table's or a filter's."""
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    margins: list[str] = field(default_factory=list)
    """What its printed header and footer say."""
    has_conditional_looks: bool = False
    """Whether a rule may strike cells out, or give them another number format."""

    def link(self, row: int, column: int, address: str) -> None:
        if cell := self.rows.get(row, {}).get(column):
            self.rows[row][column] = cell._replace(link=address)


class Budget:
    """Counts a workbook's cells and text as they come, since a few bytes can repeat either."""

    def __init__(self) -> None:
        self._cells = self._characters = 0

    def spend(self, cells: int = 0, characters: int = 0) -> None:
        self._cells += cells
        self._characters += characters
        check_cells(self._cells)
        check_length(self._characters)

    def put(self, sheet: Sheet, row: int, column: int, cell: Cell) -> None:
        if cell.text:
            self.spend(1, len(cell.text) + len(cell.link))
            sheet.rows[row][column] = cell


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise Unreadable(
            "FILE_TOO_LARGE",
            f"This workbook has more than {MAX_CELLS:,} filled cells. "
            "Attach only the sheets or rows that matter.",
        )


def letters(column: int) -> str:
    """As in "A" for 1 and "AA" for 27."""
    before, last = divmod(column - 1, 26)
    return (letters(before) if before else "") + chr(ord("A") + last)


def _bare(address: str) -> str:
    return re.sub(r"^(?:mailto:|https?://)|/$", "", address.lower())
