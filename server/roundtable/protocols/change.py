"""The council plans, implements and reviews a change, and the person approves plan and patch."""

from collections.abc import Sequence

from roundtable.protocols.rounds import too_few_answers, turn_key
from roundtable.protocols.steps import (
    RESULT,
    SERVER,
    Bounds,
    Done,
    Round,
    Step,
    answer_at,
    finished_steps,
    has_result,
    readable_turns,
)
from roundtable.protocols.tasks import PLAN, REVIEW, STUDY, positions
from roundtable.provenance.conditions import patch_gate, plan_gate
from roundtable.provenance.revisions import final_revision
from roundtable_schemas import limits
from roundtable_schemas.changes import Change
from roundtable_schemas.runs import Gate, Run

CHANGE = "change"
IMPLEMENTERS_TOOL_SHARE = 4
"""An implementer may use its tools so many times as often as a seat that only reads."""

_APPLY = Step(key="apply", actor=SERVER, task=None, output="commit")
_CLOSING = Step(key=RESULT, actor=SERVER, task=None, output="closing")


class Changing:
    def next(self, run: Run) -> Sequence[Step] | Gate | Done:
        """Tasks go at their own pace, so the steps that are under way are among those returned."""
        if (change := run.change) is None or has_result(run) or run.retries:
            return Done()
        return planning(run, change) or _working(run, change)

    def bounds(self, run: Run) -> Bounds:
        change, seats = run.change, [seat.label for seat in run.seats]
        if change is None:
            return Bounds(_rounds(seats, seats, seats, 1), None, 0, procedure=CHANGE)
        if change.patch_sha256:
            rounds = _rounds([], [], change.reviewers, 1)
            return Bounds(
                rounds, None, len(change.reviewers) * (not run.steering), procedure=CHANGE
            )
        is_planned = bool(change.plans) and not planning(run, change)
        left = [each for each in positions(run, change).values() if each.state != "done"]
        revisions = (len(left) if is_planned else limits.MAX_TASKS + 1) * run.rounds
        # Each seat may have to stand in for a lead that fails.
        hits = 0 if is_planned else len(seats) * (1 if change.plans else 2)
        hits += revisions * (1 + len(change.reviewers))
        rounds = _rounds(run.leads, change.implementers, change.reviewers, revisions)
        return Bounds(rounds, None, hits, procedure=CHANGE)


def planning(run: Run, change: Change) -> Sequence[Step] | Gate | Done | None:
    """None once there is a plan to carry out."""
    if change.patch_sha256:
        return None
    answer = answer_at(run, key := plan_gate(len(change.plans)))
    if not change.plans or (answer and answer.outcome == "modify"):
        return _studies(run) or _plan(run, change)
    if not change.plans[-1].tasks or (answer and answer.outcome == "reject"):
        return [_CLOSING]
    if answer is None:
        sha256, title = change.plans[-1].sha256, "The plan waits for you"
        return Gate(key=key, kind="plan", sha256=sha256, title=title, after_round=PLAN)
    return None


def _studies(run: Run) -> list[Step]:
    finished = finished_steps(run)
    return [
        Step(key=key, actor=seat.label, task="change_study", output="passages", tools=True)
        for seat in run.seats
        if (key := turn_key(STUDY, seat.label)) not in finished
    ]


def _plan(run: Run, change: Change) -> Sequence[Step] | Done:
    finished = finished_steps(run)
    for lead in run.leads:
        if (key := f"{plan_gate(len(change.plans) + 1)}-{lead}") not in finished:
            step = Step(
                key=key,
                actor=lead,
                task="change_plan",
                sees=readable_turns(run, lead, PLAN),
                output="plan",
                tools=True,
                round=PLAN,
            )
            return [step]
    turns = [turn for turn in run.turns if turn.round == PLAN]
    return too_few_answers(turns, "No seat gave a plan that could be carried out.")


def _working(run: Run, change: Change) -> Sequence[Step] | Gate | Done:
    standing = positions(run, change).values()
    if failure := next((each.failure for each in standing if each.failure), None):
        return Done(failure)
    if steps := [step for each in standing for step in each.steps]:
        return steps
    revision = final_revision(change)
    assert revision, "A task that is done has a revision."
    if (answer := answer_at(run, key := patch_gate(revision))) is None:
        title = "The patch waits for your approval"
        return Gate(key=key, kind="patch", sha256=revision.sha256, title=title, after_round=REVIEW)
    return [_APPLY if answer.outcome == "accept" else _CLOSING]


def _rounds(
    leads: Sequence[str], implementers: Sequence[str], reviewers: Sequence[str], revisions: int
) -> list[Round]:
    return [
        Round("Study", "Study", "The seats read the project", "Study", leads, "passages"),
        Round("Plan", "Plan", "The plan", "Plan", leads[:1], "plan"),
        Round(
            *("Work", "Work", "The implementers' work", "Work", implementers[:1], "work"),
            times=revisions,
            tool_share=IMPLEMENTERS_TOOL_SHARE,
        ),
        Round("Review", "Review", "The reviews", "Review", reviewers, "review", times=revisions),
    ]
