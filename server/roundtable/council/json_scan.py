"""Finds the JSON object in a reply that may also hold prose, fences or an echo of the example."""

import json
import re
from collections.abc import Collection
from itertools import islice
from typing import Any

from pydantic_core import from_json

MAX_CANDIDATES = 500
MAX_DEPTH = 20

_OBJECT_START = re.compile(r'\{\s*"')
_DECODER = json.JSONDecoder(strict=False)  # Models put real line breaks in strings.


def last_object(text: str, keys: Collection[str]) -> dict[str, Any] | None:
    """The last whole object that has one of `keys`. Braces inside strings do not confuse it."""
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
    return found


def unfinished_object(
    text: str, keys: Collection[str], *, open_strings: bool
) -> dict[str, Any] | None:
    """What can be read of an object that breaks off, with or without its last, open string."""
    start = re.search(rf'\{{\s*"(?:{"|".join(keys)})"', text)
    if start is None:
        return None
    try:
        partial: Any = "trailing-strings" if open_strings else True
        value: dict[str, Any] = from_json(text[start.start() :], allow_partial=partial)
    except ValueError:
        return None
    return value


def _within_depth(value: object, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return True
    children = value.values() if isinstance(value, dict) else value
    return depth > 0 and all(_within_depth(child, depth - 1) for child in children)
