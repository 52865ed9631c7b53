"""The process that reads one file: its bytes on stdin, the packed outcome on stdout."""

import math
import sys
from contextlib import suppress
from dataclasses import replace

from roundtable.extraction.limits import MB
from roundtable.extraction.results import (
    Extracted,
    Unreadable,
    check_length,
    corrupt,
    pack,
    too_complex,
)
from roundtable.extraction.sniffing import DESCRIPTIONS, sniff


def extract(extension: str, data: bytes) -> Extracted:
    kind = sniff(extension, data)
    # Each file pays for the import of its own parser only.
    match kind:
        case "image":
            from roundtable.extraction.images import read
        case "pdf":
            from roundtable.extraction.pdf import read
        case "docx":
            from roundtable.extraction.docx.document import read
        case "text":
            from roundtable.extraction.text import read
    try:
        extracted = read(data)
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


def _limit(seconds: float, memory_bytes: int) -> None:
    """Windows has no such limits, and macOS may refuse one. The limits on sizes still hold."""
    if sys.platform == "win32":
        return
    import resource

    for which, most in (
        (resource.RLIMIT_AS, memory_bytes),
        # The server keeps the time. This ends a child whose server has died.
        (resource.RLIMIT_CPU, math.ceil(seconds) + 5),
        # A core dump would leave the user's file on disk.
        (resource.RLIMIT_CORE, 0),
    ):
        with suppress(ValueError, OSError):
            resource.setrlimit(which, (most, most))


def main(extension: str, seconds: float, memory_bytes: int) -> None:
    _limit(seconds, memory_bytes)
    try:
        reply = pack(extract(extension, sys.stdin.buffer.read()))
    except Unreadable as refusal:
        reply = pack(refusal)
    except MemoryError:
        reply = pack(too_complex(f"needs more than {memory_bytes // MB:,} MB of memory"))
    sys.stdout.buffer.write(reply)


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]), int(sys.argv[3]))
