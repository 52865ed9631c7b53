"""Builds the same workbook as XLSX, XLS or ODS."""

import struct
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from io import BytesIO
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZIP_DEFLATED, ZipFile

import xlsxwriter
import xlwt

WORKBOOK_FORMATS = ("xlsx", "xls", "ods")


@dataclass(frozen=True)
class Styled:
    """`value` may be a tuple of `Styled` pieces of text. `font` is a key of `_XLSX_FONTS`."""

    value: object
    code: str = "General"
    font: str = ""
    shown: str = ""
    """The text that an ODS stores beside a number."""


@dataclass(frozen=True)
class Formula:
    """It has no stored value."""

    text: str


@dataclass
class Tab:
    """Places count from 0. A merge is (top, left, bottom, right)."""

    name: str
    rows: list
    top: int = 0
    left: int = 0
    hidden: bool = False
    hidden_rows: tuple = ()
    hidden_columns: tuple = ()
    merges: list = field(default_factory=list)
    footer: str = ""
    """In Excel's codes, so not for an ODS."""

    def cells(self):
        for row, values in enumerate(self.rows, self.top):
            for column, value in enumerate(values, self.left):
                if value is not None:
                    yield row, column, value if isinstance(value, Styled) else Styled(value)


def bold(*values):
    return [None if value is None else Styled(value, font="bold") for value in values]


def workbook(format, *tabs):
    return {"xlsx": _xlsx, "xls": _xls, "ods": _ods}[format](tabs)


def sample_workbook(format):
    """Reads as a title, a header and `| 4 | Rent | $1,200 | 25% |`."""
    rent = ["Rent", Styled(1200, '"$"#,##0', shown="$1,200"), Styled(0.25, "0%", shown="25%")]
    return workbook(format, Tab("Budget", [["Budget 2027"], [], ["Item", "Cost", "Share"], rent]))


def large_workbook(format, cells):
    """A ledger of ten columns: a text, a date and eight amounts, no two of them alike."""
    rows = [["Item", "Date", *(f"Amount {number}" for number in range(8))]]
    for row in range(1, cells // 10):
        amounts = (row * 8.01 + column for column in range(8))
        rows.append(
            [
                f"Item {row}",
                Styled(date(2000, 1, 1) + timedelta(days=row), "d/m/yy"),
                *(Styled(each, "#,##0.0_);(#,##0.0)", shown=f"{each:,.1f}") for each in amounts),
            ]
        )
    return workbook(format, Tab("Ledger", rows))


def written_by_xlsxwriter(fill, **options):
    """`fill` is given the workbook."""
    file = BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, **options}) as book:
        fill(book)
    return file.getvalue()


def xls_with(in_sheet=(), in_workbook=()):
    """The row "Rent, 5", and records that xlwt cannot write. Each is a number and a body."""

    def packed(records):
        return b"".join(struct.pack("<HH", number, len(body)) + body for number, body in records)

    book, file = xlwt.Workbook(), BytesIO()
    sheet = book.add_sheet("S")
    sheet.write(0, 0, "Rent")
    sheet.write(0, 1, 5)
    # They take the place of records that this workbook does not need.
    sheet._Worksheet__panes_rec = lambda: packed(in_sheet)
    book._Workbook__all_links_rec = lambda: packed(in_workbook)
    book.save(file)
    return file.getvalue()


def rezipped(data, change=lambda name, text: text, added=()):
    """`change` is given each XML part's name and text."""
    with ZipFile(BytesIO(data)) as source:
        parts = {name: change(name, source.read(name).decode()) for name in source.namelist()}
    return _zipped(parts | dict(added))


def ods_of(tables, styles="", added=()):
    """From the XML of its tables and of its automatic styles."""
    names = {name: name for name in ("office", "table", "text", "style")}
    names |= {"number": "datastyle", "draw": "drawing", "fo": "xsl-fo-compatible"}
    names |= {"svg": "svg-compatible"}
    namespaces = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for prefix, name in names.items()
    )
    media_type = "application/vnd.oasis.opendocument.spreadsheet"
    manifest = (
        '<m:manifest xmlns:m="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0">'
        f'<m:file-entry m:full-path="/" m:media-type="{media_type}"/>'
        '<m:file-entry m:full-path="content.xml" m:media-type="text/xml"/></m:manifest>'
    )
    content = (
        f'<office:document-content {namespaces} xmlns:xlink="http://www.w3.org/1999/xlink">'
        f"<office:font-face-decls>{_ODS_FACES}</office:font-face-decls>"
        f"<office:automatic-styles>{styles}</office:automatic-styles><office:body>"
        f"<office:spreadsheet>{tables}</office:spreadsheet></office:body></office:document-content>"
    )
    parts = {"mimetype": media_type, "META-INF/manifest.xml": manifest, "content.xml": content}
    return _zipped(parts | dict(added))


def _zipped(parts):
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return file.getvalue()


_XLSX_FONTS = {"bold": {"bold": 1}, "struck": {"font_strikeout": 1}, "raised": {"font_script": 1}}
_XLS_FONTS = {"bold": "bold on", "struck": "struck_out on", "raised": "escapement superscript"}
_ODS_FONTS = {
    "bold": 'fo:font-weight="bold"',
    "struck": 'style:text-line-through-style="solid"',
    "raised": 'style:text-position="super 58%"',
}
for _font in ("Symbol", "Wingdings"):
    _XLSX_FONTS[_font] = {"font_name": _font}
    _XLS_FONTS[_font] = f"name {_font}"
    _ODS_FONTS[_font] = f'style:font-name="{_font}1"'
_ODS_FACES = "".join(
    f'<style:font-face style:name="{font}1" svg:font-family="\'{font}\'"/>'
    for font in ("Symbol", "Wingdings")
)


def _xlsx(tabs):
    def fill(book):
        styles = {}

        def style(cell):
            if (key := (cell.code, cell.font)) not in styles:
                font = _XLSX_FONTS.get(cell.font, {})
                styles[key] = book.add_format({"num_format": cell.code, **font})
            return styles[key]

        for tab in tabs:
            sheet = book.add_worksheet(tab.name)
            sheet.set_footer(tab.footer)
            for merge in tab.merges:
                sheet.merge_range(*merge, "")
            for row, column, cell in tab.cells():
                if isinstance(cell.value, tuple):
                    pieces = [each for run in cell.value for each in (style(run), run.value)]
                    sheet.write_rich_string(row, column, *pieces)
                elif isinstance(cell.value, Formula):
                    sheet.write_formula(row, column, cell.value.text, None, "")
                else:
                    sheet.write(row, column, cell.value, style(cell))
            for row in tab.hidden_rows:
                sheet.set_row(row, options={"hidden": True})
            for column in tab.hidden_columns:
                sheet.set_column(column, column, options={"hidden": True})
            if tab.hidden:
                sheet.hide()

    return written_by_xlsxwriter(fill)


def _xls(tabs):
    book, styles = xlwt.Workbook(), {}

    def style(cell):
        if (key := (cell.code, cell.font)) not in styles:
            styles[key] = xlwt.easyxf(cell.font and f"font: {_XLS_FONTS[cell.font]}", cell.code)
        return styles[key]

    for tab in tabs:
        sheet = book.add_sheet(tab.name, cell_overwrite_ok=True)
        sheet.visibility = int(tab.hidden)
        sheet.footer_str = tab.footer.encode()
        for top, left, bottom, right in tab.merges:
            sheet.merge(top, bottom, left, right)
        for row, column, cell in tab.cells():
            if isinstance(cell.value, tuple):
                pieces = [(run.value, style(run).font) for run in cell.value]
                sheet.write_rich_text(row, column, pieces)
            elif isinstance(cell.value, Formula):
                sheet.write(row, column, xlwt.Formula(cell.value.text))
            else:
                sheet.write(row, column, cell.value, style(cell))
        for row in tab.hidden_rows:
            sheet.row(row).hidden = True
        for column in tab.hidden_columns:
            sheet.col(column).hidden = True
    file = BytesIO()
    book.save(file)
    return file.getvalue()


def _ods(tabs):
    styles = "".join(
        f'<style:style style:name="{name}" style:family="{family}">'
        f"<style:text-properties {font}/></style:style>"
        for name, font in _ODS_FONTS.items()
        for family in ("table-cell", "text")
    )
    styles += (
        '<style:style style:name="hidden" style:family="table">'
        '<style:table-properties table:display="false"/></style:style>'
    )
    return ods_of("".join(map(_ods_table, tabs)), styles)


def _ods_table(tab):
    def hiding(place, hidden):
        return ' table:visibility="collapse"' * (place in hidden)

    spans = {
        (top, left): f' table:number-rows-spanned="{bottom - top + 1}"'
        f' table:number-columns-spanned="{right - left + 1}"'
        for top, left, bottom, right in tab.merges
    }
    cells = {(r, c): _ods_cell(cell, spans.get((r, c), "")) for r, c, cell in tab.cells()}
    columns = range(tab.left + max(map(len, tab.rows), default=0))
    xml = [f"<table:table-column{hiding(column, tab.hidden_columns)}/>" for column in columns]
    for row in range(tab.top + len(tab.rows)):
        inner = "".join(cells.get((row, column), "<table:table-cell/>") for column in columns)
        xml.append(f"<table:table-row{hiding(row, tab.hidden_rows)}>{inner}</table:table-row>")
    style = ' table:style-name="hidden"' * tab.hidden
    return f"<table:table table:name={quoteattr(tab.name)}{style}>{''.join(xml)}</table:table>"


def _ods_cell(cell, attributes):
    value = cell.value
    if isinstance(value, Formula):
        return f'<table:table-cell table:formula="of:={value.text}"/>'
    text = escape(cell.shown or str(value))
    if isinstance(value, tuple):
        kind = '"string"'
        text = "".join(
            f'<text:span text:style-name="{run.font}">{escape(run.value)}</text:span>'
            for run in value
        )
    elif isinstance(value, bool):
        kind, text = f'"boolean" office:boolean-value="{text.lower()}"', text.upper()
    elif isinstance(value, date | datetime):
        kind = f'"date" office:date-value="{value.isoformat()}"'
    elif isinstance(value, time):
        kind = f'"time" office:time-value="{value:PT%HH%MM%SS}"'
    elif isinstance(value, str):
        kind, text = '"string"', text.replace("\n", "</text:p><text:p>")
    else:
        kind = f'"float" office:value="{value}"'
    attributes += f' table:style-name="{cell.font}"' if cell.font else ""
    return (
        f"<table:table-cell office:value-type={kind}{attributes}>"
        f"<text:p>{text}</text:p></table:table-cell>"
    )
