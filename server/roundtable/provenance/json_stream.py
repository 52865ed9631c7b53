"""Reads the JSON object of a reply that is still streaming."""

from collections.abc import Collection
from typing import Any

from roundtable.provenance.rules_2.escapes import REACH
from roundtable.provenance.rules_2.replies import Reader


class _Settling(Reader):
    def settle(self, text: str) -> bool:
        """Reads as far as later text cannot change the meaning. True if that is the end of `text`.

        What comes next can change a last word outside a string, and what a recent backslash means:
        a formula may yet be closed.
        """
        recent = max(0, len(text) - REACH)
        backslash = text.find("\\", recent)
        certain = len(text) if backslash < 0 else backslash
        self.advance(text, max(recent, text.rfind('"', recent, certain) + 1))
        if self._string is not None:
            self.advance(text, certain)
        return self._reached == len(text) and backslash < 0


class StreamedObject:
    """Reads an object again and again while it streams. Settled text is parsed only once."""

    def __init__(self, keys: Collection[str]) -> None:
        self._keys = keys
        self._text = ""
        self._settled = _Settling(keys)

    def read(self, text: str) -> dict[str, Any] | None:
        """What has arrived of the object, its open string included."""
        if not text.startswith(self._text):
            self._settled = _Settling(self._keys)
        self._text = text
        reader = self._settled
        if not reader.settle(text):
            reader = reader.fork()
            reader.advance(text, len(text))
        return reader.unfinished(whole_entries=False) or reader.broken or reader.found
