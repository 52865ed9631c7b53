"""Reads the text layer of a PDF, and says on which pages there was more than that."""

import ctypes
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import groupby

import pypdfium2 as pdfium
from pypdfium2 import raw

from roundtable.extraction.results import (
    Extracted,
    Unreadable,
    check_length,
    check_pages,
    encrypted,
)

_NO_TEXT = "There is no text layer on {pages}, so what is scanned or drawn there was left out."
_PICTURES = "The pictures on {pages} were left out."
_COMMENTS = "The comments and mark-up on {pages} were left out."
_GARBLED = "Some characters on {pages} could not be read, and show as \ufffd."

# A scan often carries a little real text: a page number, or the name of the scanning app.
_STAMP_CHARACTERS = 40
_NOT_COMMENTS = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_POPUP)
# How PDFium marks a hyphen at the end of a line, having dropped the line break.
_LINE_END_HYPHEN = re.compile("[\x02\ufffe]")
# What is left of a character whose font does not say which one it is.
_UNMAPPED = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffd]")


def read(data: bytes) -> Extracted:
    with closing(_open(data)) as document:
        check_pages(len(document))
        document.init_forms()
        texts, length = [], 0
        gaps: dict[str, list[int]] = defaultdict(list)
        has_text = False
        for number in range(1, len(document) + 1):
            with closing(document[number - 1]) as page:
                text, page_gaps = _read_page(page)
            has_text |= bool(text) and _NO_TEXT not in page_gaps
            for gap in page_gaps:
                gaps[gap].append(number)
            texts.append(f"[Page {number}]\n{text}".rstrip())
            length += len(text)
            check_length(length)
        if not has_text:
            raise Unreadable(
                "FILE_SCANNED",
                "This PDF has no text layer: its pages are scanned, drawn or blank. "
                "Run text recognition (OCR) on it, or attach its pages as images.",
            )
        warnings = [gap.format(pages=_name_pages(pages)) for gap, pages in gaps.items()]
        warnings += _document_warnings(document)
    return Extracted("pdf", "\n\n".join(texts), len(texts), warnings=warnings)


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise encrypted() from None
        raise


def _document_warnings(document: pdfium.PdfDocument) -> Iterator[str]:
    if document.count_attachments():
        yield "The files embedded in the PDF were left out."
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        yield "The PDF is a dynamic form, whose content was left out. Print it to a new PDF."
    if not raw.FPDF_DocumentHasValidCrossReferenceTable(document):
        yield "The PDF is damaged and had to be repaired, so parts of it may be missing."


def _read_page(page: pdfium.PdfPage) -> tuple[str, list[str]]:
    """The page's text, and the warnings that apply to it."""
    with closing(page.get_textpage()) as layer:
        text = _LINE_END_HYPHEN.sub("-\n", layer.get_text_range(errors="replace"))
    text, unmapped = _UNMAPPED.subn("\ufffd", text.replace("\r\n", "\n").strip())
    pictures = list(page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]))

    gaps = [_GARBLED] if unmapped else []
    if not text and raw.FPDFPage_CountObjects(page):
        gaps.append(_NO_TEXT)
    elif pictures:
        is_scan = len(text) < _STAMP_CHARACTERS and _covers(pictures, page)
        gaps.append(_NO_TEXT if is_scan else _PICTURES)

    notes = []
    for annotation in _annotations(page):
        subtype = raw.FPDFAnnot_GetSubtype(annotation)
        if subtype == raw.FPDF_ANNOT_WIDGET and (field := _form_field(page, annotation)):
            notes.append(f"[Form field {field}]")
        elif subtype == raw.FPDF_ANNOT_LINK and (url := _address(page, annotation)) not in text:
            notes.append(f"[Link: {url}]")
        elif subtype not in _NOT_COMMENTS and _COMMENTS not in gaps:
            gaps.append(_COMMENTS)
    # A link over two lines and a group of radio buttons are several annotations each.
    return "\n".join([text, *dict.fromkeys(notes)]).strip(), gaps


def _covers(pictures: list[pdfium.PdfObject], page: pdfium.PdfPage) -> bool:
    bounds = (picture.get_bounds() for picture in pictures)
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(area > page.get_width() * page.get_height() / 2)


def _annotations(page: pdfium.PdfPage) -> Iterator[object]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        if annotation := raw.FPDFPage_GetAnnot(page, index):
            yield annotation
            raw.FPDFPage_CloseAnnot(annotation)


def _form_field(page: pdfium.PdfPage, widget: object) -> str:
    """What was typed into a form is no part of the text layer."""
    if not page.formenv:
        return ""
    name, value = (
        _fetch(getter, page.formenv, widget, unit=ctypes.c_ushort).decode("utf-16-le", "replace")
        for getter in (raw.FPDFAnnot_GetFormFieldName, raw.FPDFAnnot_GetFormFieldValue)
    )
    return f"{name}: {value}" if value else ""


def _address(page: pdfium.PdfPage, link: object) -> str:
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(link))
    url = _fetch(raw.FPDFAction_GetURIPath, page.pdf, action, unit=ctypes.c_char)
    return url.decode("utf-8", "replace")


def _fetch(
    getter: Callable[..., int], *subjects: object, unit: type[ctypes.c_char | ctypes.c_ushort]
) -> bytes:
    """PDFium's way with strings: ask for the size, then for the content and a terminator."""
    size = getter(*subjects, None, 0)
    buffer = (unit * (size // ctypes.sizeof(unit)))()
    getter(*subjects, buffer, size)
    return bytes(buffer)[: -ctypes.sizeof(unit)]


def _name_pages(numbers: list[int]) -> str:
    """As in "page 2" or "pages 2–4, 7"."""
    spans = []
    for _, adjacent in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        first, *rest = (number for _, number in adjacent)
        spans.append(f"{first}–{rest[-1]}" if rest else str(first))
    return f"{'page' if len(numbers) == 1 else 'pages'} {', '.join(spans)}"
