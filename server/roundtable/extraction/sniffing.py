"""Tells a file's kind from its first bytes, and what to do with a kind that cannot be read."""

import re

from roundtable.extraction.results import Kind, Unreadable, corrupt, encrypted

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
BINARY = "not text, a PDF, a DOCX or an image", "Save it as one of those"

# Signatures are long enough that no text opens with one: a table may well start with "BMI".
_READABLE: dict[bytes, Kind] = {
    rb"(?:\xef\xbb\xbf)?\s{0,100}%PDF-\d\.\d[ \t]*[\r\n%]": "pdf",
    # Any zip: only its contents tell a DOCX from the rest.
    rb"PK\x03\x04|PK\x05\x06": "docx",
    rb"\x89PNG|\xff\xd8\xff|RIFF....WEBPVP8|GIF8[79]a.{0,1000}?\0": "image",
    rb"BM.{12}[\x0c-\x7c]\0\0\0|II\*\0|MM\0\*|\0...ftypavi[fs]": "image",
}
_UNREADABLE = {
    rb"\0...ftyp(?:hei[cxms]|hev[cx]|m[is]f1)": ("a HEIC photo", "Save it as JPEG"),
    rb"\0...ftyp|ID3[\x02-\x04]|OggS\0|fLaC\0|RIFF....(?:WAVE|AVI )|\x1aE\xdf\xa3": (
        "audio or video",
        "Attach a transcript as text",
    ),
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\(\xb5/\xfd|.{257}ustar(?:\0|  \0)": ARCHIVE,
    rb"SQLite format 3\0|PAR1\x15": ("a database", "Save its tables as CSV"),
    # RTF is ASCII, but its words are buried in control codes and escapes.
    rb"\{\\rtf1": OTHER_DOCUMENT,
}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_OLD_OFFICE_STREAMS = {
    "WordDocument": ("an old Word document (.doc)", "Save it as DOCX or PDF"),
    "PowerPoint Document": PRESENTATION,
    "Workbook": SPREADSHEET,
}
_IMAGE_EXTENSIONS = ("png", "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff", "avif")
_PROMISED: dict[str, Kind] = {"pdf": "pdf", "docx": "docx"}
_PROMISED |= dict.fromkeys(_IMAGE_EXTENSIONS, "image")


def unsupported(what: str, remedy: str) -> Unreadable:
    return Unreadable("FILE_TYPE_UNSUPPORTED", f"This file is {what}. {remedy}.")


def sniff(extension: str, data: bytes) -> Kind:
    """The content decides. The extension only keeps a broken file from passing as text."""
    for signature, kind in _READABLE.items():
        if re.match(signature, data, re.DOTALL):
            return kind
    if data.startswith(_OLD_OFFICE):
        raise _refuse_old_office(data)
    for signature, advice in _UNREADABLE.items():
        if re.match(signature, data, re.DOTALL):
            raise unsupported(*advice)
    # PDF viewers allow a kilobyte of anything before the header.
    if extension == "pdf" and b"%PDF-" in data[:1024]:
        return "pdf"
    if extension in _PROMISED:
        raise corrupt(DESCRIPTIONS[_PROMISED[extension]])
    return "text"


def _refuse_old_office(data: bytes) -> Unreadable:
    # Office also wraps a DOCX in this container when it is given a password.
    if "EncryptedPackage".encode("utf-16-le") in data:
        return encrypted()
    for stream, advice in _OLD_OFFICE_STREAMS.items():
        if stream.encode("utf-16-le") in data:
            return unsupported(*advice)
    return unsupported("in an old Office format", "Save it as DOCX, PDF or CSV")
