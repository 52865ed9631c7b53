"""Reads a PDF's pages, names those that are in doubt, and draws them for the seats that can see."""

from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
from pypdfium2 import raw

from roundtable.extraction.layout import named
from roundtable.extraction.limits import MAX_PICTURES
from roundtable.extraction.pdf.damage import has_damaged_stream
from roundtable.extraction.pdf.doubts import Doubt, Omission
from roundtable.extraction.pdf.page import Earlier, Page, read_page
from roundtable.extraction.pdf.rendering import render
from roundtable.extraction.results import (
    Extracted,
    Unreadable,
    check_length,
    check_pages,
    corrupt,
    encrypted,
)
from roundtable.provenance import marks

_DAMAGED = "Part of the PDF is damaged, so text or figures on any page may be missing or wrong."


def read(data: bytes) -> Extracted:
    with closing(_open(data)) as document:
        check_pages(len(document))
        is_damaged = has_damaged_stream(document, data)
        document.init_forms()
        if document.formenv:
            # Otherwise fields are tinted, as in a viewer.
            raw.FPDF_RemoveFormFieldHighlight(document.formenv)
        pages = _read_pages(document)
        if is_damaged and not any(page.text or page.doubts for page in pages.values()):
            raise corrupt("a PDF")
        _check_content(pages)

        doubted = [number for number, page in pages.items() if page.doubts]
        doubted.sort(key=lambda number: list(Doubt).index(pages[number].doubts[0]))
        pictures = []
        for number in sorted(doubted[:MAX_PICTURES]):
            with closing(document[number - 1]) as page:
                pictures.append(render(page, pages[number].angle, marks.locator("Page", number)))
        warnings = [*_page_warnings(pages, doubted[MAX_PICTURES:]), *_document_warnings(document)]
        if is_damaged:
            warnings.insert(0, _DAMAGED)

    parts = (
        marks.part(
            "Page", n, page.text, warnings=(d.value.format("this page") for d in page.doubts)
        )
        for n, page in pages.items()
    )
    return Extracted("pdf", "\n\n".join(parts), len(pages), pictures=pictures, warnings=warnings)


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise encrypted() from None
        raise


def _read_pages(document: pdfium.PdfDocument) -> dict[int, Page]:
    pages, earlier, length = {}, Earlier(), 0
    for number in range(1, len(document) + 1):
        with closing(document[number - 1]) as page:
            pages[number] = read_page(page, earlier)
        length += len(pages[number].text)
        check_length(length)
    return pages


def _check_content(pages: dict[int, Page]) -> None:
    if any(page.text and Doubt.SCAN not in page.doubts for page in pages.values()):
        return
    scanned = sum(bool(page.doubts) for page in pages.values())
    if not scanned:
        raise Unreadable("FILE_EMPTY", "This PDF's pages are blank. Check that it was saved.")
    if scanned > MAX_PICTURES:
        raise Unreadable(
            "FILE_SCANNED",
            f"This PDF has {scanned} scanned pages and no text, and only {MAX_PICTURES} can be "
            "shown as pictures. Attach the pages that matter, or run text recognition (OCR) on it.",
        )


def _page_warnings(pages: dict[int, Page], unpictured: list[int]) -> Iterator[str]:
    for reason in (*Doubt, *Omission):
        if numbers := [n for n, page in pages.items() if reason in (*page.doubts, *page.omissions)]:
            yield reason.value.format(named("page", numbers))
    if unpictured:
        rest = named("page", sorted(unpictured))
        yield f"Only {MAX_PICTURES} pages can be shown as pictures, so there is none of {rest}."


def _document_warnings(document: pdfium.PdfDocument) -> Iterator[str]:
    if document.count_attachments():
        yield "The files embedded in the PDF were left out."
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        yield "The PDF is a dynamic form, whose content was left out. Print it to a new PDF."
    if not raw.FPDF_DocumentHasValidCrossReferenceTable(document):
        yield "The PDF is damaged and had to be repaired, so parts of it may be missing."
