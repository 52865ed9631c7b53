"""Gives sources their IDs."""

import threading
from collections.abc import Mapping


class Numbering:
    """Steps that read different versions of a project share one, so that no ID is given twice."""

    def __init__(self, last: int = 0) -> None:
        self._last = last
        self._ids: dict[str, str] = {}
        self._lock = threading.Lock()

    def learn(self, ids: Mapping[str, str], last: int) -> None:
        """Of IDs that have been given out already."""
        with self._lock:
            self._ids |= ids
            self._last = max(self._last, last)

    def id_for(self, key: str) -> str:
        with self._lock:
            if key not in self._ids:
                self._last += 1
                self._ids[key] = f"S{self._last}"
            return self._ids[key]
