"""Defaults that tables share."""

import secrets
from datetime import UTC, datetime

from sqlmodel import SQLModel

# SQLite can alter a constraint only by name, so every one gets a name from the start.
SQLModel.metadata.naming_convention = {
    "pk": "pk_%(table_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
}


def new_id() -> str:
    """128 random bits: a guest chat's ID is its only key."""
    return secrets.token_hex(16)


def is_id(text: str) -> bool:
    return len(text) == 32 and text.isascii() and text.isalnum()


def now() -> datetime:
    return datetime.now(UTC)
