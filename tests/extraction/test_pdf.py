"""A PDF as a whole: its pages, what lies on top of them, and refusals."""

from io import BytesIO

import pytest
from pypdf import PdfWriter

from roundtable.extraction.child import extract
from roundtable.extraction.limits import MAX_PAGES
from roundtable.extraction.pdf import characters, damage
from roundtable.extraction.reading import Reader
from tests.support.files import locked_pdf, pdf
from tests.support.pdfs import document, rect, report, text


def test_pages_are_marked():
    extracted = extract("pdf", pdf("Café – 5 €\nis a well-\nknown price", "", "End"))
    assert extracted.text == (
        "[Page 1]\nCafé – 5 €\nis a well-\nknown price\n\n[Page 2]\n\n[Page 3]\nEnd"
    )
    assert (extracted.pages, extracted.warnings, extracted.pictures) == (3, [], [])


def test_an_authors_line_does_not_pass_for_a_mark():
    assert extract("pdf", pdf("[Page 7]")).text == "[Page 1]\n\\[Page 7]"


async def test_a_report_is_read_within_the_caps():
    extracted = await Reader().read("report.pdf", report(2))
    assert "| Lot 1-2 | 1,994 | 1,995 | 1,996 | 1,997 | 1,998 |" in extracted.text
    assert (extracted.format, extracted.warnings) == ("pdf", [])


def test_links_are_read_and_comments_are_named():
    annotations = (
        "<< /Subtype /Link /A << /S /URI /URI (https://example.com/a) >> /Rect [0 0 9 9] >>"
        "<< /Subtype /Link /Dest [4 0 R /Fit] /Rect [0 0 9 9] >>"
        "<< /Subtype /Text /Contents (Wrong!) /Rect [0 0 9 9] >>"
    )
    extracted = extract("pdf", pdf("Offer", annotations=annotations))
    assert extracted.text == "[Page 1]\nOffer\n[Link: https://example.com/a]"
    assert extracted.warnings == ["The comments and mark-up on page 1 were left out."]


def button(state, on="Yes"):
    return f"/FT /Btn /V /{state} /AS /{state} /AP << /N << /{on} 5 0 R /Off 5 0 R >> >>"


FIELDS = {
    "by its name": ("/FT /Tx /T (Fee) /V (1,200)", None, "Fee: 1,200"),
    "by its description": ("/FT /Tx /T (f1) /TU (Fee) /V (5)", None, "Fee: 5"),
    "label before": ("/FT /Tx /T (f1) /V (5)", (170, 100), 'Fee (named "f1"): 5'),
    "label above": ("/FT /Tx /T (fee) /V (5)", (200, 86), "Fee: 5"),
    "ticked": (f"{button('Yes')} /T (fee)", (216, 100), "Fee: ticked"),
    "not ticked": (f"{button('Off')} /T (fee)", (216, 100), "Fee: not ticked"),
    "radio": (f"{button('0', '0')} /Ff 32768 /T (Plan)", (216, 100), 'Fee (named "Plan"): ticked'),
    "choice": (
        "/FT /Ch /Ff 131072 /T (Term) /Opt [[(1) (One year)] [(2) (Two years)]] /V (2)",
        None,
        "Term: Two years",
    ),
    "several choices": (
        "/FT /Ch /Ff 2097152 /T (Sites) /Opt [(Bath) (Hove) (Rye)] /V [(Bath) (Rye)]",
        None,
        "Sites: Bath; Rye",
    ),
}


@pytest.mark.parametrize(("field", "label_at", "expected"), FIELDS.values(), ids=FIELDS)
def test_form_values_are_read_by_their_label(field, label_at, expected):
    marks = [text(*(label_at or (40, 40)), "Fee:")]
    widget = f"<< /Subtype /Widget {field} {rect(200, 90, 12, 12)} >>"
    extracted = extract("pdf", document(marks, annotations=widget))
    assert extracted.text == f"[Page 1]\nFee:\n[Form field {expected}]"
    assert extracted.warnings == []


def test_a_hidden_field_is_not_read():
    widget = f"<< /Subtype /Widget /F 2 /FT /Tx /T (Fee) /V (5) {rect(200, 90, 50, 12)} >>"
    assert "Fee" not in extract("pdf", document([text(40, 40, "Form")], annotations=widget)).text


def test_only_a_password_to_open_stops_the_reading(refusal):
    assert "FILE_ENCRYPTED" in refusal("pdf", locked_pdf("Secret", password="open"))
    extracted = extract("pdf", locked_pdf("Secret", password=""))
    assert (extracted.text, extracted.warnings) == ("[Page 1]\nSecret", [])


def test_a_blank_pdf_is_empty(refusal):
    assert "FILE_EMPTY" in refusal("pdf", pdf("", ""))


def test_the_page_limit_is_exact(refusal):
    assert extract("pdf", pdf(*["Text"] * MAX_PAGES)).pages == MAX_PAGES
    assert "FILE_TOO_MANY_PAGES: This file has 501" in refusal("pdf", pdf(*["Text"] * 501))


def test_a_page_of_too_many_characters_is_refused(refusal, monkeypatch):
    monkeypatch.setattr(characters, "MAX_PAGE_CHARACTERS", 3)
    assert "FILE_TOO_COMPLEX" in refusal("pdf", pdf("Four"))


def test_damage_is_refused_or_named(refusal):
    whole = pdf("One", "Two")
    assert "FILE_CORRUPT" in refusal("pdf", whole[: len(whole) // 2])
    assert "repaired" in extract("pdf", whole.replace(b"startxref", b"")).warnings[0]
    assert "Two" in extract("pdf", b"A mail header\n" + whole).text


def zeroed(data, offset):
    """With 20 bytes lost, this far from the keyword that opens its last stream."""
    start = data.rindex(b"\nstream\n") + offset
    return data[:start] + bytes(20) + data[start + 20 :]


@pytest.mark.parametrize("offset", [-10, 8, 400], ids=["keyword", "start", "middle"])
def test_a_damaged_stream_is_named(offset):
    assert "damaged" in extract("pdf", zeroed(report(2), offset)).warnings[0]


def test_a_locked_pdf_is_checked_for_damage_too():
    writer = PdfWriter(clone_from=BytesIO(report(2)))
    writer.encrypt("", owner_password="owner", algorithm="AES-128")
    writer.write(saved := BytesIO())
    assert extract("pdf", saved.getvalue()).warnings == []
    assert "damaged" in extract("pdf", zeroed(saved.getvalue(), 400)).warnings[0]


def test_a_pdf_that_damage_left_blank_is_corrupt(refusal):
    assert "FILE_CORRUPT" in refusal("pdf", zeroed(report(), 8))


def test_streams_that_unpack_too_far_are_refused(refusal, monkeypatch):
    monkeypatch.setattr(damage, "MAX_INFLATED_BYTES", 1000)
    assert "FILE_TOO_COMPLEX" in refusal("pdf", report())
