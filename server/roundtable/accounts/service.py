"""Accounts: who they are, who may have one, and who is calling."""

import re
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy.exc import IntegrityError
from sqlmodel import delete, select

from roundtable.accounts.caller import Caller
from roundtable.accounts.keys import Key, Keyring
from roundtable.accounts.logins import NOT_VALID, Account, Logins
from roundtable.errors import InvalidRequest, InvalidToken, SignInRefused
from roundtable.settings import Settings
from roundtable.storage.database import Database
from roundtable.storage.locking import lock_account
from roundtable.storage.snapshots import SnapshotStore
from roundtable.storage.tables import AccountRow
from roundtable_schemas.accounts import Login, SignInToken
from roundtable_schemas.problems import FieldError

LOCAL_ISSUER = "local"
OWNER_EMAIL = "owner@localhost"
"""The account of whoever runs the command, shared by `ask` and the one-time link."""

MAX_EMAIL_CHARS = 254


@dataclass(frozen=True)
class Identity:
    """Who a provider says that someone is. An email is never a key: it can change hands."""

    issuer: str
    subject: str
    email: str
    email_verified: bool


class Accounts:
    def __init__(
        self, database: Database, settings: Settings, logins: Logins, spenders: Key
    ) -> None:
        self.logins = logins
        self._database = database
        self._spenders = spenders
        self._allowed = {entry.lower().removeprefix("@") for entry in settings.allowed_emails}
        self._operators = {email.lower() for email in settings.operators}
        self._verified_only = settings.require_verified_email or bool(self._allowed)

    @classmethod
    async def open(cls, database: Database, keyring: Keyring, settings: Settings) -> "Accounts":
        logins = Logins(database, await keyring.key("jwt"))
        return cls(database, settings, logins, await keyring.key("spender"))

    async def local_caller(self, email: str) -> Caller:
        """Find or create the operator-issued account. It is never merged with another by email."""
        email = email.strip().lower()
        plausible = re.fullmatch(r"[^@\s]+@[^@\s]+", email) and email.isprintable()
        if not plausible or len(email) > MAX_EMAIL_CHARS:
            message = f"must be an address of at most {MAX_EMAIL_CHARS} characters, with one @."
            raise InvalidRequest(FieldError(field="email", message=message, limit=MAX_EMAIL_CHARS))
        return self._caller(await self._account(Identity(LOCAL_ISSUER, email, email, False)))

    async def sign_in(self, identity: Identity) -> Login:
        if not self._is_welcome(identity):
            raise SignInRefused(
                "This site is open only to certain verified email addresses. Use another account, "
                "or ask its operator.",
                code="EMAIL_NOT_ALLOWED",
            )
        return await self.logins.log_in(await self._account(identity))

    async def sign_in_with_token(self, given: SignInToken) -> Login:
        account, token_id = await self._proven_by(f"Bearer {given.token}")
        return await self.logins.exchange(account, token_id, remembered=given.remembered)

    async def identify(self, authorization: str | None, address: str) -> Caller:
        """A bad token is an error, never a guest: the caller would lose their chat unawares."""
        if authorization is None:
            return Caller(self._spenders.mac("address", address).hex())
        return self._caller(*await self._proven_by(authorization))

    async def details(self, caller: Caller) -> AccountRow:
        async with self._database.read() as session:
            return await lock_account(session, caller.require_user("see your account").id)

    async def delete(self, caller: Caller) -> None:
        """Its logins, chats and shares go with it, and its runs stop at their next save."""
        user = caller.require_user("delete your account")
        async with self._database.write(bulky=True) as session:
            await session.exec(delete(AccountRow).filter_by(id=user.id))
        await SnapshotStore(self._database).sweep(user.id)

    def is_operator(self, account: Account | AccountRow) -> bool:
        email = _comparable(account.email)
        # Only somebody with a shell on the server can issue a local account.
        if account.issuer == LOCAL_ISSUER:
            return email == OWNER_EMAIL or email in self._operators
        return account.email_verified and email in self._operators

    async def _proven_by(self, authorization: str) -> tuple[Account, str]:
        found = await self.logins.check(authorization)
        # Checked on every request, so that striking someone off the list ends their tokens too.
        if found is None or not self._is_welcome(found[0]):
            raise InvalidToken(NOT_VALID)
        return found

    async def _account(self, identity: Identity) -> AccountRow:
        with suppress(IntegrityError):
            async with self._database.write() as session:
                session.add(AccountRow(**vars(identity)))
        query = select(AccountRow).filter_by(issuer=identity.issuer, subject=identity.subject)
        async with self._database.write() as session:
            account = (await session.exec(query)).one()
            account.email, account.email_verified = identity.email, identity.email_verified
        return account

    def _caller(self, account: Account | AccountRow, login_id: str | None = None) -> Caller:
        # Not the account's ID: deleting an account must not renew its day's allowance.
        spender = self._spenders.mac("account", account.issuer, account.subject).hex()
        return Caller(spender, account.user(), login_id, self.is_operator(account))

    def _is_welcome(self, who: Identity | Account) -> bool:
        if who.issuer == LOCAL_ISSUER or not self._verified_only:
            return True
        email = _comparable(who.email)
        _, at, domain = email.rpartition("@")
        listed = not self._allowed or not self._allowed.isdisjoint([email, domain])
        return who.email_verified and bool(at) and listed


def _comparable(email: str) -> str:
    # Outside ASCII, `lower` folds look-alikes such as the Kelvin sign into plain letters.
    return email.lower() if email.isascii() else email
