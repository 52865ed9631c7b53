"""Word overlap. It chooses which passage to quote and raises a warning, but never rejects."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from operator import itemgetter

from roundtable.provenance.rules_1.inputs import Passage, Turn, quote
from roundtable.provenance.rules_1.text import nfkc

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORDS = re.compile(rf"(?P<unspaced>[{_UNSPACED}]+)|\d+|[^\W\d_{_UNSPACED}]{{2,}}")
_FILLER = re.compile(
    r"an|and|are|as|at|be|but|by|can|for|from|has|have|if|in|is|it|its|of|on|or|so|than|that"
    r"|the|their|there|they|this|to|was|we|were|which|will|with|would|you|your|seats?"
)
_STEM_LENGTH = 5

_PLAINLY_NOT = 0.2
_PLAINLY_SO = 0.5


def overlap(one: str, other: str) -> float:
    """From 0 to 1: the share of the shorter text's words that the other also has."""
    ours, theirs = _words(one), _words(other)
    # Without the floor, a one-word heading would match any claim that uses its word.
    return len(ours & theirs) / max(3, min(len(ours), len(theirs)))


def coverage(claim: str, quotes: Sequence[str]) -> float:
    """From 0 to 1: the share of the claim's words that are in the quotes."""
    words = _words(claim)
    return len(words & frozenset().union(*map(_words, quotes))) / len(words) if words else 1


class PassageFinder:
    """Finds the passage of a turn that a claim rests on. It reads the turn once for all claims."""

    def __init__(self, turn: Turn) -> None:
        self._turn = turn
        points = turn.critique.points if turn.critique else []
        self._challenges = {point.passage_id for point in points if point.stance == "challenge"}
        self._found: dict[tuple[str, bool | None], Passage] = {}

    def best(self, claim: str, *, challenging: bool | None = None) -> Passage:
        """The passage sharing the most words with `claim`; the first of equals.

        With `challenging` true, only challenges are considered. With it false, only the others.
        """
        if (claim, challenging) not in self._found:
            words = _words(claim)
            shared = (
                (passage, len(words & its_words))
                for passage, its_words in self._passages
                if challenging in (None, passage.id in self._challenges)
            )
            self._found[claim, challenging], _ = max(shared, key=itemgetter(1))
        return self._found[claim, challenging]

    def better(self, claim: str, cited: Passage) -> Passage | None:
        """A passage that clearly matches `claim`, if `cited` clearly does not."""
        if overlap(claim, quote(self._turn, cited)) >= _PLAINLY_NOT:
            return None
        # Overlap cannot tell a claim from its denial, so a citation of a challenge moves only to
        # another challenge, and any other citation never moves to one.
        best = self.best(claim, challenging=cited.id in self._challenges)
        return best if overlap(claim, quote(self._turn, best)) >= _PLAINLY_SO else None

    @cached_property
    def _passages(self) -> list[tuple[Passage, frozenset[str]]]:
        return [(each, _words(quote(self._turn, each))) for each in self._turn.passages]


@lru_cache(maxsize=1024)
def _words(text: str) -> frozenset[str]:
    words: set[str] = set()
    for match in _WORDS.finditer(nfkc(text).casefold()):
        word = match[0]
        if match["unspaced"]:
            words.update(word[index : index + 2] for index in range(max(1, len(word) - 1)))
        elif not _FILLER.fullmatch(word):
            words.add(word.removesuffix("s")[:_STEM_LENGTH])
    return frozenset(words)
