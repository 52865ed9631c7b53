"""What each saved chat holds, when it was last used, and whether retention must leave it alone."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, exists, false
from sqlmodel import col, func, or_, select
from sqlmodel.ext.asyncio.session import AsyncSession
from sqlmodel.sql.expression import Select

from roundtable.storage.bulk import ByteLength
from roundtable.storage.columns import now
from roundtable.storage.compactions import ABANDONED_AFTER
from roundtable.storage.database import Database
from roundtable.storage.event_types import EVENT_TEXT, has_type
from roundtable.storage.tables import (
    IS_ACTIVE,
    AttachmentRow,
    ChatRow,
    CompactionRow,
    DecisionRow,
    EventRow,
    PartRow,
    RunRow,
    ShareRow,
    SnapshotFileRow,
    SnapshotRow,
    SnapshotTextRow,
    TraceRow,
)

CHATS_AT_ONCE = 100


@dataclass
class Holding:
    chat_id: str
    owner_id: str
    last_used_at: datetime
    is_protected: bool
    has_traces: bool
    trace_bytes: int
    """With what is left of traces that have been removed."""
    bytes: int
    """With the traces. A project's text counts for the last to go of the chats that have it."""


def _has(table: Any, *conditions: Any) -> ColumnElement[bool]:
    return exists().where(table.chat_id == ChatRow.id, *conditions).correlate(ChatRow)


def _over(table: Any, aggregate: Any, *conditions: Any) -> ColumnElement[Any]:
    """Of the chat's rows in `table`."""
    query = select(aggregate).select_from(table).where(*conditions).correlate(ChatRow)
    if table in (EventRow, TraceRow):
        query, table = query.join(RunRow), RunRow
    return query.where(table.chat_id == ChatRow.id).scalar_subquery()


def _total(table: Any, size: Any) -> ColumnElement[int]:
    return func.coalesce(_over(table, func.sum(size)), 0)


_WAS_APPLIED = exists().where(
    col(EventRow.run_id) == RunRow.id,
    has_type("change.commit"),
    EVENT_TEXT.contains('"applied":true'),
)
_USES = (
    col(ChatRow.updated_at),
    # These leave `updated_at` as it is: stopping a run that has long been paused, and adding a
    # file or a project for the next question.
    _over(RunRow, func.max(RunRow.heartbeat_at), col(RunRow.stop)),
    _over(AttachmentRow, func.max(AttachmentRow.created_at), ~col(AttachmentRow.used)),
    _over(SnapshotRow, func.max(SnapshotRow.created_at), ~col(SnapshotRow.used)),
)
_TRACE_BYTES = _total(TraceRow, ByteLength(TraceRow.data)) + _total(
    PartRow, ByteLength(PartRow.text)
)
_OTHER_BYTES = (
    ByteLength(ChatRow.context_note)
    + _total(RunRow, ByteLength(RunRow.question) + ByteLength(RunRow.options))
    + _total(EventRow, ByteLength(EventRow.data))
    + _total(AttachmentRow, AttachmentRow.stored_bytes)
    + _total(CompactionRow, ByteLength(CompactionRow.data))
    + _total(SnapshotRow, SnapshotRow.stored_bytes)
)


def _is_protected() -> ColumnElement[bool]:
    is_alive = col(CompactionRow.heartbeat_at) > now() - ABANDONED_AFTER
    return or_(
        _has(RunRow, IS_ACTIVE),
        _has(CompactionRow, col(CompactionRow.data).is_(None), is_alive),
        _has(ShareRow),
        _has(DecisionRow),
        _has(RunRow, col(RunRow.options).contains('"protocol":"change"'), _WAS_APPLIED),
    )


def by_age(holding: Holding) -> tuple[datetime, str]:
    """The order in which chats go."""
    return holding.last_used_at, holding.chat_id


def may_lose_by_age(
    traces_before: datetime | None, chats_before: datetime | None
) -> ColumnElement[bool]:
    updated_at = col(ChatRow.updated_at)
    loses_traces = (updated_at < traces_before) & _has(PartRow) if traces_before else false()
    goes = updated_at < chats_before if chats_before else false()
    return (loses_traces | goes) & ~_is_protected()


async def holdings(database: Database, *which: ColumnElement[bool]) -> list[Holding]:
    query = Select[Any](
        col(ChatRow.id),
        col(ChatRow.owner_id),
        _is_protected(),
        _has(PartRow),
        _TRACE_BYTES,
        _OTHER_BYTES,
        *_USES,
    ).where(*which)
    found: list[Holding] = []
    while True:
        page = query.where(ChatRow.id > (found[-1].chat_id if found else ""))
        async with database.read(bulky=True) as session:
            rows = (await session.exec(page.order_by(ChatRow.id).limit(CHATS_AT_ONCE))).all()
        found += map(_holding, rows)
        if len(rows) < CHATS_AT_ONCE:
            await _add_project_texts(database, found)
            return found


async def is_as_found(session: AsyncSession, holding: Holding) -> bool:
    """Whether the chat is still there, unprotected and not used since."""
    query = Select[Any](*_USES).where(ChatRow.id == holding.chat_id, ~_is_protected())
    uses = (await session.exec(query)).first()
    return uses is not None and max(filter(None, uses)) == holding.last_used_at


def _holding(row: Sequence[Any]) -> Holding:
    id_, owner_id, is_protected, has_traces, traces, others, *uses = row
    last_use = max(filter(None, uses))
    sizes = int(traces), int(traces + others)
    return Holding(id_, owner_id, last_use, bool(is_protected), bool(has_traces), *sizes)


async def _add_project_texts(database: Database, found: Sequence[Holding]) -> None:
    """An account stores a text once, so it is freed only with the last chat that has it."""
    removal_order = sorted(found, key=lambda each: (each.is_protected, by_age(each)))
    places = {each.chat_id: place for place, each in enumerate(removal_order)}
    query = select(SnapshotRow.owner_id, SnapshotRow.chat_id, SnapshotRow.id)
    async with database.read(bulky=True) as session:
        rows = (await session.exec(query.where(col(SnapshotRow.chat_id).is_not(None)))).all()
    by_owner = defaultdict(list)
    for owner_id, chat_id, id_ in rows:
        by_owner[owner_id].append((places.get(chat_id or "", len(found)), id_))

    texts = select(SnapshotTextRow.id, SnapshotTextRow.size_bytes).join(SnapshotFileRow)
    for snapshots in by_owner.values():
        if all(place == len(found) for place, _ in snapshots):
            continue
        counted: set[int] = set()
        for place, id_ in sorted(snapshots, reverse=True):
            async with database.read(bulky=True) as session:
                sizes = dict((await session.exec(texts.filter_by(snapshot_id=id_))).all())
            if place < len(found):
                removal_order[place].bytes += sum(sizes[each] for each in sizes.keys() - counted)
            counted |= sizes.keys()
