"""The protocol `change`, in memory, with seats and a person that act at random."""

import random

import pytest

from roundtable.protocols.registry import PROTOCOLS
from roundtable.protocols.stages import stage_changes
from roundtable.protocols.steps import SERVER, Done
from roundtable.protocols.tasks import revisions_of, task_of
from roundtable.provenance.conditions import checks_of, unmet_conditions
from roundtable.provenance.revisions import overlap, plan_hash, revision_hash, starting_files
from roundtable.reducer import apply
from roundtable_schemas import events
from roundtable_schemas.changes import (
    Approvals,
    Change,
    Check,
    FilePatch,
    Finding,
    Plan,
    Policy,
    Review,
    Revision,
    Risk,
    Task,
)
from roundtable_schemas.runs import Gate, Steering
from roundtable_schemas.turns import Turn
from tests.support.in_memory import a_run

PROTOCOL = PROTOCOLS["change"]
PATHS = ["a", "b", "c", "d"]


def a_change(draw):
    run = a_run(draw.randint(2, 5), protocol="change", rounds=draw.randint(1, 3))
    run.leads, run.status = [seat.label for seat in run.seats], "running"
    writers = draw.randint(1, len(run.leads) - 1)
    run.change = Change(
        base="0" * 40,
        base_branch="main",
        policy=Policy(checks=["lint", "test"][: draw.randint(0, 2)], approvals=Approvals(high=2)),
        implementers=run.leads[:writers],
        reviewers=run.leads[writers:],
    )
    return run


def a_plan(draw, change, turn_id):
    tasks = []
    for number in range(1, draw.randint(1, 4) + 1):
        paths = draw.sample(PATHS, draw.randint(1, 2))
        waits = [each.id for each in tasks if overlap(each.paths, paths) or draw.random() < 0.2]
        seat = draw.choice(change.implementers)
        tasks.append(
            Task(id=f"K{number}", title="T", paths=paths, waits_for=waits, implementer=seat)
        )
    return Plan(sha256=plan_hash("", tasks), turn_id=turn_id, summary="", tasks=tasks)


def a_revision(draw, change, task, turn_id):
    """Each path's diff lists the tasks that have worked on it."""
    files = {file.path: file for file in starting_files(change, task)}
    for path in task.paths if turn_id else ():
        diff = f"{files[path].diff if path in files else ''}{task.id} "
        counts = {"binary": False, "added_lines": 1, "removed_lines": 0}
        files[path] = FilePatch(
            path=path, status="added", old_mode=None, new_mode="100644", diff=diff, **counts
        )
    return Revision(
        id=f"R{len(change.revisions) + 1}",
        task_id=task.id,
        sha256=revision_hash(change.base, listed := [files[path] for path in sorted(files)]),
        turn_id=turn_id,
        files=listed,
        risk=Risk(level="high" if draw.random() < 0.1 else "low"),
        faults=["Outside."] * (draw.random() < 0.05),
    )


def outcome_of(draw, run, step):
    change, turn_id = run.change, None if step.actor == SERVER else f"T{len(run.turns) + 1}"
    task = task_of(change, step.subject) if step.subject else None
    if step.output == "plan":
        yield events.PlanProposed(plan=a_plan(draw, change, turn_id))
    elif step.output in ("work", "combination"):
        yield events.RevisionMade(revision=a_revision(draw, change, task, turn_id))
    elif task:
        revision = revisions_of(change, task)[-1]
        names = {"revision_id": revision.id, "sha256": revision.sha256}
        if step.output == "check":
            command, code = (
                change.policy.checks[len(checks_of(change, revision))],
                draw.random() < 0.1,
            )
            ran = {"passed": not code, "exit_code": code, "duration_ms": 1, "log": ""}
            yield events.CheckFinished(check=Check(**names, command=command, **ran))
        else:
            verdict = draw.choices(["approve", "request_changes", "veto", None], [50, 4, 1, 2])[0]
            found = [Finding(severity="blocking", cites=[], text="No.")] * (draw.random() < 0.04)
            said = {"seat": step.actor, "turn_id": turn_id, "verdict": verdict, "findings": found}
            yield events.ReviewFinished(review=Review(**names, **said))
    if turn_id:
        seat = {"seat": step.actor, "model": "m", "provider": "p", "status": "completed"}
        turn = Turn(id=turn_id, step=step.key, round=step.round, **seat)
        yield events.TurnFinished(turn_id=turn_id, turn=turn)


def played(seed):
    """The run and its last step. Of the steps that are due, a drawn one ends first."""
    run = a_change(draw := random.Random(seed))
    hits = PROTOCOL.bounds(run).hits
    while not isinstance(due := PROTOCOL.next(run), Done):
        if isinstance(due, Gate):
            outcome = draw.choices(["accept", "modify", "reject"], [12, 3, 1])[0]
            steering = Steering(
                **{"gate": due.key, "sha256": due.sha256, "after_round": due.after_round},
                **{"outcome": outcome, "to_result": False, "note": "", "author": "the owner"},
                created_at=run.created_at,
            )
            apply(run, events.RunContinued(steering=steering))
            hits = PROTOCOL.bounds(run).hits
            continue
        if (step := draw.choice(due)).output in ("commit", "closing"):
            return run, step.output
        at_work = [task_of(run.change, id_).paths for id_ in {each.subject for each in due} if id_]
        assert not any(overlap(a, b) for n, a in enumerate(at_work) for b in at_work[:n])
        assert (hits := hits - (step.actor != SERVER)) >= 0
        for event in [*outcome_of(draw, run, step), *stage_changes(run)]:
            apply(run, event)
    return run, due.failure.code


@pytest.fixture(scope="module")
def games():
    return [*map(played, range(150))]


def test_every_end_is_reached(games):
    assert {end for _, end in games} == {
        *("commit", "closing", "CHANGE_VETOED", "CHECK_NOT_PASSED", "PATCH_REFUSED"),
        *("REVIEW_BLOCKED", "TOO_FEW_APPROVALS"),
    }


def test_the_apply_is_reached_only_with_a_whole_case(games):
    for run, end in games:
        change = run.change
        assert (unmet_conditions(change, run.steering) == []) == (end == "commit")
        if end == "commit":
            last = change.revisions[-1]
            reviews = [each for each in change.reviews if each.revision_id == last.id]
            checks = [(e.command, e.passed) for e in change.checks if e.revision_id == last.id]
            assert checks == [(command, True) for command in change.policy.checks]
            assert sorted(each.seat for each in reviews) == change.reviewers
            assert not last.faults and not any(each.findings for each in reviews)
            assert [e.verdict for e in reviews].count("approve") > (last.risk.level == "high")
            assert (run.steering[-1].outcome, run.steering[-1].sha256) == ("accept", last.sha256)


def test_no_tasks_work_is_lost_in_the_combination(games):
    for run, _ in (each for each in games if each[1] == "commit"):
        for file in run.change.revisions[-1].files:
            locked_by = [task.id for task in run.change.plans[-1].tasks if file.path in task.paths]
            assert [*dict.fromkeys(file.diff.replace("all", "").split())] == locked_by
