import pytest

from roundtable.extraction.child import extract
from roundtable.extraction.docx.omissions import UNSEEN
from roundtable.extraction.limits import MAX_XML_BYTES, MAX_XML_TAGS
from tests.support.files import archive, docx, paragraph, run, zip_bomb

PICTURE = '<w:r><w:drawing><a:blip r:embed="x"/></w:drawing></w:r>'
RAISED = '<w:vertAlign w:val="superscript"/>'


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


def style(name, look="", kind="character", based_on="", default=0):
    return (
        f'<w:style w:type="{kind}" w:styleId="{name}" w:default="{default}">'
        f'<w:name w:val="{name}"/><w:basedOn w:val="{based_on}"/><w:rPr>{look}</w:rPr></w:style>'
    )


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
        cell(paragraph("1") + paragraph("2")) + cell(paragraph("x")) + cell(paragraph("3")),
        "<w:trPr><w:del/></w:trPr>" + cell(paragraph("Gone")),
    ]
    table = "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in rows) + "</w:tbl>"
    assert blocks(table) == ["| Wide | Wide | a\\|b |\n| --- | --- | --- |\n| 1<br>2 | x | 3 |"]


def table(*rows, properties=""):
    """Each cell is its text, or XML if it opens with `<`."""
    written = (
        "".join(each if each.startswith("<") else cell(paragraph(each)) for each in row)
        for row in rows
    )
    content = "".join(f"<w:tr>{row}</w:tr>" for row in written)
    return f"<w:tbl><w:tblPr>{properties}</w:tblPr>{content}</w:tbl>"


def test_a_row_gets_the_labels_of_merged_cells_and_a_title_stays_above():
    def wide(text, columns):
        return cell(paragraph(text), f'<w:gridSpan w:val="{columns}"/>')

    def tall(text):
        return cell(paragraph(text), '<w:vMerge w:val="restart"/>')

    more = cell(paragraph(), "<w:vMerge/>")
    rows = [wide("Sales", 3)], [tall("Region"), wide("2026", 2)], [more, "Q1", "Q2"]
    title, grid = blocks(table(*rows, [tall("North"), "30", tall("5")], [more, "40", more]))
    assert title == "Sales"
    assert grid.splitlines() == [
        *("| Region | 2026 / Q1 | 2026 / Q2 |", "| --- | --- | --- |"),
        *("| North | 30 | 5 |", "| North | 40 | (merged with above) |"),
    ]


@pytest.mark.parametrize(
    ("first", "second", "is_header"),
    [
        (["Birch", "95", "30"], ["Cedar", "140", "5"], False),
        (["Fee", "$2000", "net"], ["Tax", "$400", "net"], False),
        (["From:", "Ada", "Leeds"], ["To:", "Bo", "York"], False),
        (["Landlord", "Acme"], ["Tenant", "Birch"], False),
        (["Item", "Cost"], ["Tea", "€4"], True),
        (["Assets", "2025", "31.12.2026"], ["Cash", "4", "5"], True),
        (["", "12 months", "24 months"], ["Rate", "4%", "5%"], True),
        (["<w:trPr><w:tblHeader/></w:trPr>", "Seats", "10", "50"], ["Price", "4", "5"], True),
    ],
)
def test_a_first_row_of_data_is_not_taken_for_the_header(first, second, is_header):
    header, _, *rows = blocks(table(first, second))[0].splitlines()
    assert (bool(header.strip("| ")), len(rows)) == ((True, 1) if is_header else (False, 2))


def test_a_table_of_one_row_or_column_has_no_header():
    assert blocks(table(["Total", "30"]), table(["Pay"], ["5"])) == ["| Total | 30 |", "Pay", "5"]


@pytest.mark.parametrize(
    ("look", "text"), [("<w:strike/>", "~~6~~ 10"), ("<w:vanish/>", "10"), (RAISED, "^6 10")]
)
def test_a_tables_style_gives_its_text_a_look(look, text):
    undone = '<w:strike w:val="0"/><w:vanish w:val="0"/><w:vertAlign w:val="baseline"/>'
    content = cell(paragraph("6", run(" 10", undone)))
    styled_table = table([content], properties='<w:tblStyle w:val="T"/>')
    assert blocks(styled_table, "7", styles=style("T", look, kind="table")) == [text, "7"]


def test_a_look_for_only_some_rows_is_warned_of():
    styles = (
        '<w:style w:type="table" w:styleId="T"><w:tblStylePr w:type="lastRow">'
        "<w:rPr><w:strike/></w:rPr></w:tblStylePr></w:style>"
    )
    data = docx(table(["5"], properties='<w:tblStyle w:val="T"/>'), styles=styles)
    [warning] = extract("docx", data).warnings
    assert warning.startswith("A table's style")


def test_white_text_is_warned_of_unless_it_is_shaded():
    white, dark = run("5", '<w:color w:val="FFFFFF"/>'), '<w:shd w:val="clear" w:fill="003366"/>'
    assert extract("docx", docx(paragraph(white))).warnings == [UNSEEN]
    shaded = paragraph(white, properties=dark), table([cell(paragraph(white), dark)])
    assert extract("docx", docx(*shaded)).warnings == []


@pytest.mark.parametrize(("switch", "is_read"), [("", False), ("<w:titlePg/>", True)])
def test_a_first_pages_header_is_read_only_if_it_is_switched_on(switch, is_read):
    section = f'<w:sectPr><w:headerReference w:type="first" r:id="header"/>{switch}</w:sectPr>'
    assert ("Draft" in blocks("Text", section, header=paragraph("Draft"))[0]) == is_read


def test_a_level_that_was_skipped_counts_as_begun():
    numbering = scheme(1, ("decimal", "%1."), ("lowerLetter", "(%2)"))
    assert blocks(item("A", 1, 1), item("B", 1), numbering=numbering) == ["  (a) A", "2. B"]


def test_a_level_may_count_on_through_the_one_above():
    numbering = scheme(1, ("upperRoman", "%1"), ("decimal", "%2.")).replace(
        '<w:lvl w:ilvl="1">', '<w:lvl w:ilvl="1"><w:lvlRestart w:val="0"/>'
    )
    items = [item("A", 1, level) for level in (0, 1, 0, 1)]
    assert blocks(*items, numbering=numbering) == ["I A", "  1. A", "II A", "  2. A"]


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


STYLES = (
    style("Up", RAISED)
    + style("Power", based_on="Up")
    + style("Void", "<w:strike/>")
    + style("StillVoid", "<w:strike/>", based_on="Void")
    + style("Restored", '<w:strike w:val="0"/>', based_on="Void")
    + style("Secret", "<w:vanish/>")
    + style("Loop", based_on="Loop")
    + style("Old", "<w:strike/>", kind="paragraph")
)


def styled(text, name, look=""):
    return run(text, f'<w:rStyle w:val="{name}"/>{look}')


@pytest.mark.parametrize(
    ("pieces", "text"),
    [
        ([run("-", RAISED), run("3", f"{RAISED}<w:b/>")], "10^-3"),
        ([run("1", RAISED), styled("6", "Power")], "10^16"),
        ([run("n", RAISED)], "10^n"),
        ([run("2", RAISED), "5"], "10^(2)5"),
        ([run("th", RAISED)], "10th"),
        ([run("2", '<w:vertAlign w:val="subscript"/>')], "10_2"),
        ([run("6", '<w:position w:val="6"/>')], "10^6"),
        ([run("2", '<w:position w:val="-3pt"/>')], "10_2"),
        ([run("6", '<w:position w:val="1"/>')], "106"),
        ([styled("6", "Up", '<w:vertAlign w:val="baseline"/>')], "106"),
        ([styled("3", "Void"), styled("0 ", "StillVoid"), "90"], "10~~30~~ 90"),
        ([styled("0", "Restored"), styled("0", "Loop")], "1000"),
        ([styled("7", "Secret"), styled("0", "Secret", '<w:vanish w:val="0"/>')], "100"),
        ([run("m", '<w:rFonts w:ascii="Symbol"/>'), "g"], "10μg"),
        ([f'<w:r><w:rPr>{RAISED}</w:rPr><w:footnoteReference w:id="2"/></w:r>'], "10[^1]"),
        (['<w:r><w:rPr><w:vanish/></w:rPr><w:footnoteReference w:id="2"/></w:r>'], "10"),
    ],
)
def test_looks_that_change_a_figure_are_kept(pieces, text):
    assert blocks(paragraph("10", *pieces), styles=STYLES) == [text]


def test_a_character_style_switches_its_paragraphs_strike_over():
    pieces = "old ", styled("new ", "Void"), run("old", "<w:strike/>")
    struck = paragraph(*pieces, properties='<w:pStyle w:val="Old"/>')
    assert blocks(struck, styles=STYLES) == ["~~old~~ new ~~old~~"]


@pytest.mark.parametrize(
    "styles",
    [
        style("Normal", "<w:strike/>", kind="paragraph", default=1),
        "<w:docDefaults><w:rPrDefault><w:rPr><w:strike/></w:rPr></w:rPrDefault></w:docDefaults>",
    ],
)
def test_looks_come_from_the_defaults(styles):
    content = paragraph("30 ", run("90", '<w:strike w:val="false"/>'))
    assert blocks(content, styles=styles) == ["~~30~~ 90"]


def test_a_paragraph_that_is_all_raised_is_plain():
    assert blocks(paragraph(run("Total 30", '<w:position w:val="6"/>'))) == ["Total 30"]


def test_another_office_format_is_not_called_damaged(refusal):
    drawing = archive({"[Content_Types].xml": "<Types/>", "visio/document.xml": "<VisioDocument/>"})
    assert refusal("vsdx", drawing) == (
        "FILE_TYPE_UNSUPPORTED: This file is in an Office format that cannot be read. "
        "Save it as PDF."
    )


def test_pages_come_from_the_metadata():
    assert extract("docx", docx("Text", pages=500)).pages == 500
    assert extract("docx", docx("Text")).pages is None


ENTITY = '<!DOCTYPE d [<!ENTITY a "b">]><document><body><p><t>&a;</t></p></body></document>'
REFUSED = {
    "long": (docx("Text", pages=501), "FILE_TOO_MANY_PAGES"),
    "blank": (docx(paragraph()), "FILE_EMPTY"),
    "pictures": (docx(paragraph(PICTURE)), "FILE_SCANNED"),
    "cut": (docx("Text")[:-40], "FILE_CORRUPT"),
    "bad XML": (docx("<w:p>"), "FILE_CORRUPT"),
    "entities": (archive({"word/document.xml": ENTITY}), "FILE_CORRUPT"),
    "understated": (zip_bomb(3), "FILE_CORRUPT"),
    "no body": (archive({"[Content_Types].xml": "", "word/styles.xml": ""}), "FILE_CORRUPT"),
    "XML bomb": (zip_bomb(MAX_XML_BYTES + 1), "FILE_UNPACKS_TOO_LARGE"),
    "tag bomb": (docx("<p/>" * MAX_XML_TAGS), "FILE_UNPACKS_TOO_LARGE"),
    "deep": (docx("<w:sdt>" * 2000 + "</w:sdt>" * 2000), "FILE_TOO_COMPLEX"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refusals(refusal, case):
    data, code = REFUSED[case]
    assert refusal("docx", data).startswith(code)
