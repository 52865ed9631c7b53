"""The conclusion of a change that has not failed. No model writes it."""

from roundtable.changes.replies import code
from roundtable.council.agenda import Record
from roundtable.protocols.tasks import PLAN, change_of
from roundtable.provenance.conditions import approvals_of
from roundtable.provenance.revisions import final_revision
from roundtable.provenance.signing import result_hash
from roundtable_schemas.changes import Change, Commit
from roundtable_schemas.events import ResultFinished
from roundtable_schemas.runs import Run


def close(record: Record) -> None:
    conclusion = _conclusion(record.run)
    record.emit(ResultFinished(conclusion=conclusion, result_sha256=result_hash(conclusion)))


def _conclusion(run: Run) -> str:
    change = change_of(run)
    if change.commit:
        return _applied(change, change.commit)
    if not (plan := change.plans[-1]).tasks:
        return f"Nothing was changed: the council planned no task.\n\n{plan.summary}"
    answer = run.steering[-1]
    did = "rejected" if answer.outcome == "reject" else "asked its author for changes to"
    what = "plan" if answer.after_round == PLAN else "patch"
    return f"Nothing was changed: the person {did} the {what}.\n\n{answer.note}".rstrip()


def _applied(change: Change, commit: Commit) -> str:
    revision = final_revision(change)
    assert revision, "A commit is made of a revision."
    checks, approvals = len(change.policy.checks), approvals_of(change, revision)
    tested = f"It passed {checks} check{'s' * (checks > 1)}." if checks else "Nothing was tested."
    lines = [
        f"The change is the commit {code(commit.id[:12])} on the new branch {code(commit.branch)}.",
        f"{tested} Its risk is {revision.risk.level}, and it has {approvals} approving "
        f"review{'s' * (approvals > 1)}.",
    ]
    if change.base_moved_to:
        lines.append(
            f"{code(change.base_branch or 'HEAD')} has moved on from {code(change.base[:12])}, "
            "which the commit is based on. Test again after you merge it."
        )
    return "\n\n".join(lines)
