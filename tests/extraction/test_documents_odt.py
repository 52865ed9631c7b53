import pytest

from roundtable.extraction.child import extract
from roundtable.extraction.docx import omissions
from tests.support.documents import odt

STYLES = (
    '<style:style style:name="Up" style:family="text">'
    '<style:text-properties style:text-position="super 58%"/></style:style>'
    '<style:style style:name="Power" style:family="text" style:parent-style-name="Up"/>'
    '<style:style style:name="Flat" style:family="text">'
    '<style:text-properties style:text-position="0% 100%"/></style:style>'
    '<text:list-style style:name="Clauses">'
    '<text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."/>'
    '<text:list-level-style-number text:level="2" style:num-format="a" text:display-levels="2"/>'
    "</text:list-style>"
    '<text:outline-style><text:outline-level-style text:level="1" style:num-format="I" '
    'style:num-prefix="Part "/></text:outline-style>'
)
PARTS = {
    "Formula/content.xml": '<math xmlns="http://www.w3.org/1998/Math/MathML">'
    "<mfrac><mn>1</mn><mn>2</mn></mfrac></math>",
    "Chart/content.xml": "<document-content/>",
}


def blocks(*content, **parts):
    return extract("odt", odt(*content, styles=STYLES, **parts)).text.split("\n\n")


def span(style, text):
    return f'<text:span text:style-name="{style}">{text}</text:span>'


def embedded(name):
    return f'<draw:frame><draw:object xlink:href="./{name}"/><draw:image/></draw:frame>'


def clauses(*items, attributes=""):
    return f'<text:list text:style-name="Clauses" {attributes}>{"".join(items)}</text:list>'


def item(text, attributes=""):
    content = text if text.startswith("<") else f"<text:p>{text}</text:p>"
    return f"<text:list-item {attributes}>{content}</text:list-item>"


@pytest.mark.parametrize(
    ("piece", "text", "warnings"),
    [
        (span("Power", "6" + span("Flat", " m")), "10^6 m", []),
        (
            '<text:hidden-text text:is-hidden="true">7</text:hidden-text>0',
            "100",
            [omissions.HIDDEN],
        ),
        ("<office:annotation><text:p>7</text:p></office:annotation>0", "100", [omissions.COMMENTS]),
        (
            "<draw:frame><draw:image/><svg:desc>7</svg:desc></draw:frame>",
            "10",
            [omissions.PICTURES],
        ),
        ("<draw:rect><text:p>7</text:p></draw:rect>0", "100\n\n7", []),
        (embedded("Formula"), r"10$\frac{1}{2}$", [omissions.EQUATIONS]),
        (embedded("Chart"), "10", [omissions.EMBEDDED]),
        ("\uf021", "10\ufffd", [omissions.SYMBOLS]),
    ],
)
def test_text_is_read_as_it_is_shown(piece, text, warnings):
    extracted = extract("odt", odt(f"10{piece}", styles=STYLES, parts=PARTS))
    assert (extracted.text, extracted.warnings) == (text, warnings)


def test_lists_and_headings_count_on_and_start_again():
    heading = '<text:h text:outline-level="1">Terms</text:h>'
    assert blocks(
        heading,
        clauses(item("A"), item(""), item("B"), attributes='xml:id="first"'),
        clauses(item("C"), item("D", 'text:start-value="9"')),
        clauses(item(clauses(item("E"))), item("F"), attributes='text:continue-list="first"'),
        heading,
    ) == ["# Part I Terms", "1. A", "3. B", "1. C", "9. D", "  3.a E", "4. F", "# Part II Terms"]


def test_a_hidden_section_is_left_out_and_a_frame_on_the_page_is_not():
    hidden = '<text:section text:display="none"><text:p>Old</text:p></text:section>'
    frame = "<draw:frame><draw:text-box><text:p>Boxed</text:p></draw:text-box></draw:frame>"
    assert blocks(frame, hidden, "New") == ["Boxed", "New"]


def test_only_the_headers_of_pages_in_use_are_read():
    pages = "".join(
        f'<style:master-page style:name="{name}"><style:header><text:p>{name}</text:p>'
        "</style:header></style:master-page>"
        for name in ("Envelope", "Standard")
    )
    assert blocks("Body", pages=pages) == ["[Header]\nStandard\n[End of header]", "Body"]


@pytest.mark.parametrize("extent", ["columns-repeated", "columns-spanned", "rows-spanned"])
def test_a_table_that_claims_a_huge_extent_is_refused(refusal, extent):
    cell = (
        f'<table:table-cell table:number-{extent}="9999999"><text:p>1</text:p></table:table-cell>'
    )
    data = odt(f"<table:table><table:table-row>{cell}</table:table-row></table:table>")
    assert refusal("odt", data).startswith("FILE_UNPACKS_TOO_LARGE")
