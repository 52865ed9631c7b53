"""A stage that fell short says so, and one that did not says nothing."""

import re

import pytest

from roundtable.cli.progress import RunProgress
from roundtable_schemas.turns import Search
from tests.exports.records import STUDY, sourced_run
from tests.scripted.gateway import Fail, Say

SHORTFALL = re.compile(r"^\S.* (?:failed|is incomplete|was stopped|was skipped)\.$", re.MULTILINE)
INVENTED = {"items": [{"section": "answer", "cites": ["T99"], "text": "Invented."}]}


@pytest.mark.parametrize(
    ("reply", "calls", "said"),
    [
        (Say("Use PostgreSQL."), {"kind": "answer"}, []),
        (Fail(402), {"kind": "critique"}, ["Critique round 1 of 1 failed."]),
        (
            Fail(402),
            {"kind": "critique", "model": "gamma"},
            ["Critique round 1 of 1 is incomplete."],
        ),
        (
            Fail(402),
            {"kind": "answer"},
            ["Round zero failed.", "Critique round 1 of 1 was skipped.", "The brief was skipped."],
        ),
        (Fail(402), {"kind": "brief"}, ["The brief failed."]),
        (Say(INVENTED), {"kind": "brief"}, ["The brief failed."]),
        (Fail(402), {"kind": "check"}, ["The check failed."]),
    ],
)
def test_progress_names_each_stage_that_fell_short(roundtable, gateway, reply, calls, said):
    gateway.on(reply, **calls)

    progress = roundtable("ask", "Which database?").stderr

    assert "Round zero: each seat answers alone" in progress
    assert SHORTFALL.findall(progress) == said


def test_progress_names_each_use_of_a_tool_once_it_has_ended(capsys):
    run, progress = sourced_run(), RunProgress()
    run.turns[0].searches = [Search(query="billing\nvendors", status="failed"), Search(query="x")]

    progress.show(run)
    progress.show(run)

    assert [line for line in capsys.readouterr().err.splitlines() if "answer" not in line][:3] == [
        "  T1 A alpha searched the web for “billing vendors”, which failed",
        f"  T2 C gamma read the page {STUDY}, as far as it had room",
        "  T2 C gamma calculated 40 * 12",
    ]
