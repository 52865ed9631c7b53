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
_BACKSLASHES = re.compile(r'\\\\|(?P<formula>\\\([^"]{0,500}?\\\))|(?P<stray>\\)(?=[^"/bfnrtu])')


def final_object(text: str, keys: Collection[str], *, cut_off: bool) -> dict[str, Any] | None:
    """The last object that has one of `keys`. Braces inside strings do not confuse it.

    If the reply was cut off inside a later one, that one counts, as far as it is whole.
    """
    text = _with_backslashes_escaped(text)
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


def unfinished_object(text: str, keys: Collection[str]) -> dict[str, Any] | None:
    """What has arrived of an object that is still streaming, its open string included."""
    return _partly(_with_backslashes_escaped(text), keys, "trailing-strings")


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


def _with_backslashes_escaped(text: str) -> str:
    """Models write LaTeX and paths into JSON as they are. Valid JSON comes back unchanged."""

    def escaped(match: re.Match[str]) -> str:
        return match[0].replace("\\", "\\\\") if match.lastgroup else match[0]

    return _BACKSLASHES.sub(escaped, text)


def _within_depth(value: object, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return True
    children = value.values() if isinstance(value, dict) else value
    return depth > 0 and all(_within_depth(child, depth - 1) for child in children)
