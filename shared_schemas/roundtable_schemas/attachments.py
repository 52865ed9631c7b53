"""Files that go with a question."""

from typing import Literal

from roundtable_schemas.base import Contract


class Attachment(Contract):
    id: str
    name: str
    kind: Literal["text", "pdf", "docx", "image"]
    size_bytes: int
    sha256: str
    """Of the file as it was uploaded."""
    tokens: int
    """About what it adds to each prompt."""
    pages: int | None = None
    warnings: list[str] = []
    """What was left out, changed or guessed in reading it."""


class AttachmentText(Attachment):
    text: str
    """What every seat gets. Empty for an image."""
