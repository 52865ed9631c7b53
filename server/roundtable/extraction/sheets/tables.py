"""Divides a sheet's rows into tables, and the titles and notes between them."""

from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import pairwise

from roundtable.extraction.sheets import headers
from roundtable.extraction.sheets.grid import Kind, Row, Rows, Sheet

_ROWS_SAMPLED = 8
_MOST_HEADER_ROWS = 3


@dataclass
class Block:
    """A table, or rows that are in none."""

    header: Rows = field(default_factory=dict)
    rows: Rows = field(default_factory=dict)
    columns: set[int] = field(default_factory=set)
    """Empty for rows that are in no table."""

    def add(self, number: int, row: Row) -> None:
        self.rows[number] = row
        self.columns.update(row)


def blocks_of(sheet: Sheet) -> list[Block]:
    """From top to bottom, and where tables stand side by side, from left to right."""
    rows = {number: dict(sorted(row.items())) for number, row in sorted(sheet.rows.items())}
    columns = sorted({column for row in rows.values() for column in row})
    starts = [after for before, after in pairwise(columns) if after > before + 1]
    strips = _cut(rows, starts)
    divided = [_Divider(strip, sheet.declared_headers).blocks() for strip in strips]
    apart = [
        start
        for start, (left, right) in zip(starts, pairwise(divided), strict=True)
        if _stand_apart(left, right)
    ]
    if apart != starts:
        divided = [_Divider(strip, sheet.declared_headers).blocks() for strip in _cut(rows, apart)]
    return [block for blocks in divided for block in blocks]


def _cut(rows: Rows, starts: list[int]) -> list[Rows]:
    if not starts:
        return [rows]
    strips: list[Rows] = [{} for _ in range(len(starts) + 1)]
    for number, row in rows.items():
        for column, cell in row.items():
            strips[bisect_right(starts, column)].setdefault(number, {})[column] = cell
    return strips


def _stand_apart(left: list[Block], right: list[Block]) -> bool:
    """Whether an empty column parts two tables, and is not only a spacer within one."""
    ours, theirs = ([b for b in side if b.header and len(b.columns) > 1] for side in (left, right))
    if not ours or not theirs:
        return False
    first = min(theirs[0].columns)
    has_own_labels = all(
        row[first].kind is not Kind.FIGURE for row in theirs[0].rows.values() if first in row
    )
    extents = [{(max(b.header), max(b.rows, default=0)) for b in side} for side in (ours, theirs)]
    return has_own_labels and extents[0].isdisjoint(extents[1])


class _Divider:
    def __init__(self, rows: Rows, declared_headers: set[tuple[int, int]]) -> None:
        self._numbers, self._rows = list(rows), list(rows.values())
        self._declared = declared_headers
        self._blocks: list[Block] = []
        self._table: Block | None = None
        self._waiting: list[int] = []
        """Rows of one cell. They are a table's subheadings if it goes on after them."""

    def blocks(self) -> list[Block]:
        at = 0
        while at < len(self._rows):
            height = self._header_height(at)
            if height:
                self._begin_table()
                table = self._blocks[-1]
                for index in range(at, at + height):
                    table.header[self._numbers[index]] = self._rows[index]
                    table.columns.update(self._rows[index])
            elif self._is_single(at):
                self._waiting.append(at)
            else:
                self._add_data(at)
            at += height or 1
        self._end_table()
        return self._blocks

    def _add_data(self, at: int) -> None:
        if not self._table or self._table.columns.isdisjoint(self._rows[at]):
            self._begin_table()
        for index in (*self._waiting, at):
            self._blocks[-1].add(self._numbers[index], self._rows[index])
        self._waiting = []

    def _begin_table(self) -> None:
        self._end_table()
        self._table = Block()
        self._blocks.append(self._table)

    def _end_table(self) -> None:
        """Of the rows that wait, those that touch the table or hold a figure under it are its."""
        table, lone = self._table, Block()
        for at in self._waiting:
            row = self._rows[at]
            is_figure = any(cell.kind is not Kind.TEXT for cell in row.values())
            belongs = not lone.rows and (is_figure or not self._follows_gap(at))
            if table and belongs and not table.columns.isdisjoint(row):
                table.add(self._numbers[at], row)
            else:
                lone.rows[self._numbers[at]] = row
        self._waiting = []
        if lone.rows:
            self._blocks.append(lone)

    def _header_height(self, at: int) -> int:
        """How many rows the header has that begins here, if one does."""
        if self._is_declared(at):
            return 1
        if not self._may_begin_table(at):
            return 0
        lowest = at
        while (
            lowest + 1 < min(len(self._rows), at + _MOST_HEADER_ROWS)
            and not self._follows_gap(lowest + 1)
            and headers.heads_groups(self._rows[lowest], self._rows[lowest + 1])
        ):
            lowest += 1
        return next((i - at + 1 for i in range(lowest, at - 1, -1) if self._is_header(i)), 0)

    def _may_begin_table(self, at: int) -> bool:
        table, row = self._table, self._rows[at]
        if not table:
            return True
        if table.header and not table.rows:
            return False
        if self._follows_gap(at) or self._waiting:
            return True
        above = self._rows[at - 1]
        stands_out = len(row) > len(above) or (headers.is_bold(row) and not headers.is_bold(above))
        return not table.header and stands_out and len(table.rows) <= _ROWS_SAMPLED

    def _is_declared(self, at: int) -> bool:
        row = self._rows[at]
        is_declared = any((self._numbers[at], column) in self._declared for column in row)
        # A filter can also be put on a list that has no header.
        return is_declared and (headers.has_only_labels(row) or headers.is_bold(row))

    def _is_header(self, at: int) -> bool:
        if self._is_declared(at):
            return True
        row = self._rows[at]
        following = range(at + 1, min(at + 1 + _ROWS_SAMPLED, len(self._rows)))
        if self._is_single(at):
            return not self._table and self._heads_a_list(row, following)
        below = self._sample(row, following)
        table = self._table
        if not headers.is_header(row, below):
            # Further down, any row of words that follows a gap would pass for one.
            return not table and headers.heads_words(row, below)
        # Other columns, or a title between them, already set two tables apart.
        if not table or not table.header or table.columns.isdisjoint(row):
            return True
        is_titled = bool(self._waiting) and not table.columns <= row.keys()
        return is_titled or headers.replaces(row, table.header[max(table.header)], below)

    def _sample(self, row: Row, following: range) -> list[Row]:
        """The rows that `row` would head, up to where another table may begin."""
        below: list[Row] = []
        for index in following:
            later = self._rows[index]
            if below and self._follows_gap(index) and headers.has_only_labels(later):
                break
            if self._is_single(index):
                continue
            if headers.outranks(later, row):
                break
            below.append(later)
        return below

    def _heads_a_list(self, row: Row, following: range) -> bool:
        """Whether one label stands over a single column of figures."""
        below = [self._rows[index] for index in following]
        is_a_list = len(below) > 1 and all(each.keys() == row.keys() for each in below)
        is_label = all(cell.kind is Kind.TEXT for cell in row.values())
        return (
            is_a_list
            and is_label
            and all(cell.kind is not Kind.TEXT for each in below for cell in each.values())
        )

    def _is_single(self, at: int) -> bool:
        """Whether the row has one cell, however far that is merged to the right."""
        _, *rest = self._rows[at].values()
        return all(cell.merged for cell in rest)

    def _follows_gap(self, at: int) -> bool:
        return at == 0 or self._numbers[at] > self._numbers[at - 1] + 1
