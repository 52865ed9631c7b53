"""What the paid calls cost, one row each. Writing a call twice does no harm."""

import asyncio
import hashlib
import logging
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from sqlalchemy import Connection, Date, Executable, bindparam
from sqlalchemy.dialects import postgresql, sqlite
from sqlmodel import col, func, select
from sqlmodel.sql.expression import Select

from roundtable.calls import Reply
from roundtable.errors import DatabaseAway
from roundtable.storage.database import Database
from roundtable.storage.log import Entry
from roundtable.storage.tables import AccountRow, UsageRow
from roundtable_schemas.events import CallFinished
from roundtable_schemas.runs import CallRecord, Usage
from roundtable_schemas.usage import DailyUsage

logger = logging.getLogger(__name__)

GATHER_SECONDS = 0.25
MOST_AT_ONCE = 500
MOST_WAITING = 100_000
"""How many calls a process keeps for a database that is away. Past it, the oldest are dropped."""
PARTING_SECONDS = 1
LARGEST_FIGURE = 10**12
"""A provider's absurd count must not overflow a column, and so fail the save of its run."""


class PaidCall(NamedTuple):
    id: str
    owner: str | None
    called_at: datetime
    model: str
    prompt_tokens: int
    completion_tokens: int
    cost_usd: float | None


def _paid_call(
    key: str, owner_id: str | None, at: datetime, model: str, used: CallRecord | Reply | Usage
) -> PaidCall:
    """Only a hash of `key` is stored, because the ID of a guest's run is what opens it."""
    return PaidCall(
        hashlib.sha256(key.encode()).hexdigest()[:32],
        owner_id,
        at,
        model,
        min(used.prompt_tokens or 0, LARGEST_FIGURE),
        min(used.completion_tokens or 0, LARGEST_FIGURE),
        used.cost_usd and min(used.cost_usd, LARGEST_FIGURE),
    )


def calls_of_run(
    run_id: str, entries: Iterable[Entry], owner_id: str | None, at: datetime
) -> list[PaidCall]:
    """The epoch tells a call from the one that a successor makes in its place."""
    return [
        _paid_call(f"{run_id}:{entry.id}", owner_id, at, entry.event.call.model, entry.event.call)
        for entry in entries
        if isinstance(entry.event, CallFinished) and _was_paid(entry.event.call)
    ]


def compaction_call(
    id_: str, number: int, owner_id: str | None, at: datetime, model: str, used: Reply | Usage
) -> PaidCall:
    """`number` counts the compaction's paid calls from 0."""
    return _paid_call(f"{id_}:{number}", owner_id, at, model, used)


def _was_paid(call: CallRecord) -> bool:
    has_figures = call.prompt_tokens or call.completion_tokens or call.cost_usd
    return bool(call.error is None or call.hit or has_figures or call.first_token_ms is not None)


def insert_calls(connection: Connection, calls: Sequence[PaidCall]) -> None:
    if calls:
        # In one order, so that two transactions with the same calls cannot deadlock.
        rows = [call._asdict() for call in sorted(calls, key=lambda call: call.id)]
        connection.execute(_insert(connection.dialect.name), rows)


@cache
def _insert(dialect: str) -> Executable:
    # An account that is gone leaves no owner. So does one that is being deleted: that waits for
    # the runs which this transaction has locked, so waiting for it would be a deadlock.
    owner = select(AccountRow.id).filter_by(id=bindparam("owner"))
    owner = owner.with_for_update(read=True, key_share=True, skip_locked=True)
    insert = postgresql.insert if dialect == "postgresql" else sqlite.insert
    return insert(UsageRow).values(owner_id=owner.scalar_subquery()).on_conflict_do_nothing()


class UsageStore:
    """A saved run's calls are written with its events. All others come through `add`."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: deque[PaidCall] = deque(maxlen=MOST_WAITING)
        self._flushing = asyncio.Lock()
        self._writing: asyncio.Task[None] | None = None

    def add(self, calls: Iterable[PaidCall]) -> None:
        """They are written soon, with others, and no run waits for that."""
        self._waiting += calls
        if self._waiting and (self._writing is None or self._writing.done()):
            self._writing = asyncio.create_task(self._keep_writing())

    async def flush(self) -> None:
        async with self._flushing:
            while batch := [*islice(self._waiting, MOST_AT_ONCE)]:
                try:
                    async with self._database.write() as session:
                        await session.run_sync(lambda sync: insert_calls(sync.connection(), batch))
                except DatabaseAway:
                    raise
                except Exception:
                    logger.exception("The usage of %d calls could not be saved.", len(batch))
                for call in batch:
                    # A full queue may have dropped it meanwhile.
                    if self._waiting and self._waiting[0] is call:
                        self._waiting.popleft()

    async def aclose(self) -> None:
        with suppress(DatabaseAway, TimeoutError):
            async with asyncio.timeout(PARTING_SECONDS):
                await self.flush()
        if self._writing:
            self._writing.cancel()
            await asyncio.wait([self._writing])
        if self._waiting:
            logger.warning("The usage of %d calls could not be saved.", len(self._waiting))

    async def by_day(
        self, owner_id: str | None, first: date, last: date, utc_offset: timedelta
    ) -> list[DailyUsage]:
        """Everybody's, with no owner."""
        await self.flush()
        called_at, zone = col(UsageRow.called_at), timezone(utc_offset)
        if self._database.is_sqlite:
            day = func.date(called_at, f"{utc_offset.total_seconds():+.0f} seconds", type_=Date)
        else:
            day = func.date(func.timezone("UTC", called_at) + utc_offset, type_=Date)
        sums = Select[Any](
            day.label("day"),
            col(UsageRow.model),
            func.count().label("calls"),
            func.sum(UsageRow.prompt_tokens).label("prompt_tokens"),
            func.sum(UsageRow.completion_tokens).label("completion_tokens"),
            func.coalesce(func.sum(UsageRow.cost_usd), 0).label("cost_usd"),
            func.count().filter(col(UsageRow.cost_usd).is_(None)).label("unpriced_calls"),
        )
        start, end = (
            datetime.combine(each, time(), zone).astimezone(UTC)
            for each in (first, last + timedelta(days=1))
        )
        query = sums.where(called_at >= start, called_at < end).group_by("day", UsageRow.model)
        if owner_id:
            query = query.where(UsageRow.owner_id == owner_id)
        async with self._database.read(bulky=True) as session:
            rows: Sequence[Any] = (await session.exec(query)).all()
        items = (DailyUsage(**row._asdict() | {"cost_usd": round(row.cost_usd, 8)}) for row in rows)
        # Not in the query, since the two databases order text differently.
        return sorted(items, key=lambda item: (item.day, item.model))

    async def _keep_writing(self) -> None:
        while self._waiting:
            await asyncio.sleep(GATHER_SECONDS)
            with suppress(DatabaseAway):
                await self.flush()
