"""Runs and their events in one database."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Text, bindparam, cast
from sqlalchemy.exc import IntegrityError
from sqlmodel import case, col, func, insert, select, update
from sqlmodel.ext.asyncio.session import AsyncSession
from sqlmodel.sql.expression import Select

from roundtable.errors import ChatBusy, NotFound, NotWaiting, ServerBusy, TooManyActiveRuns
from roundtable.protocols.stages import stage_changes
from roundtable.reducer import applied
from roundtable.storage.columns import now
from roundtable.storage.database import Database
from roundtable.storage.log import RunLog
from roundtable.storage.queue import enqueue, notify, room_of_all_workers
from roundtable.storage.restoring import (
    ASKED,
    SEATS,
    Stored,
    StoredRun,
    restored_log,
)
from roundtable.storage.snapshots import keep_for_run
from roundtable.storage.tables import (
    ACCOUNTS,
    CHATS,
    EVENTS,
    IS_AT_WORK,
    RUNS,
    AttachmentRow,
    EventRow,
    RunRow,
)
from roundtable.storage.titles import title_for
from roundtable_schemas import events
from roundtable_schemas.runs import Run

EVENT_DATA = cast(EVENTS.c.data, Text)
"""SQLite lets a damaged row hold bytes."""
_OPTIONS = {
    *("web_search", "attachments", "template", "pause", "prior_art", "origin"),
    *("protocol", "leads", "about_turn", "until_settled", "may_ask", "max_cost_usd"),
    *("project", "oversized", "change", "notices"),
}

# Built once: building a statement costs more than running it, and every run begins with these.
_ADD = insert(RUNS)
_OWNER = select(CHATS.c.owner_id).filter_by(id=bindparam("chat"))
_LOCK_OWNER = (
    select(ACCOUNTS.c.id)
    .filter_by(id=_OWNER.correlate(None).scalar_subquery())
    .with_for_update(key_share=True)
)
"""Locks the chat's owner. One user's starts queue on this lock, so keep the transaction short."""
_TOUCH = (
    update(CHATS)
    .filter_by(id=bindparam("chat"))
    # In the WHERE clause, so that the account is locked before the chat.
    .where(CHATS.c.owner_id.is_not_distinct_from(_LOCK_OWNER.scalar_subquery()))
    .values(
        title=case((CHATS.c.title == "", bindparam("first_title")), else_=CHATS.c.title),
        updated_at=bindparam("now"),
    )
    .returning(CHATS.c.owner_id)
)
_COUNTS = (
    select(func.count().filter(CHATS.c.owner_id == bindparam("owner")), func.count())
    .select_from(RUNS.join(CHATS))
    .where(IS_AT_WORK)
)
_BY_ID = Select[Any](RUNS).filter_by(id=bindparam("run"))
_BY_KEY = Select[Any](RUNS).filter_by(chat_id=bindparam("chat"), idempotency_key=bindparam("key"))
_NUMBER = select(RUNS.c.number).filter_by(id=bindparam("run"))
_EVENTS_AFTER = (
    select(EVENTS.c.epoch, EVENTS.c.seq, EVENT_DATA)
    .where(EVENTS.c.run_id == bindparam("run"), EVENTS.c.seq > bindparam("after"))
    .order_by(EVENTS.c.seq)
)


@dataclass(frozen=True)
class Activation:
    """What a run needs in order to start, to go on or to be retried."""

    reservation_id: str | None
    most_active: int
    """How many runs the owner may have at work at once."""
    most_queued: int
    """How many may wait in the shared queue."""


class RunStore:
    def __init__(self, database: Database, holder: str | None) -> None:
        """`holder` gets the runs that become active. With None, they go to the shared queue."""
        self._database = database
        self._holder = holder

    async def add(self, run: Run, number: int, key: str | None, activation: Activation) -> None:
        """Add the chat's run `number`."""
        row = {
            **{name: getattr(run, name) for name in ASKED},
            **self._at_work(activation),
            "number": number,
            "idempotency_key": key,
            "seats": SEATS.dump_json(run.seats, exclude_defaults=True).decode(),
            "options": run.model_dump_json(include=_OPTIONS, exclude_defaults=True),
        }
        async with self._activating(run, activation) as session:
            await session.exec(_ADD, params=row)
            if ids := [attachment.id for attachment in run.attachments]:
                use = update(AttachmentRow).where(col(AttachmentRow.id).in_(ids)).values(used=True)
                if (await session.exec(use)).rowcount < len(ids):
                    raise NotFound("attachment")
            if run.project:
                await keep_for_run(session, run.chat_id, run.project.sha256)
            if self._holder is None:
                await enqueue(session, run.id, epoch=0)

    async def get(self, run_id: str) -> RunLog | None:
        return await self._log(_BY_ID, run=run_id)

    async def owner_id(self, chat_id: str) -> str | None:
        rows = await self._database.rows(_OWNER, chat=chat_id)
        return rows[0].owner_id if rows else None

    async def number(self, run_id: str) -> int | None:
        rows = await self._database.rows(_NUMBER, run=run_id)
        return rows[0].number if rows else None

    async def with_key(self, chat_id: str, idempotency_key: str) -> RunLog | None:
        return await self._log(_BY_KEY, chat=chat_id, key=idempotency_key)

    async def events_after(self, run_id: str, seq: int) -> Sequence[Stored] | None:
        """None when the run is gone."""
        rows: Sequence[Any] = await self._database.rows(_EVENTS_AFTER, run=run_id, after=seq)
        return rows if rows or await self.number(run_id) else None

    async def reopen(
        self, log: RunLog, event: events.RunResumed | events.RunContinued, activation: Activation
    ) -> None:
        """Put a run that has ended or waits to work, unless it has moved on."""
        run, after = log.run, applied(log.run, event)
        # Its next stage is pending until a job has room for it.
        after.status = "queued"
        new = [event, *stage_changes(after)]
        statement = (
            update(RunRow)
            .filter_by(id=run.id, seq=log.seq, status=run.status)
            .values(status="running", stop=False, seq=log.seq + len(new), leases=0)
            .values(epoch=RunRow.epoch + 1, **self._at_work(activation))
            .returning(col(RunRow.epoch))
        )
        async with self._activating(run, activation) as session:
            if (epoch := (await session.exec(statement)).scalar()) is None:
                raise NotWaiting if log.active else ChatBusy
            for seq, each in enumerate(new, log.seq + 1):
                session.add(
                    EventRow(run_id=run.id, seq=seq, epoch=epoch, data=each.model_dump_json())
                )
            await session.run_sync(lambda sync: notify(sync.connection(), [run.id]))
            if self._holder is None:
                await enqueue(session, run.id, epoch)

    def _at_work(self, activation: Activation) -> dict[str, Any]:
        reserved = activation.reservation_id
        return {"holder": self._holder, "reservation_id": reserved, "heartbeat_at": now()}

    @asynccontextmanager
    async def _activating(self, run: Run, activation: Activation) -> AsyncIterator[AsyncSession]:
        """A transaction that makes `run` active, if its chat, its owner and the queue have room."""
        touch = {"chat": run.chat_id, "first_title": title_for(run.question), "now": now()}
        try:
            async with self._database.write() as session:
                if (chat := (await session.exec(_TOUCH, params=touch)).first()) is None:
                    raise NotFound("chat")
                owner_id = chat.owner_id
                yield session
                own, everyones = (await session.exec(_COUNTS, params={"owner": owner_id})).one()
                if owner_id and own > activation.most_active:
                    raise TooManyActiveRuns(activation.most_active)
                # What does not fit in the queue must fit in the workers.
                overflow = 0 if self._holder else everyones - activation.most_queued
                if overflow > 0 and overflow > await room_of_all_workers(session):
                    raise ServerBusy
        except IntegrityError:
            raise ChatBusy from None

    async def _log(self, query: Select[Any], **params: str) -> RunLog | None:
        rows = await self._database.rows(query, **params)
        return await self.restored(rows[0]) if rows else None

    async def restored(self, row: StoredRun) -> RunLog | None:
        stored = await self.events_after(row.id, 0) if row.seq else []
        return None if stored is None else restored_log(row, stored)
