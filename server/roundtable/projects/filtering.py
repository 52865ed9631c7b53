"""The one filter that folders, ZIPs and both sides of a diff pass."""

import hashlib
import logging
import re
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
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
from roundtable.projects.ignoring import IgnoreFile, Scope, is_ignored, rules_of
from roundtable.projects.keys import mask_keys
from roundtable.projects.limits import MB, ProjectRefused, ProjectTooLarge
from roundtable.projects.reading import Reading
from roundtable.storage.snapshots import TextFile

# It would warn of every binary.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)

_UNLIKELY_ENCODINGS = [
    # Those of DOS, old Macs, mainframes and rare ISO standards win on short Western texts.
    *(f"cp{number}" for number in (437, 720, 737, 775, 850, 852, *range(856, 866), 869)),
    *("ibm855", "macroman", "macgreek", "maciceland", "maclatin2", "macturkish", "hp-roman8"),
    *(f"cp{number}" for number in (273, 424, 500, 875, 1006, 1026, 1140)),
    *(f"iso8859-{number}" for number in (3, 4, 10, 14, 16)),
    # These are guessed for binaries. A byte order mark is still followed.
    *("utf-16-le", "utf-16-be"),
]
# Without those that texts have: backspace, white space, DOS's end of file, and escape.
_CONTROL = re.compile(r"[\x01-\x07\x0e-\x19\x1c-\x1f\x7f]")
_START_CHARS, _MOST_CONTROLS = 1_000, 0.05
"""In random bytes, their share is twice that."""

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
        self._outer = [*outer]
        self._scopes: dict[str, Scope] = {}
        """Those of the project's own .gitignore files, by folder."""
        self._ignore_files: dict[str, IgnoreFile] = {}
        self._entries = self._ignore_chars = self._read_bytes = self._text_bytes = 0
        self._deadline = time.monotonic() + limits.MAX_READ_SECONDS

    def walk(self, root: Entry) -> None:
        self._enter(root, "", self._outer)
        if not self.reading.files:
            reasons = Counter(self.reading.left_out.values()).most_common()
            why = "".join(f" {count:,} left out: {MESSAGES[each]}" for each, count in reasons)
            message = f"This project has no file that the council can read.{why}"
            raise ProjectRefused(message, code="PROJECT_EMPTY")

    def allows(self, path: str, earlier: Mapping[str, Scope] | None = None) -> bool:
        """Whether a file could be read under this path. It need not exist any more.

        `earlier` has .gitignore files, by folder, that take the place of today's.
        """
        parts, scopes, prefix = path.split("/"), self._outer, ""
        for depth, part in enumerate(parts, 1):
            so_far, is_folder = prefix + part, depth < len(parts)
            if scope := (earlier or {}).get(prefix) or self._scopes.get(prefix):
                scopes = [*scopes, scope]
            if part in ("", ".", "..") or is_clutter(part):
                return False
            prefix = f"{so_far}/"
            if is_folder and prefix in self.reading.left_out:
                return False
            if _reason(so_far, scopes, is_folder=is_folder):
                return False
        return True

    def scope(self, prefix: str, rules: str) -> Scope:
        """For the text of a folder's .gitignore."""
        # The packages of one repository often have the same rules.
        if rules not in self._ignore_files:
            self._ignore_chars += len(rules)
            if self._ignore_chars > (most := limits.MAX_IGNORE_CHARS):
                raise ProjectTooLarge(f"its .gitignore files have more than {most:,} characters")
            if len(self._ignore_files) >= (most := limits.MAX_IGNORE_FILES):
                raise ProjectTooLarge(f"it has more than {most:,} different .gitignore files")
            self._ignore_files[rules] = IgnoreFile(rules, any_case=self._any_case)
        return Scope(self._ignore_files[rules], inside=prefix)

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
                self._scopes[prefix] = self.scope(prefix, _rules_in(entry, prefix))
                scopes = [*scopes, self._scopes[prefix]]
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


def _rules_in(entry: Entry, prefix: str) -> str:
    try:
        data = entry.read() if entry.kind == "file" else None
    except OSError:
        data = None
    # To go on without it would show the seats what it was meant to hide.
    if data is None or "\0" in (rules := rules_of(data)):
        raise ProjectRefused(
            f"“{shown(prefix)}.gitignore” cannot be read as one text file. Save it as UTF-8."
        )
    return rules


def _reason(path: str, scopes: Sequence[Scope], *, is_folder: bool) -> Reason | None:
    if reason := reason_in_path(path, is_folder=is_folder):
        return reason
    return "ignored" if is_ignored(scopes, path + "/" * is_folder) else None


def text_of(data: bytes) -> str | None:
    """With `\\n` for line ends. None for a binary."""
    text = UnicodeDammit(
        data, user_encodings=["utf-8"], exclude_encodings=_UNLIKELY_ENCODINGS
    ).unicode_markup
    if text is None or "\0" in text:
        return None
    start = text[:_START_CHARS]
    if len(_CONTROL.findall(start)) > len(start) * _MOST_CONTROLS:
        return None
    return "\n".join(line.rstrip("\r") for line in text.split("\n")) if "\r" in text else text


def masked_file(text: str) -> tuple[TextFile, list[int]]:
    """The file as seats read it, and the line of each key that it had."""
    data, lines = mask_keys(text.encode())
    text = data.decode(errors="replace") if lines else text
    return TextFile(text, hashlib.sha256(data).hexdigest(), len(data)), lines
