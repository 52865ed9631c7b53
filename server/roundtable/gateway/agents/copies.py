"""The disposable folder of one call, with its read-only copy of the files.

It lies in the system's temporary folder. Agents search a folder's parents for settings and for a
repository, and the data folder may well be inside the operator's own project.
"""

import asyncio
import errno
import os
import shutil
import tempfile
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import anyio
from filelock import FileLock, Timeout

_PREFIX = "roundtable-agent-"
_LOCK, _COPY = "lock", "project"
_IMPOSSIBLE_NAME = (errno.EEXIST, errno.ENOTDIR, errno.ENAMETOOLONG, errno.EILSEQ)


class Workplace:
    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
        self.copy = self.folder / _COPY
        self.temporary = self.folder / "tmp"
        self.left_out: list[str] = []
        """The paths that this file system cannot hold, such as two that differ only in case."""
        self._lock = FileLock(self.folder / _LOCK, thread_local=False)

    def fill(self, files: Mapping[str, str], withheld: Collection[str]) -> None:
        """Leaves out the files and folders with a name in `withheld`, which is in lower case."""
        self._lock.acquire()
        self.copy.mkdir()
        self.temporary.mkdir()
        # These end the search of an agent that looks upward for variables or for a repository.
        (self.folder / ".env").touch()
        (self.copy / ".git").mkdir()
        folders = {""}
        for path, text in files.items():
            names = path.lower().split("/")
            if any(name in withheld or name in ("", "..", ".git") for name in names):
                continue
            try:
                if (folder := path.rpartition("/")[0]) not in folders:
                    (self.copy / folder).mkdir(parents=True, exist_ok=True)
                    folders.add(folder)
                with open(f"{self.copy}/{path}", "xb", opener=_as_read_only) as file:
                    file.write(text.encode())
            except OSError as error:
                if error.errno not in _IMPOSSIBLE_NAME:
                    raise
                self.left_out.append(path)
        _set_folders(self.copy, 0o500)

    def remove(self) -> None:
        _remove(self.folder)
        self._lock.release()


@asynccontextmanager
async def workplace(
    files: Mapping[str, str], withheld: Collection[str]
) -> AsyncIterator[Workplace]:
    place = Workplace()
    filling = asyncio.create_task(asyncio.to_thread(place.fill, files, withheld))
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


def _as_read_only(path: str, flags: int) -> int:
    return os.open(path, flags, 0o400)


def _remove(folder: Path) -> None:
    _set_folders(folder, 0o700)
    shutil.rmtree(folder, ignore_errors=True)


def _set_folders(top: Path, mode: int) -> None:
    for folder, _, _ in os.walk(top):
        Path(folder).chmod(mode)
