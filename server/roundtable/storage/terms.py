"""The words by which a decision is found.

They are ours, and not FTS5's or PostgreSQL's, because those two stem differently and neither
splits Chinese or Japanese. A decision's terms are stored, so a change here needs a migration
that empties `decision_term`.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from roundtable.folding import fold

MAX_TERM_CHARS = 40

_UNSPACED = "\u30a1-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""Katakana, Han and Hangul, in which words or their endings are not set apart."""
_HIRAGANA = "\u3040-\u309f"
"""Left out, being nearly all grammar."""
_MARKS = "\u0900-\u0963\u0966-\u0eff"
"""The scripts from Devanagari to Lao, whose vowel signs `\\w` takes for the end of a word."""
_WORDS = re.compile(
    rf"(?P<unspaced>[{_UNSPACED}]+)|(?:[^\W_{_UNSPACED}{_HIRAGANA}]|[{_MARKS}])+(?:\+\+|#)?"
)
_NAMES_IN_CAPITALS = re.compile(r"\b(?:IT|US)\b")
"""Only their case tells these from pronouns, so they are terms in capitals too."""


def terms(text: str) -> set[str]:
    return {*map(stem, words(text))}


def words(text: str) -> Iterator[str]:
    yield from _NAMES_IN_CAPITALS.findall(text)
    for match in _WORDS.finditer(unicodedata.normalize("NFC", fold(text))):
        word = match[0]
        if match["unspaced"]:
            yield from (word[index : index + 2] for index in range(max(1, len(word) - 1)))
        else:
            yield word[:MAX_TERM_CHARS]


@lru_cache(maxsize=4_096)
def stem(word: str) -> str:
    """By its script alone, since a word must have one stem whatever text it is in."""
    import snowballstemmer  # It loads thirty languages, which start-up need not wait for.

    language = "russian" if re.match("[а-я]", word) else "english"
    return str(snowballstemmer.stemmer(language).stemWord(word))
