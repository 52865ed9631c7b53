"""What a trace leaves when it is removed: how its reply ended, and in an Auditable chat what the
organizer or the checker wrote, from which `verify` makes the brief again."""

import json
from typing import Any, NamedTuple

from sqlmodel import col, select
from sqlmodel.ext.asyncio.session import AsyncSession

from roundtable.storage.bulk import ByteLength
from roundtable.storage.database import Database
from roundtable.storage.stored_calls import stored_calls
from roundtable.storage.tables import PartRow, RunRow, TraceRow
from roundtable.storage.traces import IS_REMOVED, RemovedTrace
from roundtable_schemas.events import CallFinished


class Remains(NamedTuple):
    run_id: str
    number: int
    size: int
    new: str | None
    """The row's data to be. None if the trace has been removed already."""


async def remains_of_chat(database: Database, chat_id: str) -> list[Remains]:
    runs = select(RunRow.id, RunRow.mode).filter_by(chat_id=chat_id)
    async with database.read(bulky=True) as session:
        return [
            each
            for run_id, mode in (await session.exec(runs)).all()
            for each in await _of_run(session, chat_id, run_id, has_brief=mode == "auditable")
        ]


async def _of_run(
    session: AsyncSession, chat_id: str, run_id: str, *, has_brief: bool
) -> list[Remains]:
    data = col(TraceRow.data)
    traces = select(TraceRow.number, IS_REMOVED, ByteLength(data), data)
    remains, outlines = [], {}
    for number, is_removed, size, stored in await session.exec(traces.filter_by(run_id=run_id)):
        if is_removed:
            remains.append(Remains(run_id, number, size, None))
        else:
            outlines[number] = _outline(stored)
    outputs = await _outputs(session, chat_id, run_id, outlines) if has_brief and outlines else {}
    for number, outline in outlines.items():
        new = RemovedTrace(outputs.get(number), outline.get("finish_reason")).data()
        remains.append(Remains(run_id, number, len(new.encode()), new))
    return remains


async def _outputs(
    session: AsyncSession, chat_id: str, run_id: str, outlines: dict[int, dict[str, Any]]
) -> dict[int, str]:
    events = (entry.event for entry in (await stored_calls(session, [run_id]))[run_id])
    keys = {
        number: str(outlines.get(number, {}).get("text"))
        for number, event in enumerate(events)
        if isinstance(event, CallFinished) and event.call.turn_id is None
    }
    query = select(PartRow.key, PartRow.text).filter_by(chat_id=chat_id)
    texts = dict((await session.exec(query.where(col(PartRow.key).in_(keys.values())))).all())
    return {number: texts[key] for number, key in keys.items() if key in texts}


def _outline(stored: str) -> dict[str, Any]:
    """Empty if it is damaged, which must not keep the chat's other traces for ever."""
    try:
        return dict(json.loads(stored))
    except (ValueError, TypeError):
        return {}
