"""Errors that a caller can act on. The web layer turns them into problem documents."""

from typing import TYPE_CHECKING, Any

from roundtable.sentences import sentence
from roundtable_schemas import limits
from roundtable_schemas.accounts import Quota
from roundtable_schemas.problems import FieldError

if TYPE_CHECKING:
    from roundtable_schemas.runs import Run


class SetupError(Exception):
    """The operator has to change something. The message says what."""


class Refusal(Exception):
    """A request that will not be carried out. `code` is stable; the message says what to do."""

    status = 400
    code = "BAD_REQUEST"
    detail = ""
    retry_after: int | None = None

    def __init__(
        self, detail: str = "", *, code: str | None = None, retry_after: int | None = None
    ) -> None:
        """What is left out is taken from the class."""
        self.detail = detail or self.detail
        self.code = code or self.code
        self.retry_after = retry_after or self.retry_after
        super().__init__(self.detail)
        self.errors: list[FieldError] = []
        self.quota: Quota | None = None
        self.needed_hits: int | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """For process pools. The default passes `args`, which few subclasses take."""
        return type(self).__new__, (type(self), *self.args), self.__dict__


class InvalidRequest(Refusal):
    """`detail` is worded for a form. `str()` names each field, for the command line and MCP."""

    status = 422
    code = "INVALID_REQUEST"

    def __init__(self, *errors: FieldError, code: str | None = None) -> None:
        super().__init__(" ".join(f"{each.field}: {each.message}" for each in errors), code=code)
        self.detail = " ".join(dict.fromkeys(map(sentence, errors)))
        self.errors = list(errors)


def bad_field(field: str, message: str) -> InvalidRequest:
    return InvalidRequest(FieldError(field=field, message=message))


class RunFailed(Refusal):
    """From `roundtable.ask`: the run began, and gave no result. `run` has all that was paid for."""

    status = 502

    def __init__(self, why: str, run: "Run", *, code: str) -> None:
        super().__init__(f"{why} What there is of it is in the chat {run.chat_id}.", code=code)
        self.run = run


class AddressTooLong(Refusal):
    status = 414
    code = "ADDRESS_TOO_LONG"

    def __init__(self, most: str) -> None:
        super().__init__(f"An address may have at most {most}.")


class HeadersTooLarge(Refusal):
    status = 431
    code = "HEADERS_TOO_LARGE"

    def __init__(self, most: str) -> None:
        remedy = "In a browser, clear this site's cookies."
        super().__init__(f"A request may have at most {most}. {remedy}")


class TooSlow(Refusal):
    status = 408
    code = "REQUEST_TIMEOUT"
    detail = (
        f"The request stopped arriving, or came at under {limits.MIN_BODY_BYTES_PER_SECOND:,} "
        "bytes a second. Check your connection, and try again."
    )


class LoginRequired(Refusal):
    status = 401
    code = "LOGIN_REQUIRED"


class InvalidToken(Refusal):
    status = 401
    code = "INVALID_TOKEN"


class SignInRefused(Refusal):
    status = 403
    code = "SIGN_IN_REFUSED"


class OperatorsOnly(Refusal):
    status = 403
    code = "OPERATORS_ONLY"


class NotFound(Refusal):
    """Also the answer for someone else's object, so that its existence stays private."""

    status = 404
    code = "NOT_FOUND"

    def __init__(self, what: str) -> None:
        super().__init__(f"There is no such {what}. It may have been deleted, or have expired.")


class TraceNotKept(Refusal):
    status = 404
    code = "TRACE_NOT_KEPT"


class Conflict(Refusal):
    status = 409
    code = "CONFLICT"


class ChatBusy(Conflict):
    code = "CHAT_BUSY"

    def __init__(self) -> None:
        super().__init__("This chat already has a run under way. Let it finish, or stop it.")
        self.errors = [FieldError(field="chat_id", message="has an active run.", limit=1)]


class NotWaiting(Conflict):
    code = "NOT_WAITING"
    detail = "The run is not waiting at that gate. It may have gone on, or ended."


class TooMany(Refusal):
    status = 429
    code = "RATE_LIMITED"


class ServerBusy(TooMany):
    code = "SERVER_BUSY"
    detail = "The server is busy, and its queue is full. Try again shortly."
    retry_after = 10


class TooManyActiveRuns(TooMany):
    code = "TOO_MANY_ACTIVE_RUNS"

    def __init__(self, most: int) -> None:
        message = f"You may have at most {most} runs under way. Wait for one, or stop one."
        super().__init__(message, retry_after=10)


class UpstreamFailed(Refusal):
    status = 502
    code = "UPSTREAM_FAILED"


class Unavailable(Refusal):
    status = 503
    code = "UNAVAILABLE"


class DatabaseAway(Unavailable):
    code = "DATABASE_UNAVAILABLE"
    detail = "The database is not answering. Try again shortly."
    retry_after = 2


class DiskFull(DatabaseAway):
    """It has its parent's code, so that programs wait it out as they do any other outage."""

    detail = (
        "The server's disk is full, so nothing new can be saved. "
        "Try again once whoever runs it has made room."
    )
    retry_after = 30
