"""A random key for each purpose, stored wrapped by the server secret.

Changing the secret only rewraps the keys, so what they signed stays good.
"""

import base64
import hashlib
import hmac
import json
import os
import secrets
from contextlib import suppress
from dataclasses import dataclass, field

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from filelock import FileLock
from sqlalchemy.exc import IntegrityError
from sqlmodel import select

from roundtable.errors import SetupError
from roundtable.settings import MIN_SECRET_CHARS, Settings
from roundtable.storage.database import Database
from roundtable.storage.tables import KeyRow

SECRET_FILE = "secret.key"

_NONCE_BYTES = 12


@dataclass(frozen=True)
class Key:
    id: str
    material: bytes = field(repr=False)

    def mac(self, *parts: str) -> bytes:
        return hmac.digest(self.material, json.dumps(parts).encode(), "sha256")

    def seal(self, plain: bytes, bound_to: str) -> bytes:
        """Encrypt with AES-GCM. It opens only with the same `bound_to`."""
        nonce = secrets.token_bytes(_NONCE_BYTES)
        return nonce + AESGCM(self.material).encrypt(nonce, plain, bound_to.encode())

    def open(self, sealed: bytes, bound_to: str) -> bytes | None:
        nonce, rest = sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:]
        try:
            return AESGCM(self.material).decrypt(nonce, rest, bound_to.encode())
        except (InvalidTag, ValueError):
            return None

    def seal_text(self, plain: str, bound_to: str) -> str:
        """For what a browser is to carry and bring back."""
        return base64.urlsafe_b64encode(self.seal(plain.encode(), bound_to)).decode()

    def open_text(self, sealed: str, bound_to: str) -> bytes | None:
        try:
            return self.open(base64.urlsafe_b64decode(sealed), bound_to)
        except ValueError:
            return None


def sha256(secret: str) -> str:
    """How a random token is stored: enough to find its row, and no use to whoever reads that."""
    return hashlib.sha256(secret.encode()).hexdigest()


class Keyring:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._wrapper = _wrapper(_server_secret(settings))
        old = settings.old_secret_key
        self._old_wrapper = _wrapper(old.get_secret_value()) if old else None

    async def key(self, purpose: str) -> Key:
        async with self._database.write() as session:
            row = (await session.exec(select(KeyRow).where(KeyRow.purpose == purpose))).first()
            if row is not None:
                material = self._wrapper.open(row.wrapped, purpose)
                if material is None:
                    material = self._unwrap_with_old_secret(row)
                    row.wrapped = self._wrapper.seal(material, purpose)
                return Key(row.id, material)
        # Another process may be making the same key; then theirs is the one.
        with suppress(IntegrityError):
            async with self._database.write() as session:
                wrapped = self._wrapper.seal(secrets.token_bytes(32), purpose)
                session.add(KeyRow(purpose=purpose, wrapped=wrapped))
        return await self.key(purpose)

    def _unwrap_with_old_secret(self, row: KeyRow) -> bytes:
        material = self._old_wrapper.open(row.wrapped, row.purpose) if self._old_wrapper else None
        if material is None:
            raise SetupError(
                "The server secret is not the one that this database was set up with. Put the "
                f"earlier one back (ROUNDTABLE_SECRET_KEY, or {SECRET_FILE} in the data folder), "
                "or give it as ROUNDTABLE_OLD_SECRET_KEY to change over."
            )
        return material


def _wrapper(secret: str) -> Key:
    derivation = HKDF(SHA256(), length=32, salt=None, info=b"roundtable key wrapping")
    return Key("secret", derivation.derive(secret.encode()))


def _server_secret(settings: Settings) -> str:
    if settings.secret_key:
        return settings.secret_key.get_secret_value()
    if settings.database_url:
        raise SetupError(
            "DATABASE_URL needs ROUNDTABLE_SECRET_KEY, because a secret made on this machine "
            f"would be lost with it. Use {MIN_SECRET_CHARS} or more random characters, such as "
            "the output of `openssl rand -hex 32`."
        )
    path = settings.data_dir / SECRET_FILE
    with FileLock(f"{path}.lock"):
        if not path.exists() or not path.stat().st_size:
            with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600), "w") as file:
                file.write(secrets.token_hex(32))
        return path.read_text("utf-8").strip()
