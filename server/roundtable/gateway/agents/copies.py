"""The disposable folder of one call, with its copy of the files.

It lies in the system's temporary folder. Agents search a folder's parents for settings and for a
repository, and the data folder may well be inside the operator's own project.
"""

import errno
import os
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from roundtable.sandbox.scratch import Scratch
from roundtable.sandbox.threads import in_thread

_IMPOSSIBLE_NAME = (errno.EEXIST, errno.ENOTDIR, errno.ENAMETOOLONG, errno.EILSEQ)


class Workplace:
    def __init__(self, withheld: Collection[str], *, is_writable: bool) -> None:
        self.withheld = (*withheld, ".git")
        """The names, in lower case, of the files and folders that the copy must not have."""
        self.is_writable = is_writable
        self._scratch = Scratch("agent")
        self.folder = self._scratch.folder
        self.copy = self.folder / "project"
        self.temporary = self.folder / "tmp"
        self.given: dict[str, str] = {}
        """The files that the copy began with."""
        self.folders: set[str] = set()
        """Those that it began with."""
        self.left_out: list[str] = []
        """The paths that this file system cannot hold, such as two that differ only in case."""

    def withholds(self, path: str) -> bool:
        return any(name in ("", "..", *self.withheld) for name in path.lower().split("/"))

    def fill(self, files: Mapping[str, str]) -> None:
        self.copy.mkdir()
        self.temporary.mkdir()
        # These end the search of an agent that looks upward for variables or for a repository.
        (self.folder / ".env").touch()
        (self.copy / ".git").mkdir(0o500)
        opener = partial(os.open, mode=0o600 if self.is_writable else 0o400)
        for path, text in files.items():
            if self.withholds(path):
                continue
            try:
                if (folder := path.rpartition("/")[0]) and folder not in self.folders:
                    (self.copy / folder).mkdir(parents=True, exist_ok=True)
                    self.folders.update(map(str, Path(path).parents))
                with open(f"{self.copy}/{path}", "xb", opener=opener) as file:
                    file.write(text.encode())
                self.given[path] = text
            except OSError as error:
                if error.errno not in _IMPOSSIBLE_NAME:
                    raise
                self.left_out.append(path)
        if not self.is_writable:
            for folder, _, _ in os.walk(self.copy):
                Path(folder).chmod(0o500)

    def remove(self) -> None:
        self._scratch.remove()


@asynccontextmanager
async def workplace(
    files: Mapping[str, str], withheld: Collection[str], *, is_writable: bool
) -> AsyncIterator[Workplace]:
    place = Workplace(withheld, is_writable=is_writable)
    try:
        await in_thread(place.fill, files)
        yield place
    finally:
        await in_thread(place.remove)
