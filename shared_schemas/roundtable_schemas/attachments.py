"""Files that go with a question."""

from typing import Literal

from roundtable_schemas.base import Contract


class Attachment(Contract):
    id: str
    name: str
    kind: Literal["text", "pdf", "docx", "image"]
    """Every document that is no PDF or DOCX is `text`."""
    format: str | None = None
    """What it was read as, such as `xlsx`, `eml` or `heic`. Earlier releases did not record it."""
    size_bytes: int
    sha256: str
    """Of the file as it was uploaded."""
    tokens: int
    """About what it adds to each prompt."""
    pages: int | None = None
    pictures: list[str] = []
    """The locators of the pages that seats which can see are also shown, such as "page 3"."""
    warnings: list[str] = []
    """What was left out, changed or guessed in reading it."""


class AttachmentText(Attachment):
    text: str
    """What every seat gets. Empty for an image."""
