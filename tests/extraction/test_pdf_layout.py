"""Pages that are read rightly, and so with no warning."""

import random
from textwrap import wrap

import pytest

from roundtable.extraction import layout
from roundtable.extraction.child import extract
from tests.support.pdfs import (
    LAM_ALEF,
    PROSE,
    RAISED_TWO,
    box,
    document,
    grid,
    lines,
    rect,
    spaced,
    stroke,
    table,
    text,
    width,
)

OFFERS = [
    ["Vendor", "Price", "Days"],
    ["Alder", "120", "10"],
    ["Birch", "95", "30"],
    ["Cedar", "140", "5"],
]
STATEMENT = [
    ["Date", "Item", "Paid in", "Paid out"],
    ["03 May", "Northfield", "900.00", ""],
    ["04 May", "Eastgate", "", "900.00"],
    ["", "Fee", "", "5"],
]
COLUMN = wrap(PROSE * 2, 48)


def read(*pages, **options):
    extracted = extract("pdf", document(*pages, **options))
    assert (extracted.warnings, extracted.pictures) == ([], [])
    return extracted.text.removeprefix("[Page 1]").strip()


@pytest.mark.parametrize("rows", [OFFERS, STATEMENT], ids=["full", "blank cells"])
@pytest.mark.parametrize("ruled", [False, True])
@pytest.mark.parametrize("by_column", [False, True])
@pytest.mark.parametrize("right", [False, True])
def test_a_table_keeps_its_rows_and_columns(rows, ruled, by_column, right):
    assert read(table(rows, ruled=ruled, by_column=by_column, right=right)) == layout.table(rows)


@pytest.mark.parametrize("seed", range(5))
def test_cells_may_be_drawn_in_any_order(seed):
    marks = table(STATEMENT)
    random.Random(seed).shuffle(marks)
    assert read(marks) == layout.table(STATEMENT)


@pytest.mark.parametrize("rotate", [90, 180, 270])
@pytest.mark.parametrize("ruled", [False, True])
def test_a_turned_page_reads_the_same(rotate, ruled):
    marks = [text(40, 40, "Fee: 10"), text(75, 36, "6", 7), *table(STATEMENT, ruled=ruled)]
    assert read(marks, rotate=rotate) == f"Fee: 10^6\n\n{layout.table(STATEMENT)}"


def test_a_note_on_its_side_stays_out_of_the_prose():
    marks = [text(20, 120, "Draft 7", turned=True), *lines(40, 80, COLUMN)]
    assert read(marks).splitlines() == [*COLUMN, "Draft 7"]


def test_headings_set_left_are_over_figures_set_right():
    marks = table(OFFERS[:1]) + table(OFFERS[1:], y=116, right=True)
    assert read(marks) == layout.table(OFFERS)


def test_a_figure_does_not_join_the_next_cell():
    marks = [
        *table([["Qty", "Status"], ["", "Open"]]),
        text(113, 132, "450"),
        text(130, 132, "Late"),
    ]
    assert read(marks) == layout.table([["Qty", "Status"], ["", "Open"], ["450", "Late"]])


def test_rows_of_one_figure_keep_their_column():
    rows = [["Paid in", "Paid out"], ["", "900"], ["900", ""]]
    assert read(table(rows)) == layout.table(rows)


@pytest.mark.parametrize("ruled", [False, True])
def test_a_wrapped_cell_is_one_cell(ruled):
    rows = [["Item", "Fee"], ["Advice on the", "120"], ["lease", ""], ["Survey", "95"]]
    borders = grid([36, 126, 216], [89, 105, 137, 153]) if ruled else []
    assert read(table(rows) + borders) == layout.table(
        [["Item", "Fee"], ["Advice on the lease", "120"], ["Survey", "95"]]
    )


def test_rows_need_no_rule_between_them():
    marks = table(STATEMENT) + grid([36, 126, 216, 306, 396], [89, 105, 153])
    assert read(marks) == layout.table(STATEMENT)


def test_a_label_holds_for_all_that_it_spans():
    rows = [["", "Sales", ""], ["Region", "Q1", "Q2"], ["North", "1", "2"], ["", "3", "4"]]
    borders = [
        *grid([36, 126, 306], [89, 105, 121, 153]),
        stroke((216, 105), (216, 153)),
        stroke((126, 137), (306, 137)),
    ]
    assert read(table(rows) + borders) == layout.table(
        [["Region", "Sales Q1", "Sales Q2"], ["North", "1", "2"], ["North", "3", "4"]]
    )


@pytest.mark.parametrize("count", [1, 2])
def test_a_table_keeps_its_header_on_the_next_page(count):
    more = [["05 May", "Westway", "", "70.00"]] * count
    assert read(table(STATEMENT), table(more)).endswith(layout.table([STATEMENT[0], *more]))


QUARTERS = [["Region", "Q1", "Q2", "Q1", "Q2"], ["North", "1", "2", "3", "4"], ["South", *"5678"]]


def test_a_group_heading_holds_for_the_columns_that_repeat_under_it():
    marks = [text(165, 86, "Plan"), text(345, 86, "Actual"), *table(QUARTERS)]
    header = ["Region", "Plan Q1", "Plan Q2", "Actual Q1", "Actual Q2"]
    assert read(marks) == layout.table([header, *QUARTERS[1:]])


def test_a_group_heading_holds_for_the_columns_that_its_rule_spans():
    rows = [["Region", "2021", "2022", "2023", "2024"], *QUARTERS[1:]]
    marks = [text(300, 85, "Projected"), stroke((220, 89), (430, 89)), *table(rows)]
    header = ["Region", "2021", "Projected 2022", "Projected 2023", "Projected 2024"]
    assert read(marks) == layout.table([header, *rows[1:]])


def test_dates_head_columns():
    rows = [["Item", "12/31/2023", "2024-12-31"], ["Cash", "5", "6"], ["Debt", "7", "8"]]
    assert read(table(rows)) == layout.table(rows)


def test_a_total_below_the_borders_is_a_row():
    total = ["Total", "355", "45"]
    assert read(table(OFFERS, ruled=True) + table([total], y=166)) == layout.table([*OFFERS, total])


def test_a_border_parts_headings_that_were_drawn_together():
    marks = [text(100, 100, "Rate Days"), text(40, 100, "Vendor"), *table([["Alder"]], y=116)]
    marks += [text(100, 116, "5"), text(125, 116, "30"), *grid([36, 96, 122, 160], [89, 105, 121])]
    assert read(marks) == layout.table([["Vendor", "Rate", "Days"], ["Alder", "5", "30"]])


def test_figures_a_space_apart_keep_their_columns():
    marks = lines(40, 100, ["Area", "North", "South"]) + table([["In", "Out"]], x=130, step=30)
    marks += lines(130, 112, ["1,200 3,400", "5,600 7,800"])
    rows = [["Area", "In", "Out"], ["North", "1,200", "3,400"], ["South", "5,600", "7,800"]]
    assert read(marks) == layout.table(rows)


def word_by_word(right, y, words, space=3):
    """Set to the right, and with gaps for spaces, as a browser's text comes from PDFium."""
    marks = []
    for word in reversed(words.split()):
        right -= 6 * len(word)
        marks.insert(0, text(right, y, word, font="Courier"))
        right -= space
    return marks


def set_right(rows, edges, space=3):
    cells = ((r, *each) for r, row in enumerate(rows) for each in zip(edges, row, strict=True))
    return [mark for r, x, cell in cells for mark in word_by_word(x, 100 + 14 * r, cell, space)]


@pytest.mark.parametrize("space", [2, 3, 6], ids=["thin", "usual", "fixed width"])
@pytest.mark.parametrize("header", [["", "", ""], ["Poste", "Prix", "Total"]])
def test_a_space_between_thousands_parts_no_cells(space, header):
    rows = [
        header,
        ["Conseil", "1 250,00 €", "1 237 500"],
        ["Licence", "950,00 €", "13 200"],
        ["Audit", "12 400,00 €", "950"],
    ]
    assert read(set_right(rows, [100, 220, 340], space)) == layout.table(rows)


@pytest.mark.parametrize(
    "rows",
    [
        [["Item", "A", "B"], ["Nuts", "130", "125"], ["Pins", "240", "100"]],
        [["Item", "Qty", "Day"], ["Nut", "13", "12"], ["Pin", "24", "10"]],
    ],
    ids=["figures", "headings"],
)
def test_cells_that_nearly_touch_are_parted_as_the_next_line_is(rows):
    assert read(set_right(rows, [60, 81, 102])) == layout.table(rows)


SETTINGS = [["Start year", "2027"], ["Staff", "12"], ["Fee", "12000"]]
PAIRS = {
    "year": SETTINGS,
    "term": [["Notice", "30 days"], *SETTINGS[1:]],
    "colons": [["Client:", "Acme"], ["Town:", "Bath"], ["Agent:", "Birch"]],
    "words and figures": [["Client", "Acme"], ["Town", "Bath"], *SETTINGS[1:]],
}


@pytest.mark.parametrize("rows", PAIRS.values(), ids=PAIRS)
@pytest.mark.parametrize("ruled", [False, True])
def test_a_first_name_and_value_are_no_header(rows, ruled):
    assert read(table(rows, ruled=ruled)) == layout.table([["", ""], *rows])


@pytest.mark.parametrize(
    "year",
    [
        [text(130, 100, "2027", font="Courier")],
        [text(130, 100, "2027"), stroke((36, 104), (160, 104))],
    ],
    ids=["another font", "ruled off"],
)
def test_a_year_that_is_set_apart_heads_its_column(year):
    marks = [text(40, 100, "Item"), *year, *table(SETTINGS[1:], y=116)]
    assert read(marks) == layout.table([["Item", "2027"], *SETTINGS[1:]])


def test_the_dots_that_lead_to_a_value_are_left_out():
    rows = [[f"{name} .........", *rest] for name, *rest in OFFERS]
    assert read(table(rows)) == layout.table(OFFERS)


def test_a_forms_labels_are_no_table():
    field = f"<< /Subtype /Widget /FT /Tx /T (Name) {rect(70, 92, 50, 10)} >>"
    labels = table([["Name", "Town"], ["Born", "Land"], ["Male", "Female"]])
    assert read(labels, annotations=field) == "Name Town\nBorn Land\nMale Female"


@pytest.mark.parametrize("gap", [2, 3.5, 7])
def test_letter_spaced_text_is_closed_up(gap):
    assert read(spaced(40, 100, "PLAN 2024", gap)) == "PLAN 2024"


def test_two_tables_keep_their_own_headers():
    marks = [*table(OFFERS), text(40, 170, "Paid"), *table(STATEMENT, y=190)]
    assert read(marks) == f"{layout.table(OFFERS)}\n\nPaid\n\n{layout.table(STATEMENT)}"


@pytest.mark.parametrize("offset", [0, 5])
@pytest.mark.parametrize("across", [False, True])
def test_prose_keeps_its_column_order(offset, across):
    left, right = lines(40, 100, COLUMN), lines(310, 100 + offset, COLUMN[::-1])
    marks = (
        [mark for pair in zip(left, right, strict=True) for mark in pair]
        if across
        else left + right
    )
    assert read(marks).splitlines() == COLUMN + COLUMN[::-1]


@pytest.mark.parametrize("ruled", [False, True])
def test_a_table_within_a_column(ruled):
    left = lines(40, 100, COLUMN) + table(OFFERS, y=208, step=70, ruled=ruled)
    marks = left + lines(40, 280, COLUMN) + lines(310, 100, COLUMN * 3)
    prose = "\n".join(COLUMN)
    assert read(marks) == f"{prose}\n\n{layout.table(OFFERS)}\n\n" + "\n".join(COLUMN * 4)


def test_a_table_across_the_columns():
    marks = lines(40, 100, COLUMN) + lines(310, 100, COLUMN) + table(STATEMENT, y=220, step=130)
    assert read(marks) == "\n".join(COLUMN * 2) + f"\n\n{layout.table(STATEMENT)}"


def test_long_descriptions_keep_their_figures():
    rows = [["Item", "Fee"], *([line, str(100 + n)] for n, line in enumerate(COLUMN))]
    assert read(table(rows, step=300, by_column=True)) == layout.table(rows)


def test_words_that_line_up_in_a_fixed_width_font_are_no_table():
    words = [["Send", "Them", "Back"], ["Each", "Week", "Then"], ["Note", "What", "Came"]]
    assert read(table(words, step=26)).splitlines() == [" ".join(line) for line in words]


def test_a_list_is_no_table():
    items = [["1.", "Order the goods"], ["2.", "Inspect them"], ["3.", "Pay"]]
    assert read(table(items, step=25)).splitlines() == [" ".join(item) for item in items]


def in_a_row(*parts):
    """Each part is text, or text with how far it is raised and its size."""
    marks, x = [], 40
    for part in parts:
        words, rise, size = (part, 0, 10) if isinstance(part, str) else part
        marks.append(text(x, 100 - rise, words, size))
        x += width(words, size)
    return marks


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (["Limit 10", ("6", 4, 7), " requests"], "Limit 10^6 requests"),
        (["Fee $250", ("1", 4, 7), " a month"], "Fee $250^1 a month"),
        ([f"Fee $250{RAISED_TWO} a month"], "Fee $250^2 a month"),
        (["Rate 10", ("-3", 4, 7)], "Rate 10^-3"),
        (["Limit 10", ("6", 4, 10)], "Limit 10^6"),
        (["2", ("2", 4, 7), ("8", 7, 5)], "2^(2^8)"),
        (["Base 101", ("2", -2, 7)], "Base 101_2"),
        ([("1", 4, 7), "2021 estimate"], "^(1)2021 estimate"),
        (["H", ("2", -2, 7), "O on the 1", ("st", 4, 7)], "H2O on the 1st"),
    ],
)
@pytest.mark.parametrize("backwards", [False, True])
def test_raised_and_lowered_text_does_not_fuse(parts, expected, backwards):
    assert read(in_a_row(*parts)[:: -1 if backwards else 1]) == expected


@pytest.mark.parametrize(
    "strike", [stroke((40, 97), (75, 97)), box(40, 96.5, 35, 0.7, filled=True)], ids=["line", "bar"]
)
def test_struck_text_is_marked(strike):
    assert read([text(40, 100, "30 days90 days"), strike]) == "~~30 days~~90 days"


def test_a_reviewers_strike_is_marked():
    corners = "/QuadPoints [40 700 75 700 40 690 75 690]"
    strike = f"<< /Subtype /StrikeOut {corners} {rect(40, 92, 35, 10)} >>"
    assert read([text(40, 100, "30 days 90 days")], annotations=strike) == "~~30 days~~ 90 days"


def test_underlined_text_is_not_struck():
    assert read([text(40, 100, "30 days"), stroke((40, 101), (75, 101))]) == "30 days"


def test_a_tick_from_a_symbol_font_is_read():
    assert read([text(40, 100, "\uf0fe", font="Wingdings"), text(50, 100, "Tested")]) == "☑ Tested"


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("نوافق على الاتفاق"[::-1], "نوافق على الاتفاق"),
        (f"خ{LAM_ALEF}ل شهر"[::-1], "خلال شهر"),
        ("خ\ufefbل شهر"[::-1], "خلال شهر"),
        ("دولار"[::-1] + " 1,250.50 " + "السعر"[::-1], "السعر 1,250.50 دولار"),
        ("%15 " + "بنسبة"[::-1], "بنسبة 15%"),
        ("(" + "הנחה"[::-1] + " 15%) -30 " + "היתרה"[::-1], "היתרה -30 (15% הנחה)"),
        ("בלבד"[::-1] + " Big Co " + "מחברת"[::-1], "מחברת Big Co בלבד"),
        ("שלום"[::-1] + "Python " + "בשפת"[::-1], "בשפת Python שלום"),
        ("They said " + "שלום עולם"[::-1] + " in 2024", "They said שלום עולם in 2024"),
    ],
)
@pytest.mark.parametrize("drawn", ["at once", "from the left", "from the right"])
def test_right_to_left_text_is_in_reading_order(shown, expected, drawn):
    marks = [text(40, 100, shown)] if drawn == "at once" else in_a_row(*shown)
    assert read(marks[::-1] if drawn == "from the right" else marks) == expected


def test_a_right_to_left_table_begins_on_the_right():
    rows = [["ספק", "מחיר", "ימים"], ["אלון", "120", "10"], ["ברוש", "", "30"]]
    shown = [[cell if cell.isdigit() else cell[::-1] for cell in row[::-1]] for row in rows]
    assert read(table(shown)) == layout.table(rows)


def test_latin_lines_keep_their_order_in_a_file_that_is_bound_on_the_right():
    prose = ["The price is a well-", "known one of 1,200 a", "month"]
    catalog = "/ViewerPreferences << /Direction /R2L >>"
    assert read(lines(40, 100, prose), catalog=catalog).splitlines() == prose


def test_an_emoji_is_in_its_cell():
    emoji = f"/Span << /ActualText <FEFFD83DDFE2> >> BDC {text(220, 116, 'O')} EMC"
    marks = table([["Vendor", "Price", "Status"], ["Alder", "120", ""]])
    assert read([*marks, emoji]).endswith("| Alder | 120 | 🟢 |")
