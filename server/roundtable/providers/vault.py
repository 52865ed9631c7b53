"""Keeps what is set up in the page in the database, sealed, for every process to read."""

import asyncio
import logging
from contextlib import suppress

from pydantic import BaseModel
from sqlmodel import col, delete, func, select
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
        if self._reading is None or self._reading.done():
            self._reading = asyncio.create_task(self._read())
        await asyncio.wait([self._reading], timeout=READ_SECONDS)
        return self._saved

    async def aclose(self) -> None:
        await self._finish_reading()
        if self._reading:
            self._reading.cancel()

    async def put_provider(self, provider: SavedProvider) -> None:
        name = _PROVIDER + provider.name
        others = select(func.count()).where(col(SavedSettingRow.name).not_in([name, _DEFAULTS]))
        async with self._database.write() as session:
            await self._take_turn(session)
            if (await session.exec(others)).one() >= limits.MAX_PROVIDERS:
                message = f"The page holds at most {limits.MAX_PROVIDERS} providers. Remove one."
                raise Conflict(message, code="TOO_MANY_PROVIDERS")
            await self._put(session, name, provider)
        await self._finish_reading()

    async def delete_provider(self, name: str) -> bool:
        async with self._database.write() as session:
            deleted = await session.exec(delete(SavedSettingRow).filter_by(name=_PROVIDER + name))
        await self._finish_reading()
        return bool(deleted.rowcount)

    async def change_defaults(self, changes: dict[str, object]) -> None:
        async with self._database.write() as session:
            await self._take_turn(session)
            now = self._opened([*await session.exec(_ROWS)]).defaults
            await self._put(session, _DEFAULTS, now.model_copy(update=changes))
        await self._finish_reading()

    async def _take_turn(self, session: AsyncSession) -> None:
        """The key's row is always there to be locked, which a first setting's is not."""
        await session.exec(select(KeyRow.id).filter_by(id=self._key.id).with_for_update())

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
            async with self._database.read() as session:
                rows = [(name, sealed) for name, sealed in await session.exec(_ROWS)]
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
