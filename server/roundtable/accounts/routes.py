from functools import partial

from litestar import delete, get, post
from litestar.di import NamedDependency
from litestar.params import FromPath, JSONBody

from roundtable.accounts.caller import Caller
from roundtable.accounts.oidc import SingleSignOn
from roundtable.accounts.service import Accounts
from roundtable_schemas.accounts import (
    ApiTokenList,
    IssuedApiToken,
    Login,
    NewApiToken,
    NewSignIn,
    SignIn,
    SignInCode,
    SignInReturn,
    SignInToken,
)

SIGNS_IN = "signs_in"
"""Marks a route that is rate-limited by address, and that ignores the caller's token."""

_sign_in_route = partial(post, tags=["sign-in"], status_code=200, opt={SIGNS_IN: True})


@delete("/me", operation_id="delete_account", tags=["accounts"])
async def delete_account(
    caller: NamedDependency[Caller], accounts: NamedDependency[Accounts]
) -> None:
    """Delete the account with its chats, shares and tokens, for good."""
    await accounts.delete(caller)


@_sign_in_route("/auth/begin", operation_id="begin_sign_in")
async def begin_sign_in(
    data: JSONBody[NewSignIn],
    sign_on: NamedDependency[SingleSignOn],
    site_url: NamedDependency[str],
) -> SignIn:
    """Begin a sign-in with one of the `identity_providers` of `/me`."""
    return await sign_on.begin(data.provider, site_url)


@_sign_in_route("/auth/finish", operation_id="finish_sign_in")
async def finish_sign_in(
    data: JSONBody[SignInReturn],
    sign_on: NamedDependency[SingleSignOn],
    accounts: NamedDependency[Accounts],
) -> Login:
    """Exchange what the provider sent the browser back with for a token."""
    return await accounts.sign_in(await sign_on.finish(data))


@_sign_in_route("/auth/link", operation_id="sign_in_with_link")
async def sign_in_with_link(
    data: JSONBody[SignInCode], accounts: NamedDependency[Accounts]
) -> Login:
    """Exchange the code of a one-time sign-in link for a token."""
    return await accounts.logins.redeem_link_code(data.code)


@_sign_in_route("/auth/token", operation_id="sign_in_with_token")
async def sign_in_with_token(
    data: JSONBody[SignInToken], accounts: NamedDependency[Accounts]
) -> Login:
    """Exchange an API token for a login. Signing out ends the login and leaves the token."""
    return await accounts.sign_in_with_token(data)


@post("/auth/logout", operation_id="log_out", tags=["sign-in"], status_code=204)
async def log_out(caller: NamedDependency[Caller], accounts: NamedDependency[Accounts]) -> None:
    """Revoke the token that this request carries."""
    await accounts.logins.log_out(caller)


@post(
    "/auth/logout-everywhere", operation_id="log_out_everywhere", tags=["sign-in"], status_code=204
)
async def log_out_everywhere(
    caller: NamedDependency[Caller], accounts: NamedDependency[Accounts]
) -> None:
    """Revoke this token and every browser's login. Other API tokens stay."""
    await accounts.logins.log_out(caller, everywhere=True)


@get("/tokens", operation_id="list_api_tokens", tags=["accounts"])
async def list_api_tokens(
    caller: NamedDependency[Caller], accounts: NamedDependency[Accounts]
) -> ApiTokenList:
    """The caller's API tokens, oldest first."""
    return ApiTokenList(items=await accounts.logins.api_tokens(caller))


@post("/tokens", operation_id="create_api_token", tags=["accounts"])
async def create_api_token(
    data: JSONBody[NewApiToken],
    caller: NamedDependency[Caller],
    accounts: NamedDependency[Accounts],
) -> IssuedApiToken:
    """Create a token that lasts until it is revoked."""
    return await accounts.logins.issue_api_token(caller, data.name)


@delete("/tokens/{token_id:str}", operation_id="revoke_api_token", tags=["accounts"])
async def revoke_api_token(
    token_id: FromPath[str], caller: NamedDependency[Caller], accounts: NamedDependency[Accounts]
) -> None:
    """Revoke an API token at once, with the logins that it was exchanged for."""
    await accounts.logins.revoke_api_token(caller, token_id)


routes = [
    delete_account,
    begin_sign_in,
    finish_sign_in,
    sign_in_with_link,
    sign_in_with_token,
    log_out,
    log_out_everywhere,
    list_api_tokens,
    create_api_token,
    revoke_api_token,
]
