"""Reads the JSON object of a reply that is still streaming."""

from collections.abc import Collection
from typing import Any

from roundtable.provenance.rules_1.json_scan import (
    MAX_FORMULA_CHARS,
    escape_backslashes,
    partial_object,
)


class StreamedObject:
    """Reads an object again and again while it streams. Settled text is escaped only once."""

    def __init__(self, keys: Collection[str]) -> None:
        self._keys = keys
        self._settled = self._escaped = ""

    def read(self, text: str) -> dict[str, Any] | None:
        """What has arrived of the object, its open string included."""
        if not text.startswith(self._settled):
            self._settled = self._escaped = ""
        # A formula that opens in the last characters may yet be closed.
        stop = max(0, len(text) - MAX_FORMULA_CHARS)
        more, reached = escape_backslashes(text, len(self._settled), stop)
        self._settled, self._escaped = text[:reached], self._escaped + more
        rest, _ = escape_backslashes(text, reached, len(text))
        return partial_object(self._escaped + rest, self._keys, "trailing-strings")
