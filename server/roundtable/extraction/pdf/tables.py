"""Makes a table from lines of text, and says whether every value's place is clear."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from roundtable.extraction import layout
from roundtable.extraction.pdf.bidi import is_right_to_left
from roundtable.extraction.pdf.cells import (
    Cell,
    as_cells,
    find_columns,
    is_amount,
    overlapped,
)
from roundtable.extraction.pdf.geometry import Box, Interval, around
from roundtable.extraction.pdf.lines import Line
from roundtable.extraction.pdf.rows import Row, find_rows, row_spans
from roundtable.extraction.pdf.rules import Rules


@dataclass
class Table:
    box: Box
    columns: list[Interval]
    header: list[str] | None
    rows: list[list[str]]
    is_tangled: bool

    def places_of(self, extents: list[Interval]) -> list[int]:
        """Which column each is in, if they line up with most of those under the header."""
        places = []
        for left, right in extents:
            met = overlapped(self.columns, left, right)
            if len(met) != 1 or met.start in places:
                return []
            start, end = self.columns[met.start]
            if min(abs(left - start), abs(right - end), abs(left + right - start - end)) > 6:
                return []
            places.append(met.start)
        return places if self.header and len(places) > len(self.columns) / 2 else []

    def continue_from(self, earlier: "Table") -> None:
        """Takes the header of a table that a page's end or a line of prose has interrupted."""
        if self.header or not (places := earlier.places_of(self.columns)):
            return
        self.header, self.columns = earlier.header, earlier.columns
        by_place = (dict(zip(places, row, strict=True)) for row in self.rows)
        self.rows = [[row.get(n, "") for n in range(len(self.columns))] for row in by_place]

    def written(self) -> str:
        rows = [self.header or [""] * len(self.columns), *self.rows]
        if is_right_to_left("".join(map("".join, rows))):
            rows = [row[::-1] for row in rows]
        return layout.table(rows)


class Guides(NamedTuple):
    """What shows where a page's tables are, besides their text."""

    horizontal: Rules
    vertical: Rules
    earlier: Table | None
    """The last table of the previous page."""


def read_table(lines: list[Line], grid: Box | None, guides: Guides) -> Table:
    horizontal, vertical, _ = guides
    cells = as_cells(lines, grid, vertical)
    columns = find_columns(cells)
    box = grid or around(
        point for line in lines for p in line for point in ((p.left, p.y - p.size), (p.right, p.y))
    )
    rows = find_rows(cells, box, horizontal, is_grid=bool(grid))
    texts = [_texts(row, len(columns), is_first=row is rows[0]) for row in rows]
    is_tangled = any(map(_is_tangled, cells))
    header = None
    if len(texts) > 1 and not any(is_amount(text) or len(text) > 70 for text in texts[0]):
        header = texts.pop(0)
        spans = any(len(cell.columns) > 1 for line in rows[0] for cell in line)
        if spans and len(texts) > 1 and not any(map(is_amount, texts[0])):
            header = [f"{a} {b}".strip() for a, b in zip(header, texts.pop(0), strict=True)]
    if grid:
        body = rows[len(rows) - len(texts) :]
        for number, column in enumerate(columns):
            for span in row_spans(body, column, horizontal):
                is_tangled |= not _fill(texts[span], number)
    return Table(box, columns, header, texts, is_tangled)


def _fill(rows: list[list[str]], column: int) -> bool:
    """Gives each row the label that spans them. A figure must not be counted twice."""
    texts = {row[column] for row in rows} - {""}
    if len(rows) == 1 or len(texts) != 1:
        return True
    (text,) = texts
    if is_amount(text) and column:
        return False
    for row in rows:
        row[column] = text
    return True


def _texts(row: Row, width: int, *, is_first: bool) -> list[str]:
    texts = [""] * width
    for line in row:
        for cell in line:
            text = cell.phrase.text
            # A label holds for each column that it spans. A figure must not be counted twice.
            is_label = not is_amount(text) and len(text) < 60 and (cell.is_boxed or is_first)
            repeats = is_label and (len(line) > 1 or cell.columns.start > 0)
            for column in cell.columns if repeats else cell.columns[:1]:
                before = texts[column]
                glue = "\n" if before[-1:].isdigit() and text[0].isdigit() else " "
                texts[column] = before + glue + text if before else text
    return texts


def _is_tangled(line: list[Cell]) -> bool:
    """Whether it is unclear which column something is in."""
    if any(a.columns.stop > b.columns.start for a, b in pairwise(line)):
        return True
    return any(
        is_amount(cell.phrase.text) and cell.columns.start > 0
        if cell.is_boxed
        else len(line) > 1 or is_amount(cell.phrase.text)
        for cell in line
        if len(cell.columns) > 1
    )
