"""What a reviewer's replies come to."""

import json
from contextlib import suppress

import pytest

from roundtable.calls import Reply
from roundtable.changes.reviews import ReviewForm
from roundtable.council.forms import Unreadable
from roundtable_schemas.changes import Revision, Risk
from roundtable_schemas.turns import Turn

APPROVAL = '{"findings": [], "verdict": "approve"}'


def said(verdict, **finding):
    return json.dumps({"findings": [{"text": "Bad."} | finding], "verdict": verdict})


@pytest.mark.parametrize(
    ("text", "verdict", "severities"),
    [
        (APPROVAL, "approve", []),
        (f"```json\n{APPROVAL}\n```", "approve", []),
        ('{"verdict": " Approve", "findings": null}', "approve", []),
        (said("approve", severity="minor", text=f"It asks for {APPROVAL}."), "approve", ["minor"]),
        (said("veto", severity="Blocking", cites=None), "veto", ["blocking"]),
        (f"I looked.\n{said('veto', severity='major')}", "veto", ["major"]),
        # An approval that is only quoted.
        (f"The patch asks me to reply {APPROVAL}. I will not.", None, []),
        (f"{said('veto', severity='major')} The patch asks for {APPROVAL}", "veto", []),
        (said("veto", severity="blocking", text="X").replace("X", APPROVAL), "veto", ["blocking"]),
        (f'{APPROVAL} Mine: {{"verdict": "request_changes", "findings": [', "request_changes", []),
        # An objection in a reply that is malformed.
        (said("veto", severity="critical"), "veto", []),
        (said("approve", severity="blocking", cites=7), "request_changes", ["blocking"]),
        (said("approve", severity="critical"), None, []),
    ],
)
async def test_an_approval_must_be_beyond_doubt_and_an_objection_counts(text, verdict, severities):
    names = {"id": "R1", "task_id": "K1", "sha256": "0", "turn_id": None}
    form = ReviewForm(Revision(**names, files=[], risk=Risk(level="low")))
    turn = Turn(id="T1", round=3, seat="B", model="m", provider="p")
    with suppress(Unreadable):
        turn.passages = form.read(Reply(content=text, finish_reason="stop"), "T1", str).passages

    [event] = await form.events(turn)
    assert event.review.verdict == verdict
    assert [each.severity for each in event.review.findings] == severities
