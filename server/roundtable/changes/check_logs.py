"""Turns what a check wrote into a log that can be stored, shown and given to a model."""

import re
from collections.abc import Mapping
from pathlib import Path

from roundtable.projects.keys import mask_keys

MAX_LOG_CHARS = 20_000
_READ_BYTES = 200_000
"""Of each end. It is far more than is kept, so that keys are masked before the text is cut."""
_GAP = "\n[… the middle is left out …]\n"
_ESCAPES = re.compile(
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]?|[\]PX^_][^\x07\x1b\n]*|[ -/]*[0-~])"
    "|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
)


def log_of(output: bytes, names: Mapping[Path, str]) -> str:
    """`names` has what to write in place of each folder's path."""
    half = (MAX_LOG_CHARS - len(_GAP)) // 2
    if len(output) > 2 * _READ_BYTES:
        head, tail = _cleaned(output[:_READ_BYTES], names), _cleaned(output[-_READ_BYTES:], names)
    elif len(head := _cleaned(output, names)) <= MAX_LOG_CHARS:
        return head
    else:
        tail = head
    return f"{head[:half]}{_GAP}{tail[-half:]}"


def _cleaned(output: bytes, names: Mapping[Path, str]) -> str:
    text = _ESCAPES.sub("", output.decode(errors="replace"))
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    for folder in sorted(names, key=lambda folder: -len(folder.parts)):
        if folder.name:
            text = re.sub(rf"(?<![\w.~-]){re.escape(str(folder))}(?![\w-])", names[folder], text)
    return mask_keys(text.encode())[0].decode(errors="replace")
