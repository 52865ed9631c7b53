"""Runs and their events in one database."""

import json
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement
from sqlalchemy.exc import IntegrityError
from sqlmodel import case, col, delete, func, insert, select, update
from sqlmodel.ext.asyncio.session import AsyncSession

from roundtable.accounts.locking import lock_account
from roundtable.attachments.tables import AttachmentRow
from roundtable.chats.tables import ChatRow
from roundtable.chats.titles import title_for
from roundtable.errors import ChatBusy, NotFound, TooManyActiveRuns
from roundtable.runs.log import Entry, RunLog
from roundtable.runs.tables import EventRow, RunRow
from roundtable.runs.traces import TraceBatch
from roundtable.storage.columns import now
from roundtable.storage.database import Database
from roundtable_schemas import events
from roundtable_schemas.runs import ACTIVE_STATUSES, Run, RunStatus, Seat

_SEATS = TypeAdapter(list[Seat])
_ACTIVE = col(RunRow.status).in_(ACTIVE_STATUSES)
_ASKED = {"id", "chat_id", "mode", "question", "rounds", "created_at"}
_OPTIONS = {"web_search", "attachments"}
_DRAFT = "draft"


class RunLost(Exception):
    """The run has been deleted, or another job has taken it."""


@dataclass(frozen=True)
class Claim:
    epoch: int
    stop: bool
    log: RunLog


class RunStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(
        self, run: Run, number: int, idempotency_key: str | None, *, most_active: int
    ) -> None:
        """Add the chat's run `number`."""
        row = RunRow(
            **run.model_dump(include=_ASKED),
            number=number,
            idempotency_key=idempotency_key,
            seats=_SEATS.dump_json(run.seats).decode(),
            options=run.model_dump_json(include=_OPTIONS, exclude_defaults=True),
        )
        async with self._activating(run, most_active) as session:
            session.add(row)
            if ids := [attachment.id for attachment in run.attachments]:
                use = update(AttachmentRow).where(col(AttachmentRow.id).in_(ids)).values(used=True)
                if (await session.exec(use)).rowcount < len(ids):
                    raise NotFound("attachment")

    async def get(self, run_id: str) -> RunLog | None:
        return next(iter(await self._logs(col(RunRow.id) == run_id)), None)

    async def of_chat(
        self, chat_id: str, after: int = 0, before: int | None = None
    ) -> list[RunLog]:
        """The chat's runs between two numbers."""
        which = (col(RunRow.chat_id) == chat_id) & (col(RunRow.number) > after)
        return await self._logs(which if before is None else which & (col(RunRow.number) < before))

    async def number(self, run_id: str) -> int | None:
        async with self._database.read() as session:
            return (await session.exec(select(RunRow.number).filter_by(id=run_id))).first()

    async def with_key(self, chat_id: str, idempotency_key: str) -> RunLog | None:
        which = (col(RunRow.chat_id) == chat_id) & (col(RunRow.idempotency_key) == idempotency_key)
        return next(iter(await self._logs(which)), None)

    async def entries_after(self, run_id: str, seq: int) -> list[Entry] | None:
        """None when the run is gone."""
        query = (
            select(EventRow.epoch, EventRow.seq, EventRow.data)
            .where(EventRow.run_id == run_id, EventRow.seq > seq)
            .order_by(col(EventRow.seq))
        )
        async with self._database.read() as session:
            rows = (await session.exec(query)).all()
            if not rows and not await session.scalar(select(RunRow.id).filter_by(id=run_id)):
                return None
        return [_entry(*row) for row in rows]

    async def reopen(self, run: Run, seq: int, *, most_active: int) -> None:
        """Queue a run that has ended again, unless it has moved on from `seq`."""
        statement = (
            update(RunRow)
            .where(col(RunRow.id) == run.id, col(RunRow.seq) == seq, ~_ACTIVE)
            .values(status="queued", stop=False, heartbeat_at=now())
        )
        async with self._activating(run, most_active) as session:
            if not (await session.exec(statement)).rowcount:
                raise ChatBusy

    async def request_stop(self, run_id: str) -> None:
        async with self._database.write() as session:
            await session.exec(update(RunRow).filter_by(id=run_id).where(_ACTIVE).values(stop=True))

    async def silent_for(self, silence: timedelta) -> Sequence[str]:
        """The active runs that no job has written to lately."""
        query = select(RunRow.id).where(_ACTIVE, col(RunRow.heartbeat_at) < now() - silence)
        async with self._database.read() as session:
            return (await session.exec(query)).all()

    async def claim(self, run_id: str, *, if_silent_for: timedelta | None = None) -> Claim:
        """Become the one writer of an active run."""
        statement = (
            update(RunRow)
            .where(col(RunRow.id) == run_id, _ACTIVE)
            .values(epoch=RunRow.epoch + 1, heartbeat_at=now())
            .returning(col(RunRow.epoch), col(RunRow.stop))
        )
        if if_silent_for is not None:
            statement = statement.where(col(RunRow.heartbeat_at) < now() - if_silent_for)
        async with self._database.write() as session:
            claimed = (await session.exec(statement)).first()
        if claimed is None or (log := await self.get(run_id)) is None:
            raise RunLost
        return Claim(claimed.epoch, claimed.stop, log)

    async def append(
        self,
        run_id: str,
        epoch: int,
        entries: Sequence[Entry],
        traces: TraceBatch,
        status: RunStatus,
    ) -> bool:
        """Save `entries` if `epoch` still holds the run. Returns whether Stop was asked for."""
        progress = {"seq": entries[-1].seq} if entries else {}
        fence = (
            update(RunRow)
            .filter_by(id=run_id, epoch=epoch)
            .values(status=status, heartbeat_at=now(), **progress)
            .returning(col(RunRow.stop))
        )
        rows, replaced = _rows(run_id, entries)
        async with self._database.write() as session:
            stop: bool | None = (await session.exec(fence)).scalar()
            if stop is None:
                raise RunLost
            if entries:
                # The second part makes a repeat harmless: a commit may succeed and its reply not.
                stale = col(EventRow.delta_of).in_(replaced) | (col(EventRow.seq) >= entries[0].seq)
                await session.exec(delete(EventRow).filter_by(run_id=run_id).where(stale))
                await session.exec(insert(EventRow), params=rows)
            await traces.write(session)
        return stop

    @asynccontextmanager
    async def _activating(self, run: Run, most_active: int) -> AsyncIterator[AsyncSession]:
        """A transaction that makes `run` active, if its chat and its owner have room for it."""
        title = case((col(ChatRow.title) == "", title_for(run.question)), else_=col(ChatRow.title))
        touch = update(ChatRow).filter_by(id=run.chat_id).values(title=title, updated_at=now())
        try:
            async with self._database.write() as session:
                owner_id = await session.scalar(select(ChatRow.owner_id).filter_by(id=run.chat_id))
                if owner_id:
                    await lock_account(session, owner_id)
                if not (await session.exec(touch)).rowcount:
                    raise NotFound("chat")
                yield session
                if owner_id and await _count_active(session, owner_id) > most_active:
                    raise TooManyActiveRuns(most_active)
        except IntegrityError:
            raise ChatBusy from None

    async def _logs(self, which: ColumnElement[bool]) -> list[RunLog]:
        runs = select(RunRow).where(which).order_by(col(RunRow.number))
        saved = (
            select(EventRow.run_id, EventRow.epoch, EventRow.seq, EventRow.data)
            .join(RunRow)
            .where(which)
            .order_by(col(EventRow.run_id), col(EventRow.seq))
        )
        async with self._database.read() as session:
            run_rows = (await session.exec(runs)).all()
            event_rows = (await session.exec(saved)).all()
        entries = defaultdict(list)
        for run_id, epoch, seq, data in event_rows:
            entries[run_id].append(_entry(epoch, seq, data))
        return [RunLog(_opening(row), entries[row.id]) for row in run_rows]


async def _count_active(session: AsyncSession, owner_id: str) -> int:
    query = select(func.count()).select_from(RunRow).join(ChatRow)
    return (await session.exec(query.where(ChatRow.owner_id == owner_id, _ACTIVE))).one()


def _opening(row: RunRow) -> Run:
    asked = row.model_dump(include=_ASKED)
    return Run(**asked, **json.loads(row.options), seats=_SEATS.validate_json(row.seats))


def _entry(epoch: int, seq: int, data: str) -> Entry:
    return Entry(epoch, seq, events.EVENT.validate_json(data), data)


def _rows(run_id: str, entries: Sequence[Entry]) -> tuple[list[dict[str, object]], set[str]]:
    """The rows to insert, and the turns or draft whose earlier deltas they make needless."""
    rows: list[dict[str, object]] = []
    replaced: set[str] = set()
    for entry in reversed(entries):
        delta_of = None
        match entry.event:
            case events.TurnDelta(turn_id=turn_id) | events.TurnReasoning(turn_id=turn_id):
                delta_of = turn_id
            case events.ResultDelta():
                delta_of = _DRAFT
            case events.TurnFinished(turn_id=turn_id):
                replaced.add(turn_id)
            case events.ResultFinished() | events.RunFinished():
                replaced.add(_DRAFT)
        if delta_of not in replaced:
            position = {"run_id": run_id, "seq": entry.seq, "epoch": entry.epoch}
            rows.append({**position, "delta_of": delta_of, "data": entry.data})
    return rows[::-1], replaced
