"""What a workbook's cells are read as."""

from datetime import date, datetime, time
from decimal import Decimal

import pytest

from roundtable.extraction.child import extract
from roundtable.extraction.sheets.number_formats import BUILT_IN, display
from roundtable.extraction.sheets.templates import by_xlfmt, formatted
from tests.support.workbooks import (
    WORKBOOK_FORMATS,
    Formula,
    Styled,
    Tab,
    ods_of,
    rezipped,
    workbook,
    written_by_xlsxwriter,
)

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
DISPLAYED = [
    (0.256, "0.0%", "25.6%"),
    (1234.5, '"$"#,##0', "$1,235"),
    (-1234.5, ACCOUNTING, "$(1,234.50)"),
    (0, ACCOUNTING, "$-"),
    (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
    (1234.5, "[$-409]#,##0.00", "1,234.50"),
    (2.6749999999999994, "0.00", "2.68"),
    (501, "00000", "00501"),
    (12345678000195, "00\\.000\\.000\\/0000\\-00", "12.345.678/0001-95"),
    (1_234_567, '0.0,,"M"', "1.2M"),
    (-5, "0.00;[Red]0.00", "-5.00"),
    (-5000, '[>=1000000]0,,"M";[>=1000]0,"K";0', "-5000"),
    (1_250_000, '[>=1000000]0.0,,"M";[>=1000]0,"K";0', "1.3M"),
    (5000, '[>=1000000]0.0,,"M";[>=1000]0,"K";0', "5K"),
    (1 / 48, "[=0]?;[<4][hh]:mm:ss;[hh]:mm", "00:30:00"),
    (-0.0625, "[h]:mm;-[h]:mm", "-1:30"),
    (0, 'd/m/yy;;"none"', "none"),
    (5, '0" a;b";0', "5 a;b"),
    (-5, '"(est.) "0', "-(est.) 5"),
    (-5, '0" Dr";0" Cr"', "5 Cr"),
    (-5, "General;(General)", "(5)"),
    (0.05, "0.#%", "5%"),
    (5, '0.## "kg"', "5 kg"),
    (0.5, "0.000000000000000%", "50.000000000000000%"),
    (1.5, "?/8", "1 4/8"),
    (12345, "0.00E+00", "1.23E+04"),
    (100.1 - 100, "General", "0.1"),
    (123_456_789_012.25, "General", "123456789012.25"),
    (1.5208333333, "[h]:mm", "36:30"),
    (-0.0625, "[h]:mm", "-1:30"),
    (0.256, "h:mm AM/PM", "06:08"),
    (330 / 86400, "mm:ss", "00:05:30"),
    (46400.6049, "dd.mm.yyyy;@", "2027-01-13"),
    (46400.6049, "m/d/yy h:mm", "2027-01-13 14:31"),
    (46400, "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "2027-01-13"),
    (46400, "mmm-yy", "2027-01"),
    (46400, "dddd", "Wednesday"),
    (-5, "d/m/yy", "1899-12-25"),
    (1e12, "d/m/yy", "1000000000000"),
]


def read(format, *values):
    """The values, each as it is read in a row of its own."""
    text = extract(format, workbook(format, Tab("S", [[1, value] for value in values]))).text
    return [line[:-2].split(" | ", 2)[2] for line in text.splitlines() if " | 1 | " in line]


def read_ods(cell, styles=""):
    row = f"<table:table-row>{cell}</table:table-row>"
    return extract("ods", ods_of(f'<table:table table:name="S">{row}</table:table>', styles))


def ods_cell(attributes, text):
    paragraph = "" if text is None else f"<text:p>{text}</text:p>"
    return f"<table:table-cell {attributes}>{paragraph}</table:table-cell>"


@pytest.mark.parametrize("format", ["xlsx", "xls"])
def test_numbers_are_read_as_displayed(format):
    cells = [Styled(value, code) for value, code, _ in DISPLAYED]
    assert read(format, *cells) == [shown for *_, shown in DISPLAYED]


@pytest.mark.parametrize(
    "code",
    [
        '_("$"* \\(#,##0.00\\)',
        "0",
        "#,##0.00",
        "0.0%",
        "#,##0,",
        '0.0,,"M"',
        "000",
        "#,###",
        "# ##0",
    ],
)
def test_the_shortcut_agrees_with_the_library(code):
    for digits in ("0", "0.4", "0.995", "1", "1.005", "999.995", "999999.5", "123456789.125"):
        assert formatted(Decimal(digits), code) == by_xlfmt(Decimal(digits), code)


def test_formats_that_are_named_only_by_number():
    assert display(-5, BUILT_IN[44]).text == "$(5.00)"
    assert display(46400, BUILT_IN[31]).text == "2027-01-13"


@pytest.mark.parametrize("format", WORKBOOK_FORMATS)
def test_dates_and_times_are_iso(format):
    assert read(
        format,
        Styled(date(2027, 1, 2), "m/d/yy"),
        Styled(datetime.fromisoformat("2027-01-02 14:30:05"), "d/m/yy h:mm:ss"),
        Styled(time(14, 30, 5), "h:mm:ss AM/PM"),
    ) == ["2027-01-02", "2027-01-02 14:30:05", "14:30:05"]


def test_dates_that_count_from_1904():
    def fill(book):
        sheet = book.add_worksheet()
        sheet.write(0, 0, date(2027, 1, 2), book.add_format({"num_format": "d/m/yy"}))
        sheet.write(2, 0, 1.5, book.add_format({"num_format": "[h]:mm"}))

    text = extract("xlsx", written_by_xlsxwriter(fill, date_1904=True)).text
    assert text.endswith("[Row 1] 2027-01-02\n\n[Row 3] 36:00")


@pytest.mark.parametrize("format", WORKBOOK_FORMATS)
def test_raised_and_struck_text_is_marked(format):
    assert read(
        format,
        (Styled("10"), Styled("6", font="raised")),
        (Styled("30 days", font="struck"), Styled(" 90 days")),
        (Styled("😀 2"), Styled("8", font="raised")),
        Styled("void", font="struck"),
        Styled(250, '"$"0', font="struck", shown="$250"),
    ) == ["10^6", "~~30 days~~ 90 days", "😀 2^8", "~~void~~", "~~$250~~"]


@pytest.mark.parametrize("format", WORKBOOK_FORMATS)
def test_text_stays_in_its_cell(format):
    assert read(format, "30\n5", "a|b", "007", True) == ["30<br>5", r"a\|b", "007", "TRUE"]


@pytest.mark.parametrize("format", WORKBOOK_FORMATS)
def test_a_formula_without_a_value_is_named(format):
    extracted = extract(format, workbook(format, Tab("S", [["Rent", 5, Formula("B1*2")]])))
    assert "| 1 | Rent | 5 | [no stored value" in extracted.text
    assert "[Warning: In C1, a formula has no stored value." in extracted.text
    assert extracted.warnings[0].startswith("On sheet 1, a formula has no stored value.")


def formulas(*results):
    def fill(book):
        sheet = book.add_worksheet()
        for column, result in enumerate(results):
            sheet.write_formula(0, column, "=Z9", None, result)

    return written_by_xlsxwriter(fill)


def test_zeros_that_a_library_stored_are_no_results():
    assert "| [no stored value: =Z9] |" in extract("xlsx", formulas(0, 0)).text
    assert "[Warning: In B1, a formula's stored 0 may" in extract("xlsx", formulas(7, 0)).text


def test_results_that_excel_stored_need_no_warning():
    def as_excel_saves(_, xml):
        return xml.replace('fullCalcOnLoad="1"', "").replace("<v>nothing</v>", "<v></v>")

    extracted = extract("xlsx", rezipped(formulas(0, "nothing", "#DIV/0!"), as_excel_saves))
    assert extracted.text.endswith("| 1 | 0 |  | #DIV/0! |")
    assert extracted.warnings == []


@pytest.mark.parametrize("format", WORKBOOK_FORMATS)
def test_thousands_without_a_unit_are_pointed_out(format):
    row = [Styled(1_234_567, "#,##0,", shown="1,235"), Styled(5000, '0,"k"', shown="5k")]
    text = extract(format, workbook(format, Tab("S", [row]))).text
    assert "[Warning: In A1, figures are displayed, and were read, in thousands" in text
    assert text.endswith("| 1 | 1,235 | 5k |")


def test_a_value_that_its_format_hides_is_read():
    text = extract("xlsx", workbook("xlsx", Tab("S", [[Styled(5, ";;;")]]))).text
    assert "In A1, the number format hides the value" in text
    assert text.endswith("[Row 1] 5")


@pytest.mark.parametrize(
    ("attributes", "stored", "shown"),
    [
        ('"percentage" office:value="0.25"', "25.0%", "25.0%"),
        ('"percentage" office:value="0.25"', None, "25%"),
        ('"currency" office:currency="EUR" office:value="5"', None, "5 EUR"),
        ('"currency" office:value="1234.5"', "1.234,50 €", "1.234,50 €"),
        ('"float" office:value="-5"', "5.00", "-5.00"),
        ('"float" office:value="123456789"', "123-45-6789", "123-45-6789"),
        ('"float" office:value="0" table:formula="of:=1/0"', "#DIV/0!", "#DIV/0!"),
        ('"time" office:time-value="PT36H30M00S"', "36:30", "36:30:00"),
    ],
)
def test_opendocument_values(attributes, stored, shown):
    extracted = read_ods(ods_cell(f"office:value-type={attributes}", stored))
    assert (extracted.text, extracted.warnings) == (f"[Sheet 1: S]\n[Row 1] {shown}", [])


def test_a_point_between_thousands_is_pointed_out():
    text = read_ods(ods_cell('office:value-type="float" office:value="1234"', "1.234")).text
    assert "[Warning: In A1, the comma is the decimal sign" in text


def test_opendocument_styles_come_from_columns_and_parents():
    styles = (
        '<number:date-style style:name="P"><number:month/><number:year/></number:date-style>'
        '<number:text-style style:name="N"><style:map style:apply-style-name="P"/>'
        "</number:text-style>"
        '<style:style style:name="base" style:family="table-cell" style:data-style-name="N"/>'
        '<style:style style:name="c" style:family="table-cell" style:parent-style-name="base">'
        '<style:text-properties style:text-line-through-type="single"/></style:style>'
    )
    cell = ods_cell('office:value-type="date" office:date-value="2027-03-01"', "Mar 27")
    table = (
        '<table:table table:name="S"><table:table-column table:default-cell-style-name="c"/>'
        f"<table:table-row>{cell}</table:table-row></table:table>"
    )
    assert extract("ods", ods_of(table, styles)).text.endswith("[Row 1] ~~2027-03~~")
