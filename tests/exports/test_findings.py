"""A review in the readable formats and as SARIF."""

from urllib.parse import unquote

import pytest

from roundtable.exports.sarif import sarif
from roundtable.shares.snapshot import public_run
from roundtable_schemas.briefs import Brief
from roundtable_schemas.runs import Notice
from roundtable_schemas.turns import Failure
from tests.exports.records import written
from tests.exports.reviews import CODE, ODD_PATH, review, sarif_run
from tests.exports.samples import READABLE, VIEWER, assert_in_order, text_of

PROJECT = "shop, 9 files. Changed since main: 2 files, +31 −1, and 1 more that no seat sees."


@pytest.mark.parametrize("file_format", READABLE)
def test_an_export_opens_with_the_findings_from_the_gravest(file_format):
    run = public_run(review(), include_files=True)

    text = text_of(file_format, written(file_format, run))

    assert_in_order(
        text,
        *(PROJECT, "Findings", "Blocking: Any", "src/auth.py:7 (removed by the diff"),
        *("7 | check(token)", "src/auth.py:12-13", "12 | def allowed(token):"),
        *("Major: The check is gone.", "Minor, disputed: The steps repeat.", f"{ODD_PATH}:1-30"),
        *("8 | step(8)", "and 22 more lines", "Answer", "Test it.", "See src/auth.py:12-13"),
        *("Sources", "S4.12-13", "30 | step(30)", "Transcript", "Read src/auth.py:1-80."),
        *(
            "Searched the files for “token in *.py”.",
            "Had no tools",
            "its own: Grep token, which failed.",
        ),
    )
    assert ("never cited" in text, "\x1b" in text, "Corrections" in text) == (False, False, False)


@pytest.mark.parametrize("file_format", ["md", "pdf"])
def test_a_memo_has_the_project_and_each_findings_first_place(file_format):
    text = text_of(file_format, written(file_format, review(), memo=True))

    assert_in_order(
        text,
        *(PROJECT, "Findings", "3 findings: 1 blocking, 1 major, 1 minor.", "Blocking: Any"),
        *("7 | check(token)", "See also src/auth.py:12-13", "4 | step(4)", "26 more", "Answer"),
    )


def test_code_stays_code_and_private_code_stays_out():
    shown = VIEWER.render(written("md", review()).decode())
    private = written("txt", public_run(review())).decode()

    assert "return True  # ``` &lt;b&gt;*all*&lt;/b&gt;" in shown
    assert "<b>" not in shown
    assert ("src/auth.py:12-13" in private, "withheld" in private) == (True, True)
    assert ("allowed(token)" in private, "token in" in private) == (False, False)


def test_sarif_has_each_finding_at_its_lines_and_what_may_be_missing():
    notices = [Notice(code="DIFF_SHORTENED", message="Raise ROUNDTABLE_SOMETHING.")]

    run = sarif_run(sarif(review(notices=notices), "apps/shop"))

    blocking, major, minor = run["results"]
    assert [each["level"] for each in run["results"]] == ["error", "warning", "note"]
    assert [each["ruleId"] for each in run["results"]] == [
        rule["id"] for rule in run["tool"]["driver"]["rules"]
    ]
    assert blocking["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "apps/shop/src/auth.py", "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": 12, "endLine": 13, "snippet": {"text": "\n".join(CODE.values())}},
    }
    assert blocking["message"]["text"] == (
        r"Any `{{0}}` passes, as in hooks\[2\](0). "
        "See also [src/auth.py:7 (removed by the diff, and numbered as before it)](1)."
    )
    assert [each["id"] for each in blocking["relatedLocations"]] == [1]
    assert major["locations"][0]["physicalLocation"]["region"] == {"startLine": 1}
    assert "src/auth.py:7 (removed" in major["message"]["text"]
    assert "check(token)" in major["locations"][0]["message"]["text"]
    assert "The seats disagree" in minor["message"]["text"]
    [invocation] = run["invocations"]
    shortened, rejected, _ = invocation["toolExecutionNotifications"]
    assert invocation["executionSuccessful"]
    assert shortened["message"]["text"] == "The seats had room for only part of the diff."
    assert (rejected["level"], "It leaks." in rejected["message"]["text"]) == ("warning", True)


def test_sarif_escapes_paths_and_knows_a_finding_again_in_other_words():
    reworded = review()
    reworded.brief.items[1].text = "Thirty steps are alike."
    reworded.brief.items.append(reworded.brief.items[1])

    *_, before = sarif_run(sarif(review()))["results"]
    *_, after, twin = sarif_run(sarif(reworded))["results"]

    uri = before["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert (uri, unquote(uri)) == ("c%3Ad/a%20b%23%C3%A9%25%5B1%5D.py", ODD_PATH)
    assert before["partialFingerprints"] == after["partialFingerprints"]
    assert twin["partialFingerprints"] != after["partialFingerprints"]


@pytest.mark.parametrize(
    ("status", "brief", "why"),
    [
        ("running", None, "has not ended"),
        ("stopped", None, "was stopped"),
        ("failed", None, "failed"),
        ("completed", None, "gave no brief"),
        ("completed", Brief(items=[], rejected=[], rules=3), "no claim"),
    ],
)
def test_sarif_of_no_review_never_looks_clean(status, brief, why):
    error = Failure(code="BAD_KEY", message="The provider said hunter2.", remedy="")

    log = sarif(review(status=status, brief=brief, error=error))

    run = sarif_run(log)
    [invocation] = run["invocations"]
    first = invocation["toolExecutionNotifications"][0]
    assert (invocation["executionSuccessful"], "results" in run) == (False, False)
    assert (first["level"], why in first["message"]["text"]) == ("error", True)
    assert b"hunter2" not in log


async def test_a_run_with_no_project_has_no_sarif(user):
    run = await user.ask(mode="auditable")

    assert await user.refusal("GET", f"/runs/{run['id']}/sarif") == (409, "NO_REVIEW")
