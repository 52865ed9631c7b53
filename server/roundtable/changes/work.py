"""Makes a revision of what an implementer has done."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from roundtable.calls import Reply
from roundtable.changes.repository import ChangeRefused
from roundtable.changes.trees import Patch, Trees
from roundtable.council.agenda import Record
from roundtable.council.forms import Written
from roundtable.council.metering import announce
from roundtable.projects.exclusions import composed
from roundtable.protocols.tasks import change_of, revisions_of
from roundtable.provenance.conditions import verdict_on
from roundtable.provenance.passages import split_passages
from roundtable.provenance.revisions import (
    changed_paths,
    covers,
    latest_revision,
    starting_files,
    tasks_of,
)
from roundtable.tools.writing import Draft
from roundtable_schemas.changes import Change, FilePatch, Task
from roundtable_schemas.events import RevisionMade
from roundtable_schemas.turns import Turn

MAX_NAMED_PATHS = 5


def files_to_go_on_from(change: Change, task: Task) -> list[FilePatch]:
    """The task's last revision, without what that changed outside the task's locks."""
    start = starting_files(change, task)
    if (last := latest_revision(change, task.id)) is None:
        return start
    others = [file for file in start if not covers(task.paths, file.path)]
    own = [file for file in last.files if covers(task.paths, file.path)]
    return sorted([*others, *own], key=lambda file: file.path)


@dataclass
class WorkForm:
    _record: Record
    _trees: Trees
    _task: Task
    _seen: Mapping[str, str]
    """The files as the implementer got them."""
    _draft: Draft
    _holds_locks: Callable[[], Awaitable[bool]]
    _of_an_agent: Mapping[str, str | None] = field(default_factory=dict)

    def preview(self, text: str) -> str:
        return text

    def read(self, reply: Reply, turn_id: str, with_ids: Callable[[str], str]) -> Written:
        attachments = self._draft.attachments
        self._of_an_agent = {p: text for p, text in reply.edits.items() if p not in attachments}
        text = reply.text.strip()
        return Written(text, split_passages(turn_id, text))

    async def events(self, turn: Turn) -> list[RevisionMade]:
        if turn.status != "completed":
            return []
        patch = await asyncio.to_thread(self._patch, change_of(self._record.run))
        if lost := self._ignored(self._of_an_agent, patch):
            message = f"Git ignores {_named(lost)}, which a coding agent wrote. No patch has that."
            announce(self._record, "AGENT_EDITS_LEFT_OUT", message)
        if turn.cut_off:
            patch.faults.append("The implementer ran out of room before it had finished.")
        if not await self._holds_locks():
            patch.faults.append("The task's locks had expired before it was handed in.")
        # Counted last, since other tasks make revisions meanwhile.
        number = len(change_of(self._record.run).revisions) + 1
        return [RevisionMade(revision=patch.as_revision(number, self._task.id, turn.id))]

    def _patch(self, change: Change) -> Patch:
        files = files_to_go_on_from(change, self._task)
        # A file that was made and deleted again is no edit.
        made = {**self._draft.edits, **self._of_an_agent}
        edits = {path: text for path, text in made.items() if text != self._seen.get(path)}
        try:
            patch = self._trees.edited(files, edits, self._seen)
        except ChangeRefused as refusal:
            if refusal.code != "PATCH_TOO_LARGE":
                raise
            patch = replace(self._trees.rebuilt(files), faults=[refusal.detail])
        return replace(patch, faults=[*patch.faults, *self._faults(change, patch)])

    def _faults(self, change: Change, patch: Patch) -> Iterator[str]:
        task = self._task
        changed = changed_paths(starting_files(change, task), patch.files)
        if outside := [path for path in changed if not covers(task.paths, path)]:
            yield f"It edits {_named(outside)}, outside the task's locks."
        if lost := self._ignored(self._draft.edits, patch):
            yield f"Git ignores {_named(lost)}, so no patch can hold that."
        if patch.faults:
            return
        # To hand in the same again would be to try one's luck with the checks and the reviewers.
        judged = [each for each in revisions_of(change, task) if not each.faults]
        refused = [e for e in judged[:-1] if verdict_on(change, e).state == "sent_back"]
        if same := next((e for e in (*refused, *judged[-1:]) if e.sha256 == patch.sha256), None):
            yield f"It is the same as {same.id}, which was sent back."
        # One task among several may have nothing to do. Its reviewers judge that.
        elif not patch.files and task.id == tasks_of(change)[-1].id:
            yield "It changes nothing."

    def _ignored(self, edits: Mapping[str, str | None], patch: Patch) -> list[str]:
        """The new files that were neither taken nor refused."""
        known = {*self._seen, *(composed(file.path) for file in patch.files)}
        new = (path for path, text in edits.items() if text is not None)
        return [] if patch.faults else [path for path in new if composed(path) not in known]


def _named(paths: Sequence[str]) -> str:
    named = ", ".join(f"“{path}”" for path in paths[:MAX_NAMED_PATHS])
    return named + " and more" * (len(paths) > MAX_NAMED_PATHS)
