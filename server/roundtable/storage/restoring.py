"""Makes a run of its stored rows, even when one of them no longer parses.

Such a run is damaged. It reads as failed, with all that is left of it. Its rows are never
rewritten or dropped, so the bad one can still be mended from a backup.
"""

import json
import logging
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Row

from roundtable.protocols.registry import PROTOCOLS
from roundtable.protocols.stages import fill_in
from roundtable.reducer import apply
from roundtable.storage.log import Entry, RunLog
from roundtable.storage.tables import RunRow
from roundtable_schemas import events
from roundtable_schemas.runs import ACTIVE_STATUSES, Notice, Run, Seat
from roundtable_schemas.turns import Failure, Turn

logger = logging.getLogger(__name__)

Stored = tuple[int, int, str]
"""An event's epoch, seq and data."""
StoredRun = RunRow | Row[Any]
"""A run's row, as an ORM object or as the plain row of a query."""

SEATS = TypeAdapter(list[Seat])
ASKED = {"id", "chat_id", "mode", "question", "rounds", "created_at"}
SUPERSEDED = ('{"type":"turn.started"', '{"type":"turn.search"', '{"type":"stages.changed"')
"""The beginnings of events that a run which has ended does not need. Later events imply them."""

DAMAGED = Failure(
    code="RUN_DAMAGED",
    message="This run failed because its record is damaged.",
    remedy="Ask the question again. The rest of the chat is not affected.",
)
_EVENTS = TypeAdapter(list[events.Event], config={"defer_build": True})
_UNREADABLE = (ValueError, TypeError, IndexError)
"""From parsing, or from an event about a turn whose start is lost."""
_INCOMPLETE = Notice(
    code=DAMAGED.code,
    message="Part of this run cannot be read from the database. What is left of it is shown.",
)


def intact_run(row: StoredRun, data: Iterable[str]) -> Run | None:
    """The quick way, for a chat's many runs. None if the run needs `restored_log`."""
    try:
        run = _opening(row)
        for event in _EVENTS.validate_json(f"[{','.join(data)}]"):
            apply(run, event)
    except _UNREADABLE:
        return None
    _complete(run)
    return None if run.error and run.error.code == DAMAGED.code else run


def restored_log(row: StoredRun, stored: Sequence[Stored]) -> RunLog:
    try:
        log = RunLog(_opening(row))
    except _UNREADABLE:
        _complain(row.id, "seats or options")
        log = RunLog(Run(**_asked(row), seats=[]))
        log.damaged = True
    ended = row.status not in ACTIVE_STATUSES
    for epoch, seq, data in stored:
        if not (catch_up(log, [(epoch, seq, data)]) or (ended and data.startswith(SUPERSEDED))):
            _complain(row.id, f"event {seq}")
            log.damaged = True
    if log.damaged or (log.run.error and log.run.error.code == DAMAGED.code):
        if stored and stored[-1][1] > row.seq:
            # Events that were saved after the row was read would contradict its status.
            return restored_log(row, [each for each in stored if each[1] <= row.seq])
        _salvage(log, row)
    if ended:
        # Its last stages may be the event that was skipped.
        log.run.stages = []
    _complete(log.run)
    return log


def catch_up(log: RunLog, stored: Iterable[Stored]) -> bool:
    """Append the events. False, with the rest left out, at one that cannot be read."""
    try:
        for epoch, seq, data in stored:
            log.append(Entry(epoch, seq, events.EVENT.validate_json(data), data))
    except _UNREADABLE:
        return False
    return True


def stopped(turn: Turn) -> Turn:
    cut = {"status": "failed", "error": "The run ended first."}
    searches = [s.model_copy(update=cut) if s.status == "searching" else s for s in turn.searches]
    return turn.model_copy(update={"status": "stopped", "searches": searches})


def _salvage(log: RunLog, row: StoredRun) -> None:
    log.damaged, run = True, log.run
    run.turns = [stopped(turn) if turn.status == "streaming" else turn for turn in run.turns]
    seated = {turn.seat: Seat(label=turn.seat, model=turn.model) for turn in run.turns}
    run.seats = run.seats or [*seated.values()]
    run.notices.append(_INCOMPLETE)
    run.stages = []

    # The lost event may be the one that set the status, so the row's is taken.
    last: events.Event
    if row.status == "waiting":
        last = events.RunWaiting(after_round=len(run.steering))
    elif row.status in ACTIVE_STATUSES:
        last = events.RunStarted()
    else:
        last = events.RunFinished(
            status="failed",
            finished_at=run.finished_at or row.heartbeat_at,
            error=DAMAGED,
            conclusion_draft=run.conclusion_draft,
        )
    log.append(Entry(row.epoch, row.seq, last, last.model_dump_json()))


def _asked(row: StoredRun) -> dict[str, Any]:
    return {name: getattr(row, name) for name in ASKED}


def _opening(row: StoredRun) -> Run:
    run = Run(**_asked(row), **json.loads(row.options), seats=SEATS.validate_json(row.seats))
    if run.protocol not in PROTOCOLS:
        raise ValueError(f"There is no protocol {run.protocol!r}.")
    return run


def _complete(run: Run) -> None:
    # Without their `turn.started` events, turns are in the order in which they finished.
    run.turns.sort(key=lambda turn: (len(turn.id), turn.id))
    fill_in(run)


@lru_cache(1024)
def _complain(run_id: str, what: str) -> None:
    """Cached, so that the log says it once and not at every read."""
    logger.error("Run %s is damaged: its stored %s cannot be read.", run_id, what)
