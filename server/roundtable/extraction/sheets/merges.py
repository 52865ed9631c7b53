"""Gives the cells under a merge a text, so that each row makes sense when it is quoted alone."""

from bisect import bisect_left, bisect_right

from roundtable.extraction.layout import MERGED_WITH_ABOVE
from roundtable.extraction.sheets.grid import Budget, Cell, Kind, Sheet

_LONGEST_REPEATED = 200


def fill_merges(sheet: Sheet, budget: Budget) -> None:
    """Only in rows and columns that hold something, since a merge can span the whole sheet."""
    rows = sorted(sheet.rows)
    columns = sorted({column for row in sheet.rows.values() for column in row})
    for area in sheet.merges:
        first = sheet.rows.get(area.top, {}).get(area.left)
        if first is None:
            continue
        # A figure that was repeated would be counted twice.
        is_label = first.kind is not Kind.FIGURE and len(first.text) <= _LONGEST_REPEATED
        text = first.text if is_label else MERGED_WITH_ABOVE
        covered = _between(columns, area.left, area.right)
        for row in _between(rows, area.top, area.bottom):
            for column in covered:
                if (row, column) != (area.top, area.left):
                    rest = Cell(text, first.kind, first.bold, merged=column > area.left)
                    budget.put(sheet, row, column, rest)


def _between(ordered: list[int], first: int, last: int) -> list[int]:
    return ordered[bisect_left(ordered, first) : bisect_right(ordered, last)]
