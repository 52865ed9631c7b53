"""Errors, as RFC 9457 problem documents."""

from roundtable_schemas.accounts import Quota
from roundtable_schemas.base import Contract


class FieldError(Contract):
    field: str
    message: str
    limit: int | None = None


class Problem(Contract):
    type: str = "about:blank"
    title: str
    status: int
    code: str
    """Stable: branch on this, and show `detail`."""
    detail: str
    """Sentences for a person. `errors` names the fields."""
    errors: list[FieldError] = []
    quota: Quota | None = None
    """When there are too few hits: the allowance that has too few."""
    needed_hits: int | None = None
