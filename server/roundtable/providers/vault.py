"""Keeps what is set up in the page in the database, sealed, for every process to read."""

import asyncio
import logging
from contextlib import suppress

from pydantic import BaseModel
from sqlmodel import col, delete, select
from sqlmodel.ext.asyncio.session import AsyncSession

from roundtable.accounts.keys import Key
from roundtable.errors import Conflict, DatabaseAway
from roundtable.gateway.saved import Saved, SavedDefaults, SavedProvider
from roundtable.storage.database import Database
from roundtable.storage.tables import KeyRow, SavedSettingRow
from roundtable_schemas import limits

logger = logging.getLogger(__name__)

KEY_PURPOSE = "providers"
READ_SECONDS = 2
"""After that, what was read last will do. Guests' councils need no database to go on."""

_DEFAULTS = "defaults"
_PROVIDER = "provider/"
_ROWS = select(SavedSettingRow.name, SavedSettingRow.sealed).order_by(
    col(SavedSettingRow.created_at), col(SavedSettingRow.name)
)


class Vault:
    def __init__(self, database: Database, key: Key) -> None:
        self._database, self._key = database, key
        self._rows: list[tuple[str, bytes]] = []
        self._saved = Saved()
        self._reading: asyncio.Task[None] | None = None

    async def read(self) -> Saved:
        """The same object for as long as nothing has changed. Readers at once share one query."""
        if self._database.is_sqlite:
            # It answers at once, so a task to wait for would only cost time.
            await self._read()
            return self._saved
        if self._reading is None or self._reading.done():
            self._reading = asyncio.create_task(self._read())
        await asyncio.wait([self._reading], timeout=READ_SECONDS)
        return self._saved

    async def aclose(self) -> None:
        await self._finish_reading()
        if self._reading:
            self._reading.cancel()

    async def put_provider(
        self, provider: SavedProvider, if_still: SavedProvider | None = None
    ) -> None:
        """`if_still` is the one whose key it keeps, which must not bring a removed key back."""
        async with self._database.write() as session:
            saved = await self._locked(session)
            before = saved.provider(provider.name)
            if if_still and before != if_still:
                raise Conflict("This provider was changed or removed meanwhile. Look again.")
            if before is None and len(saved.providers) >= limits.MAX_PROVIDERS:
                message = f"The page holds at most {limits.MAX_PROVIDERS} providers. Remove one."
                raise Conflict(message, code="TOO_MANY_PROVIDERS")
            await self._put(session, _PROVIDER + provider.name, provider)
        await self._finish_reading()

    async def delete_provider(self, name: str) -> None:
        async with self._database.write() as session:
            await self._locked(session)
            await session.exec(delete(SavedSettingRow).filter_by(name=_PROVIDER + name))
        await self._finish_reading()

    async def change_defaults(self, changes: dict[str, object]) -> None:
        async with self._database.write() as session:
            now = (await self._locked(session)).defaults
            await self._put(session, _DEFAULTS, now.model_copy(update=changes))
        await self._finish_reading()

    async def _locked(self, session: AsyncSession) -> Saved:
        """Writers take turns at the key's row, since a first setting has no row to be locked."""
        await session.exec(select(KeyRow.id).filter_by(id=self._key.id).with_for_update())
        return self._opened([*await session.exec(_ROWS)])

    async def _put(self, session: AsyncSession, name: str, value: BaseModel) -> None:
        row = await session.get(SavedSettingRow, name) or SavedSettingRow(name=name, sealed=b"")
        row.sealed = self._key.seal(value.model_dump_json().encode(), name)
        session.add(row)

    async def _finish_reading(self) -> None:
        """So that the next `read` does not join one that began before a write."""
        if reading := self._reading:
            await asyncio.wait([reading], timeout=READ_SECONDS)

    async def _read(self) -> None:
        with suppress(DatabaseAway):
            rows = [(row.name, row.sealed) for row in await self._database.rows(_ROWS)]
            if rows != self._rows:
                self._rows, self._saved = rows, self._opened(rows)

    def _opened(self, rows: list[tuple[str, bytes]]) -> Saved:
        providers, defaults = [], SavedDefaults()
        for name, sealed in rows:
            if (plain := self._key.open(sealed, name)) is None:
                logger.error("The saved setting %r is damaged. Set it up again in the page.", name)
            elif name == _DEFAULTS:
                defaults = SavedDefaults.model_validate_json(plain)
            else:
                providers.append(SavedProvider.model_validate_json(plain))
        return Saved(providers, defaults)
