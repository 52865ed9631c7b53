import pytest

from roundtable.protocols.stages import stages_of
from roundtable_schemas.briefs import Brief, BriefItem
from roundtable_schemas.runs import Notice, Run, Seat, Steering
from roundtable_schemas.turns import Turn

NOW = "2026-01-01T00:00:00Z"


def a_run(**fields):
    seats = [Seat(label="A", model="one"), Seat(label="B", model="two")]
    asked = {"mode": "regular", "question": "Why?", "rounds": 2, "status": "running"}
    return Run(id="run", chat_id="chat", created_at=NOW, seats=seats, **asked | fields)


def turn(round_, status, **fields):
    return Turn(id="T1", round=round_, seat="A", model="one", provider="p", status=status, **fields)


def steered(*, to_result):
    steering = Steering(
        gate="after-round-0", after_round=0, to_result=to_result, note="", author="", created_at=NOW
    )
    return PAUSED | {"steering": [steering]}


def brief(*supports):
    items = [BriefItem(section="answer", text="So.", support=s, citations=[]) for s in supports]
    return Brief(items=items, rejected=[])


def noticed(code, supports=("supported", "unchecked")):
    notices = [Notice(code=code, message="")]
    return CHECKED | {"status": "completed", "brief": brief(*supports), "notices": notices}


ANSWER, CRITIQUE, FAILED = turn(0, "completed"), turn(1, "refrained"), turn(1, "failed")
DEBATED = {"turns": [ANSWER, CRITIQUE]}
CHECKED = DEBATED | {"organizer": "o", "checker": "c"}
BOTH = [ANSWER.model_copy(update={"seat": seat, "step": f"round-0-{seat}"}) for seat in "AB"]
PAUSED = {"turns": BOTH, "pause": True}
ENDED = {"organizer": "o", "conclusion": "So.", "status": "completed"}

CASES = {
    "queued": ({"status": "queued"}, "pending pending pending pending"),
    "in a critique round": (DEBATED, "done active pending pending"),
    "ended early": (DEBATED | {"organizer": "o"}, "done done skipped active"),
    "without a quorum": ({"turns": [ANSWER], "status": "failed"}, "failed skipped skipped skipped"),
    "stopped": (DEBATED | {"status": "stopped"}, "done stopped skipped skipped"),
    "retried after a stop": (
        ENDED | {"turns": [ANSWER, turn(1, "stopped")]},
        "done stopped skipped done",
    ),
    "waiting": (PAUSED | {"status": "waiting"}, "done waiting pending pending"),
    "waiting after its last round": (
        PAUSED | DEBATED | {"rounds": 1, "status": "waiting"},
        "done done waiting",
    ),
    "just continued": (steered(to_result=False), "done active pending pending"),
    "sent to its result": (steered(to_result=True), "done skipped skipped active"),
    "stopped in a pause": (PAUSED | {"status": "stopped"}, "done stopped skipped skipped"),
    "stopped before a pause": (
        PAUSED | {"turns": [turn(0, "stopped")], "status": "stopped"},
        "stopped skipped skipped skipped",
    ),
    "being checked": (CHECKED, "done done skipped done active"),
    "checked": (CHECKED | {"brief": brief(), "status": "completed"}, "done done skipped done done"),
    "stopped in the check": (
        CHECKED | {"brief": brief(), "status": "stopped"},
        "done done skipped done stopped",
    ),
    "left unchecked by a failure": (noticed("CHECK_FAILED", []), "done done skipped done failed"),
    "without any critique": (ENDED | {"turns": [ANSWER, FAILED]}, "done failed skipped done"),
    "short of a critique": (
        ENDED | {"turns": [ANSWER, CRITIQUE, FAILED]},
        "done incomplete skipped done",
    ),
    "short of an answer": (
        {"turns": [ANSWER, turn(0, "refrained"), CRITIQUE]},
        "incomplete active pending pending",
    ),
    "left with half an answer": (
        ENDED | {"turns": [turn(0, "completed", cut_off=True)]},
        "incomplete skipped skipped done",
    ),
    "left with half a result": (noticed("RESULT_CUT_OFF"), "done done skipped incomplete done"),
    "left with no claim": (
        noticed("NO_CLAIM_ACCEPTED", []) | {"checker": None},
        "done done skipped failed",
    ),
    "checked in part": (noticed("CHECK_INCOMPLETE"), "done done skipped done incomplete"),
    "given no verdict": (
        noticed("CHECK_INCOMPLETE", ["unchecked"]),
        "done done skipped done failed",
    ),
    "without its checker": (
        noticed("CHECK_FAILED") | {"checker": None},
        "done done skipped done failed",
    ),
}


@pytest.mark.parametrize(("fields", "expected"), CASES.values(), ids=CASES)
def test_the_stages_of_a_run_that_is(fields, expected):
    assert " ".join(stage.state for stage in stages_of(a_run(**fields))) == expected
