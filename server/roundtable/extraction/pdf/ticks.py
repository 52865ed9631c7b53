"""Notices ticks and other marks that are drawn, and so are not in the text."""

import re

from roundtable.extraction.pdf.drawings import Drawings, Shape
from roundtable.extraction.pdf.geometry import Box
from roundtable.extraction.pdf.lines import Line, Phrase

_TICK_SIDES = (3, 22)
_MOST_TICKS = 500
_LONGEST_HEADING = 30
_ICON = re.compile("[\ue000-\uf8ff]")


def has_ticks(drawings: Drawings, lines: list[Line], tables: list[Box], buttons: list[Box]) -> bool:
    """Ticks on a form's `buttons` do not count, as their state is read."""
    phrases = [phrase for line in lines for phrase in line]
    small = [shape for shape in drawings.shapes if is_tick_sized(shape.box)][:_MOST_TICKS]
    small = [s for s in small if not any(box.holds(*s.box.centre) for box in buttons)]
    icons = [shape.box for shape in small if shape.is_slanted and shape.box.width > 5]
    icons += (image.box for image in drawings.images if is_tick_sized(image.box))
    places = [box.centre for box in icons] + [p.middle for p in phrases if _ICON.fullmatch(p.text)]
    if any(table.holds(*place) for table in tables for place in places):
        return True
    if any(_is_in_row_and_column(*place, lines) for place in places[:_MOST_TICKS]):
        return True
    return any(_is_tick(shape, small) and _is_beside_text(shape.box, phrases) for shape in small)


def _is_in_row_and_column(x: float, y: float, lines: list[Line]) -> bool:
    """Rows that hold only a label and marks have too little text to be found as a table's."""
    level = [p for line in lines if abs(line[0].middle[1] - y) < 0.6 * line[0].size for p in line]
    is_bullet_or_icon = any(p.left - 2.5 * p.size < x < p.right + 1.5 * p.size for p in level)
    if is_bullet_or_icon or not any(p.right < x for p in level):
        return False
    above = (p for line in lines if line[0].y < y for p in line[1:])
    return any(
        p.left - p.size < x < p.right + p.size and len(p.text) < _LONGEST_HEADING for p in above
    )


def is_tick_sized(box: Box) -> bool:
    least, most = _TICK_SIDES
    return (
        least < box.width < most and least < box.height < most and 0.5 < box.width / box.height < 2
    )


def _is_tick(shape: Shape, others: list[Shape]) -> bool:
    """A tick or a cross by itself, or any mark in a box or a circle."""
    x, y = shape.box.centre
    # A filled triangle is a bullet, and shapes that stand close together are a logo's letters.
    if shape.is_slanted and not shape.curve_points and (shape.is_stroked or shape.points > 5):
        near = [o for o in others if o.box.holds(x, y, margin=shape.box.width) and o.is_slanted]
        if shape.is_stroked or len(near) == 1:
            return True
    return any(
        other.box.holds(x, y)
        and (other.box.area > 1.2 * shape.box.area or shape.is_slanted > other.is_slanted)
        and 0.85 < other.box.width / other.box.height < 1.15
        for other in others
    )


def _is_beside_text(box: Box, phrases: list[Phrase]) -> bool:
    return any(
        box.top - 3 < phrase.middle[1] < box.bottom + 3 and box.height < 2 * phrase.size
        for phrase in phrases
    )
