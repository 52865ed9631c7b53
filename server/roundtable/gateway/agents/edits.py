"""Reads what an agent has changed in its copy, once all of its processes have ended."""

import os
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path

from roundtable.gateway.agents.copies import Workplace
from roundtable.gateway.agents.failures import AgentFault
from roundtable_schemas.base import clean_text
from roundtable_schemas.limits import MAX_PATCH_BYTES, MAX_PATCH_FILES
from roundtable_schemas.runs import Notice

MAX_EDITED_BYTES = 10 * MAX_PATCH_BYTES
"""Of the changed files together. They count whole, and a patch holds only a part of each."""
MAX_NEW_ENTRIES = 10 * MAX_PATCH_FILES
MAX_DEPTH = 40
MAX_PATH_CHARS = 500
MAX_NAMED = 20
"""How many paths a notice lists."""
_BY_PRODUCTS = (
    *("__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"),
    *(".venv", "node_modules", ".DS_Store"),
)


class Edits:
    def __init__(self, place: Workplace, secrets: Sequence[str]) -> None:
        self.texts: dict[str, str | None] = {}
        """The new text by its path. None if the file was deleted."""
        self._place = place
        self._secrets = secrets
        self._remarks: dict[str, str] = {}
        """By path, what the person should know of a change that is not carried over as it is."""
        self._unseen = set(place.given)
        self._bytes = self._new_entries = 0

    def read(self) -> None:
        """Raises `AgentFault`."""
        copy = self._place.copy
        if copy.is_symlink() or not copy.is_dir():
            raise AgentFault("AGENT_EDITS_UNREADABLE", "The copy itself was removed or replaced.")
        try:
            self._read_folder("")
        except OSError as error:
            raise AgentFault("AGENT_EDITS_UNREADABLE", error.strerror or "") from None
        for path in sorted(self._unseen):
            # The files of a folder that has become a link stay, since the link is left out.
            if not any(str(folder) in self._remarks for folder in Path(path).parents):
                self._keep(path, None)

    def notices(self, agent: str) -> list[Notice]:
        named = [f"{self._shown(path)} ({why})" for path, why in sorted(self._remarks.items())]
        if more := len(named[MAX_NAMED:]):
            named[MAX_NAMED:] = [f"and {more:,} more"]
        message = f"Some of what {agent} wrote is not in its patch: {', '.join(named)}."
        return [Notice(code="AGENT_EDITS_LEFT_OUT", message=message)] if named else []

    def _read_folder(self, folder: str) -> None:
        for path, status in self._entries(folder):
            if path not in self._place.given and self._place.withholds(path):
                # It would replace a file that the agent has never seen.
                self._remarks[path] = "a name that is withheld from it"
            elif stat.S_ISDIR(status.st_mode):
                self._read_folder(path)
            else:
                self._unseen.discard(path)
                self._read_file(path, status)

    def _entries(self, folder: str) -> Iterator[tuple[str, os.stat_result]]:
        place = self._place
        # The agent may have taken our permissions away.
        (place.copy / folder).chmod(0o700)
        with os.scandir(place.copy / folder) as entries:
            for entry in entries:
                path = f"{folder}/{entry.name}" if folder else entry.name
                if path not in place.given and path not in place.folders:
                    if path == ".git" or entry.name in _BY_PRODUCTS:
                        continue
                    self._count_new(path)
                yield path, entry.stat(follow_symlinks=False)

    def _count_new(self, path: str) -> None:
        self._new_entries += 1
        if self._new_entries > MAX_NEW_ENTRIES:
            raise _too_large(f"It made over {MAX_NEW_ENTRIES:,} files and folders.")
        if path.count("/") > MAX_DEPTH or len(path) > MAX_PATH_CHARS:
            raise _too_large(f"A path has over {MAX_DEPTH} folders or {MAX_PATH_CHARS} characters.")

    def _read_file(self, path: str, status: os.stat_result) -> None:
        given = self._place.given.get(path)
        if not stat.S_ISREG(status.st_mode):
            self._remarks[path] = "a link" if stat.S_ISLNK(status.st_mode) else "a special file"
        elif status.st_nlink > 1:
            # Its other name may be that of any file outside the copy.
            self._remarks[path] = "a hard link"
        elif given is None and self._shown(path) != path:
            self._remarks[path] = "a name that is not UTF-8 or holds a secret"
        elif (data := self._changed_bytes(path, given)) is not None:
            if (text := _as_text(data)) is None:
                self._remarks[path] = "not UTF-8 text"
                return
            if given is None and status.st_mode & stat.S_IXUSR:
                self._remarks[path] = "its permission to be run"
            self._keep(path, self._masked(path, text))

    def _changed_bytes(self, path: str, given: str | None) -> bytes | None:
        before = None if given is None else given.encode()
        file = self._place.copy / path
        if not os.access(file, os.R_OK):
            file.chmod(0o600)
        with open(file, "rb", opener=_without_following) as opened:
            size = os.fstat(opened.fileno()).st_size
            data = opened.read(min(size, max(MAX_EDITED_BYTES, len(before or b"")) + 1))
        if data == before:
            return None
        self._bytes += len(data)
        if self._bytes > MAX_EDITED_BYTES:
            raise _too_large(f"The files hold over {MAX_EDITED_BYTES:,} bytes.")
        return data

    def _masked(self, path: str, text: str) -> str:
        for secret in self._secrets:
            # A value that the file held before is the project's own, such as a test's password.
            if secret in text and secret not in self._place.given.get(path, ""):
                text = text.replace(secret, "[key]")
                self._remarks[path] = "a secret of its environment, replaced by [key]"
        return text

    def _keep(self, path: str, text: str | None) -> None:
        self.texts[path] = text
        if len(self.texts) > MAX_PATCH_FILES:
            raise _too_large(f"It changed over {MAX_PATCH_FILES} files.")

    def _shown(self, path: str) -> str:
        for secret in self._secrets:
            path = path.replace(secret, "[key]")
        return clean_text(path)


def _without_following(path: str, flags: int) -> int:
    """Outside Linux, a process may have escaped its end, and may still swap a file."""
    return os.open(path, flags | os.O_NOFOLLOW | os.O_NONBLOCK)


def _as_text(data: bytes) -> str | None:
    try:
        return None if b"\0" in data else data.decode()
    except UnicodeDecodeError:
        return None


def _too_large(said: str) -> AgentFault:
    return AgentFault("AGENT_EDITS_TOO_LARGE", said)
