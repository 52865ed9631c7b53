"""A change to a repository: its plan, and each revision with the evidence about it."""

from datetime import datetime
from typing import Literal

from roundtable_schemas.base import Contract

RiskLevel = Literal["low", "medium", "high"]


class Approvals(Contract):
    """How many approving reviews a revision needs, by its risk."""

    low: int = 1
    medium: int = 1
    high: int = 2


class Policy(Contract):
    """What `.roundtable/policy.toml` says in the base commit."""

    sha256: str | None = None
    """Of the file. Null if the base commit has none."""
    checks: list[str] = []
    """Shell commands. With none, nothing is tested."""
    approvals: Approvals = Approvals()
    toolchain: list[str] = []
    """The paths that checks can read besides the system's, as the policy writes them."""
    wrapper: list[str] = []
    """The command that confines the checks in place of our sandbox, if the policy names one."""


class Task(Contract):
    id: str
    """`K1`, `K2`, … in the plan's order. The tasks taken together are `all`."""
    title: str
    instructions: str = ""
    paths: list[str]
    """What it locks and may edit, relative to the repository. Each covers all that is under it."""
    waits_for: list[str] = []
    """Earlier tasks. It starts from their work."""
    done_when: str = ""
    implementer: str | None
    """A seat's label. Null for a patch that was written elsewhere."""


class Plan(Contract):
    sha256: str
    """Of `summary` and `tasks`, as canonical JSON."""
    turn_id: str | None
    """Null for a patch that was written elsewhere, whose plan is its one task."""
    summary: str
    tasks: list[Task]


class Lock(Contract):
    """A task's hold on one path."""

    path: str
    run_id: str
    chat_id: str
    task_id: str
    expires_at: datetime
    """Unless it is renewed."""


class LockList(Contract):
    items: list[Lock]


class TaskLocks(Contract):
    task_id: str
    state: Literal["waiting", "held", "released"]
    blocked_by: list[Lock] = []
    """While it waits: the other tasks' locks that overlap its paths."""


class FilePatch(Contract):
    path: str
    status: Literal["added", "changed", "deleted"]
    old_mode: str | None
    new_mode: str | None
    """Git's: `100644` for a file, `100755` if it is executable, `120000` for a link."""
    binary: bool
    """Whether `diff` holds bytes, as it does for all that is not UTF-8 text."""
    added_lines: int
    removed_lines: int
    diff: str
    """Git's diff from the base commit, from its `diff --git` line on."""


class RiskReason(Contract):
    code: str
    """Such as `dependencies`, `ci`, `policy` or `size`. More may be added."""
    level: RiskLevel
    message: str
    paths: list[str] = []


class Risk(Contract):
    level: RiskLevel
    reasons: list[RiskReason] = []
    """From the gravest. Empty where no rule applies, and the risk is low."""


class Revision(Contract):
    """One version of a task's patch. It includes the work of the tasks that it waits for."""

    id: str
    """`R1`, `R2`, … through the run."""
    task_id: str
    sha256: str
    """Of the base commit's ID, a newline, and each file's `diff` in turn."""
    turn_id: str | None
    """The implementer's turn. Null for a combination of tasks, or a patch written elsewhere."""
    files: list[FilePatch]
    """In path order."""
    risk: Risk
    faults: list[str] = []
    """Why it was sent back unchecked, such as an edit outside the task's locks."""


class Check(Contract):
    """One of the policy's commands, run on one revision."""

    revision_id: str
    sha256: str
    """The revision's."""
    command: str
    passed: bool
    exit_code: int | None
    """Null if it was ended at a limit."""
    limit: str | None = None
    """Which ended it: `time`, `memory`, `output`, `processes` or `disk`. More may be added."""
    duration_ms: int
    log: str
    """What it wrote, or the beginning and the end of that."""


class Finding(Contract):
    severity: Literal["blocking", "major", "minor"]
    cites: list[str]
    """Lines of code or of a log, such as `S3.12`. Their text is in the run's `sources`."""
    text: str


class Review(Contract):
    revision_id: str
    sha256: str
    """The revision's."""
    seat: str
    turn_id: str
    verdict: Literal["approve", "request_changes", "veto"] | None
    """Null if the call failed, or its reply could not be read and held no objection."""
    findings: list[Finding] = []
    unread: list[str] = []
    """The changed files whose whole diff the seat had no room for."""


class Commit(Contract):
    revision_id: str
    sha256: str
    """The revision's."""
    id: str
    tree: str
    branch: str
    applied: bool
    """It is recorded before its branch is made, and again with true after."""


class TaskProgress(Contract):
    task_id: str
    state: Literal["pending", "waiting", "writing", "checking", "reviewing", "done", "stopped"]
    """`waiting` is for other tasks or for locks. `stopped` is a task that the run ended before."""
    caption: str
    """The same in words, such as "Waits for K1"."""
    revision_id: str | None = None
    """Its latest."""


class RevisionProgress(Contract):
    revision_id: str
    state: Literal["open", "passed", "sent_back", "vetoed", "unapproved"]
    """`unapproved` has too few approving reviews, and nothing to mend."""
    caption: str
    """Why, such as "The check `pytest` failed."."""
    approvals: int
    approvals_needed: int


class Progress(Contract):
    """Worked out from the rest of the change, so that no client derives it."""

    tasks: list[TaskProgress] = []
    """Those of the latest plan, and `all` where it has several."""
    revisions: list[RevisionProgress] = []
    final_revision_id: str | None = None
    """The latest revision of the whole change: the one that is approved, applied and exported."""


class Change(Contract):
    base: str
    """The ID of the commit that every revision starts from."""
    base_branch: str | None
    """Null for a detached HEAD."""
    base_moved_to: str | None = None
    """Where that branch, or HEAD, was last seen, if that is no longer at `base`."""
    policy: Policy
    implementers: list[str]
    """Seats' labels. Only they write."""
    reviewers: list[str]
    """The other seats."""
    patch_sha256: str | None = None
    """Of the request's `patch`, where one was brought in."""
    plans: list[Plan] = []
    """The last one counts."""
    locks: list[TaskLocks] = []
    revisions: list[Revision] = []
    checks: list[Check] = []
    reviews: list[Review] = []
    commit: Commit | None = None
    progress: Progress = Progress()
