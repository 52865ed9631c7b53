"""Reads what a server answers, which may be newer than this client, or no RoundTable at all."""

import re
from typing import TypeVar, get_args

import httpx2
from pydantic import BaseModel, ValidationError

from roundtable.errors import InvalidRequest, Refusal
from roundtable_schemas.events import EVENT, Event
from roundtable_schemas.problems import Problem

MAX_DETAIL_CHARS = 2_000

Reply = TypeVar("Reply", bound=BaseModel)

_EVENT_NAMES = {kind.model_fields["type"].default for kind in get_args(get_args(Event)[0])}
_IS_IT_OURS = "Check that --server is the address of an AI RoundTable."
_HOW_TO_SIGN_IN = "ROUNDTABLE_TOKEN or --token must hold an API token of that server."


def refusal_in(response: httpx2.Response) -> Refusal | None:
    """None when a proxy says that the server is away."""
    status = response.status_code
    if response.has_redirect_location:
        to = response.headers["Location"][:MAX_DETAIL_CHARS]
        return Refusal(
            f"The server redirects to {to}. That is not followed, so that the token goes nowhere "
            "else. If you trust that server, give its address as --server."
        )
    try:
        problem = Problem.model_validate_json(response.content)
    except ValidationError:
        if status in (502, 503, 504):
            return None
        return Refusal(f"The server answered {status} {response.reason_phrase}. {_IS_IT_OURS}")
    # `detail` names no field, and whoever typed the arguments needs to know which one is wrong.
    is_invalid = problem.errors and status in (413, 415, 422)
    said = str(InvalidRequest(*problem.errors)) if is_invalid else problem.detail
    detail = said[:MAX_DETAIL_CHARS]
    refusal = Refusal(f"{detail} {_HOW_TO_SIGN_IN}" if status == 401 else detail, code=problem.code)
    refusal.status, refusal.errors = status, problem.errors
    refusal.quota, refusal.needed_hits = problem.quota, problem.needed_hits
    if seconds := re.fullmatch("[0-9]{1,9}", response.headers.get("Retry-After", "")):
        refusal.retry_after = int(seconds[0])
    return refusal


def read(shape: type[Reply], data: str | bytes) -> Reply:
    try:
        return shape.model_validate_json(data)
    except ValidationError as error:
        raise _unreadable(error) from None


def read_event(name: str, data: str) -> Event | None:
    """None for a kind that this version does not know."""
    if name not in _EVENT_NAMES:
        return None
    try:
        return EVENT.validate_json(data)
    except ValidationError as error:
        raise _unreadable(error) from None


def _unreadable(error: ValidationError) -> Refusal:
    fault = error.errors()[0]
    where = ".".join(map(str, fault["loc"])) or "body"
    return Refusal(
        f"The server's reply cannot be read ({where}: {fault['msg']}). {_IS_IT_OURS} "
        "If it is a newer one, upgrade this command."
    )
