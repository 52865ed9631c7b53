"""A file name from a chat's title, which every system accepts and no header can be broken by."""

import re
import unicodedata
from typing import Literal
from urllib.parse import quote

MemoFormat = Literal["pdf", "docx", "md", "txt"]

MAX_STEM_CHARS = 50
"""At four bytes each, the name still fits the 255 bytes that file systems allow."""
_PREFIX = "roundtable"


def disposition(title: str, extension: str) -> str:
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", title))
    plain = _stem(unaccented.encode("ascii", "replace").decode())
    full = quote(_stem(unicodedata.normalize("NFC", title)))
    return f"attachment; filename=\"{plain}.{extension}\"; filename*=UTF-8''{full}.{extension}"


def _stem(title: str) -> str:
    """Only letters, their marks and digits. With the prefix it is never empty, nor a device's."""
    words = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in title)
    return "-".join([_PREFIX, *" ".join(words.split())[:MAX_STEM_CHARS].split()])
