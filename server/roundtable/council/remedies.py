"""Words a failed call's remedy for the person who will read it."""

from typing import Literal

from roundtable.calls import CallFailed
from roundtable.council.allowance import CAP_REACHED
from roundtable_schemas.turns import Failure

Part = Literal["seat", "organizer", "checker"]
"""The part that the failed model had. A user chooses the seats, and the operator the others."""

_CHOSEN_WITH = {"organizer": "ROUNDTABLE_ORGANIZER", "checker": "ROUNDTABLE_CHECKER"}


def addressed(error: CallFailed, part: Part, *, to_operator: bool) -> Failure:
    if error.failure.code == CAP_REACHED:
        return error.failure
    if part == "seat":
        return error.for_operator() if to_operator else error.failure
    remedy = (
        f"{error.fix} To use another model, set {_CHOSEN_WITH[part]}.".lstrip()
        if to_operator
        else "If it fails again, tell whoever runs this server."
    )
    return error.failure.model_copy(update={"remedy": remedy})
