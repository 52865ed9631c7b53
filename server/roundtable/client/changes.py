"""What the terminal and MCP both need to know of a change."""

from collections import Counter
from collections.abc import Sequence

from roundtable.client.protocol import Repository
from roundtable.provenance.revisions import final_revision
from roundtable_schemas.changes import Change, Revision
from roundtable_schemas.runs import Gate, Run

NO_HOSTED_REPOSITORY = (
    "The server offers you no git repository. That needs an operator's token, and a server that "
    "was started with `--project` and a repository's top folder."
)

_TURNED_DOWN = (
    "PATCH_REFUSED",
    "CHECK_NOT_PASSED",
    "REVIEW_BLOCKED",
    "CHANGE_VETOED",
    "TOO_FEW_APPROVALS",
)


def by_name(repositories: Sequence[Repository]) -> dict[str, Repository]:
    """Those that share a name go by their IDs."""
    uses = Counter(each.name for each in repositories)
    return {each.name if uses[each.name] == 1 else each.id: each for each in repositories}


def approval_gate(run: Run) -> Gate | None:
    """The gate of a plan or a patch, which only a person may answer."""
    return run.gate if run.gate and run.gate.kind in ("plan", "patch") else None


def is_turned_down(run: Run) -> bool:
    """Whether it failed on what the checks, the rules or the reviews made of a revision."""
    return run.error is not None and run.error.code in _TURNED_DOWN


def is_declined(run: Run) -> bool:
    """Whether the person ended it. Asking for changes ends a patch that was brought in."""
    if not (run.status == "completed" and run.change and run.steering):
        return False
    outcome = run.steering[-1].outcome
    return outcome == "reject" or (outcome == "modify" and run.change.patch_sha256 is not None)


def revisions_that_count(change: Change) -> list[Revision]:
    """The whole change's latest, or until there is one, each task's. A later one voids the rest."""
    if final := final_revision(change):
        return [final]
    latest = {task.revision_id for task in change.progress.tasks}
    return [revision for revision in change.revisions if revision.id in latest]
