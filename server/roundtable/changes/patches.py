"""The canonical diff between two trees, by which a revision is stored and named."""

import os
import re
from itertools import groupby

from roundtable.changes.objects import DIFF_DRIVER, Blob, Objects, Tree
from roundtable.changes.repository import ChangeRefused
from roundtable.projects.exclusions import shown
from roundtable.projects.git import Git
from roundtable.projects.limits import MB
from roundtable_schemas import limits
from roundtable_schemas.changes import FilePatch

MAX_TOUCHED_BYTES = 50 * MB
"""Of the files that a patch changes, before and after. A small patch can stand for huge files."""

_DIFF = (
    *("diff-tree", "-r", "--patch", "--binary", "--full-index", "--no-renames", "--unified=3"),
    # A tree's .gitmodules could otherwise hide that a submodule has moved.
    *("--diff-algorithm=myers", "--indent-heuristic", "--ignore-submodules=none"),
)
_SECTION = re.compile(rb"^(?=diff --git )", re.MULTILINE)


class PatchRefused(ChangeRefused):
    code = "PATCH_REFUSED"


class PatchTooLarge(ChangeRefused):
    code = "PATCH_TOO_LARGE"

    def __init__(self, what: str) -> None:
        super().__init__(f"The patch is too large: {what}. Split it into smaller changes.")


def require_small(*, files: int = 0, patch_bytes: int = 0, touched_bytes: int = 0) -> None:
    if files > limits.MAX_PATCH_FILES:
        raise PatchTooLarge(f"it changes more than {limits.MAX_PATCH_FILES:,} files")
    if patch_bytes > limits.MAX_PATCH_BYTES:
        raise PatchTooLarge(f"its diff has more than {limits.MAX_PATCH_BYTES:,} bytes")
    if touched_bytes > MAX_TOUCHED_BYTES:
        raise PatchTooLarge(f"the files that it changes hold over {MAX_TOUCHED_BYTES // MB} MB")


def changed_paths(base: Tree, tree: Tree) -> list[str]:
    """Sorted. Refuses more than one patch may change."""
    paths = tree.changed_from(base)
    blobs = [side.blobs[path] for side in (base, tree) for path in paths if path in side.blobs]
    require_small(files=len(paths), touched_bytes=sum(blob.size_bytes for blob in blobs))
    return paths


def file_patches(objects: Objects, tree: Tree) -> list[FilePatch]:
    base = objects.base
    if not (paths := changed_paths(base, tree)):
        return []
    for path in paths:
        if not _is_text(os.fsencode(path)):
            raise PatchRefused(f"The name “{shown(path)}” is not UTF-8. Leave that file out.")
    # Git's order is that of the bytes, which for UTF-8 is the order of `sorted`.
    diffs = dict(zip(paths, _diffs(objects.git, base.id, tree.id), strict=True))
    if others := [path for path in paths if not _is_text(b"".join(diffs[path]))]:
        as_binary = objects.git_with({f"diff.{DIFF_DRIVER}.binary": "true"})
        # A path also selects all that is under it, where a file has become a folder.
        selected = [p for p in paths if p in others or p.startswith(tuple(f"{o}/" for o in others))]
        again = dict(zip(selected, _diffs(as_binary, base.id, tree.id, "--", *others), strict=True))
        diffs |= {path: again[path] for path in others}
    require_small(patch_bytes=sum(len(section) for each in diffs.values() for section in each))
    return [_patch(path, base.blobs.get(path), tree.blobs.get(path), diffs[path]) for path in paths]


def _diffs(git: Git, *arguments: str) -> list[list[bytes]]:
    """The sections of each path. A file that becomes a link has two, with one first line."""
    sections = _SECTION.split(git.run(*_DIFF, *arguments))[1:]
    return [[*same] for _, same in groupby(sections, lambda each: each[: each.index(b"\n")])]


def _is_text(data: bytes) -> bool:
    try:
        return "\0" not in data.decode()
    except UnicodeDecodeError:
        return False


def _patch(path: str, old: Blob | None, new: Blob | None, sections: list[bytes]) -> FilePatch:
    hunks = b"".join(section.partition(b"\n@@ ")[2] for section in sections)
    diff = b"".join(sections).decode()
    return FilePatch(
        path=path,
        status="added" if old is None else "deleted" if new is None else "changed",
        old_mode=old.mode if old else None,
        new_mode=new.mode if new else None,
        binary="\nGIT binary patch\n" in diff,
        added_lines=hunks.count(b"\n+"),
        removed_lines=hunks.count(b"\n-"),
        diff=diff,
    )
