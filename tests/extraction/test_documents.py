"""One contract, saved by LibreOffice in each format, reads as it does as a DOCX."""

import subprocess

import pytest

from roundtable.extraction.child import extract
from roundtable.extraction.documents import doubts
from roundtable.extraction.docx import omissions
from roundtable.extraction.reading import Reader
from tests.extraction.test_docx import RAISED, cell, item, scheme, style
from tests.support.documents import sample_document
from tests.support.files import docx, paragraph, run

FORMATS = ("odt", "rtf", "doc")
BY = 'w:author="Ann" w:date="2024-01-01T00:00:00Z"'


def table(*rows):
    grid = '<w:gridCol w:w="2000"/>' * 3
    rows = "".join(f"<w:tr>{''.join(row)}</w:tr>" for row in rows)
    return f"<w:tbl><w:tblGrid>{grid}</w:tblGrid>{rows}</w:tbl>"


def cells(*texts):
    return [cell(paragraph(text)) for text in texts]


def heading(text):
    return paragraph(text, properties='<w:pStyle w:val="Heading1"/>')


PARTS = {
    "numbering": scheme(1, ("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)")),
    "styles": '<w:style w:type="paragraph" w:styleId="Heading1"><w:name w:val="heading 1"/>'
    '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr><w:outlineLvl w:val="0"/></w:pPr></w:style>'
    + style("Up", RAISED)
    + style("Secret", "<w:vanish/>")
    + style("Void", "<w:strike/>", kind="paragraph"),
}
CONTRACT = docx(
    *(heading("Terms"), item("Notice", 1, 1), item("In writing", 1, 2), "Between"),
    *(item("Renewal", 1, 1), heading("Price")),
    paragraph("10", run("-", RAISED), run("3", f"{RAISED}<w:b/>"), run(" in bold", "<w:b/><w:i/>")),
    paragraph("10", run("6", '<w:position w:val="8"/>'), " 10", run("9", '<w:rStyle w:val="Up"/>')),
    paragraph("101", run("2", '<w:vertAlign w:val="subscript"/>'), run("5", "<w:dstrike/>"), "7"),
    paragraph("Void", properties='<w:pStyle w:val="Void"/>'),
    paragraph("$250", f'<w:r><w:rPr>{RAISED}</w:rPr><w:footnoteReference w:id="2"/></w:r>'),
    paragraph(
        "1",
        f'<w:del w:id="5" {BY}><w:r><w:delText>55</w:delText></w:r></w:del>',
        f'<w:ins w:id="6" {BY}>{run("0")}</w:ins>',
        run("77", "<w:vanish/>"),
        run("88", '<w:rStyle w:val="Secret"/>'),
        '<w:r><w:commentReference w:id="1"/></w:r>',
        "0",
    ),
    table(
        [cell(paragraph("Wide"), '<w:gridSpan w:val="2"/>'), *cells("Out")],
        [cell(paragraph("Tall"), '<w:vMerge w:val="restart"/>'), *cells("", "30")],
        [cell(paragraph(), "<w:vMerge/>"), *cells("5", "")],
    ),
    paragraph("Zażółć 日本 😀 5", '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>', "g"),
    paragraph("1 000", "<w:r><w:tab/></w:r>", "200"),
    paragraph(f'<w:hyperlink r:id="link">{run("Site")}</w:hyperlink>'),
    '<w:sectPr><w:headerReference w:type="default" r:id="header"/>'
    '<w:footerReference w:type="default" r:id="footer"/></w:sectPr>',
    link="https://example.com/a",
    header=paragraph("Top 10", run("2", RAISED)),
    footer=paragraph("Bottom"),
    comments=f'<w:comment w:id="1" {BY}>{paragraph("999")}</w:comment>',
    footnotes=f'<w:footnote w:id="2">{paragraph("Net of 10", run("3", RAISED))}</w:footnote>',
    **PARTS,
)
BOX = (
    '<w:r><w:pict><v:shape xmlns:v="urn:schemas-microsoft-com:vml" type="#_x0000_t202" '
    'style="position:absolute;width:120pt;height:40pt"><v:textbox><w:txbxContent>'
    f"{paragraph('Boxed 10', run('4', RAISED))}</w:txbxContent></v:textbox>"
    "</v:shape></w:pict></w:r>"
)
AWKWARD = docx(
    paragraph("One ", BOX, "line"),
    table(
        [cell(item("First", 1)), *cells("b", "c")],
        [cell(table(cells("x", "", "z")) + paragraph()), *cells("e", "f")],
    ),
    item("Second", 1),
    **PARTS,
)


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    """Reads a document in a format."""
    folder = tmp_path_factory.mktemp("documents")
    sources = {folder / "contract.docx": CONTRACT, folder / "awkward.docx": AWKWARD}
    for path, data in sources.items():
        path.write_bytes(data)
    office = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    for format in FORMATS:
        convert = [*office, "--convert-to", format, "--outdir", folder, *sources]
        subprocess.run(convert, check=True, capture_output=True)
    return lambda name, format: extract(format, (folder / f"{name}.{format}").read_bytes())


@pytest.mark.parametrize("format", ["docx", *FORMATS])
def test_a_contract_reads_the_same_in_every_format(saved, format):
    extracted = saved("contract", format)
    assert [block.lstrip() for block in extracted.text.split("\n\n")] == [
        "[Header]\nTop 10^2\n[End of header]",
        *("# 1. Terms", "1.1 Notice", "(a) In writing", "Between", "1.2 Renewal", "# 2. Price"),
        *("10^-3 in bold", "10^6 10^9", "101_2~~5~~7", "~~Void~~", "$250[^1]", "100"),
        "| Wide | Wide | Out |\n| --- | --- | --- |\n| Tall |  | 30 |\n| Tall | 5 |  |",
        *("Zażółć 日本 😀 5μg", "1 000\t200", "Site <https://example.com/a>", "[^1]: Net of 10^3"),
        "[Footer]\nBottom\n[End of footer]",
    ]
    assert extracted.format == format
    assert set(extracted.warnings) == {omissions.HIDDEN, omissions.COMMENTS, omissions.TRACKED}


@pytest.mark.parametrize("format", ["odt", "rtf"])
def test_a_cell_keeps_its_numbers_and_its_table(saved, format):
    text = saved("awkward", format).text
    assert "| 1. First | b | c |" in text
    assert r"| \| x \|  \| z \| | e | f |" in text
    assert text.endswith("2. Second")


def test_a_doc_warns_of_the_numbers_and_tables_that_its_cells_lose(saved):
    assert set(saved("awkward", "doc").warnings) == {doubts.UNCOUNTED, doubts.NESTED}


@pytest.mark.parametrize("format", ["odt", "doc"])
def test_a_text_box_stays_out_of_its_sentence(saved, format):
    assert {"One line", "Boxed 10^4"} <= set(saved("awkward", format).text.split("\n\n"))


@pytest.mark.parametrize("format", FORMATS)
async def test_a_plain_file_is_read_in_the_child_with_no_warning(format):
    extracted = await Reader().read("offer", sample_document(format, "Pay 1,250."))
    assert (extracted.format, extracted.text, extracted.warnings) == (format, "Pay 1,250.", [])


@pytest.mark.parametrize("format", FORMATS)
def test_a_file_that_is_cut_short_or_blank_is_refused(refusal, format):
    data = sample_document(format)
    assert refusal(format, data[: len(data) // 2]).startswith("FILE_CORRUPT")
    assert refusal(format, sample_document(format, "")).startswith("FILE_EMPTY")
