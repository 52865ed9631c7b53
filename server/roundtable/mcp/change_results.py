"""What the tools return of a change. Field docstrings become the output schemas' descriptions."""

from typing import Annotated, Literal

from roundtable.mcp.output import UNLESS_EMPTY, Output
from roundtable_schemas.changes import TaskProgress


class RevisionState(Output):
    id: str
    sha256: str
    size: str
    risk: str
    state: Literal["open", "passed", "sent_back", "vetoed", "unapproved"]
    """`passed` is by the checks and the reviews. Only the user's approval lands it."""
    why: str


class ChangeState(Output):
    base: str
    """The commit that the patch applies to, and whether its branch has moved on."""
    testing: str
    """How the checks are run, or that nothing is tested. Pass it on."""
    tasks: list[TaskProgress]
    revisions: list[RevisionState]
    """The latest of the whole change, or until there is one, of each task."""
    branch: str | None
    """Once the user has approved the patch, and it has become a commit."""


class CheckResult(Output):
    revision_id: str
    passed: bool
    outcome: str
    log: Annotated[str, UNLESS_EMPTY] = ""
    """Of one that failed. A long one has lost its middle."""


class ReviewResult(Output):
    revision_id: str
    turn_id: str
    """read_turn gives the review in full."""
    outcome: str


class Place(Output):
    at: str
    """path:line, numbered as in the file with the patch applied, unless it says otherwise."""
    lines: Annotated[list[str], UNLESS_EMPTY] = []


class PatchFinding(Output):
    revision_id: str
    seat: str
    severity: Literal["blocking", "major", "minor"]
    text: str
    places: list[Place]


class ChangeReport(ChangeState):
    checks: list[CheckResult]
    reviews: list[ReviewResult]
    findings: list[PatchFinding]
    """From the gravest."""
    users_note: str | None
    """What the user wrote with their last answer to a plan or a patch."""
    next_step: str
