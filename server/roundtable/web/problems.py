"""The one place where an exception becomes a response."""

import json
import logging
from http import HTTPStatus
from typing import Any

from litestar import Request, Response
from litestar.exceptions import HTTPException, ValidationException

from roundtable.errors import InvalidRequest, Refusal
from roundtable.validation import invalid_request
from roundtable_schemas import limits
from roundtable_schemas.problems import FieldError, Problem

logger = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"

AnyRequest = Request[Any, Any, Any]

_FRAMEWORK_ERRORS = {
    404: ("NOT_FOUND", "There is nothing at this address."),
    405: ("METHOD_NOT_ALLOWED", "This address does not take that method."),
    413: ("BODY_TOO_LARGE", f"body: must have at most {limits.MAX_BODY_BYTES:,} bytes."),
}


class LenientRequest(AnyRequest):
    async def json(self) -> Any:
        """Litestar's decoder refuses a lone surrogate, which a browser sends for half an emoji."""
        try:
            return json.loads(await self.body())
        except (ValueError, RecursionError) as error:
            where = f" ({error})" if isinstance(error, json.JSONDecodeError) else ""
            raise Refusal(f"body: must be JSON in UTF-8{where}.", code="INVALID_JSON") from None


def to_problem(request: AnyRequest, error: Exception) -> Response[Problem]:
    if isinstance(error, ValidationException):
        error = _invalid(error)
    if isinstance(error, Refusal):
        headers = {"Retry-After": str(error.retry_after)} if error.retry_after else {}
        if error.status == HTTPStatus.UNAUTHORIZED:
            headers["WWW-Authenticate"] = "Bearer"
        numbers = {"errors": error.errors, "quota": error.quota, "needed_hits": error.needed_hits}
        return _response(error.status, error.code, error.detail, headers, **numbers)
    if isinstance(error, HTTPException) and error.status_code < 500:
        code, detail = _FRAMEWORK_ERRORS.get(error.status_code, ("BAD_REQUEST", error.detail))
        return _response(error.status_code, code, detail, error.headers or {})
    # The path is left out: it may hold a guest chat's ID or a share's token.
    logger.error("A %s request failed.", request.method, exc_info=error)
    return _response(500, "INTERNAL_ERROR", "The server hit an error. Try again.", {})


def _invalid(error: ValidationException) -> InvalidRequest:
    # For a body, Litestar keeps pydantic's own findings, which have the limits, on the cause.
    if isinstance(findings := getattr(error.__cause__, "errors", None), list):
        return invalid_request(findings)
    extra = error.extra if isinstance(error.extra, list) else []
    errors = [
        FieldError(field=each.get("key", "body"), message=f"{each['message']}.")
        for each in extra
        if each.get("key") != "data"
    ]
    return InvalidRequest(*errors or [FieldError(field="body", message="must be a JSON object.")])


def _response(
    status: int, code: str, detail: str, headers: dict[str, str], **more: Any
) -> Response[Problem]:
    title = HTTPStatus(status).phrase
    problem = Problem(title=title, status=status, code=code, detail=detail, **more)
    return Response(problem, status_code=status, media_type=MEDIA_TYPE, headers=headers)
