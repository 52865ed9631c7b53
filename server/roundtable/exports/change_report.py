"""A change as a report: what became of it, on what evidence, on whose word, and its diff."""

from collections.abc import Iterator

from roundtable.exports import changes, wording
from roundtable.exports.change_outcome import outcome
from roundtable.exports.code import CitedCode
from roundtable.exports.diffs import diff_blocks, log_blocks
from roundtable.exports.document import Block, Heading, Items, Paragraph, Quote, Speech, Text, plain
from roundtable.provenance import conditions
from roundtable.provenance.revisions import final_revision, latest_revision, tasks_of
from roundtable_schemas.changes import Change, Finding, Revision, Task
from roundtable_schemas.runs import Run, Steering

MAX_QUOTED_LINES = 4
"""Of a finding's first place."""

_ANSWERS = {"accept": "Accepted", "reject": "Rejected", "modify": "Asked for changes to"}


class ChangeReport:
    def __init__(self, run: Run, change: Change, level: int) -> None:
        """`level` is that of its highest headings."""
        self._run = run
        self._change = change
        self._level = level
        self._code = CitedCode(run)

    def blocks(self, anchor: str = "") -> Iterator[Block]:
        change, final = self._change, final_revision(self._change)
        headline, rest = outcome(self._run, change)
        yield Heading(self._level, "Outcome", anchor)
        yield _led(headline, rest)
        yield from plain(changes.base_line(change), "warning" if change.base_moved_to else "body")
        if not change.policy.checks:
            yield from plain(changes.NOTHING_TESTED, "warning")
        elif wrapper := changes.wrapper_line(change):
            yield from plain(wrapper, "caution")
        yield from self._plan()
        if final:
            yield Heading(self._level, f"Final revision: {final.id}")
            yield from self._revision(final)
        yield from self._answers()
        if others := [each for each in change.revisions if each is not final]:
            yield Heading(self._level, "Earlier revisions" if final else "Revisions")
        for revision in others:
            yield Heading(4, revision_title(change, revision))
            yield from self._revision(revision)
        if last := final or next(reversed(change.revisions), None):
            yield Heading(self._level, f"Diff of {last.id}")
            part = "" if final else " It is the last revision made, and not the whole change."
            yield from plain(f"{changes.size_line(last.files)}.{part}", "aside")
            yield from diff_blocks(last.files, level=4)

    def _plan(self) -> Iterator[Block]:
        if self._change.patch_sha256:
            return
        yield Heading(self._level, "Plan")
        if not self._change.plans:
            yield from plain("None was made.")
            return
        *earlier, plan = self._change.plans
        # As plain text, since Markdown would turn a name like __init__ into another.
        yield Speech([*plain(plan.summary)])
        if plan.tasks:
            yield Items([[*self._task(task)] for task in plan.tasks])
        if earlier:
            yield from plain(f"It replaced {wording.counted(len(earlier), 'plan')}.", "aside")

    def _task(self, task: Task) -> Iterator[Block]:
        yield _led(f"{task.id}:", task.title)
        if task.instructions:
            yield from plain(task.instructions)
        facts = [
            task.implementer and f"Implementer: {wording.who(self._run, task.implementer)}",
            f"Paths: {', '.join(task.paths)}",
            task.waits_for and f"Waits for: {', '.join(task.waits_for)}",
            task.done_when and f"Done when: {task.done_when}",
        ]
        yield from plain(wording.one_line(" · ".join(str(e) for e in facts if e)), "aside")

    def _revision(self, revision: Revision) -> Iterator[Block]:
        change = self._change
        yield _led(*self._standing(revision))
        yield from plain(f"{self._author(revision)} {changes.size_line(revision.files)}.")
        yield _hash(revision.sha256)
        yield from plain(changes.risk_line(revision.risk))
        checks = conditions.checks_of(change, revision)
        listed: list[list[Block]] = [
            [_led("Check:", changes.check_line(each)), *log_blocks(each.log * (not each.passed))]
            for each in checks
        ]
        for command in change.policy.checks[len(checks) :]:
            listed.append([_led("Check:", f"“{wording.opening(command)}” has not run.")])
        for review in conditions.reviews_of(change, revision):
            findings = [[*self._finding(each)] for each in review.findings]
            said = _led("Review:", changes.review_line(self._run, review))
            listed.append([said, Items(findings)] if findings else [said])
        if listed:
            yield Items(listed)

    def _standing(self, revision: Revision) -> tuple[str, str]:
        gate = conditions.patch_gate(revision)
        if any((each.gate, each.outcome) == (gate, "modify") for each in self._run.steering):
            return "Sent back.", "The person asked for changes."
        verdict = conditions.verdict_on(self._change, revision)
        is_last = revision is latest_revision(self._change, revision.task_id)
        headline = {
            "open": "Not judged.",
            "passed": "Passed by the council.",
            "sent_back": "Not passed." if is_last else "Sent back.",
            "vetoed": "Vetoed.",
            "unapproved": "Not passed.",
        }
        return headline[verdict.state], verdict.reason

    def _author(self, revision: Revision) -> str:
        if turn := next((each for each in self._run.turns if each.id == revision.turn_id), None):
            return f"{wording.who(self._run, turn.seat)} wrote it."
        return (
            "It was written elsewhere."
            if self._change.patch_sha256
            else "It combines the tasks' work."
        )

    def _finding(self, finding: Finding) -> Iterator[Block]:
        grade = Text(f"{finding.severity.capitalize()}:", ("strong",))
        yield Paragraph([grade, Text(" "), Text(wording.one_line(finding.text))])
        places = changes.locations(self._run, finding)
        yield from self._code.blocks(places, quoted=1, most=MAX_QUOTED_LINES)

    def _answers(self) -> Iterator[Block]:
        yield Heading(self._level, "The person's answers")
        answers = [[*_answer(each)] for each in self._run.steering if each.outcome]
        yield from [Items(answers)] if answers else plain("None was given.")


def revision_title(change: Change, revision: Revision) -> str:
    titles = (task.title for task in tasks_of(change) if task.id == revision.task_id)
    return f"{revision.id} · {revision.task_id}: {wording.opening(next(titles, ''))}"


def _answer(answer: Steering) -> Iterator[Block]:
    kind, _, name = answer.gate.partition("-")
    what = f"{_ANSWERS[answer.outcome or '']} {f'plan {name}' if kind == 'plan' else name}:"
    yield _led(what, f"{answer.author}, {wording.when(answer.created_at)}")
    yield _hash(answer.sha256 or "")
    if answer.note:
        yield Quote(plain(answer.note))


def _led(lead: str, rest: str) -> Paragraph:
    return Paragraph([Text(lead, ("strong",)), Text(f" {wording.one_line(rest)}")])


def _hash(sha256: str) -> Paragraph:
    return Paragraph([Text("SHA-256 "), Text(sha256, ("code",))], "aside")
