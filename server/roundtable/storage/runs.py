"""Runs and their events in one database."""

from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Text, bindparam, cast, exists
from sqlalchemy.exc import IntegrityError
from sqlmodel import case, col, func, or_, select, update
from sqlmodel.ext.asyncio.session import AsyncSession

from roundtable.errors import ChatBusy, NotFound, NotWaiting, TooManyActiveRuns
from roundtable.storage.columns import now
from roundtable.storage.database import Database
from roundtable.storage.locking import lock_account
from roundtable.storage.log import RunLog
from roundtable.storage.restoring import ASKED, SEATS, SUPERSEDED, Stored, intact_run, restored_log
from roundtable.storage.tables import (
    IS_ACTIVE,
    IS_AT_WORK,
    AttachmentRow,
    ChatRow,
    EventRow,
    RunRow,
)
from roundtable.storage.titles import title_for
from roundtable.storage.writer import RunLost, Writer
from roundtable_schemas import events
from roundtable_schemas.runs import ACTIVE_STATUSES, Run

_DATA = cast(EventRow.data, Text)
"""SQLite lets a damaged row hold bytes."""
_UNDER_WAY = col(RunRow.status).in_(ACTIVE_STATUSES)
_OPTIONS = {"web_search", "attachments", "template", "pause", "prior_art", "origin"}

# Built once: building a statement costs more than running it, and every run begins with these.
_OWNER = select(ChatRow.owner_id).filter_by(id=bindparam("chat"))
_TOUCH = (
    update(ChatRow)
    .filter_by(id=bindparam("chat"))
    .values(
        title=case((col(ChatRow.title) == "", bindparam("first_title")), else_=col(ChatRow.title)),
        updated_at=bindparam("now"),
    )
    .execution_options(synchronize_session=False)
)
_COUNT_ACTIVE = (
    select(func.count())
    .select_from(RunRow)
    .where(
        IS_AT_WORK,
        exists().where(
            col(ChatRow.id) == RunRow.chat_id, col(ChatRow.owner_id) == bindparam("owner")
        ),
    )
)
_CLAIM = (
    update(RunRow)
    .filter_by(id=bindparam("run"), holder=bindparam("me"))
    .where(IS_AT_WORK)
    .values(epoch=RunRow.epoch + 1, claims=RunRow.claims + 1, heartbeat_at=bindparam("now"))
    .returning(RunRow)
    .execution_options(synchronize_session=False)
)


@dataclass(frozen=True)
class Claim:
    epoch: int
    stop: bool
    in_a_row: int
    number: int
    reservation_id: str | None
    log: RunLog


class Active(NamedTuple):
    id: str
    epoch: int
    holder: str | None
    heartbeat_at: datetime


@dataclass(frozen=True)
class Terms:
    """On which a run becomes active."""

    most_active: int
    """Of its owner's."""
    reservation_id: str | None


class RunStore:
    def __init__(self, database: Database, holder: str, *, is_saved: bool) -> None:
        self.is_saved = is_saved
        self.writer = Writer(database, holder)
        self._database = database
        self._holder = holder

    async def add(self, run: Run, number: int, idempotency_key: str | None, terms: Terms) -> int:
        """Add the chat's run `number`. Returns its epoch."""
        row = RunRow(
            **run.model_dump(include=ASKED),
            **self._activation(terms.reservation_id),
            number=number,
            idempotency_key=idempotency_key,
            seats=SEATS.dump_json(run.seats, exclude_defaults=True).decode(),
            options=run.model_dump_json(include=_OPTIONS, exclude_defaults=True),
        )
        async with self._activating(run, terms.most_active) as session:
            session.add(row)
            if ids := [attachment.id for attachment in run.attachments]:
                use = update(AttachmentRow).where(col(AttachmentRow.id).in_(ids)).values(used=True)
                if (await session.exec(use)).rowcount < len(ids):
                    raise NotFound("attachment")
        return row.epoch

    async def get(self, run_id: str) -> RunLog | None:
        return await self._log(col(RunRow.id) == run_id)

    async def of_chat(self, chat_id: str, after: int = 0, before: int | None = None) -> list[Run]:
        """The chat's runs between two numbers. A long chat has thousands of events to read."""
        which = (col(RunRow.chat_id) == chat_id) & (col(RunRow.number) > after)
        which = which if before is None else which & (col(RunRow.number) < before)
        needed = ~or_(*map(_DATA.startswith, SUPERSEDED)) | _UNDER_WAY
        saved = (
            select(EventRow.run_id, _DATA)
            .join(RunRow)
            .where(which, needed)
            .order_by(col(RunRow.number), col(EventRow.seq))
        )
        asked = select(RunRow).where(which).order_by(col(RunRow.number))
        async with self._database.read() as session:
            run_rows = (await session.exec(asked)).all()
            event_rows = await session.run_sync(lambda sync: sync.connection().execute(saved).all())
        data = defaultdict(list)
        for run_id, each in event_rows:
            data[run_id].append(each)
        runs = []
        for row in run_rows:
            if run := intact_run(row, data[row.id]):
                runs.append(run)
            elif log := await self.get(row.id):
                runs.append(log.run)
        return runs

    async def number(self, run_id: str) -> int | None:
        async with self._database.read() as session:
            return (await session.exec(select(RunRow.number).filter_by(id=run_id))).first()

    async def with_key(self, chat_id: str, idempotency_key: str) -> RunLog | None:
        which = (col(RunRow.chat_id) == chat_id) & (col(RunRow.idempotency_key) == idempotency_key)
        return await self._log(which)

    async def events_after(self, run_id: str, seq: int) -> Sequence[Stored] | None:
        """None when the run is gone."""
        query = (
            select(EventRow.epoch, EventRow.seq, _DATA)
            .where(EventRow.run_id == run_id, EventRow.seq > seq)
            .order_by(col(EventRow.seq))
        )
        async with self._database.read() as session:
            rows = (await session.exec(query)).all()
            if not rows and not await session.scalar(select(RunRow.id).filter_by(id=run_id)):
                return None
        return rows

    async def reopen(
        self, log: RunLog, event: events.RunResumed | events.RunContinued, terms: Terms
    ) -> int:
        """Put a run that has ended or waits to work, unless it has moved on. Returns its epoch."""
        run, seq = log.run, log.seq + 1
        statement = (
            update(RunRow)
            .filter_by(id=run.id, seq=log.seq, status=run.status)
            .values(status="running", stop=False, seq=seq, epoch=RunRow.epoch + 1, claims=0)
            .values(self._activation(terms.reservation_id))
            .returning(col(RunRow.epoch))
        )
        async with self._activating(run, terms.most_active) as session:
            epoch: int | None = (await session.exec(statement)).scalar()
            if epoch is None:
                raise NotWaiting if log.active else ChatBusy
            session.add(EventRow(run_id=run.id, seq=seq, epoch=epoch, data=event.model_dump_json()))
        return epoch

    async def request_stop(self, run_id: str) -> int | None:
        """A run that waits is queued again, for a job to end it. Returns its epoch, if so."""
        wake = (
            update(RunRow)
            .filter_by(id=run_id, status="waiting")
            .values(status="queued", claims=0, **self._activation(None))
            .returning(col(RunRow.epoch))
        )
        async with self._database.write() as session:
            await session.exec(
                update(RunRow).filter_by(id=run_id).where(IS_ACTIVE).values(stop=True)
            )
            epoch: int | None = (await session.exec(wake)).scalar()
        return epoch

    async def at_work(self) -> list[Active]:
        query = select(RunRow.id, RunRow.epoch, RunRow.holder, RunRow.heartbeat_at).where(
            IS_AT_WORK
        )
        async with self._database.read() as session:
            return [Active(*row) for row in await session.exec(query)]

    async def adopt(self, run: Active) -> bool:
        """Become its holder, unless another process has, or the last has shown a sign of life."""
        seen = update(RunRow).filter_by(id=run.id, holder=run.holder, heartbeat_at=run.heartbeat_at)
        async with self._database.write() as session:
            adopted = await session.exec(seen.values(holder=self._holder, heartbeat_at=now()))
        return bool(adopted.rowcount)

    async def hand_over(self, run_id: str, epoch: int) -> None:
        ours = update(RunRow).filter_by(id=run_id, epoch=epoch)
        async with self._database.write() as session:
            await session.exec(ours.values(holder=None, claims=0))

    async def claim(self, run_id: str) -> Claim:
        """Become the one writer of an active run that this process holds."""
        values = {"run": run_id, "me": self._holder, "now": now()}
        async with self._database.write() as session:
            row: RunRow | None = (await session.exec(_CLAIM, params=values)).scalar()
        if row is None or (log := await self._restored(row)) is None:
            raise RunLost
        return Claim(row.epoch, row.stop, row.claims, row.number, row.reservation_id, log)

    def _activation(self, reservation_id: str | None) -> dict[str, Any]:
        return {"holder": self._holder, "reservation_id": reservation_id, "heartbeat_at": now()}

    @asynccontextmanager
    async def _activating(self, run: Run, most_active: int) -> AsyncIterator[AsyncSession]:
        """A transaction that makes `run` active, if its chat and its owner have room for it."""
        touch = {"chat": run.chat_id, "first_title": title_for(run.question), "now": now()}
        try:
            async with self._database.write() as session:
                if owner_id := await session.scalar(_OWNER, touch):
                    await lock_account(session, owner_id)
                if not (await session.exec(_TOUCH, params=touch)).rowcount:
                    raise NotFound("chat")
                yield session
                if owner_id and await _count_active(session, owner_id) > most_active:
                    raise TooManyActiveRuns(most_active)
        except IntegrityError:
            raise ChatBusy from None

    async def _log(self, which: ColumnElement[bool]) -> RunLog | None:
        async with self._database.read() as session:
            row = (await session.exec(select(RunRow).where(which))).first()
        return await self._restored(row) if row else None

    async def _restored(self, row: RunRow) -> RunLog | None:
        stored = await self.events_after(row.id, 0) if row.seq else []
        return None if stored is None else restored_log(row, stored)


async def _count_active(session: AsyncSession, owner_id: str) -> int:
    return (await session.exec(_COUNT_ACTIVE, params={"owner": owner_id})).one()
