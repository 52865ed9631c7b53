"""The formats that can be read, and what reads each."""

from typing import NamedTuple


class Format(NamedTuple):
    reader: str
    """A module of this package, with `read(data: bytes) -> Extracted`."""
    description: str
    """Ends the sentence "This file is damaged, or is not really…"."""


FORMATS = {
    "text": Format("text", "text"),
    "image": Format("images", "an image"),
    "pdf": Format("pdf.document", "a PDF"),
    "docx": Format("docx.document", "a Word document"),
    "doc": Format("documents.doc", "a Word document"),
    "odt": Format("documents.odt", "an OpenDocument text"),
    "rtf": Format("documents.rtf", "an RTF document"),
    "xlsx": Format("sheets.xlsx", "an Excel workbook"),
    "xls": Format("sheets.xls", "an Excel workbook"),
    "ods": Format("sheets.ods", "an OpenDocument spreadsheet"),
    "pptx": Format("slides.pptx", "a PowerPoint presentation"),
    "html": Format("html.page", "a web page"),
    "epub": Format("html.epub", "an EPUB book"),
    "eml": Format("mail.eml", "an email"),
    "msg": Format("mail.msg", "an Outlook message"),
    "ipynb": Format("notebook", "a Jupyter notebook"),
}
_LONGEST_EXTENSION = 8


def extension_of(name: str) -> str:
    """The only part of a name that matters, in a form that is safe on a command line."""
    _, dot, ending = name.strip().lower().rpartition(".")
    plain = ending.isascii() and ending.isalnum() and len(ending) <= _LONGEST_EXTENSION
    return ending if dot and plain else ""
