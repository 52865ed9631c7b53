"""What a revision needs in order to land. The protocol, the apply and `verify` all ask here."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from roundtable.provenance.revisions import (
    changed_paths,
    covers,
    final_revision,
    plan_hash,
    revision_hash,
    tasks_of,
)
from roundtable_schemas.changes import Change, Check, Review, Revision
from roundtable_schemas.runs import Steering


class Verdict(NamedTuple):
    state: Literal["open", "passed", "sent_back", "vetoed", "unapproved"]
    reason: str
    code: str = ""
    """The code of the failure, if the change ends with this."""


def plan_gate(number: int) -> str:
    """The key of the gate for the run's plan `number`, from 1."""
    return f"plan-{number}"


def patch_gate(revision: Revision) -> str:
    return f"patch-{revision.id}"


def checks_of(change: Change, revision: Revision) -> list[Check]:
    """A record counts only for the very revision that it names, by both ID and hash."""
    return [each for each in change.checks if _names(each, revision)]


def reviews_of(change: Change, revision: Revision) -> list[Review]:
    """Only those of seats that write nothing."""
    entitled = {*change.reviewers} - {*change.implementers}
    return [each for each in change.reviews if _names(each, revision) and each.seat in entitled]


def is_blocking(review: Review) -> bool:
    return any(finding.severity == "blocking" for finding in review.findings)


def approvals_of(change: Change, revision: Revision) -> int:
    reviews = reviews_of(change, revision)
    return len(
        {each.seat for each in reviews if each.verdict == "approve" and not is_blocking(each)}
    )


def approvals_needed(change: Change, revision: Revision) -> int:
    level = "high" if _is_partly_unread(change, revision) else revision.risk.level
    return max(1, int(getattr(change.policy.approvals, level)))


def approvals_line(change: Change, revision: Revision) -> str:
    given, needed = approvals_of(change, revision), approvals_needed(change, revision)
    is_unread = _is_partly_unread(change, revision)
    what = "a diff that was not read whole" if is_unread else f"{revision.risk.level} risk"
    return f"It has {given} approving review{'s' * (given != 1)}, and {what} needs {needed}."


def verdict_on(change: Change, revision: Revision) -> Verdict:
    """The council's. The person's comes after it."""
    if revision.faults:
        return Verdict("sent_back", " ".join(revision.faults), "PATCH_REFUSED")
    checks = checks_of(change, revision)
    if [check.command for check in checks] != change.policy.checks and all(
        check.passed for check in checks
    ):
        return Verdict("open", "Its checks have not all run.")
    if failed := next((check for check in checks if not check.passed), None):
        return Verdict("sent_back", f"The check “{failed.command}” failed.", "CHECK_NOT_PASSED")
    return _of_reviews(change, revision)


def unmet_conditions(change: Change, steering: Sequence[Steering]) -> list[str]:
    """Why the change's final revision may not be applied. Empty if it may."""
    if (revision := final_revision(change)) is None:
        return ["There is no revision of the whole change."]
    return [*_unmet(change, revision, {each.gate: each for each in steering})]


def _unmet(change: Change, revision: Revision, answers: dict[str, Steering]) -> Iterator[str]:
    def is_accepted(gate: str, sha256: str) -> bool:
        answer = answers.get(gate)
        return answer is not None and (answer.outcome, answer.sha256) == ("accept", sha256)

    plan = change.plans[-1]
    if plan.sha256 != plan_hash(plan.summary, plan.tasks):
        yield "The plan is not the one that its hash names."
    if change.patch_sha256 is None and not is_accepted(plan_gate(len(change.plans)), plan.sha256):
        yield "The person has not accepted this plan."
    if revision.sha256 != revision_hash(change.base, revision.files):
        yield f"The patch of {revision.id} is not the one that its hash names."
    locked = tasks_of(change)[-1].paths
    if outside := [path for path in changed_paths([], revision.files) if not covers(locked, path)]:
        yield f"No task locked “{outside[0]}”."
    if any(review.verdict == "veto" for review in change.reviews):
        yield "A reviewer has vetoed the change."
    elif (verdict := verdict_on(change, revision)).state != "passed":
        yield verdict.reason
    if not is_accepted(patch_gate(revision), revision.sha256):
        yield f"The person has not accepted {revision.id}."


def _of_reviews(change: Change, revision: Revision) -> Verdict:
    reviews = reviews_of(change, revision)
    if vetoes := [review for review in reviews if review.verdict == "veto"]:
        return Verdict("vetoed", f"{_seats(vetoes)} vetoed it.", "CHANGE_VETOED")
    if {review.seat for review in reviews} < {*change.reviewers}:
        return Verdict("open", "Its reviews are not all in.")
    if blocking := [*filter(is_blocking, reviews)]:
        return Verdict("sent_back", f"{_seats(blocking)} had a blocking finding.", "REVIEW_BLOCKED")
    count = approvals_line(change, revision)
    if approvals_of(change, revision) >= approvals_needed(change, revision):
        return Verdict("passed", count)
    if asking := [review for review in reviews if review.verdict == "request_changes"]:
        return Verdict(
            "sent_back", f"{_seats(asking)} asked for changes. {count}", "REVIEW_BLOCKED"
        )
    return Verdict("unapproved", count, "TOO_FEW_APPROVALS")


def _is_partly_unread(change: Change, revision: Revision) -> bool:
    return any(review.unread for review in reviews_of(change, revision))


def _names(record: Check | Review, revision: Revision) -> bool:
    return (record.revision_id, record.sha256) == (revision.id, revision.sha256)


def _seats(reviews: Sequence[Review]) -> str:
    *others, last = sorted(review.seat for review in reviews)
    return f"Seats {', '.join(others)} and {last}" if others else f"Seat {last}"
