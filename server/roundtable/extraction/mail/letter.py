"""What an email comes to in either of its formats, before its attachments are read."""

from collections.abc import Callable
from dataclasses import dataclass, field

import webencodings

from roundtable.extraction import text
from roundtable.extraction.html.page import convert
from roundtable.extraction.results import Extracted, Unreadable


@dataclass(frozen=True)
class Attachment:
    name: str
    content: "bytes | Callable[[], Letter] | None"
    """A file, a way to open a forwarded message, or None if the email only refers to it."""
    is_inline: bool = False
    """Whether it is shown within the body, as logos and pasted screenshots are."""


@dataclass
class Letter:
    headers: dict[str, str]
    body: list[str] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def add_text(self, source: Extracted) -> None:
        if source.text.lstrip().startswith("-----BEGIN PGP MESSAGE-----"):
            raise encrypted_mail()
        self.body.append(source.text.replace("\r\n", "\n").lstrip("\n").rstrip())
        self.warnings += source.warnings

    def add_html(self, source: Extracted, sheets: dict[str, str] | None = None) -> None:
        """Mail programs load no style sheet from elsewhere, so a missing one changes nothing."""
        page = convert(source.text, lambda address: (sheets or {}).get(address, ""))
        self.add_text(Extracted("html", page.text, warnings=source.warnings + page.warnings))


def decode(data: bytes, charset: str | None) -> Extracted:
    """A label means what it does in browsers, where ISO-8859-1 has a euro sign."""
    if not (encoding := webencodings.lookup(charset or "")):
        return text.read(data)
    decoded, _ = webencodings.decode(data, encoding)
    damage = ["Some characters are damaged, and show as \ufffd."] if "\ufffd" in decoded else []
    return Extracted("text", decoded, warnings=damage)


def encrypted_mail() -> Unreadable:
    return Unreadable(
        "FILE_ENCRYPTED",
        "This email is encrypted, or sealed inside its signature. "
        "Open it in your mail program, print it to PDF and attach that.",
    )
