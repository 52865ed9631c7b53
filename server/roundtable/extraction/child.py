"""What the child process does to read one file."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module

from roundtable.extraction.formats import FORMATS
from roundtable.extraction.results import (
    Extracted,
    Unreadable,
    check_length,
    corrupt,
    pack,
    too_complex,
)
from roundtable.extraction.sniffing import expected, sniff


def extract(extension: str, data: bytes) -> Extracted:
    with as_refusals(expected(extension)):
        found = FORMATS[sniff(extension, data)]
    # Each file pays for the import of its own parser only.
    reader = import_module(f"roundtable.extraction.{found.reader}")
    with as_refusals(found.description):
        extracted: Extracted = reader.read(data)
    if extracted.image:
        return extracted
    text = extracted.text.replace("\ufeff", "")
    # CR CR LF is what Windows makes of a CRLF that is written in text mode.
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    check_length(len(text))
    if not text.strip():
        raise Unreadable("FILE_EMPTY", "This file holds no text. Check that it was saved.")
    return replace(extracted, text=text)


@contextmanager
def as_refusals(description: str) -> Iterator[None]:
    try:
        yield
    except (Unreadable, MemoryError, KeyboardInterrupt):
        raise
    except RecursionError:
        raise too_complex("failed because its parts are nested too deeply") from None
    except BaseException as error:
        # Parsers meet damage with whatever exception is nearest, and a Rust panic is no Exception.
        raise corrupt(description) from error


def reply(extension: str, data: bytes) -> bytes:
    try:
        return pack(extract(extension, data))
    except Unreadable as refusal:
        return pack(refusal)
