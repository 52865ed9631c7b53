"""How a change has ended, or what it waits for: the result of `change`, and its exit code."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from rich.text import Text

from roundtable.cli import exits
from roundtable.cli.change_views import (
    base_lines,
    gate_lines,
    heading,
    line,
    quoted,
    revision_lines,
)
from roundtable.cli.projects import from_here
from roundtable.cli.report import usage_line
from roundtable.cli.terminal import visible
from roundtable.client.changes import (
    approval_gate,
    is_declined,
    is_turned_down,
    revisions_that_count,
)
from roundtable.exports import changes
from roundtable.provenance.conditions import verdict_on
from roundtable_schemas.changes import Change, Commit
from roundtable_schemas.runs import ACTIVE_STATUSES, Run


def exit_code(run: Run) -> int:
    if run.change and run.change.commit and run.change.commit.applied:
        return exits.OK
    if approval_gate(run):
        return exits.WAITING
    if is_declined(run):
        return exits.DECLINED
    return exits.FINDINGS if is_turned_down(run) else exits.FAILED


def report_lines(run: Run, folder: Path | None) -> Iterator[Text]:
    """`folder` is the repository, unless that is a server's."""
    change = run.change
    assert change
    if gate := approval_gate(run):
        yield from gate_lines(run, gate)
    elif change.commit and change.commit.applied:
        yield from _applied(run, change, change.commit, folder)
    else:
        yield from _not_applied(run, change)
    yield line(usage_line(run), "dim")


def _applied(run: Run, change: Change, commit: Commit, folder: Path | None) -> Iterator[Text]:
    yield from heading(f"Committed {changes.short(commit.id)} to the new branch {commit.branch}")
    yield from base_lines(run, change)
    if not change.policy.checks:
        yield line(changes.NOTHING_TESTED, "yellow")
    if folder is None:
        yield line("The branch is in the server's repository. Run these there.")
    here = from_here(folder) if folder else Path()
    git = ["git", *(["-C", str(here)] if here != Path() else [])]
    yield visible(f"  To look at it: {shlex.join([*git, 'show', commit.branch])}")
    yield visible(f"  To take it in: {shlex.join([*git, 'merge', commit.branch])}")


def _not_applied(run: Run, change: Change) -> Iterator[Text]:
    if run.status == "failed":
        for revision in revisions_that_count(change):
            if verdict_on(change, revision).state not in ("open", "passed"):
                yield from revision_lines(run, change, revision)
    if run.status in ACTIVE_STATUSES:
        yield from heading("The change had not ended when last seen")
        return
    if change.commit:
        yield from heading(f"The run ended while it made {change.commit.branch}, which may exist")
    else:
        yield from heading("No branch was made")
    if run.error:
        yield line(f"{run.error.message} {run.error.remedy}", "red")
    elif run.status == "stopped":
        yield line("The run was stopped.", "red")
    elif is_declined(run):
        answer = run.steering[-1]
        yield line("You rejected it." if answer.outcome == "reject" else "You asked for changes:")
        yield from quoted(answer.note)
    else:
        yield from quoted(run.conclusion or "")
    yield from (line(f"! {notice.message}", "yellow") for notice in run.notices)
