"""The last events of a run, worked out from its log."""

from typing import Literal, NamedTuple

from roundtable.protocols.registry import PROTOCOLS
from roundtable.protocols.steps import Done, has_result
from roundtable.storage.columns import now
from roundtable.storage.log import RunLog
from roundtable.storage.restoring import DAMAGED, stopped
from roundtable_schemas import events, limits
from roundtable_schemas.turns import Failure

_NO_RETRY_LEFT = "The turns are kept, but no more tries are left. Ask the question again."


class Draft(NamedTuple):
    """A conclusion that broke off."""

    text: str
    organizer: str


def last_events(
    log: RunLog, failure: Failure | None, *, stop_asked: bool, cut_short: bool
) -> tuple[list[events.Event], events.RunFinished]:
    """The events that close what is still open, and the one that ends the run."""
    run = log.run
    if log.damaged:
        draft_so_far = run.conclusion_draft
        return [], events.RunFinished(
            status="failed", finished_at=now(), error=DAMAGED, conclusion_draft=draft_so_far
        )
    closing: list[events.Event] = [
        events.TurnFinished(turn_id=turn.id, turn=stopped(turn))
        for turn in run.turns
        if turn.status == "streaming"
    ]
    # A brief outlives a Stop during its support check.
    was_stopped = stop_asked and (cut_short or not has_result(run))
    status: Literal["completed", "stopped", "failed"] = (
        "stopped" if was_stopped else "completed" if has_result(run) else "failed"
    )

    retried = run.model_copy(update={"retries": run.retries + 1})
    retryable = not isinstance(PROTOCOLS[run.protocol].next(retried), Done)
    if retryable and run.retries >= limits.MAX_RETRIES:
        retryable = False
        failure = failure and failure.model_copy(update={"remedy": _NO_RETRY_LEFT})

    draft = None if has_result(run) else _longest_draft(log)
    if draft and draft.organizer != run.organizer:
        # Readers show the draft under the run's `organizer`, which only this event sets.
        closing.append(events.ResultStarted(organizer=draft.organizer))
    return closing, events.RunFinished(
        status=status,
        finished_at=now(),
        error=failure if status == "failed" else None,
        retryable=retryable,
        conclusion_draft=draft.text if draft else "",
    )


def _longest_draft(log: RunLog) -> Draft | None:
    """The longest of all organizers and retries. A shorter, later try must not replace it."""
    drafts: list[tuple[list[str], str]] = []
    writing = None
    for event in (entry.event for entry in log.entries):
        match event:
            case events.ResultStarted():
                if event.organizer == writing:
                    # It takes back what it has shown, which proved to be its reasoning.
                    drafts.pop()
                drafts.append(([], writing := event.organizer))
            case events.ResultDelta() if drafts:
                drafts[-1][0].append(event.text)
            case events.RunFinished() if drafts:
                # The store drops a draft's deltas once this event holds its text.
                drafts[-1][0][:] = [event.conclusion_draft]
            case events.RunResumed():
                writing = None
    newest_first = (Draft("".join(pieces), organizer) for pieces, organizer in reversed(drafts))
    return max((d for d in newest_first if d.text), key=lambda d: len(d.text), default=None)
