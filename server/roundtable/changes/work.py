"""Makes a revision of what an implementer has done."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from roundtable.calls import Reply
from roundtable.changes.repository import ChangeRefused
from roundtable.changes.trees import Patch, Trees
from roundtable.council.agenda import Record
from roundtable.council.forms import Written
from roundtable.protocols.tasks import change_of, revisions_of
from roundtable.provenance.passages import split_passages
from roundtable.provenance.revisions import (
    ALL,
    changed_paths,
    covers,
    latest_revision,
    starting_files,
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

    def preview(self, text: str) -> str:
        return text

    def read(self, reply: Reply, turn_id: str, with_ids: Callable[[str], str]) -> Written:
        attachments = self._draft.attachments
        self._draft.edits |= {p: text for p, text in reply.edits.items() if p not in attachments}
        text = reply.text.strip()
        return Written(text, split_passages(turn_id, text))

    async def events(self, turn: Turn) -> list[RevisionMade]:
        if turn.status != "completed":
            return []
        patch = await asyncio.to_thread(self._patch, change_of(self._record.run))
        if not await self._holds_locks():
            patch.faults.append("The task's locks had expired before it was handed in.")
        # Counted last, since other tasks make revisions meanwhile.
        number = len(change_of(self._record.run).revisions) + 1
        return [RevisionMade(revision=patch.as_revision(number, self._task.id, turn.id))]

    def _patch(self, change: Change) -> Patch:
        files = files_to_go_on_from(change, self._task)
        # A file that was made and deleted again is no edit.
        edits = {p: text for p, text in self._draft.edits.items() if text != self._seen.get(p)}
        try:
            patch = self._trees.edited(files, edits, self._seen)
        except ChangeRefused as refusal:
            if refusal.code != "PATCH_TOO_LARGE":
                raise
            patch = replace(self._trees.rebuilt(files), faults=[refusal.detail])
        return replace(patch, faults=[*patch.faults, *self._faults(change, patch)])

    def _faults(self, change: Change, patch: Patch) -> Iterator[str]:
        changed = changed_paths(starting_files(change, self._task), patch.files)
        if outside := [path for path in changed if not covers(self._task.paths, path)]:
            more = " and more" * (len(outside) > MAX_NAMED_PATHS)
            named = ", ".join(f"“{path}”" for path in outside[:MAX_NAMED_PATHS])
            yield f"It edits {named}{more}, outside the task's locks."
        judged = (each for each in revisions_of(change, self._task) if not each.faults)
        # To hand in the same again would be to try one's luck with the checks and the reviewers.
        same = next((each for each in judged if each.sha256 == patch.sha256), None)
        if same and not patch.faults:
            yield f"It is the same as {same.id}, which was sent back."
        elif not (patch.faults or (patch.files and (changed or self._task.id == ALL))):
            yield "It changes nothing."
