"""One spelling for all the ways of writing a word that a search should not tell apart.

Folded text is stored, so a change here needs a migration that empties the tables which
docs/storage.md lists under "Search".
"""

import re
import unicodedata

_CHUNK_CHARS = 500
"""Normalising takes quadratic time in a run of combining marks, so no run may be longer."""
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
    chunks = (text[start : start + _CHUNK_CHARS] for start in range(0, len(text), _CHUNK_CHARS))
    decomposed = "".join(unicodedata.normalize("NFKD", chunk) for chunk in chunks)
    return _IGNORED.sub("", decomposed.casefold()).translate(_PLAIN)
