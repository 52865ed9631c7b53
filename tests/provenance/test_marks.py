import pytest

from roundtable.provenance.marks import mark, numbers_of, part
from roundtable.provenance.pieces import MAX_LINE_CHARS
from roundtable.provenance.source_text import cut_file

BUDGET = """[Row 1] Budget
[Row 2] In euros

| Row | Item | Q1 |
| --- | --- | --- |
| 7 | Rent | 12 |"""


def located(text, file_format):
    return [
        (each.locator, each.text) for each in cut_file("a.bin", text, file_format) if each.number
    ]


def test_a_sheets_rows_are_located_by_sheet_and_row():
    text = part("Sheet", 2, BUDGET, name="Plan\n2027")

    assert located(text, "xlsx") == [
        ("sheet 2 (Plan 2027), row 1", "[Row 1] Budget"),
        ("sheet 2 (Plan 2027), row 2", "[Row 2] In euros"),
        ("sheet 2 (Plan 2027), row 7", "| 7 | Rent | 12 |"),
    ]
    assert cut_file("a", text, "xlsx")[-1].cells() == [("Row", "7"), ("Item", "Rent"), ("Q1", "12")]


def test_a_very_long_row_keeps_its_place_and_leaves_the_next_its_header():
    rows = f"{BUDGET}\n| 8 | {'word ' * MAX_LINE_CHARS}| 1 |\n| 9 | Fees | 3 |"

    *_, end_of_long, last = cut_file("a", part("Sheet", 1, rows), "ods")

    assert (end_of_long.locator, last.locator) == ("sheet 1, row 8", "sheet 1, row 9")
    assert last.cells()[1] == ("Item", "Fees")


def test_an_attachments_parts_are_located_within_it():
    parts = [
        "See these.",
        mark("Attachment", 1, "offer.pdf"),
        part("Page", 1, "| 5 | Fees |"),
        part("Attachment", 2, "Notes.", name="a.txt"),
        part("Attachment", 3, "# Terms\n\nNet 30.", name="a.docx"),
        part("Attachment", 4, "Item;Cost\nRent;5", name="a.CSV", warnings=["A guess."]),
    ]

    assert [place for place, _ in located("\n\n".join(parts), "eml")] == [
        "line 1",
        "attachment 1 (offer.pdf), page 1",
        "attachment 2 (a.txt)",
        "attachment 3 (a.docx), Terms",
        "attachment 4 (a.CSV)",
        "attachment 4 (a.CSV), row 2",
    ]
    row = cut_file("a", "\n\n".join(parts), "msg")[-1]
    assert (row.number, row.warning, row.cells()[1]) == (6, "A guess.", ("Cost", "5"))


@pytest.mark.parametrize("forged", ["[Slide 2]", "[Sheet 1: A]", "[Warning: Wrong.]", "```"])
def test_an_author_cannot_move_a_passage_to_another_part(forged):
    text = part("Slide", 1, f"{forged}\nOne.\r{forged}") + "\n" + part("Slide", 2, "Two.")

    pieces = [each for each in cut_file("a", text, "pptx") if each.number]

    assert [(each.locator, each.warning) for each in pieces] == [("slide 1", ""), ("slide 2", "")]


def test_a_format_without_parts_has_no_marks():
    assert located("[Page 1]\n\n# Terms\n\nNet 30.", "html")[1] == ("Terms", "Net 30.")


def test_a_warning_can_be_cited_and_goes_with_its_pages_passages():
    text = part("Page", 1, "Yes No", warnings=["Ticks."]) + "\n\n" + part("Page", 2, "Fine.")

    assert [(p.text, p.warning) for p in cut_file("a", text, "pdf") if p.number] == [
        ("[Warning: Ticks.]", ""),
        ("Yes No", "Ticks."),
        ("Fine.", ""),
    ]


@pytest.mark.parametrize(
    ("locator", "public"),
    [
        ("slide 4", "slide 4"),
        ("sheet 2 (Layoffs (draft), row 1), row 7", "sheet 2, row 7"),
        ("sheet 2 (Layoffs)", "sheet 2"),
        ("attachment 1 (Heron.xlsx), sheet 2 (Pay), row 7", "attachment 1, sheet 2, row 7"),
        ("attachment 1 (Heron.pdf), page 3", "attachment 1, page 3"),
        ("attachment 1 (a.docx), Project Heron", "attachment 1"),
        ("Project Heron", ""),
        ("page 3 of the Heron plan", ""),
    ],
)
def test_a_locators_numbers_hold_none_of_the_documents_words(locator, public):
    assert numbers_of(locator) == public
