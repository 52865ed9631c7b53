"""A run as a review of a project: what it read, what it found, and what it may have missed."""

from collections import Counter

from roundtable.exports import wording
from roundtable_schemas.briefs import BriefItem, Severity
from roundtable_schemas.projects import Diff, Snapshot
from roundtable_schemas.runs import Run

_ENDS = {"failed": "the run failed", "stopped": "the run was stopped"}


def findings_of(run: Run, at_least: Severity = "minor") -> list[BriefItem]:
    """From the gravest."""
    counted = wording.SEVERITIES[: wording.SEVERITIES.index(at_least) + 1]
    found = wording.claims_in(run.brief, "finding") if run.brief else []
    return [each for each in found if each.severity in counted]


def is_review(run: Run) -> bool:
    """Whether it is of a kind that can have findings."""
    return run.project is not None and run.mode == "auditable" and run.protocol != "direct"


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
