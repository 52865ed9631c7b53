"""Ties a new change to its repository: the base commit, its policy, and any patch brought in."""

from pathlib import Path

from roundtable.changes.policy import POLICY_PATH
from roundtable.changes.repository import Repository
from roundtable.changes.trees import Trees
from roundtable.errors import InvalidRequest
from roundtable.protocols.change_progress import progress_of
from roundtable.protocols.tasks import change_of
from roundtable.provenance.conditions import approvals_needed
from roundtable.provenance.revisions import plan_hash
from roundtable.storage.snapshots import TakenSnapshot
from roundtable_schemas.changes import Change, Plan, Revision, Task
from roundtable_schemas.problems import FieldError
from roundtable_schemas.runs import Notice, Run


def begin(
    run: Run, patch: str | None, folder: Path, project_id: str, data_dir: Path
) -> TakenSnapshot:
    """Fills in `run.change`, and gives the snapshot of the base. It blocks."""
    head, change = Repository(folder).head(), change_of(run)
    trees = Trees(folder, head.commit, data_dir)
    change.base, change.base_branch = head.commit, head.branch
    change.policy = trees.policy().summary()
    needed, what = change.policy.approvals.low, "any change"
    if patch is not None:
        revision = trees.brought_in(patch).as_revision(1, "K1")
        change.plans, change.revisions = [_plan_of(revision)], [revision]
        needed, what = approvals_needed(change, revision), f"{revision.risk.level} risk"
    if len(change.reviewers) < needed:
        message = f"{_too_few(change)} The policy needs {needed} for {what}. Add seats."
        raise InvalidRequest(FieldError(field="models", message=message), code="TOO_FEW_REVIEWERS")
    if patch is None and len(change.reviewers) < (needed := change.policy.approvals.high):
        message = f"{_too_few(change)} A patch of high risk needs {needed}, and would not land."
        run.notices.append(Notice(code="FEW_REVIEWERS", message=message))
    writing = {seat.model for seat in run.seats if seat.label in change.implementers}
    if both := sorted(writing & {s.model for s in run.seats if s.label in change.reviewers}):
        message = f"{both[0]} implements in one seat and reviews in another, with the same habits."
        run.notices.append(Notice(code="SAME_MODEL_REVIEWS", message=message))
    if head.is_dirty:
        run.notices.append(_uncommitted(change, folder))
    change.progress = progress_of(run, change)
    return trees.snapshot([], project_id)


def _plan_of(revision: Revision) -> Plan:
    paths = [file.path for file in revision.files]
    tasks = [Task(id=revision.task_id, title="The patch", paths=paths, implementer=None)]
    return Plan(sha256=plan_hash("", tasks), turn_id=None, summary="", tasks=tasks)


def _too_few(change: Change) -> str:
    count = len(change.reviewers)
    return f"This council can give {count} approving review{'s' * (count > 1)}."


def _uncommitted(change: Change, folder: Path) -> Notice:
    message = (
        f"The change starts from the last commit, {change.base[:12]}. "
        "What is not committed is no part of it, and no seat sees it."
    )
    if change.policy.sha256 is None and (folder / POLICY_PATH).is_file():
        message += f" That goes for {POLICY_PATH} too: commit it, or nothing is tested."
    return Notice(code="UNCOMMITTED_WORK", message=message)
