"""A change's live progress, on stderr: its tasks, locks, revisions, checks and reviews."""

from roundtable.cli.progress import RunProgress
from roundtable.cli.terminal import err, printable, say
from roundtable.exports import changes, wording
from roundtable.provenance.conditions import checks_of, reviews_of
from roundtable.provenance.revisions import ALL, tasks_of
from roundtable_schemas.changes import Change, Lock, Revision
from roundtable_schemas.runs import Run

TITLE_CHARS = 60
HOLDERS_CHARS = 600


class ChangeProgress(RunProgress):
    def __init__(self, since: Run | None = None) -> None:
        """What had happened by `since` is not told again."""
        super().__init__()
        self._latest: dict[str, str] = {}
        if since:
            with err.capture():
                self._show_course(since)

    def _show_course(self, run: Run) -> None:
        if (change := run.change) is None:
            return
        project = f"{run.project.name}. " if run.project else ""
        self._say_once(f"Project: {project}{changes.base_line(change)}", "")
        for notice in run.notices:
            self._say_once(f"! {wording.one_line(notice.message)}", "yellow")
        for stage in run.stages:
            # The later stages overlap, and the tasks' own lines tell of them.
            if stage.key in ("round-0", "round-1") and stage.state not in ("pending", "skipped"):
                self._say_once(stage.caption, "bold")
            for turn in run.turns:
                if turn.round == stage.round:
                    self._show_turn(turn, with_outcome=turn.round == 0 or turn.error is not None)
        for revision in change.revisions:
            self._show_revision(run, change, revision)
        self._show_tasks(run, change)

    def _show_revision(self, run: Run, change: Change, revision: Revision) -> None:
        name = f"  {revision.id} of {_name(revision.task_id)}"
        size = changes.size_line(revision.files)
        self._say_once(f"{name}: {size}, {revision.risk.level} risk", "")
        for check in (checks := checks_of(change, revision)):
            style = "green" if check.passed else "red"
            self._say_once(f"{name}: {changes.check_line(check)}", style)
        for review in reviews_of(change, revision):
            style = "green" if review.verdict == "approve" else "yellow"
            self._say_once(f"{name}: {changes.review_line(run, review)}", style)
        is_told = any(not check.passed for check in checks)
        for each in change.progress.revisions:
            if each.revision_id == revision.id and each.state == "sent_back" and not is_told:
                self._say_once(f"{name}: {wording.one_line(each.caption)}", "yellow")

    def _show_tasks(self, run: Run, change: Change) -> None:
        tasks = {task.id: task for task in tasks_of(change)}
        locks = {each.task_id: each for each in change.locks}
        for progress in change.progress.tasks:
            if progress.state == "pending" or (task := tasks.get(progress.task_id)) is None:
                continue
            name = _name(task.id)
            title = task.title if task.id == ALL else f"{name} {task.title}"
            # Its caption counts the reviews, each of which gets a line of its own.
            is_in_review = progress.state == "reviewing"
            caption = f"{progress.revision_id} is in review" if is_in_review else progress.caption
            line = f"{wording.opening(title, TITLE_CHARS)}: {wording.one_line(caption)}"
            self._say_if_new(task.id, line, "bold")
            if (own := locks.get(task.id)) and own.state == "held":
                paths = wording.opening(", ".join(task.paths))
                self._say_if_new(f"{task.id} locks", f"  Locked for {name}: {paths}", "dim")
            elif own and own.state == "waiting":
                holders = "; ".join(_holder(run, lock) for lock in own.blocked_by)
                line = f"  In the way of {name}: {wording.opening(holders, HOLDERS_CHARS)}"
                self._say_if_new(f"{task.id} locks", line, "yellow")

    def _say_if_new(self, subject: str, line: str, style: str) -> None:
        """Unlike a turn, a task can come back to a state that it was in."""
        if self._latest.get(subject) != line:
            self._latest[subject] = line
            say(line, style)

    def _at_work(self, run: Run) -> list[tuple[str, str]]:
        tasks = run.change.progress.tasks if run.change and run.status == "running" else []
        return super()._at_work(run) + [
            (printable(task.task_id), task.caption)
            for task in tasks
            if task.state in ("waiting", "checking")
        ]


def _name(task_id: str) -> str:
    return "all tasks" if task_id == ALL else task_id


def _holder(run: Run, lock: Lock) -> str:
    other = "" if lock.run_id == run.id else f" of the run {lock.run_id}"
    return f"{lock.path} is locked by {_name(lock.task_id)}{other}"
