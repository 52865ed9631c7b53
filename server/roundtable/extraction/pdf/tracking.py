"""Letter-spaced text, in which PDFium takes every gap for a space: "2 0 2 4"."""

import re
from statistics import median

from roundtable.extraction.pdf.characters import NO_SPACE, Characters

_SINGLE_CHARACTERS = re.compile(r"(?<!\S)\S(?: \S){2,}(?!\S)")
_WORD = re.compile(r"[^\W\d](?: [^\W\d]){2}")
_FIGURE = re.compile(r"\d(?: [\d.,]) \d")
_WIDEST_TRACKING = 0.8
_NARROWEST_WORD_SPACE = 0.21
_KERNING = 0.12


def close_letter_spacing(chars: Characters) -> bool:
    """Returns whether digits were left apart that may be one figure or several.

    Spaced letters beside the digits settle that, and so does a gap too narrow to be a space.
    """
    text, is_unsure = list(chars.text), False
    for run in _SINGLE_CHARACTERS.finditer(chars.text):
        size, angle = chars.size_and_angle(run.start())
        gaps = {
            n: gap
            for n in range(run.start() + 1, run.end(), 2)
            if 0 < (gap := (chars.lefts[n + 1] - chars.rights[n - 1]) / size) < _WIDEST_TRACKING
            and chars.is_generated(n)
        }
        if angle or len(gaps) < 2:
            continue
        usual = median(gaps.values())
        if _WORD.search(run[0]) or usual < _NARROWEST_WORD_SPACE:
            for n in (n for n, gap in gaps.items() if gap < usual + _KERNING):
                text[n], chars.rights[n - 1] = NO_SPACE, chars.lefts[n + 1]
        else:
            is_unsure |= bool(_FIGURE.search(run[0]))
    chars.text = "".join(text)
    return is_unsure
