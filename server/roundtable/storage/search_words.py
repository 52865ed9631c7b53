"""The words of a text as the search of chats stores them, seeks them and shows them again."""

import re
from bisect import bisect_right
from itertools import accumulate, pairwise

from roundtable.folding import fold

MAX_SEARCHED_WORDS = 12
"""Each word may cost a pass over the owner's index, so only the longest are looked for."""
CHARS_BEFORE, CHARS_AFTER = 40, 120
"""Of an excerpt. Little comes before the word, so that a narrow list still shows it."""

# A piece ends at a word, and is short enough for the quick way of `normalised`.
_BEYOND_ASCII = re.compile(r"([^\0-\x7f][^A-Za-z]{0,120}[^A-Za-z\s、。，]*)")
_PUNCTUATION = ".,;:!?¿¡\"'“”„«»()…"
_STEP_CHARS = 10


def folded(text: str) -> str:
    """As `fold`, but in pieces, which is several times quicker for long prose."""
    return "".join(map(fold, _BEYOND_ASCII.split(text)))


def searched_words(search: str) -> list[str]:
    """The longest first."""
    words = {word.strip(_PUNCTUATION) or word for word in _words(search)}
    return sorted(words, key=lambda word: (-len(word), word))[:MAX_SEARCHED_WORDS]


def stored_words(text: str) -> str:
    """A search finds parts of words, so a word with which another begins is left out."""
    in_order = pairwise([*sorted(_words(text)), ""])
    return " ".join(word for word, following in in_order if not following.startswith(word))


def excerpt(text: str, word: str) -> str:
    """One line of `text` as it is written, round the first place that folds to `word`."""
    # Folding changes lengths, so the place is traced back through short slices of the text.
    at, starts = folded(text).find(word), range(0, len(text), _STEP_CHARS)
    ends = [*accumulate(len(fold(text[start : start + _STEP_CHARS])) for start in starts)]
    first, last = (bisect_right(ends, each) * _STEP_CHARS for each in (at, at + len(word)))
    # Thousands of invisible characters inside a word must not make the excerpt as long.
    last = min(last, first + 3 * len(word) + _STEP_CHARS)
    start, end = max(0, first - CHARS_BEFORE), last + CHARS_AFTER
    before, core = text[start:first], text[first : last + _STEP_CHARS]
    after = text[last + _STEP_CHARS : end]
    # Break at a word, unless the script has no spaces to break at.
    if start:
        before = "…" + (before.partition(" ")[2] or before)
    if end < len(text):
        after = (after.rpartition(" ")[0] or after) + "…"
    return " ".join((before + core + after).split())


def _words(text: str) -> set[str]:
    """With their punctuation, so that `c++` and `100%` can be searched for."""
    return {*folded(text).replace("、", " ").replace("。", " ").split()}
