"""The councils that are offered as models."""

from typing import Any, NamedTuple

from roundtable.errors import Refusal
from roundtable.exports.wording import opening
from roundtable.presets.roster import Roster
from roundtable_schemas.problems import FieldError
from roundtable_schemas.runs import Mode

_OWNER = "roundtable"
_CREATED = 1_767_225_600
"""Clients need a date, and a council has none. This is the first day of 2026."""


class Council(NamedTuple):
    mode: Mode
    template: str | None


class ModelNotFound(Refusal):
    status = 404
    code = "MODEL_NOT_FOUND"


def councils(roster: Roster) -> dict[str, Council]:
    """By their IDs as models. A template's is Auditable, as it is on the command line."""
    named = {"regular": Council("regular", None), "auditable": Council("auditable", None)}
    for id_ in roster.templates:
        named.setdefault(id_, Council("auditable", id_))
    return {f"{_OWNER}/{name}": council for name, council in named.items()}


def council_named(model: str, roster: Roster) -> Council:
    if council := (offered := councils(roster)).get(model):
        return council
    message = f"“{opening(model)}” is not one of: {', '.join(offered)}."
    refusal = ModelNotFound()
    refusal.errors = [FieldError(field="model", message=message)]
    raise refusal


def described(model: str) -> dict[str, Any]:
    return {"id": model, "object": "model", "created": _CREATED, "owned_by": _OWNER}
