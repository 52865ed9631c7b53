"""Parts cells that nearly touch, where other lines show that a column starts or ends."""

import re
from itertools import pairwise
from math import inf
from typing import NamedTuple

from roundtable.extraction.pdf.cells import is_amount, overlapped
from roundtable.extraction.pdf.geometry import Interval, merged
from roundtable.extraction.pdf.lines import CURRENCY, Line, Phrase
from roundtable.extraction.pdf.pieces import Piece

_THOUSANDS = re.compile(r"(?<![\d.,])\d{1,3} \d{3}(?!\d)")


class Edges(NamedTuple):
    starts: dict[int, float]
    """Where cells start, each with the nearest end of a cell before it."""
    ends: dict[int, float]
    """Where cells end, each with the nearest start of a cell after it."""
    unbroken: list[Interval]
    """What cells of one word cover."""


def parted(lines: list[Line]) -> list[Line]:
    gaps = [(before.right, after.left) for line in lines for before, after in pairwise(line)]
    if not gaps:
        return lines
    starts = {round(high): low for low, high in sorted(gaps)}
    ends = {round(low): high for low, high in sorted(gaps, key=lambda gap: -gap[1])}
    words = ((p.left, p.right) for line in lines if line[1:] for p in line if p.text.isalpha())
    edges = Edges(starts, ends, merged(words))
    return [[part for phrase in line for part in _parts(phrase, edges)] for line in lines]


def parted_like_neighbours(lines: list[Line]) -> list[Line]:
    """A row or a header in which all cells nearly touch would otherwise pass for prose."""
    lines = lines.copy()
    pairs = list(pairwise(range(len(lines))))
    for known, number in pairs + [pair[::-1] for pair in reversed(pairs)]:
        model, line = lines[known], lines[number]
        if len(model) > max(2, len(line)) and abs(model[0].y - line[0].y) < 2 * line[0].size:
            cells = parted([model, line])[1]
            if len(cells) == len(model) and any(is_amount(p.text) for p in model + cells):
                lines[number] = cells
    return lines


def _parts(phrase: Phrase, edges: Edges) -> list[Phrase]:
    words = [[phrase.pieces[0]]]
    for last, piece in pairwise(phrase.pieces):
        is_apart = piece.left - last.right > (0.7 if piece.lead == "space" else 0.1) * piece.size
        if is_apart and not (piece.shift or CURRENCY.fullmatch(last.text)):
            words.append([])
        words[-1].append(piece)
    parts = [words[0].copy()]
    for before, after in pairwise(words):
        if _is_column_gap(before, after, edges):
            parts.append([])
        parts[-1] += after
    return [phrase] if len(parts) == 1 else [Phrase(part) for part in parts]


def _is_column_gap(before: list[Piece], after: list[Piece], edges: Edges) -> bool:
    starts, ends, unbroken = edges
    start, end = round(after[0].left), round(before[-1].right)
    if start not in starts and end not in ends:
        return False
    # Another line has one cell over each of the two words.
    if starts.get(start, -inf) > before[0].left or ends.get(end, inf) < after[-1].right:
        return True
    if overlapped(unbroken, after[0].left, before[-1].right):
        return False
    if not (before[-1].text[-1] + after[0].text[0]).isdigit():
        return True
    # One edge is not enough within "4 500", since "950" lines up with its last three digits.
    last, first = Phrase(before).text.split()[-1], Phrase(after).text.split()[0]
    return start in starts and not _THOUSANDS.search(f"{last} {first}")
