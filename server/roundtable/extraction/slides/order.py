"""Puts a slide's boxes in reading order. The file has them in the order in which they overlap."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from roundtable.extraction import layout

Extent = tuple[float, float]

_MARGIN = 0.15
"""The share of a box, at each edge, that may overlap a neighbour. Boxes are drawn generously."""
_LONGEST_CELL = 120
_FIGURE = re.compile(r"\W{0,3}\d[\d.,\s]*\S{0,3}")
_STEP_NUMBER = re.compile(r"0?\d\.?")
_MANY_FIGURES = 5


class Box(NamedTuple):
    text: str
    across: Extent
    down: Extent


def in_order(boxes: list[Box], *, right_to_left: bool) -> list[str]:
    """Downwards, and column by column where boxes stand side by side."""
    if right_to_left:
        boxes = [box._replace(across=(-box.across[1], -box.across[0])) for box in boxes]
    return list(_blocks(boxes))


def has_loose_figures(blocks: list[str]) -> bool:
    """As in a chart that was drawn by hand, where only its place says what a figure is of."""
    figures = [each for each in blocks if len(each) < _LONGEST_CELL and _FIGURE.fullmatch(each)]
    return sum(not _STEP_NUMBER.fullmatch(each) for each in figures) >= _MANY_FIGURES


def _blocks(boxes: list[Box]) -> Iterator[str]:
    rows, columns = _bands(boxes, "down"), _bands(boxes, "across")
    if grid := _grid(rows, columns):
        yield grid
    elif len(columns) > 1 or len(rows) > 1:
        for group in columns if len(columns) > 1 else _sections(rows):
            yield from _blocks(group)
    else:
        yield from (box.text for box in sorted(boxes, key=lambda box: (box.down[0], box.across[0])))


def _bands(boxes: list[Box], axis: str) -> list[list[Box]]:
    """The groups of boxes that clear strips divide along this axis."""

    def core(box: Box) -> Extent:
        start, end = getattr(box, axis)
        return start + (end - start) * _MARGIN, end - (end - start) * _MARGIN

    bands: list[list[Box]] = []
    reached = float("-inf")
    for box in sorted(boxes, key=core):
        start, end = core(box)
        if start > reached:
            bands.append([])
        bands[-1].append(box)
        reached = max(reached, end)
    return bands


def _sections(rows: list[list[Box]]) -> list[list[Box]]:
    """Joins the rows through which the same columns run."""
    sections = [rows[0]]
    for row in rows[1:]:
        joined = sections[-1] + row
        if len(_bands(joined, "across")) >= len(_bands(sections[-1], "across")) > 1:
            sections[-1] = joined
        else:
            sections.append(row)
    return sections


def _grid(rows: list[list[Box]], columns: list[list[Box]]) -> str:
    """Short boxes that line up both ways, as a table: a label may be above its figure or beside."""
    boxes = [box for row in rows for box in row]
    if min(len(rows), len(columns)) < 2 or len(boxes) * 3 < len(rows) * len(columns) * 2:
        return ""
    if any(len(box.text) > _LONGEST_CELL or "\n" in box.text for box in boxes):
        return ""
    column_of = {box: number for number, column in enumerate(columns) for box in column}
    placed = [{column_of[box]: box.text for box in row} for row in rows]
    if sum(map(len, placed)) < len(boxes):
        return ""
    cells = [[row.get(number, "") for number in range(len(columns))] for row in placed]
    # Nothing says that the first row is a header.
    return layout.table([[], *cells])
