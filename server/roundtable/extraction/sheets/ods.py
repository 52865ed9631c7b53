"""Reads an OpenDocument spreadsheet from its XML, which has the text that each cell displays."""

from bisect import bisect_right
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring

from roundtable.extraction.layout import inline
from roundtable.extraction.results import Extracted, check_pages
from roundtable.extraction.sheets import margins
from roundtable.extraction.sheets.grid import Area, Budget, Cell, Look, Note, Sheet, check_cells
from roundtable.extraction.sheets.ods_styles import (
    DRAW,
    OFFICE,
    STYLE,
    STYLE_LISTS,
    SVG,
    TABLE,
    TEXT,
    Styles,
)
from roundtable.extraction.sheets.ods_values import cell_of
from roundtable.extraction.sheets.streams import Parts, elements
from roundtable.extraction.sheets.writing import write

_ROW, _COLUMN, _CELL, _TABLE = (
    f"{TABLE}{name}" for name in ("table-row", "table-column", "table-cell", "table")
)
_COLUMNS_REPEATED, _ROWS_REPEATED, _COLUMNS_SPANNED, _ROWS_SPANNED = (
    f"{TABLE}number-{what}-{how}" for how in ("repeated", "spanned") for what in ("columns", "rows")
)
_DEFAULT_STYLE = f"{TABLE}default-cell-style-name"
_CHART = "{urn:oasis:names:tc:opendocument:xmlns:chart:1.0}"
_LINK = "{http://www.w3.org/1999/xlink}href"
_FIELDS = {f"{TEXT}page-{name}": margins.PAGE for name in ("number", "count")} | {
    f"{TEXT}{name}": margins.FIELD for name in ("sheet-name", "file-name", "title", "date", "time")
}


def read(data: bytes) -> Extracted:
    parts = Parts(data)
    content = parts.read("content.xml")
    check_cells(content.count(b" office:value-type="))
    reader = _Reader(parts)
    if "styles.xml" in parts:
        root = fromstring(parts.read("styles.xml"))
        for listed in root:
            if listed.tag in STYLE_LISTS:
                reader.styles.add(listed)
        for page in root.iter(f"{STYLE}master-page"):
            reader.margins[page.get(f"{STYLE}name", "")] = list(_margins(page, reader.styles))
    for element in elements(content):
        reader.take(element)
    return write("ods", reader.sheets, reader.budget)


class _Reader:
    def __init__(self, parts: Parts) -> None:
        self.sheets: list[Sheet] = []
        self.margins: dict[str, list[str]] = {}
        """By the name of the page style."""
        self.styles, self.budget, self._parts = Styles(), Budget(), parts
        self._begin_sheet()

    def _begin_sheet(self) -> None:
        self._sheet = Sheet("")
        self._next_row = 1
        self._column_starts = [1]
        self._column_styles: list[str] = []

    def take(self, element: Element) -> None:
        """Elements come as they end, so a table comes after its rows."""
        if element.tag == _ROW:
            self._row(element)
            element.clear()
        elif element.tag == _COLUMN:
            columns = _extent(element, _COLUMNS_REPEATED, self._column_starts[-1])
            self._column_starts.append(columns.stop)
            self._column_styles.append(element.get(_DEFAULT_STYLE, ""))
            if _is_hidden(element):
                self._sheet.hidden_columns.append(columns)
        elif element.tag == _TABLE:
            self._end_sheet(element)
        elif element.tag in STYLE_LISTS:
            self.styles.add(element)

    def _end_sheet(self, table: Element) -> None:
        sheet = self._sheet
        sheet.name, sheet.hidden = table.get(f"{TABLE}name", ""), self.styles.hides(table)
        sheet.margins = self.margins.get(self.styles.page_style(table), [])
        for shapes in table.iterfind(f"{TABLE}shapes"):
            sheet.notes += self._notes(shapes, 0, 0)
        # What formulas fetched from other files is kept in tables that are no sheets.
        is_a_copy = "'#" in sheet.name and table.find(f"{TABLE}table-source") is not None
        if sheet.name and not is_a_copy:
            self.sheets.append(sheet)
            check_pages(len(self.sheets), "sheets")
        table.clear()
        self._begin_sheet()

    def _row(self, row: Element) -> None:
        rows = _extent(row, _ROWS_REPEATED, self._next_row)
        self._next_row = rows.stop
        if _is_hidden(row):
            self._sheet.hidden_rows.append(rows)
        start = 1
        for element in row:
            columns = _extent(element, _COLUMNS_REPEATED, start)
            start = columns.stop
            if element.tag == _CELL:
                self._cell(element, rows, columns, row.get(_DEFAULT_STYLE))
            self._sheet.notes += self._notes(element, rows.start, columns.start)

    def _cell(self, element: Element, rows: range, columns: range, row_style: str | None) -> None:
        style = element.get(f"{TABLE}style-name") or row_style
        cell = self._styled(element, style or self._column_style(columns.start))
        if not cell.text:
            return
        check_cells((rows.stop - rows.start) * (columns.stop - columns.start))
        width, height = (int(element.get(name, 1)) for name in (_COLUMNS_SPANNED, _ROWS_SPANNED))
        for column in columns:
            if column > columns.start and not style:
                # Equal values are stored once, even in columns of different styles.
                cell = self._styled(element, self._column_style(column))
            for row in rows:
                self.budget.put(self._sheet, row, column, cell)
                if width > 1 or height > 1:
                    area = Area(column, row, column + width - 1, row + height - 1)
                    self._sheet.merges.append(area)

    def _styled(self, element: Element, style: str) -> Cell:
        look = self.styles.look("table-cell", style, Look())
        cell = cell_of(element, self.styles.spans(element, look), look)
        if cell.text and self.styles.may_strike(style):
            self._sheet.has_conditional_looks = True
        addresses = (link.get(_LINK, "#") for link in element.iter(f"{TEXT}a"))
        # One that begins with "#" leads to a place in this workbook.
        link = ", ".join(address for address in addresses if not address.startswith("#"))
        return cell._replace(link=link) if link else cell

    def _column_style(self, column: int) -> str:
        index = bisect_right(self._column_starts, column) - 1
        return self._column_styles[index] if index < len(self._column_styles) else ""

    def _notes(self, holder: Element, row: int, column: int) -> Iterator[Note]:
        for child in holder:
            if child.tag.startswith(TEXT):
                continue
            text = inline(self.styles.spans(child, Look())).strip()
            embedded = child.find(f"{DRAW}object")
            if child.tag == f"{OFFICE}annotation":
                yield Note("Comment", text, row, column)
            elif child.tag in (f"{DRAW}g", f"{DRAW}a"):
                yield from self._notes(child, row, column)
            elif child.tag == f"{DRAW}control":
                yield Note("Form control")
            elif embedded is not None:
                yield self._embedded(embedded.get(_LINK, ""), row)
            elif child.find(f"{DRAW}object-ole") is not None:
                yield Note("Embedded object", "", row)
            elif child.find(f"{DRAW}image") is not None:
                described = child.findtext(f"{SVG}desc") or child.findtext(f"{SVG}title", "")
                yield Note("Picture", described, row)
            elif text:
                yield Note("Text box", text, row)

    def _embedded(self, folder: str, row: int) -> Note:
        path = f"{folder.removeprefix('./').rstrip('/').lower()}/content.xml"
        root = fromstring(self._parts.read(path)) if path in self._parts else Element("none")
        for chart in root.iter(f"{_CHART}chart"):
            title = next(chart.iterfind(f"{_CHART}title"), Element("none"))
            return Note("Chart", inline(self.styles.spans(title, Look())), row)
        return Note("Embedded object", "", row)


def _margins(page: Element, styles: Styles) -> Iterator[str]:
    for element in page.iter():
        element.text = _FIELDS.get(element.tag, element.text)
    for margin in page:
        if margin.get(f"{STYLE}display") != "false":
            role = "header" if "}header" in margin.tag else "footer"
            yield from margins.own_words(role, styles.spans(margin, Look()))


def _extent(element: Element, repeats: str, start: int) -> range:
    return range(start, start + max(1, int(element.get(repeats, 1))))


def _is_hidden(element: Element) -> bool:
    return element.get(f"{TABLE}visibility", "visible") != "visible"
