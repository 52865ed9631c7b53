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
        # What comes next may change how the last characters read: a formula may yet be closed.
        self._settled.advance(text, len(text) - REACH)
        reader = self._settled.fork()
        reader.advance(text, len(text))
        return reader.unfinished(whole_entries=False) or reader.broken or reader.found
