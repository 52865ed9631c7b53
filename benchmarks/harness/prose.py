"""Made-up text that names its own seed and length, so that any reader can tell if it is whole."""

import random
import re

VOCABULARY = (
    "the a our this that each every database server team budget backup index query replica "
    "schema customer release plan risk cost latency storage traffic report needs keeps favours "
    "avoids delays simplifies protects doubles limits because although while unless before "
    "after with without small large simple reliable costly early steady managed"
)
WORDS = VOCABULARY.split()
SENTENCE_WORDS = 12
PARAGRAPH_WORDS = 60

_OPENING = re.compile(r"Text(\d+)of(\d+)\b")


def tokens(seed: int, length: int) -> list[str]:
    """A word to a token, with the white space before it."""
    pieces = [f"Text{seed}of{length}"]
    for place, word in enumerate(random.Random(seed).choices(WORDS, k=length - 1), 1):
        if place % SENTENCE_WORDS:
            pieces.append(f" {word}")
        else:
            pieces[-1] += "."
            pieces.append((" " if place % PARAGRAPH_WORDS else "\n\n") + word.capitalize())
    pieces[-1] += "."
    return pieces


def prose(seed: int, length: int) -> str:
    return "".join(tokens(seed, length))


def is_whole(text: str | None) -> bool:
    opening = _OPENING.match(text or "")
    return opening is not None and text == prose(int(opening[1]), int(opening[2]))
