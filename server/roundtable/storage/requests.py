"""The runs that were asked for through `/v1`, as any replica finds them again.

Such a run's `idempotency_key` holds a `RequestKey`: three digests that never change, and a state.
"""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, String, exists
from sqlmodel import col, delete, func, select, update

from roundtable.storage.columns import new_id
from roundtable.storage.database import Database, insert_missing
from roundtable.storage.locking import lock_account
from roundtable.storage.tables import IS_ACTIVE, ChatRow, RunRow
from roundtable_schemas.runs import ACTIVE_STATUSES

LEFT = "left"
"""Begins the state of a run whose client has hung up. The rest tells one hang-up from another."""
OVERTAKEN = "overtaken"
"""The same was asked again and refused, so the retries that now come are not this run's."""
MOST_READ = 100
LONGEST_RUN = timedelta(hours=6)
"""A run that began earlier than this, before the time that is searched, is not found."""

_VERSION = "v1"
_KEY = col(RunRow.idempotency_key)
_ENDED = col(RunRow.status).not_in(ACTIVE_STATUSES)


class RequestKey(NamedTuple):
    sender: str
    body: str
    conversation: str
    state: str = ""

    def __str__(self) -> str:
        return ":".join([_VERSION, *self])

    @classmethod
    def read(cls, text: str | None) -> "RequestKey | None":
        version, *parts = (text or "").split(":")
        return cls(*parts) if version == _VERSION and len(parts) == len(cls._fields) else None


_FIXED_CHARS = len(str(RequestKey(*["0" * 32] * 3)))
_FIXED = func.substr(_KEY, 1, _FIXED_CHARS, type_=String)
_STATE = func.substr(_KEY, _FIXED_CHARS + 1, type_=String)


class Requested(NamedTuple):
    run_id: str
    number: int
    status: str
    key: RequestKey

    @property
    def is_active(self) -> bool:
        return self.status in ACTIVE_STATUSES


class RequestStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add_chat(self, chat_id: str, owner_id: str, mode: str, context_note: str) -> None:
        """Unless it is there already."""
        row = ChatRow(id=chat_id, owner_id=owner_id, mode=mode, context_note=context_note)
        async with self._database.write() as session:
            await lock_account(session, owner_id)
            await session.run_sync(
                lambda sync: insert_missing(sync.connection(), ChatRow, [row.model_dump()])
            )

    async def drop_chat_if_empty(self, chat_id: str, owner_id: str) -> None:
        is_empty = ~exists().where(col(RunRow.chat_id) == chat_id)
        async with self._database.write() as session:
            await lock_account(session, owner_id)
            await session.exec(
                delete(ChatRow).filter_by(id=chat_id, owner_id=owner_id).where(is_empty)
            )

    async def recent(
        self, owner_id: str, since: datetime, sender: str, body: str = ""
    ) -> list[Requested]:
        """Newest first: the sender's runs that were at work since then, for that body or any."""
        return await self._found(
            col(ChatRow.owner_id) == owner_id,
            ~_ENDED | (col(RunRow.heartbeat_at) > since),
            _KEY.startswith(":".join([_VERSION, sender, body])),
            # It lets the index of the owner's chats pass over those that are long idle.
            col(ChatRow.updated_at) > since - LONGEST_RUN,
        )

    async def last_of(self, chat_id: str) -> Requested | None:
        """The chat's last run, if that came through `/v1`."""
        last = select(func.max(RunRow.number)).filter_by(chat_id=chat_id).correlate(None)
        which = col(RunRow.chat_id) == chat_id, col(RunRow.number) == last.scalar_subquery()
        return next(iter(await self._found(*which)), None)

    async def mark_left(self, run_id: str) -> str:
        """Returns the new state."""
        await self._set(state := LEFT + new_id(), col(RunRow.id) == run_id)
        return state

    async def mark_wanted(self, run_id: str) -> None:
        """Takes back any hang-up. It is asked often, and mostly has nothing to write."""
        which = col(RunRow.id) == run_id, _STATE.startswith(LEFT)
        async with self._database.read() as session:
            is_left = await session.scalar(select(RunRow.id).where(*which))
        if is_left:
            await self._set("", *which)

    async def mark_owed(self, run_id: str) -> None:
        """Its client has been told to retry, so the next retry is this run's after all."""
        await self._set("", col(RunRow.id) == run_id, _STATE.in_([OVERTAKEN]))

    async def mark_overtaken(self, run_ids: list[str]) -> None:
        await self._set(OVERTAKEN, col(RunRow.id).in_(run_ids), ~_STATE.startswith(LEFT) | _ENDED)

    async def stop_if_still(self, run_id: str, state: str) -> bool:
        """Asks for the run's stop, unless another request has spoken up for it meanwhile."""
        still = update(RunRow).filter_by(id=run_id).where(IS_ACTIVE, _STATE.in_([state]))
        async with self._database.write() as session:
            stop = still.values(stop=True).execution_options(synchronize_session=False)
            return bool((await session.exec(stop)).rowcount)

    async def _set(self, state: str, *which: ColumnElement[bool]) -> None:
        change = update(RunRow).where(*which).values(idempotency_key=_FIXED + state)
        async with self._database.write() as session:
            await session.exec(change.execution_options(synchronize_session=False))

    async def _found(self, *which: ColumnElement[bool]) -> list[Requested]:
        query = (
            select(RunRow.id, RunRow.number, RunRow.status, RunRow.idempotency_key)
            .join(ChatRow)
            .where(*which)
            .order_by(col(RunRow.created_at).desc())
            .limit(MOST_READ)
        )
        async with self._database.read(bulky=True) as session:
            rows = (await session.exec(query)).all()
        return [
            Requested(id_, number, status, key)
            for id_, number, status, text in rows
            if (key := RequestKey.read(text))
        ]
