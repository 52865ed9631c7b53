"""Finds a table's header, which may have several tiers, and says whether it names each column."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise, takewhile

from roundtable.extraction.pdf.cells import Cell, is_amount, is_figure, overlapped
from roundtable.extraction.pdf.geometry import Interval
from roundtable.extraction.pdf.rows import Row, rules_between
from roundtable.extraction.pdf.rules import Rules

_LONGEST_HEADING = 70
"""Twice that beyond two columns, where the row cannot be a term and its definition."""
_MOST_TIERS = 5

Groups = list[tuple[Cell, range]]
"""Headings, each with the columns that it stands for."""


def count_header_rows(rows: list[Row], columns: list[Interval], horizontal: Rules) -> int:
    tiers = list(takewhile(_may_be_headings, rows[:-1][:_MOST_TIERS]))
    if len(tiers) < 2:
        return len(tiers)
    below = (cell for row in rows[len(tiers) :] for cell in _cells(row))
    amounts = {cell.columns.start for cell in below if is_amount(cell.phrase.text)} - {0}
    for count, tier in enumerate(tiers[1:], 1):
        above = [cell for row in tiers[:count] for cell in _cells(row)]
        lowest = {column: cell for cell in above for column in cell.columns}
        own = _worded_columns(_cells(tier))
        divides_a_group = any(len(lowest[n].columns) > 1 for n in own - {0} if n in lowest)
        heads_amounts = len(own & amounts) > len(amounts) / 2 and (
            0 not in own or not own & amounts <= lowest.keys()
        )
        rules = rules_between(tiers[count - 1][-1], tier[0], horizontal)
        shares_first_cell = rules and all(rule.start > columns[0][1] for rule in rules)
        if not (divides_a_group or heads_amounts or shares_first_cell):
            return count
    return len(tiers)


def is_list_of_pairs(rows: list[Row], horizontal: Rules) -> bool:
    """Whether the first row is a name and its value like the others, though it has no amount."""
    pairs = [[cell.phrase for cell in row[0]] for row in rows if len(row[0]) == 2]
    if len(rows[0][0]) != 2 or len(pairs) < 2:
        return False
    (name, value), *others = pairs
    is_ruled = [bool(rules_between(a[-1], b[0], horizontal)) for a, b in pairwise(rows[:3])]
    if is_ruled == [True, False] or value.pieces[0].font != others[0][1].pieces[0].font:
        return False
    # A heading stands over values of one kind.
    figures = sum(is_figure(each.text) for _, each in others)
    words = sum(each.text[0].isalpha() and not is_figure(each.text) for _, each in others)
    is_mixed = min(figures, words) >= len(others) / 3
    return is_mixed or name.text.endswith(":") or value.text[0].isdigit()


def _cells(row: Row) -> list[Cell]:
    return [cell for line in row for cell in line]


def _worded_columns(cells: Iterable[Cell]) -> set[int]:
    return {n for cell in cells if any(map(str.isalnum, cell.phrase.text)) for n in cell.columns}


def _may_be_headings(row: Row) -> bool:
    """A row with text in its first column alone is a section's title."""
    texts: dict[int, str] = defaultdict(str)
    for cell in _cells(row):
        texts[cell.columns.start] += cell.phrase.text
    amounts = [text for text in texts.values() if is_amount(text)]
    is_note = len(amounts) == 1 and amounts[0].startswith("(") and len(texts) > 3
    is_short = max(map(len, texts.values())) <= _LONGEST_HEADING * (2 if len(texts) > 2 else 1)
    return any(texts.keys()) and is_short and (not amounts or is_note)


def widen_group_headings(lines: list[list[Cell]], columns: list[Interval], rules: Rules) -> None:
    """A heading such as "Six months" is narrower than the columns that it stands for."""
    for number in reversed(range(len(lines) - 1)):
        cells = [cell for cell in lines[number] if cell.columns.start and not cell.is_bounded]
        below = lines[number + 1 :]
        for groups in (
            _underlined(cells, below[0], columns, rules),
            _over_groups(cells, below[0]),
            _over_repeats(cells, below, len(columns)),
        ):
            for cell, group in groups:
                if not cell.is_bounded and len(group) > 1:
                    cell.columns, cell.is_bounded = group, True


def _underlined(
    cells: list[Cell], below: list[Cell], columns: list[Interval], rules: Rules
) -> Groups:
    groups = []
    for _, left, right in rules.between(cells[0].phrase.y, below[0].phrase.y - 2) if cells else []:
        over = [cell for cell in cells if left < cell.phrase.middle[0] < right]
        if len(over) == 1 and (group := overlapped(columns, left + 2, right - 2)).start:
            groups.append((over[0], group))
    return groups


def _over_groups(cells: list[Cell], below: list[Cell]) -> Groups:
    """The earlier lines of a heading that wraps."""
    return [
        (cell, under.columns)
        for cell in cells
        for under in below
        if under.is_bounded and abs(under.phrase.middle[0] - cell.phrase.middle[0]) < 2
    ]


def _over_repeats(cells: list[Cell], below: list[list[Cell]], width: int) -> Groups:
    """Where the same headings come again under each, as in Q1 Q2 Q1 Q2."""
    if len(cells) < 2:
        return []
    labels = [""] * width
    for cell in _cells(below):
        if len(cell.columns) == 1:
            labels[cell.columns.start] += cell.phrase.text
    first = cells[0].columns.start
    size = round((cells[-1].columns.start - first) / (len(cells) - 1))
    for start in range(max(first - size + 1, 1), first + 1):
        groups = [range(start + n * size, start + (n + 1) * size) for n in range(len(cells))]
        found = list(zip(cells, groups, strict=True))
        pattern = labels[start : start + size]
        if len(set(pattern) - {""}) == size and all(
            labels[group.start : group.stop] == pattern and cell.columns.start in group
            for cell, group in found
        ):
            return found
    return []


def amount_columns(rows: list[list[str]]) -> list[int]:
    """Other than the first, which holds the rows' labels."""
    return [
        n for n, texts in enumerate(zip(*rows, strict=True)) if n and any(map(is_amount, texts))
    ]


def is_ambiguous(header: list[str], rows: list[list[str]]) -> bool:
    """Whether, of several columns of amounts, one has no heading or two have the same."""
    headings = [header[n] for n in amount_columns(rows)]
    return len(headings) > 1 and len(set(headings) - {""}) < len(headings)
