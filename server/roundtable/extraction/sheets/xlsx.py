"""Reads an XLSX workbook, also a strict or macro-enabled one, or a template."""

import re
from collections.abc import Iterator, Sequence
from typing import Any
from xml.etree.ElementTree import Element

from openpyxl.utils.datetime import to_excel
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml.constants import SHEET_MAIN_NS

from roundtable.extraction.docx.package import Link, Package
from roundtable.extraction.results import Extracted, check_pages
from roundtable.extraction.sheets import cells, margins
from roundtable.extraction.sheets.grid import Budget, Cell, Doubt, Kind, Sheet, check_cells
from roundtable.extraction.sheets.streams import Parts, elements
from roundtable.extraction.sheets.writing import write
from roundtable.extraction.sheets.xlsx_notes import area_of, notes_of
from roundtable.extraction.sheets.xlsx_styles import ON, Run, Styles, runs_of, spans_of, unescaped

_STRICT_NS = b"http://purl.oclc.org/ooxml/spreadsheetml/main"
_ROW, _COLUMN, _MERGE, _FILTER, _LINK, _FORMULA, _VALUE, _INLINE = (
    f"{{{SHEET_MAIN_NS}}}{name}"
    for name in ("row", "col", "mergeCell", "autoFilter", "hyperlink", "f", "v", "is")
)
_END_OF_VALUE = re.compile(rb"</(?:\w+:)?(?:v|is)>")
_MANUAL = "This workbook is not recalculated when it is saved, so its results may be out of date."


def read(data: bytes) -> Extracted:
    package, parts, budget = Package(data), Parts(data), Budget()
    main = next(iter(package.targets("", "officeDocument")), "xl/workbook.xml")
    workbook, links = package.xml(main), package.links(main)
    # Macro-enabled workbooks list their code modules as sheets without a part.
    listed = [each for each in workbook.iterfind("sheets/sheet") if each.get("id")]
    check_pages(len(listed), "sheets")
    paths = [links[each.attrib["id"]].target for each in listed]
    contents = [parts.read(path) for path in paths]
    check_cells(sum(len(_END_OF_VALUE.findall(content)) for content in contents))

    settings = {
        name: value
        for tag in ("workbookPr", "calcPr")
        for element in workbook.iterfind(tag)
        for name, value in element.items()
    }
    styles = Styles(package, main)
    strings = [
        runs_of(string)
        for path in package.targets(main, "sharedStrings")
        for string in package.xml(path).iterfind("si")
    ]
    parsers = []
    for entry, path, content in zip(listed, paths, contents, strict=True):
        sheet = Sheet(entry.get("name", ""), hidden=entry.get("state", "visible") != "visible")
        sheet.notes = notes_of(package, path)
        sheet.declared_headers = _table_headers(package, path)
        parser = _Parser(sheet, strings, styles, budget, date1904=settings.get("date1904") in ON)
        parser.fill(content.replace(_STRICT_NS, SHEET_MAIN_NS.encode()), package.links(path))
        parsers.append(parser)
    # XlsxWriter and its like store 0 for every formula, and ask Excel to calculate on opening.
    if settings.get("fullCalcOnLoad") in ON:
        are_void = not any(parser.has_results for parser in parsers)
        for parser in parsers:
            parser.doubt_zeros(are_void=are_void)

    extracted = write("xlsx", [parser.sheet for parser in parsers], budget)
    if settings.get("calcMode") == "manual" and settings.get("calcOnSave", "1") not in ON:
        extracted.warnings.append(_MANUAL)
    return extracted


def _table_headers(package: Package, path: str) -> set[tuple[int, int]]:
    tables = map(package.xml, package.targets(path, "table"))
    areas = (area_of(each.attrib["ref"]) for each in tables if each.get("headerRowCount") != "0")
    return {(area.top, area.left) for area in areas}


class _Parser(WorkSheetParser):  # type: ignore[misc]
    def __init__(
        self,
        sheet: Sheet,
        strings: Sequence[list[Run]],
        styles: Styles,
        budget: Budget,
        *,
        date1904: bool,
    ) -> None:
        super().__init__(None, strings, data_only=True)
        self.sheet = sheet
        self.has_results = False
        """Whether any formula has a stored value other than 0."""
        self._styles, self._budget, self._date1904 = styles, budget, date1904
        self._zeros: list[tuple[int, int, str]] = []

    def fill(self, content: bytes, links: dict[str, Link]) -> None:
        sheet = self.sheet
        for element in elements(content):
            if element.tag == _ROW:
                # Many sheets have thousands of rows that hold only formatting.
                if not any(map(len, element)):
                    del element[:]
                number, _ = self.parse_row(element)
                if _is_hidden(element, "ht"):
                    sheet.hidden_rows.append(range(number, number + 1))
                self.row_dimensions.clear()
                element.clear()
            elif element.tag == _COLUMN and _is_hidden(element, "width"):
                first, last = int(element.attrib["min"]), int(element.attrib["max"])
                sheet.hidden_columns.append(range(first, last + 1))
            elif element.tag == _MERGE:
                sheet.merges.append(area_of(element.attrib["ref"]))
            elif element.tag == _FILTER and element.get("ref"):
                area = area_of(element.attrib["ref"])
                sheet.declared_headers.add((area.top, area.left))
            elif element.tag == _LINK:
                self._link(element, links)
            elif element.tag.endswith("}headerFooter"):
                sheet.margins = list(_margins(element))
            elif element.tag.endswith("}cfRule"):
                sheet.has_conditional_looks |= self._styles.changes_meaning(element)

    def parse_cell(self, element: Element) -> Any:
        """Puts the cell on the sheet."""
        inline, formula = element.find(_INLINE), element.find(_FORMULA)
        if inline is not None:
            # openpyxl would drop the text's fonts, and takes several times as long.
            element.remove(inline)
        parsed = super().parse_cell(element)
        row, column, value = parsed["row"], parsed["column"], parsed["value"]
        if inline is not None:
            value = runs_of(inline)
        if formula is not None:
            self.has_results |= value not in (None, 0)
            if value == 0:
                self._zeros.append((row, column, formula.text or ""))
        if value is not None:
            self._budget.put(self.sheet, row, column, self._cell(value, element))
        # A formula whose result is empty text has a value, but one with nothing in it.
        elif formula is not None and (element.get("t") != "str" or element.find(_VALUE) is None):
            self._budget.put(self.sheet, row, column, cells.uncalculated(formula.text or ""))

    def doubt_zeros(self, *, are_void: bool) -> None:
        for number, column, formula in self._zeros:
            row = self.sheet.rows[number]
            unsure = row.get(column, Cell("0", Kind.FIGURE))._replace(doubt=Doubt.UNSURE_ZERO)
            row[column] = cells.uncalculated(formula) if are_void else unsure

    def _link(self, element: Element, links: dict[str, Link]) -> None:
        """One without an ID leads to a place in this workbook."""
        key = next((value for name, value in element.items() if name.endswith("}id")), "")
        if key in links:
            area = area_of(element.attrib["ref"])
            address = "#".join(filter(None, [links[key].target, element.get("location")]))
            self._budget.spend(characters=len(address))
            self.sheet.link(area.top, area.left, address)

    def _cell(self, value: Any, element: Element) -> Cell:
        look = self._styles.look(int(element.get("s") or 0))
        if isinstance(value, list):
            return cells.of_text(spans_of(value, look), look)
        if isinstance(value, bool):
            return cells.of_plain_text(str(value).upper(), look)
        if isinstance(value, int | float):
            return cells.of_number(value, look, date1904=self._date1904)
        if element.get("t") == "d":
            return cells.of_date(to_excel(value), look)
        if element.get("t") == "e" and element.get("vm"):
            # Newer kinds of value are stored elsewhere, with #VALUE! here for older programs.
            return Cell("[picture, linked data or error]", Kind.PLACEHOLDER)
        return cells.of_text(spans_of([Run(value)], look), look)


def _margins(element: Element) -> Iterator[str]:
    """Those of first and even pages are kept after they are switched off."""
    switches = {"first": "differentFirst", "even": "differentOddEven"}
    for role in ("header", "footer"):
        for pages in ("odd", *(name for name, key in switches.items() if element.get(key) in ON)):
            stored = unescaped(element.findtext(f"{{*}}{pages}{role.title()}", ""))
            yield from margins.own_words(role, margins.decoded(stored))


def _is_hidden(element: Element, size: str) -> bool:
    return element.get("hidden") in ON or element.get(size) == "0"
