"""Pages that cannot be read with confidence are named, and given as pictures."""

from io import BytesIO

import pytest
from PIL import Image

from roundtable.extraction.child import extract
from roundtable.extraction.limits import MAX_PICTURE_BYTES, MAX_PICTURE_SIDE, MAX_PICTURES
from roundtable.extraction.pdf import document as reader
from roundtable.extraction.pdf.doubts import Doubt, Omission
from tests.support.files import noise, saved_as
from tests.support.pdfs import (
    PROSE,
    box,
    document,
    lines,
    picture,
    rect,
    shaded,
    spaced,
    stroke,
    table,
    text,
)

WORDS = [text(40, 60, PROSE[:90])]
QUESTION = [text(40, 100, "Backups tested?"), text(165, 100, "Yes"), box(150, 91, 10, 10)]
FIGURES = [["Item", "In", "Out"], ["Rent", "1", "2"], ["Fee", "3", "4"]]
SHARED_FEE = [
    *table([["Item", "Hours", "Fee"], ["Design", "5"], ["Build", "7"], ["Test", "2", "300"]]),
    text(220, 124, "1,200"),
]
SIDE_BY_SIDE = [
    *table([["Quote", "4711"], ["Date", "2027-03-04"], ["Valid", "30 days"]], pitch=24),
    *table([["Net", "1,000"], ["Tax", "190"], ["Gross", "1,190"], ["Paid", "0"]], x=250),
]
BAR = stroke((66.5, 57), (71, 57))

DOUBTFUL = {
    "scan": ([picture()], Doubt.SCAN),
    "scan with a stamp": ([picture(), text(40, 780, "Scanned with an app")], Doubt.SCAN),
    "drawing": ([stroke((40, 40), (300, 500), (500, 90))], Doubt.SCAN),
    "text under a scan": ([*WORDS, picture()], Doubt.RECOGNISED),
    "unseen text": ([picture(), text(40, 60, PROSE[:90], invisible=True)], Doubt.RECOGNISED),
    "nameless font": ([text(40, 60, "\0A\0B\0C", font="Nameless")], Doubt.GARBLED),
    "private codes": ([text(40, 60, "Fee 1\ue0010")], Doubt.GARBLED),
    "cross": ([*QUESTION, stroke((150, 91), (160, 101))], Doubt.TICKS),
    "tick": ([*QUESTION[:2], stroke((151, 96), (154, 100), (160, 91))], Doubt.TICKS),
    "filled box": ([*QUESTION, box(152, 93, 6, 6, filled=True)], Doubt.TICKS),
    "icon in a table": ([*table(FIGURES, ruled=True), picture(180, 107, 10, 10)], Doubt.TICKS),
    "icon in a last row": (
        [*table([*FIGURES, ["Backup"]]), picture(222, 140, 10, 10)],
        Doubt.TICKS,
    ),
    "icons in every row": (
        [*table([FIGURES[0], ["Backup"], ["Export"]]), picture(222, 124, 10, 10)],
        Doubt.TICKS,
    ),
    "wrapped amount": (
        table([FIGURES[0], ["Rent", "1 200", "5"], ["", "500"], FIGURES[2]], pitch=12),
        Doubt.TANGLED,
    ),
    "tables side by side": (SIDE_BY_SIDE, Doubt.TANGLED),
    "figure across columns": (
        [*table(FIGURES, step=40), text(40, 148, "Sum"), text(82, 148, "1,000,000")],
        Doubt.TANGLED,
    ),
    "heading on its side": (
        [
            *table([["Item", "In", ""], *FIGURES[1:]], ruled=True),
            text(230, 104, "Out", turned=True),
        ],
        Doubt.TANGLED,
    ),
    "two columns with one heading": (table([["Item", "Sum", "Sum"], *FIGURES[1:]]), Doubt.TANGLED),
    "a column with no heading": (table([["Item", "", "Out"], *FIGURES[1:]]), Doubt.TANGLED),
    "years outside the borders": (
        [*table([["", "2023", "2024"]], y=82), *table(FIGURES, ruled=True)],
        Doubt.TANGLED,
    ),
    "figure between two rows": (SHARED_FEE, Doubt.TANGLED),
    "corrected figure": (
        [text(40, 60, "Fee 1,200"), shaded(1, box(59, 50, 30, 12, filled=True))],
        Doubt.COVERED,
    ),
    "overprinted figure": ([text(40, 60, "Fee 1,200"), text(60, 61.5, "3,875")], Doubt.COVERED),
    "figure without ink": ([*WORDS, text(40, 90, "Fee 1,200", invisible=True)], Doubt.COVERED),
    "fraction": (
        [text(40, 60, "Add 3"), text(67, 55, "1", 7), text(67, 64, "2", 7), BAR],
        Doubt.FORMULA,
    ),
    "spaced digits": (spaced(40, 60, "2024", 3.5), Doubt.SPACED),
    "range in Arabic": ([text(40, 60, "20-10 " + "السعر"[::-1])], Doubt.DIRECTION),
    "large picture": ([*WORDS, picture(100, 300, 250, 150)], Doubt.PICTURE),
    "bar chart": (
        [*WORDS, *(box(100 + 40 * n, 400 - 30 * n, 20, 30 * n, filled=True) for n in (1, 2, 3))],
        Doubt.PICTURE,
    ),
    "line chart": (
        [*lines(80, 300, ["9", "6", "3"], 40), stroke((100, 380), (200, 300), (300, 350))],
        Doubt.PICTURE,
    ),
    "scale": (
        [*lines(80, 300, ["30", "20", "10", "00"], 50), box(100, 350, 20, 100, filled=True)],
        Doubt.PICTURE,
    ),
}


@pytest.mark.parametrize(("marks", "doubt"), DOUBTFUL.values(), ids=DOUBTFUL)
def test_a_doubtful_page_is_named_and_pictured(marks, doubt):
    extracted = extract("pdf", document(WORDS, marks))
    assert extracted.warnings == [doubt.value.format("page 2")]
    assert f"[Page 2]\n[Warning: {doubt.value.format('this page')}]" in extracted.text
    assert [each.locator for each in extracted.pictures] == ["page 2"]


ORDINARY = {
    "logo": [*WORDS, picture(400, 5, 180, 42)],
    "icon after a note": [
        *table(FIGURES),
        text(40, 200, "Call us on any day"),
        stroke((133, 192), (138, 202), (143, 192)).replace(" S", " f"),
    ],
    "empty box": QUESTION,
    "frame": [*WORDS, box(20, 20, 570, 750)],
    "shaded rows": [
        *(shaded(0.9, box(36, 89 + 32 * n, 270, 16, filled=True)) for n in range(3)),
        *table(FIGURES * 2),
    ],
    "white on black": [box(30, 48, 500, 16, filled=True), shaded(1, *WORDS)],
    "a cover that is clipped away": [
        *WORDS,
        f"q 0 0 9 9 re W n {box(30, 48, 500, 16, filled=True)} Q",
    ],
    "a rule over a sum": [*table(FIGURES), stroke((129, 119), (136, 119))],
    "typed digits": [text(40, 60, "Rate it 1 2 3 4 5")],
    "text drawn twice for bold": [text(40, 60, "Total 5"), text(40.3, 60, "Total 5")],
}


@pytest.mark.parametrize("marks", ORDINARY.values(), ids=ORDINARY)
def test_an_ordinary_page_is_not_doubted(marks):
    extracted = extract("pdf", document(marks))
    assert (extracted.warnings, extracted.pictures) == ([], [])


def test_a_figure_between_two_rows_is_counted_once():
    assert extract("pdf", document(SHARED_FEE)).text.count("1,200") == 1
    assert extract("pdf", document(SIDE_BY_SIDE)).text.count("2027-03-04") == 1


OLD_FEE = text(70, 60, "1,200")
HIDDEN = {
    "white": [shaded(1, OLD_FEE)],
    "black on black": [box(69, 50, 28, 13, filled=True), OLD_FEE],
    "painted over": [OLD_FEE, shaded(1, box(69, 50, 28, 13, filled=True))],
    "under a picture": [OLD_FEE, picture(69, 50, 28, 13)],
    "off the page": [text(700, 60, "1,200")],
}


@pytest.mark.parametrize("marks", HIDDEN.values(), ids=HIDDEN)
@pytest.mark.parametrize("rotate", [0, 90])
def test_text_that_does_not_show_is_left_out(marks, rotate):
    extracted = extract("pdf", document([text(40, 60, "Fee"), *marks], rotate=rotate))
    assert extracted.text == "[Page 1]\nFee"
    assert (extracted.warnings, extracted.pictures) == (
        [Omission.HIDDEN.value.format("page 1")],
        [],
    )


def test_a_replaced_figure_keeps_the_digits_that_it_shares_with_the_old_one():
    cover = shaded(1, box(39, 50, 20, 13, filled=True))
    marks = [*spaced(40, 60, "400", 0), cover, *spaced(40, 60, "950", 0)]
    assert extract("pdf", document(marks)).text == "[Page 1]\n950"


def test_a_small_picture_is_only_named():
    extracted = extract("pdf", document([*WORDS, picture(100, 300, 60, 60)]))
    assert (extracted.warnings, extracted.pictures) == (
        ["Small pictures on page 1 were left out."],
        [],
    )


@pytest.mark.parametrize("template", [picture(), stroke((500, 56), (504, 60), (510, 50))])
def test_what_every_page_repeats_is_pictured_once(template):
    extracted = extract("pdf", document(*[[template, *WORDS]] * 3))
    assert [each.locator for each in extracted.pictures] == ["page 1"]


def test_a_scanned_pdf_is_given_as_pictures_within_their_limits():
    extracted = extract("pdf", saved_as(noise((1200, 1600)), "PDF"))
    (scan,) = extracted.pictures
    assert extracted.warnings == [Doubt.SCAN.value.format("page 1")]
    assert Image.open(BytesIO(scan.data)).size == (scan.width, scan.height)
    assert scan.height == MAX_PICTURE_SIDE
    assert len(scan.data) <= MAX_PICTURE_BYTES


def test_a_scan_of_more_pages_than_can_be_pictured_is_refused(refusal):
    refused = refusal("pdf", document(*[[picture()]] * (MAX_PICTURES + 1)))
    assert "FILE_SCANNED" in refused
    assert "OCR" in refused


def test_the_gravest_doubts_get_the_pictures(monkeypatch):
    monkeypatch.setattr(reader, "MAX_PICTURES", 2)
    pages = [DOUBTFUL[name][0] for name in ("bar chart", "cross", "line chart", "scan")]
    extracted = extract("pdf", document(*pages))
    assert [each.locator for each in extracted.pictures] == ["page 2", "page 4"]
    assert extracted.warnings[-1].endswith("so there is none of pages 1, 3.")


def ink(extracted, x, y):
    """Whether the picture has anything in the 100 by 20 points from this place."""
    image = Image.open(BytesIO(extracted.pictures[0].data)).convert("L")
    scale = image.height / 792
    return image.crop([side * scale for side in (x, y, x + 100, y + 20)]).getextrema()[0] < 128


def test_a_picture_shows_form_values_and_mark_up():
    annotations = (
        f"<< /Subtype /Widget /F 4 /FT /Tx /T (Fee) /V (1,200) {rect(100, 200, 100, 20)} >>"
        f"<< /Subtype /Ink /C [0 0 0] /InkList [[100 490 200 475]] {rect(100, 300, 100, 20)} >>"
        f"<< /Subtype /FreeText /Contents (Agreed: 900) {rect(100, 500, 100, 20)} >>"
    )
    extracted = extract("pdf", document(WORDS, annotations=annotations))
    assert extracted.warnings == [Doubt.MARK_UP.value.format("page 1")]
    assert extracted.text.endswith("[Typed on the page: Agreed: 900]")
    assert [ink(extracted, 100, y) for y in (200, 300, 400)] == [True, True, False]


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
@pytest.mark.parametrize("is_shown_upright", [True, False])
def test_a_picture_has_its_text_upright(rotate, is_shown_upright):
    data = document(DOUBTFUL["cross"][0], rotate=rotate)
    assert ink(
        extract("pdf", data if is_shown_upright else data.replace(b"/Rotate", b"/Unused")), 40, 90
    )
