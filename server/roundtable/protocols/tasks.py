"""Where each task of a change stands, and what it needs next."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from roundtable.protocols.steps import SERVER, Step, answer_at, finished_steps
from roundtable.provenance.conditions import Verdict, checks_of, patch_gate, reviews_of, verdict_on
from roundtable.provenance.revisions import ALL, tasks_of
from roundtable_schemas.changes import Change, Revision, Task
from roundtable_schemas.runs import Run
from roundtable_schemas.turns import Failure

STUDY, PLAN, WORK, REVIEW = range(4)
"""The rounds of a change's turns."""

_REMEDIES = {
    "CHANGE_VETOED": "Read the findings of the veto, and ask again with another goal or patch.",
    "TOO_FEW_APPROVALS": (
        "Download the patch and bring it in again, with more seats or with other models."
    ),
}
_MEND_IT = "Mend the patch, and bring it in again."
_ASK_AGAIN = "Ask again with a narrower goal or more revisions, or download the patch and mend it."


@dataclass(frozen=True)
class Position:
    state: Literal["waiting", "writing", "checking", "reviewing", "done"]
    caption: str
    steps: Sequence[Step] = ()
    failure: Failure | None = None
    """If the change ends here."""


def positions(run: Run, change: Change) -> dict[str, Position]:
    """By the task's ID, in the plan's order."""
    found: dict[str, Position] = {}
    for task in tasks_of(change):
        if unfinished := [id_ for id_ in task.waits_for if found[id_].state != "done"]:
            found[task.id] = Position("waiting", f"Waits for {', '.join(unfinished)}")
        else:
            found[task.id] = _position(run, change, task)
    return found


def change_of(run: Run) -> Change:
    assert run.change, "This is only for a run of the protocol `change`."
    return run.change


def task_of(change: Change, task_id: str) -> Task:
    return next(task for task in tasks_of(change) if task.id == task_id)


def revisions_of(change: Change, task: Task) -> list[Revision]:
    return [each for each in change.revisions if each.task_id == task.id]


def is_returned(run: Run, revision: Revision) -> bool:
    """Whether the person has asked for changes to it."""
    answer = answer_at(run, patch_gate(revision))
    return answer is not None and answer.outcome == "modify"


def _position(run: Run, change: Change, task: Task) -> Position:
    revisions = revisions_of(change, task)
    if not revisions and task.id == ALL:
        step = Step(key="combination", actor=SERVER, task=None, output="combination", subject=ALL)
        return Position("writing", "Combining the tasks", [step])
    if not revisions or (task.implementer and is_returned(run, revisions[-1])):
        return _writing(run, task, len(revisions) + 1)
    verdict = verdict_on(change, latest := revisions[-1])
    if verdict.state == "passed":
        return Position("done", verdict.reason)
    if verdict.state == "open":
        return _judging(change, latest)
    if verdict.state == "sent_back" and task.implementer and _tries(run, revisions) < run.rounds:
        return _writing(run, task, len(revisions) + 1)
    return _ended(task, latest, verdict)


def _tries(run: Run, revisions: Sequence[Revision]) -> int:
    """The person's wish for changes starts the count anew."""
    returned = (number for number, each in enumerate(revisions, 1) if is_returned(run, each))
    return len(revisions) - max(returned, default=0)


def _writing(run: Run, task: Task, number: int) -> Position:
    key, seat = f"work-{task.id}-{number}", task.implementer or ""
    if key in finished_steps(run):
        # A turn that completes is recorded together with its revision.
        error = next(turn.error for turn in run.turns if turn.step == key)
        message = f"Seat {seat} could not implement “{task.title}”."
        failure = Failure(
            code="IMPLEMENTER_FAILED",
            message=f"{message} {error.message}" if error else message,
            remedy=error.remedy if error else "Ask again.",
        )
        return Position("writing", message, failure=failure)
    step = Step(
        key=key,
        actor=seat,
        task="change_work",
        output="work",
        tools=True,
        round=WORK,
        subject=task.id,
    )
    return Position("writing", f"Seat {seat} is {'revising' if number > 1 else 'writing'}", [step])


def _judging(change: Change, revision: Revision) -> Position:
    done, commands = len(checks_of(change, revision)), change.policy.checks
    if done < len(commands):
        key = f"check-{revision.id}-{done + 1}"
        step = Step(key=key, actor=SERVER, task=None, output="check", subject=revision.task_id)
        return Position("checking", f"Check {done + 1} of {len(commands)} on {revision.id}", [step])
    reviewed = {review.seat for review in reviews_of(change, revision)}
    steps = [
        Step(
            key=f"review-{revision.id}-{seat}",
            actor=seat,
            task="change_review",
            output="review",
            tools=True,
            round=REVIEW,
            subject=revision.task_id,
        )
        for seat in change.reviewers
        if seat not in reviewed
    ]
    caption = f"{len(reviewed)} of {len(change.reviewers)} reviews of {revision.id} are in"
    return Position("reviewing", caption, steps)


def _ended(task: Task, revision: Revision, verdict: Verdict) -> Position:
    failure = Failure(
        code=verdict.code,
        message=f"Nothing was applied. {revision.id} (“{task.title}”): {verdict.reason}",
        remedy=_REMEDIES.get(verdict.code, _ASK_AGAIN if task.implementer else _MEND_IT),
    )
    if revision.faults:
        return Position("writing", verdict.reason, failure=failure)
    is_of_a_check = verdict.code == "CHECK_NOT_PASSED"
    return Position("checking" if is_of_a_check else "reviewing", verdict.reason, failure=failure)
