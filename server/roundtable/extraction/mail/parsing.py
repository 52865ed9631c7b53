"""Python's parser of Internet messages, within limits."""

from email import message_from_bytes, policy
from email.headerregistry import BaseHeader, HeaderRegistry, UnstructuredHeader
from email.message import EmailMessage
from itertools import count
from typing import Any, cast

from roundtable.extraction.results import too_complex

MAX_PARTS = 2_000
MAX_HEADER_CHARACTERS = 64_000
"""Decoding a header takes memory by the square of its length."""

HEADERS = ("From", "To", "Cc", "Bcc", "Date", "Subject")


class _Headers(HeaderRegistry):
    def __init__(self) -> None:
        super().__init__()
        # These are read as they are written: the parser of addresses drops what it finds odd.
        for name in HEADERS:
            self.map_to_type(name, cast(Any, UnstructuredHeader))

    def __call__(self, name: str, value: Any) -> BaseHeader:
        if len(value) > MAX_HEADER_CHARACTERS:
            raise too_complex(f"needs a header of more than {MAX_HEADER_CHARACTERS:,} characters")
        return super().__call__(name, value)


def message_of(data: bytes) -> EmailMessage:
    parts = count()

    def new_part(**options: Any) -> EmailMessage:
        if next(parts) > MAX_PARTS:
            raise too_complex(f"means opening more than {MAX_PARTS:,} parts")
        return EmailMessage(**options)

    limited = policy.default.clone(header_factory=_Headers(), message_factory=cast(Any, new_part))
    return message_from_bytes(data.lstrip(b"\xef\xbb\xbf \t\r\n"), policy=limited)
