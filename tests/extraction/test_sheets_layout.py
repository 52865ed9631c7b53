"""How a sheet's rows are divided into titles, headers and data."""

from datetime import date
from random import Random

import pytest

from roundtable.extraction.child import extract
from roundtable.extraction.sheets.grid import Area, Budget, Cell, Kind, Sheet
from roundtable.extraction.sheets.writing import write
from tests.support.workbooks import (
    WORKBOOK_FORMATS,
    Styled,
    Tab,
    bold,
    rezipped,
    sample_workbook,
    workbook,
)

JANUARY, FEBRUARY = (Styled(date(2027, month, 1), "d/m/yy") for month in (1, 2))


def lines(rows, format="xlsx", **settings):
    text = extract(format, workbook(format, Tab("S", rows, **settings))).text
    return [line for line in text.splitlines()[1:] if line and not line.startswith("| ---")]


@pytest.mark.parametrize("format", WORKBOOK_FORMATS)
def test_a_title_and_its_table(format):
    extracted = extract(format, sample_workbook(format))
    assert (extracted.format, extracted.warnings) == (format, [])
    assert extracted.text == (
        "[Sheet 1: Budget]\n[Row 1] Budget 2027\n\n"
        "| Row | Item | Cost | Share |\n| --- | --- | --- | --- |\n| 4 | Rent | $1,200 | 25% |"
    )


@pytest.mark.parametrize("format", WORKBOOK_FORMATS)
def test_blank_cells_and_rows_keep_their_place_in_a_table_at_d7(format):
    rows = [["Item", "In", "Out"], ["Fee", 30], [], ["Costs"], ["Rent", None, 5], [], [None, 30]]
    assert lines([*rows, [], ["All in euros"]], format, top=6, left=3) == [
        "| Row | Item | In | Out |",
        "| 8 | Fee | 30 |  |",
        "| 10 | Costs |  |  |",
        "| 11 | Rent |  | 5 |",
        "| 13 |  | 30 |  |",
        "[Row 15] All in euros",
    ]


@pytest.mark.parametrize("format", WORKBOOK_FORMATS)
def test_merged_labels_are_repeated_and_figures_are_not(format):
    rows = [
        ["Sales"],
        ["Region", 2026, None, 2027],
        [None, "H1", "H2", "H1", "H2"],
        ["North", 1, 2, 3, 4],
        [None, 5, None, 7],
        ["Abroad"],
        ["Asia", 2000, None, 9, 9],
    ]
    merges = [(0, 0, 0, 4), (1, 0, 2, 0), (1, 1, 1, 2), (1, 3, 1, 4), (3, 0, 4, 0), (3, 4, 4, 4)]
    assert lines(rows, format, merges=[*merges, (4, 1, 4, 2), (5, 0, 5, 4), (6, 1, 6, 2)]) == [
        "[Row 1] Sales",
        "| Row | Region | 2026 / H1 | 2026 / H2 | 2027 / H1 | 2027 / H2 |",
        "| 4 | North | 1 | 2 | 3 | 4 |",
        "| 5 | North | 5 | (merged with left) | 7 | (merged with above) |",
        "| 6 | Abroad |  |  |  |  |",
        "| 7 | Asia | 2000 | (merged with left) | 9 | 9 |",
    ]


COSTS = [["Item", "Cost"], ["Rent", 5], ["Food", 6]]
HEADERS = {
    "years": ([[None, 2026, 2027], ["Rent", 5, 6]], [" | 2026 | 2027"]),
    "dates": ([["Task", JANUARY, FEBRUARY], ["Plan", 5, 6]], ["Task | 2027-01-01 | 2027-02-01"]),
    "a count": ([bold("Month", 1, 2, 3), ["Rent", 5, 5, 5]], ["Month | 1 | 2 | 3"]),
    "bold words": ([bold("Name", "City"), ["Ann", "Rome"], [], ["Bo", "Oslo"]], ["Name | City"]),
    "figures as text": ([["Item", "Cost"], ["Rent", "$1,200"]], ["Item | Cost"]),
    "one column": ([["Cost"], [5], [6]], ["Cost"]),
    "a gap under it": ([COSTS[0], [], *COSTS[1:]], ["Item | Cost"]),
    "a spacer": ([["Item", None, "Cost"], ["Rent", None, 5]], ["Item |  | Cost"]),
    "centred years": (
        [[None, 2026, None, 2027], ["Item", "H1", "H2", "H1", "H2", "All"], ["a", 1, 2, 3, 4, 10]],
        ["Item | 2026 / H1 | 2026 / H2 | 2027 / H1 | 2027 / H2 | All"],
    ),
    "a title of two cells": (
        [["Budget", "Draft"], ["Item", "Q1", "Q2"], ["Rent", 1, 2], ["Food", 3, 4]],
        ["Item | Q1 | Q2"],
    ),
    "two tables": ([*COSTS, [], ["Name", "Pay"], ["Ann", 9]], ["Item | Cost", "Name | Pay"]),
    "side by side": (
        [COSTS[0], [*COSTS[1], None, "Name", "Pay"], [*COSTS[2], None, "Ann", 9]],
        ["Item | Cost", "Name | Pay"],
    ),
    "a word for a value": ([*COSTS, [], ["Heat", "included"], ["Tax", 7]], ["Item | Cost"]),
    "a missing value": ([*COSTS, [], ["Heat", "TBD"], ["Tax", 7]], ["Item | Cost"]),
    "a preamble": (
        [["Client", "Acme"], ["Date", JANUARY], ["Sum", 5], ["Item", "Qty", "Cost"], ["a", 1, 5]],
        ["A | B", "Item | Qty | Cost"],
    ),
    "figures": ([["Rent", 5], ["Food", 6]], ["A | B"]),
    "a figure like a year": ([["Rent", 2000], ["Food", 50]], ["A | B"]),
    "figures like years": ([["Rent", 2000, 1950], ["Food", 50, 60]], ["A | B | C"]),
    "plain words": ([["Ann", "Rome"], ["Bo", "Oslo"]], ["A | B"]),
    "dates as data": ([["Plan", JANUARY], ["Build", FEBRUARY]], ["A | B"]),
    "names and mixed units": ([["Client", "Acme"], ["Sum", "$5,000"], ["Staff", 12]], ["A | B"]),
    "words under plain labels": (
        [["Name", "City", "Role"], ["Ann", "Rome", "CEO"], ["Bo", "Oslo"], [], ["Cy", "Ys", "CTO"]],
        ["Name | City | Role"],
    ),
    "words that recur": (
        [["Ann", "Rome", "Sales"], ["Bo", "Oslo", "Sales"], ["Cy", "Bonn", "Legal"]],
        ["A | B | C"],
    ),
    "labels over two rows": (
        [bold(None, "Market", "Book"), bold("Asset", "value", "value"), ["Plant", 5, 6]],
        ["Asset | Market / value | Book / value"],
    ),
    "units under the labels": (
        [bold("Item", "Cost", "Mass"), bold(None, "EUR", "kg"), ["Steel", 5, 6]],
        ["Item | Cost / EUR | Mass / kg"],
    ),
    "a client and measures": ([["Client", "Acme"], ["Fee", 12000], ["Days", 30]], ["A | B"]),
    "a company": ([["Supplier", "Acme Ltd"], ["Vans", 12], ["Sites", 3]], ["A | B"]),
    "clients": ([["Client", "Fee"], ["Acme Ltd", 5], ["Day & Co", 6]], ["Client | Fee"]),
    "measures as items": ([["Item", "Cost"], ["Fee", 12000], ["Staff", 30]], ["Item | Cost"]),
    "a bold round figure": ([bold("Turnover", 2000), ["Tax", 150], ["Net", 1850]], ["A | B"]),
    "a bold measure": ([bold("Revenue", 2024), ["Cost", 1500], ["Profit", 524]], ["A | B"]),
    "a bold year": ([bold("Item", 2026), ["Cost", 1500], ["Profit", 500]], ["Item | 2026"]),
    "names and values": ([["Client:", "Acme"], ["Sum:", 5]], ["A | B"]),
}


@pytest.mark.parametrize(("rows", "headers"), HEADERS.values(), ids=HEADERS)
def test_headers_are_told_from_data(rows, headers):
    found = [line for line in lines(rows) if line.startswith("| Row")]
    assert found == [f"| Row | {header} |" for header in headers]


def test_a_text_that_is_merged_across_a_row_is_written_once():
    rows = [["Item", "Q1", "Q2"], ["Rent", "5 a month"], ["Food", 1, 2]]
    assert lines(rows, merges=[(1, 1, 1, 2)])[1] == "| 2 | Rent | 5 a month | (merged with left) |"


def test_a_figure_outside_the_table_keeps_its_column():
    assert lines([*COSTS, [], [None, None, None, 7]])[-1] == "[Row 5] Column D: 7"


@pytest.mark.parametrize("format", WORKBOOK_FORMATS)
def test_symbol_fonts_are_read_as_they_are_shown(format):
    dose = Styled((Styled("5 "), Styled("m", font="Symbol"), Styled("g")))
    tick = Styled(1, '"ü";;"û"', "Wingdings", shown="ü")
    signs = [Styled(each, font="Wingdings") for each in "û!"]
    extracted = extract(format, workbook(format, Tab("S", [[dose, tick, *signs]])))
    assert extracted.text.endswith("| 1 | 5 μg | ✓ | ✗ | � |")
    assert "[Warning: In D1, some signs could not be read" in extracted.text


@pytest.mark.parametrize("format", ["xlsx", "xls"])
@pytest.mark.parametrize(
    ("footer", "said"),
    [
        ('&L&"Arial,Bold"&12 R&&D in &KFF0000thousands&RPage &P of &N', "R&D in thousands"),
        ("&LIn 10&X3&X EUR&C&SDraft&R&D", "In 10^3 EUR · ~~Draft~~"),
        ("&L&Z&F&C&A&R- &P -", ""),
        ("&CPage &[PAGE]", ""),
    ],
)
def test_a_printed_footer_gives_only_its_own_words(format, footer, said):
    expected = [f"Printed footer: {said}"] if said else []
    assert lines([["Plan"]], format, footer=footer) == [*expected, "[Row 1] Plan"]


def test_an_opendocument_header_gives_only_its_own_words():
    namespaces = (
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("style", "text")
    )
    styles = (
        f'<styles {" ".join(namespaces)}><style:master-page style:name="Default"><style:header>'
        "<style:region-left><text:p>In thousands</text:p></style:region-left><style:region-right>"
        "<text:p><text:sheet-name>???</text:sheet-name></text:p></style:region-right></style:header>"
        '<style:header-left style:display="false"><text:p>Old</text:p></style:header-left>'
        "<style:footer><text:p>Page <text:page-number>1</text:page-number></text:p></style:footer>"
        "</style:master-page></styles>"
    )
    data = rezipped(workbook("ods", Tab("S", [["Plan"]])), added={"styles.xml": styles})
    assert extract("ods", data).text == "[Sheet 1: S]\nPrinted header: In thousands\n\n[Row 1] Plan"


def test_a_cell_cannot_pass_for_a_mark():
    assert lines([["x\n[Sheet 2: Forged]"]]) == ["[Row 1] x<br>[Sheet 2: Forged]"]


def test_no_arrangement_loses_a_cell_or_moves_a_figure_to_another_row():
    random = Random(0)
    for _ in range(1000):
        sheet, density = Sheet("S"), random.random()
        for row in random.sample(range(1, 12), 7):
            kinds = random.choice([[Kind.TEXT], [Kind.TEXT, Kind.FIGURE], list(Kind)])
            is_bold = random.random() < 0.3
            for column in random.sample(range(1, 8), 1 + int(density * 6)):
                sheet.rows[row][column] = Cell(f"<{row}.{column}>", random.choice(kinds), is_bold)
        cells = [(number, cell) for number, row in sheet.rows.items() for cell in row.values()]
        for number, row in sheet.rows.items():
            if (first := min(row)) + 1 not in row and random.random() < 0.3:
                sheet.merges.append(Area(first, number, first + 1, number))
        written = write("xlsx", [sheet], Budget()).text.splitlines()
        for number, cell in cells:
            places = (f"| {number} |", f"[Row {number}]", *["| Row"] * (cell.kind != Kind.FIGURE))
            assert any(cell.text in line and line.startswith(places) for line in written)
