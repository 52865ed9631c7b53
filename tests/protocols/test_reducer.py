"""`frontend/src/runs/reducer.test.ts` folds the same file, so that the two reducers agree.

A case is an opening run and a list of checkpoints. A checkpoint has events, and the fields of the
run that they change. Every other field must stay as it was.
"""

import json
from pathlib import Path

import pytest

from roundtable.reducer import apply
from roundtable_schemas.events import EVENT
from roundtable_schemas.runs import Run

CASES = json.loads((Path(__file__).parents[1] / "fixtures/reducer-cases.json").read_text("utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_events_fold_to_the_expected_run(case):
    run, expected = Run.model_validate(case["opening"]), case["opening"]

    for checkpoint in case["checkpoints"]:
        for event in checkpoint["events"]:
            apply(run, EVENT.validate_python(event))
        expected = expected | checkpoint["changed"]

        # Without the defaults of fields that an old event lacks, which the browser does not add.
        assert run.model_dump(mode="json", exclude_unset=True) == expected, checkpoint["when"]


def test_the_cases_hold_every_type_of_event():
    checkpoints = [checkpoint for case in CASES for checkpoint in case["checkpoints"]]
    held = {event["type"] for checkpoint in checkpoints for event in checkpoint["events"]}

    assert held == set(EVENT.json_schema()["discriminator"]["mapping"])
