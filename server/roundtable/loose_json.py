"""Reads values out of providers' JSON, whose types cannot be relied on."""

import json
import math
from typing import Any

from pydantic_core import from_json

from roundtable_schemas.base import clean_text

MAX_COUNT = 2**31 - 1


def parse_json(text: str) -> Any:
    """None for anything that is not JSON."""
    try:
        return from_json(text, cache_strings="keys")
    except (ValueError, TypeError):
        pass
    try:
        # Slower, but it takes half of a surrogate pair, whose other half may be in the next chunk.
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def dig(value: Any, path: str) -> Any:
    """The value at a dotted path such as `choices.0.delta`, or None."""
    for step in path.split("."):
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and step.isdigit() and int(step) < len(value):
            value = value[int(step)]
        else:
            return None
    return value


def amount(value: Any) -> float | None:
    """A sum of money, sent as a number or a string. A negative one means "it varies"."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        number = float(value)
    except (ValueError, OverflowError):
        return None
    return number if math.isfinite(number) and 0 <= number <= MAX_COUNT else None


def count(value: Any) -> int | None:
    number = amount(value)
    return None if number is None else int(number)


def label(value: Any, limit: int) -> str | None:
    return clean_text(value[:limit]) or None if isinstance(value, str) else None
