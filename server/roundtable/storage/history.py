"""A chat's runs in one database, by their numbers, which count from 1 with no gaps."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any, NamedTuple

from pydantic import ValidationError
from sqlalchemy import bindparam
from sqlmodel import func, or_, select
from sqlmodel.sql.expression import Select

from roundtable.errors import NotFound
from roundtable.storage.database import Database
from roundtable.storage.restoring import SEATS, SUPERSEDED, intact_run
from roundtable.storage.runs import EVENT_DATA, RunStore
from roundtable.storage.tables import EVENTS, IS_ACTIVE, RUNS
from roundtable_schemas.runs import Run, Seat

RUNS_AT_ONCE = 5
"""So many are read before the event loop gets a turn."""

_OF_CHAT = RUNS.c.chat_id == bindparam("chat")
_IN_RANGE = _OF_CHAT & RUNS.c.number.between(bindparam("first"), bindparam("last"))
_COUNT = select(func.max(RUNS.c.number).label("last")).where(_OF_CHAT)
_NUMBER = select(RUNS.c.number).where(_OF_CHAT, RUNS.c.id == bindparam("run"))
_ROWS = Select[Any](RUNS).where(_IN_RANGE).order_by(RUNS.c.number)
_VERSIONS = (
    select(RUNS.c.number, RUNS.c.id, RUNS.c.seq)
    .where(_OF_CHAT, RUNS.c.number > bindparam("after"))
    .order_by(RUNS.c.number)
)
_EVENTS = (
    select(EVENTS.c.run_id, EVENT_DATA.label("data"))
    .select_from(RUNS.join(EVENTS))
    .where(_IN_RANGE, ~or_(*map(EVENT_DATA.startswith, SUPERSEDED)) | IS_ACTIVE)
    .order_by(RUNS.c.number, EVENTS.c.seq)
)
_SEATINGS = (
    select(RUNS.c.seats).where(_OF_CHAT).group_by(RUNS.c.seats).order_by(func.max(RUNS.c.number))
)


class Version(NamedTuple):
    """A run as far as it has been saved. Whatever changes the run raises `seq`."""

    number: int
    id: str
    seq: int


class HistoryStore:
    def __init__(self, database: Database, runs: RunStore) -> None:
        self._database = database
        self._runs = runs

    async def count(self, chat_id: str) -> int:
        [row] = await self._database.rows(_COUNT, chat=chat_id)
        return row.last or 0

    async def number(self, chat_id: str, run_id: str) -> int | None:
        rows = await self._database.rows(_NUMBER, chat=chat_id, run=run_id)
        return rows[0].number if rows else None

    async def versions(self, chat_id: str, after: int) -> list[Version]:
        return [
            *map(Version._make, await self._database.rows(_VERSIONS, chat=chat_id, after=after))
        ]

    async def runs(self, chat_id: str, first: int, last: int) -> AsyncIterator[Run]:
        """From number `first` to number `last`. All of them, or else `NotFound`."""
        for start in range(first, last + 1, RUNS_AT_ONCE):
            if start > first:
                await asyncio.sleep(0)
            end = min(start + RUNS_AT_ONCE - 1, last)
            if len(runs := await self._some(chat_id, start, end)) <= end - start:
                raise NotFound("chat")
            for run in runs:
                yield run

    async def run(self, chat_id: str, number: int) -> Run | None:
        return next(iter(await self._some(chat_id, number, number)), None)

    async def seatings(self, chat_id: str) -> list[list[Seat]]:
        """Each way in which its runs were seated, once, with the one that was used last at the end.

        Those of a damaged row are left out.
        """
        seatings = []
        for row in await self._database.rows(_SEATINGS, chat=chat_id):
            with suppress(ValidationError):
                seatings.append(SEATS.validate_json(row.seats))
        return seatings

    async def _some(self, chat_id: str, first: int, last: int) -> list[Run]:
        which = {"chat": chat_id, "first": first, "last": last}
        rows = await self._database.rows(_ROWS, **which)
        data = defaultdict(list)
        for event in await self._database.rows(_EVENTS, **which):
            data[event.run_id].append(event.data)
        runs = []
        for row in rows:
            if run := intact_run(row, data[row.id]):
                runs.append(run)
            elif log := await self._runs.get(row.id):
                runs.append(log.run)
        return runs
