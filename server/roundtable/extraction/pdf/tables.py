"""Makes a table from lines of text, and says whether every value's place is clear."""

import re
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
    is_figure,
    overlapped,
)
from roundtable.extraction.pdf.geometry import Box, Interval, around
from roundtable.extraction.pdf.headers import (
    count_header_rows,
    is_ambiguous,
    is_list_of_pairs,
    widen_group_headings,
)
from roundtable.extraction.pdf.lines import Line, Phrase
from roundtable.extraction.pdf.rows import Row, find_rows, row_spans, rules_between
from roundtable.extraction.pdf.rules import Rules

_LEADER = re.compile(r"(?<=[^. ])[. ]{8,}$")
"""The dots that lead from a row's label to its first value."""
_WRAPPED_AMOUNT = re.compile(r"\W*\d{1,3}(?:(?:\s\d{3})+\n\d|\n0)\d\d(?!\d).*")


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

    def is_unsure(self) -> bool:
        return self.is_tangled or bool(self.header and is_ambiguous(self.header, self.rows))

    def written(self) -> str:
        rows = [self.header or [""] * len(self.columns), *self.rows]
        if is_right_to_left("".join(map("".join, rows))):
            rows = [row[::-1] for row in rows]
        return layout.table([[_LEADER.sub("", row[0]), *row[1:]] for row in rows])


class Guides(NamedTuple):
    """What shows where a page's tables are, besides their text."""

    horizontal: Rules
    vertical: Rules
    earlier: Table | None
    """The last table of the previous page."""
    fields: list[Box]
    """Those of a form, filled in or not."""


def read_table(lines: list[Line], grid: Box | None, guides: Guides) -> Table:
    horizontal, vertical = guides.horizontal, guides.vertical
    cells = as_cells(lines, grid, vertical)
    columns = find_columns(cells)
    box = grid or around(
        point for line in lines for p in line for point in ((p.left, p.y - p.size), (p.right, p.y))
    )
    rows = find_rows(cells, box, horizontal, is_grid=bool(grid))
    count = count_header_rows(rows, columns, horizontal)
    is_pairs = count == 1 and len(columns) == 2 and is_list_of_pairs(rows, horizontal)
    body = rows if is_pairs else rows[count:]
    headings = [] if is_pairs else [line for row in rows[:count] for line in row]
    widen_group_headings(headings, columns, horizontal)
    header = _texts(headings, len(columns), is_header=True) if count else None
    is_tangled = any(map(_is_tangled, cells)) | _place_shared_amounts(body)
    texts = [_texts(row, len(columns), is_header=False) for row in body]
    is_tangled |= any(map(_has_stacked_amounts, body)) or _has_wrapped_amount(cells)
    if grid:
        borders = [rules_between(a[-1], b[0], horizontal) for a, b in pairwise(body)]
        for number, column in enumerate(columns):
            for span in row_spans(borders, column):
                is_tangled |= not _fill(texts[span], number)
    return Table(box, columns, header, texts, is_tangled)


def _place_shared_amounts(rows: list[Row]) -> bool:
    """Keeps an amount that is centred between two rows in the first, and says if there is one.

    A plain number that stands before the rest of the row is its label, and holds for both.
    A name with its figure is a row of another table that stands beside this one.
    """
    is_found = False
    for above, row in pairwise(rows):
        if row[0] is above[-1]:
            is_pair = is_figure(row[0][-1].phrase.text) and not is_figure(row[0][0].phrase.text)
            kept = [
                cell
                for cell in row[0]
                if not is_amount(text := cell.phrase.text)
                or (text.isdigit() and cell.left < row[1][0].left)
            ]
            is_found |= is_pair or len(kept) < len(row[0])
            row[:1] = [kept] if kept and not is_pair else []
    return is_found


def _has_stacked_amounts(row: Row) -> bool:
    """Two in one cell may be of two rows."""
    if len(row) == 1:
        return False
    columns = [cell.columns.start for line in row for cell in line if is_amount(cell.phrase.text)]
    return len(columns) > len(set(columns))


def _has_wrapped_amount(lines: list[list[Cell]]) -> bool:
    """A narrow column breaks "1 200 000" at a space, and leaves one part with no row's label."""
    above: dict[int, tuple[Phrase, bool]] = {}
    for line in lines:
        has_label = not line[0].columns.start
        for cell in line:
            lower = cell.phrase
            upper, had_label = above.get(cell.columns.start, (lower, has_label))
            is_close = 0 < lower.y - upper.y < 1.4 * lower.size and not (has_label and had_label)
            if is_close and _WRAPPED_AMOUNT.fullmatch(f"{upper.text}\n{lower.text}"):
                return True
            above[cell.columns.start] = lower, has_label
    return False


def _fill(rows: list[list[str]], column: int) -> bool:
    """Gives each row the label that spans them. A figure must not be counted twice."""
    if len(rows) == 1 or len(texts := {row[column] for row in rows} - {""}) != 1:
        return True
    (text,) = texts
    if is_amount(text) and column:
        return False
    for row in rows:
        row[column] = text
    return True


def _texts(row: Row, width: int, *, is_header: bool) -> list[str]:
    texts = [""] * width
    for line in row:
        for cell in line:
            text, columns = cell.phrase.text, cell.columns
            # A label holds for each column that it spans. A figure must not be counted twice.
            if len(columns) > 1:
                is_label = not is_amount(text) and len(text) < 60 and (cell.is_bounded or is_header)
                columns = columns if is_label and (len(line) > 1 or columns.start) else columns[:1]
            for column in columns:
                before = texts[column]
                glue = "\n" if before[-1:].isdigit() and text[0].isdigit() else " "
                texts[column] = before + glue + text if before else text
    return texts


def _is_tangled(line: list[Cell]) -> bool:
    """Whether it is unclear which column something is in."""
    if any(a.columns.stop > b.columns.start for a, b in pairwise(line)):
        return True
    if any(sum(is_amount(p.text) for p in cell.parts) > 1 for cell in line if cell.parts[1:]):
        return True
    return any(
        is_amount(cell.phrase.text) and cell.columns.start > 0
        if cell.is_bounded
        else len(line) > 1 or is_amount(cell.phrase.text)
        for cell in line
        if len(cell.columns) > 1
    )
