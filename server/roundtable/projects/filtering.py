"""The one filter that folders, ZIPs and both sides of a diff pass."""

import hashlib
import logging
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, Protocol

from bs4 import UnicodeDammit

from roundtable.projects import limits
from roundtable.projects.exclusions import (
    MESSAGES,
    Reason,
    composed,
    is_clutter,
    reason_in_path,
    shown,
)
from roundtable.projects.ignoring import IgnoreFile, Scope, is_ignored
from roundtable.projects.keys import mask_keys
from roundtable.projects.limits import MB, ProjectRefused, ProjectTooLarge
from roundtable.projects.reading import Reading
from roundtable.storage.snapshots import TextFile

# It would warn of every binary.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)

Kind = Literal["file", "folder", "link", "special", "duplicate", "data_folder"]
"""The last three are also the reasons why such entries are left out."""


class Entry(Protocol):
    """Something in a folder or a ZIP. Its methods may raise `OSError`."""

    @property
    def name(self) -> str: ...

    @property
    def kind(self) -> Kind: ...

    def children(self) -> Iterable["Entry"]: ...

    def read(self) -> bytes | None:
        """None if it is over `MAX_FILE_BYTES`."""


class Filter:
    """Reads one project into `reading`, within the limits."""

    def __init__(self, name: str, outer: Sequence[Scope] = (), *, any_case: bool = False) -> None:
        """`outer` are the ignore files of a repository around it."""
        self.reading = Reading(name)
        self._any_case = any_case
        self._scopes = {"": [*outer]}
        """Those that apply in each folder that was entered."""
        self._ignore_files: dict[str, IgnoreFile] = {}
        self._entries = self._ignore_chars = self._read_bytes = self._text_bytes = 0
        self._deadline = time.monotonic() + limits.MAX_READ_SECONDS

    def walk(self, root: Entry) -> None:
        self._enter(root, "", self._scopes[""])
        if not self.reading.files:
            reasons = Counter(self.reading.left_out.values()).most_common()
            why = "".join(f" {count:,} left out: {MESSAGES[each]}" for each, count in reasons)
            message = f"This project has no file that the council can read.{why}"
            raise ProjectRefused(message, code="PROJECT_EMPTY")

    def allows(self, path: str) -> bool:
        """Whether a file could be read under this path. It need not exist any more."""
        parts, scopes = path.split("/"), self._scopes[""]
        for depth, part in enumerate(parts, 1):
            so_far, is_folder = "/".join(parts[:depth]), depth < len(parts)
            if part in ("", ".", "..") or is_clutter(part):
                return False
            if is_folder and f"{so_far}/" in self.reading.left_out:
                return False
            if _reason(so_far, scopes, is_folder=is_folder):
                return False
            scopes = self._scopes.get(f"{so_far}/", scopes)
        return True

    def add(self, path: str, file: TextFile, masked: list[int]) -> None:
        self.reading.files[path] = file
        if masked:
            self.reading.masked[path] = masked
        self._text_bytes += file.size_bytes
        if len(self.reading.files) > limits.MAX_FILES:
            raise ProjectTooLarge(f"it has more than {limits.MAX_FILES:,} files")
        if self._text_bytes > limits.MAX_TEXT_BYTES:
            raise ProjectTooLarge(f"it has more than {limits.MAX_TEXT_BYTES // MB} MB of text")

    def count(self, read_bytes: int) -> None:
        """Call this for each entry, so that no project takes work without end."""
        self._read_bytes += read_bytes
        if self._read_bytes > limits.MAX_READ_BYTES:
            raise ProjectTooLarge(f"its files hold more than {limits.MAX_READ_BYTES // MB:,} MB")
        if time.monotonic() > self._deadline:
            raise ProjectTooLarge(f"reading it takes more than {limits.MAX_READ_SECONDS} seconds")

    def _enter(self, folder: Entry, prefix: str, scopes: list[Scope]) -> None:
        children = self._children(folder)
        for entry in children:
            if entry.name == ".gitignore" and entry.kind in ("file", "duplicate"):
                scopes = [*scopes, Scope(self._ignore_file(entry, prefix), inside=prefix)]
        self._scopes[prefix] = scopes
        names = Counter(composed(entry.name) for entry in children)
        for entry in children:
            name, kind = composed(entry.name), entry.kind
            path, is_folder = prefix + name, kind in ("folder", "data_folder")
            self.count(0)
            reason = _reason(path, scopes, is_folder=is_folder)
            if reason is None:
                reason = "duplicate" if names[name] > 1 else self._take(entry, path, scopes)
            if reason:
                self.reading.left_out[path + "/" * is_folder] = reason

    def _children(self, folder: Entry) -> list[Entry]:
        children = []
        for entry in folder.children():
            self._entries += 1
            if self._entries > limits.MAX_ENTRIES:
                raise ProjectTooLarge(f"it has more than {limits.MAX_ENTRIES:,} files and folders")
            if not is_clutter(entry.name):
                children.append(entry)
        return children

    def _take(self, entry: Entry, path: str, scopes: list[Scope]) -> Reason | None:
        kind = entry.kind
        try:
            if kind == "folder":
                self._enter(entry, f"{path}/", scopes)
                return None
            if kind != "file":
                return kind
            data = entry.read()
        except OSError:
            return "unreadable"
        if data is None:
            return "too_large"
        self.count(len(data))
        if (text := text_of(data)) is None:
            return "binary"
        self.add(path, *masked_file(text))
        return None

    def _ignore_file(self, entry: Entry, prefix: str) -> IgnoreFile:
        try:
            data = entry.read() if entry.kind == "file" else None
        except OSError:
            data = None
        # To go on without it would show the seats what it was meant to hide.
        if data is None or (text := text_of(data)) is None:
            raise ProjectRefused(
                f"“{shown(prefix)}.gitignore” cannot be read as one text file. Mend it."
            )
        # The packages of one repository often have the same rules.
        if text not in self._ignore_files:
            self._ignore_chars += len(text)
            if self._ignore_chars > (most := limits.MAX_IGNORE_CHARS):
                raise ProjectTooLarge(f"its .gitignore files have more than {most:,} characters")
            if len(self._ignore_files) >= (most := limits.MAX_IGNORE_FILES):
                raise ProjectTooLarge(f"it has more than {most:,} different .gitignore files")
            self._ignore_files[text] = IgnoreFile(text, any_case=self._any_case)
        return self._ignore_files[text]


def _reason(path: str, scopes: Sequence[Scope], *, is_folder: bool) -> Reason | None:
    if reason := reason_in_path(path, is_folder=is_folder):
        return reason
    return "ignored" if is_ignored(scopes, path + "/" * is_folder) else None


def text_of(data: bytes) -> str | None:
    """With `\\n` for line ends. None for a binary."""
    text = UnicodeDammit(data, user_encodings=["utf-8"]).unicode_markup
    if text is None or "\0" in text:
        return None
    return "\n".join(line.rstrip("\r") for line in text.split("\n")) if "\r" in text else text


def masked_file(text: str) -> tuple[TextFile, list[int]]:
    """The file as seats read it, and the line of each key that it had."""
    data, lines = mask_keys(text.encode())
    text = data.decode(errors="replace") if lines else text
    return TextFile(text, hashlib.sha256(data).hexdigest(), len(data)), lines
