"""Decodes text whose character set is declared, as that of pages and emails mostly is."""

import re

import webencodings

from roundtable.extraction import text
from roundtable.extraction.results import Extracted

_DECLARATION = re.compile(
    rb"""<(?:meta\b[^<>]*?charset|\?xml\b[^<>]*?encoding)\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE
)
_DECLARATION_BYTES = 4096
# Programs declare ASCII by default, whatever they then write.
_SAYS_NOTHING = ("ascii", "us-ascii")


def decode(data: bytes, charset: str | None) -> Extracted:
    """Labels mean what they do in browsers, where ISO-8859-1 has a euro sign."""
    encoding = webencodings.lookup(charset or "")
    if encoding is None or encoding.name == "replacement" or str(charset).lower() in _SAYS_NOTHING:
        return text.read(data)
    decoded, _ = webencodings.decode(data, encoding)
    damage = ["Some characters are damaged, and show as \ufffd."] if "\ufffd" in decoded else []
    return Extracted("text", decoded, warnings=damage)


def declared_in(page: bytes) -> str | None:
    found = _DECLARATION.search(page[:_DECLARATION_BYTES])
    # A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    return found[1].decode() if found and b"utf-16" not in found[1].lower() else None
