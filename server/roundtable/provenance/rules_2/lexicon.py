"""Looks up the word at an offset of a plain text, at a cost that does not grow with the list."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Generic, TypeVar

from roundtable.provenance.rules_2.plain_text import folded

Meaning = TypeVar("Meaning")

LETTER = "[a-zß-öø-ɏа-я\u0620-\u064a\u0671-\u06d3\u0900-\u0963]"
"""Of the scripts that put spaces between words. `\\w` lacks the vowel signs of Hindi."""
UNSPACED = "[\u3005-\u3007\u3041-\u30ff\u4e00-\u9fff\uac00-\ud7a3]"
"""Chinese, Japanese and Korean, where a word has no visible end."""
WORD = re.compile(rf"{LETTER}{{1,80}}")

_PHRASE = re.compile(rf"({WORD.pattern})(?:[ -]({WORD.pattern})(?:[ -]({WORD.pattern}))?)?")
_OTHER = re.compile(rf"{UNSPACED}{{1,7}}|[^\w\s]")
_ARABIC_PREFIX = re.compile("و?(?:بال|لل|ال|ب|ل)?")
_SHORTEST_AFFIX, _LONGEST_AFFIX = 3, 14


class Lexicon(Generic[Meaning]):
    """Each meaning comes with its words, parted by white space.

    `per_cent` is two words, `недел*` may have any ending, `*monate` any beginning, and `year/s`
    stands for `year` and `years`.
    """

    def __init__(self, entries: Iterable[tuple[Meaning, str]]) -> None:
        self._meanings = {word: meaning for meaning, words in entries for word in forms(words)}
        self._phrase_starts = {word.partition("_")[0] for word in self._meanings if "_" in word}
        self._heads = {word.partition("_")[0][:_SHORTEST_AFFIX] for word in self._meanings}
        self.of_word = lru_cache(maxsize=4_096)(self._of_word)

    def may_begin(self, word: str) -> bool:
        """A quick test for a reader that tries every word. It ignores entries such as `*monate`."""
        return word[:_SHORTEST_AFFIX] in self._heads or word[0] in "وابل"

    def at(self, text: str, start: int) -> tuple[Meaning, int] | None:
        """The meaning of the longest entry that begins at `start`, and where it ends."""
        if phrase := _PHRASE.match(text, start):
            if phrase[1] in self._phrase_starts:
                for count in range(phrase.lastindex or 1, 1, -1):
                    if (words := "_".join(phrase.groups()[:count])) in self._meanings:
                        return self._meanings[words], phrase.end(count)
            meaning = self.of_word(phrase[1])
            return None if meaning is None else (meaning, phrase.end(1))
        if other := _OTHER.match(text, start):
            for end in range(other.end(), start, -1):
                if (meaning := self._meanings.get(text[start:end])) is not None:
                    return meaning, end
        return None

    def _of_word(self, word: str) -> Meaning | None:
        prefix = _ARABIC_PREFIX.match(word)
        # The "and" comes off first, since a word may itself begin like a prefix.
        for stem in dict.fromkeys(
            [word, word.removeprefix("و"), word[prefix.end() if prefix else 0 :]]
        ):
            lengths = range(min(len(stem), _LONGEST_AFFIX), _SHORTEST_AFFIX - 1, -1)
            affixes = (key for n in lengths for key in (f"{stem[:n]}*", f"*{stem[-n:]}"))
            for key in (stem, *affixes):
                if key in self._meanings:
                    return self._meanings[key]
        return None


def forms(words: str) -> Iterator[str]:
    for word in folded(words).split():
        stem, *endings = word.split("/")
        yield from (stem + ending for ending in ("", *endings))
