"""Finds tables that have no borders: runs of lines with a gap that goes down through them all."""

import re
from itertools import pairwise
from statistics import median

from roundtable.extraction.pdf.bidi import is_right_to_left
from roundtable.extraction.pdf.cells import is_amount, is_figure, overlapped
from roundtable.extraction.pdf.columns import LONG_COLUMN, split_at_gutter
from roundtable.extraction.pdf.geometry import Interval, merged
from roundtable.extraction.pdf.lines import Line
from roundtable.extraction.pdf.tables import Table

_WIDEST_ROW_PITCH = 4
_WIDEST_FIXED_SPACE = 0.7
_SIDE_BY_SIDE = 0.8
"""Lines that are closer than this cannot be one above the other."""
_LIST_MARKER = re.compile(r"\W|o|[(\[]?(?:\d{1,3}(?:\.\d+)*|[a-zA-Z]|[ivxIVX]+)[.)\]]|\d(?:\.\d+)*")
_LEADS_TO_PAGE = re.compile(r"(?:\. ?){4} *\d{1,3}$")


def _pitch(above: Line, below: Line) -> float:
    return (below[0].y - above[0].y) / max(above[0].size, below[0].size)


def _extents(line: Line) -> list[Interval]:
    return merged((phrase.left, phrase.right) for phrase in line)


def _gaps(extents: list[Interval]) -> list[Interval]:
    return [(before[1], after[0]) for before, after in pairwise(extents)]


def run_from(lines: list[Line], start: int) -> list[Line]:
    """The lines from `start` through which a gap in the first goes on."""
    covered, end = _extents(lines[start]), start + 1
    if end < len(lines) and _pitch(lines[start], lines[end]) < _SIDE_BY_SIDE:
        covered = merged(covered + _extents(lines[end]))
    if len(covered) == 1:
        return lines[start:end]
    left, right = covered[0][0], covered[-1][1]
    while end < len(lines) and _pitch(lines[end - 1], lines[end]) < _WIDEST_ROW_PITCH:
        covered = merged(covered + _extents(lines[end]))
        if not any(left < low and high < right for low, high in _gaps(covered)):
            break
        end += 1
    return _apart_from_prose(lines[start:end])


def _apart_from_prose(run: list[Line]) -> list[Line]:
    """A table's gap may happen to line up with the gutter of the columns above or below it."""
    for start, end in pairwise([0, *_pauses(run), len(run)]):
        if LONG_COLUMN <= end - start < len(run) and split_at_gutter(run[start:end]):
            return run if split_at_gutter(run) else run[: start or end]
    return run


def _pauses(run: list[Line]) -> list[int]:
    """The lines that have more space above them than is usual."""
    pitches = [_pitch(*pair) for pair in pairwise(run)]
    wide = max(1.4 * median(pitches or [0]), 1.8)
    return [number for number, pitch in enumerate(pitches, 1) if pitch > wide]


def first_table(run: list[Line]) -> list[Line]:
    """A run may go on into prose, or into another table."""
    pauses = set(_pauses(run))
    columns, has_amounts, end, paused = _extents(run[0]), _has_amounts(run[0]), 1, False
    for number, (above, line) in enumerate(pairwise(run), 1):
        pitch = _pitch(above, line)
        paused |= number in pauses
        if len(line) == 1:
            is_inside = (
                line[0].left > columns[0][1] or line[0].text[0].islower() or pitch < _SIDE_BY_SIDE
            )
            is_inside |= _has_amounts(line)
            paused |= not (is_inside and _fits(line, columns))
            end = end if paused else number + 1
            continue
        fits = _fits(line, columns)
        if paused:
            # One more column than above, or words where there were figures.
            is_header = not _has_amounts(line) and len(line) + has_amounts > len(columns)
            if is_header or not fits:
                break
        columns = (
            merged(columns + _extents(line)) if fits else max(columns, _extents(line), key=len)
        )
        has_amounts, end, paused = has_amounts or _has_amounts(line), number + 1, False
    return run[:end]


def _has_amounts(line: Line) -> bool:
    return any(is_amount(phrase.text) for phrase in line)


def _fits(line: Line, columns: list[Interval]) -> bool:
    """Whether no phrase lies across two columns, and no column across two phrases."""
    own = _extents(line)
    return all(
        len(overlapped(a, *each)) < 2 for a, b in ((own, columns), (columns, own)) for each in b
    )


def is_table(run: list[Line]) -> bool:
    rows = [line for line in run if len(line) > 1]
    if rows and sum(_has_amounts(line) for line in run if len(line) == 1) > 1:
        return True
    if len(rows) < 2 or all(map(_is_list_item, rows)):
        return False
    if all(map(_is_contents_entry, rows)) or _is_typewritten_prose(rows):
        return False
    if len(rows) > 2:
        return True
    # Spaces in two lines of prose are often one above the other by chance.
    first, second = rows
    gaps = _gaps(merged(_extents(first) + _extents(second)))
    is_wide = any(high - low > first[0].size for low, high in gaps)
    return is_wide and (_has_amounts(second) or _fits(second, _extents(first)))


def is_last_row(run: list[Line], earlier: Table | None) -> bool:
    """Whether one line, which by itself is no table, ends the previous page's."""
    line = run[0]
    return (
        len(line) > 2 and _has_amounts(line) and bool(earlier and earlier.places_of(_extents(line)))
    )


def _is_typewritten_prose(rows: list[Line]) -> bool:
    """In a font of fixed width, spaces are wide and often stand one above the other."""
    gaps = [(after.left - p.right) / p.size for line in rows for p, after in pairwise(line)]
    return median(gaps) < _WIDEST_FIXED_SPACE and sum(map(_has_amounts, rows)) < len(rows) / 2


def _is_contents_entry(line: Line) -> bool:
    return bool(_LEADS_TO_PAGE.search(" ".join(phrase.text for phrase in line)))


def _is_list_item(line: Line) -> bool:
    marker, text = line[::-1][:2] if is_right_to_left(line[0].text) else line[:2]
    return len(line) == 2 and bool(_LIST_MARKER.fullmatch(marker.text)) and not is_figure(text.text)
