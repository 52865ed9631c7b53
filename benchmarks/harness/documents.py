"""Documents of a given size, written by XlsxWriter, Typst, python-pptx and LibreOffice."""

import json
import subprocess
from datetime import date, timedelta
from email.message import EmailMessage
from functools import cache
from io import BytesIO

import typst
from pptx import Presentation
from pptx.util import Cm
from xlsxwriter import Workbook

from benchmarks.harness.processes import scratch_folder

LAST_WORDS = "Closing"
"""Near the end of each document, to show that all of it was read."""

_PROSE = "The supplier delivers 1,250 units each quarter, and the price is reviewed in March. " * 6
_HEADER = ["Vendor", "Q1", "Q2", "Q3", "Q4", "Total"]


@cache
def workbook(cells: int) -> bytes:
    """Ten columns: a text, a date and eight amounts, no two of them alike."""
    saved, rows = BytesIO(), cells // 10
    with Workbook(saved) as book:
        sheet = book.add_worksheet("Ledger")
        day, money = (book.add_format({"num_format": each}) for each in ("d/m/yy", "$#,##0.00"))
        sheet.write_row(0, 0, ["Item", "Date", *(f"Amount {each}" for each in "ABCDEFGH")])
        for row in range(1, rows):
            sheet.write(row, 0, LAST_WORDS if row == rows - 1 else f"Item {row}")
            sheet.write(row, 1, date(2000, 1, 1) + timedelta(days=row), day)
            sheet.write_row(row, 2, [row * 8.01 + column for column in range(8)], money)
    return saved.getvalue()


def pdf(pages: int) -> bytes:
    """Each page has six paragraphs and a table of 20 rows, which is ruled on every other page."""

    def page(number: int) -> str:
        cells = ", ".join(json.dumps(cell) for row in _table(number) for cell in row)
        stroke = "0.5pt" if number % 2 else "none"
        table = f"#table(columns: (1fr,) * 6, inset: 3pt, stroke: {stroke}, {cells})"
        return "\n\n".join([*[_PROSE] * 6, table])

    body = "\n#pagebreak()\n".join(map(page, range(pages)))
    return typst.compile(f"#set text(size: 9pt)\n{body}\n{LAST_WORDS}".encode())


def web_page(pages: int) -> bytes:
    """The same content as `pdf`."""

    def page(number: int) -> str:
        rows = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in _table(number))
        return f"<h2>Part {number}</h2>{f'<p>{_PROSE}</p>' * 6}<table>{rows}</table>"

    body = "".join(map(page, range(pages)))
    return f"<!doctype html><html><body>{body}<p>{LAST_WORDS}</p></body></html>".encode()


def email(pages: int) -> bytes:
    message = EmailMessage()
    message["Subject"] = "Offer"
    message.set_content(web_page(pages).decode(), subtype="html")
    return bytes(message)


def notebook(cells: int) -> bytes:
    texts = [*[_PROSE] * (cells - 1), LAST_WORDS]
    listed = [{"cell_type": "markdown", "metadata": {}, "source": text} for text in texts]
    whole = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": listed}
    return json.dumps(whole).encode()


def deck(slides: int) -> bytes:
    presentation, saved = Presentation(), BytesIO()
    for number in range(slides):
        slide = presentation.slides.add_slide(presentation.slide_layouts[5])
        slide.shapes.title.text = LAST_WORDS if number == slides - 1 else f"Part {number}"
        rows = _table(number)[:8]
        table = slide.shapes.add_table(len(rows), 6, Cm(1), Cm(5), Cm(22), Cm(10)).table
        for cell, text in zip(table.iter_cells(), (x for row in rows for x in row), strict=True):
            cell.text = text
        slide.notes_slide.notes_text_frame.text = _PROSE
    presentation.save(saved)
    return saved.getvalue()


def converted(data: bytes, source: str, target: str) -> bytes:
    with scratch_folder() as folder:
        (folder / f"a.{source}").write_bytes(data)
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        # Otherwise a page opens in the web editor, which saves few formats.
        opener = ["--infilter=HTML (StarWriter)"] * (source == "html")
        command = ["soffice", profile, "--headless", *opener, "--convert-to", target, f"a.{source}"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return (folder / f"a.{target}").read_bytes()


def _table(page: int) -> list[list[str]]:
    rows = ([f"Lot {page}-{r}", *(f"{page + r * 997 + c:,}" for c in range(5))] for r in range(19))
    return [_HEADER, *rows]
