"""Who is calling."""

from typing import Annotated

from pydantic import Field

from roundtable_schemas.base import CLEANED, Body, Contract


class User(Contract):
    id: str
    email: str


class Quota(Contract):
    """An allowance of hits. `limit` and `remaining` are null for a caller who has none."""

    limit: int | None = None
    used: int = 0
    """The hits counted against the limit."""
    remaining: int | None = None


class Me(Contract):
    user: User | None
    """Null for a guest."""
    quota: Quota
    max_question_chars: int
    """The longest question, together with its context note, in code points."""


class SignInCode(Body):
    code: Annotated[str, Field(max_length=200), CLEANED]
    """What follows `#code=` in a one-time sign-in link."""


class Login(Contract):
    token: str
    """Send it as `Authorization: Bearer`."""
    user: User
