"""What became of a change, in a sentence or two."""

from roundtable.exports import wording
from roundtable.provenance.conditions import verdict_on
from roundtable.provenance.revisions import final_revision, latest_revision, tasks_of
from roundtable.shares.changes import public_failure
from roundtable_schemas.changes import Change
from roundtable_schemas.runs import ACTIVE_STATUSES, Run

_FAILED = "The run failed, and not on a check or a review. The run's page says why."


def outcome(run: Run, change: Change) -> tuple[str, str]:
    """A headline, and the rest."""
    if (commit := change.commit) and commit.applied:
        branch = wording.one_line(commit.branch)
        return "Applied.", f"{commit.revision_id} is the commit {commit.id} on the branch {branch}."
    if run.status in ACTIVE_STATUSES:
        return "Not applied yet.", f"{_under_way(run, change)} when this file was made."
    if commit:
        branch = wording.one_line(commit.branch)
        return "Not known to be applied.", f"The run ended while it made the branch {branch}."
    return "Not applied.", _why_not(run, change)


def _under_way(run: Run, change: Change) -> str:
    if run.gate and run.gate.kind == "plan":
        return "The plan was waiting for the person's answer"
    if run.gate and (final := final_revision(change)):
        return f"{final.id} was waiting for the person's approval"
    return "The run had not begun" if run.status == "queued" else "The council was still at work"


def _why_not(run: Run, change: Change) -> str:
    if run.status == "stopped":
        return "The run was stopped."
    last = run.steering[-1] if run.steering else None
    if last and last.outcome == "reject":
        return f"The person rejected the {last.gate.partition('-')[0]}."
    if run.status == "completed":
        if last and last.outcome == "modify" and change.patch_sha256:
            return "The person asked for changes to a patch that was written elsewhere."
        return (
            "The plan had no task." if not tasks_of(change) else "The run ended without a commit."
        )
    latest = filter(None, (latest_revision(change, task.id) for task in tasks_of(change)))
    verdicts = ((each.id, verdict_on(change, each)) for each in latest)
    code = run.error.code if run.error else None
    reasons = [f"{id_}: {verdict.reason}" for id_, verdict in verdicts if verdict.code == code]
    # The error's own words may quote a provider or name a setting, and this file is for others.
    failure = run.error and public_failure(run.error)
    return wording.one_line(" ".join(reasons)) or (failure.message if failure else _FAILED)
