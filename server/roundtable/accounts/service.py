"""Creates accounts, and issues and checks their tokens."""

import hashlib
import re
import secrets
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

import jwt
from sqlalchemy.exc import IntegrityError
from sqlmodel import col, delete, select

from roundtable.accounts.keys import Key, Keyring
from roundtable.accounts.tables import AccountRow, LoginRow, SignInCodeRow
from roundtable.errors import InvalidRequest, InvalidToken, LoginRequired
from roundtable.settings import Settings
from roundtable.storage.columns import now
from roundtable.storage.database import Database
from roundtable_schemas.accounts import Login, User
from roundtable_schemas.problems import FieldError

LOCAL_ISSUER = "local"
OWNER_EMAIL = "owner@localhost"
"""The account of whoever runs the command, shared by `ask` and the one-time link."""

LOGIN_LIFETIME = timedelta(days=30)
CODE_LIFETIME = timedelta(hours=24)
MAX_EMAIL_CHARS = 254


@dataclass(frozen=True)
class Caller:
    """A guest has neither field."""

    user: User | None = None
    login_id: str | None = None

    def require_user(self, to_do_what: str) -> User:
        if self.user is None:
            raise LoginRequired(f"Sign in to {to_do_what}.")
        return self.user


class Accounts:
    def __init__(self, database: Database, jwt_key: Key) -> None:
        self._database = database
        self._key = jwt_key

    @classmethod
    async def open(cls, database: Database, settings: Settings) -> "Accounts":
        return cls(database, await Keyring(database, settings).key("jwt"))

    async def local_user(self, email: str) -> User:
        """Find or create the operator-issued account. It is never merged with another by email."""
        email = email.strip().lower()
        plausible = re.fullmatch(r"[^@\s]+@[^@\s]+", email) and email.isprintable()
        if not plausible or len(email) > MAX_EMAIL_CHARS:
            message = f"must be an address of at most {MAX_EMAIL_CHARS} characters, with one @."
            raise InvalidRequest(FieldError(field="email", message=message, limit=MAX_EMAIL_CHARS))
        with suppress(IntegrityError):
            async with self._database.write() as session:
                session.add(AccountRow(issuer=LOCAL_ISSUER, subject=email, email=email))
        async with self._database.read() as session:
            query = select(AccountRow).filter_by(issuer=LOCAL_ISSUER, subject=email)
            return _user((await session.exec(query)).one())

    async def issue_api_token(self, user: User) -> str:
        login = LoginRow(account_id=user.id)
        async with self._database.write() as session:
            session.add(login)
        return self._sign(login)

    async def issue_sign_in_code(self, user: User) -> str:
        code = secrets.token_urlsafe(32)
        row = SignInCodeRow(
            sha256=_hash(code), account_id=user.id, expires_at=now() + CODE_LIFETIME
        )
        async with self._database.write() as session:
            await session.exec(delete(SignInCodeRow).where(col(SignInCodeRow.expires_at) < now()))
            session.add(row)
        return code

    async def redeem(self, code: str) -> Login:
        spend = (
            delete(SignInCodeRow)
            .where(col(SignInCodeRow.sha256) == _hash(code), col(SignInCodeRow.expires_at) > now())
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
            login = LoginRow(account_id=account_id, expires_at=now() + LOGIN_LIFETIME)
            session.add(login)
        return Login(token=self._sign(login), user=_user(account))

    async def identify(self, authorization: str | None) -> Caller:
        """A bad token is an error, never a guest: the caller would lose their chat unawares."""
        if authorization is None:
            return Caller()
        refusal = InvalidToken("The token is not valid, or has been revoked. Sign in again.")
        scheme, _, token = authorization.partition(" ")
        try:
            claims = jwt.decode(
                token.strip(), self._key.material, ["HS256"], options={"require": ["sub", "jti"]}
            )
        except jwt.InvalidTokenError:
            raise refusal from None
        query = select(AccountRow).join(LoginRow).where(LoginRow.id == claims["jti"])
        async with self._database.read() as session:
            account = (await session.exec(query)).first()
        if account is None or scheme.lower() != "bearer":
            raise refusal
        return Caller(_user(account), claims["jti"])

    async def log_out(self, caller: Caller) -> None:
        caller.require_user("sign out")
        async with self._database.write() as session:
            await session.exec(delete(LoginRow).where(col(LoginRow.id) == caller.login_id))

    def _sign(self, login: LoginRow) -> str:
        expiry = {"exp": login.expires_at} if login.expires_at else {}
        claims = {"sub": login.account_id, "jti": login.id, **expiry}
        return jwt.encode(claims, self._key.material, "HS256", headers={"kid": self._key.id})


def _user(account: AccountRow) -> User:
    return User(id=account.id, email=account.email)


def _hash(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()
