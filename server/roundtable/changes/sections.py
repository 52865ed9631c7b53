"""Cuts a unified diff into the section of each file, and refuses what git would pass over.

Git skips whatever it does not know, such as the rest of a hunk whose header counts too few lines.
"""

import base64
import codecs
import os
import re
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

from roundtable.changes.patches import PatchRefused
from roundtable.projects.exclusions import shown

OLD, NEW = b"--- ", b"+++ "

_HUNK = re.compile(rb"@@ -\d{1,9}(?:,(\d{1,9}))? \+\d{1,9}(?:,(\d{1,9}))? @@")
_GIT_HEADER = re.compile(
    rb"(old|new|deleted file|new file) mode |(copy|rename) (from|to) |(dis)?similarity |index "
)
_BINARY_HUNK = re.compile(rb"(literal|delta) (\d{1,18})")
_BINARY_DATA = re.compile(rb"[A-Za-z](?:[!-~]{5})+")
_QUOTED = re.compile(rb'"((?:[^"\\]|\\[0-3][0-7]{2}|\\[abfnrtv"\\])*)"')
# `diff -N` gives a missing file the first moment of 1970, in the local time zone.
_EPOCH = re.compile(rb"\s((?:1970-01-01|1969-12-31) [\d:]{8})(?:\.0+)?(?: ([-+][\d:]{4,5}))?$")
_DATE = re.compile(rb" \d{4}-\d\d-\d\d \d\d:\d\d:\d\d[-+. \d]{0,20}$")
_CONTEXT_LINES = 3
_SIGNATURE = (b"-- ", b"--", b"---")
_OMISSIONS = {
    re.compile(rb"(Binary files|Files) .* differ$"): "Make it with `git diff --binary`.",
    re.compile(rb"Only in [^:]*: "): "Make it with `diff -ruN`, or with `git diff`.",
    re.compile(rb"diff --(cc|combined) "): "For a merge, make it with `git diff BASE MERGE`.",
    re.compile(rb"Submodule \S+ \w+\.\.\.?\w+"): "Make it with `git diff --submodule=short`.",
}


@dataclass
class Section:
    """Its lines have no LF."""

    header: list[bytes]
    body: list[bytes] = field(default_factory=list)
    is_binary: bool = False
    binary_bytes: int = 0
    """What git has to unpack."""

    @property
    def is_git(self) -> bool:
        return self.header[0].startswith(b"diff --git ")

    def value(self, *labels: bytes) -> bytes | None:
        """What follows one of these labels in the header."""
        found = (
            line[len(each) :] for line in self.header for each in labels if line.startswith(each)
        )
        return next(found, None)

    def name(self, label: bytes) -> str | None:
        """The name after `OLD` or `NEW`. None if that side has no file."""
        value = self.value(label)
        if value is None or _is_epoch(value):
            return None
        name = unquoted(value)
        return None if name == "/dev/null" else name

    def title(self) -> str:
        name = self.name(NEW) or self.name(OLD) or os.fsdecode(self.header[0])
        return shown(name.removeprefix("a/").removeprefix("b/"))


def unquoted(value: bytes) -> str:
    if quoted := _QUOTED.match(value):
        return os.fsdecode(codecs.decode(quoted[1], "unicode_escape").encode("latin-1"))
    return os.fsdecode(value.partition(b"\t")[0] if b"\t" in value else _DATE.sub(b"", value))


def has_end(body: Sequence[bytes], at: int) -> bool:
    """Whether this is a line of the file, and not a last one without a line end."""
    is_last = at + 1 < len(body) and body[at + 1].startswith(b"\\")
    return not (is_last or body[at].startswith((b"@", b"\\")))


def _is_epoch(value: bytes) -> bool:
    with suppress(ValueError):
        if stamp := _EPOCH.search(value):
            return not datetime.fromisoformat((stamp[1] + (stamp[2] or b"Z")).decode()).timestamp()
    return False


def sections_of(patch: bytes) -> list[Section]:
    lines, at = patch.removesuffix(b"\n").split(b"\n"), 0
    sections: list[Section] = []
    while at < len(lines):
        if not (lines[at].startswith(b"diff --git ") or _has_names(lines, at)):
            _refuse_omission(lines[at], sections)
            at += 1
            continue
        start = at
        if lines[at].startswith(b"diff --git "):
            at += 1
            while at < len(lines) and _GIT_HEADER.match(lines[at]):
                at += 1
        at += 2 * _has_names(lines, at)
        section = Section([line.removesuffix(b"\r") for line in lines[start:at]])
        section.is_binary = lines[at : at + 1] == [b"GIT binary patch"]
        end = (_binary_end if section.is_binary else _hunks_end)(section, lines, at)
        section.body, at = lines[at:end], end
        sections.append(section)
    return sections


def _has_names(lines: list[bytes], at: int) -> bool:
    return [line[:4] for line in lines[at : at + 2]] == [OLD, NEW]


def _refuse_omission(line: bytes, sections: list[Section]) -> None:
    if line.startswith(b"@@ -") and sections:
        raise _damaged(sections[-1])
    for pattern, remedy in _OMISSIONS.items():
        if pattern.match(line):
            raise PatchRefused(
                f"The patch names a change that it does not hold: “{shown(os.fsdecode(line))}”. "
                + remedy
            )


def _hunks_end(section: Section, lines: list[bytes], at: int) -> int:
    start = at
    while at < len(lines) and (hunk := _HUNK.match(lines[at])):
        old, new = int(hunk[1] or 1), int(hunk[2] or 1)
        at, has_change = at + 1, False
        while old or new or (at < len(lines) and lines[at].startswith(b"\\")):
            if at == len(lines) and has_change and old == new <= _CONTEXT_LINES:
                # Trimming a patch drops blank context. Git tests that the file has these lines.
                lines += [b" "] * old
            # Editors strip the space from an empty line of context.
            sign = lines[at].removesuffix(b"\r")[:1] or b" " if at < len(lines) else b"?"
            old, new, at = old - (sign in b" -"), new - (sign in b" +"), at + 1
            has_change |= sign in b"-+"
            if sign not in b" -+\\" or old < 0 or new < 0:
                raise _damaged(section)
    if at == start and section.value(NEW):
        raise _damaged(section)
    after = at
    while after < len(lines) and (lines[after].startswith(b" ") or not lines[after].strip()):
        after += 1
    is_change = after < len(lines) and lines[after].startswith((b"+", b"-"))
    if is_change and lines[after] not in _SIGNATURE and not _has_names(lines, after):
        raise _damaged(section)
    return at


def _binary_end(section: Section, lines: list[bytes], at: int) -> int:
    """After the hunk that makes the new file, and the one that undoes it."""
    at += 1
    while at < len(lines) and (hunk := _BINARY_HUNK.fullmatch(lines[at])):
        start = at = at + 1
        while at < len(lines) and _BINARY_DATA.fullmatch(lines[at]):
            at += 1
        if lines[at : at + 1] not in ([], [b""]):
            raise _damaged(section)
        section.binary_bytes += int(hunk[2])
        if hunk[1] == b"delta":
            section.binary_bytes += _result_bytes(section, lines[start:at])
        at += 1
    return at


def _result_bytes(section: Section, lines: list[bytes]) -> int:
    """A delta begins with the sizes of its source and its result, in seven bits a byte."""
    try:
        # A line's first letter counts its bytes: A to Z, then a to z.
        counts = (line[0] - (64 if line[:1].isupper() else 70) for line in lines)
        data = b"".join(
            base64.b85decode(line[1:])[:n] for line, n in zip(lines, counts, strict=True)
        )
        start = zlib.decompressobj().decompress(data, 20)
    except (ValueError, zlib.error):
        raise _damaged(section) from None
    if not (sizes := re.match(rb"[\x80-\xff]*[\x00-\x7f]([\x80-\xff]*[\x00-\x7f])", start)):
        raise _damaged(section)
    return sum((byte & 0x7F) << (7 * place) for place, byte in enumerate(sizes[1]))


def _damaged(section: Section) -> PatchRefused:
    return PatchRefused(
        f"The patch of “{section.title()}” is damaged: a hunk does not have the lines that its "
        "header counts. Save it again straight from `git diff`, without editing it."
    )
