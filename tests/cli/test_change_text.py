"""The text of a change: patch files as they are read, and evidence as it is shown."""

from pathlib import Path

import pytest

from roundtable.cli.change_progress import ChangeProgress
from roundtable.cli.change_views import gate_lines
from roundtable.cli.patches import read_patch
from roundtable.errors import InvalidRequest
from roundtable_schemas.runs import Gate
from tests.exports.changes import added, changed_run

PATCH = "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-cafe\r\n+café \r\n"


def shown(run, revision=-1):
    sha256 = run.change.revisions[revision].sha256
    gate = Gate(key="", kind="patch", sha256=sha256, title="", after_round=3)
    return "\n".join(line.plain for line in gate_lines(run, gate))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_patch_keeps_its_letters_and_line_ends(encoding):
    Path("p").write_bytes(PATCH.encode(encoding))

    assert read_patch("p") == PATCH


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (PATCH.encode("cp1252"), "line 6 of “p” is not UTF-8 text"),
        (PATCH.encode("utf-16")[:-1], "line 6 of “p” is not UTF-16"),
        (b"d\0i\0f\0f\0", "NUL bytes"),
        (b"\n", "is empty"),
        ("é".encode() * 500_001, "at most 1,000,000 bytes"),
    ],
    ids=["cp1252", "cut", "nul", "empty", "large"],
)
def test_a_patch_that_would_not_arrive_unchanged_is_refused(content, said):
    Path("p").write_bytes(content)

    with pytest.raises(InvalidRequest, match=said):
        read_patch("p")


def test_a_diff_spells_out_all_that_would_not_show():
    lines = ["a\u200b\u2066b\u3164\ufe0f\xa0\U000e0041", "ok\rno\x0c\u2028\x9b", "\tcafé 茶"]

    text = shown(changed_run(added("app/a\u202e\n.py", *lines)))

    assert (
        "+a<U+200B><U+2066>b<U+3164><U+FE0F><U+00A0><U+E0041>\n"
        "+ok^Mno<U+000C><U+2028><U+009B>\n"
        "+\tcafé 茶\n"
    ) in text
    assert "app/a<U+202E><U+000A>.py (added, +3 −0)" in text


def test_a_patch_comes_with_its_hash_risk_findings_and_base():
    run = changed_run()
    run.change.base_moved_to = "f" * 40

    text = shown(run)

    assert f"SHA-256 {run.change.revisions[-1].sha256}\nMedium risk.\n  It is large (app)." in text
    assert "main has since moved to ffffffffffff" in text
    assert "Blocking at app/limits.py:1-2: It allows" in shown(run, revision=2)


def test_a_wrapper_and_the_lack_of_checks_are_owned_up_to():
    run = changed_run()

    run.change.policy.wrapper = ["podman", "run"]
    assert "podman run" in shown(run)
    run.change.policy.checks, run.change.checks = [], []
    assert "Nothing was tested" in shown(run)
    gate = Gate(key="", kind="plan", sha256=run.change.plans[-1].sha256, title="", after_round=1)
    assert any("Nothing will be tested" in line.plain for line in gate_lines(run, gate))


def test_progress_names_who_blocks_a_task_and_repeats_nothing(capsys):
    run = changed_run()

    progress = ChangeProgress()
    progress.show(run)
    first = capsys.readouterr().err
    progress.show(run)
    ChangeProgress(since=run).show(run)

    assert "In the way of K1: app is locked by K1 of the run another-run" in first
    assert capsys.readouterr().err == ""
