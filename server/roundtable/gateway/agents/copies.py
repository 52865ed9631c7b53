"""The disposable folder of one call, with its copy of the files.

It lies in the system's temporary folder. Agents search a folder's parents for settings and for a
repository, and the data folder may well be inside the operator's own project.
"""

import asyncio
import errno
import itertools
import os
import shutil
import tempfile
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path

import anyio
from filelock import FileLock, Timeout

_PREFIX = "roundtable-agent-"
_LOCK, _COPY = "lock", "project"
_IMPOSSIBLE_NAME = (errno.EEXIST, errno.ENOTDIR, errno.ENAMETOOLONG, errno.EILSEQ)


class Workplace:
    def __init__(self, withheld: Collection[str], *, is_writable: bool) -> None:
        self.withheld = (*withheld, ".git")
        """The names, in lower case, of the files and folders that the copy must not have."""
        self.is_writable = is_writable
        self.folder = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
        self.copy = self.folder / _COPY
        self.temporary = self.folder / "tmp"
        self.given: dict[str, str] = {}
        """The files that the copy began with."""
        self.folders: set[str] = set()
        """Those that it began with."""
        self.left_out: list[str] = []
        """The paths that this file system cannot hold, such as two that differ only in case."""
        self._lock = FileLock(self.folder / _LOCK, thread_local=False)

    def withholds(self, path: str) -> bool:
        return any(name in ("", "..", *self.withheld) for name in path.lower().split("/"))

    def fill(self, files: Mapping[str, str]) -> None:
        self._lock.acquire()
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
        _remove(self.folder)
        self._lock.release()


@asynccontextmanager
async def workplace(
    files: Mapping[str, str], withheld: Collection[str], *, is_writable: bool
) -> AsyncIterator[Workplace]:
    place = Workplace(withheld, is_writable=is_writable)
    filling = asyncio.create_task(asyncio.to_thread(place.fill, files))
    try:
        await asyncio.shield(filling)
        yield place
    finally:
        with anyio.CancelScope(shield=True):
            # A thread cannot be stopped, and would write into what has been removed.
            await asyncio.gather(filling, return_exceptions=True)
            await asyncio.to_thread(place.remove)


def remove_abandoned() -> None:
    """The system frees a folder's lock when the process that made it dies."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError, Timeout):
            is_ours = not folder.is_symlink() and folder.stat().st_uid == os.getuid()
            # A folder without a copy is new, and its maker may be about to lock it.
            if is_ours and (folder / _COPY).exists():
                with FileLock(folder / _LOCK, blocking=False):
                    _remove(folder)


def _remove(top: Path) -> None:
    """An agent may have left folders that cannot be listed, or that nest too deep for `rmtree`.

    So each is opened up and moved to the top first.
    """
    waiting, numbers = [top], itertools.count()
    while waiting:
        with suppress(OSError):
            for entry in list(os.scandir(waiting.pop())):
                if entry.is_dir(follow_symlinks=False):
                    (folder := Path(entry)).chmod(0o700)
                    # The copy keeps its name, by which the next start knows a folder to remove.
                    is_at_top = folder.parent == top
                    moved = top / f"{os.getpid()}-{next(numbers)}"
                    waiting.append(folder if is_at_top else folder.rename(moved))
    shutil.rmtree(top, ignore_errors=True)
