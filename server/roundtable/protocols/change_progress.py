"""How far a change has come: its stages, its tasks and its revisions."""

from collections.abc import Iterator, Mapping

from roundtable.protocols.change import Changing, planning
from roundtable.protocols.steps import PRESENT, Done
from roundtable.protocols.tasks import PLAN, REVIEW, STUDY, WORK, Position, is_returned, positions
from roundtable.provenance.conditions import approvals_needed, approvals_of, reviews_of, verdict_on
from roundtable.provenance.revisions import final_revision, latest_revision
from roundtable_schemas.changes import (
    Change,
    Progress,
    Revision,
    RevisionProgress,
    TaskLocks,
    TaskProgress,
)
from roundtable_schemas.events import LocksChanged, ProgressChanged
from roundtable_schemas.runs import ACTIVE_STATUSES, Gate, Run, Stage, StageState

_OF_TASKS = {"writing": f"round-{WORK}", "checking": "checks", "reviewing": f"round-{REVIEW}"}


def progress_changes(run: Run, change: Change) -> Iterator[LocksChanged | ProgressChanged]:
    """The events that bring what clients are shown up to date."""
    for locks in change.locks:
        # A process that was killed could not say so itself.
        if locks.state != "released" and run.status not in ("queued", "running"):
            yield LocksChanged(locks=TaskLocks(task_id=locks.task_id, state="released"))
    if (progress := progress_of(run, change)) != change.progress:
        yield ProgressChanged(progress=progress)


def progress_of(run: Run, change: Change) -> Progress:
    final = final_revision(change)
    return Progress(
        tasks=[_of_task(run, change, *each) for each in positions(run, change).items()],
        revisions=[_of_revision(run, change, each) for each in change.revisions],
        final_revision_id=final.id if final else None,
    )


def change_stages(run: Run, change: Change) -> list[Stage]:
    protocol, current = Changing(), _current(run, change)
    rounds = protocol.bounds(run).rounds

    def state(key: str, has_begun: bool) -> StageState:
        if key in current:
            return PRESENT[run.status]
        is_ahead = run.status in ACTIVE_STATUSES and (key != "checks" or change.policy.checks)
        return "done" if has_begun else "pending" if is_ahead else "skipped"

    def of_round(number: int) -> Stage:
        key, has_begun = f"round-{number}", any(turn.round == number for turn in run.turns)
        # Pydantic ignores the fields of a round that a stage does not have.
        return Stage(key=key, round=number, state=state(key, has_begun), **vars(rounds[number]))

    def named(key: str, caption: str, has_begun: bool) -> Stage:
        names = dict.fromkeys(("name", "title", "label"), key.title())
        return Stage(key=key, caption=caption, state=state(key, has_begun), **names)

    stages = [
        *map(of_round, () if change.patch_sha256 else (STUDY, PLAN, WORK)),
        named("checks", "The policy's checks", bool(change.checks)),
        of_round(REVIEW),
        named("approval", "Your approval", any(e.after_round == REVIEW for e in run.steering)),
        named("apply", "The commit", bool(change.commit and change.commit.applied)),
    ]
    *_, review, approval, _ = stages
    final = final_revision(change)
    if review.state == "done" and final and not all(e.verdict for e in reviews_of(change, final)):
        review.state = "incomplete"
    if approval.state == "done" and run.steering[-1].outcome != "accept":
        approval.state = "pending" if run.status in ACTIVE_STATUSES else "stopped"
    return stages


def _current(run: Run, change: Change) -> set[str]:
    """The keys of the stages that are under way, or were when the run ended."""
    coming = Changing().next(run)
    if isinstance(coming, Gate):
        return {f"round-{PLAN}" if coming.kind == "plan" else "approval"}
    if not isinstance(coming, Done) and coming[0].output in ("commit", "closing"):
        return {"apply"} if coming[0].output == "commit" else set()
    if run.conclusion is not None:
        return set()
    if planning(run, change):
        return {f"round-{PLAN if isinstance(coming, Done) else coming[0].round}"}
    return _of_tasks(positions(run, change))


def _of_tasks(standing: Mapping[str, Position]) -> set[str]:
    failed = [each for each in standing.values() if each.failure]
    return {
        _OF_TASKS[each.state] for each in failed or standing.values() if each.state in _OF_TASKS
    }


def _of_task(run: Run, change: Change, task_id: str, position: Position) -> TaskProgress:
    latest = latest_revision(change, task_id)
    progress = TaskProgress(
        task_id=task_id,
        state=position.state,
        caption=position.caption,
        revision_id=latest.id if latest else None,
    )
    if position.state == "done":
        return progress
    locks = next((each for each in change.locks if each.task_id == task_id), None)
    if run.status not in ACTIVE_STATUSES:
        progress.state = "stopped"
        progress.caption = position.caption if position.failure else "The run ended first"
    elif planning(run, change):
        progress.state, progress.caption = "pending", "Not begun"
    elif locks and locks.state == "waiting":
        paths = ", ".join(dict.fromkeys(lock.path for lock in locks.blocked_by))
        progress.state, progress.caption = "waiting", f"Waits for another change's lock on {paths}"
    return progress


def _of_revision(run: Run, change: Change, revision: Revision) -> RevisionProgress:
    verdict = verdict_on(change, revision)
    if is_returned(run, revision):
        verdict = verdict._replace(state="sent_back", reason="The person asked for changes.")
    return RevisionProgress(
        revision_id=revision.id,
        state=verdict.state,
        caption=verdict.reason,
        approvals=approvals_of(change, revision),
        approvals_needed=approvals_needed(change, revision),
    )
