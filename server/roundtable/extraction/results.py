"""What reading a file comes to, and how that crosses from the child process to the server."""

import json
from base64 import b64decode, b64encode
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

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
class Picture:
    """What is sent to models that can see: a PNG or a JPEG, upright and without metadata."""

    media_type: str
    data: bytes = field(repr=False)
    width: int
    height: int
    locator: str = ""
    """The part of a document that it shows, such as "page 3"."""


@dataclass(frozen=True)
class Extracted:
    format: str
    """Such as "xlsx" or "heic"."""
    text: str = ""
    pages: int | None = None
    image: Picture | None = None
    """If the file is an image."""
    pictures: list[Picture] = field(default_factory=list)
    """Of the pages whose text is in doubt, in order."""
    warnings: list[str] = field(default_factory=list)
    """Sentences for the user and the seats about whatever was left out or changed."""

    @property
    def images(self) -> list[Picture]:
        """All that goes to the seats that can see."""
        return [self.image] if self.image else self.pictures

    @property
    def kind(self) -> Kind:
        """Released clients know only these four, so every newer document is text to them."""
        kinds: dict[str, Kind] = {"pdf": "pdf", "docx": "docx"}
        return "image" if self.image else kinds.get(self.format, "text")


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


def unsupported(what: str, remedy: str) -> Unreadable:
    return Unreadable("FILE_TYPE_UNSUPPORTED", f"This file is {what}. {remedy}.")


def unpacks_too_large(limit: str) -> Unreadable:
    return Unreadable(
        "FILE_UNPACKS_TOO_LARGE",
        f"This file unpacks to more than {limit}. Attach a part of it, or save it as PDF or text.",
    )


def check_pages(pages: int, noun: str = "pages") -> None:
    if pages > MAX_PAGES:
        raise Unreadable(
            "FILE_TOO_MANY_PAGES",
            f"This file has {pages:,} {noun} and the limit is {MAX_PAGES}. "
            f"Attach only the {noun} that matter.",
        )


def check_length(characters: int) -> None:
    if characters > MAX_TEXT_CHARACTERS:
        raise Unreadable(
            "FILE_TOO_LARGE",
            f"This file holds more than {MAX_TEXT_CHARACTERS:,} characters of text. "
            "Attach only the part that matters.",
        )


def pack(outcome: Extracted | Unreadable) -> bytes:
    """As JSON. Not pickle: the child has parsed a stranger's file."""
    if isinstance(outcome, Unreadable):
        return json.dumps({"code": outcome.code, "message": str(outcome)}).encode()
    return json.dumps(asdict(outcome), default=lambda data: b64encode(data).decode()).encode()


def unpack(reply: bytes) -> Extracted:
    fields = json.loads(reply)
    if "code" in fields:
        raise Unreadable(fields["code"], fields["message"])
    image, pictures = fields.pop("image"), fields.pop("pictures")
    return Extracted(**fields, image=image and _picture(image), pictures=[*map(_picture, pictures)])


def _picture(fields: dict[str, Any]) -> Picture:
    return Picture(data=b64decode(fields.pop("data")), **fields)
