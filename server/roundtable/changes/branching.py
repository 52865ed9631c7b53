"""Makes a change's branch. It is the only write to the person's repository."""

import re
import textwrap
import unicodedata
from contextlib import suppress

from roundtable.changes.repository import BRANCH_FOLDER, ChangeRefused, Repository
from roundtable.changes.worktrees import Worktree

_SLUG_CHARS, _ID_CHARS = 40, 8
_GOAL_CHARS = 500
"""As much of the goal as is searched for words."""


def branch_name(goal: str, run_id: str) -> str:
    letters = unicodedata.normalize("NFKD", goal[:_GOAL_CHARS].casefold())
    plain = "".join(each for each in letters if not unicodedata.combining(each)).lower()
    lines = textwrap.wrap(" ".join(re.findall("[a-z0-9]+", plain)), _SLUG_CHARS)
    slug = lines[0].replace(" ", "-") if lines else "change"
    return f"{BRANCH_FOLDER}/{slug}-{re.sub('[^A-Za-z0-9]', '', run_id)[:_ID_CHARS]}"


def make_branch(repository: Repository, worktree: Worktree, commit: str, branch: str) -> None:
    """If it is cut short, the branch is whole or absent, and it can be called again."""
    git, ref = repository.git, f"refs/heads/{branch}"
    if not branch.startswith(f"{BRANCH_FOLDER}/") or git.ask("check-ref-format", ref) is None:
        raise ValueError(f"{branch!r} is not the name of a change's branch.")
    if repository.tip(branch) is None:
        # A pack appears all at once. `--strict` tests that all it refers to is in the repository.
        if git.attempt("index-pack", "--stdin", "--strict", given=worktree.pack(commit)).returncode:
            raise ChangeRefused(
                "Git did not take the commit into the repository. See that its .git folder can "
                "be written and has room, and that the patch leaves .gitmodules valid.",
                code="BRANCH_FAILED",
            )
        # Only this run writes this branch, so a lock on it was left by a process that died.
        with suppress(OSError):
            (repository.common_folder / f"{ref}.lock").unlink()
        # The empty old value means that the branch must not exist.
        git.attempt("update-ref", "--no-deref", "-m", "roundtable: change", ref, commit, "")
    if (tip := repository.tip(branch)) is None:
        raise ChangeRefused(
            f"Git could not make the branch “{branch}”. See that the repository's .git folder "
            f"can be written, and that no branch is named just “{BRANCH_FOLDER}”.",
            code="BRANCH_FAILED",
        )
    if tip != commit:
        raise ChangeRefused(
            f"The branch “{branch}” exists already, with another commit, and was left as it is. "
            "Export the patch, or start the change again.",
            code="BRANCH_EXISTS",
        )
