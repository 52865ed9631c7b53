"""Reads a file that is to be attached."""

import os
from pathlib import Path

from roundtable.client.protocol import File
from roundtable.errors import InvalidRequest, bad_field
from roundtable.extraction.limits import MAX_FILE_BYTES

MOST_BYTES = MAX_FILE_BYTES + 1
"""Enough to have a file refused as too large, without reading an endless one."""


def read_path(path: str | os.PathLike[str], field: str) -> File:
    try:
        with Path(path).open("rb") as file:
            return File(Path(path).name, file.read(MOST_BYTES))
    except OSError as error:
        raise unreadable(field, os.fspath(path), error) from None


def unreadable(field: str, name: str, error: OSError) -> InvalidRequest:
    return bad_field(field, f"“{name}” cannot be read: {error.strerror}.")
