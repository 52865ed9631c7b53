"""What reading a file comes to, and how that crosses from the child process to the server."""

import json
from dataclasses import dataclass, field
from typing import Literal

from roundtable.extraction.limits import MAX_PAGES, MAX_TEXT_CHARACTERS

Kind = Literal["text", "pdf", "docx", "image"]
Code = Literal[
    "FILE_TOO_LARGE",
    "FILE_EMPTY",
    "FILE_TYPE_UNSUPPORTED",
    "FILE_SCANNED",
    "FILE_ENCRYPTED",
    "FILE_CORRUPT",
    "FILE_TOO_MANY_PAGES",
    "FILE_UNPACKS_TOO_LARGE",
    "FILE_TOO_COMPLEX",
]


@dataclass(frozen=True)
class Extracted:
    kind: Kind
    media_type: str
    """For an image, that of `image`, which may differ from the file's."""
    text: str = ""
    pages: int | None = None
    image: bytes | None = field(default=None, repr=False)
    """What is sent to models: a PNG or a JPEG, upright and without metadata."""
    width: int | None = None
    height: int | None = None
    warnings: list[str] = field(default_factory=list)
    """Sentences for the user about whatever was left out or changed."""


class Unreadable(Exception):
    """`code` is stable. The message names the cause and the remedy, and quotes nothing."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.code = code


def corrupt(what: str) -> Unreadable:
    return Unreadable(
        "FILE_CORRUPT",
        f"This file is damaged, or is not really {what}. Save or download it again.",
    )


def encrypted() -> Unreadable:
    return Unreadable(
        "FILE_ENCRYPTED", "This file is encrypted. Save a copy without a password and attach that."
    )


def too_complex(why: str) -> Unreadable:
    return Unreadable(
        "FILE_TOO_COMPLEX",
        f"Reading this file {why}. Attach a smaller part of it, or save it in a simpler form.",
    )


def check_pages(pages: int) -> None:
    if pages > MAX_PAGES:
        raise Unreadable(
            "FILE_TOO_MANY_PAGES",
            f"This file has {pages:,} pages and the limit is {MAX_PAGES}. "
            "Attach only the pages that matter.",
        )


def check_length(characters: int) -> None:
    if characters > MAX_TEXT_CHARACTERS:
        raise Unreadable(
            "FILE_TOO_LARGE",
            f"This file holds more than {MAX_TEXT_CHARACTERS:,} characters of text. "
            "Attach only the part that matters.",
        )


def pack(outcome: Extracted | Unreadable) -> bytes:
    """A line of JSON, then the image. Not pickle: the child has parsed a stranger's file."""
    if isinstance(outcome, Unreadable):
        return json.dumps({"code": outcome.code, "message": str(outcome)}).encode()
    return json.dumps(vars(outcome) | {"image": None}).encode() + b"\n" + (outcome.image or b"")


def unpack(reply: bytes) -> Extracted:
    line, _, image = reply.partition(b"\n")
    fields = json.loads(line)
    if "code" in fields:
        raise Unreadable(fields["code"], fields["message"])
    return Extracted(**fields | {"image": image or None})
