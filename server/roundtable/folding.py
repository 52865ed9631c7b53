"""One spelling for all the ways of writing a word that a search should not tell apart.

Folded text is stored, so a change here needs a migration that empties the tables which
docs/storage.md lists under "Search".
"""

import re

from roundtable.normal_forms import normalised

_IGNORED = re.compile(
    "[\u0300-\u0305\u0307-\u036f]|(?<!и)\u0306"  # Accents. Russian й is a letter of its own.
    "|[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670]"  # Hebrew and Arabic vowels
    "|[\u00ad\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff]"  # Invisible characters
)
# Unicode does not take these apart.
_PLAIN = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i"}
    | dict.fromkeys("‘’ʼ", "'")
    | dict.fromkeys("‐–—", "-")
)


def fold(text: str) -> str:
    """Without case, accents or width. What is left of a composed character stays decomposed."""
    if text.isascii():
        return text.lower()
    return _IGNORED.sub("", normalised("NFKD", text).casefold()).translate(_PLAIN)
