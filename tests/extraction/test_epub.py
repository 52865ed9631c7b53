from roundtable.extraction.child import extract
from roundtable.extraction.reading import Reader
from tests.support.pages import epub

TITLE_PAGE = "# Handbook\n\nBy Ada Birch\n\n"


def encryption(algorithm):
    return {
        "META-INF/encryption.xml": '<encryption xmlns:e="http://www.w3.org/2001/04/xmlenc#">'
        f'<e:EncryptedData><e:EncryptionMethod Algorithm="{algorithm}"/></e:EncryptedData>'
        "</encryption>"
    }


async def test_chapters_come_in_the_order_of_the_spine():
    data = epub("<h1>Costs</h1><p>4.200 €</p>", "<h1>Preface</h1>", spine=[1, 0])
    book = await Reader().read("handbook.epub", data)
    assert (book.format, book.warnings) == ("epub", [])
    assert book.text == TITLE_PAGE + "# Preface\n\n# Costs\n\n4.200 €"


def test_raised_and_struck_text_follow_the_books_style_sheet():
    chapter = (
        '<p>10<span class="up">6</span> for $250<a epub:type="noteref" href="#n">1</a> in '
        '<span class="old">30</span> <span class="old"/>90<br/>days</p>'
    )
    css = ".up { vertical-align: super } .old { text-decoration: line-through }"
    text = extract("epub", epub(chapter, css=css)).text
    assert text == TITLE_PAGE + "10^6 for $250^1 in ~~30~~ 90\ndays"


def test_a_blank_cell_that_closes_itself_keeps_its_place():
    table = "<table><tr><th>In</th><th>Out</th></tr><tr><td/><td>30</td></tr></table>"
    assert extract("epub", epub(table)).text.endswith("\n|  | 30 |")


def test_a_protected_book_is_refused(refusal):
    data = epub("x", parts=encryption("http://www.w3.org/2001/04/xmlenc#aes128-cbc"))
    assert refusal("epub", data).startswith("FILE_ENCRYPTED: This book is copy-protected")


def test_obfuscated_fonts_are_no_protection():
    data = epub("Open", parts=encryption("http://www.idpf.org/2008/embedding"))
    assert extract("epub", data).text == TITLE_PAGE + "Open"


def test_a_book_with_a_chapter_missing_is_damaged(refusal):
    assert refusal("epub", epub("One", spine=[0, 1])).startswith("FILE_CORRUPT")


def test_a_book_of_pictures_is_refused(refusal):
    page = '<svg><image href="page.jpg"/></svg>'
    assert refusal("epub", epub(page, '<img src="2.jpg"/>')).startswith("FILE_SCANNED")
    assert refusal("epub", epub(page)).startswith("FILE_SCANNED")


def test_a_chapter_counts_each_time_that_the_spine_names_it(refusal):
    assert refusal("epub", epub("x" * 500_000, spine=[0] * 1000)).startswith("FILE_TOO_LARGE")
