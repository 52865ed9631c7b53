"""The person's git repository. Nothing here writes to it."""

import hashlib
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from roundtable.errors import Refusal
from roundtable.projects.exclusions import shown
from roundtable.projects.git import Git, is_repository

BRANCH_FOLDER = "roundtable"
FILE_MODES = ("100644", "100755")

_VARIABLES = {
    "GIT_LITERAL_PATHSPECS": "1",
    # A worktree does not see what `git replace` has set, and both must read the same commit.
    "GIT_NO_REPLACE_OBJECTS": "1",
}
# By default, a power cut can lose a new branch.
_SETTINGS = {"core.fsync": "all"}


class ChangeRefused(Refusal):
    """Its message never holds a path on the server."""

    status = 422
    code = "GIT_FAILED"


class ObjectsMissing(ChangeRefused):
    code = "OBJECTS_MISSING"
    detail = (
        "The repository lacks the change's base commit or some of its files, as a partial clone "
        "does. Start the change again, in a clone that was made without `--filter`."
    )


class ChangeGit(Git):
    purpose = "change"
    refusal = ChangeRefused


@dataclass(frozen=True)
class Head:
    commit: str
    branch: str | None
    """None if HEAD is detached."""
    is_dirty: bool
    """Whether something is staged, edited, or untracked and not ignored."""


class Repository:
    def __init__(self, folder: Path) -> None:
        self.folder = Path(os.path.realpath(folder))

    @cached_property
    def git(self) -> Git:
        """It runs no hook, filter or monitor."""
        git = ChangeGit(self.folder, _SETTINGS, _VARIABLES)
        # Git passes over a broken .git, and would answer for a repository further up.
        if not is_repository(self.folder) or _path(git, "--show-toplevel") != self.folder:
            raise ChangeRefused(
                "This project is not the top folder of a git repository. "
                "Offer that folder, or run `git init` in this one and commit its files.",
                code="NOT_A_REPOSITORY",
            )
        git.disable_filters()
        return git

    @cached_property
    def common_folder(self) -> Path:
        """Where the objects and branches are. Linked worktrees share it."""
        return _path(self.git, "--git-common-dir")

    @cached_property
    def key(self) -> str:
        """The same for every path to the repository, and for its linked worktrees."""
        return hashlib.sha256(os.fsencode(self.common_folder)).hexdigest()

    def head(self) -> Head:
        if (commit := self.tip(None)) is None:
            raise ChangeRefused(
                "This branch has no commit yet, and a change starts from one. Commit first.",
                code="NO_COMMIT",
            )
        if self.tip(BRANCH_FOLDER):
            raise ChangeRefused(
                f"A change becomes a branch “{BRANCH_FOLDER}/…”, which git cannot make beside "
                f"your branch “{BRANCH_FOLDER}”. Rename that one with `git branch -m`.",
                code="BRANCH_BLOCKED",
            )
        ref = self.git.ask("symbolic-ref", "--quiet", "HEAD") or b""
        branch = ref.removeprefix(b"refs/heads/").removesuffix(b"\n").decode(errors="replace")
        # To look into a submodule, git would run itself there, with that one's filters.
        options = "--no-renames", "--untracked-files=normal", "--ignore-submodules=dirty"
        changed = self.git.attempt("status", "--porcelain", *options)
        # It fails in a partial clone that lacks a tree. Opening a worktree explains that.
        return Head(commit, branch or None, bool(changed.stdout or changed.returncode))

    def tip(self, branch: str | None) -> str | None:
        """The commit of a branch, or of HEAD for None. None if there is no such branch."""
        ref = "HEAD" if branch is None else f"refs/heads/{branch}"
        # Unlike rev-parse, this takes no tag for a branch.
        found = self.git.run("show-ref", "--verify", "--hash", ref, allowed=(0, 1, 128))
        return found.decode().strip() or None

    def file_at(self, commit: str, path: str, most_bytes: int) -> bytes | None:
        """None if the commit has nothing at this path."""
        listed = self.git.attempt("ls-tree", "-z", "--long", "--end-of-options", commit, path)
        if listed.returncode:
            raise ObjectsMissing
        if not listed.stdout:
            return None
        mode, _, blob, size = listed.stdout.partition(b"\t")[0].decode().split()
        if mode not in FILE_MODES:
            raise ChangeRefused(
                f"“{shown(path)}” is a link or a folder in the last commit. Commit it as a file.",
                code="NOT_A_FILE",
            )
        if not size.isdigit():
            raise ObjectsMissing
        if int(size) > most_bytes:
            raise ChangeRefused(
                f"“{shown(path)}” has more than {most_bytes:,} bytes. Commit a shorter one.",
                code="FILE_TOO_LARGE",
            )
        return self.git.run("cat-file", "blob", blob)

    def author(self) -> tuple[str, str]:
        """The person's name and email address, or ours for one that is not set."""
        name, email = (
            os.fsdecode(self.git.ask("config", key) or b"").strip()
            for key in ("user.name", "user.email")
        )
        return name or "RoundTable", email or "roundtable@localhost"


def _path(git: Git, option: str) -> Path:
    answer = git.run("rev-parse", "--path-format=absolute", option)
    return Path(os.path.realpath(os.fsdecode(answer.removesuffix(b"\n"))))
