import random

import pytest

from roundtable.extraction.child import extract
from roundtable.extraction.limits import MAX_TEXT_CHARACTERS
from tests.support import files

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


OTHER_TYPES = {
    "junk": (random.Random(0).randbytes(4000), "Save it as one of those"),
    "exe": (b"MZ\x90\0\x03\0\0\0\x04\0\0\0\xff\xff" + bytes(200), "Save it as one of those"),
    "xlsx": (files.archive({"xl/workbook.xml": ""}), "as CSV"),
    "xls": (files.old_office("Workbook"), "as CSV"),
    "ods": (files.archive({"mimetype": "vnd.oasis.opendocument.spreadsheet"}), "as CSV"),
    "pptx": (files.archive({"ppt/presentation.xml": ""}), "as PDF"),
    "doc": (files.old_office("WordDocument"), "as DOCX"),
    "odt": (files.archive({"mimetype": "vnd.oasis.opendocument.text"}), "as DOCX"),
    "rtf": (rb"{\rtf1\ansi Hello}", "as DOCX"),
    "zip": (files.archive({"a.txt": "Hello"}), "Unpack it"),
    "gz": (b"\x1f\x8b\x08\0", "Unpack it"),
    "heic": (b"\0\0\0\x18ftypheic" + bytes(12), "as JPEG"),
    "mp4": (b"\0\0\0\x18ftypisom" + bytes(12), "transcript"),
    "wav": (b"RIFF\x24\0\0\0WAVEfmt " + bytes(28), "transcript"),
    "db": (b"SQLite format 3\0" + bytes(84), "tables as CSV"),
}


@pytest.mark.parametrize("extension", OTHER_TYPES)
def test_other_types_are_refused_with_a_remedy(refusal, extension):
    data, remedy = OTHER_TYPES[extension]
    assert refusal(extension, data).startswith("FILE_TYPE_UNSUPPORTED")
    assert remedy in refusal("txt", data)


@pytest.mark.parametrize("extension", ["pdf", "docx", "png", "jpeg"])
def test_text_under_a_documents_name_is_corrupt(refusal, extension):
    assert "FILE_CORRUPT" in refusal(extension, b"404 Not Found")


def test_utf_8_with_a_damaged_byte_is_read_with_a_warning():
    extracted = extract("txt", ("Привет, мир. " * 20).encode() + b"\xff")
    assert "save the file as UTF-8" in extracted.warnings[0]
