"""Finds a file's format from its content, and advises the user when it cannot be read."""

import re

from roundtable.extraction.containers import ARCHIVE, format_of_compound_file, format_of_zip
from roundtable.extraction.formats import FORMATS
from roundtable.extraction.results import corrupt, unsupported
from roundtable.extraction.text import detect

# The keys are searched for in the media type that chardet reports.
_ADVICE = {
    "audio/|video/": ("audio or video", "Attach a transcript as text"),
    "gzip|bzip2|xz|7z|rar|zstd|tar": ARCHIVE,
    "sqlite|parquet": ("a database", "Save its tables as CSV"),
}
# chardet misses a PDF that has a byte order mark or blank lines before its header.
_PDF = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,100}%PDF-\d\.\d[ \t]*[\r\n%]")
_RTF = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,100}\{\\rtf")
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_IMAGES = ("png", "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff", "avif", "heic", "heif")
_FORMAT_OF_EXTENSION = {name: name for name in FORMATS} | dict.fromkeys(_IMAGES, "image")
_FORMAT_OF_EXTENSION |= {"htm": "html", "xhtml": "html", "mht": "eml", "mhtml": "eml"}
_TEXTUAL = ("text", "html", "eml", "ipynb")
# Banks and wikis export web pages, web archives and plain text under Office's older endings.
_LOOSE_EXTENSIONS = ("doc", "xls", "rtf", "msg")
_BEGINNINGS = {
    "html": r"(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<(?:!doctype html|html|head|body|meta|table)\b",
    "eml": r"(?=(?:[\w-]+:[^\n]*\n(?:[ \t][^\n]*\n)*)*?(?:mime-version|message-id):)",
}
_BEGINNING_BYTES = 4096


def sniff(extension: str, data: bytes) -> str:
    """A key of `FORMATS`. The ending tells kinds of text apart, and gives away a broken file."""
    if _PDF.match(data):
        return "pdf"
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return format_of_zip(data)
    if data.startswith(_COMPOUND_FILE):
        return format_of_compound_file(data)
    if _RTF.match(data):
        return "rtf"
    detected = detect(data)
    media_type = detected["mime_type"] or ""
    if media_type.removeprefix("image/") in _IMAGES:
        return "image"
    for pattern, advice in _ADVICE.items():
        if re.search(pattern, media_type):
            raise unsupported(*advice)
    # PDF viewers allow a kilobyte of anything before the header.
    if extension == "pdf" and b"%PDF-" in data[:1024]:
        return "pdf"
    # chardet also finds no encoding in a log that is full of colour codes, but that has no NUL.
    is_binary = detected["encoding"] is None and b"\0" in data
    if extension in _LOOSE_EXTENSIONS and not is_binary:
        return _by_beginning(
            data[:_BEGINNING_BYTES].decode(detected["encoding"] or "utf-8", "replace")
        )
    named = _FORMAT_OF_EXTENSION.get(extension, "text")
    if named == "text" and is_binary:
        raise unsupported("not text, a document or an image", "Save it as PDF or text")
    if is_binary or named not in _TEXTUAL:
        raise corrupt(expected(extension))
    return named


def expected(extension: str) -> str:
    """What a file with this ending should be, in words."""
    name = _FORMAT_OF_EXTENSION.get(extension)
    return FORMATS[name].description if name else "a document"


def _by_beginning(text: str) -> str:
    text = text.lstrip("\ufeff \t\r\n")
    flags = re.IGNORECASE | re.DOTALL
    return next(
        (name for name, begins in _BEGINNINGS.items() if re.match(begins, text, flags)), "text"
    )
