"""A revision's diff and a check's log, within limits that the reader is told of."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from roundtable.exports import changes, wording
from roundtable.exports.document import Block, Code, Heading, plain
from roundtable.invisible import spelt_out
from roundtable_schemas.changes import FilePatch

MAX_LINES = 3_000
MAX_CHARS = 200_000
"""Minified code takes Typst 30 seconds for a million."""
MAX_FILE_LINES = 600
MAX_LOG_LINES = 20
LINE_CHARS = 400

_HUNK_OR_HEADER = re.compile(r"^(?=@@ |diff --git )", re.MULTILINE)


def diff_blocks(files: Sequence[FilePatch], level: int) -> Iterator[Block]:
    lines_left, chars_left = MAX_LINES, MAX_CHARS
    for file in files:
        yield Heading(level, changes.file_line(file))
        if not file.diff:
            yield from plain(wording.WITHHELD, "aside")
        elif file.binary:
            yield from plain("Its bytes are not shown. The patch has them.", "caution")
        elif lines := _hunks(file.diff):
            first = lines[: min(lines_left, MAX_FILE_LINES)]
            ends = [0, *accumulate(len(_visible(line)) for line in first)]
            shown = first[: bisect_right(ends, chars_left) - 1]
            lines_left, chars_left = lines_left - len(shown), chars_left - ends[len(shown)]
            if shown:
                yield Code("\n".join(map(_visible, shown)), "diff")
            if cuts := _cuts(shown, len(lines) - len(shown)):
                yield from plain(f"Not shown: {cuts}. The patch has all of it.", "caution")


def log_blocks(log: str) -> Iterator[Block]:
    """Its end, where a test runner says what failed."""
    if not log.strip():
        return
    lines = log.rstrip().split("\n")
    shown = lines[-MAX_LOG_LINES:]
    yield Code("\n".join(map(_visible, shown)))
    if cuts := _cuts(shown, len(lines) - len(shown), "earlier line"):
        yield from plain(f"Not shown: {cuts}.", "aside")


def _hunks(diff: str) -> list[str]:
    """Without git's headers, whose facts are in the file's heading."""
    hunks = "".join(each for each in _HUNK_OR_HEADER.split(diff) if each.startswith("@@ "))
    return hunks.split("\n")[:-1]


def _visible(line: str) -> str:
    # `legible` would drop some of these and break the line at others, hiding what the code does.
    kept = "".join(map("".join, spelt_out(line[:LINE_CHARS])))
    return kept + "…" * (len(line) > LINE_CHARS)


def _cuts(shown: Sequence[str], left_out: int, noun: str = "more line") -> str:
    cuts = [wording.counted(left_out, noun)] * bool(left_out)
    if long := sum(len(line) > LINE_CHARS for line in shown):
        cuts.append(f"the end of {wording.counted(long, 'line')} of over {LINE_CHARS} characters")
    return ", and ".join(cuts)
