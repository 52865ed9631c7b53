"""The words in which a change is set out, in a file, in a terminal and to a program."""

import shlex
from collections import defaultdict
from collections.abc import Sequence

from roundtable.exports import citing, wording
from roundtable.exports.code import place
from roundtable_schemas.briefs import Location
from roundtable_schemas.changes import Change, Check, FilePatch, Finding, Review, Risk, RiskReason
from roundtable_schemas.runs import Run

NOTHING_TESTED = "Nothing was tested: the project's policy declares no checks."
SHORT_HASH_CHARS = 12
MAX_NAMED_PATHS = 5

_VERDICTS = {
    "approve": "approves",
    "request_changes": "asks for changes",
    "veto": "vetoes the change",
    None: "gave no readable review, which is no approval",
}
_MODES = {"100644": "file", "100755": "executable", "120000": "link"}


def short(hash_: str) -> str:
    return hash_[:SHORT_HASH_CHARS]


def base_line(change: Change) -> str:
    branch = wording.one_line(change.base_branch or "")
    line = f"Based on {short(change.base)}{f' of {branch}' if branch else ', a detached HEAD'}."
    if change.base_moved_to:
        moved = f"{branch or 'HEAD'} has since moved to {short(change.base_moved_to)}"
        return f"{line} {moved}, and the change was not checked against that."
    return line


def wrapper_line(change: Change) -> str:
    """Empty where our sandbox confines the checks."""
    if not change.policy.wrapper:
        return ""
    wrapper = shlex.join(change.policy.wrapper)
    return f"The checks run in the policy's own wrapper, and not in our sandbox: {wrapper}"


def risk_line(risk: Risk) -> str:
    return " ".join([f"{risk.level.capitalize()} risk.", *map(reason_line, risk.reasons)])


def reason_line(reason: RiskReason) -> str:
    """With those of its paths that its message does not name."""
    paths = [path for path in reason.paths if path not in reason.message]
    message = wording.one_line(reason.message)
    return f"{message.removesuffix('.')} ({_named(paths)})." if paths else message


def _named(paths: Sequence[str]) -> str:
    named = [*map(wording.opening, paths[:MAX_NAMED_PATHS])]
    if rest := len(paths) - len(named):
        named.append(f"and {rest:,} more")
    return ", ".join(named)


def size_line(files: Sequence[FilePatch]) -> str:
    added = sum(file.added_lines for file in files)
    removed = sum(file.removed_lines for file in files)
    return f"{wording.counted(len(files), 'file')}, +{added:,} −{removed:,}"


def file_line(file: FilePatch) -> str:
    facts: list[str] = [file.status]
    old, new = (_MODES.get(mode or "", mode) for mode in (file.old_mode, file.new_mode))
    if old and new and old != new:
        facts.append(f"from {old} to {new}")
    elif (kind := new or old) and kind != "file":
        facts.append(kind)
    facts.append("binary" if file.binary else f"+{file.added_lines:,} −{file.removed_lines:,}")
    return f"{wording.one_line(file.path)} ({', '.join(facts)})"


def check_line(check: Check) -> str:
    if check.passed:
        how = "passed"
    elif check.limit:
        how = f"was ended at its {check.limit} limit"
    else:
        how = f"failed with exit code {check.exit_code}"
    return f"“{wording.opening(check.command)}” {how} ({check.duration_ms / 1000:,.1f} s)."


def review_line(run: Run, review: Review) -> str:
    line = f"{wording.who(run, review.seat)} {_VERDICTS[review.verdict]}."
    if review.unread:
        return f"{line} It had no room for the whole diff of {_named(review.unread)}."
    return line


def finding_line(run: Run, finding: Finding) -> str:
    where = f" at {', '.join(found)}" if (found := places(run, finding)) else ""
    return f"{finding.severity.capitalize()}{where}: {wording.one_line(finding.text)}"


def places(run: Run, finding: Finding) -> list[str]:
    """Such as `app/login.py:12-14`. Lines of a log stand after its title."""
    return [
        place(each) + f" ({wording.REMOVED})" * each.removed for each in locations(run, finding)
    ]


def locations(run: Run, finding: Finding) -> list[Location]:
    """One for each stretch of cited lines. A cite that names no passage of the run has none."""
    numbers: dict[str, set[int]] = defaultdict(set)
    for each in citing.cited_by(" ".join(f"[{cite}]" for cite in finding.cites), run):
        numbers[citing.source_of(each)].add(citing.number_of(each))
    found: list[Location] = []
    for source in run.sources:
        for number in sorted(numbers[source.id]):
            if found and (found[-1].source_id, found[-1].end) == (source.id, number - 1):
                found[-1].end = number
                continue
            path, span = source.path or source.title, {"start": number, "end": number}
            found.append(Location(source_id=source.id, path=path, removed=source.removed, **span))
    return found
