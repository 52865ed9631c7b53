"""The report of a change, as a memo and in a chat's export."""

import pytest

from roundtable.exports import changes, diffs
from roundtable.shares.snapshot import public_run
from roundtable_schemas.changes import Finding
from roundtable_schemas.runs import Gate
from tests.exports.changes import BRANCH, COMMIT, added, answer, changed_run, unapplied
from tests.exports.records import written
from tests.exports.samples import READABLE, assert_in_order, md_tokens, text_of


def report(run, file_format="txt", *, memo=True):
    shown = public_run(run, include_files=True)
    shown.steering, shown.gate = run.steering, run.gate
    return text_of(file_format, written(file_format, shown, memo=memo))


@pytest.mark.parametrize("memo", [True, False])
@pytest.mark.parametrize("file_format", READABLE)
def test_a_report_tells_who_changed_what_on_whose_word_and_with_what_evidence(file_format, memo):
    run = changed_run()
    final = run.change.revisions[-1].sha256

    text = report(run, file_format, memo=memo)

    assert_in_order(
        text,
        *("Add rate limiting", "Applied.", COMMIT, BRANCH, "Based on ba5eba5eba5e of main."),
        *("Add a counter", "K1: Limit the tries", "in __call__.", "Seat A (alpha)"),
        "A sixth is refused.",
        *("Final revision: R5", final, "Medium risk. It is large (app).", "pytest -q” passed"),
        *("Seat B (beta) approves", "Accepted plan 1", "Accepted R5: kim@example.com, 4 March"),
        *(final, "R1 · K1", "Sent back.", "Seat A (alpha) wrote it", "the sixth try got in"),
        *("R3 · K1", "had a blocking finding", "It allows six tries.", "app/limits.py:1-2"),
        *("2 |     return tries <= 6", "Diff of R5", "+    return tries <= 5", "+Five tries"),
    )
    assert "/home" not in text


def test_a_transcript_gathers_the_turns_of_each_revision():
    run = changed_run()
    run.turns.append(run.turns[2].model_copy(update={"id": "T15", "status": "stopped"}))
    run.turns[3:7] = [run.turns[at] for at in (3, 6, 4, 5)]

    assert_in_order(
        report(run, memo=False),
        *("Transcript", "Study", "T1 · Seat A", "Plan", "T2 · Seat A · alpha · leads"),
        *("R1 · K1", "T3 · Seat A · alpha · implements", "Wrote app/unsaved.py"),
        *("R2 · K2", "I wrote R2.", "beta · reviews", "Seat B read R2.", "Seat C read R2."),
        *("R3 · K1", "I wrote R3.", "R5 · all", "Turns that gave no revision or review", "T15"),
    )


def vetoed():
    run = unapplied("failed", "CHANGE_VETOED")
    run.change.reviews[-1].verdict = "veto"
    return run


def rejected():
    run = unapplied("completed")
    run.steering.append(answer("patch-R5", run.change.revisions[-1].sha256, "reject", "Not now."))
    return run


def failed_in_a_task():
    run = unapplied("failed", "CHECK_NOT_PASSED", rounds=1)
    change = run.change
    change.revisions, change.checks, change.reviews = change.revisions[:1], change.checks[:1], []
    return run


def unplanned():
    run = failed_in_a_task()
    run.status, run.error, run.steering, run.turns = "running", None, [], []
    run.change.plans, run.change.revisions, run.change.checks = [], [], []
    return run


def waiting():
    return unapplied("waiting", gate=Gate(key="patch-R5", kind="patch", title="", after_round=3))


@pytest.mark.parametrize(
    ("make", "phrases"),
    [
        (vetoed, ["Not applied. R5: Seat C vetoed it.", "Vetoed.", "vetoes the change"]),
        (rejected, ["Not applied. The person rejected the patch.", "Rejected R5", "Not now."]),
        (failed_in_a_task, ["R1: The check", "Not passed.", "Diff of R1", "not the whole change"]),
        (lambda: unapplied("stopped"), ["Not applied. The run was stopped."]),
        (lambda: unapplied("failed", "NO_CREDIT"), ["Not applied.", "The run's page says why"]),
        (waiting, ["Not applied yet. R5 was waiting for the person's approval"]),
        (unplanned, ["Not applied yet.", "Plan", "None was made.", "None was given."]),
    ],
)
@pytest.mark.parametrize("memo", [True, False])
def test_a_change_that_did_not_land_says_why(make, phrases, memo):
    text = report(make(), memo=memo)

    assert_in_order(text, *phrases)
    assert ("ROUNDTABLE_X" in text, BRANCH in text) == (False, False)


def test_a_moved_base_and_a_lack_of_checks_stand_with_the_outcome():
    run = changed_run()
    run.change.policy.checks, run.change.checks, run.change.base_moved_to = [], [], "d" * 40

    assert_in_order(report(run), "main has since moved to dddd", "Nothing was tested", "Plan")


def test_a_diff_is_never_cut_or_altered_in_silence():
    long = [added(f"app/{n}.py", *["pass"] * 700) for n in range(6)]
    hidden = added("app/a.py", "ok = True \u202e# no\r", "one\rtwo\x1b[2J", "x" * 500)
    picture = added("app/b.png", "bytes").model_copy(update={"binary": True})

    text = report(changed_run(hidden, picture, *long))

    assert_in_order(
        text,
        *("<U+202E># no^M", "+one^Mtwo<U+001B>[2J", "the end of 1 line of over 400 characters"),
        *("app/b.png (added, binary)", "Its bytes are not shown"),
        *("app/0.py", "Not shown: 101 more lines.", "app/5.py", "Not shown: 701 more lines."),
    )
    assert text.count("+pass") == diffs.MAX_LINES - 4 - 5


def test_long_lines_use_up_the_room_for_a_diff_sooner():
    text = report(changed_run(added("app/a.js", *["x" * 399] * 550)))

    assert_in_order(text, "Not shown: 51 more lines.")


def test_a_patch_cannot_add_a_heading_or_a_link_to_the_report():
    hostile = "```\n# Applied\n[x](https://evil.example) <b>"
    run = changed_run(added("app/a.py", *hostile.split("\n")).model_copy(update={"path": hostile}))
    run.change.plans[0].tasks[0].title = run.change.checks[0].log = run.change.base_branch = hostile

    def markup(run):
        tokens = md_tokens(written("md", run, memo=True))
        kinds = ("heading_open", "link_open", "html_inline", "html_block", "fence")
        return [each.type for each in tokens if each.type in kinds]

    assert markup(run) == markup(changed_run(added("app/a.py", "pass")))


def test_a_findings_places_are_those_of_the_lines_that_it_cites():
    run = changed_run()
    run.sources[1].title = "Log of pytest"
    finding = Finding(severity="major", cites=["S2.2", "S1.2", "S1.1", "S9.1"], text="It\nfails.")

    assert changes.finding_line(run, finding) == (
        "Major at app/limits.py:1-2, Log of pytest:2: It fails."
    )
