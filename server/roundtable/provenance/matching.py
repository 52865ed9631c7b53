"""Word overlap. It chooses which passage to quote and raises a warning, but never rejects."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from roundtable.provenance.passages import quote
from roundtable_schemas.turns import Passage, Turn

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


def best_passage(claim: str, turn: Turn, among: Sequence[Passage] = ()) -> Passage:
    """The passage sharing the most words with `claim`; the first of equals."""
    words = _words(claim)
    return max(among or turn.passages, key=lambda each: len(words & _words(quote(turn, each))))


def better_passage(claim: str, turn: Turn, cited: Passage) -> Passage | None:
    """Another passage of the turn, if `cited` plainly does not match and that one does."""
    if overlap(claim, quote(turn, cited)) >= _PLAINLY_NOT:
        return None
    # Words cannot tell a claim from its denial, so a citation never changes sides.
    points = turn.critique.points if turn.critique else []
    challenges = {point.passage_id for point in points if point.stance == "challenge"}
    alike = [each for each in turn.passages if (each.id in challenges) == (cited.id in challenges)]
    best = best_passage(claim, turn, alike)
    return best if overlap(claim, quote(turn, best)) >= _PLAINLY_SO else None


@lru_cache(maxsize=1024)
def _words(text: str) -> frozenset[str]:
    words: set[str] = set()
    for match in _WORDS.finditer(unicodedata.normalize("NFKC", text).casefold()):
        word = match[0]
        if match["unspaced"]:
            words.update(word[index : index + 2] for index in range(max(1, len(word) - 1)))
        elif not _FILLER.fullmatch(word):
            words.add(word.removesuffix("s")[:_STEM_LENGTH])
    return frozenset(words)
