"""Holds hits for a run before it starts, and settles them call by call."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy.dialects import postgresql, sqlite
from sqlmodel import col, delete, func, select, update
from sqlmodel.ext.asyncio.session import AsyncSession
from sqlmodel.sql.expression import SelectOfScalar

from roundtable.errors import Refusal
from roundtable.storage.columns import new_id, now
from roundtable.storage.database import Database
from roundtable.storage.tables import AllowanceRow, ReservationRow
from roundtable_schemas.accounts import Quota

HELD_FOR = timedelta(seconds=60)
RENEW_EVERY_SECONDS = 15
FORGOTTEN_AFTER = timedelta(days=1)


@dataclass(frozen=True)
class Allowance:
    key: str
    limit: int
    expires_at: datetime | None
    refusal: Callable[[Quota, int], Refusal]
    """What to say when it has too few hits, given its state and the hits needed."""


class Reservation:
    """With no ID, it holds nothing and costs no query."""

    def __init__(self, database: Database, id_: str | None) -> None:
        self.id = id_
        self._database = database
        self._settled: int | None = None
        self._renewed_at = time.monotonic()

    @property
    def lapsed(self) -> bool:
        return self.id is not None and self._age() > HELD_FOR.total_seconds()

    def _age(self) -> float:
        return time.monotonic() - self._renewed_at

    async def settle(self, spent: int, *, release: bool) -> None:
        """Record that `spent` hits are gone in all, and renew or release the rest. Repeatable."""
        due = release or spent != self._settled or self._age() >= RENEW_EVERY_SECONDS
        if not (self.id and due):
            return
        # In the order in which `reserve` locks them: the caller's own, which is hex, comes first.
        keys = select(ReservationRow.key).filter_by(id=self.id).order_by(col(ReservationRow.key))
        async with self._database.write() as session:
            for key in (await session.exec(keys)).all():
                held = select(ReservationRow.settled).filter_by(id=self.id, key=key)
                unsettled = spent - func.coalesce(held.scalar_subquery(), spent)
                more = AllowanceRow.spent + unsettled
                await session.exec(update(AllowanceRow).filter_by(key=key).values(spent=more))
            if release:
                await session.exec(delete(ReservationRow).filter_by(id=self.id))
            else:
                renewed = {"settled": spent, "expires_at": now() + HELD_FOR}
                await session.exec(update(ReservationRow).filter_by(id=self.id).values(renewed))
        self._settled, self._renewed_at = spent, time.monotonic()
        if release:
            self.id = None


class Ledger:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def state(self, allowance: Allowance) -> Quota:
        async with self._database.read() as session:
            return await _state(session, allowance)

    async def reserve(self, allowances: Sequence[Allowance], hits: int) -> Reservation:
        """Hold `hits` in every allowance, or in none. Always list them in the same order."""
        reservation = Reservation(self._database, new_id() if allowances else None)
        if reservation.id is None:
            return reservation
        on_sqlite = self._database.is_sqlite
        async with self._database.write() as session:
            for allowance in allowances:
                # The upsert locks the row, so that requests which arrive together take turns.
                insert = (
                    sqlite.insert(AllowanceRow) if on_sqlite else postgresql.insert(AllowanceRow)
                )
                await session.exec(
                    insert.values(
                        key=allowance.key, spent=0, expires_at=allowance.expires_at
                    ).on_conflict_do_update(
                        index_elements=["key"], set_={"spent": AllowanceRow.spent}
                    )
                )
                quota = await _state(session, allowance)
                if quota.used + hits > allowance.limit:
                    refusal = allowance.refusal(quota, hits)
                    refusal.quota, refusal.needed_hits = quota, hits
                    raise refusal
                session.add(
                    ReservationRow(
                        id=reservation.id, key=allowance.key, hits=hits, expires_at=now() + HELD_FOR
                    )
                )
        return reservation

    def resume(self, reservation_id: str | None) -> Reservation:
        """A run's reservation, which another process may have made."""
        return Reservation(self._database, reservation_id)

    async def forget_the_past(self) -> None:
        # Not at once: a job that was cut off from the database may yet settle.
        long_ago = now() - FORGOTTEN_AFTER
        async with self._database.write() as session:
            for table in (ReservationRow, AllowanceRow):
                await session.exec(delete(table).where(col(table.expires_at) < long_ago))


async def renew(session: AsyncSession, ids: SelectOfScalar[Any]) -> None:
    """Extend the reservations that are past half their time. A job renews its own sooner."""
    due = col(ReservationRow.expires_at) < now() + HELD_FOR / 2
    held = update(ReservationRow).where(col(ReservationRow.id).in_(ids), due)
    await session.exec(held.values(expires_at=now() + HELD_FOR))


async def _state(session: AsyncSession, allowance: Allowance) -> Quota:
    held = (
        select(func.coalesce(func.sum(col(ReservationRow.hits) - ReservationRow.settled), 0))
        .where(ReservationRow.key == allowance.key, col(ReservationRow.expires_at) > now())
        .scalar_subquery()
    )
    # One statement, so that a hit on its way from held to spent is counted exactly once.
    query = select(col(AllowanceRow.spent) + held).where(AllowanceRow.key == allowance.key)
    used = (await session.exec(query)).first() or 0
    return Quota(limit=allowance.limit, used=used, remaining=max(0, allowance.limit - used))
