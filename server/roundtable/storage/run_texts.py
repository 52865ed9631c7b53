"""What the models wrote in runs, as a reader sees it. Only the events that hold it are read."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Iterable
from dataclasses import dataclass, field

from pydantic import ValidationError
from sqlmodel import col, select

from roundtable.storage.database import Database
from roundtable.storage.event_types import has_type
from roundtable.storage.tables import EventRow
from roundtable_schemas import events

_EVENTS_AT_ONCE = 100

_HAS_TEXT = has_type("turn.finished") | has_type("result.finished") | has_type("run.finished")
_RUN, _SEQ = col(EventRow.run_id), col(EventRow.seq)
_WITH_TEXT = select(_RUN, _SEQ, EventRow.data).where(_HAS_TEXT).order_by(_RUN, _SEQ)


@dataclass
class RunTexts:
    turns: dict[str, str] = field(default_factory=dict)
    """Of those that have ended, by ID."""
    result: str = ""
    draft: str = ""
    """What had arrived of a conclusion that was interrupted."""

    def by_turn(self) -> dict[str | None, str]:
        """The result comes first, under None."""
        return {None: self.result or self.draft} | self.turns

    def add(self, event: events.Event) -> None:
        match event:
            case events.TurnFinished():
                self.turns[event.turn_id] = event.turn.text
            case events.ResultFinished():
                claims = [*event.brief.items, *event.brief.corrections] if event.brief else []
                self.result = event.conclusion or "\n".join(claim.text for claim in claims)
            case events.RunFinished():
                self.draft = event.conclusion_draft


async def read_texts(
    database: Database, run_ids: Collection[str]
) -> AsyncIterator[dict[str, RunTexts]]:
    """A few whole runs at a time, by ID, so that little is in memory. Every run comes once."""
    left, texts = {*run_ids}, defaultdict[str, RunTexts](RunTexts)
    unread = _WITH_TEXT
    while left:
        async with database.read(bulky=True) as session:
            rows = (await session.exec(unread.where(_RUN.in_(left)).limit(_EVENTS_AT_ONCE))).all()
        await asyncio.to_thread(_add_events, texts, rows)
        whole = {*left}
        if len(rows) == _EVENTS_AT_ONCE:
            run_id, seq, _ = rows[-1]
            whole = texts.keys() - {run_id}
            # Not a comparison of pairs, for which PostgreSQL reads on through everyone's events.
            unread = _WITH_TEXT.where((col(EventRow.run_id) != run_id) | (col(EventRow.seq) > seq))
        left -= whole
        yield {id_: texts.pop(id_, RunTexts()) for id_ in whole}


def _add_events(texts: defaultdict[str, RunTexts], rows: Iterable[tuple[str, int, str]]) -> None:
    for run_id, _, data in rows:
        try:
            texts[run_id].add(events.EVENT.validate_json(data))
        except ValidationError:
            # A damaged run shows what is left of it, and so is found by that.
            continue
