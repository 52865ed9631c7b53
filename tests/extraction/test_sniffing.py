"""Which reader a file goes to, and what is said of one that has none."""

import random

import pytest

from roundtable.extraction.child import extract
from roundtable.extraction.formats import FORMATS
from roundtable.extraction.limits import MAX_ZIP_ENTRIES
from tests.support import files, mails, pages
from tests.support.samples import samples

SAMPLES = samples()
KNOWN_BY_CONTENT = sorted(SAMPLES.keys() - {"text", "html", "eml", "ipynb"})
ODT = "application/vnd.oasis.opendocument.text"


def test_every_format_has_a_sample():
    assert SAMPLES.keys() - {"png", "heic"} == FORMATS.keys() - {"image"}


@pytest.mark.parametrize("name", KNOWN_BY_CONTENT)
def test_the_content_decides_and_not_the_name(name):
    assert extract("docx" if name == "pdf" else "pdf", SAMPLES[name][0]).format == name


@pytest.mark.parametrize(
    ("extension", "data", "read_as"),
    [
        ("xls", b"<table><tr><td>Fee</td><td>5</td></tr></table>", "html"),
        ("xls", "Fee\tSum\r\nRent\t5\r\n".encode("utf-16"), "text"),
        ("doc", pages.html("Terms"), "html"),
        ("doc", mails.eml("Terms"), "eml"),
        ("htm", b"Only <b>a fragment</b>", "html"),
        ("", pages.html("Terms"), "text"),
        ("doc", b"Note: buy milk\nDate: today\n", "text"),
        ("txt", pages.html("Terms"), "text"),
        ("json", pages.notebook("Terms"), "text"),
    ],
)
def test_kinds_of_text_are_told_apart_by_name_and_beginning(extension, data, read_as):
    assert extract(extension, data).format == read_as


OTHER_TYPES = {
    "junk": (random.Random(0).randbytes(4000), "Save it as PDF or text"),
    "exe": (b"MZ\x90\0\x03\0\0\0\x04\0\0\0\xff\xff" + bytes(200), "Save it as PDF or text"),
    "xlsb": (files.archive({"xl/workbook.bin": ""}), "as XLSX"),
    "ppt": (mails.compound_file({"PowerPoint Document": b"x"}), "as PPTX"),
    "odp": (files.archive({"mimetype": ODT.replace("text", "presentation")}), "as PPTX"),
    "numbers": (files.archive({"Index/Document.iwa": ""}), "Export it"),
    "zip": (files.archive({"a.txt": "Hello"}), "Unpack it"),
    "gz": (b"\x1f\x8b\x08\0", "Unpack it"),
    "mp4": (b"\0\0\0\x18ftypisom" + bytes(12), "transcript"),
    "wav": (b"RIFF\x24\0\0\0WAVEfmt " + bytes(28), "transcript"),
    "db": (b"SQLite format 3\0" + bytes(84), "tables as CSV"),
}


@pytest.mark.parametrize("extension", OTHER_TYPES)
def test_other_types_are_refused_with_a_remedy(refusal, extension):
    data, remedy = OTHER_TYPES[extension]
    assert refusal(extension, data).startswith("FILE_TYPE_UNSUPPORTED")
    assert remedy in refusal("txt", data)


@pytest.mark.parametrize("extension", ["pdf", "docx", "xlsx", "pptx", "ods", "epub", "png", "heic"])
def test_text_under_a_documents_name_is_corrupt(refusal, extension):
    assert "FILE_CORRUPT" in refusal(extension, b"404 Not Found")


@pytest.mark.parametrize("name", [*KNOWN_BY_CONTENT, "ipynb"])
def test_a_download_that_broke_off_is_corrupt(refusal, name):
    data, _ = SAMPLES[name]
    assert refusal(name, data[: len(data) // 2]).startswith("FILE_CORRUPT")


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (mails.compound_file({"EncryptedPackage": b"x"}), "FILE_ENCRYPTED"),
        (
            files.archive({"mimetype": ODT, "META-INF/manifest.xml": "<m:encryption-data/>"}),
            "FILE_ENCRYPTED",
        ),
        (files.zip_bomb(), "FILE_UNPACKS_TOO_LARGE"),
        (
            files.archive(dict.fromkeys(map(str, range(MAX_ZIP_ENTRIES + 1)), "")),
            "FILE_UNPACKS_TOO_LARGE",
        ),
    ],
    ids=["Office password", "OpenDocument password", "too large", "too many parts"],
)
def test_a_container_is_refused_before_any_parser_opens_it(refusal, data, code):
    assert refusal("xlsx", data).startswith(code)
