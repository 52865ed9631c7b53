"""What happens in a run. Folding the events over a run gives its present state."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from roundtable_schemas.asides import Inquiry, Judgement, Quote
from roundtable_schemas.base import Contract
from roundtable_schemas.briefs import Brief
from roundtable_schemas.changes import Check, Commit, Plan, Progress, Review, Revision, TaskLocks
from roundtable_schemas.runs import CallRecord, Gate, Notice, Stage, Steering, Usage
from roundtable_schemas.sources import CitedSource, SourceNumbers
from roundtable_schemas.turns import Failure, Search, Turn


class RunQueued(Contract):
    """Sets the status to `queued`, and `queue_position`, which the other `run.` events clear."""

    type: Literal["run.queued"] = "run.queued"
    position: int


class RunStarted(Contract):
    """Sets the status to `running`."""

    type: Literal["run.started"] = "run.started"


class RunResumed(Contract):
    """Sets the status to `running`, and clears `error`, `finished_at` and `retryable`.

    If the run was `retryable`, this is a retry, and `retries` goes up by one.
    """

    type: Literal["run.resumed"] = "run.resumed"


class RunWaiting(Contract):
    """Sets `gate`, and the status to `waiting`. Nothing follows until a Continue or a Stop."""

    type: Literal["run.waiting"] = "run.waiting"
    after_round: int
    gate: Gate | None = None


class RunContinued(Contract):
    """Sets the status to `running`, appends to `steering`, and clears `gate`."""

    type: Literal["run.continued"] = "run.continued"
    steering: Steering


class StagesChanged(Contract):
    """Replaces `stages`."""

    type: Literal["stages.changed"] = "stages.changed"
    stages: list[Stage]


class SourcesNumbered(Contract):
    """Sets `source_numbers`."""

    type: Literal["sources.numbered"] = "sources.numbered"
    numbers: SourceNumbers


class SourcesCited(Contract):
    """Adds these to `sources`, or their passages to a source that is there. Both stay in ID order.

    It comes before the turn or the result that cites them.
    """

    type: Literal["sources.cited"] = "sources.cited"
    sources: list[CitedSource]


class TurnStarted(Contract):
    """Adds the turn, or replaces it with one that has no text: streamed text can be taken back."""

    type: Literal["turn.started"] = "turn.started"
    turn_id: str
    turn: Turn


class TurnDelta(Contract):
    """Appends to a turn's `text`."""

    type: Literal["turn.delta"] = "turn.delta"
    turn_id: str
    text: str


class TurnReasoning(Contract):
    """Appends to a turn's `reasoning`."""

    type: Literal["turn.reasoning"] = "turn.reasoning"
    turn_id: str
    text: str


class TurnSearch(Contract):
    """Sets the turn's `searches[index]`: once when the search begins, and once when it ends."""

    type: Literal["turn.search"] = "turn.search"
    turn_id: str
    index: int
    search: Search


class TurnFinished(Contract):
    """Replaces the whole turn."""

    type: Literal["turn.finished"] = "turn.finished"
    turn_id: str
    turn: Turn


class InquiryFinished(Contract):
    """Appends to `inquiries`."""

    type: Literal["inquiry.finished"] = "inquiry.finished"
    inquiry: Inquiry


class RoundJudged(Contract):
    """Appends to `judgements`."""

    type: Literal["round.judged"] = "round.judged"
    judgement: Judgement


class StepsSkipped(Contract):
    """Appends `keys` to `skipped`."""

    type: Literal["steps.skipped"] = "steps.skipped"
    keys: list[str]


class PlanProposed(Contract):
    """Appends to the change's `plans`."""

    type: Literal["change.planned"] = "change.planned"
    plan: Plan


class LocksChanged(Contract):
    """Removes the task's entry from the change's `locks`, and appends this one."""

    type: Literal["change.locks"] = "change.locks"
    locks: TaskLocks


class RevisionMade(Contract):
    """Appends to the change's `revisions`."""

    type: Literal["change.revised"] = "change.revised"
    revision: Revision


class CheckFinished(Contract):
    """Appends to the change's `checks`."""

    type: Literal["change.checked"] = "change.checked"
    check: Check


class ReviewFinished(Contract):
    """Appends to the change's `reviews`."""

    type: Literal["change.reviewed"] = "change.reviewed"
    review: Review


class BaseMoved(Contract):
    """Sets the change's `base_moved_to`."""

    type: Literal["change.base_moved"] = "change.base_moved"
    base_moved_to: str | None


class CommitChanged(Contract):
    """Sets the change's `commit`."""

    type: Literal["change.commit"] = "change.commit"
    commit: Commit | None


class ProgressChanged(Contract):
    """Replaces the change's `progress`."""

    type: Literal["change.progress"] = "change.progress"
    progress: Progress


class CallFinished(Contract):
    """Appends to `calls` and replaces `usage`."""

    type: Literal["call.finished"] = "call.finished"
    call: CallRecord
    usage: Usage


class NoticeAdded(Contract):
    """Appends to `notices`."""

    type: Literal["notice"] = "notice"
    notice: Notice


class ResultStarted(Contract):
    """Sets `organizer`, and clears `checker` and `conclusion_draft`."""

    type: Literal["result.started"] = "result.started"
    organizer: str


class ResultDelta(Contract):
    """Appends to `conclusion_draft`. A brief never streams."""

    type: Literal["result.delta"] = "result.delta"
    text: str


class CheckStarted(Contract):
    """Sets `checker`."""

    type: Literal["check.started"] = "check.started"
    checker: str


class ResultFinished(Contract):
    """Sets the run's fields of the same names, and clears `conclusion_draft`."""

    type: Literal["result.finished"] = "result.finished"
    conclusion: str | None = None
    brief: Brief | None = None
    result_sha256: str | None = None
    result_turn: str | None = None
    open_objections: list[Quote] = []


class RunFinished(Contract):
    """Sets the run's fields of the same names, and clears `gate`. Only a retry can follow."""

    type: Literal["run.finished"] = "run.finished"
    status: Literal["completed", "stopped", "failed"]
    finished_at: datetime
    error: Failure | None = None
    retryable: bool = False
    conclusion_draft: str = ""


Delta = TurnDelta | TurnReasoning | ResultDelta
ChangeEvent = (
    PlanProposed
    | LocksChanged
    | RevisionMade
    | CheckFinished
    | ReviewFinished
    | BaseMoved
    | CommitChanged
    | ProgressChanged
)
Event = Annotated[
    RunQueued
    | RunStarted
    | RunResumed
    | RunWaiting
    | RunContinued
    | StagesChanged
    | SourcesNumbered
    | SourcesCited
    | TurnStarted
    | TurnDelta
    | TurnReasoning
    | TurnSearch
    | TurnFinished
    | InquiryFinished
    | RoundJudged
    | StepsSkipped
    | ChangeEvent
    | CallFinished
    | NoticeAdded
    | ResultStarted
    | ResultDelta
    | CheckStarted
    | ResultFinished
    | RunFinished,
    Field(discriminator="type"),
]
"""`type` repeats the SSE event name. The one other SSE event, `snapshot`, holds a bare run."""

EVENT: TypeAdapter[Event] = TypeAdapter(Event, config={"defer_build": True})
