"""A run's work with git: what seats read of a patch, and what a patch amounts to."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from roundtable.changes.objects import Tree
from roundtable.changes.policy import MAX_POLICY_BYTES, POLICY_PATH, PolicyFile, read_policy
from roundtable.changes.repository import Repository
from roundtable.changes.risk import rate
from roundtable.changes.worktrees import Worktree
from roundtable.provenance.revisions import revision_hash
from roundtable.sandbox.threads import in_thread
from roundtable.storage.snapshots import TakenSnapshot
from roundtable_schemas.changes import FilePatch, Revision, Risk


@dataclass(frozen=True)
class Patch:
    """What git finds in a worktree, whatever its writer says of it."""

    sha256: str
    files: list[FilePatch]
    risk: Risk
    faults: list[str] = field(default_factory=list)

    def as_revision(self, number: int, task_id: str, turn_id: str | None = None) -> Revision:
        return Revision(id=f"R{number}", task_id=task_id, turn_id=turn_id, **vars(self))


@dataclass(frozen=True)
class Trees:
    """Each worktree is made anew from the base and a recorded patch, so none outlasts its step.

    All but `opened` block, so call them in a thread.
    """

    folder: Path
    base: str
    data_dir: Path

    @cached_property
    def repository(self) -> Repository:
        return Repository(self.folder)

    def policy(self) -> PolicyFile:
        return read_policy(self.repository.file_at(self.base, POLICY_PATH, MAX_POLICY_BYTES))

    def base_tree(self) -> Tree:
        with Worktree(self.repository, self.base) as tree:
            return tree.base

    def snapshot(self, files: Sequence[FilePatch], project_id: str | None = None) -> TakenSnapshot:
        with Worktree(self.repository, self.base, files) as tree:
            return tree.reading(self.data_dir).snapshot(project_id)

    def edited(
        self, files: Sequence[FilePatch], edits: Mapping[str, str | None], seen: Mapping[str, str]
    ) -> Patch:
        with Worktree(self.repository, self.base, files) as tree:
            return self.patch_in(tree, tree.write(edits, seen))

    def rebuilt(self, files: Sequence[FilePatch]) -> Patch:
        with Worktree(self.repository, self.base, files) as tree:
            return self.patch_in(tree)

    def brought_in(self, text: str) -> Patch:
        with Worktree(self.repository, self.base) as tree:
            tree.apply_patch(text)
            return self.patch_in(tree)

    def patch_in(self, tree: Worktree, faults: Sequence[str] = ()) -> Patch:
        files = tree.files()
        risk = rate(files, tree.unseen(tree.reading(self.data_dir)), self.policy())
        return Patch(revision_hash(self.base, files), files, risk, [*faults])

    @asynccontextmanager
    async def opened(
        self, files: Sequence[FilePatch], *, on_disk: bool = False
    ) -> AsyncIterator[tuple[Worktree, Path | None]]:
        """With `on_disk`, also the folder that holds its files."""
        tree = Worktree(self.repository, self.base, files)

        def open_it() -> Path | None:
            tree.open()
            return tree.checkout() if on_disk else None

        try:
            yield tree, await in_thread(open_it)
        finally:
            await in_thread(tree.close)
