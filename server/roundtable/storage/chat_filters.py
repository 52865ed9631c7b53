"""The filters of a list of chats, and the values that an account has for them."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import JSON, ColumnElement, Text, cast, distinct, exists, type_coerce
from sqlmodel import case, col, func, or_, select
from sqlmodel.ext.asyncio.session import AsyncSession

from roundtable.protocols.registry import PROTOCOLS
from roundtable.storage.decisions import STANDS
from roundtable.storage.tables import IS_ACTIVE, ChatRow, DecisionRow, RunRow, SnapshotRow, TagRow
from roundtable_schemas.chats import ChatFilters, ChatQuery, Count
from roundtable_schemas.runs import Run

MAX_VALUES = 200

WAITING_CHATS = select(RunRow.chat_id).where(IS_ACTIVE, RunRow.status == "waiting")

# The protocol is the first of a run's options, and left out if it is the default, as in all runs
# of old releases. It is not read as JSON, since one damaged row would then fail the whole query.
_PROTOCOL = case(
    *((col(RunRow.options).startswith(f'{{"protocol":"{name}"'), name) for name in PROTOCOLS),
    else_=Run.model_fields["protocol"].default,
)
_DETAILS = type_coerce(cast(SnapshotRow.details, JSON().with_variant(Text, "sqlite")), JSON)
_PROJECT = _DETAILS["name"].as_string()
_HELD_OR_READ = or_(col(SnapshotRow.state) == "current", col(SnapshotRow.used))
_LAST_STATUS = (
    select(RunRow.status)
    .where(RunRow.chat_id == ChatRow.id)
    .order_by(col(RunRow.number).desc())
    .limit(1)
    .scalar_subquery()
)
_DECIDED = exists().where(col(DecisionRow.chat_id) == ChatRow.id)


def conditions(query: ChatQuery) -> Iterator[ColumnElement[bool]]:
    """For a query of chats: all that `query` asks of them, but for its words."""
    for tag in query.tag:
        yield exists().where(col(TagRow.chat_id) == ChatRow.id, col(TagRow.tag) == tag)
    if query.mode:
        yield col(ChatRow.mode) == query.mode
    if query.protocol:
        yield exists().where(col(RunRow.chat_id) == ChatRow.id, _PROTOCOL.in_([query.protocol]))
    if query.project:
        of_chat = col(SnapshotRow.chat_id) == ChatRow.id
        yield exists().where(of_chat, _HELD_OR_READ, _PROJECT.in_([query.project]))
    if query.state:
        yield _LAST_STATUS.in_(["queued", "running"] if query.state == "running" else [query.state])
    if query.decision == "any":
        yield _DECIDED
    elif query.decision == "none":
        yield ~_DECIDED
    elif query.decision:
        yield _DECIDED.where(col(DecisionRow.outcome) == query.decision, STANDS)


async def values_of(session: AsyncSession, owner_id: str) -> ChatFilters:
    owned = col(ChatRow.owner_id) == owner_id

    async def commonest(value: Any, table: type[Any], *only: ColumnElement[bool]) -> list[Count]:
        pairs = select(value.label("name"), col(ChatRow.id)).select_from(table)
        rows = pairs.join(ChatRow).where(owned, *only).subquery()
        chats = func.count(distinct(rows.c.id))
        counted = select(rows.c.name, chats).group_by(rows.c.name)
        found = await session.exec(counted.order_by(chats.desc(), rows.c.name).limit(MAX_VALUES))
        # Sorted again, because the two databases order names differently.
        in_order = sorted(found, key=lambda row: (-row[1], row[0]))
        return [Count(name=name, chats=count) for name, count in in_order]

    waiting = select(func.count()).where(owned, col(ChatRow.id).in_(WAITING_CHATS))
    return ChatFilters(
        tags=await commonest(col(TagRow.tag), TagRow),
        protocols=await commonest(_PROTOCOL, RunRow),
        projects=await commonest(_PROJECT, SnapshotRow, _HELD_OR_READ),
        waiting=(await session.exec(waiting)).one(),
    )
