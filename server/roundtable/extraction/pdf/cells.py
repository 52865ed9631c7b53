"""Finds a table's columns, and puts each phrase in its own."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, count
from operator import itemgetter

from roundtable.extraction.pdf.geometry import Box, Interval
from roundtable.extraction.pdf.lines import Line, Phrase, joined
from roundtable.extraction.pdf.rules import Rules

_LEFT, _RIGHT = itemgetter(0), itemgetter(1)
_FIGURE = re.compile(r"(?:[^\W\d]{0,3}\W*)\d[\d\W_]*(?:[^\W\d]{1,3}[\d\W]*)?")
_AMOUNT = re.compile(r"(?:[A-Z]{3} )?\W*\d[\d\W]*")
_DATE = re.compile(r"(?:\d\d?[./-]\d\d?[./-])?(?:19|20)\d\d(?:[-–/]\d+){0,2}(?:\*+|\^\d)?")


@lru_cache(maxsize=4096)
def is_figure(text: str) -> bool:
    """Such as "$1,200.00", "EUR 5", "12 kg" or "03 May"."""
    return len(text) < 30 and bool(_FIGURE.fullmatch(text))


@lru_cache(maxsize=4096)
def is_amount(text: str) -> bool:
    """A figure that would not head a column, as a date or "Q1" might."""
    return len(text) < 30 and bool(_AMOUNT.fullmatch(text)) and not _DATE.fullmatch(text)


@dataclass(slots=True)
class Cell:
    """One line of a cell."""

    phrase: Phrase
    left: float
    right: float
    is_bounded: bool = False
    """Whether borders or the like show its extent. If not, that of its text stands in."""
    parts: Sequence[Phrase] = ()
    """The phrases that were joined because they share a box."""
    columns: range = range(0)


def as_cells(lines: list[Line], grid: Box | None, vertical: Rules) -> list[list[Cell]]:
    if not grid:
        return [[Cell(phrase, phrase.left, phrase.right) for phrase in line] for line in lines]
    boxed = [_by_box(line, grid, vertical) for line in lines]
    uses = Counter(box for line in boxed for box, _ in line)
    shared = Counter(box for line in boxed for box, phrases in line if len(phrases) > 1)
    rows: list[list[Cell]] = []
    for line in boxed:
        rows.append([])
        for box, phrases in line:
            # Some tables rule only a few of their columns.
            if shared[box] > max(1, uses[box] / 3):
                rows[-1] += (Cell(phrase, phrase.left, phrase.right) for phrase in phrases)
            else:
                rows[-1].append(Cell(joined(phrases), box[0] + 2, box[1] - 2, True, phrases))
    return rows


def _by_box(line: Line, grid: Box, vertical: Rules) -> list[tuple[Interval, list[Phrase]]]:
    borders = [grid.left, *vertical.crossing(grid.left, grid.right, line[0].middle[1]), grid.right]
    boxes: dict[Interval, list[Phrase]] = defaultdict(list)
    for phrase in line:
        place = bisect_left(borders, phrase.middle[0], 1, len(borders) - 1)
        boxes[borders[place - 1], borders[place]].append(phrase)
    return list(boxes.items())


def find_columns(lines: list[list[Cell]]) -> list[Interval]:
    """Also tells each cell its columns. The fullest lines go first, as they have fewest spans."""
    columns: list[Interval] = []
    seen: set[Interval] = set()
    for line in sorted(lines, key=lambda line: (-len(line), _width(line))):
        for cell in line:
            if (cell.left, cell.right) in seen:
                continue
            seen.add((cell.left, cell.right))
            met = overlapped(columns, cell.left, cell.right)
            if not met:
                columns.insert(met.start, (cell.left, cell.right))
            elif len(met) == 1 and not _is_crowded(columns[met.start], line):
                left, right = columns[met.start]
                columns[met.start] = min(left, cell.left), max(right, cell.right)
    _assign(lines, columns)
    for line in lines:
        if any(len(cell.parts) > 1 and len(cell.columns) > 1 for cell in line):
            line[:] = (part for cell in line for part in _by_column(cell, columns))
            _assign([line], columns)
    fewer = _with_headings_joined(lines, columns)
    if fewer != columns:
        _assign(lines, fewer)
    return fewer


def _by_column(cell: Cell, columns: list[Interval]) -> list[Cell]:
    """A header or a total may lack the borders that the other rows have."""
    places = {overlapped(columns, phrase.left, phrase.right) for phrase in cell.parts}
    if len(places) == len(cell.parts) > 1 and all(len(place) < 2 for place in places):
        return [Cell(phrase, phrase.left, phrase.right) for phrase in cell.parts]
    return [cell]


def overlapped(columns: list[Interval], left: float, right: float) -> range:
    first = bisect_right(columns, left, key=_RIGHT)
    return range(first, bisect_left(columns, right, key=_LEFT))


def _width(line: list[Cell]) -> float:
    return sum(cell.right - cell.left for cell in line)


def _is_crowded(column: Interval, line: list[Cell]) -> bool:
    """A lone phrase, such as a section's title, says nothing of how wide a column is."""
    return len(line) == 1 and line[0].right - line[0].left > 2 * (column[1] - column[0])


def _assign(lines: list[list[Cell]], columns: list[Interval]) -> None:
    for line in lines:
        for cell in line:
            cell.columns = met = overlapped(columns, cell.left, cell.right)
            if not met:
                nearest = min(met.start, len(columns) - 1)
                cell.columns = range(nearest, nearest + 1)


def _with_headings_joined(lines: list[list[Cell]], columns: list[Interval]) -> list[Interval]:
    """A heading need not overlap its values, if the two are aligned differently."""
    if any(cell.is_bounded or is_amount(cell.phrase.text) for cell in lines[0]):
        return columns
    filled: list[set[int]] = [set() for _ in columns]
    for number, line in enumerate(lines):
        for cell in line:
            if len(cell.columns) == 1:
                filled[cell.columns.start].add(number)
    has_amounts = (any(is_amount(cell.phrase.text) for cell in line) for line in lines)
    top = set(range(next(compress(count(), has_amounts), 1)))
    result, before = columns[:1], filled[0]
    for after, column in zip(filled[1:], columns[1:], strict=True):
        is_heading_after = len(result) > 1 and after <= top and before.isdisjoint(top)
        if is_heading_after or (0 in before and before.isdisjoint(after)):
            result[-1], before = (result[-1][0], column[1]), before | after
        else:
            result.append(column)
            before = after
    return result
