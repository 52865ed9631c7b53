"""Errors in OpenAI's shape, and whether a client should send its request again."""

from http import HTTPStatus
from typing import Any

from roundtable.errors import InvalidRequest, Refusal, Unavailable, UpstreamFailed
from roundtable_schemas.problems import FieldError, Problem
from roundtable_schemas.runs import Run

OPTIONS = "roundtable"
RUN_OPTIONS = ("models", "rounds", "web_search", "max_cost_usd")

_TOO_LONG = "context_length_exceeded"
_CODES = {
    "LOGIN_REQUIRED": "invalid_api_key",
    "INVALID_TOKEN": "invalid_api_key",
    "RATE_LIMITED": "rate_limit_exceeded",
    "DAILY_QUOTA_EXCEEDED": "insufficient_quota",
    "QUESTION_TOO_LONG": _TOO_LONG,
    "CONTEXT_LIMIT_EXCEEDED": _TOO_LONG,
}
_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}
_SHORTEN = "Send fewer or shorter messages."


class Restarting(Unavailable):
    code = "SERVER_RESTARTING"
    detail = "The server is stopping, and the run will go on. A retry of this request joins it."
    retry_after = 2


class ClientLeft(Refusal):
    detail = "The client left before the council had ended."


class RunStopped(Refusal):
    status = 409
    code = "RUN_STOPPED"


def unsupported(field: str, why: str) -> InvalidRequest:
    return InvalidRequest(FieldError(field=field, message=why), code="UNSUPPORTED_PARAMETER")


def too_long(why: str) -> InvalidRequest:
    error = FieldError(field="messages", message=f"{why} {_SHORTEN}")
    return InvalidRequest(error, code="CONTEXT_LIMIT_EXCEEDED")


def without_result(run: Run, chat_url: str) -> Refusal:
    kept = f"What it has is kept at {chat_url}"
    if run.error is None:
        why = "The run was stopped, by its owner or because its client had hung up."
        return RunStopped(f"{why} Ask again for a new council. {kept}")
    causes = dict.fromkeys(turn.error.message for turn in run.turns if turn.error)
    detail = " ".join([run.error.message, *causes, run.error.remedy, kept])
    kind = Refusal if run.error.code in _CODES else UpstreamFailed
    return kind(detail, code=run.error.code)


def status_of(problem: Problem) -> int:
    is_invalid = problem.status == HTTPStatus.UNPROCESSABLE_ENTITY
    return HTTPStatus.BAD_REQUEST if is_invalid else problem.status


def retry_advice(problem: Problem) -> dict[str, str]:
    """OpenAI's libraries repeat a 409, a 429 or a 5xx, unless this header tells them not to."""
    is_final = problem.status in (RunStopped.status, UpstreamFailed.status)
    is_for_today = problem.code == "DAILY_QUOTA_EXCEEDED"
    return {"x-should-retry": "false"} if is_final or is_for_today else {}


def error_of(problem: Problem) -> dict[str, Any]:
    code = _CODES.get(problem.code, problem.code.lower())
    named = [(_parameter(each.field), each) for each in problem.errors]
    message = " ".join(f"{name}: {each.message}" for name, each in named) or problem.detail
    param = named[0][0] if named and named[0][0] != "body" else None
    if code == _TOO_LONG:
        param = "messages"
        # A run's own advice is about chats and context notes, which this client does not have.
        if " It would fit " in problem.detail:
            message = f"{problem.detail.partition(' It would fit ')[0]} {_SHORTEN}"
    kind = "server_error" if problem.status >= 500 else "invalid_request_error"
    kind = code if code == "insufficient_quota" else _TYPES.get(problem.status, kind)
    return {"error": {"message": message, "type": kind, "param": param, "code": code}}


def _parameter(field: str) -> str:
    """What this client calls a field of a run."""
    if field == "question":
        return "messages"
    return f"{OPTIONS}.{field}" if field.partition(".")[0] in RUN_OPTIONS else field
