"""Workbooks as programs save them: hidden parts, notes, other dialects, damage and limits."""

import re
import struct
from io import BytesIO

import pytest
from PIL import Image

from roundtable.extraction.child import extract
from roundtable.extraction.reading import Reader
from roundtable.extraction.sheets import grid
from tests.support.workbooks import (
    WORKBOOK_FORMATS,
    Tab,
    ods_of,
    rezipped,
    sample_workbook,
    workbook,
    written_by_xlsxwriter,
    xls_with,
)

COSTS = [["Item", "Cost", "Margin"], ["Rent", 5, 1], ["Food", 6, 2]]
SHEET = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main"
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
TEXT_CELL = '<table:table-cell office:value-type="string"{}><text:p>{}</text:p></table:table-cell>'


def ods_sheet(*rows, added=()):
    """Each row is how often it is repeated, and its cells."""
    xml = "".join(
        f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'
        for times, cells in rows
    )
    return ods_of(f'<table:table table:name="S">{xml}</table:table>', added=added)


@pytest.mark.parametrize("format", WORKBOOK_FORMATS)
async def test_a_workbook_is_read_in_the_capped_child(format):
    extracted = await Reader().read(f"budget.{format}", sample_workbook(format))
    assert "| 4 | Rent | $1,200 | 25% |" in extracted.text


@pytest.mark.parametrize("format", WORKBOOK_FORMATS)
def test_what_is_hidden_is_read_and_named(format):
    tabs = (
        Tab("Now", COSTS, hidden_rows=(2,), hidden_columns=(2, 9)),
        Tab("Empty", []),
        Tab("Früher", [["Old"]], hidden=True),
    )
    extracted = extract(format, workbook(format, *tabs))
    assert extracted.text == (
        "[Sheet 1: Now]\n"
        "[Warning: Hidden or filtered out in the workbook, but read here: row 3; column C.]\n\n"
        "| Row | Item | Cost | Margin [hidden] |\n| --- | --- | --- | --- |\n"
        "| 2 | Rent | 5 | 1 |\n| 3 | Food | 6 | 2 |\n\n"
        "[Sheet 2: Empty]\n\n"
        "[Sheet 3: Früher]\n[Warning: This sheet is hidden in the workbook.]\n[Row 1] Old"
    )
    assert extracted.warnings == [
        "On sheet 1, rows or columns are hidden or filtered out, and were read anyway.",
        "Sheet 3 is hidden, and was read anyway.",
    ]


def test_comments_and_text_boxes_are_read_and_drawings_named():
    picture = BytesIO()
    Image.new("RGB", (4, 4)).save(picture, "PNG")

    def fill(book):
        sheet, chart = book.add_worksheet("S"), book.add_chart({"type": "bar"})
        chart.add_series({"values": "=S!$B$1:$B$1"})
        chart.set_title({"name": "Costs"})
        sheet.write_row("A1", ["Rent", 5])
        sheet.write_comment("B1", "An estimate")
        sheet.insert_textbox("A3", "Without VAT")
        sheet.insert_image("A4", "logo.png", {"image_data": picture, "description": "Logo"})
        book.add_chartsheet("Chart").set_chart(chart)

    extracted = extract("xlsx", written_by_xlsxwriter(fill))
    assert extracted.text.split("\n\n")[2:] == [
        "[Row 1] Comment on B1 (5): An estimate",
        "[Row 3] Text box: Without VAT",
        "[Row 4] [Picture, not read: Logo]",
        "[Sheet 2: Chart]\n[Chart, not read: Costs]",
    ]
    assert extracted.warnings == [
        "On sheet 1, pictures were left out.",
        "On sheet 2, charts were left out.",
    ]


def test_a_thread_is_read_in_place_of_its_copy_for_older_versions():
    def fill(book):
        book.add_worksheet().write_comment("B2", "[Threaded comment] Your version of Excel…")

    def link(name, xml):
        thread = '<Relationship Id="t" Type="x/threadedComment" Target="../t.xml"/>'
        return xml.replace("</Rel", f"{thread}</Rel") if "sheet1" in name else xml

    thread = '<t><threadedComment ref="B2"><text>Too low?</text></threadedComment></t>'
    text = extract("xlsx", rezipped(written_by_xlsxwriter(fill), link, {"xl/t.xml": thread})).text
    assert text == "[Sheet 1: Sheet1]\n[Row 2] Comment on B2: Too low?"


def test_opendocument_notes_stay_out_of_their_cell():
    cell = (
        '<table:table-cell office:value-type="float" office:value="5">'
        "<office:annotation><text:p>30 before</text:p></office:annotation><text:p>5</text:p>"
        '<draw:frame><draw:object xlink:href="./Object 1"/><draw:image/></draw:frame>'
        "<draw:frame><draw:image/></draw:frame></table:table-cell>"
    )
    chart = '<c:chart xmlns:c="urn:oasis:names:tc:opendocument:xmlns:chart:1.0"/>'
    text = extract("ods", ods_sheet((1, cell), added={"Object 1/content.xml": chart})).text
    assert text.split("\n\n") == [
        "[Sheet 1: S]\n[Row 1] 5",
        "[Row 1] [Chart, not read]",
        "[Row 1] [Picture, not read]",
        "[Row 1] Comment on A1 (5): 30 before",
    ]


def test_a_declared_header_counts_and_a_rule_that_strikes_is_named():
    def fill(book):
        sheet = book.add_worksheet()
        columns = [{"header": "Name"}, {"header": "City"}]
        sheet.add_table("A1:B2", {"columns": columns, "data": [["Ann", "Rome"]]})
        struck = book.add_format({"font_strikeout": True})
        sheet.conditional_format("A2", {"type": "no_blanks", "format": struck})

    text = extract("xlsx", written_by_xlsxwriter(fill)).text
    assert "| Row | Name | City |" in text
    assert "conditional formatting may strike cells out" in text


def test_a_newer_rule_that_strikes_is_named():
    rule = '<x:cfRule xmlns:x="x14"><x:dxf><font><strike/></font></x:dxf></x:cfRule></worksheet>'
    data = rezipped(sample_workbook("xlsx"), replacing("</worksheet>", rule))
    assert "conditional formatting may strike" in extract("xlsx", data).text


@pytest.mark.parametrize(("line", "is_named"), [("solid", True), ("none", False)])
def test_an_opendocument_rule_is_named_if_it_strikes(line, is_named):
    styles = (
        '<style:style style:name="done" style:family="table-cell">'
        f'<style:text-properties style:text-line-through-style="{line}"/></style:style>'
        '<style:style style:name="c" style:family="table-cell">'
        '<style:map style:apply-style-name="done"/></style:style>'
    )
    row = TEXT_CELL.format(' table:style-name="c"', "Pay")
    table = f'<table:table table:name="S"><table:table-row>{row}</table:table-row></table:table>'
    assert ("may strike" in extract("ods", ods_of(table, styles)).text) == is_named


@pytest.mark.parametrize(("ignored", "is_named"), [(0, True), (0x80, False)])
def test_an_xls_rule_is_named_if_it_strikes(ignored, is_named):
    rule = struct.pack("<6xI2x68xI16xI26x", 0x04000000, 0x80, ignored)
    assert ("may strike" in extract("xls", xls_with(in_sheet=[(0x1B1, rule)])).text) == is_named


def test_xls_comments_and_text_boxes_are_read_and_drawings_named():
    def drawn(kind):
        return 0x5D, struct.pack("<HHHH18x", 0x15, 18, kind, kind)

    def text(words):
        lengths = struct.pack("<10xHH4x", len(words), 16)
        fonts = struct.pack("<8xH6x", len(words))
        return (0x1B6, lengths), (0x3C, b"\0" + words), (0x3C, fonts)

    chart, text_box, picture, comment = 0x05, 0x06, 0x08, 0x19
    records = [
        *(drawn(chart), drawn(picture)),
        *(drawn(text_box), *text(b"Without VAT")),
        *(drawn(comment), *text(b"An estimate")),
        (0x1C, struct.pack("<5Hx", 0, 1, 0, comment, 1) + b"A"),
    ]
    extracted = extract("xls", xls_with(in_sheet=records))
    assert extracted.text.split("\n\n")[2:] == [
        "[Chart, not read]",
        "[Picture, not read]",
        "Text box: Without VAT",
        "[Row 1] Comment on B1 (5): An estimate",
    ]
    assert extracted.warnings == [
        "On sheet 1, charts were left out.",
        "On sheet 1, pictures were left out.",
    ]


def test_a_defined_name_that_xlrd_cannot_evaluate_does_no_harm():
    relative_area = b"\x2d" + bytes(8)
    name = struct.pack("<3xBH9x", 1, len(relative_area)) + b"n" + relative_area
    assert extract("xls", xls_with(in_workbook=[(0x18, name)])) == extract("xls", xls_with())


def test_a_link_keeps_its_address():
    address = "https://example.com/t"

    def fill(book):
        sheet = book.add_worksheet()
        sheet.write_url("A1", f"{address}#fees", string="Terms")
        sheet.write_url("B1", address)
        sheet.write_url("C1", "internal:A1", string="Back")

    text = extract("xlsx", written_by_xlsxwriter(fill)).text
    assert text.endswith(f"[Row 1] Terms ({address}#fees) | {address} | Back")

    cell = TEXT_CELL.format("", f'<text:a xlink:href="{address}">Terms</text:a>')
    assert extract("ods", ods_sheet((1, cell))).text.endswith(f"[Row 1] Terms ({address})")

    url = f"{address}\0".encode("utf-16-le")
    link = bytes(8) + bytes.fromhex("d0c9ea79f9bace118c8200aa004ba90b 02000000 03000000")
    link += bytes.fromhex("e0c9ea79f9bace118c8200aa004ba90b") + struct.pack("<I", len(url)) + url
    assert f"| Rent ({address}) | 5 |" in extract("xls", xls_with(in_sheet=[(0x1B8, link)])).text


def strict(_, xml):
    xml = xml.replace(RELATIONSHIPS, "http://purl.oclc.org/ooxml/officeDocument/relationships")
    main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    return xml.replace(main, "http://purl.oclc.org/ooxml/spreadsheetml/main")


def replacing(pattern, replacement):
    return lambda _, xml: re.sub(pattern, replacement, xml)


FAR_FORMAT = '<row r="1048576"><c r="XFD1048576" s="1"/></row></sheetData>'
FILTER = (
    '</sheetData><autoFilter ref="A3:C4"><filterColumn colId="0"><customFilters>'
    '<customFilter operator="notEqual" val=" "/></customFilters></filterColumn></autoFilter>'
)
DIALECTS = {
    "strict": ("xlsx", strict),
    "macros": ("xlsm", replacing(SHEET, "application/vnd.ms-excel.sheet.macroEnabled.main")),
    "template": ("xltx", replacing(r"sheet\.main", "template.main")),
    "small dimension": ("xlsx", replacing('dimension ref="[^"]*"', 'dimension ref="A1"')),
    "vast dimension": ("xlsx", replacing(':C4"', ':XFD1048576"')),
    "no addresses": ("xlsx", replacing(r'<c r="\w+"', "<c")),
    "a far format": ("xlsx", replacing("</sheetData>", FAR_FORMAT)),
    "a filter on blanks": ("xlsx", replacing("</sheetData>", FILTER)),
    "an odd font": ("xlsx", replacing('family val="2"', 'family val="34"')),
}


@pytest.mark.parametrize(("extension", "change"), DIALECTS.values(), ids=DIALECTS)
def test_other_ways_to_save_give_the_same(extension, change):
    clean = sample_workbook("xlsx")
    assert extract(extension, rezipped(clean, change)) == extract("xlsx", clean)


def test_inline_text_and_iso_dates():
    row = (
        '<row r="9"><c t="inlineStr"><is><r><t>a_x000A_10</t></r><r><rPr>'
        '<vertAlign val="superscript"/></rPr><t>3</t></r><rPh><t>guide</t></rPh></is></c>'
        '<c t="d"><v>2027-01-02</v></c></row></sheetData>'
    )
    data = rezipped(sample_workbook("xlsx"), replacing("</sheetData>", row))
    assert extract("xlsx", data).text.endswith("| 9 | a<br>10^3 | 2027-01-02 |  |")


def test_a_far_cell_and_a_vast_merge_cost_nothing():
    far = (
        '<row r="1048576"><c r="XFD1048576"><v>7</v></c></row></sheetData>'
        '<mergeCells><mergeCell ref="A6:XFC1048575"/></mergeCells>'
    )
    data = rezipped(sample_workbook("xlsx"), replacing("</sheetData>", far))
    assert extract("xlsx", data).text.endswith(
        "| 4 | Rent | $1,200 | 25% |\n\n[Row 1048576] Column XFD: 7"
    )


def test_opendocument_repeats(refusal):
    def repeated(times):
        return TEXT_CELL.format(f' table:number-columns-repeated="{times}"', "x")

    blanks = '<table:table-cell table:number-columns-repeated="16383"/>'
    data = ods_sheet((2, repeated(2)), (1_048_573, blanks), (1, blanks + repeated(1)))
    assert extract("ods", data).text.endswith("| 1 | x | x |\n| 2 | x | x |\n\n[Row 1048576] x")
    assert refusal("ods", ods_sheet((1_048_576, repeated(16_384)))).startswith("FILE_TOO_LARGE")


@pytest.mark.parametrize("format", WORKBOOK_FORMATS)
def test_the_limit_on_cells_is_for_all_sheets(format, refusal, monkeypatch):
    data = workbook(format, Tab("A", COSTS), Tab("B", COSTS))
    monkeypatch.setattr(grid, "MAX_CELLS", 18)
    assert extract(format, data).text
    monkeypatch.setattr(grid, "MAX_CELLS", 17)
    assert "FILE_TOO_LARGE: This workbook has more than 17 filled cells" in refusal(format, data)


def test_text_that_multiplies_is_refused(refusal):
    long = ods_sheet((1000, TEXT_CELL.format("", "x" * 30_000)))
    assert "characters of text" in refusal("ods", long)
    diagonal = workbook("xlsx", Tab("S", [[None] * row + [1, 2] for row in range(1500)]))
    assert "characters of text" in refusal("xlsx", diagonal)


@pytest.mark.parametrize("format", WORKBOOK_FORMATS)
def test_empty_and_cut_off_workbooks_are_refused(format, refusal):
    assert refusal(format, workbook(format, Tab("S", []))).startswith("FILE_EMPTY")
    assert refusal(format, sample_workbook(format)[:700]).startswith("FILE_CORRUPT")


def test_a_damaged_sheet_is_not_read_in_part(refusal):
    data = rezipped(sample_workbook("xlsx"), replacing('<row r="4".*', ""))
    assert refusal("xlsx", data).startswith("FILE_CORRUPT")


def test_an_encrypted_xls_is_refused(refusal):
    interface_header, file_pass = b"\xe1\x00\x02\x00", b"\x2f\x00\x02\x00"
    data = sample_workbook("xls").replace(interface_header, file_pass, 1)
    assert refusal("xls", data).startswith("FILE_ENCRYPTED")
