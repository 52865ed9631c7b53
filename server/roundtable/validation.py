"""Words the validators' findings so that each names its field and its limit."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, TypeVar

from pydantic import ValidationError

from roundtable.errors import InvalidRequest
from roundtable.sentences import UNKNOWN_FIELD
from roundtable_schemas.base import Body, clean_text
from roundtable_schemas.problems import FieldError

MAX_REPORTED = 20

Shape = TypeVar("Shape", bound=Body)

_LIMITS = {
    "string_too_long": ("max_length", "must have at most {:,} characters."),
    "string_too_short": ("min_length", "must not be blank: it needs at least {:,} character."),
    "too_long": ("max_length", "must have at most {:,} entries."),
    "too_short": ("min_length", "must have at least {:,} entries."),
    "less_than_equal": ("le", "must be at most {:,}."),
    "greater_than_equal": ("ge", "must be at least {:,}."),
}
_WORDING = {
    "missing": "is required.",
    "extra_forbidden": UNKNOWN_FIELD,
    "model_type": "must be a JSON object.",
    "string_pattern_mismatch": "is not in the right form.",
}
# Litestar checks a query and headers with msgspec, whose findings come only as text.
_EXPECTED = re.compile(r"Expected `(\w+)[^`]*`(?: of length)?(?: ([<>])= (\d+))?")
_BOUNDS = {
    ("str", "<"): "string_too_long",
    ("array", "<"): "too_long",
    ("int", "<"): "less_than_equal",
    ("int", ">"): "greater_than_equal",
}
_TYPES = {"int": "must be a whole number.", "bool": "must be true or false."}


def validated(shape: type[Shape], fields: Mapping[str, object]) -> Shape:
    try:
        return shape.model_validate(fields)
    except ValidationError as error:
        raise invalid_request(error.errors()) from None


def invalid_request(findings: Iterable[Mapping[str, Any]]) -> InvalidRequest:
    errors = [*map(_field_error, islice(findings, MAX_REPORTED))]
    overlong = any(
        each.field in ("question", "context_note") and (each.limit or 0) > 1 for each in errors
    )
    return InvalidRequest(*errors, code="QUESTION_TOO_LONG" if overlong else None)


def parameter_error(field: str, said: str) -> FieldError:
    kind, side, limit = found.groups() if (found := _EXPECTED.match(said)) else ("", "", "")
    if bound := _BOUNDS.get((kind, side)):
        return _past_limit(field, bound, int(limit))
    return FieldError(field=field, message=_TYPES.get(kind, "is not one of the allowed values."))


def _field_error(finding: Mapping[str, Any]) -> FieldError:
    field = clean_text(".".join(map(str, finding["loc"]))[:100]) or "body"
    if (kind := finding["type"]) in _LIMITS:
        return _past_limit(field, kind, finding["ctx"][_LIMITS[kind][0]])
    said = finding["msg"].removeprefix("Value error, ").replace("Input should", "must") + "."
    return FieldError(field=field, message=_WORDING.get(kind, said))


def _past_limit(field: str, kind: str, limit: int) -> FieldError:
    return FieldError(field=field, message=_LIMITS[kind][1].format(limit), limit=limit)
