"""Joins pieces into phrases, and phrases into lines, whatever order they were drawn in."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from operator import attrgetter

from roundtable.extraction.layout import Span, inline
from roundtable.extraction.pdf.bidi import RIGHT_TO_LEFT, in_reading_order
from roundtable.extraction.pdf.pieces import NARROWEST_SPACE, Piece
from roundtable.extraction.pdf.rules import Rules

_SAME_BASELINE = 0.25
_LONGEST_SCRIPT = 24
_LIST_MARKER = re.compile(r"[•◦▪‣●■➢❖·*–\ue000-\uf8ff-]|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)]")
_PUNCTUATED_NUMBER = re.compile(r"\d+(?:[.,]\d+)+")
CURRENCY = re.compile("[$€£¥₹₪]")


class Phrase:
    """Words with no more than a space between them: a line of one column, or of one cell."""

    __slots__ = ("left", "middle", "order", "pieces", "right", "size", "text", "y")

    def __init__(self, pieces: Sequence[Piece]) -> None:
        main = pieces[0]
        self.pieces, self.left, self.right, self.order = pieces, main.left, main.right, main.order
        if len(pieces) > 1:
            main = max(pieces, key=lambda piece: (not piece.shift, len(piece.text)))
            self.right = max([piece.right for piece in pieces])
            self.order = min([piece.order for piece in pieces])
        self.y, self.size = main.y, main.size
        self.middle = (self.left + self.right) / 2, self.y - 0.3 * self.size
        self.text = _written(pieces)


Line = list[Phrase]
"""From left to right."""


def joined(phrases: Sequence[Phrase]) -> Phrase:
    if len(phrases) == 1:
        return phrases[0]
    return Phrase([piece for phrase in phrases for piece in phrase.pieces])


def read_lines(pieces: Iterable[Piece], vertical: Rules) -> list[Line]:
    """From top to bottom."""
    rows: list[list[Piece]] = []
    for piece in sorted(pieces, key=attrgetter("y")):
        if not rows or piece.y - rows[-1][-1].y > 0.08 * piece.size:
            rows.append([])
        rows[-1].append(piece)
    for row in rows:
        row.sort(key=attrgetter("left"))
    phrases = [phrase for row in _with_scripts(rows) for phrase in _phrases(row, vertical)]
    return as_lines(phrases)


def as_lines(phrases: Iterable[Phrase]) -> list[Line]:
    lines: list[Line] = []
    for phrase in sorted(phrases, key=attrgetter("y")):
        if not lines or phrase.y - lines[-1][0].y > _SAME_BASELINE * phrase.size:
            lines.append([])
        lines[-1].append(phrase)
    return [sorted(line, key=attrgetter("left")) for line in lines]


def _with_scripts(rows: list[list[Piece]]) -> list[list[Piece]]:
    """Moves raised and lowered pieces to the row of the text that they touch."""
    ys = [row[0].y for row in rows]
    lengths = [sum(len(piece.text) for piece in row) for row in rows]
    hosts: dict[Piece, Piece] = {}
    for number, row in enumerate(rows):
        largest = max(piece.size for piece in row)
        for near in range(
            bisect_left(ys, ys[number] - 1.5 * largest), bisect_right(ys, ys[number] + 2 * largest)
        ):
            others = rows[near]
            if near == number or abs(ys[near] - ys[number]) > 0.7 * max(p.size for p in others):
                continue
            is_minor = lengths[number] < lengths[near]
            for piece in row:
                place = bisect_left(others, piece.left, key=attrgetter("left"))
                for host in others[max(place - 1, 0) : place + 1]:
                    is_larger = piece not in hosts or host.size > hosts[piece].size
                    if is_larger and _is_script(piece, host, is_minor=is_minor):
                        hosts[piece] = host

    homes = {piece: number for number, row in enumerate(rows) for piece in row}
    for piece in sorted(hosts, key=lambda piece: -piece.size):
        host = hosts[piece]
        homes[piece] = homes[host]
        piece.shift = host.shift or ("raised" if piece.y < host.y else "lowered")
        if host.shift:
            piece.text = ("^" if piece.y < host.y else "_") + piece.text
    moved: list[list[Piece]] = [[] for _ in rows]
    for piece, number in homes.items():
        moved[number].append(piece)
    return [sorted(row, key=attrgetter("left")) for row in moved if row]


def _is_script(piece: Piece, host: Piece, *, is_minor: bool) -> bool:
    """Of two pieces of one size, the script is the one whose row has less text (`is_minor`)."""
    gap = max(piece.left - host.right, host.left - piece.right) / host.size
    offset, scale = abs(piece.y - host.y) / host.size, piece.size / host.size
    if len(piece.text) > _LONGEST_SCRIPT or gap < -0.3:
        return False
    if scale < 0.9:
        return scale > 0.3 and 0.08 < offset < 0.7 and gap < 0.4
    return is_minor and scale < 1.05 and 0.15 < offset < 0.6 and gap < NARROWEST_SPACE


def _phrases(row: list[Piece], vertical: Rules) -> list[Phrase]:
    groups = [[row[0]]]
    for piece in row[1:]:
        last = groups[-1][-1]
        if piece.text == last.text and piece.left - last.left < 0.1 * piece.size < _width(last):
            continue  # Drawn twice, to look bold.
        if _are_apart(groups[-1], piece, vertical):
            groups.append([])
        groups[-1].append(piece)
    return [Phrase(group) for group in groups]


def _width(piece: Piece) -> float:
    return piece.right - piece.left


def _are_apart(before: list[Piece], piece: Piece, vertical: Rules) -> bool:
    last = before[-1]
    gap = (piece.left - last.right) / max(last.size, piece.size)
    if piece.shift or last.shift:
        if gap < 0.4:
            return False
    elif gap < -0.5:
        return True
    if gap > 10 or vertical.crossing(
        last.right - 0.5, piece.left + 0.5, piece.y - 0.3 * piece.size
    ):
        return True
    if CURRENCY.fullmatch(last.text) and re.match(r"[-(–—]?\d|[-–—]$", piece.text):
        # Accountants set the sign at the far side of the cell, but a euro sign may end an amount.
        is_suffix = last.text == "€" and before[0].text[0] != "€" and len(before) > 1
        return is_suffix and before[-2].text[-1].isdigit() and gap > 0.4
    if _LIST_MARKER.fullmatch(last.text) and piece.text[0].isalpha():
        return gap > 3
    are_figures = all(_PUNCTUATED_NUMBER.fullmatch(p.text) for p in (last, piece))
    if gap > NARROWEST_SPACE and are_figures and last.struck == piece.struck:
        # Narrow columns leave no more than a space between their figures.
        return True
    if piece.lead == "space" and piece.text[0].islower() and last.text[-1].isalpha():
        # A justified line stretches its spaces.
        return gap > 2
    # In a font of fixed width, a space within an amount is exactly as wide as a digit.
    is_in_amount = last.text[-1].isdigit() and (piece.text[0].isdigit() or piece.text == "€")
    if piece.lead or (is_in_amount and abs(gap * last.size - _width(last) / len(last.text)) < 0.03):
        return gap > 0.9
    has_digit = last.text[-1].isdigit() or piece.text[0].isdigit()
    return gap > (0.4 if has_digit else 0.5)


def _written(pieces: Sequence[Piece]) -> str:
    first = pieces[0]
    if len(pieces) == 1 and first.text.isascii() and not (first.shift or first.struck):
        return first.text
    spans = [Span(first.text, first.shift, first.struck)]
    for last, piece in pairwise(pieces):
        gap = (piece.left - last.right) / max(last.size, piece.size)
        is_overprinted = gap < -0.5 and not (piece.shift or last.shift)
        if gap > NARROWEST_SPACE or is_overprinted or (piece.lead == "space" and gap > 0.05):
            # Two spaces, where one could pass for the space between thousands.
            is_wide = gap > 0.9 and last.text[-1].isdigit() and piece.text[0].isdigit()
            shift = piece.shift if piece.shift == last.shift else ""
            spans.append(Span("  " if is_wide else " ", shift, last.struck and piece.struck))
        spans.append(Span(piece.text, piece.shift, piece.struck))
    if any(RIGHT_TO_LEFT.search(piece.text) for piece in pieces):
        spans = in_reading_order(spans)
    if any(piece.shift or piece.struck for piece in pieces):
        return inline(spans)
    return "".join([span.text for span in spans])
