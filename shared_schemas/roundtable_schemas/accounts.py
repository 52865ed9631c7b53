"""Who is calling."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from roundtable_schemas import limits
from roundtable_schemas.base import CLEANED, NOT_BLANK, Body, Contract

Opaque = Annotated[str, Field(max_length=4_096), CLEANED]


class User(Contract):
    id: str
    email: str
    """For display. It is empty if the provider gave none."""


class Quota(Contract):
    """An allowance of hits: a guest's is for life, a user's for the day (UTC).

    `limit` and `remaining` are null for a caller who has no limit.
    """

    limit: int | None = None
    used: int = 0
    """The hits counted against the limit, with those held for runs under way."""
    remaining: int | None = None


class IdentityProvider(Contract):
    id: str
    name: str


class Me(Contract):
    user: User | None
    """Null for a guest."""
    is_operator: bool = False
    quota: Quota
    max_question_chars: int
    """The longest question, together with its context note, in code points."""
    guests_allowed: bool
    identity_providers: list[IdentityProvider]
    """Empty when only the operator's tokens and links sign anyone in."""


class SignInCode(Body):
    code: Opaque
    """What follows `#code=` in a one-time sign-in link."""


class SignInToken(Body):
    token: Opaque
    """An API token, or another login."""
    remembered: bool = False
    """Whether a browser had stored the token, and nobody has just given it. It is then refused if
    the account has signed out everywhere since the token was made."""


class NewSignIn(Body):
    provider: Opaque


class SignIn(Contract):
    url: str
    """Send the browser here. It comes back to `/signin/callback` with `code` and `state`."""
    attempt: str
    """Keep it in this tab until then. It ties the sign-in to the browser that began it."""


class SignInReturn(Body):
    attempt: Opaque
    state: Opaque
    code: Opaque
    iss: Opaque | None = None
    """The callback's `iss` parameter, if it has one."""


class Login(Contract):
    token: str
    """Send it as `Authorization: Bearer`."""
    user: User


class NewApiToken(Body):
    name: Annotated[str, Field(min_length=1, max_length=limits.MAX_TITLE_CHARS), CLEANED, NOT_BLANK]


class ApiToken(Contract):
    id: str
    name: str
    created_at: datetime


class IssuedApiToken(ApiToken):
    token: str
    """Shown this once."""


class ApiTokenList(Contract):
    items: list[ApiToken]
