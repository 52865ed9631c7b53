"""A temporary folder under a file lock. If its process dies, the next start removes it."""

import os
import stat
import tempfile
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Literal, get_args

from filelock import FileLock, Timeout

Purpose = Literal["agent", "diff", "worktree"]

_LOCK, _CONTENTS = "lock", "files"
_SECONDS_TO_LOCK = 60


class Scratch:
    def __init__(self, purpose: Purpose) -> None:
        self._top = Path(tempfile.mkdtemp(prefix=f"roundtable-{purpose}-")).resolve()
        self._lock = FileLock(self._top / _LOCK, thread_local=False)
        self._lock.acquire()
        self.folder = self._top / _CONTENTS
        """Empty at first. Only this user can reach it."""
        self.folder.mkdir()

    def __enter__(self) -> Path:
        return self.folder

    def __exit__(self, *_: object) -> None:
        self.remove()

    def remove(self) -> None:
        _remove(self._top, self._lock)


def remove_abandoned() -> None:
    """The system frees a folder's lock when the process that made it dies."""
    temporary = Path(tempfile.gettempdir())
    for top in (
        top for each in get_args(Purpose) for top in temporary.glob(f"roundtable-{each}-*")
    ):
        with suppress(OSError, Timeout):
            status = top.lstat()
            is_ours = os.name != "posix" or status.st_uid == os.getuid()
            # The maker of a new folder without contents may be about to lock it.
            is_set_up = (top / _CONTENTS).exists()
            is_old = time.time() - status.st_mtime > _SECONDS_TO_LOCK
            if stat.S_ISDIR(status.st_mode) and is_ours and (is_set_up or is_old):
                lock = FileLock(top / _LOCK, blocking=False)
                lock.acquire()
                _remove(top, lock)


def _remove(top: Path, lock: FileLock) -> None:
    _remove_tree(top / _CONTENTS)
    lock.release()
    with suppress(OSError):
        (top / _LOCK).unlink(missing_ok=True)
        top.rmdir()


def _remove_tree(root: Path) -> None:
    """Copes with what untrusted code leaves, and follows no link.

    `shutil.rmtree` stops at a folder without permissions, and overflows the stack in a deep tree.
    Here each folder is moved up to the root before it is emptied, so that no path gets long.
    """
    folders = [root]
    while folders:
        folder = folders.pop()
        with suppress(OSError):
            for name in os.listdir(folder):  # noqa: PTH208
                with suppress(OSError):
                    entry = folder / name
                    if stat.S_ISDIR(entry.lstat().st_mode):
                        entry.chmod(0o700)
                        folders.append(entry.rename(root / uuid.uuid4().hex))
                    else:
                        _unlink(entry)
            folder.rmdir()
    with suppress(OSError):
        root.rmdir()


def _unlink(file: Path) -> None:
    # Windows does not remove a read-only file, and git's objects are such.
    if os.name == "nt" and not file.is_symlink():
        file.chmod(0o600)
    file.unlink()
