from datetime import datetime

from sqlmodel import Field, SQLModel, UniqueConstraint

from roundtable.storage.columns import new_id, now
from roundtable_schemas.accounts import User


class AccountRow(SQLModel, table=True):
    __tablename__ = "account"
    __table_args__ = (UniqueConstraint("issuer", "subject"),)

    id: str = Field(default_factory=new_id, primary_key=True)
    issuer: str
    subject: str
    email: str
    email_verified: bool = False
    created_at: datetime = Field(default_factory=now)
    signed_out_at: datetime | None = None
    """When it last signed out everywhere."""

    def user(self) -> User:
        return User(id=self.id, email=self.email)


class LoginRow(SQLModel, table=True):
    """A token counts only while its row exists, so deleting the row revokes it at once."""

    __tablename__ = "login"

    id: str = Field(default_factory=new_id, primary_key=True)
    account_id: str = Field(foreign_key="account.id", ondelete="CASCADE", index=True)
    created_at: datetime = Field(default_factory=now)
    expires_at: datetime | None = None
    """None for an API token, which lasts until it is revoked."""
    name: str = ""
    api_token_id: str | None = None
    """For a login that was exchanged for an API token, and ends with it."""


class SignInCodeRow(SQLModel, table=True):
    __tablename__ = "sign_in_code"

    sha256: str = Field(primary_key=True)
    account_id: str = Field(foreign_key="account.id", ondelete="CASCADE")
    expires_at: datetime


class KeyRow(SQLModel, table=True):
    __tablename__ = "server_key"

    id: str = Field(default_factory=new_id, primary_key=True)
    purpose: str = Field(unique=True)
    wrapped: bytes
    created_at: datetime = Field(default_factory=now)
