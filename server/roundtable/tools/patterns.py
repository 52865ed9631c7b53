"""Globs and patterns from models. RE2 matches them, in time that grows only with the text."""

import time
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import re2

from roundtable.tools.tool import BadArguments

MAX_INSTRUCTIONS = 2_000
"""Of a compiled pattern. At worst, each is tried on each byte."""
STEP_BYTES = 64_000
"""The time limit is looked at between steps."""

Pattern = Any
"""RE2's own class is private."""

_GLOB_PARTS = re2.compile(r"(?s)\*\*/|\*\*|\{[^{}]*\}|.")
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


class OutOfTime(Exception):
    pass


def compiled(pattern: str) -> Pattern:
    """It matches within one line, and ignores case unless it has a capital."""
    options = re2.Options()
    options.log_errors, options.never_nl, options.never_capture = False, True, True
    options.case_sensitive = not pattern.islower()
    try:
        result = re2.compile(f"(?m){pattern}", options)
    except re2.error as error:
        why = error.args[0].decode(errors="replace").partition(":")[0]
        raise BadArguments(
            f"The pattern is not valid: {why}. Put a backslash before a sign that is meant as "
            "itself. There are no lookarounds or backreferences."
        ) from None
    if result.programsize > MAX_INSTRUCTIONS:
        raise BadArguments("The pattern is too complex. Use fewer or shorter repetitions.")
    return result


def matching_paths(paths: Iterable[str], glob: str) -> list[str]:
    """A folder stands for all in it, and a glob with no `/` is looked for at every depth."""
    if (glob := glob.strip().removeprefix("./").strip("/")) in ("", "."):
        return [*paths]
    anywhere = "" if "/" in glob else "(?:.*/)?"
    pattern = compiled(f"^{anywhere}{_translated(glob)}(?:/.*)?$")
    return [path.decode() for path in pattern.findall("\n".join(paths).encode())]


def matching_lines(
    files: Mapping[str, str], paths: Iterable[str], pattern: Pattern, seconds: float, most: int
) -> Iterator[tuple[str, int, str]]:
    """Each one's path, number and text, and at `most` so many of a file. Raises `OutOfTime`."""
    deadline = time.monotonic() + seconds
    for batch in _batches(files, paths):
        # Most files have no match, and one call for many of them is much cheaper than one each.
        if len(batch) > 1 and _next_match(b"\n".join(batch.values()), 0, pattern, deadline) is None:
            continue
        for path, text in batch.items():
            start, number = 0, 1
            for _ in range(most):
                if (at := _next_match(text, start, pattern, deadline)) is None:
                    break
                number += text.count(b"\n", start, at)
                end = text.index(b"\n", at)
                yield path, number, text[text.rfind(b"\n", 0, at) + 1 : end].decode()
                start, number = end + 1, number + 1


def _translated(glob: str) -> str:
    def part(written: str) -> str:
        if written[0] == "{" and "," in written:
            return f"(?:{'|'.join(map(_translated, written[1:-1].split(',')))})"
        return _WILDCARDS.get(written) or re2.escape(written)

    return "".join(map(part, _GLOB_PARTS.findall(glob)))


def _batches(files: Mapping[str, str], paths: Iterable[str]) -> Iterator[dict[str, bytes]]:
    """Each text ends with a line end."""
    batch: dict[str, bytes] = {}
    size = 0
    for path in paths:
        text = files[path].encode()
        text = text.replace(b"\r\n", b"\n") if b"\r" in text else text
        if batch and size + len(text) > STEP_BYTES:
            yield batch
            batch, size = {}, 0
        batch[path] = text if text.endswith(b"\n") else text + b"\n"
        size += len(text)
    yield batch


def _next_match(text: bytes, start: int, pattern: Pattern, deadline: float) -> int | None:
    while start < len(text):
        if time.monotonic() > deadline:
            raise OutOfTime
        # Only a line that is longer than a step is divided.
        end = text.rfind(b"\n", start, start + STEP_BYTES)
        stop = end if end >= 0 else start + STEP_BYTES
        if match := pattern.search(text, start, stop):
            return int(match.start())
        start = stop + (end >= 0)
    return None
