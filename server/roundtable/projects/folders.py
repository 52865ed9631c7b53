"""Reads a project from a folder on this machine."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from roundtable.projects.diffs import changes_since, merge_base
from roundtable.projects.exclusions import MESSAGES, composed, reason_in_path
from roundtable.projects.filtering import Filter, Kind
from roundtable.projects.git import Git
from roundtable.projects.limits import MAX_FILE_BYTES, ProjectRefused
from roundtable.projects.reading import Reading, project_name
from roundtable.projects.repositories import outer_rules

# A file may become a link or a pipe after its folder was listed.
_OPEN = sum(getattr(os, each, 0) for each in ("O_RDONLY", "O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))
_JUNCTION = 0xA0000003
"""The tag of Windows' other kind of link to a folder."""


def read_folder(folder: Path, diff: str | None, data_dir: Path | None) -> Reading:
    """`data_dir` is left out if it lies inside."""
    folder = Path(os.path.realpath(folder))
    name = project_name(folder.name)
    try:
        data_folder = data_dir.stat() if data_dir and data_dir.is_dir() else None
        is_ours = data_folder and os.path.samestat(data_folder, folder.stat())
        if reason := "data_folder" if is_ours else reason_in_path(name, is_folder=True):
            raise ProjectRefused(f"The folder “{name}” cannot be a project. {MESSAGES[reason]}")
        git = Git(folder)
        commit = None if diff is None else merge_base(git, diff)
        scopes, any_case = outer_rules(folder, git)
        project = Filter(folder.name, scopes, any_case=any_case)
        project.walk(_OnDisk(str(folder), folder.name, "folder", data_folder))
        _follow_links(folder, project)
        if diff and commit:
            project.reading.changes = changes_since(diff, commit, folder, git, project)
    except OSError as error:
        raise ProjectRefused(f"The folder “{name}” cannot be read: {error.strerror}.") from None
    return project.reading


def _follow_links(folder: Path, project: Filter) -> None:
    """A link gets the text that the snapshot has for its target. Nothing is read through it."""
    reading = project.reading
    for path in [path for path, reason in reading.left_out.items() if reason == "link"]:
        with suppress(ValueError):
            target = composed(Path(os.path.realpath(folder / path)).relative_to(folder).as_posix())
            if file := reading.files.get(target):
                del reading.left_out[path]
                project.add(path, file, reading.masked.get(target, []))


@dataclass(frozen=True, slots=True)
class _OnDisk:
    path: str
    name: str
    kind: Kind
    data_folder: os.stat_result | None

    def children(self) -> Iterator["_OnDisk"]:
        with os.scandir(self.path) as entries:
            for each in entries:
                yield _OnDisk(each.path, each.name, self._kind_of(each), self.data_folder)

    def read(self) -> bytes | None:
        # A file object would double the system calls, which are most of the work.
        file = os.open(self.path, _OPEN)
        try:
            status = os.fstat(file)
            if not stat.S_ISREG(status.st_mode):
                raise OSError
            return None if status.st_size > MAX_FILE_BYTES else os.read(file, status.st_size)
        finally:
            os.close(file)

    def _kind_of(self, entry: os.DirEntry[str]) -> Kind:
        if entry.is_file(follow_symlinks=False):
            return "file"
        if entry.is_symlink():
            return "link"
        if not entry.is_dir(follow_symlinks=False):
            return "special"
        status = os.lstat(entry.path)
        if getattr(status, "st_reparse_tag", 0) == _JUNCTION:
            return "link"
        is_ours = self.data_folder and os.path.samestat(self.data_folder, status)
        return "data_folder" if is_ours else "folder"
