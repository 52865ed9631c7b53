"""Tells a header from a row of data. In doubt it is data, because a header cannot be cited."""

import re
from collections.abc import Sequence
from itertools import pairwise

from roundtable.extraction.pairs import is_a_pair
from roundtable.extraction.sheets.grid import Cell, Kind, Row

_VALUES = (Kind.FIGURE, Kind.YEAR, Kind.DATE)
_LONGEST_LABEL = 200
_LONGEST_PLAIN_LABEL = 40
_LONGEST_STEP_IN_YEARS = 5


def own(row: Row) -> Row:
    """Without the cells that continue a merged one to their left."""
    return {column: cell for column, cell in row.items() if not cell.merged}


def is_bold(row: Row) -> bool:
    return all(cell.bold for cell in row.values())


def has_only_labels(row: Row) -> bool:
    """Words, years and dates, or a count such as months 1, 2, 3."""
    if any(len(cell.text) > _LONGEST_LABEL for cell in row.values()):
        return False
    figures = [cell.text for cell in own(row).values() if cell.kind is Kind.FIGURE]
    if not figures:
        return True
    # A number format can put words before a count, as in "Year 1".
    counts = [re.fullmatch(r"([^\W\d]* ?)(\d{1,4})", text) for text in figures]
    numbers = [int(count[2]) for count in counts if count]
    has_words = all(count and count[1] for count in counts)
    return (
        len(numbers) == len(figures) >= 3
        and all(after - before == 1 for before, after in pairwise(numbers))
        and (has_words or (is_bold(row) and numbers[0] <= 1))
    )


def is_header(row: Row, below: Sequence[Row]) -> bool:
    """`below` are the next few rows."""
    if not below or not has_only_labels(row):
        return False
    columns = {column for each in below for column in each}
    if len(columns & row.keys()) * 2 < len(columns) or _continues_below(row, below):
        return False
    if len(row) == 2 and columns <= row.keys():
        name, value = row.values()
        if is_a_pair(name.text, value.text, (cell.text for cell in _column(below, min(row)))):
            return False
    if is_bold(row) and sum(map(is_bold, below)) * 2 <= len(below):
        return True
    return _could_be_plain_header(row, below) and _heads_values(row, below, len(columns))


def heads_words(row: Row, below: Sequence[Row]) -> bool:
    """Whether a plain row heads a table with no figures. Two columns may be names and values."""
    labels = [cell.text for cell in row.values()]
    return (
        len(set(labels)) == len(labels) >= 3
        and len(below) >= 2
        and all(each.keys() <= row.keys() for each in below)
        and all(map(_is_plain_label, row.values()))
        and not any(each[column].text == row[column].text for each in below for column in each)
    )


def outranks(later: Row, row: Row) -> bool:
    """Whether `later` is more like a header, so that `row` is a title or a preamble."""
    if is_bold(row) != is_bold(later):
        return is_bold(later) and has_only_labels(later)
    return max(later) > max(row) and has_only_labels(later)


def replaces(row: Row, header: Row, below: Sequence[Row]) -> bool:
    """Whether a row that could be a header begins a new table, under one that has `header`."""
    columns = sorted({column for each in below for column in each})
    if sum(column not in row for column in columns[1:]) * 4 > len(columns):
        return False  # A subheading with a remark beside it.
    if is_bold(row):
        return True
    # Data can have a word for a value, such as "included".
    return not is_bold(header) and not any(
        (cell.text[0].islower() and column in header and header[column].text[0].isupper())
        or any(cell.text == each.text for each in _column(below, column))
        for column, cell in row.items()
    )


def heads_groups(upper: Row, lower: Row) -> bool:
    """Whether `upper` is a header's upper row, as "2026" and "2027" are over their quarters."""
    if not has_only_labels(upper) or len(upper) > len(lower) + 1:
        return False
    labels = own(upper)
    if len(labels) == 1 and min(labels) <= min(lower):
        return False  # A title.
    is_divided = any(cell.merged and column in own(lower) for column, cell in upper.items())
    return is_divided or _starts_repeats(upper, lower) or _is_stacked(upper, lower)


def joined(rows: Sequence[Row]) -> dict[int, str]:
    """A label for each column, from a header of one row or several."""
    *uppers, lowest = rows
    columns = sorted({column for row in rows for column in row})
    levels = [_spread(row, columns) if _starts_repeats(row, lowest) else row for row in uppers]
    return {
        column: " / ".join(
            dict.fromkeys(row[column].with_link for row in (*levels, lowest) if column in row)
        )
        for column in columns
    }


def _is_plain_label(cell: Cell) -> bool:
    is_short = len(cell.text) <= _LONGEST_PLAIN_LABEL
    return cell.kind is Kind.TEXT and is_short and not re.search(r"[:@]|\d\d", cell.text)


def _is_stacked(upper: Row, lower: Row) -> bool:
    """Whether labels are typed over two rows, as "Market" is over "value"."""
    is_dense = len(upper.keys() & lower.keys()) * 2 >= max(len(lower), 4)
    # A title of several cells would begin in the same column as the header under it.
    return is_dense and min(upper) != min(lower) and is_bold(upper) and is_bold(lower)


def _starts_repeats(upper: Row, lower: Row) -> bool:
    """Whether labels stand over each "Q1" of "Q1 Q2 Q1 Q2", centred there without a merge."""
    under = [lower[column].text for column in upper if column in lower]
    return len(under) == len(upper) >= 2 and len(set(under)) == 1


def _spread(row: Row, columns: list[int]) -> Row:
    width = min(after - before for before, after in pairwise(row))
    spread: Row = {}
    start = None
    for column in columns:
        start = column if column in row else start
        if start and (start != next(reversed(row)) or column < start + width):
            spread[column] = row[start]
    return spread


def _column(below: Sequence[Row], column: int) -> list[Cell]:
    cells = (row[column] for row in below if column in row)
    return [cell for cell in cells if cell.kind is not Kind.PLACEHOLDER]


def _continues_below(row: Row, below: Sequence[Row]) -> bool:
    """Whether its dates or years are only the first of their columns' values."""
    alike = [
        {cell.kind for cell in _column(below, column)} == {head.kind}
        for column, head in row.items()
        if head.kind in (Kind.DATE, Kind.YEAR)
    ]
    return bool(alike) and sum(alike) * 2 >= len(alike)


def _could_be_plain_header(row: Row, below: Sequence[Row]) -> bool:
    cells = list(own(row).values())
    first, *rest = cells or [Cell("")]
    # "Client: | Acme" begins a list of names and values.
    is_a_name = first.text.endswith(":") or (first.bold and not any(cell.bold for cell in rest))
    if (len(rest) == 1 and is_a_name) or any(cell.kind is Kind.PLACEHOLDER for cell in cells):
        return False
    if any(a.text == b.text and a.kind is Kind.TEXT for a, b in pairwise(cells)):
        return False
    years = [int(cell.text) for cell in cells if cell.kind is Kind.YEAR and cell.text.isdigit()]
    if len(years) == 1:
        # "Rent | 2000" is data, unless its corner is blank or another label heads figures.
        words = {column: cell for column, cell in row.items() if cell.kind is Kind.TEXT}
        return min(row) > min(map(min, below)) or _heads_values(words, below, len(row))
    steps = {after - before for before, after in pairwise(years)}
    is_a_series = len(steps - {0}) == 1 and max(map(abs, steps)) <= _LONGEST_STEP_IN_YEARS
    return not years or is_a_series


def _heads_values(row: Row, below: Sequence[Row], width: int) -> bool:
    """Whether a label stands over a column of figures or dates."""
    for column in row:
        cells = _column(below, column)
        values = sum(cell.kind in _VALUES for cell in cells)
        # Two columns may be a list of names and values, whose values are of mixed kinds and units.
        is_uniform = values == len(cells) and len(set(map(_unit, cells))) == 1
        may_be_a_list = width <= 2 and column == max(row)
        if values and (is_uniform if may_be_a_list else values * 3 >= len(cells) * 2):
            return True
    return False


def _unit(cell: Cell) -> str:
    return "date" if cell.kind is Kind.DATE else re.sub(r"[-−+()~\d.,'’\s]", "", cell.text)
