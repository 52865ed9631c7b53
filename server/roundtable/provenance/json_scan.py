"""Finds the JSON object in a reply that may also hold prose, fences or an echo of the example."""

import json
import re
from collections.abc import Collection
from itertools import islice
from typing import Any, Literal

from pydantic_core import from_json

MAX_CANDIDATES = 500
MAX_DEPTH = 20

_LAST_KEYS = {"text", "verdict"}
_OBJECT_START = re.compile(r'\{\s*"')
_DECODER = json.JSONDecoder(strict=False)  # Models put real line breaks in strings.
_FORMULA_CHARS = 504
"""The longest, with its `\\(` and `\\)`."""


def final_object(text: str, keys: Collection[str], *, cut_off: bool) -> dict[str, Any] | None:
    """The last object that has one of `keys`. Braces inside strings do not confuse it.

    If the reply was cut off inside a later one, that one counts, as far as it is whole.
    """
    text, _ = _escaped(text, 0, len(text))
    found, resume = None, 0
    for start in islice(_OBJECT_START.finditer(text), MAX_CANDIDATES):
        if start.start() < resume:
            continue
        try:
            value, end = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            continue
        # An object without the keys may be a wrapper, so the scan goes on inside it.
        if not value.keys().isdisjoint(keys) and _within_depth(value, MAX_DEPTH):
            found, resume = value, end
    if cut_off and (unfinished := _partly(text[resume:], keys, True)):
        # Every entry ends in its text or its verdict, so one without is the one that was cut.
        for listed in (value for value in unfinished.values() if isinstance(value, list)):
            if listed and isinstance(listed[-1], dict) and _LAST_KEYS.isdisjoint(listed[-1]):
                listed.pop()
        return unfinished
    return found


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
        more, reached = _escaped(text, len(self._settled), max(0, len(text) - _FORMULA_CHARS))
        self._settled, self._escaped = text[:reached], self._escaped + more
        rest, _ = _escaped(text, reached, len(text))
        return _partly(self._escaped + rest, self._keys, "trailing-strings")


def _partly(
    text: str, keys: Collection[str], how: Literal[True, "trailing-strings"]
) -> dict[str, Any] | None:
    start = re.search(rf'\{{\s*"(?:{"|".join(keys)})"', text)
    if start is None:
        return None
    try:
        value: dict[str, Any] = from_json(text[start.start() :], allow_partial=how)
    except ValueError:
        return None
    return value


def _escaped(text: str, start: int, stop: int) -> tuple[str, int]:
    """Models write LaTeX and paths into JSON as they are. Valid JSON comes back unchanged.

    Returns the text from `start` to `stop`, or to the end of an escape that spans it, and that end.
    """
    pieces = []
    while (at := text.find("\\", start, stop)) >= 0:
        end = _end_of_formula(text, at) or at + 2
        escape = text[at:end]
        # One at the very end may be the start of any escape.
        is_json = escape[1:2] in '\\"/bfnrtu'
        pieces += [text[start:at], escape if is_json else escape.replace("\\", "\\\\")]
        start = end
    return "".join(pieces) + text[start:stop], max(start, stop)


def _end_of_formula(text: str, start: int) -> int | None:
    if not text.startswith("\\(", start):
        return None
    closing = text.find("\\)", start + 2, start + _FORMULA_CHARS)
    return None if closing < 0 or '"' in text[start:closing] else closing + 2


def _within_depth(value: object, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return True
    children = value.values() if isinstance(value, dict) else value
    return depth > 0 and all(_within_depth(child, depth - 1) for child in children)
