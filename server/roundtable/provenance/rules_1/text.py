"""The text helpers that the rules need, copied so that the originals are free to change.

The originals are in `scanning.py`, `normal_forms.py` and `roundtable_schemas.base`.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import groupby

_STEP_CHARS = 1_000
_SLICE_CHARS = 200


def clean_text(text: str) -> str:
    """Make text storable: PostgreSQL refuses NUL, and UTF-8 has no lone surrogates."""
    text = text.replace("\0", "")
    if text.isascii():
        return text
    # The round trip joins the halves of a pair, and turns a lone half into U+FFFD.
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def not_blank(text: str) -> str:
    # `isprintable` is false for control and zero-width characters, and all spaces but " ".
    if not any(character.isprintable() and character != " " for character in text):
        raise ValueError("The text is blank.")
    return text


def nfkc(text: str) -> str:
    """As `unicodedata.normalize`, which takes quadratic time to order a long run of accents."""
    if len(text) <= _SLICE_CHARS or unicodedata.is_normalized("NFKC", text):
        return unicodedata.normalize("NFKC", text)
    starts = range(0, len(text), _SLICE_CHARS)
    slices = (unicodedata.normalize("NFKD", text[at : at + _SLICE_CHARS]) for at in starts)
    runs = groupby("".join(slices), lambda character: unicodedata.combining(character) > 0)
    ordered = "".join("".join(sorted(run, key=unicodedata.combining)) for _, run in runs)
    return unicodedata.normalize("NFKC", ordered)


def matches(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """As `pattern.finditer`, but in short steps, since one long search blocks all other threads."""
    start = 0
    while len(text) - start > _STEP_CHARS:
        ahead = _within_a_step(pattern).match(text, start)
        if match := ahead and pattern.match(text, ahead.end()):
            yield match
            start = max(match.end(), match.start() + 1)
        else:
            start += _STEP_CHARS
    yield from pattern.finditer(text, start)


def replaced(pattern: re.Pattern[str], by: Callable[[re.Match[str]], str], text: str) -> str:
    """As `pattern.sub`, in the same short steps."""
    pieces, reached = [], 0
    for match in matches(pattern, text):
        pieces += [text[reached : match.start()], by(match)]
        reached = match.end()
    return "".join(pieces) + text[reached:]


@lru_cache
def _within_a_step(pattern: re.Pattern[str]) -> re.Pattern[str]:
    """Skips to the next match that begins within one step. The match itself may be longer."""
    return re.compile(f"(?s:.{{0,{_STEP_CHARS}}}?)(?={pattern.pattern})", pattern.flags)
