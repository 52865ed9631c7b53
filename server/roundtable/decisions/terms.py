"""The words by which a decision is found.

They are ours, and not FTS5's or PostgreSQL's, because those two stem differently and neither
splits Chinese or Japanese. A decision's terms are stored, so a change to `terms` needs a
migration. What counts as a topic does not.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from math import ceil

import stop_words

MAX_TERM_CHARS = 40
ONE_TERM_IN = 3
"""A question resembles another when they share one in so many of the shorter one's topics."""

_UNSPACED = "\u30a1-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""Katakana, Han and Hangul, in which words or their endings are not set apart."""
_HIRAGANA = "\u3040-\u309f"
"""Left out, being nearly all grammar."""
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0eff"
"""Vowel signs and accents, which `\\w` takes for the end of a word."""
_WORDS = re.compile(
    rf"(?P<unspaced>[{_UNSPACED}]+)|(?:[^\W_{_UNSPACED}{_HIRAGANA}]|[{_MARKS}])+(?:\+\+|#)?"
)
# What any question to a council may say, and no list of stop words has.
_ASKING = (
    "should worth sense idea decide decision choose choice option pros cons right wrong handle "
    "switch adopt drop revisit team safe sensible "
    "стоит melhor forma mejor meilleur 我们需要 我们应该 是否 还是"
)


def terms(text: str) -> set[str]:
    return {*map(_stem, _words(text))}


def topics(text: str) -> set[str]:
    """The terms, without the stop words of whichever language the text has the most of."""
    words = {*_words(text)}
    stopped = max(_stop_words(), key=lambda language: len(language & words))
    return {*map(_stem, words - stopped)} - _asking_terms()


def resembles(shared: int, asked: set[str], earlier_question: str) -> bool:
    shorter = min(len(asked), len(topics(earlier_question)) or len(asked))
    return shared >= ceil(shorter / ONE_TERM_IN)


def _words(text: str) -> Iterator[str]:
    for match in _WORDS.finditer(unicodedata.normalize("NFKC", text).casefold()):
        word = match[0]
        if match["unspaced"]:
            yield from (word[index : index + 2] for index in range(max(1, len(word) - 1)))
        else:
            yield word[:MAX_TERM_CHARS]


@lru_cache(maxsize=4_096)
def _stem(word: str) -> str:
    """By its script alone, since a word must have one stem whatever text it is in."""
    import snowballstemmer  # It loads thirty languages, which start-up need not wait for.

    language = "russian" if re.match("[а-яё]", word) else "english"
    return str(snowballstemmer.stemmer(language).stemWord(word))


@cache
def _asking_terms() -> set[str]:
    return terms(_ASKING)


@cache
def _stop_words() -> list[frozenset[str]]:
    """English first, since it wins a tie."""
    languages = sorted(stop_words.AVAILABLE_LANGUAGES, key=lambda name: name != "english")
    return [frozenset(stop_words.get_stop_words(name)) for name in languages]
