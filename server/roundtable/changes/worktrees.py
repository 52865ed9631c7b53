"""A base commit with a patch on it, in a private repository in the system's temporary folder."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Self

from roundtable.changes.applying import apply_foreign
from roundtable.changes.edits import Edits
from roundtable.changes.objects import Objects, Tree
from roundtable.changes.patches import PatchRefused, file_patches
from roundtable.changes.readings import filter_for, read_tree
from roundtable.changes.repository import ChangeRefused, Repository
from roundtable.projects.git import fields
from roundtable.projects.limits import MB, ProjectRefused
from roundtable.projects.reading import Reading
from roundtable.provenance.revisions import patch_of
from roundtable.sandbox import scratch
from roundtable_schemas.changes import FilePatch

MAX_CHECKOUT_BYTES = 2_000 * MB


class Worktree:
    """Its files exist only in git's index until `checkout`. One thread uses it at a time."""

    _objects: Objects
    _tree: Tree

    def __init__(self, repository: Repository, base: str, files: Sequence[FilePatch] = ()) -> None:
        self._repository, self._base, self._files = repository, base, files
        self._scratch: scratch.Scratch | None = None
        self._readings: list[tuple[Reading, list[str]]] = []

    def open(self) -> Self:
        if self._scratch:
            return self
        try:
            with _refusing():
                self._scratch = scratch.Scratch("worktree")
                self._objects = Objects(self._scratch.folder, self._repository, self._base)
                self._tree = self._patched() if self._files else self._objects.base
        except BaseException:
            self.close()
            raise
        return self

    def close(self) -> None:
        folder, self._scratch = self._scratch, None
        if folder:
            folder.remove()

    def __enter__(self) -> Self:
        return self.open()

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def base(self) -> Tree:
        return self._objects.base

    def checkout(self) -> Path:
        """A new folder with exactly this tree, and no .git. It lasts until `close`."""
        if sum(blob.size_bytes for blob in self._tree.blobs.values()) > MAX_CHECKOUT_BYTES:
            raise ChangeRefused(
                f"The commit's files hold more than {MAX_CHECKOUT_BYTES // MB:,} MB, which is "
                "too much to copy for the checks. Keep large files out of the repository.",
                code="PROJECT_TOO_LARGE",
            )
        with _refusing():
            folder = tempfile.mkdtemp(prefix="checkout-", dir=self._objects.folder)
        git = self._objects.git_with(variables={"GIT_WORK_TREE": folder})
        if git.attempt("checkout-index", "--all").returncode:
            raise ChangeRefused(
                "The files could not be written out for the checks. See that the system's "
                "temporary folder has room, and that it can hold each name and link: on some "
                "systems, two names must differ in more than case.",
                code="WORKTREE_FAILED",
            )
        return Path(folder)

    def reading(self, data_dir: Path | None) -> Reading:
        """This tree as seats may read it, with its changes from the base."""
        with _refusing():
            folder = self._repository.folder
            reading, unseen = read_tree(self._objects, self._tree, self._base, folder, data_dir)
        self._readings.append((reading, unseen))
        return reading

    def unseen(self, reading: Reading) -> list[str]:
        """The changed paths whose change of content one of our readings does not show in full."""
        return next(unseen for each, unseen in self._readings if each is reading)

    def write(self, edits: Mapping[str, str | None], seen: Mapping[str, str]) -> list[str]:
        """Takes new texts for the files in `seen`, or for new ones. None deletes a file.

        Returns a sentence for each edit that was not applied.
        """
        with _refusing():
            project = filter_for(self._repository.folder)
            judged = Edits(self._objects, self._tree, project, edits, seen)
            if judged.contents:
                self._objects.stage(judged.contents, self._tree, judged.modes)
                self._tree = self._objects.save()
        return sorted(judged.faults)

    def apply_patch(self, text: str) -> None:
        """Applies all of a patch that was written elsewhere, or none of it."""
        try:
            with _refusing():
                self._tree = apply_foreign(self._objects, self._tree, text)
        except ChangeRefused:
            self._objects.load(self._tree)
            raise

    def files(self) -> list[FilePatch]:
        """The canonical diff from the base."""
        return file_patches(self._objects, self._tree)

    def commit(self, message: str, at: datetime | None = None) -> tuple[str, str]:
        """The IDs of a new commit on the base, and of its tree. `at` makes the first repeatable."""
        name, email = self._repository.author()
        identity = {"NAME": name, "EMAIL": email}
        if at:
            identity["DATE"] = f"@{int(at.timestamp())} +0000"
        variables = {
            f"GIT_{role}_{key}": value
            for role in ("AUTHOR", "COMMITTER")
            for key, value in identity.items()
        }
        given = (message.replace("\0", "").strip() + "\n").encode(errors="replace")
        git = self._objects.git_with(variables=variables)
        commit = git.run("commit-tree", "-p", self._base, self._tree.id, given=given)
        return commit.decode().strip(), self._tree.id

    def pack(self, commit: str) -> bytes:
        """One of our commits with what it adds to the base, as a pack of git objects."""
        git = self._objects.git
        # No history is walked, since a shallow clone lacks it.
        options = "-r", "-t", "-z", "--no-renames", "--diff-filter=d", "--ignore-submodules=all"
        listed = fields(git.run("diff-tree", *options, self._base, commit))
        ids = git.run("rev-parse", commit, f"{commit}^{{tree}}").decode().split()
        ids += [details.split()[3] for details in listed[::2]]
        return git.run("pack-objects", "--stdout", given="".join(f"{i}\n" for i in ids).encode())

    def _patched(self) -> Tree:
        patch = patch_of(self._files).encode()
        done = self._objects.git.attempt("apply", "--cached", "--whitespace=nowarn", given=patch)
        if done.returncode:
            raise PatchRefused(
                "The parts of this change do not fit its base commit together, as when one makes "
                "a file where another has a folder. Start the change again."
            )
        return self._objects.save()


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except ProjectRefused as refusal:
        raise ChangeRefused(refusal.detail, code=refusal.code) from None
    except OSError as error:
        raise ChangeRefused(
            f"The change's temporary copy of the project failed: {error.strerror}. "
            "See that the system's temporary folder has room and can be written.",
            code="WORKTREE_FAILED",
        ) from None
