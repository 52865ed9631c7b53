"""Reads an Excel 97-2003 workbook. xlrd gives its formats and fonts, which calamine does not."""

from collections.abc import Sequence
from io import BytesIO, StringIO
from itertools import pairwise
from typing import Any

import xlrd
from olefile import OleFileIO

from roundtable.extraction.layout import Span
from roundtable.extraction.results import Extracted, check_pages
from roundtable.extraction.sheets import cells
from roundtable.extraction.sheets.grid import Area, Budget, Cell, Look, Note, Sheet
from roundtable.extraction.sheets.number_formats import BUILT_IN
from roundtable.extraction.sheets.writing import write
from roundtable.extraction.sheets.xls_records import survey, without_names

_EMPTY = (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK)


def read(data: bytes) -> Extracted:
    with OleFileIO(BytesIO(data)) as file:
        stream = file.openstream("Workbook" if file.exists("Workbook") else "Book").read()
    surveyed = survey(stream)
    check_pages(len(surveyed), "sheets")
    # xlrd's remarks would go to standard output, which carries the child's reply.
    book = xlrd.open_workbook(
        file_contents=without_names(stream),
        formatting_info=True,
        ragged_rows=True,
        on_demand=True,
        logfile=StringIO(),
    )
    reader = _Reader(book)
    for each in surveyed:
        if each.worksheet is not None:
            reader.fill(each.sheet, book.sheet_by_index(each.worksheet))
            book.unload_sheet(each.worksheet)
            for row, column in each.uncalculated:
                reader.budget.put(each.sheet, row, column, cells.uncalculated())
    return write("xls", [each.sheet for each in surveyed], reader.budget)


class _Reader:
    def __init__(self, book: Any) -> None:
        self.budget = Budget()
        self._date1904 = bool(book.datemode)
        self._fonts = dict(enumerate(map(_font, book.font_list)))
        codes = BUILT_IN | {
            key: each.format_str for key, each in book.format_map.items() if each.format_str
        }
        self._looks = {
            style.xf_index: self._fonts.get(style.font_index, Look())._replace(
                number_format=codes.get(style.format_key, "General")
            )
            for style in book.xf_list
        }

    def fill(self, sheet: Sheet, source: Any) -> None:
        sheet.name = source.name
        for row in range(source.nrows):
            for column, kind in enumerate(source.row_types(row)):
                if kind not in _EMPTY:
                    self.budget.put(sheet, row + 1, column + 1, self._cell(source, row, column))
        sheet.merges = [
            Area(left + 1, top + 1, right, bottom)
            for top, bottom, left, right in source.merged_cells
        ]
        for link in source.hyperlink_list:
            if link.type == "url" and link.url_or_path:
                address = "#".join(filter(None, [link.url_or_path, link.textmark]))
                sheet.link(link.frowx + 1, link.fcolx + 1, address)
        sheet.hidden_rows = _hidden(source.rowinfo_map)
        sheet.hidden_columns = _hidden(source.colinfo_map)
        sheet.notes += [
            Note("Comment", note.text, row + 1, column + 1)
            for (row, column), note in source.cell_note_map.items()
        ]

    def _cell(self, source: Any, row: int, column: int) -> Cell:
        kind, value = source.cell_type(row, column), source.cell_value(row, column)
        look = self._looks.get(source.cell_xf_index(row, column), Look())
        if kind == xlrd.XL_CELL_TEXT:
            changes = source.rich_text_runlist_map.get((row, column))
            spans = self._spans(value, changes, look) if changes else [cells.span_of(value, look)]
            return cells.of_text(spans, look)
        if kind == xlrd.XL_CELL_BOOLEAN:
            return cells.of_plain_text("TRUE" if value else "FALSE", look)
        if kind == xlrd.XL_CELL_ERROR:
            return cells.of_plain_text(xlrd.error_text_from_code.get(value, "#N/A"), look)
        return cells.of_number(value, look, date1904=self._date1904)

    def _spans(self, text: str, changes: Sequence[tuple[int, int]], look: Look) -> list[Span]:
        """Each change is a place, which counts an emoji as two, and the font from there on."""
        units = text.encode("utf-16-le")
        fonts = [(0, look), *((at * 2, self._fonts.get(font, look)) for at, font in changes)]
        return [
            cells.span_of(units[start:end].decode("utf-16-le", "replace"), font)
            for (start, font), (end, _) in pairwise([*fonts, (len(units), look)])
        ]


def _font(font: Any) -> Look:
    return Look(
        bold=font.weight > 400,
        shift="raised" if font.escapement == 1 else "lowered" if font.escapement == 2 else "",
        struck=bool(font.struck_out),
        font=font.name,
    )


def _hidden(infos: dict[int, Any]) -> list[range]:
    return [range(index + 1, index + 2) for index, info in infos.items() if info.hidden]
