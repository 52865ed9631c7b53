from litestar import get, post
from litestar.di import NamedDependency
from litestar.params import JSONBody

from roundtable.accounts.service import Accounts, Caller
from roundtable.chats.service import max_question_chars
from roundtable_schemas.accounts import Login, Me, Quota, SignInCode


@get("/me", operation_id="get_me", tags=["accounts"])
async def get_me(caller: NamedDependency[Caller]) -> Me:
    """Who is calling, and what they may spend."""
    limit = max_question_chars(saved=caller.user is not None)
    return Me(user=caller.user, quota=Quota(), max_question_chars=limit)


@post(
    "/auth/link",
    operation_id="sign_in_with_link",
    tags=["accounts"],
    status_code=200,
    signs_in=True,
)
async def sign_in_with_link(
    data: JSONBody[SignInCode], accounts: NamedDependency[Accounts]
) -> Login:
    """Exchange the code of a one-time sign-in link for a token."""
    return await accounts.redeem(data.code)


@post("/auth/logout", operation_id="log_out", tags=["accounts"], status_code=204)
async def log_out(caller: NamedDependency[Caller], accounts: NamedDependency[Accounts]) -> None:
    """Revoke the token that this request carries."""
    await accounts.log_out(caller)


routes = [get_me, sign_in_with_link, log_out]
