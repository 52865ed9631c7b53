"""Decisions in one database. Every search starts from the owner."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta

from sqlalchemy import exists
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import aliased
from sqlmodel import case, col, delete, func, insert, select
from sqlmodel.sql.expression import SelectOfScalar

from roundtable.errors import Conflict, NotFound
from roundtable.storage.database import Database
from roundtable.storage.locking import lock_account
from roundtable.storage.tables import DecisionRow, TermRow
from roundtable.storage.terms import terms
from roundtable_schemas import limits
from roundtable_schemas.decisions import Decision

_LATER = aliased(DecisionRow)
STANDS = ~exists().where(col(_LATER.supersedes) == DecisionRow.id)
_INDEXED = exists().where(col(TermRow.decision_id) == DecisionRow.id)
_INDEXED_AT_ONCE = 10
_NEWEST_FIRST = col(DecisionRow.created_at).desc()


class DecisionStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(
        self, owner_id: str, decision: Decision, seen_ids: Collection[str] | None
    ) -> Decision:
        """In place of the run's last. One that only repeats it, as a second click does, is it."""
        of_run = select(DecisionRow, STANDS).filter_by(
            chat_id=decision.chat_id, run_id=decision.run_id
        )
        try:
            async with self._database.write() as session:
                await lock_account(session, owner_id)
                earlier = (await session.exec(of_run)).all()
                if last := next((row for row, stands in earlier if stands), None):
                    if (last.outcome, last.text) == (decision.outcome, decision.text):
                        return _decision(last)
                    _require_seen(last.id, seen_ids)
                    _require_room(len(earlier))
                    # Times give the order, even where two replicas' clocks disagree.
                    later = max(decision.created_at, last.created_at + timedelta.resolution)
                    after = {"supersedes": last.id, "created_at": later}
                    decision = decision.model_copy(update=after)
                    await session.exec(delete(TermRow).filter_by(decision_id=last.id))
                await session.exec(insert(DecisionRow).values(owner_id=owner_id, **dict(decision)))
        except IntegrityError:
            raise NotFound("run") from None
        return decision

    async def of_chat(self, chat_id: str) -> list[Decision]:
        query = select(DecisionRow).filter_by(chat_id=chat_id)
        return await self._all(query.order_by(col(DecisionRow.created_at)))

    async def among(self, owner_id: str, ids: Sequence[str]) -> list[Decision]:
        return await self._all(_standing(owner_id).where(col(DecisionRow.id).in_(ids)))

    async def latest(self, owner_id: str, most: int) -> list[Decision]:
        return await self._all(_standing(owner_id).order_by(_NEWEST_FIRST).limit(most))

    async def matching(
        self, owner_id: str, wanted: Mapping[str, float], most: int
    ) -> list[tuple[Decision, set[str]]]:
        """Those that stand, with which of the terms each has, the greatest weight of them first."""
        if not wanted:
            return []
        await self._index_the_new(owner_id)
        # Whole numbers, so that equal sums are equal in whichever order they are added.
        weights = {term: round(weight * 100) for term, weight in wanted.items()}
        hits = (
            select(
                TermRow.decision_id,
                func.aggregate_strings(col(TermRow.term), " ").label("shared"),
                func.sum(case(weights, value=col(TermRow.term))).label("weight"),
            )
            .where(TermRow.owner_id == owner_id, col(TermRow.term).in_(wanted))
            .group_by(TermRow.decision_id)
            .subquery()
        )
        query = (
            select(DecisionRow, hits.c.shared)
            .join(hits, hits.c.decision_id == DecisionRow.id)
            .order_by(hits.c.weight.desc(), _NEWEST_FIRST)
            .limit(most)
        )
        async with self._database.read(bulky=True) as session:
            return [
                (_decision(row), {*shared.split()}) for row, shared in await session.exec(query)
            ]

    async def _index_the_new(self, owner_id: str) -> None:
        """A search does this, so that a migration has only to empty the index."""
        unindexed = select(DecisionRow.id).filter_by(owner_id=owner_id).where(STANDS, ~_INDEXED)
        async with self._database.read(bulky=True) as session:
            ids = (await session.exec(unindexed)).all()
        for start in range(0, len(ids), _INDEXED_AT_ONCE):
            batch = ids[start : start + _INDEXED_AT_ONCE]
            found_by = await asyncio.to_thread(_terms_of, await self.among(owner_id, batch))
            async with self._database.write() as session:
                await lock_account(session, owner_id)
                # Meanwhile some may have been superseded, deleted, or indexed by another search.
                left = unindexed.where(col(DecisionRow.id).in_(batch))
                if rows := [
                    {"owner_id": owner_id, "decision_id": id_, "term": term}
                    for id_ in await session.exec(left.with_for_update(read=True, key_share=True))
                    for term in found_by[id_]
                ]:
                    await session.exec(insert(TermRow), params=rows)

    async def _all(self, query: SelectOfScalar[DecisionRow]) -> list[Decision]:
        async with self._database.read() as session:
            return [*map(_decision, await session.exec(query))]


def _standing(owner_id: str) -> SelectOfScalar[DecisionRow]:
    return select(DecisionRow).filter_by(owner_id=owner_id).where(STANDS)


def _decision(row: DecisionRow) -> Decision:
    return Decision(**row.model_dump())


def _terms_of(decisions: Sequence[Decision]) -> dict[str, set[str]]:
    """A decision with no words gets the empty term, so that it counts as indexed."""
    return {each.id: terms(f"{each.question}\n{each.text}") or {""} for each in decisions}


def _require_seen(decision_id: str, seen_ids: Collection[str] | None) -> None:
    if seen_ids is not None and decision_id not in seen_ids:
        message = "Another decision has been recorded on this result. Read it, then decide again."
        raise Conflict(message, code="DECISION_NOT_SEEN")


def _require_room(decisions: int) -> None:
    if decisions >= limits.MAX_DECISIONS_PER_RUN:
        message = f"A run holds {limits.MAX_DECISIONS_PER_RUN} decisions. Ask the question again."
        raise Conflict(message, code="TOO_MANY_DECISIONS")
