"""What a seat is told for its step of a change: the plan, and what has come back."""

from collections.abc import Iterator

from roundtable.changes.plans import plan_text, task_text
from roundtable.changes.replies import code
from roundtable.council.agenda import Agenda
from roundtable.council.masking import Mask, chat_mask, unmasked
from roundtable.council.transcript import block
from roundtable.protocols.steps import Step
from roundtable.protocols.tasks import PLAN, change_of, revisions_of, task_of
from roundtable.provenance.conditions import checks_of, reviews_of, verdict_on
from roundtable.provenance.revisions import ALL, changed_paths, starting_files
from roundtable_schemas import limits
from roundtable_schemas.changes import Change, Finding, Revision, Task
from roundtable_schemas.runs import Run

MAX_PLACES = 6


def values_for(run: Run, step: Step, agenda: Agenda) -> dict[str, object]:
    """For the placeholders of the step's prompt."""
    change, mask = change_of(run), _mask(run, step, agenda)
    report = [*_checks(change), *_wishes(run, step)]
    plan = plan_text(change.plans[-1]) if change.plans else "There is none yet."
    if step.subject:
        task = task_of(change, step.subject)
        plan = _assignment(change, task)
        is_review = step.output == "review"
        report += _to_review(change, task) if is_review else _sent_back(run, change, task)
    return {
        "plan": block("change_plan", mask(plan)),
        "report": block("change_report", mask("\n\n".join(report))),
        "most_tasks": limits.MAX_TASKS,
        "most_uses": agenda.uses_per_turn,
    }


def logs_for(change: Change, step: Step) -> list[tuple[str, str]]:
    """A reviewer gets all, and an implementer that of the check which failed."""
    judged = _last_judged(change, task_of(change, step.subject)) if step.subject else None
    return [
        (f"Log of “{check.command}” on {check.revision_id}", check.log or "(It wrote nothing.)")
        for check in (checks_of(change, judged) if judged else ())
        if step.output == "review" or not check.passed
    ]


def _mask(run: Run, step: Step, agenda: Agenda) -> Mask:
    """An implementer judges nobody, and must get the plan just as the person accepted it.

    For a reviewer, too, a model that the plan or a note names is part of the subject.
    """
    if step.output == "work" or not (step.subject or run.mode == "auditable"):
        return unmasked
    subject = [*map(plan_text, change_of(run).plans[-1:]), *(each.note for each in run.steering)]
    blind = run.model_copy(update={"mode": "auditable"})
    return chat_mask([blind], agenda.models, "\n".join(subject))


def _assignment(change: Change, task: Task) -> str:
    plan = change.plans[-1]
    if change.patch_sha256:
        return "The patch was written elsewhere, with no plan. It is to reach the goal by itself."
    if task.id == ALL or len(plan.tasks) == 1:
        return f"{plan_text(plan)}\n\nThe task at hand is this whole plan, with all its paths."
    others = "\n".join(
        f"- {each.id}: {each.title} ({', '.join(map(code, each.paths))})"
        for each in plan.tasks
        if each.id != task.id
    )
    return (
        f"{plan.summary}\n\nThe task at hand:\n\n{task_text(task)}\n\n"
        f"The other tasks are done and reviewed apart. Only those that it waits for are in the "
        f"files already.\n{others}"
    )


def _checks(change: Change) -> Iterator[str]:
    commands = ", ".join(map(code, change.policy.checks))
    yield f"Every revision must pass: {commands}." if commands else "The project has no checks."


def _wishes(run: Run, step: Step) -> Iterator[str]:
    """Those about an earlier plan are in the plan that was accepted."""
    for each in (each for each in run.steering if each.note):
        is_of_a_plan = each.after_round == PLAN
        if not (step.subject and is_of_a_plan and each.outcome == "modify"):
            yield f"The person wrote about {'a plan' if is_of_a_plan else 'a patch'}: {each.note}"


def _to_review(change: Change, task: Task) -> Iterator[str]:
    revision = revisions_of(change, task)[-1]
    yield "This one has passed them." if change.policy.checks else "So nothing has been tested."
    if task.id != ALL and not changed_paths(starting_files(change, task), revision.files):
        yield "Nothing was edited for this task. Judge whether it is done all the same."
    for file in (f for f in revision.files if f.status == "changed" and f.old_mode != f.new_mode):
        yield f"The mode of {code(file.path)} goes from {file.old_mode} to {file.new_mode}."
    for reason in revision.risk.reasons:
        yield f"A rule points out: {reason.message} {', '.join(map(code, reason.paths))}".strip()


def _sent_back(run: Run, change: Change, task: Task) -> Iterator[str]:
    if judged := _last_judged(change, task):
        if (verdict := verdict_on(change, judged)).state == "sent_back":
            yield f"{judged.id} was sent back. {verdict.reason}"
        findings = [each for review in reviews_of(change, judged) for each in review.findings]
        if findings:
            listed = (f"- {each.severity}{_places(run, each)}: {each.text}" for each in findings)
            yield "\n".join([f"The reviewers' findings on {judged.id}:", *listed])
    if (revisions := revisions_of(change, task)) and (last := revisions[-1]).faults:
        yield (
            f"{last.id} was sent back. {' '.join(last.faults)} "
            "Your edits within the task's paths are kept, and any others are undone."
        )


def _last_judged(change: Change, task: Task) -> Revision | None:
    return next((each for each in reversed(revisions_of(change, task)) if not each.faults), None)


def _places(run: Run, finding: Finding) -> str:
    """By name and line, since the implementer's IDs change with its edits."""
    lines: dict[str, list[str]] = {}
    titles = {source.id: source.title for source in run.sources}
    for source_id, _, number in (cite.partition(".") for cite in finding.cites):
        lines.setdefault(titles[source_id], []).append(number)
    named = (f"{title}: {', '.join(each[:MAX_PLACES])}" for title, each in lines.items())
    return f" ({'; '.join(named)})" if lines else ""
