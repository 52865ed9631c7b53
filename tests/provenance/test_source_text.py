import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roundtable.provenance.prose import MAX_PROSE_CHARS
from roundtable.provenance.source_text import cut_file, cut_page


def passages(name, text):
    return [(p.number, p.locator, p.text) for p in cut_file(name, text) if p.number]


def test_a_document_is_cut_by_paragraph_and_item_and_located_by_heading():
    text = "Draft\n\n# Terms\n1. Term. 36 months.\n2. Fees rise\n   by 7%.\n\n**Data**\n\nIn Ohio."

    assert passages("offer.md", text) == [
        (1, "line 1", "Draft"),
        (2, "Terms", "1. Term. 36 months."),
        (3, "Terms", "2. Fees rise\n   by 7%."),
        (4, "Data", "In Ohio."),
    ]


def test_a_pdf_is_located_by_page_though_an_earlier_release_read_it():
    text = "[Page 1]\nOne.\n\n[Page 2]\nTwo."

    assert [each[1] for each in passages("scan", text)] == ["page 1", "page 2"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("opening", "by"), [("", ","), ("", "\t"), ("", ";"), ("sep=;\n", ";")])
def test_a_row_has_its_header_and_the_number_that_a_spreadsheet_shows(line_end, opening, by):
    text = opening + 'item,cost\nFee,120\n\n"Two\nlines",5\nLast,7\n'.replace(",", by)

    header, *rows = cut_file("Costs.CSV", text.replace("\n", line_end))

    assert header.number is None
    assert [(row.locator, row.cells()) for row in rows] == [
        ("row 2", [("item", "Fee"), ("cost", "120")]),
        ("row 4", [("item", "Two\nlines"), ("cost", "5")]),
        ("row 5", [("item", "Last"), ("cost", "7")]),
    ]


def test_a_row_of_a_markdown_table_has_its_header():
    *_, row, after = cut_page("## Prices\n| Plan | Price |\n|---|--:|\n| Team | $49 |\nAsk us.")

    assert (row.locator, row.cells()) == ("Prices", [("Plan", "Team"), ("Price", "$49")])
    assert (after.number, after.cells()) == (2, [])


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        (
            "Bank export\nDate;Amount\n01.02.2025;1200,50",
            [("Date", "01.02.2025"), ("Amount", "1200,50")],
        ),
        ("Budget,,\nItem,2026,2027\nRent,5,6", [("Item", "Rent"), ("2026", "5"), ("2027", "6")]),
        ("Name;Preis, netto, EUR\nA;1,50", [("Name", "A"), ("Preis, netto, EUR", "1,50")]),
        ("Rent,1200\nFood,300", []),
        ('a\tb\n"5 inch\t1\nlast\t2', []),
    ],
)
def test_tables_as_people_save_them(text, cells):
    *_, last = pieces = cut_file("a.csv", text)

    assert (last.text, last.cells()) == (text.rpartition("\n")[2], cells)
    assert sum(piece.number is None for piece in pieces) == bool(cells)


def test_a_list_item_keeps_its_lead_in_and_a_bold_statement_can_be_cited():
    text = "It does not cover:\n\n- invoicing\n- exports\n\n**Total due: $48,000**\n\n- Pay."

    assert [(piece.number, piece.header) for piece in cut_page(text)] == [
        *((1, ""), (2, "It does not cover:"), (3, "It does not cover:"), (4, ""), (5, ""))
    ]


def test_in_code_the_number_is_the_line():
    assert passages("app.py", "# Start\n\n    go()") == [
        (1, "line 1", "# Start"),
        (3, "line 3", "    go()"),
    ]


def test_a_long_log_gets_few_ids_and_keeps_its_lines_as_locators():
    cut = passages("app.log", "".join(f"event {n}\n" for n in range(1, 10_001)))

    assert len(cut) < 200
    assert all(text.startswith(f"event {locator.split()[1]}\n") for _, locator, text in cut)


@pytest.mark.parametrize("unit", ["A sentence ends here. ", "no end ", "字"])
def test_no_passage_of_prose_is_longer_than_the_limit(unit):
    texts = [text for *_, text in passages("a.txt", unit * 3_000)]

    assert max(map(len, texts)) <= MAX_PROSE_CHARS
    assert "".join(texts).replace(" ", "") == unit.replace(" ", "") * 3_000


FRAGMENTS = [
    *("word", "Word. ", "长" * 400, ",", '"', "|", "**", " ", "\n", "\n\n", "\r", "\x0c"),
    *("\n# ", "\n- ", "\n|-|-|\n", "\n```\n", "[Page 1]\n", "\n[Page 2]\n"),
]


@given(
    st.sampled_from(["a.md", "a.csv", "a.py"]),
    st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join),
)
def test_no_word_is_lost_and_every_text_can_be_cited(name, text):
    pieces = cut_file(name, text)
    numbers = [piece.number for piece in pieces if piece.number]

    assert re.findall(r"\w", "".join(piece.text for piece in pieces)) == re.findall(r"\w", text)
    assert numbers == sorted({*numbers})
    assert numbers or not re.search(r"\w", text)
    assert all(piece.cells() for piece in pieces if piece.header and piece.delimiter)


@pytest.mark.parametrize(
    "text",
    [
        'item, note\nFee, "net, 30"\n',
        'item,note,\nFee,"net, 30",\n',
        'item ,note\n   \nFee ,"net, 30"\n',
    ],
    ids=["spaces after commas", "a comma at each end", "a line of spaces"],
)
def test_stray_spaces_and_separators_change_no_cell(text):
    rows = [piece.cells() for piece in cut_file("a.csv", text) if piece.number]

    assert rows == [[("item", "Fee"), ("note", "net, 30")]]
