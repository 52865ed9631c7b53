"""The words by which a decision is found.

They are ours, and not FTS5's or PostgreSQL's, because those two stem differently and neither
splits Chinese or Japanese.
"""

from math import ceil

from roundtable.provenance.matching import stems

MAX_TERM_CHARS = 20
ONE_TERM_IN = 3
"""A question resembles another when they share one in so many of the shorter one's terms."""

# Nearly every question has these, so sharing them says nothing.
_ASKING = stems(
    "should shall could do does did what how why when where who whether use using used need best "
    "better good my our me us am not no yes any all about into vs versus new one now just more "
    "der die das den dem ein eine einen und oder wir ich ist für mit von zu sollen sollten wie "
    "le la les un une des du de et ou nous je est il faut pour avec que quel quelle devrions "
    "el los las una en para con por es qué cuál cómo debemos deberíamos usar "
    "我们 们应 应该 是否 还是 什么 如何 使用"
)


def terms(text: str) -> set[str]:
    return {stem[:MAX_TERM_CHARS] for stem in stems(text) - _ASKING}


def resembles(shared: int, asked: set[str], earlier_question: str) -> bool:
    """Whether `shared` terms are enough. One is, only where nothing else was asked."""
    shorter = min(len(asked), len(terms(earlier_question)))
    return shared >= min(len(asked), max(2, ceil(shorter / ONE_TERM_IN)))
