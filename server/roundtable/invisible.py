"""Finds the characters by which code could look like other code."""

import re
from collections.abc import Iterator

_NOT_PLAIN = re.compile("[^\t -~]")
# Python counts these as printable, and they show as nothing: fillers, joiners and selectors.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\ufffc"
    "\U000e0100-\U000e01ef]"
)


def spelt_out(line: str) -> Iterator[tuple[str, str]]:
    """The line in pieces: some text that shows, and the name of a character after it, if any."""
    reached = 0
    for found in _NOT_PLAIN.finditer(line):
        if not (character := found[0]).isprintable() or _BLANK.match(character):
            name = "^M" if character == "\r" else f"<U+{ord(character):04X}>"
            yield line[reached : found.start()], name
            reached = found.end()
    yield line[reached:], ""
