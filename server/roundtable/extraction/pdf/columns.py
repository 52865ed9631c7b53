"""Tells columns of prose from the columns of a table."""

import re
from itertools import pairwise
from typing import NamedTuple

from roundtable.extraction.pdf.cells import is_figure
from roundtable.extraction.pdf.geometry import merged
from roundtable.extraction.pdf.lines import Line, Phrase, as_lines, joined

LONG_COLUMN = 6
"""Fewer lines may be those of one wrapped row."""
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u4e00-\u9fff]")


class Sides(NamedTuple):
    left: list[Phrase]
    right: list[Phrase]
    is_drawn_across: bool
    """Line by line over both, and so not in reading order."""


def split_at_gutter(lines: list[Line]) -> Sides | None:
    """What is left and right of a gap that has prose beside it, if there is one."""
    phrases = [phrase for line in lines for phrase in line]
    extents = merged((phrase.left, phrase.right) for phrase in phrases)
    if not any(map(_is_wordy, phrases)):
        return None
    columns = [[p for p in phrases if left <= p.left <= right] for left, right in extents]
    texts = [[joined(line) for line in as_lines(column)] for column in columns]
    wordy, flowing = [*map(_is_wordy_column, texts)], [*map(_flows, texts)]
    # A running head or foot is drawn across both sides.
    ends = {*lines[0], *lines[-1]} if len(lines) >= LONG_COLUMN else set()
    for place in range(1, len(columns)):
        left = [phrase for column in columns[:place] for phrase in column]
        right = [phrase for column in columns[place:] for phrase in column]
        turns = _alternations(*([p for p in side if p not in ends] for side in (left, right)))
        if turns <= 2:
            # One side was drawn after the other, as prose is, and as a few tables are.
            beside = (flowing[place - 1] and not _are_values(right)) or (
                flowing[place] and not _are_values(left)
            )
            if beside or all(wordy):
                return Sides(left, right, is_drawn_across=False)
        elif all(flowing) and turns >= len(lines) - 3 > 2:
            return Sides(left, right, is_drawn_across=True)
    return None


def _alternations(left: list[Phrase], right: list[Phrase]) -> int:
    """How often the drawing goes from one side to the other."""
    sides = sorted([(p.order, False) for p in left] + [(p.order, True) for p in right])
    return sum(a[1] != b[1] for a, b in pairwise(sides))


def _is_wordy(phrase: Phrase) -> bool:
    return phrase.text.count(" ") >= 3 or len(_UNSPACED_SCRIPT.findall(phrase.text)) >= 10


def _is_wordy_column(lines: list[Phrase]) -> bool:
    return len(lines) > 1 and sum(map(_is_wordy, lines)) > len(lines) / 2


def _flows(lines: list[Phrase]) -> bool:
    """Whether its lines fill the column, and many begin in the middle of a sentence."""
    width = max(line.right - line.left for line in lines)
    full = [line for line in lines if _is_wordy(line) and line.right - line.left > 0.7 * width]
    continued = sum(line.text[0].isalpha() and not line.text[0].isupper() for line in full)
    return len(full) >= max(2, 0.4 * len(lines)) and continued >= len(full) / 3


def _are_values(phrases: list[Phrase]) -> bool:
    """Figures with no labels of their own belong to the text beside them."""
    return sum(is_figure(phrase.text) for phrase in phrases) >= 0.6 * len(phrases) and all(
        is_figure(line[0].text) for line in as_lines(phrases)[1:]
    )
