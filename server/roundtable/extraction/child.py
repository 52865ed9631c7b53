"""What the child process does to read one file."""

from dataclasses import replace
from importlib import import_module

from roundtable.extraction.results import (
    Extracted,
    Unreadable,
    check_length,
    corrupt,
    pack,
    too_complex,
)
from roundtable.extraction.sniffing import DESCRIPTIONS, sniff

_PARSERS = {"image": "images", "pdf": "pdf", "docx": "docx.document", "text": "text"}


def extract(extension: str, data: bytes) -> Extracted:
    kind = sniff(extension, data)
    # Each file pays for the import of its own parser only.
    parser = import_module(f"roundtable.extraction.{_PARSERS[kind]}")
    try:
        extracted: Extracted = parser.read(data)
    except (Unreadable, MemoryError):
        raise
    except RecursionError:
        raise too_complex("failed because its parts are nested too deeply") from None
    except Exception as error:
        # Parsers meet damage with whatever exception is nearest.
        raise corrupt(DESCRIPTIONS[kind]) from error
    if kind == "image":
        return extracted
    text = extracted.text.replace("\ufeff", "")
    # CR CR LF is what Windows makes of a CRLF that is written in text mode.
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    check_length(len(text))
    if not text.strip():
        raise Unreadable("FILE_EMPTY", "This file holds no text. Check that it was saved.")
    return replace(extracted, text=text)


def reply(extension: str, data: bytes) -> bytes:
    try:
        return pack(extract(extension, data))
    except Unreadable as refusal:
        return pack(refusal)
