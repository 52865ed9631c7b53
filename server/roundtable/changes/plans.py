"""Reads the lead's reply as a plan."""

import posixpath
import re
from collections.abc import Callable, Sequence
from typing import Annotated

from pydantic import BaseModel, Field

from roundtable.calls import Reply
from roundtable.changes.replies import Text, code, parsed
from roundtable.council.forms import Unreadable, Written
from roundtable.projects.exclusions import MESSAGES, composed, reason_in_path
from roundtable.provenance.passages import split_passages
from roundtable.provenance.revisions import overlap, plan_hash
from roundtable_schemas import limits
from roundtable_schemas.base import NOT_BLANK
from roundtable_schemas.changes import Plan, Task
from roundtable_schemas.events import PlanProposed
from roundtable_schemas.turns import Turn

MAX_TITLE_CHARS = 200

_ALL_UNDER_IT = re.compile(r"(^|/)\*{1,2}(/\*)?$")


class _WrittenTask(BaseModel):
    title: Annotated[Text, Field(max_length=MAX_TITLE_CHARS), NOT_BLANK]
    instructions: Text = ""
    paths: Annotated[list[Text], Field(min_length=1, max_length=limits.MAX_TASK_PATHS)]
    waits_for: list[int] = []
    done_when: Text = ""


class _WrittenPlan(BaseModel):
    summary: Text = ""
    tasks: Annotated[list[_WrittenTask], Field(max_length=limits.MAX_TASKS)]


class PlanForm:
    def __init__(self, implementers: Sequence[str]) -> None:
        self._implementers = implementers
        self._plan: Plan | None = None

    def preview(self, text: str) -> str:
        return ""

    def read(self, reply: Reply, turn_id: str, with_ids: Callable[[str], str]) -> Written:
        written = parsed(reply, _WrittenPlan, "tasks")
        if not (written.tasks or written.summary):
            raise Unreadable("It has no task, and no summary that says why.")
        tasks: list[Task] = []
        for each in written.tasks:
            tasks.append(self._task(each, tasks))
        sha256 = plan_hash(written.summary, tasks)
        self._plan = Plan(sha256=sha256, turn_id=turn_id, summary=written.summary, tasks=tasks)
        text = with_ids(plan_text(self._plan))
        return Written(text, split_passages(turn_id, text))

    async def events(self, turn: Turn) -> list[PlanProposed]:
        return [PlanProposed(plan=self._plan)] if self._plan else []

    def _task(self, written: _WrittenTask, earlier: Sequence[Task]) -> Task:
        number, paths = len(earlier) + 1, [*dict.fromkeys(map(_lockable, written.paths))]
        if not all(0 < each < number for each in written.waits_for):
            raise Unreadable(f"Task {number} can wait only for tasks that come before it, from 1.")
        return Task(
            id=f"K{number}",
            title=" ".join(written.title.split()),
            instructions=written.instructions,
            paths=paths,
            # Of two that overlap, the later starts from the earlier's work, so none is overwritten.
            waits_for=[
                task.id
                for place, task in enumerate(earlier, 1)
                if place in written.waits_for or overlap(task.paths, paths)
            ],
            done_when=written.done_when,
            implementer=self._implementers[len(earlier) % len(self._implementers)],
        )


def plan_text(plan: Plan) -> str:
    """As Markdown."""
    return "\n\n".join(filter(None, [plan.summary, *map(task_text, plan.tasks)]))


def task_text(task: Task) -> str:
    lines = [f"- Paths: {', '.join(map(code, task.paths))}"]
    lines += [f"- Waits for: {', '.join(task.waits_for)}"] * bool(task.waits_for)
    lines += [f"- Done when: {task.done_when}"] * bool(task.done_when)
    parts = [f"**{task.id}: {task.title}**", task.instructions, "\n".join(lines)]
    return "\n\n".join(filter(None, parts))


def _lockable(written: str) -> str:
    path = posixpath.normpath(_ALL_UNDER_IT.sub(r"\1", composed(written)))
    parts = path.split("/")
    if not written or parts[0] in ("", "..") or "*" in path:
        raise Unreadable(
            f"“{written}” is no path of a file or a folder from the project's top. Use no wildcard."
        )
    for depth in range(1, len(parts) + 1):
        if reason := reason_in_path("/".join(parts[:depth]), is_folder=depth < len(parts)):
            raise Unreadable(f"No seat can read or edit “{written}”. {MESSAGES[reason]}")
    return path
