"""Joins characters into pieces: stretches of text on one baseline, with one look and no gap."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from roundtable.extraction.pdf.bidi import RIGHT_TO_LEFT, visual_order
from roundtable.extraction.pdf.characters import NO_SPACE, Characters, Shift, is_mark
from roundtable.extraction.pdf.geometry import Box, upright
from roundtable.extraction.pdf.rules import Rule, Rules

NARROWEST_SPACE = 0.15
_WIDEST_SPACE = 0.62
_BLANKS = " \r\n\t\xa0" + NO_SPACE

Lead = Literal["", "gap", "space"]
"""What precedes a piece: nothing known, a gap within one drawing instruction, or a typed space."""


@dataclass(slots=True, eq=False)
class Piece:
    text: str
    """From left to right, whatever the script."""
    left: float
    right: float
    y: float
    """Of the baseline."""
    size: float
    order: int
    """When it was drawn."""
    lead: Lead
    struck: bool
    shift: Shift = ""
    font: int = 0


def read_pieces(
    chars: Characters, main_angle: int, horizontal: Rules, vertical: Rules
) -> dict[int, list[Piece]]:
    """The pieces, grouped by the angle at which they run."""
    found: dict[int, list[Piece]] = defaultdict(list)
    text, xs, ys = chars.text, chars.xs, chars.ys
    has_rtl = chars.is_reversed or bool(RIGHT_TO_LEFT.search(text))
    indexes: Iterable[int] = visual_order(chars, main_angle) if has_rtl else range(len(text))

    shifts = chars.script_glyphs(main_angle)

    piece = Piece("", 0, 0, 0, 0, 0, "", False)
    strikes: list[Rule] = []
    cos, sin, x_starts, y_starts, x_ends, y_ends = _axes(chars, last_angle := main_angle)
    previous, space, last_left, last_y = 0, -1, 0.0, float("inf")
    # This runs for every character of the file, so the usual case makes no calls.
    for order, index in enumerate(indexes):
        char = text[index]
        if char in _BLANKS:
            space = space if char == NO_SPACE else index
            continue
        if has_rtl and is_mark(char) and piece.text:
            # Before its letter, as all else is until the line is turned round.
            is_rtl = RIGHT_TO_LEFT.match(piece.text[-1])
            piece.text = piece.text[:-1] + char + piece.text[-1] if is_rtl else piece.text + char
            continue
        left = x_starts[index] * cos + y_starts[index] * sin
        right = x_ends[index] * cos + y_ends[index] * sin
        y = xs[index] * sin - ys[index] * cos
        size, gap = piece.size, left - piece.right
        goes_on = -0.08 * size < y - last_y < 0.08 * size and left > last_left - 0.4 * size
        lead: Lead = ""
        if space >= 0 or gap > NARROWEST_SPACE * size:
            if space >= 0 and not chars.is_generated(space):
                lead = "space"
            elif gap > size or not chars.are_drawn_together(previous, index):
                goes_on = False
            elif space >= 0 or has_rtl:
                lead = "gap"
            # Whether these are one cell or two is for `lines` to say.
            if gap > _WIDEST_SPACE * size or (lead and char.isdigit() and text[previous].isdigit()):
                goes_on = False
            is_open = goes_on and gap > NARROWEST_SPACE * size
            if is_open and vertical.crossing(piece.right, left, y - 0.3 * size):
                goes_on = False
        if shifts and shifts.get(index, "") != piece.shift:
            goes_on = False
        if goes_on and (not strikes or _is_struck(strikes, left, right) == piece.struck):
            piece.text += " " + char if lead else char
            if right > piece.right:
                piece.right = right
        else:
            size, angle = chars.size_and_angle(index)
            if angle != last_angle:
                cos, sin, x_starts, y_starts, x_ends, y_ends = _axes(chars, last_angle := angle)
                left = x_starts[index] * cos + y_starts[index] * sin
                right = x_ends[index] * cos + y_ends[index] * sin
                y = xs[index] * sin - ys[index] * cos
            is_main = angle == main_angle
            strikes = horizontal.between(y - 0.5 * size, y - 0.15 * size) if is_main else []
            struck, shift = _is_struck(strikes, left, right), shifts.get(index, "")
            piece = Piece(char, left, right, y, size, order, lead, struck, shift, chars.font(index))
            found[angle].append(piece)
        previous, space, last_left, last_y = index, -1, left, y
    return found


def emoji_pieces(emoji: list[tuple[str, Box]], others: list[Piece]) -> Iterator[Piece]:
    """Each takes its baseline and its place in the order from the nearest text."""
    for text, box in emoji if others else []:
        x, y = box.centre
        near = min(
            others, key=lambda p: max(p.left - x, x - p.right) + 20 * abs(p.y - 0.3 * p.size - y)
        )
        baseline = near.y if box.top < near.y < box.bottom + 2 else box.bottom
        yield Piece(text, box.left, box.right, baseline, near.size, near.order, "", struck=False)


def _axes(
    chars: Characters, angle: int
) -> tuple[float, float, list[float], list[float], list[float], list[float]]:
    """The direction of the text, and the corners at which its characters start and end."""
    if not angle:
        return 1, 0, chars.lefts, chars.bottoms, chars.rights, chars.tops
    cos, sin, *_ = upright(angle)
    x_starts, x_ends = (chars.lefts, chars.rights) if cos > 0 else (chars.rights, chars.lefts)
    y_starts, y_ends = (chars.bottoms, chars.tops) if sin > 0 else (chars.tops, chars.bottoms)
    return cos, sin, x_starts, y_starts, x_ends, y_ends


def _is_struck(strikes: list[Rule], left: float, right: float) -> bool:
    return bool(strikes) and any(start < (left + right) / 2 < end for _, start, end in strikes)
