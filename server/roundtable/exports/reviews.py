"""A run as a review of a project: what it read, what it found, and what it may have missed."""

from collections import Counter
from collections.abc import Sequence

from roundtable.exports import wording
from roundtable_schemas.briefs import BriefItem, Severity
from roundtable_schemas.projects import Diff, Snapshot
from roundtable_schemas.runs import Run

_ENDS = {"failed": "the run failed", "stopped": "the run was stopped"}
_DOUBTS = {
    "RESULT_CUT_OFF": "the brief was cut off",
    "FINDINGS_UNRATED": "the organizer gave no severities",
    "PROJECT_BARELY_READ": "a small local model took part",
}


def _counted(at_least: Severity) -> Sequence[Severity]:
    return wording.SEVERITIES[: wording.SEVERITIES.index(at_least) + 1]


def findings_of(run: Run, at_least: Severity = "minor") -> list[BriefItem]:
    """From the gravest."""
    found = wording.claims_in(run.brief, "finding") if run.brief else []
    return [each for each in found if each.severity in _counted(at_least)]


def is_review(run: Run) -> bool:
    """Whether it is of a kind that can have findings."""
    gives_a_brief = run.mode == "auditable" and run.protocol not in ("direct", "change")
    return run.project is not None and gives_a_brief


def why_no_review(run: Run) -> str:
    """Empty if the run reviewed its project. Only then does a lack of findings mean anything."""
    if run.status != "completed":
        why = _ENDS.get(run.status, "the run has not ended")
    elif not (run.project and run.brief):
        why = "the run gave no brief about a project"
    elif not wording.all_claims(run.brief):
        why = "no claim of the brief was accepted"
    else:
        return ""
    return f"There is no review: {why}."


def why_incomplete(run: Run, at_least: Severity = "minor") -> str:
    """Empty unless a finding that grave may well be missing from the review."""
    doubts = [_DOUBTS[each.code] for each in run.notices if each.code in _DOUBTS]
    if any(
        each.severity in _counted(at_least) for each in (run.brief.rejected if run.brief else [])
    ):
        doubts.append("a finding was rejected for its form or its citations")
    if all(turn.cut_off for turn in run.turns if turn.status == "completed" and not turn.round):
        doubts.append("every first answer was cut off")
    return f"The review is incomplete: {doubts[0]}." if doubts else ""


def rejections(run: Run) -> list[str]:
    """A rejected claim is no finding, though the defect that it names may be real."""
    return [
        f"Rejected, and so not counted: “{wording.opening(each.text)}” {wording.why_rejected(each)}"
        for each in (run.brief.rejected if run.brief else [])
    ]


def count_of_findings(run: Run) -> str:
    counts = Counter(each.severity for each in findings_of(run))
    if not counts:
        return "No findings."
    each = ", ".join(f"{number} {severity}" for severity, number in counts.items())
    return f"{wording.counted(counts.total(), 'finding')}: {each}."


def grade(finding: BriefItem) -> str:
    return f"{finding.severity}{', disputed' * (finding.section == 'disagreement')}".capitalize()


def about_project(project: Snapshot) -> str:
    files = f"{wording.opening(project.name)}, {wording.counted(project.files, 'file')}."
    return f"{files} {_about_diff(project.diff)}" if project.diff else files


def _about_diff(diff: Diff) -> str:
    size = f"{wording.counted(diff.files, 'file')}, +{diff.added_lines:,} −{diff.removed_lines:,}"
    unseen = f", and {diff.left_out:,} more that no seat sees" if diff.left_out else ""
    return f"Changed since {wording.opening(diff.base)}: {size}{unseen}."
