"""Finds a file's kind from its content, and advises the user when that kind cannot be read."""

import re

from roundtable.extraction.results import Kind, Unreadable, corrupt, encrypted
from roundtable.extraction.text import detect

DESCRIPTIONS: dict[Kind, str] = {
    "text": "text",
    "pdf": "a PDF",
    "docx": "a Word document",
    "image": "an image",
}

SPREADSHEET = "a spreadsheet", "Save each sheet as CSV"
PRESENTATION = "a presentation", "Save it as PDF"
OTHER_DOCUMENT = "a document in a format that cannot be read", "Save it as DOCX or PDF"
ARCHIVE = "an archive", "Unpack it and attach the files in it"
_BINARY = "not text, a PDF, a DOCX or an image", "Save it as one of those"

# The keys are searched for in the media type that chardet reports.
_ADVICE = {
    "image/hei[cf]": ("a HEIC photo", "Save it as JPEG"),
    "audio/|video/": ("audio or video", "Attach a transcript as text"),
    "gzip|bzip2|xz|7z|rar|zstd|tar": ARCHIVE,
    "sqlite|parquet": ("a database", "Save its tables as CSV"),
}
# chardet misses a PDF that has a byte order mark or blank lines before its header.
_PDF = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,100}%PDF-\d\.\d[ \t]*[\r\n%]")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_OLD_OFFICE_STREAMS = {
    "WordDocument": ("an old Word document (.doc)", "Save it as DOCX or PDF"),
    "PowerPoint Document": PRESENTATION,
    "Workbook": SPREADSHEET,
}
_IMAGE_EXTENSIONS = ("png", "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff", "avif")
_KIND_OF_EXTENSION: dict[str, Kind] = {"pdf": "pdf", "docx": "docx"}
_KIND_OF_EXTENSION |= dict.fromkeys(_IMAGE_EXTENSIONS, "image")


def unsupported(what: str, remedy: str) -> Unreadable:
    return Unreadable("FILE_TYPE_UNSUPPORTED", f"This file is {what}. {remedy}.")


def sniff(extension: str, data: bytes) -> Kind:
    """The content decides. The extension only keeps a broken file from passing as text."""
    if _PDF.match(data):
        return "pdf"
    # Any zip goes to the DOCX reader, which refuses the other kinds by their contents.
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return "docx"
    if data.startswith(_OLD_OFFICE):
        raise _refuse_old_office(data)
    # RTF is ASCII, but its words are buried in control codes and escapes.
    if data.startswith(rb"{\rtf1"):
        raise unsupported(*OTHER_DOCUMENT)
    detected = detect(data)
    media_type = detected["mime_type"] or ""
    if media_type.removeprefix("image/") in _IMAGE_EXTENSIONS:
        return "image"
    for pattern, advice in _ADVICE.items():
        if re.search(pattern, media_type):
            raise unsupported(*advice)
    # PDF viewers allow a kilobyte of anything before the header.
    if extension == "pdf" and b"%PDF-" in data[:1024]:
        return "pdf"
    if extension in _KIND_OF_EXTENSION:
        raise corrupt(DESCRIPTIONS[_KIND_OF_EXTENSION[extension]])
    # chardet also finds no encoding in a log that is full of colour codes, but that has no NUL.
    if detected["encoding"] is None and b"\0" in data:
        raise unsupported(*_BINARY)
    return "text"


def _refuse_old_office(data: bytes) -> Unreadable:
    # Office also wraps a DOCX in this container when it is given a password.
    if "EncryptedPackage".encode("utf-16-le") in data:
        return encrypted()
    for stream, advice in _OLD_OFFICE_STREAMS.items():
        if stream.encode("utf-16-le") in data:
            return unsupported(*advice)
    return unsupported("in an old Office format", "Save it as DOCX, PDF or CSV")
