"""Where the parts of a change's record do not name one another as they should."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from roundtable.provenance.conditions import patch_gate, plan_gate, unmet_conditions
from roundtable.provenance.file_diffs import diff_fault
from roundtable.provenance.revisions import final_revision, plan_hash, revision_hash, tasks_of
from roundtable_schemas.changes import Change, Check, Commit, Review
from roundtable_schemas.runs import Steering
from roundtable_schemas.turns import Turn


class Faults:
    """Each method gives sentences. None reads the change's `progress`."""

    def __init__(self, change: Change, turns: Sequence[Turn], steering: Sequence[Steering]) -> None:
        self._change = change
        self._steering = steering
        self._turns = {turn.id: turn for turn in turns}
        self._revisions = {revision.id: revision for revision in change.revisions}

    def of_plans(self) -> Iterator[str]:
        change = self._change
        for number, plan in enumerate(change.plans, 1):
            if plan.sha256 != plan_hash(plan.summary, plan.tasks):
                yield f"plan {number} is not the one that its hash names."
        # A patch that is brought in needs no accepted plan, so no other change may pass for one.
        turns = [each.turn_id for each in change.plans] + [e.turn_id for e in change.revisions]
        if change.patch_sha256 is not None and any(turns):
            yield "the patch is said to have been brought in, but a seat planned or wrote it."

    def of_revisions(self) -> Iterator[str]:
        change = self._change
        tasks = {task.id for task in tasks_of(change)}
        for id_ in _repeated(each.id for each in change.revisions):
            yield f"several revisions are called {id_}."
        for revision in change.revisions:
            if revision.sha256 != revision_hash(change.base, revision.files):
                yield f"the patch of {revision.id} is not the one that its hash names."
            if revision.task_id not in tasks:
                yield f"{revision.id} belongs to no task of the plan."
            if revision.turn_id and self._seat(revision.turn_id) not in change.implementers:
                yield f"{revision.id} was not written in a turn of an implementer."
            for path in _repeated(file.path for file in revision.files):
                yield f"{revision.id} has “{path}” more than once."
            for file in revision.files:
                if fault := diff_fault(file):
                    yield f"in {revision.id}, the diff of “{file.path}” {fault}."

    def of_checks(self) -> Iterator[str]:
        declared = set(self._change.policy.checks)
        for check in self._change.checks:
            name = f"the check “{check.command}”"
            yield from self._misnamed(name, check)
            if check.command not in declared:
                yield f"{name} is not one of the policy's."
            if check.passed and (check.exit_code != 0 or check.limit):
                yield f"{name} of {check.revision_id} is marked as passed, but did not exit with 0."

    def of_reviews(self) -> Iterator[str]:
        change = self._change
        writers = {*change.implementers, *(task.implementer for task in tasks_of(change))}
        for turn_id in _repeated(each.turn_id for each in change.reviews):
            yield f"turn {turn_id} is counted as more than one review."
        for review in change.reviews:
            name, turn = f"the review by seat {review.seat}", self._turns.get(review.turn_id)
            yield from self._misnamed(name, review)
            if review.seat in writers:
                yield f"seat {review.seat} reviewed {review.revision_id}, and is an implementer."
            elif review.seat not in change.reviewers:
                yield f"seat {review.seat} reviewed {review.revision_id}, and is no reviewer."
            if turn is None or turn.seat != review.seat:
                yield f"{name} names turn {review.turn_id}, which is no turn of that seat."
            elif review.verdict == "approve" and turn.status != "completed":
                yield f"{name} approves, but its turn {turn.id} was not completed."

    def of_approvals(self) -> Iterator[str]:
        change = self._change
        hashes = {plan_gate(number): plan.sha256 for number, plan in enumerate(change.plans, 1)}
        hashes |= {patch_gate(revision): revision.sha256 for revision in change.revisions}
        for gate in _repeated(each.gate for each in self._steering):
            yield f"the gate {gate} was answered more than once."
        for answer in (each for each in self._steering if each.outcome):
            if answer.gate not in hashes:
                yield f"the gate {answer.gate} is that of no plan or revision."
            elif answer.sha256 != hashes[answer.gate]:
                yield f"the answer at the gate {answer.gate} names another hash than the gate's."

    def of_commit(self) -> Iterator[str]:
        """A commit is recorded only once the conditions are met, so they hold for any."""
        if (commit := self._change.commit) is None:
            return
        yield from self._misnamed("it", commit)
        if (final := final_revision(self._change)) and final.id != commit.revision_id:
            yield f"it names {commit.revision_id}, and the final revision is {final.id}."
        if any(each.outcome == "reject" for each in self._steering):
            yield "it was made, though the person rejected the change."
        for unmet in unmet_conditions(self._change, self._steering):
            yield f"a condition was not met. {unmet}"

    def _misnamed(self, name: str, record: Check | Review | Commit) -> Iterator[str]:
        if (revision := self._revisions.get(record.revision_id)) is None:
            yield f"{name} names {record.revision_id}, which is no revision."
        elif record.sha256 != revision.sha256:
            yield f"{name} names another hash than that of {revision.id}."

    def _seat(self, turn_id: str) -> str | None:
        return turn.seat if (turn := self._turns.get(turn_id)) else None


def _repeated(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]
