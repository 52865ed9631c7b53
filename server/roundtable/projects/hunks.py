"""Compares two sets of texts. Git does it, on copies: difflib takes quadratic time."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from roundtable.projects.git import Git
from roundtable.projects.limits import MAX_CHANGED_FILES, MAX_DIFF_BYTES, MB, DiffRefused
from roundtable.sandbox.scratch import Scratch
from roundtable.snapshots import ChangedFile, Hunk

# Each option that the user's own settings could change is named.
_DIFF = (
    *("diff", "--no-index", "--no-ext-diff", "--no-textconv", "--no-color", "--no-prefix"),
    *("--text", "--find-renames", "--unified=3", "--inter-hunk-context=0"),
    *("--diff-algorithm=myers", "--indent-heuristic"),
)
_FILE = re.compile(r"^diff --git (?:old|new)/(\d+) (?:old|new)/(\d+)\n", re.MULTILINE)
_HUNK = re.compile(r"^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@.*\n", re.MULTILINE)


def compare(old: Mapping[str, str], new: Mapping[str, str]) -> list[ChangedFile]:
    """In path order. A path that only one side has was added, deleted or renamed."""
    paths = sorted(old.keys() | new.keys())
    require_small(files=len(paths))
    with Scratch("diff") as scratch:
        # Numbers for names, so that there is no quoting to undo, and no .gitattributes applies.
        for side, texts in (("old", old), ("new", new)):
            Path(scratch, side).mkdir()
            for number, path in enumerate(paths):
                if path in texts:
                    Path(scratch, side, str(number)).write_bytes(texts[path].encode())
        git = Git(scratch)
        git.disable_filters()
        patch = git.run(*_DIFF, "old", "new", allowed=(0, 1))
    require_small(size_bytes=len(patch))

    changed = []
    for before, after, body in _sections(_FILE, patch.decode(errors="replace")):
        path, hunks = paths[after], [*_hunks(body)]
        if before != after:
            changed.append(ChangedFile(path, "renamed", hunks, paths[before]))
        elif path not in new:
            changed.append(ChangedFile(path, "deleted", hunks))
        else:
            changed.append(ChangedFile(path, "changed" if path in old else "added", hunks))
    return sorted(changed, key=lambda file: file.path)


def require_small(*, files: int = 0, size_bytes: int = 0) -> None:
    if files > MAX_CHANGED_FILES or size_bytes > MAX_DIFF_BYTES:
        raise DiffRefused(
            f"The diff has more than {MAX_CHANGED_FILES:,} files or {MAX_DIFF_BYTES // MB} MB. "
            "Compare with a later commit, or name what is generated in .gitignore."
        )


def _hunks(body: str) -> Iterator[Hunk]:
    for old_start, new_start, text in _sections(_HUNK, body):
        # Git may be set to write an empty line for an empty line of context.
        lines = [line or " " for line in text.split("\n")[:-1] if not line.startswith("\\")]
        yield Hunk(old_start, new_start, lines)


def _sections(header: re.Pattern[str], text: str) -> Iterator[tuple[int, int, str]]:
    """Each header's two numbers, and what follows it."""
    parts = header.split(text)
    return zip(map(int, parts[1::3]), map(int, parts[2::3]), parts[3::3], strict=True)
