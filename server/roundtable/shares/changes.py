"""What the public gets of a change."""

from roundtable.shares.paths import hide_folders
from roundtable_schemas.changes import Change
from roundtable_schemas.runs import Run
from roundtable_schemas.turns import Failure

# These tell where a change ended. Other codes tell of the operator's key, credit or set-up.
_FAILURES = {
    "CHANGE_VETOED": "A reviewer vetoed the change.",
    "CHECK_NOT_PASSED": "A check failed.",
    "CHECKS_NOT_STARTED": "The checks could not be started.",
    "CONDITIONS_NOT_MET": "A condition no longer held when the change was to be applied.",
    "IMPLEMENTER_FAILED": "An implementer's call failed.",
    "PATCH_REFUSED": "The patch was refused before its checks.",
    "REVIEW_BLOCKED": "The reviewers asked for changes that were not made.",
    "TOO_FEW_APPROVALS": "The change had too few approving reviews.",
}
_VAGUER = dict.fromkeys(("SANDBOX_UNAVAILABLE", "TOOLCHAIN_REFUSED"), "CHECKS_NOT_STARTED")


def public_failure(failure: Failure) -> Failure | None:
    """None unless it is one of the ways in which a change ends."""
    code = _VAGUER.get(failure.code, failure.code)
    return Failure(code=code, message=_FAILURES[code], remedy="") if code in _FAILURES else None


def withhold_change(public: Run, run: Run, *, include_files: bool) -> None:
    """`public` is a copy of `run`. Without files, each `diff` and `log` in it becomes empty."""
    if not (public.change and run.change):
        return
    if not include_files:
        for file in (file for each in public.change.revisions for file in each.files):
            file.diff = ""
        for check in public.change.checks:
            check.log = ""
    _hide_folders(public, public.change, run)


def _hide_folders(public: Run, change: Change, run: Run) -> None:
    """Plans and diffs stay as they are, since their hashes name them."""
    assert run.change
    policy = run.change.policy

    def hidden(text: str) -> str:
        return hide_folders(text, policy)

    for name in ("checks", "toolchain", "wrapper"):
        setattr(change.policy, name, [*map(hidden, getattr(policy, name))])
    for check in change.checks:
        check.command, check.log = hidden(check.command), hidden(check.log)
    for revision in change.revisions:
        revision.faults = [*map(hidden, revision.faults)]
    for task in change.progress.tasks:
        task.caption = hidden(task.caption)
    for state in change.progress.revisions:
        state.caption = hidden(state.caption)
    for use in (use for turn in public.turns for use in turn.searches if use.withheld):
        use.query = hidden(use.query)
    attached = set(run.source_numbers.files.values())
    for log in (each for each in public.sources if each.kind == "file" and each.id not in attached):
        log.title = hidden(log.title)
        for line in log.passages:
            line.text = hidden(line.text)
