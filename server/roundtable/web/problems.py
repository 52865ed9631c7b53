"""The one place where an exception becomes a response."""

import json
import logging
from http import HTTPStatus
from typing import Any

from litestar import Request, Response
from litestar.exceptions import HTTPException, ValidationException

from roundtable.completions.errors import error_of, retry_advice, status_of
from roundtable.errors import DiskFull, InvalidRequest, Refusal
from roundtable.storage.outages import lacks_space
from roundtable.validation import invalid_request, parameter_error
from roundtable_schemas import limits
from roundtable_schemas.problems import FieldError, Problem

logger = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"

AnyRequest = Request[Any, Any, Any]

_FRAMEWORK_ERRORS = {
    404: ("NOT_FOUND", "There is nothing at this address."),
    405: ("METHOD_NOT_ALLOWED", "This address does not take that method."),
    413: ("BODY_TOO_LARGE", f"A request may have at most {limits.MAX_BODY_BYTES:,} bytes."),
}


def to_problem(request: AnyRequest, error: Exception) -> Response[Any]:
    problem, headers = explained(request, error)
    status, media_type, body = as_sent(problem, request.scope["path"])
    if media_type != MEDIA_TYPE:
        headers |= retry_advice(problem)
    return Response(body, status_code=status, media_type=media_type, headers=headers)


def as_sent(problem: Problem, path: str) -> tuple[int, str, bytes]:
    """The status, the media type and the body. Under `/v1` they are what OpenAI would send."""
    if f"{path}/".startswith("/v1/"):
        return status_of(problem), "application/json", json.dumps(error_of(problem)).encode()
    return problem.status, MEDIA_TYPE, problem.model_dump_json().encode()


def explained(request: AnyRequest, error: Exception) -> tuple[Problem, dict[str, str]]:
    """The problem, and the headers that go with it."""
    if isinstance(error, ValidationException):
        error = _invalid(error)
    elif lacks_space(error):
        # Litestar keeps a large upload in a temporary file.
        logger.error("The disk that holds temporary files is full.")
        error = DiskFull()
    if isinstance(error, Refusal):
        headers = {"Retry-After": str(error.retry_after)} if error.retry_after else {}
        if error.status == HTTPStatus.UNAUTHORIZED:
            headers["WWW-Authenticate"] = "Bearer"
        return problem_of(error), headers
    if isinstance(error, HTTPException) and error.status_code < 500:
        code, detail = _FRAMEWORK_ERRORS.get(error.status_code, ("BAD_REQUEST", error.detail))
        return _problem(error.status_code, code, detail), error.headers or {}
    # The path is left out: it may hold a guest chat's ID or a share's token.
    logger.error("A %s request failed.", request.method, exc_info=error)
    return _problem(500, "INTERNAL_ERROR", "The server hit an error. Try again."), {}


def problem_of(refusal: Refusal) -> Problem:
    numbers = {"errors": refusal.errors, "quota": refusal.quota, "needed_hits": refusal.needed_hits}
    return _problem(refusal.status, refusal.code, refusal.detail, **numbers)


def _invalid(error: ValidationException) -> InvalidRequest:
    # For a body, Litestar keeps pydantic's own findings, which have the limits, on the cause.
    if isinstance(findings := getattr(error.__cause__, "errors", None), list):
        return invalid_request(findings)
    extra = error.extra if isinstance(error.extra, list) else []
    errors = [
        parameter_error(each.get("key", "body"), each["message"])
        for each in extra
        if each.get("key") != "data"
    ]
    return InvalidRequest(*errors or [FieldError(field="body", message="must be a JSON object.")])


def _problem(status: int, code: str, detail: str, **more: Any) -> Problem:
    return Problem(title=HTTPStatus(status).phrase, status=status, code=code, detail=detail, **more)
