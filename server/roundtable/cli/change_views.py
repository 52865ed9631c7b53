"""A plan, and a patch with the evidence about it, as lines for a terminal."""

from collections.abc import Iterator

from rich.text import Text

from roundtable.cli.terminal import printable, visible
from roundtable.exports import changes, wording
from roundtable.provenance.conditions import checks_of, reviews_of, verdict_on
from roundtable_schemas.changes import Change, Check, FilePatch, Review, Revision, Task
from roundtable_schemas.runs import Gate, Run

MAX_LOG_LINES = 40
"""From the end of a failed check's log."""
LOG_LINE_CHARS = 500
GOAL_CHARS = 1_000

_SIGNS = {"+": "green", "-": "red", "@": "cyan"}
_RISKS = {"low": "", "medium": "yellow", "high": "bold red"}
_SEVERITIES = {"blocking": "red", "major": "yellow", "minor": ""}


def line(text: str = "", style: str = "", indent: int = 0) -> Text:
    return Text(" " * indent + wording.one_line(printable(text)), style)


def heading(title: str) -> Iterator[Text]:
    yield line()
    yield line(title, "bold")


def quoted(text: str, indent: int = 2) -> Iterator[Text]:
    """Behind a bar, so that none of its lines can pass for one of ours."""
    for each in text.strip().splitlines():
        yield Text(f"{' ' * indent}│ ") + visible(each)


def gate_lines(run: Run, gate: Gate) -> Iterator[Text]:
    """Of the very plan or revision whose hash the answer will carry."""
    change = run.change
    assert change
    yield from heading("Goal")
    yield from quoted(wording.opening(run.question, GOAL_CHARS))
    if gate.kind == "plan":
        plan = next(each for each in reversed(change.plans) if each.sha256 == gate.sha256)
        yield from heading(f"Plan {changes.short(plan.sha256)}")
        yield from quoted(plan.summary)
        for task in plan.tasks:
            yield from _task(run, task)
        yield line()
        yield from _policy(change)
    else:
        revision = next(each for each in reversed(change.revisions) if each.sha256 == gate.sha256)
        # The diff comes first, so that it cannot push the evidence off the screen.
        for file in revision.files:
            yield from _diff(file)
        yield from revision_lines(run, change, revision)
    yield line()
    yield from base_lines(run, change)


def base_lines(run: Run, change: Change) -> Iterator[Text]:
    yield line(changes.base_line(change), "yellow" if change.base_moved_to else "")
    for notice in run.notices:
        if notice.code != "BASE_MOVED":
            yield line(f"! {notice.message}", "yellow")


def revision_lines(run: Run, change: Change, revision: Revision) -> Iterator[Text]:
    yield from heading(f"Patch {revision.id}: {changes.size_line(revision.files)}")
    yield from (Text("  ") + _named(file) for file in revision.files)
    yield line(f"SHA-256 {revision.sha256}", "dim")
    yield line(f"{revision.risk.level.capitalize()} risk.", _RISKS[revision.risk.level])
    yield from (line(changes.reason_line(each), indent=2) for each in revision.risk.reasons)
    if revision.faults:
        yield from heading("Sent back unchecked")
        yield from (line(fault, "red", 2) for fault in revision.faults)
        return
    checks, reviews = checks_of(change, revision), reviews_of(change, revision)
    if checks or not change.policy.checks:
        yield from heading("Checks")
        yield from _caveats(change, 2)
    for check in checks:
        yield from _check(check)
    if reviews:
        yield from heading("Reviews")
        for review in reviews:
            yield from _review(run, review)
        yield line(verdict_on(change, revision).reason, indent=2)


def _task(run: Run, task: Task) -> Iterator[Text]:
    yield from heading(f"{task.id}: {task.title}")
    yield from quoted(task.instructions)
    yield Text("  May edit: ") + visible(", ".join(task.paths))
    if task.waits_for:
        yield line(f"Waits for: {', '.join(task.waits_for)}", indent=2)
    if task.done_when:
        yield line(f"Done when: {task.done_when}", indent=2)
    if task.implementer:
        yield line(f"Written by: {wording.who(run, task.implementer)}", indent=2)


def _policy(change: Change) -> Iterator[Text]:
    """Accepting a plan has these commands run."""
    yield from (Text("Will be checked with: ") + visible(each) for each in change.policy.checks)
    if change.policy.checks:
        yield from _caveats(change, 0)
    else:
        yield line(
            "Nothing will be tested: the base commit has no checks in .roundtable/policy.toml.",
            "bold yellow",
        )


def _caveats(change: Change, indent: int) -> Iterator[Text]:
    if not change.policy.checks:
        yield line(changes.NOTHING_TESTED, "bold yellow", indent)
    elif wrapper := changes.wrapper_line(change):
        yield Text(" " * indent) + visible(wrapper, "yellow")


def _named(file: FilePatch, style: str = "") -> Text:
    """Its path is spelt out first, since wording would make one space of any white space."""
    spelt = file.model_copy(update={"path": visible(file.path).plain})
    return Text(changes.file_line(spelt), style)


def _diff(file: FilePatch) -> Iterator[Text]:
    yield line()
    yield _named(file, "bold")
    if file.binary:
        yield line("Its bytes cannot be shown as text. --save-patch writes them.", "yellow", 2)
        return
    # Git's own headings say nothing that the line above does not.
    _, found, hunks = file.diff.partition("\n@@")
    if found:
        # Not `splitlines`, which would hide a form feed or a lone CR as the end of a line.
        for each in f"@@{hunks}".removesuffix("\n").split("\n"):
            yield visible(each, _SIGNS.get(each[:1], ""))


def _check(check: Check) -> Iterator[Text]:
    yield line(changes.check_line(check), "green" if check.passed else "red", 2)
    if check.passed:
        return
    log = check.log.strip().splitlines()
    if earlier := len(log[:-MAX_LOG_LINES]):
        yield line(f"… {wording.counted(earlier, 'earlier line')}, which --json has", "dim", 4)
    for each in log[-MAX_LOG_LINES:]:
        yield Text(f"    │ {printable(each[:LOG_LINE_CHARS])}{'…' * (len(each) > LOG_LINE_CHARS)}")


def _review(run: Run, review: Review) -> Iterator[Text]:
    style = "green" if review.verdict == "approve" else "red"
    yield line(changes.review_line(run, review), style, 2)
    for finding in review.findings:
        yield line(changes.finding_line(run, finding), _SEVERITIES[finding.severity], 4)
