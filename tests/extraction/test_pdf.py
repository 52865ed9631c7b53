import pytest

from roundtable.extraction.child import extract
from roundtable.extraction.limits import MAX_PAGES
from tests.support.files import PICTURE, SCAN, locked_pdf, pdf


def test_pages_are_marked():
    extracted = extract("pdf", pdf("Café – 5 €\nis a well-\nknown price", "", "End"))
    assert extracted.text == (
        "[Page 1]\nCafé – 5 €\nis a well-\nknown price\n\n[Page 2]\n\n[Page 3]\nEnd"
    )
    assert (extracted.pages, extracted.warnings) == (3, [])


@pytest.mark.parametrize("page", [SCAN, f"{SCAN}\nScanned with an app", ""])
def test_a_pdf_without_a_text_layer_is_scanned(refusal, page):
    assert "FILE_SCANNED" in refusal("pdf", pdf(page, page))


def test_pages_with_more_than_text_are_named():
    extracted = extract("pdf", pdf("One", SCAN, SCAN, f"Four\n{PICTURE}", f"{SCAN}\n5"))
    assert extracted.warnings == [
        "There is no text layer on pages 2–3, 5, so what is scanned or drawn there was left out.",
        "The pictures on page 4 were left out.",
    ]


def test_a_scan_with_recognised_text_is_read():
    words = "These words were recognised, and lie under the picture."
    assert words in extract("pdf", pdf(f"{words}\n{SCAN}")).text


def test_form_values_and_links_are_read_and_comments_are_named():
    annotations = (
        "<< /Subtype /Widget /FT /Tx /T (Name) /V (Ada) /Rect [0 0 90 20] >>"
        "<< /Subtype /Link /A << /S /URI /URI (https://example.com/a) >> /Rect [0 0 9 9] >>"
        "<< /Subtype /Link /Dest [4 0 R /Fit] /Rect [0 0 9 9] >>"
        "<< /Subtype /Text /Contents (Wrong!) /Rect [0 0 9 9] >>"
    )
    form = pdf("Form", annotations=annotations, catalog="/AcroForm << /Fields [] >>")
    extracted = extract("pdf", form)
    assert extracted.text == "[Page 1]\nForm\n[Form field Name: Ada]\n[Link: https://example.com/a]"
    assert extracted.warnings == ["The comments and mark-up on page 1 were left out."]


def test_only_a_password_to_open_stops_the_reading(refusal):
    assert "FILE_ENCRYPTED" in refusal("pdf", locked_pdf("Secret", password="open"))
    assert "Secret" in extract("pdf", locked_pdf("Secret", password="")).text


def test_the_page_limit_is_exact(refusal):
    assert extract("pdf", pdf(*["Text"] * MAX_PAGES)).pages == MAX_PAGES
    assert "FILE_TOO_MANY_PAGES: This file has 501" in refusal("pdf", pdf(*["Text"] * 501))


def test_damage_is_refused_or_named(refusal):
    whole = pdf("One", "Two")
    assert "FILE_CORRUPT" in refusal("pdf", whole[: len(whole) // 2])
    assert "repaired" in extract("pdf", whole.replace(b"startxref", b"")).warnings[0]
    assert "Two" in extract("pdf", b"A mail header\n" + whole).text
