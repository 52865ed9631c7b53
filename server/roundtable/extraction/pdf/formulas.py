"""Notices fractions and formulas, which lose their meaning when they are read line by line."""

import re
from bisect import bisect_left
from operator import attrgetter

from roundtable.extraction.pdf.pieces import Piece
from roundtable.extraction.pdf.rules import Rule, Rules

_Y = attrgetter("y")
_LARGE_OPERATOR = re.compile(r"[∑∏∫]|√\w")
_LONGEST_BAR = 350
_REACH = 20
"""How far from a bar, in points, the baselines of its terms are looked for."""


def has_formula(text: str, pieces: list[Piece], horizontal: Rules, vertical: Rules) -> bool:
    if _LARGE_OPERATOR.search(text):
        return True
    pieces = sorted(pieces, key=_Y)
    for bar in (rule for rule in horizontal.all if rule.end - rule.start < _LONGEST_BAR):
        if any(a - 2 < bar.at < b + 2 for _, a, b in vertical.between(bar.start - 2, bar.end + 2)):
            continue  # A cell's border.
        start, end = (bisect_left(pieces, bar.at + way * _REACH, key=_Y) for way in (-1, 1))
        if _is_fraction(bar, pieces[start:end]):
            return True
    return False


def _is_fraction(bar: Rule, near: list[Piece]) -> bool:
    """Unlike the rule over a sum, a bar has its terms centred and other text level with it."""
    within = [p for p in near if bar.start - 1 < p.left and p.right < bar.end + 1]
    above = [p for p in within if 0 < bar.at - p.y < 0.9 * p.size]
    below = [p for p in within if 0 < p.y - bar.at < 1.4 * p.size]
    if not (above and below):
        return False
    size = max(piece.size for piece in above + below)
    margins = [
        (min(p.left for p in term) - bar.start, bar.end - max(p.right for p in term))
        for term in (above, below)
    ]
    if any(abs(a - b) > 0.4 * size for a, b in margins) or min(map(min, margins)) > size:
        return False
    top, bottom = above[-1].y + 0.2 * size, below[0].y - 0.2 * size
    return any(
        top < piece.y < bottom
        and -1 < max(piece.left - bar.end, bar.start - piece.right) < 1.5 * piece.size
        for piece in near
    )
