"""Which process may write a run. Taking a lease raises the epoch, which fences the last holder."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Text, bindparam, literal_column, tuple_
from sqlmodel import col, select, update
from sqlmodel.sql.expression import Select

from roundtable.storage.columns import now
from roundtable.storage.database import Database
from roundtable.storage.ledger import renew
from roundtable.storage.log import RunLog
from roundtable.storage.queue import notify
from roundtable.storage.runs import RunStore
from roundtable.storage.tables import IS_ACTIVE, IS_AT_WORK, RUNS, EventRow, RunRow
from roundtable_schemas.events import RunQueued

MOST_TOLD_AT_ONCE = 1_000

_IS_FREE = RUNS.c.holder.is_(None)
_IS_OURS = RUNS.c.holder == bindparam("me")
_IS_SILENT = RUNS.c.heartbeat_at == bindparam("last")
# As text, because SQLAlchemy drops the tables' names from a RETURNING clause on SQLite.
_OWNER = literal_column("(SELECT owner_id FROM chat WHERE chat.id = run.chat_id)", Text)
# Built once: building a statement costs more than running it, and every run begins with this one.
_TAKE = (
    update(RUNS)
    .filter_by(id=bindparam("run"))
    .where(IS_AT_WORK, _IS_FREE | _IS_OURS | _IS_SILENT)
    .values(holder=bindparam("me"), heartbeat_at=bindparam("now"))
    .values(epoch=RUNS.c.epoch + 1, claims=RUNS.c.claims + 1)
    .returning(RUNS, _OWNER.label("owner_id"))
)
_LAST_SEQS = Select[Any](RUNS.c.id, RUNS.c.seq).where(
    RUNS.c.id.in_(bindparam("runs", expanding=True))
)


@dataclass(frozen=True)
class Lease:
    log: RunLog
    number: int
    """The run's place in its chat."""
    owner_id: str | None
    epoch: int
    without_progress: int
    """How many jobs in a row, this one included, have taken the run without finishing a call."""
    stop: bool
    reservation_id: str | None


class AtWork(NamedTuple):
    """A run that is queued or running."""

    id: str
    epoch: int
    holder: str | None
    heartbeat_at: datetime
    stop: bool


_AT_WORK = Select[Any](*RUNS.c[AtWork._fields]).where(IS_AT_WORK)
_ONE_AT_WORK = _AT_WORK.filter_by(id=bindparam("run"))


class LeaseStore:
    def __init__(self, database: Database, runs: RunStore, holder: str) -> None:
        self._database = database
        self._runs = runs
        self._holder = holder

    async def take(self, run_id: str, last_heartbeat: datetime | None = None) -> Lease | None:
        """Succeeds if the run is free or ours, or has saved nothing since `last_heartbeat`."""
        values = {"run": run_id, "me": self._holder, "now": now(), "last": last_heartbeat}
        row = next(iter(await self._database.changed(_TAKE, **values)), None)
        if row is None or (log := await self._runs.restored(row)) is None:
            return None
        return Lease(
            log, row.number, row.owner_id, row.epoch, row.claims, row.stop, row.reservation_id
        )

    async def release(self, run_id: str, epoch: int) -> None:
        ours = update(RunRow).filter_by(id=run_id, epoch=epoch)
        async with self._database.write() as session:
            await session.exec(ours.values(holder=None, leases=0))

    async def at_work(self) -> list[AtWork]:
        return [*map(AtWork._make, await self._database.rows(_AT_WORK))]

    async def if_at_work(self, run_id: str) -> AtWork | None:
        return next(map(AtWork._make, await self._database.rows(_ONE_AT_WORK, run=run_id)), None)

    async def last_seqs(self, run_ids: Sequence[str]) -> dict[str, int]:
        """How far each is saved. One that has been deleted is left out."""
        return {row.id: row.seq for row in await self._database.rows(_LAST_SEQS, runs=run_ids)}

    async def request_stop(self, run_id: str) -> None:
        """Only a job can end a run, so one that waits is made free to take."""
        run = update(RunRow).filter_by(id=run_id)
        free = {"status": "queued", "leases": 0, "holder": None, "reservation_id": None}
        async with self._database.write() as session:
            await session.exec(run.where(IS_ACTIVE).values(stop=True))
            await session.exec(run.filter_by(status="waiting").values(free))

    async def keep_hits_reserved(self) -> None:
        """A run in the queue, or one whose worker has died, has no job to renew its reservation."""
        async with self._database.write() as session:
            await renew(session, select(RunRow.reservation_id).where(IS_AT_WORK))

    async def show_positions(self, asked_before: datetime) -> int:
        """Tell the runs that no worker has taken where they stand. Returns how many there are."""
        last_event = (col(EventRow.run_id) == RunRow.id) & (col(EventRow.seq) == RunRow.seq)
        line = (
            select(RunRow.id, RunRow.seq, EventRow.data)
            .outerjoin(EventRow, last_event)
            .where(IS_AT_WORK, _IS_FREE, col(RunRow.heartbeat_at) < asked_before)
            .order_by(col(RunRow.heartbeat_at), col(RunRow.id))
        )
        async with self._database.write() as session:
            rows = (await session.exec(line)).all()
            moved = {
                (id_, seq): data
                for position, (id_, seq, said) in enumerate(rows, 1)
                if (data := RunQueued(position=position).model_dump_json()) != said
            }
            if not moved:
                return len(rows)
            # A worker may have taken a run meanwhile, or another process may be telling it.
            unchanged = tuple_(col(RunRow.id), col(RunRow.seq)).in_([*moved][:MOST_TOLD_AT_ONCE])
            ours = select(RunRow.id).where(unchanged, _IS_FREE).with_for_update(skip_locked=True)
            advance = (
                update(RunRow)
                .where(col(RunRow.id).in_(ours))
                .values(seq=RunRow.seq + 1, status="queued")
                .returning(col(RunRow.id), col(RunRow.seq), col(RunRow.epoch))
            )
            told = (await session.exec(advance)).all()
            for id_, seq, epoch in told:
                session.add(EventRow(run_id=id_, seq=seq, epoch=epoch, data=moved[id_, seq - 1]))
            await session.run_sync(lambda sync: notify(sync.connection(), [r.id for r in told]))
        return len(rows)
