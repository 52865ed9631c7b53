"""Sets a change out for an assistant: where it stands, what to mend, and what to do next."""

from collections.abc import Iterator, Sequence

from roundtable.client.changes import (
    approval_gate,
    is_declined,
    is_turned_down,
    revisions_that_count,
)
from roundtable.client.protocol import Client
from roundtable.exports import changes, code
from roundtable.mcp.change_results import (
    ChangeReport,
    ChangeState,
    CheckResult,
    PatchFinding,
    Place,
    ReviewResult,
    RevisionState,
)
from roundtable.mcp.output import Output, cut
from roundtable.provenance.conditions import checks_of, reviews_of, verdict_on
from roundtable_schemas.changes import Change, Finding, Revision
from roundtable_schemas.runs import Run

LOG_HEAD_CHARS = 2_000
LOG_TAIL_CHARS = 6_000
"""Test runners sum up at the end."""

_SEVERITIES = ("blocking", "major", "minor")


def state_of(run: Run) -> ChangeState | None:
    if (change := run.change) is None:
        return None
    return ChangeState(
        base=changes.base_line(change),
        testing=cut(_testing(change)),
        tasks=[
            task.model_copy(update={"caption": cut(task.caption)}) for task in change.progress.tasks
        ],
        revisions=[_revision(change, each) for each in revisions_that_count(change)],
        branch=change.commit.branch if change.commit and change.commit.applied else None,
    )


def entries(run: Run) -> Iterator[Output]:
    """The evidence, which may take several pages."""
    if (change := run.change) is None:
        return
    for revision in revisions_that_count(change):
        for check in checks_of(change, revision):
            yield CheckResult(
                revision_id=revision.id,
                passed=check.passed,
                outcome=changes.check_line(check),
                log="" if check.passed else _ends_of(check.log),
            )
        reviews = reviews_of(change, revision)
        for review in reviews:
            outcome = changes.review_line(run, review)
            yield ReviewResult(revision_id=revision.id, turn_id=review.turn_id, outcome=outcome)
        findings = (
            _finding(run, revision, review.seat, finding)
            for review in reviews
            for finding in review.findings
        )
        yield from sorted(findings, key=lambda each: _SEVERITIES.index(each.severity))


def report_of(run: Run, shown: Sequence[Output], next_step: str) -> ChangeReport | None:
    if (state := state_of(run)) is None:
        return None
    return ChangeReport(
        **dict(state),
        checks=[each for each in shown if isinstance(each, CheckResult)],
        reviews=[each for each in shown if isinstance(each, ReviewResult)],
        findings=[each for each in shown if isinstance(each, PatchFinding)],
        users_note=(run.steering[-1].note or None) if run.steering else None,
        next_step=next_step,
    )


def advice(client: Client, run: Run) -> str:
    """Empty while the change is at work, and for any other run."""
    if (change := run.change) is None or run.status in ("queued", "running"):
        return ""
    if gate := approval_gate(run):
        page = f"open {url}, or " if (url := client.page_of(run)) else ""
        return (
            f"The {gate.kind} waits for the user. Only they can approve it: no tool can, and you "
            f"must not answer for them. Ask them to {page}run this in a terminal of their own: "
            f"`{client.resume_command(run)}`. read_result gives the checks and findings so far, "
            "and stop_council withdraws the change."
        )
    if change.commit and change.commit.applied:
        return "The user approved it, and it is on `branch`. No file of the working tree changed."
    if change.commit:
        return (
            f"The run ended while it made {change.commit.branch}, which may exist. Tell the user."
        )
    if is_declined(run):
        if run.steering[-1].outcome == "reject":
            return "The user rejected it. Propose it again only if they ask you to."
        return "The user asks for changes: see `users_note` in read_result, and propose it again."
    if is_turned_down(run) and change.patch_sha256:
        return "Nothing was applied. Mend what was found, and give propose_patch the whole patch."
    return "Nothing was applied. Tell the user why."


def _testing(change: Change) -> str:
    if not change.policy.checks:
        return changes.NOTHING_TESTED
    return changes.wrapper_line(change) or "The policy's checks run in a sandbox, with no network."


def _revision(change: Change, revision: Revision) -> RevisionState:
    verdict = verdict_on(change, revision)
    return RevisionState(
        id=revision.id,
        sha256=revision.sha256,
        size=changes.size_line(revision.files),
        risk=cut(changes.risk_line(revision.risk)),
        state=verdict.state,
        why=cut(verdict.reason),
    )


def _finding(run: Run, revision: Revision, seat: str, finding: Finding) -> PatchFinding:
    cited = code.CitedCode(run)
    where = [*zip(changes.places(run, finding), changes.locations(run, finding), strict=True)]
    places = [
        Place(at=cut(at), lines=cited.quote(location) if number < code.MAX_QUOTED_PLACES else [])
        for number, (at, location) in enumerate(where[: code.MAX_PLACES])
    ]
    return PatchFinding(
        revision_id=revision.id,
        seat=seat,
        severity=finding.severity,
        text=cut(finding.text),
        places=places,
    )


def _ends_of(log: str) -> str:
    if len(log) <= LOG_HEAD_CHARS + LOG_TAIL_CHARS:
        return log
    return f"{log[:LOG_HEAD_CHARS]}\n… [cut]\n{log[-LOG_TAIL_CHARS:]}"
