"""Words pydantic's findings so that each names its field and its limit."""

from collections.abc import Iterable, Mapping
from typing import Any

from roundtable.errors import InvalidRequest
from roundtable_schemas.base import clean_text
from roundtable_schemas.problems import FieldError

MAX_REPORTED = 20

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
    "extra_forbidden": "is not a field of this request.",
    "model_type": "must be a JSON object.",
}


def invalid_request(findings: Iterable[Mapping[str, Any]]) -> InvalidRequest:
    errors = [_field_error(finding) for finding in findings][:MAX_REPORTED]
    overlong = any(
        each.field in ("question", "context_note") and (each.limit or 0) > 1 for each in errors
    )
    return InvalidRequest(*errors, code="QUESTION_TOO_LONG" if overlong else None)


def _field_error(finding: Mapping[str, Any]) -> FieldError:
    field = clean_text(".".join(map(str, finding["loc"]))[:100]) or "body"
    if finding["type"] in _LIMITS:
        name, wording = _LIMITS[finding["type"]]
        limit = finding["ctx"][name]
        return FieldError(field=field, message=wording.format(limit), limit=limit)
    said = finding["msg"].removeprefix("Value error, ").replace("Input should", "must") + "."
    return FieldError(field=field, message=_WORDING.get(finding["type"], said))
