"""Puts right-to-left text in reading order.

PDFium's own order depends on how the file was made, and often has words backwards. So characters
are sorted by where they stand, and each line is then read from the right.
"""

import re
from bisect import bisect_right
from itertools import pairwise

from roundtable.extraction.layout import Span
from roundtable.extraction.pdf.characters import Characters, is_mark
from roundtable.extraction.pdf.geometry import upright

_RTL = "\u0590-\u065f\u066d-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
RIGHT_TO_LEFT = re.compile(f"[{_RTL}]")
_OTHER_LETTER = re.compile(rf"[^\W\d_{_RTL}]")
_UNITS = "%٪‰$€£¥₪#°"
_NUMBER = rf"(?:(?<!\S)[-−+])?[$€£¥₪#]?\d+(?:[-+.,:/٫٬]\d+| \d{{3}}\b)*[{_UNITS}]?"
_LEFT_TO_RIGHT_RUN = re.compile(
    rf"(?:{_NUMBER})?{_OTHER_LETTER.pattern}(?:[^{_RTL}]*[^\W_{_RTL}][{_UNITS}]?)?|{_NUMBER}"
)
_RIGHT_TO_LEFT_RUN = re.compile(rf"[{_RTL}](?:[\W\d{_RTL}]*[{_RTL}])?")
# Programs differ on whether "10-20" in Arabic is shown as 20-10, and a space may part two
# numbers or the thousands of one.
_AMBIGUOUS_IN_ARABIC = re.compile(r"\d[-+]\d")
_AMBIGUOUS = re.compile(r"\d \d{3}\b")
_ARABIC = re.compile("[\u0620-\u064a]")
_LATIN_BEFORE_RTL = re.compile("[A-Za-z][\u05d0-\u05ea\u0620-\u064a]")
_ALEFS, _LAM = "اأإآ", "ل"
_CONTROLS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_PAIRS = ("()", "[]", "{}", "«»")


def is_right_to_left(text: str) -> bool:
    count = len(RIGHT_TO_LEFT.findall(text))
    return count > 0 and count >= len(_OTHER_LETTER.findall(text))


def visual_order(chars: Characters, angle: int) -> list[int]:
    """The characters' indexes, with each line from left to right and each mark after its letter."""
    chars.complete_boxes()
    text, (cos, sin, *_) = chars.text, upright(angle)
    centres = [
        ((left + right) * cos + (top + bottom) * sin) / 2
        for left, top, right, bottom in zip(
            chars.lefts, chars.tops, chars.rights, chars.bottoms, strict=True
        )
    ]
    ordered: list[int] = []
    for line in re.finditer("[^\r\n]+", text):
        indexes = range(*line.span())
        if chars.is_reversed or RIGHT_TO_LEFT.search(line[0]):
            for row in _by_baseline(chars, indexes, cos, sin):
                ordered += _from_left(text, row, centres)
        else:
            ordered += indexes
    return ordered


def _by_baseline(chars: Characters, indexes: range, cos: float, sin: float) -> list[list[int]]:
    """PDFium makes one line of two where a word is hyphenated."""
    ys = {
        n: chars.xs[n] * sin - chars.ys[n] * cos
        for n in indexes
        # A space with no width has no true place.
        if chars.text[n] not in _CONTROLS
        and (chars.text[n] != " " or chars.rights[n] > chars.lefts[n])
    }
    pitch = 0.9 * chars.size_and_angle(min(ys))[0] if ys else 0
    starts = [b for a, b in pairwise(sorted(set(ys.values()))) if b - a > pitch]
    rows: list[list[int]] = [[] for _ in range(len(starts) + 1)]
    for index, y in ys.items():
        rows[bisect_right(starts, y)].append(index)
    return rows


def _from_left(text: str, row: list[int], centres: list[float]) -> list[int]:
    def is_second(n: int) -> bool:
        """Whether it follows another character that has the same place, as in a ligature."""
        return "\udc00" <= text[n] <= "\udfff" or (text[n] == _LAM and _has_alef(text, centres, n))

    letters = sorted(
        (n for n in row if not is_mark(text[n])), key=lambda n: (centres[n], is_second(n))
    )
    halfway = [(centres[a] + centres[b]) / 2 for a, b in pairwise(letters)]
    places = {index: (place, 0) for place, index in enumerate(letters)}
    places |= {n: (bisect_right(halfway, centres[n]), 1) for n in row if n not in places}
    return sorted(places, key=places.__getitem__)


def _has_alef(text: str, centres: list[float], lam: int) -> bool:
    return lam + 1 < len(text) and text[lam + 1] in _ALEFS and centres[lam + 1] == centres[lam]


def in_reading_order(spans: list[Span]) -> list[Span]:
    """Reorders one line that is given from left to right."""
    shown = "".join(span.text for span in spans)
    looks = [span for span in spans for _ in span.text]
    order = list(range(len(shown)))
    whole = (0, len(shown))
    runs = [whole] if is_right_to_left(shown) else _extents(_RIGHT_TO_LEFT_RUN, shown, *whole)
    for start, end in runs:
        for first, last in _extents(_LEFT_TO_RIGHT_RUN, shown, start, end):
            order[first:last] = reversed(order[first:last])
        order[start:end] = reversed(order[start:end])
    text = _with_brackets_facing("".join(shown[index] for index in order))
    # Word may set the space after a Latin word on its other side, so that two words touch.
    touching = {found.start() for found in _LATIN_BEFORE_RTL.finditer(text)}
    return [
        Span(char + " " * (place in touching), looks[index].shift, looks[index].struck)
        for place, (char, index) in enumerate(zip(text, order, strict=True))
    ]


def _extents(pattern: re.Pattern[str], text: str, start: int, end: int) -> list[tuple[int, int]]:
    return [run.span() for run in pattern.finditer(text, start, end)]


def _with_brackets_facing(text: str) -> str:
    """Files name a mirrored bracket by its meaning or by its shape, so its neighbours decide."""
    for pair in _PAIRS:
        either = f"[{re.escape(pair)}]"
        text = re.sub(rf"(?<!\S){either}(?=\w)", pair[0], text)
        text = re.sub(rf"(?<=\S){either}(?![^\s.,;:!?،؛؟])", pair[1], text)
    return text


def is_ambiguous(line: str) -> bool:
    """Whether a line in another order would look the same."""
    if not RIGHT_TO_LEFT.search(line):
        return False
    own, other = len(RIGHT_TO_LEFT.findall(line)), len(_OTHER_LETTER.findall(line))
    letters = [char for char in line if char.isalpha()]
    ends_differ = len(RIGHT_TO_LEFT.findall("".join(letters[:1] + letters[-1:]))) == 1
    is_evenly_mixed = ends_differ and max(own, other) < 1.5 * min(own, other)
    has_range = _ARABIC.search(line) and _AMBIGUOUS_IN_ARABIC.search(line)
    return bool(is_evenly_mixed or has_range or _AMBIGUOUS.search(line))
