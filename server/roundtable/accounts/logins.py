"""Issues, checks and revokes tokens: browser logins, API tokens and one-time links."""

import math
import secrets
import time
from datetime import timedelta
from functools import lru_cache
from typing import Any, NamedTuple

import jwt
from sqlalchemy import ColumnElement, bindparam
from sqlmodel import SQLModel, col, delete, func, select, update
from sqlmodel.ext.asyncio.session import AsyncSession
from sqlmodel.sql.expression import Select

from roundtable.accounts.caller import Caller
from roundtable.accounts.keys import Key, sha256
from roundtable.errors import Conflict, InvalidToken, NotFound
from roundtable.storage.columns import is_id, now
from roundtable.storage.database import Database
from roundtable.storage.locking import lock_account
from roundtable.storage.tables import ACCOUNTS, AccountRow, LoginRow, SignInCodeRow
from roundtable_schemas import limits
from roundtable_schemas.accounts import ApiToken, IssuedApiToken, Login, User

LOGIN_LIFETIME = timedelta(days=30)
CODE_LIFETIME = timedelta(hours=24)
NOT_VALID = "The token is not valid, or has been revoked. Sign in again."
REMEMBERED_TOKENS = 4_096


class Account(NamedTuple):
    """What every request needs of an `AccountRow`, which takes far longer to load."""

    id: str
    issuer: str
    subject: str
    email: str
    email_verified: bool

    def user(self) -> User:
        return User(id=self.id, email=self.email)


# Built once: building a statement costs more than running it, and these run on every request.
_LOGINS = SQLModel.metadata.tables["login"]
_STILL_THERE = select(_LOGINS.c.account_id).filter_by(id=bindparam("login"))
_ACCOUNT_OF = Select[Any](*ACCOUNTS.c[Account._fields]).filter_by(id=_STILL_THERE.scalar_subquery())
_IS_API_TOKEN = col(LoginRow.expires_at).is_(None)


class Logins:
    def __init__(self, database: Database, key: Key) -> None:
        self._database = database
        self._key = key
        self._claims = lru_cache(REMEMBERED_TOKENS)(self._verified_claims)

    async def log_in(self, account: AccountRow) -> Login:
        login = LoginRow(account_id=account.id, expires_at=now() + LOGIN_LIFETIME)
        async with self._database.write() as session:
            await lock_account(session, account.id)
            await _add_login(session, login)
        return Login(token=self._sign(login), user=account.user())

    async def exchange(self, account: Account, token_id: str, *, remembered: bool) -> Login:
        """A login that ends when the given token expires, or its API token is revoked."""
        async with self._database.write() as session:
            signed_out_at = (await lock_account(session, account.id)).signed_out_at
            given = await session.get(LoginRow, token_id)
            if given is None or (
                remembered and signed_out_at and signed_out_at >= given.created_at
            ):
                raise InvalidToken(NOT_VALID)
            login = LoginRow(
                account_id=account.id,
                expires_at=given.expires_at or now() + LOGIN_LIFETIME,
                api_token_id=given.api_token_id if given.expires_at else given.id,
            )
            await _add_login(session, login)
        return Login(token=self._sign(login), user=account.user())

    async def check(self, authorization: str) -> tuple[Account, str] | None:
        """The account and the login that an `Authorization` header proves, if any."""
        scheme, _, token = authorization.partition(" ")
        try:
            claims = self._claims(token.strip())
        except jwt.InvalidTokenError:
            return None
        # A signature stays good, so it is checked once. The time and the login's row do not.
        if scheme.lower() != "bearer" or claims.get("exp", math.inf) <= time.time():
            return None
        found = await self._database.rows(_ACCOUNT_OF, login=claims["jti"])
        return (Account._make(found[0]), claims["jti"]) if found else None

    async def is_revoked(self, caller: Caller) -> bool:
        """For a response that outlasts the check at its start."""
        if caller.login_id is None:
            return False
        return not await self._database.rows(_STILL_THERE, login=caller.login_id)

    async def log_out(self, caller: Caller, *, everywhere: bool = False) -> None:
        """`everywhere` also ends every browser's login. Other API tokens are revoked one by one."""
        user = caller.require_user("sign out")
        which = _with_its_logins(caller.login_id or "")
        async with self._database.write() as session:
            await lock_account(session, user.id)
            own = delete(LoginRow).filter_by(account_id=user.id)
            await session.exec(own.where(which | ~_IS_API_TOKEN if everywhere else which))
            if everywhere:
                account = update(AccountRow).filter_by(id=user.id)
                await session.exec(account.values(signed_out_at=now()))

    async def api_tokens(self, caller: Caller) -> list[ApiToken]:
        own = select(LoginRow).filter_by(account_id=caller.require_user("use API tokens").id)
        async with self._database.read() as session:
            rows = await session.exec(own.where(_IS_API_TOKEN).order_by(col(LoginRow.created_at)))
            return [ApiToken(**row.model_dump()) for row in rows]

    async def issue_api_token(self, caller: Caller, name: str) -> IssuedApiToken:
        login = LoginRow(account_id=caller.require_user("use API tokens").id, name=name)
        issued = select(func.count()).where(LoginRow.account_id == login.account_id, _IS_API_TOKEN)
        async with self._database.write() as session:
            await lock_account(session, login.account_id)
            # The operator's own command is not limited: it is how a locked-out user gets back in.
            if caller.login_id and (await session.exec(issued)).one() >= limits.MAX_API_TOKENS:
                message = f"An account has at most {limits.MAX_API_TOKENS} API tokens. Revoke one."
                raise Conflict(message, code="TOO_MANY_TOKENS")
            session.add(login)
        return IssuedApiToken(**login.model_dump(), token=self._sign(login))

    async def revoke_api_token(self, caller: Caller, token_id: str) -> None:
        user = caller.require_user("use API tokens")
        revoke = delete(LoginRow).filter_by(account_id=user.id).where(_with_its_logins(token_id))
        async with self._database.write() as session:
            await lock_account(session, user.id)
            if not is_id(token_id) or not (await session.exec(revoke)).rowcount:
                raise NotFound("token")

    async def issue_link_code(self, caller: Caller) -> str:
        code, user = secrets.token_urlsafe(32), caller.require_user("make a link")
        row = SignInCodeRow(
            sha256=sha256(code), account_id=user.id, expires_at=now() + CODE_LIFETIME
        )
        async with self._database.write() as session:
            await session.exec(delete(SignInCodeRow).where(col(SignInCodeRow.expires_at) < now()))
            session.add(row)
        return code

    async def redeem_link_code(self, code: str) -> Login:
        spend = (
            delete(SignInCodeRow)
            .where(col(SignInCodeRow.sha256) == sha256(code), col(SignInCodeRow.expires_at) > now())
            .returning(col(SignInCodeRow.account_id))
        )
        async with self._database.write() as session:
            account_id = (await session.exec(spend)).scalar()
            if account_id is None:
                raise InvalidToken(
                    "This sign-in link has been used or has expired. Restart the server for a new "
                    "one, or get a token with `roundtable token EMAIL`.",
                    code="INVALID_SIGN_IN_CODE",
                )
            account = await session.get_one(AccountRow, account_id)
        return await self.log_in(account)

    def _verified_claims(self, token: str) -> dict[str, Any]:
        return jwt.decode(token, self._key.material, ["HS256"], options={"require": ["sub", "jti"]})

    def _sign(self, login: LoginRow) -> str:
        expiry = {"exp": login.expires_at} if login.expires_at else {}
        claims = {"sub": login.account_id, "jti": login.id, **expiry}
        return jwt.encode(claims, self._key.material, "HS256", headers={"kid": self._key.id})


async def _add_login(session: AsyncSession, login: LoginRow) -> None:
    own = delete(LoginRow).filter_by(account_id=login.account_id)
    await session.exec(own.where(col(LoginRow.expires_at) < now()))
    session.add(login)


def _with_its_logins(token_id: str) -> ColumnElement[bool]:
    """The token's row, and those of the logins that it was exchanged for."""
    return (col(LoginRow.id) == token_id) | (col(LoginRow.api_token_id) == token_id)
