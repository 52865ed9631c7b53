import pytest

from roundtable.extraction.child import extract
from roundtable.extraction.limits import MAX_XML_BYTES, MAX_XML_TAGS
from tests.support.files import archive, docx, old_office, paragraph, run, zip_bomb

PICTURE = '<w:r><w:drawing><a:blip r:embed="x"/></w:drawing></w:r>'


def blocks(*content, **parts):
    return extract("docx", docx(*content, **parts)).text.split("\n\n")


def item(text, list_id, level=0):
    numbering = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list_id}"/></w:numPr>'
    return paragraph(text, properties=numbering)


def scheme(list_id, *levels):
    definitions = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{form}"/>'
        f'<w:lvlText w:val="{pattern}"/></w:lvl>'
        for depth, (form, pattern) in enumerate(levels)
    )
    return (
        f'<w:abstractNum w:abstractNumId="{list_id}">{definitions}</w:abstractNum>'
        f'<w:num w:numId="{list_id}"><w:abstractNumId w:val="{list_id}"/></w:num>'
    )


def cell(content, properties=""):
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{content}</w:tc>"


def test_the_parts_come_in_reading_order():
    assert blocks(
        paragraph("Body", '<w:r><w:endnoteReference w:id="2"/></w:r>'),
        paragraph("More", '<w:r><w:footnoteReference w:id="2"/></w:r>'),
        footer=paragraph("Bottom"),
        header=paragraph("Top"),
        footnotes=f'<w:footnote w:id="2">{paragraph("Foot")}</w:footnote>',
        endnotes=f'<w:endnote w:id="2">{paragraph("End")}</w:endnote>',
    ) == [
        "[Header]\nTop\n[End of header]",
        "Body[^1]",
        "More[^2]",
        "[^1]: End",
        "[^2]: Foot",
        "[Footer]\nBottom\n[End of footer]",
    ]


def test_clauses_keep_their_numbers():
    numbering = (
        scheme(1, ("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)"))
        + scheme(2, ("bullet", "\uf0b7"))
        + scheme(3, ("upperRoman", "%1."))
        + '<w:num w:numId="4"><w:abstractNumId w:val="3"/>'
        '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride></w:num>'
    )
    styles = (
        '<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/>'
        '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
    )
    heading = paragraph("Terms", properties='<w:pStyle w:val="berschrift1"/>')
    assert blocks(
        *(heading, item("A", 1, 1), item("B", 1, 2), item("C", 2), item("D", 1, 2)),
        *(heading, item("E", 1, 1), item("F", 3), item("G", 4), item("H", 4)),
        numbering=numbering,
        styles=styles,
    ) == [
        *("# 1. Terms", "  1.1 A", "    (a) B", "- C", "    (b) D"),
        *("# 2. Terms", "  2.1 E", "I. F", "IX. G", "X. H"),
    ]


def test_a_table_keeps_its_columns():
    wide = cell(paragraph("Wide"), '<w:gridSpan w:val="2"/>')
    rows = [
        wide + cell(paragraph("a|b")),
        cell(paragraph("1") + paragraph("2")) + cell(paragraph()) + cell(paragraph("3")),
        "<w:trPr><w:del/></w:trPr>" + cell(paragraph("Gone")),
    ]
    table = "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in rows) + "</w:tbl>"
    assert blocks(table) == ["| Wide |  | a\\|b |\n| --- | --- | --- |\n| 1<br>2 |  | 3 |"]


def test_links_keep_their_addresses():
    field = (
        '<w:r><w:fldChar w:fldCharType="begin"/><w:instrText> HYPERLINK "https://example.com/b"'
        '</w:instrText><w:fldChar w:fldCharType="separate"/><w:t>that</w:t>'
        '<w:fldChar w:fldCharType="end"/></w:r>'
    )
    link = f'<w:hyperlink r:id="link">{run("this")}</w:hyperlink>'
    assert blocks(paragraph(link, " or ", field), link="https://example.com/A") == [
        "this <https://example.com/A> or that <https://example.com/b>"
    ]


def test_a_text_box_is_read_once_after_its_paragraph():
    box = f"<w:txbxContent>{paragraph('Boxed')}</w:txbxContent>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    anchor = f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>"
    control = f"<w:sdt><w:sdtContent>{paragraph('Next')}</w:sdtContent></w:sdt>"
    assert blocks(paragraph("One ", anchor, "line"), control) == ["One line", "Boxed", "Next"]


@pytest.mark.parametrize(
    ("piece", "text", "warning"),
    [
        (f"<w:ins>{run('0')}</w:ins><w:del>{run('5')}</w:del>", "100", "Tracked changes"),
        (run("0", "<w:vanish/>"), "10", "Hidden text"),
        (PICTURE, "10", "pictures"),
        ('<w:r><w:commentReference w:id="1"/></w:r>', "10", "comments"),
        ('<w:r><w:sym w:font="Webdings" w:char="F021"/></w:r>', "10\ufffd", "symbol"),
        ("<m:oMath><m:sup><m:r><m:t>x</m:t></m:r></m:sup></m:oMath>", "10^(x)", "Equations"),
        (run("6", '<w:vertAlign w:val="superscript"/>'), "10^6", None),
        (run("0", "<w:strike/>"), "10~~0~~", None),
        (run("0", '<w:vanish w:val="0"/>'), "100", None),
    ],
)
def test_what_is_changed_or_left_out_is_named(piece, text, warning):
    extracted = extract("docx", docx(paragraph("10", piece)))
    assert extracted.text == text
    assert [warning in each for each in extracted.warnings] == ([True] if warning else [])


def test_pages_come_from_the_metadata():
    assert extract("docx", docx("Text", pages=500)).pages == 500
    assert extract("docx", docx("Text")).pages is None


ENTITY = '<!DOCTYPE d [<!ENTITY a "b">]><document><body><p><t>&a;</t></p></body></document>'
REFUSED = {
    "long": (docx("Text", pages=501), "FILE_TOO_MANY_PAGES"),
    "blank": (docx(paragraph()), "FILE_EMPTY"),
    "pictures": (docx(paragraph(PICTURE)), "FILE_SCANNED"),
    "password": (old_office("EncryptedPackage"), "FILE_ENCRYPTED"),
    "cut": (docx("Text")[:-40], "FILE_CORRUPT"),
    "bad XML": (docx("<w:p>"), "FILE_CORRUPT"),
    "entities": (archive({"word/document.xml": ENTITY}), "FILE_CORRUPT"),
    "understated": (zip_bomb(3), "FILE_CORRUPT"),
    "bomb": (zip_bomb(), "FILE_UNPACKS_TOO_LARGE"),
    "XML bomb": (zip_bomb(MAX_XML_BYTES + 1), "FILE_UNPACKS_TOO_LARGE"),
    "tag bomb": (docx("<p/>" * MAX_XML_TAGS), "FILE_UNPACKS_TOO_LARGE"),
    "deep": (docx("<w:sdt>" * 2000 + "</w:sdt>" * 2000), "FILE_TOO_COMPLEX"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refusals(refusal, case):
    data, code = REFUSED[case]
    assert refusal("docx", data).startswith(code)
