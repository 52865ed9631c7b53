"""The exit code of `ask`, and the closing lines that explain it for a review."""

from roundtable.cli import exits
from roundtable.cli.terminal import say
from roundtable.exports import reviews, wording
from roundtable_schemas.briefs import Severity
from roundtable_schemas.runs import Run


def conclude(run: Run, fail_on: Severity | None, *, needs_findings: bool) -> int:
    if not (needs_findings or (run.project and run.brief)):
        return exits.OK if run.status == "completed" else exits.FAILED
    if why := reviews.why_no_review(run):
        say(why, "red")
        return exits.FAILED
    if not needs_findings:
        return exits.OK
    # The report has these too, but a job's log may have no stdout, and is read from its end.
    warnings = [each.message for each in run.notices if wording.is_warning(each)]
    for caveat in [*warnings, *reviews.rejections(run)]:
        say(f"! {wording.one_line(caveat)}", "yellow")
    count = reviews.count_of_findings(run)
    if fail_on and reviews.findings_of(run, at_least=fail_on):
        say(f"{count} That fails --fail-on {fail_on}.", "bold red")
        return exits.FINDINGS
    if why := reviews.why_incomplete(run, fail_on or "minor"):
        say(f"{count} {why}", "red")
        return exits.FAILED
    say(f"{count} That passes --fail-on {fail_on}." if fail_on else count, "bold")
    return exits.OK
