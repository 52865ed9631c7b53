"""Groups a table's lines into rows, since a cell may wrap."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from roundtable.extraction.pdf.cells import Cell, is_figure
from roundtable.extraction.pdf.geometry import Box, Interval
from roundtable.extraction.pdf.rules import Rule, Rules

Row = list[list[Cell]]
"""The lines that make one row."""

_OVERLAPPING = 0.95
"""Lines closer than this are of cells that are centred beside each other."""


def find_rows(cells: list[list[Cell]], box: Box, horizontal: Rules, *, is_grid: bool) -> list[Row]:
    bands = _bands(cells, box, horizontal, least=0 if is_grid else 0.6 * box.width)
    rows: list[Row] = []
    for band in bands:
        is_ruled = len(bands) > 2 or (len(bands) == 2 and (is_grid or band is bands[0]))
        rows += [band] if is_ruled and _is_one_row(band) else _unruled_rows(band)
    return rows


def rules_between(above: list[Cell], below: list[Cell], horizontal: Rules) -> list[Rule]:
    """Without underlines and strikes, which unlike borders are no wider than their text."""
    phrases = [cell.phrase for cell in above + below]
    return [
        rule
        for rule in horizontal.between(above[0].phrase.middle[1], below[0].phrase.middle[1])
        if not any(
            p.left - 1.5 < rule.start and rule.end < p.right + 1.5 and rule.at > p.y - p.size / 2
            for p in phrases
        )
    ]


def row_spans(borders: list[list[Rule]], column: Interval) -> Iterator[slice]:
    """The rows that one cell spans: the rules between them stop short of its column."""
    start, middle = 0, sum(column) / 2
    for number, rules in enumerate(borders, 1):
        if not rules or any(left < middle < right for _, left, right in rules):
            yield slice(start, number)
            start = number
    yield slice(start, None)


def _y(line: list[Cell]) -> float:
    return line[0].phrase.y


def _pitch(above: list[Cell], below: list[Cell]) -> float:
    return (_y(below) - _y(above)) / below[0].phrase.size


def _filled(line: list[Cell]) -> set[int]:
    return {cell.columns.start for cell in line}


def _figures(line: list[Cell]) -> set[int]:
    return {cell.columns.start for cell in line if is_figure(cell.phrase.text)}


def _bands(lines: list[list[Cell]], box: Box, horizontal: Rules, least: float) -> list[Row]:
    """The lines between one rule and the next, of those that are longer than `least`."""
    bands = [[lines[0]]]
    for above, below in pairwise(lines):
        rules = rules_between(above, below, horizontal)
        if any(min(end, box.right) - max(start, box.left) > least for _, start, end in rules):
            bands.append([])
        bands[-1].append(below)
    return bands


def _is_one_row(band: Row) -> bool:
    """Some tables have a rule only after every few rows, or only under the header."""
    if len(band) == 1:
        return True
    figures = [columns for line in band if (columns := _figures(line))]
    if sum(map(len, figures)) > len(set().union(*figures)):
        return False
    spanned = {n for line in band for c in line if len(c.columns) > 1 for n in c.columns}
    if sum(len(columns & spanned) for columns in figures) > 1:
        return False  # A section's title, over the first of its rows.
    starts = [
        line
        for line in band
        if len(line) > 1
        and 0 in _filled(line)
        and (_figures(line) or all(cell.phrase.text[0].isupper() for cell in line))
    ]
    return len(starts) < 2


def _unruled_rows(lines: Row) -> list[Row]:
    pitches = [_pitch(above, below) for above, below in pairwise(lines)]
    leading = [p for p, line in zip(pitches, lines[1:], strict=True) if 0 in _filled(line)]
    usual = median(leading) if leading else 0
    rows = [[lines[0]]]
    figures = _figures(lines[0])
    earlier = 0.0
    for pitch, (above, line) in zip(pitches, pairwise(lines), strict=True):
        own = _figures(line)
        # A cell that is centred or set low may begin above the rest of its row.
        began_above = rows[-1] == [above] and len(above) == 1 and pitch < 0.85 * earlier
        earlier = pitch
        if pitch < _OVERLAPPING and not _filled(above) & _filled(line):
            if own & figures:
                # The line above is centred between two rows, and so belongs to both.
                rows.append([above])
                figures = set()
        elif began_above and not figures and _goes_on(above[0], line):
            pass
        elif own or not _wraps(rows[-1], line, pitch, usual):
            rows.append([])
            figures = set()
        rows[-1].append(line)
        figures |= own
    return rows


def _goes_on(cell: Cell, line: list[Cell]) -> bool:
    return any(each.columns == cell.columns and each.phrase.text[0].islower() for each in line)


def _wraps(row: Row, line: list[Cell], pitch: float, usual: float) -> bool:
    filled = set().union(*map(_filled, row))
    if pitch > 1.6 or not _filled(line) < filled:
        return False
    return pitch < 0.85 * usual or all(cell.phrase.text[0].islower() for cell in line)
