"""What `verify` says of a change, also of one whose signer has altered the record."""

import copy
import json

import pytest

from roundtable.audits.bundling import signed_bundle
from roundtable.provenance.revisions import revision_hash
from roundtable.provenance.signing import Signer
from roundtable.provenance.verification import verify
from roundtable_schemas.audits import Bundle
from roundtable_schemas.changes import Progress
from tests.audits.test_bundles import SEED, checked
from tests.exports.changes import BASE, BRANCH, COMMIT, added, changed_run, limiter, unapplied

SIGNER = Signer(SEED)
ANOTHER = "0" * 64


def bundle_of(run, *, prompts=False):
    return signed_bundle(run, {}, SIGNER, prompts=prompts)


def test_a_bundle_holds_the_patch_and_the_logs_and_verifies_in_plain_words():
    run = changed_run()

    bundle = bundle_of(run)

    code, said = checked(bundle)
    assert bundle["change"]["revisions"] == run.model_dump()["change"]["revisions"]
    assert "the sixth try got in" in bundle["change"]["checks"][0]["log"]
    assert (code, bundle["version"]) == (0, 2), said
    for phrase in (
        "ok    Plan: it has its hash, and the person accepted it.",
        f"The final one is R5, {run.change.commit.sha256}, on the base {BASE}.",
        "ok    Checks: 1 of the policy's 1 passed on R5.",
        "ok    Reviews: 2 approved R5, and the policy needs 1.",
        "ok    Approval: the person accepted R5",
        f"ok    Commit: {COMMIT} on the branch {BRANCH}",
        "note  Limits: the file cannot show that the checks ran",
    ):
        assert phrase in said


def test_the_servers_folders_go_only_with_prompts_and_other_runs_never():
    plain, full = (bundle_of(changed_run(), prompts=prompts) for prompts in (False, True))

    assert ("kim" in json.dumps(plain), "/home/kim/venv" in json.dumps(full)) == (False, True)
    assert "another-" not in json.dumps([plain, full])
    assert checked(full)[0] == 0


def test_it_says_that_nothing_was_tested_and_that_a_change_did_not_land():
    run = unapplied("failed", "CHANGE_VETOED")
    run.change.policy.checks, run.change.checks, run.change.base_moved_to = [], [], "d" * 40
    run.change.reviews[-1].verdict = "veto"

    code, said = checked(bundle_of(run))

    assert code == 0
    assert "note  Checks: nothing was tested." in said
    assert "note  Approval: the person gave none." in said
    assert "note  Commit: the change did not land. A reviewer has vetoed the change." in said
    assert "note  Base: it had moved on to dddd" in said


def test_a_commit_without_a_branch_is_no_landing_and_progress_is_not_read():
    run = changed_run()
    run.change.commit.applied, run.change.progress = False, Progress(final_revision_id="R1")

    code, said = checked(bundle_of(run))

    assert (code, "not shown to have landed" in said, "The final one is R5" in said) == (
        0,
        True,
        True,
    )


def edit(part, **fields):
    def tamper(bundle):
        for name, value in fields.items():
            setattr(part(bundle), name, value)

    return tamper


def swap_patch(bundle, *files, renaming=()):
    final, change = bundle.change.revisions[-1], bundle.change
    final.files = [*files]
    records = {
        "revision": [final],
        "evidence": [change.checks[-1], *change.reviews[-2:]],
        "approval": [bundle.steering[-1]],
        "commit": [change.commit],
    }
    for record in (each for name in renaming for each in records[name]):
        record.sha256 = revision_hash(BASE, files)


def swap_everywhere(file):
    everywhere = ("revision", "evidence", "approval", "commit")
    return lambda bundle: swap_patch(bundle, file, renaming=everywhere)


def of_revision_4(record):
    def tamper(bundle):
        for each in record(bundle):
            each.revision_id, each.sha256 = "R4", bundle.change.revisions[3].sha256

    return tamper


def review_own_work(bundle):
    bundle.change.implementers, bundle.change.reviewers = [], ["A", "B"]
    bundle.change.reviews[-1].seat = bundle.turns[-1].seat = "A"


TAMPERINGS = {
    "Patch: the patch of R5 is not the one that its hash names": lambda b: swap_patch(
        b, limiter(500)
    ),
    "Checks: the check “…/pytest -q” names another hash than that of R5": lambda b: swap_patch(
        b, limiter(500), renaming=["revision", "approval", "commit"]
    ),
    "Approval: the answer at the gate patch-R5 names another hash": lambda b: swap_patch(
        b, limiter(500), renaming=["revision", "evidence", "commit"]
    ),
    "Patch: in R5, the diff of “app/a.py” touches another path": swap_everywhere(
        added("ci.yml", "true").model_copy(update={"path": "app/a.py"})
    ),
    "No task locked “ci.yml”": swap_everywhere(added("ci.yml", "true")),
    "Patch: the patch of R1 is not the one": edit(lambda b: b.change, base="1" * 40),
    "Patch: several revisions are called R5": edit(lambda b: b.change.revisions[0], id="R5"),
    "Plan: plan 1 is not the one": edit(lambda b: b.change.plans[0].tasks[0], paths=["."]),
    "Plan: the patch is said to have been brought in": edit(lambda b: b.change, patch_sha256="1"),
    "The person has not accepted this plan": lambda b: b.steering.pop(0),
    "Its checks have not all run": of_revision_4(lambda b: b.change.checks[-1:]),
    "Its reviews are not all in": of_revision_4(lambda b: b.change.reviews[-2:]),
    "Reviews: the review by seat C names another hash": edit(
        lambda b: b.change.reviews[-1], sha256=ANOTHER
    ),
    "The check “…/pytest -q” failed": edit(lambda b: b.change.checks[-1], passed=False),
    "is marked as passed, but did not exit": edit(lambda b: b.change.checks[-1], exit_code=1),
    "“true” is not one of the policy's": edit(lambda b: b.change.checks[-1], command="true"),
    "A reviewer has vetoed the change": edit(lambda b: b.change.reviews[0], verdict="veto"),
    "medium risk needs 3": edit(lambda b: b.change.policy.approvals, medium=3),
    "approves, but its turn T14 was not completed": edit(lambda b: b.turns[-1], status="failed"),
    "turn T6 is counted as more than one": edit(lambda b: b.change.reviews[-1], turn_id="T6"),
    "Reviews: seat A reviewed R5, and is an implementer": review_own_work,
    "The person has not accepted R5": lambda b: b.steering.pop(),
    "the person rejected the change": edit(lambda b: b.steering[-1], outcome="reject"),
    "Commit: it names another hash than that of R5": edit(
        lambda b: b.change.commit, sha256=ANOTHER
    ),
    "Commit: it names R4, and the final revision is R5": of_revision_4(lambda b: [b.change.commit]),
    "Change: the run is a change, and the file holds none": edit(lambda b: b, change=None),
    "“a ok Commit: fine”": edit(lambda b: b.change.checks[0], command="a\nok    Commit: fine"),
}


@pytest.mark.parametrize("fault", TAMPERINGS)
def test_a_record_that_was_altered_and_signed_again_fails_by_name(fault):
    bundle = Bundle.model_validate(bundle_of(changed_run()))
    TAMPERINGS[fault](bundle)

    code, said = checked(SIGNER.sign(bundle))

    assert (code, "ok    Signature" in said, "ok    Commit" in said) == (1, True, False)
    assert any(fault in line for line in said.splitlines() if line.startswith("wrong")), said


def test_no_malformed_change_gives_a_traceback():
    def places(value, path):
        yield path
        if isinstance(value, dict):
            yield from (each for key in value for each in places(value[key], (*path, key)))
        elif isinstance(value, list) and value:
            yield from places(value[-1], (*path, -1))

    sound = bundle_of(changed_run())
    for *parents, last in places(sound["change"], ("change",)):
        for value in (None, [], "?"):
            holder = document = copy.deepcopy(sound)
            for key in parents:
                holder = holder[key]
            was, holder[last] = holder[last], value
            assert any(check.faults for check in verify(document)) == (was != value)
