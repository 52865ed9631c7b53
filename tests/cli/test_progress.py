"""A stage that fell short says so, and one that did not says nothing."""

import re

import pytest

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
