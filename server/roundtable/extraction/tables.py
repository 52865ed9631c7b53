"""Writes the tables of pages and word processors' files, whose cells may be merged or nested.

A row is quoted alone, with its header. So this finds the header, repeats merged labels, and tells
tables of data from those that only arrange a page.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from roundtable.extraction import layout
from roundtable.extraction.pairs import is_a_pair
from roundtable.extraction.results import too_complex

MAX_TABLE_CELLS = 1_000_000
"""In a file's tables. A merged cell counts for all that it covers, and a short row as full."""

_LONGEST_LABEL = 100
_LONGEST_NESTED_PART = 2_000
_MOST_HEADER_ROWS = 4
_SHARE_OF_FIGURES = 0.75
_RULE_OR_BLANK_ROW = re.compile(r"(?:\| (?:---)? )+\|")
# As in "-$30" or "USD 5 m", but not "1st" or "1. Name".
_FIGURE = re.compile(r"\W{0,4}(?:[A-Z]{3} )?\d(?!\d*(?:st|nd|rd|th|\. )).{0,24}")
_YEAR = re.compile(r"(?<![$€£\d,])\b(?:19|20)\d\d\b(?![.,]\d)")


class Block(NamedTuple):
    text: str
    kind: Literal["text", "heading", "item", "row", "table"] = "text"


@dataclass(eq=False, slots=True)
class Cell:
    blocks: list[Block]
    is_header: bool = False
    columns: int = 1
    rows: int = 1
    left: int = 0
    top: int = 0

    @property
    def text(self) -> str:
        # A table within a cell keeps its rows, and needs no rule under its header.
        lines = (line for block in self.blocks for line in block.text.split("\n"))
        return "\n".join(line for line in lines if not _RULE_OR_BLANK_ROW.fullmatch(line))

    @property
    def is_figure(self) -> bool:
        """Years and dates do not count, because they often name a column."""
        return bool(_FIGURE.fullmatch(text := self.text)) and not _YEAR.search(text)

    @property
    def has_structure(self) -> bool:
        return any(block.kind in ("heading", "table") for block in self.blocks)


Row = list[Cell]
_BLANK = Cell([], left=-1, top=-1)


class Tables:
    """Writes the tables of one file, which share a limit."""

    def __init__(self) -> None:
        self._cells = 0

    def write(self, rows: list[Row]) -> Iterator[Block]:
        grid = self._grid(rows)
        filled = [[cell for cell in row if cell.blocks] for row in rows]
        has_data = any(len(row) > 1 and not any(c.has_structure for c in row) for row in filled)
        used = [top for top, row in enumerate(filled) if row]
        for is_frame, alike in groupby(used, lambda top: _is_frame(filled[top], has_data)):
            tops = list(alike)
            first = min(cell.left for top in tops for cell in filled[top])
            # Titles above the header, and tables of one column, are plain text.
            alone = [is_frame or _is_alone(filled[top], grid[top], first) for top in tops]
            plain = tops[: [*alone, False].index(False)]
            yield from (block for top in plain for cell in filled[top] for block in cell.blocks)
            if rest := tops[len(plain) :]:
                yield from _table({top: grid[top] for top in rest})

    def _grid(self, rows: list[Row]) -> list[Row]:
        """A merged cell stands in each place that it covers."""
        places: list[dict[int, Cell]] = [{} for _ in rows]
        covered = width = 0
        for top, row in enumerate(rows):
            left = 0
            for cell in row:
                while left in places[top]:
                    left += 1
                cell.left, cell.top = left, top
                left += cell.columns
                covered, width = covered + cell.columns * cell.rows, max(width, left)
                if self._cells + max(covered, width * len(rows)) > MAX_TABLE_CELLS:
                    raise too_complex(f"needs more than {MAX_TABLE_CELLS:,} table cells")
                for below in places[top : top + cell.rows]:
                    below.update(dict.fromkeys(range(cell.left, left), cell))
        self._cells += max(covered, width * len(rows))
        return [[row.get(left, _BLANK) for left in range(width)] for row in places]


def _is_frame(filled: Row, has_data: bool) -> bool:
    """Whether a row only holds parts of the page, as the outer tables of an email do."""
    parts = [cell for cell in filled if cell.has_structure]
    is_long = any(len(cell.text) > _LONGEST_NESTED_PART for cell in parts)
    return bool(parts) and (len(filled) == 1 or not has_data or is_long)


def _is_alone(filled: Row, row: Row, first: int) -> bool:
    others = any(cell.blocks and cell is not filled[0] for cell in row)
    return not others and filled[0].left == first and filled[0].rows == 1


def _table(rows: dict[int, Row]) -> Iterator[Block]:
    first, *others = rows.values()
    if not others:
        cells = [cell for cell in dict.fromkeys(first) if cell is not _BLANK]
        if sum(bool(cell.blocks) for cell in cells) == 1 or any(len(c.blocks) > 2 for c in cells):
            yield from (block for cell in cells for block in cell.blocks)
        else:
            yield Block(layout.row(cell.text for cell in cells), "row")
        return
    # Columns in which no text begins are spacers.
    columns = sorted({cell.left for row in rows.values() for cell in row if cell.blocks})
    heads = _header_rows([[row[left] for left in columns] for row in rows.values()])
    for cell in (cell for row in heads for cell in row if cell.blocks):
        cell.is_header = True
    header = [_heading([row[index] for row in heads], left) for index, left in enumerate(columns)]
    headed = {cell.left for cell in heads[-1] if cell.blocks} if heads else set()
    body = [
        [_shown(row[left], top, left, left in headed) for left in columns]
        for top, row in list(rows.items())[len(heads) :]
    ]
    yield Block(layout.table([header, *body]), "table")


def _header_rows(rows: list[Row]) -> list[Row]:
    """Most authors do not mark a header. With none, the table is written under a blank one."""
    first, *others = rows
    if len(first) == 2 and is_a_pair(first[0].text, first[1].text, (row[0].text for row in others)):
        return []
    if not (_is_marked(first) or _looks_like_a_header(first, others)):
        return []
    heads = [first]
    for row in others[:-1][: _MOST_HEADER_ROWS - 1]:
        above = heads[-1]
        spanning = [upper for upper, cell in zip(above, row, strict=True) if cell.blocks]
        divides = len(set(spanning)) < len(spanning) or any(cell.rows > 1 for cell in above)
        is_header = _is_marked(row) or row[0] is above[0] or not (row[0].blocks or above[0].blocks)
        if not (divides and is_header) or any(cell.is_figure for cell in row):
            break
        heads.append(row)
    return heads


def _is_marked(row: Row) -> bool:
    return all(cell.is_header for cell in row if cell.blocks)


def _looks_like_a_header(first: Row, others: list[Row]) -> bool:
    if not first[0].blocks:
        return all(cell.blocks for cell in first[1:]) or not any(c.is_figure for c in first)
    if first[0].text.endswith(":") or any(cell.is_figure for cell in first):
        return False
    if len(first) > 2:
        return True
    # Two columns are mostly names and values, unless a word stands above a column of figures.
    values = [row[-1] for row in others if row[-1].blocks]
    return sum(cell.is_figure for cell in values) > _SHARE_OF_FIGURES * len(values)


def _heading(cells: Row, left: int) -> str:
    """As in "2026 / Q1", for a column under two rows of headers."""
    own = (cell.text if cell.left == left else _label(cell) for cell in dict.fromkeys(cells))
    return " / ".join(filter(None, own))


def _label(cell: Cell) -> str:
    """A merged cell's text, if it can be repeated. A figure would be counted twice."""
    text = cell.blocks[0].text if len(cell.blocks) == 1 else ""
    is_short = len(text) <= _LONGEST_LABEL
    return text if is_short and (cell.is_header or not any(map(str.isdigit, text))) else ""


def _shown(cell: Cell, top: int, left: int, has_own_header: bool) -> str:
    """A row is quoted alone, so a merged label is repeated in each."""
    if not cell.blocks:
        return ""
    if cell.left != left:
        return layout.MERGED_WITH_LEFT if cell.left and has_own_header else ""
    return cell.text if cell.top == top else _label(cell) or layout.MERGED_WITH_ABOVE
