"""Shapes of text that a page or a direction could lose or garble. Written in this process."""

from datetime import UTC, datetime

import pypdfium2

from roundtable.exports import document as doc
from roundtable.exports.prose import Place, read_prose
from roundtable.exports.writers import docx, md, pdf
from tests.exports.samples import VIEWER, WORD, docx_part, text_of


def document(*blocks):
    return doc.Document("Title", "", datetime.now(UTC), blocks)


def cited(markdown, anchor):
    link = doc.Paragraph([doc.Text("See", target=anchor)])
    return [link, *read_prose(markdown, [Place(0, doc.Label("passage", "T1.1", anchor))])]


def test_a_pdf_keeps_what_outgrows_a_page():
    quote = doc.plain("1\n" * 80 + "end of the note")

    content = pdf.write(
        document(
            *cited("Name|Cost\n-|-\n" + "row|1\n" * 50 + "end of the table|2", "long"),
            *cited("|".join("abcdefghi") + "\n" + "-|" * 9 + "\n" + "1|" * 8 + "wide", "wide"),
            *read_prose("head " * 1500 + "|b\n-|-\nunder a tall header|c"),
            *read_prose("$$" + r"a\\" * 80 + r"\text{end of the formula}$$"),
            *read_prose(r"\(\underset{half}\) \(1 \& 2\) \(\text{a \emph{b}}\)"),
            doc.Note(doc.Label("citation", "1"), [doc.Text("T1.1")], quote),
        )
    )

    text = text_of("pdf", content)
    for kept in ("endofthetable", "i:wide", "underatallheader", "endoftheformula", "endofthenote"):
        assert kept in text
    assert r"\underset{half}1&2\text{a\emph{b}}" in text
    assert text.count("NameCost") > 1
    assert text.count("head") == 1501


def test_latin_words_and_code_keep_their_order_in_hebrew():
    written = document(*read_prose("Redis Cloud הוא טוב עם `--force` או בלי זה."))

    page = pypdfium2.PdfDocument(pdf.write(written))[0].get_textpage()
    body = docx_part(docx.write(written), "word/document.xml")

    def left(words):
        return page.get_charbox(page.search(words).get_next()[0])[0]

    assert left("--") < left("force") < left("Redis") < left("Cloud")
    *_, paragraph = body.iter(f"{WORD}p")
    assert paragraph.find(f".//{WORD}bidi") is not None
    assert [
        ("".join(run.itertext()), run.find(f".//{WORD}rtl") is not None)
        for run in paragraph.iter(f"{WORD}r")
    ] == [
        *(("Redis Cloud", False), (" הוא טוב עם ", True)),
        *(("\u200e", False), ("--force", False), ("\u200e", False), (" או בלי זה.", True)),
    ]


def test_markdown_keeps_bold_chinese_and_surplus_cells():
    written = md.write(document(*read_prose("**重要。**这是\n\n|a|b|\n|-|-|\n|1|x || y|\n|2|")))

    shown = VIEWER.render(written.decode()).replace("\u200b", "")

    assert "<strong>重要。</strong>这是" in shown
    assert "<td>x || y</td>" in shown
    assert "<td>2</td>\n<td></td>" in shown
