"""The calls of runs, read from their stored events without folding the runs."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from pydantic import ValidationError
from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from roundtable.storage.event_types import has_type
from roundtable.storage.log import Entry
from roundtable.storage.tables import EventRow
from roundtable_schemas.events import CallFinished

_IS_CALL = has_type("call.finished")


async def stored_calls(session: AsyncSession, run_ids: Sequence[str]) -> dict[str, list[Entry]]:
    """By run, in order, and without their `data`. One that cannot be read is left out."""
    query = (
        select(EventRow.run_id, EventRow.epoch, EventRow.seq, EventRow.data)
        .where(col(EventRow.run_id).in_(run_ids), _IS_CALL)
        .order_by(col(EventRow.run_id), col(EventRow.seq))
    )
    calls = defaultdict(list)
    for run_id, epoch, seq, data in await session.exec(query):
        with suppress(ValidationError):
            calls[run_id].append(Entry(epoch, seq, CallFinished.model_validate_json(data), ""))
    return calls
