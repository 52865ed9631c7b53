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
MAX_FORMULA_CHARS = 504
"""The longest inline LaTeX formula that is recognised, with its `\\(` and `\\)`."""


def final_object(text: str, keys: Collection[str], *, cut_off: bool) -> dict[str, Any] | None:
    """The last object that has one of `keys`. Braces inside strings do not confuse it.

    If the reply was cut off inside a later object, the complete entries of that one are returned.
    """
    text, _ = escape_backslashes(text, 0, len(text))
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
    if cut_off and (unfinished := partial_object(text[resume:], keys, True)):
        # The last key of an entry is "text" or "verdict". An entry with neither is incomplete.
        for listed in (value for value in unfinished.values() if isinstance(value, list)):
            if listed and isinstance(listed[-1], dict) and _LAST_KEYS.isdisjoint(listed[-1]):
                listed.pop()
        return unfinished
    return found


def partial_object(
    text: str, keys: Collection[str], how: Literal[True, "trailing-strings"]
) -> dict[str, Any] | None:
    """As much as parses of the first object that begins with one of `keys`."""
    start = re.search(rf'\{{\s*"(?:{"|".join(keys)})"', text)
    if start is None:
        return None
    try:
        value: dict[str, Any] = from_json(text[start.start() :], allow_partial=how)
    except ValueError:
        return None
    return value


def escape_backslashes(text: str, start: int, stop: int) -> tuple[str, int]:
    """Doubles the backslashes that models leave bare in LaTeX and paths. Valid JSON is unchanged.

    Returns the escaped `text[start:stop]`, and the offset that was reached. That is past `stop`
    when an escape or a formula spans it.
    """
    pieces = []
    while (at := text.find("\\", start, stop)) >= 0:
        end = _end_of_formula(text, at) or at + 2
        escape = text[at:end]
        # A backslash at the very end is left alone, since the rest of its escape may yet arrive.
        is_json = escape[1:2] in '\\"/bfnrtu'
        pieces += [text[start:at], escape if is_json else escape.replace("\\", "\\\\")]
        start = end
    return "".join(pieces) + text[start:stop], max(start, stop)


def _end_of_formula(text: str, start: int) -> int | None:
    if not text.startswith("\\(", start):
        return None
    closing = text.find("\\)", start + 2, start + MAX_FORMULA_CHARS)
    return None if closing < 0 or '"' in text[start:closing] else closing + 2


def _within_depth(value: object, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return True
    children = value.values() if isinstance(value, dict) else value
    return depth > 0 and all(_within_depth(child, depth - 1) for child in children)
