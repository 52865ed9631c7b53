"""Reads the JSON object of a reply that is still streaming."""

from collections.abc import Collection
from typing import Any

from roundtable.provenance.rules_2.escapes import REACH
from roundtable.provenance.rules_2.replies import Reader


class StreamedObject:
    """Reads an object again and again while it streams. Settled text is parsed only once."""

    def __init__(self, keys: Collection[str]) -> None:
        self._keys = keys
        self._text = ""
        self._settled = Reader(keys)

    def read(self, text: str) -> dict[str, Any] | None:
        """What has arrived of the object, its open string included."""
        if not text.startswith(self._text):
            self._settled = Reader(self._keys)
        self._text = text
        self._settled.advance(text, _settled_chars(text))
        reader = self._settled.fork()
        reader.advance(text, len(text))
        return reader.unfinished(whole_entries=False) or reader.broken or reader.found


def _settled_chars(text: str) -> int:
    """How much of `text` reads the same whatever comes next.

    That can change a last word, and what a recent backslash means: a formula may yet be closed.
    """
    recent = max(0, len(text) - REACH)
    backslash = text.find("\\", recent)
    return max(recent, text.rfind('"', recent, len(text) if backslash < 0 else backslash))
