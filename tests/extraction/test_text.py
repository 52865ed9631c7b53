import pytest

from roundtable.extraction.child import extract
from roundtable.extraction.limits import MAX_TEXT_CHARACTERS

TABLE = "Name;Betrag\nMüller;12,50 €\nSchäfer;3,00 €\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_unicode_reads_the_same_however_it_is_saved(encoding, line_end):
    extracted = extract("csv", TABLE.replace("\n", line_end).encode(encoding))
    assert extracted.text == TABLE
    assert bool(extracted.warnings) == (encoding in ("utf-16-le", "utf-16-be"))


@pytest.mark.parametrize(
    ("text", "encoding", "name"),
    [
        # Several code pages read these four alike, and any of them may be named.
        ("Müller;Größe", "cp1252", "Windows-125"),
        (TABLE, "cp1252", "Windows-125"),
        ("It’s a “good” plan — really.", "cp1252", "Windows-125"),
        pytest.param("1,Bob\n" * 50_000 + "2,José Müller\n", "cp1252", "Windows-125", id="late"),
        ("Imię;Miasto\nPaweł;Łódź", "cp1250", "Windows-1250"),
        ("Привет, мир", "cp1251", "Windows-1251"),
        ("会議は明日の十時です。①", "cp932", "CP932"),
        ("姓名,城市\n张三,北京\n", "gbk", "GB18030"),
        ("안녕하세요 세계", "cp949", "CP949"),
    ],
)
def test_a_code_page_is_guessed_and_named(text, encoding, name):
    extracted = extract("txt", text.encode(encoding))
    assert extracted.text == text
    assert name in extracted.warnings[0]


@pytest.mark.parametrize(
    "text",
    [
        "a",
        "BMI,age\n22,30\n",
        "MZ,Mozambique\n",
        "ID3,PAR1\n",
        "\x1b[31mERROR\x1b[0m failed\n",
        "1/9 [=>..]\b\b\b\b\b\b\b\b\b\b2/9\x01",
        "%PDF-1.7 is how a PDF opens.",
        "OTTO,Müller\n",
        "RIFF is a container.",
        "\x1b[32m✓\x1b[0m passed\n",
        "a +AGE- b ~{abcd~}",
        '<meta charset="iso-8859-1">café',
        "  indented\ttext  \n\n\n",
    ],
)
def test_text_that_looks_like_something_else_is_kept_exactly(text):
    extracted = extract("", text.encode())
    assert (extracted.kind, extracted.text, extracted.warnings) == ("text", text, [])


def test_damage_is_named():
    extracted = extract("log", f"{TABLE}\0{TABLE}5 €".encode()[:-1])
    assert extracted.text == f"{TABLE}{TABLE}5 \ufffd"
    assert len(extracted.warnings) == 2


def test_long_text_is_refused_not_trimmed(refusal):
    assert len(extract("", b"x" * MAX_TEXT_CHARACTERS).text) == MAX_TEXT_CHARACTERS
    assert "FILE_TOO_LARGE" in refusal("", b"x" * (MAX_TEXT_CHARACTERS + 1))


@pytest.mark.parametrize("data", [b" \r\n", b"\xef\xbb\xbf", b"\xff\xfe"])
def test_a_file_without_text_is_empty(refusal, data):
    assert "FILE_EMPTY" in refusal("txt", data)


def test_utf_8_with_a_damaged_byte_is_read_with_a_warning():
    extracted = extract("txt", ("Привет, мир. " * 20).encode() + b"\xff")
    assert "save the file as UTF-8" in extracted.warnings[0]
