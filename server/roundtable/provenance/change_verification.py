"""Checks the change in a bundle, and says in plain words what its record shows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from roundtable.provenance.change_faults import Faults
from roundtable.provenance.checks import MAX_NAMED_DIFFERENCES, Check
from roundtable.provenance.conditions import (
    approvals_needed,
    approvals_of,
    checks_of,
    patch_gate,
    plan_gate,
    unmet_conditions,
)
from roundtable.provenance.revisions import final_revision
from roundtable_schemas.audits import Bundle
from roundtable_schemas.changes import Change, Revision
from roundtable_schemas.runs import Steering

_OUTCOMES = {"accept": "accepted", "reject": "rejected", "modify": "asked for changes to"}
_ON_TRUST = (
    "the file cannot show that the checks ran, who the person was, that the policy and the risk "
    "are rightly given, or what the commit holds. docs/audit.md has the git commands that compare "
    "the policy and the commit with the repository."
)


def verify_change(bundle: Bundle) -> Iterator[Check]:
    if (change := bundle.change) is None:
        yield Check("Change", ["the run is a change, and the file holds none."], "")
        return
    faults, steering = Faults(change, bundle.turns, bundle.steering), bundle.steering
    final = final_revision(change)
    parts = [
        _check("Plan", faults.of_plans(), _of_plan(change, steering)),
        _check("Patch", faults.of_revisions(), _of_patch(change, final)),
        _check("Checks", faults.of_checks(), _of_checks(change, final)),
        _check("Reviews", faults.of_reviews(), _of_reviews(change, final)),
        _check("Approval", faults.of_approvals(), _of_approval(final, steering)),
        _check("Commit", faults.of_commit(), _of_commit(change, steering)),
    ]
    # A sentence such as "it met every condition" holds only if all the other parts are sound.
    if wrong := [part for part in parts if part.faults]:
        yield from wrong
        return
    yield from parts
    if change.base_moved_to:
        moved = f"it had moved on to {change.base_moved_to}. Nothing was checked against that."
        yield Check("Base", [], _one_line(moved), is_note=True)
    yield Check("Limits", [], _ON_TRUST, is_note=True)


_Said = tuple[str, bool]
"""A sentence, and whether it confirms something."""


def _check(part: str, faults: Iterable[str], said: _Said) -> Check:
    text, confirms = said
    named = [*map(_one_line, islice(faults, MAX_NAMED_DIFFERENCES))]
    return Check(part, named, _one_line(text), is_note=not confirms)


def _of_plan(change: Change, steering: Sequence[Steering]) -> _Said:
    if change.patch_sha256 is not None:
        return "there was none to accept, since the patch was written elsewhere.", False
    if not change.plans:
        return "none was made.", False
    did = _answer(plan_gate(len(change.plans)), steering)
    return f"it has its hash, and the person {did or 'did not answer'} it.", did == "accepted"


def _of_patch(change: Change, final: Revision | None) -> _Said:
    if not change.revisions:
        return "none was written.", False
    sound = "each revision has its hash, and each diff touches only the path that it names."
    if final is None:
        return f"{sound} None is of the whole change.", True
    return f"{sound} The final one is {final.id}, {final.sha256}, on the base {change.base}.", True


def _of_checks(change: Change, final: Revision | None) -> _Said:
    if not (declared := len(change.policy.checks)):
        return "nothing was tested. The policy declares no checks.", False
    if final is None:
        return "there is no final revision to check.", False
    passed = sum(check.passed for check in checks_of(change, final))
    wrapped = " They were confined by the policy's own wrapper." * bool(change.policy.wrapper)
    return f"{passed} of the policy's {declared} passed on {final.id}.{wrapped}", passed == declared


def _of_reviews(change: Change, final: Revision | None) -> _Said:
    if final is None:
        return "there is no final revision to review.", False
    given, needed = approvals_of(change, final), approvals_needed(change, final)
    count = f"{given} approved {final.id}, and the policy needs {needed}."
    return f"{count} No implementer reviewed.", given >= needed


def _of_approval(final: Revision | None, steering: Sequence[Steering]) -> _Said:
    if final is None or not (did := _answer(patch_gate(final), steering)):
        return "the person gave none.", False
    return f"the person {did} {final.id}, by its hash.", did == "accepted"


def _of_commit(change: Change, steering: Sequence[Steering]) -> _Said:
    if (commit := change.commit) is None:
        if any(each.outcome == "reject" for each in steering):
            return "the change did not land. The person rejected it.", False
        return " ".join(["the change did not land.", *unmet_conditions(change, steering)]), False
    if not commit.applied:
        return f"it is not shown to have landed. {commit.id} was meant for {commit.branch}.", False
    made = f"{commit.id} on the branch {commit.branch}, with the tree {commit.tree},"
    return f"{made} names {commit.revision_id} and met every condition.", True


def _answer(gate: str, steering: Sequence[Steering]) -> str:
    outcomes = (each.outcome for each in steering if each.gate == gate and each.outcome)
    return next((_OUTCOMES[each] for each in outcomes), "")


def _one_line(text: str) -> str:
    """With lines of its own, a path or a command could pass them off as findings."""
    return " ".join(text.split())
