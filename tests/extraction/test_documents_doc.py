"""What Word stores in a DOC, and LibreOffice does not."""

from struct import pack

import pytest

from roundtable.extraction.child import extract
from roundtable.extraction.documents import doc_properties as codes
from roundtable.extraction.documents import doc_streams, doubts
from roundtable.extraction.docx import omissions
from tests.support.documents import doc, sprm

OPPOSITE_OF_STYLE = 0x81


def symbol(place):
    return "(", sprm(codes.SYMBOL, (0xF000 + place) << 16)


@pytest.mark.parametrize(
    ("run", "text", "warnings"),
    [
        (("6", sprm(codes.SCRIPT)), "10^6", []),
        (("2", sprm(codes.RISE, 2**16 - 6)), "10_2", []),
        (("0", sprm(codes.BOLD) + sprm(codes.ITALIC)), "100", []),
        (("0", sprm(codes.STRUCK) + sprm(codes.STRUCK_TWICE, 0)), "10~~0~~", []),
        (("0", sprm(codes.HIDDEN, OPPOSITE_OF_STYLE)), "10", [omissions.HIDDEN]),
        (("0", sprm(codes.DELETED, OPPOSITE_OF_STYLE)), "10", [omissions.TRACKED]),
        (('\x13 XE "price" \x15', sprm(codes.HIDDEN)), "10", []),
        ("\t200", "10\t200", []),
        (("m", sprm(codes.FONT, 0)), "10µ", []),
        (symbol(0xB1), "10±", []),
        (symbol(0xA3), "10?", [doubts.SIGNS]),
        ("\x01", "10", [omissions.PICTURES]),
        ("\x13 EMBED Excel.Sheet.8 \x14\x01\x15", "10", [omissions.EMBEDDED]),
        ("\x13 FORMCHECKBOX \x01\x15", "10", [doubts.FORMS]),
    ],
)
def test_text_is_read_as_it_is_shown(run, text, warnings):
    extracted = extract("doc", doc("10", run, fonts=["Symbol"]))
    assert (extracted.text, extracted.warnings) == (text, warnings)


def test_the_language_does_not_change_a_sign():
    polish = 0x415
    assert extract("doc", doc("£2½", language=polish)).text == "£2½"


def test_bold_from_a_fast_save_is_not_taken_for_raised():
    bold = 0x01AA
    extracted = extract("doc", doc("106", change=bold))
    assert (extracted.text, extracted.warnings) == ("106", [doubts.FAST_SAVED])


def row(edges, *texts):
    in_table = sprm(codes.IN_TABLE)
    definition = pack(f"<HHB{len(edges)}h", codes.ROW, 2 * len(edges) + 2, len(texts), *edges)
    end = ("\x07", b"", in_table + sprm(0x2417) + definition)
    return [*((f"{text}\x07", b"", in_table) for text in texts), end]


@pytest.mark.parametrize(("left", "warnings"), [(0, []), (1000, [doubts.INDENTED_ROWS])])
def test_a_row_that_skips_a_column_is_warned_of(left, warnings):
    data = doc(*row([0, 1000, 2000], "In", "Out"), *row([left, 2000], "30"))
    assert extract("doc", data).warnings == warnings


@pytest.mark.parametrize(("own_start", "warnings"), [(0, []), (0x10, [doubts.RESTARTED])])
def test_a_list_that_starts_again_is_warned_of(own_start, warnings):
    level = pack("<IBB9s13x", 1, 0, 0, b"\1") + pack("<H", 2) + "\0.".encode("utf-16-le")
    lists = {
        doc_streams.LISTS: pack("<HI22xBx", 1, 7, 1) + level,
        doc_streams.LIST_USES: pack("<II8xB3xiIB3x", 1, 7, 1, -1, 5, own_start),
    }
    data = doc(("Notice\r", b"", sprm(codes.LIST)), lists=lists)
    assert extract("doc", data).warnings == warnings


def test_refusals(refusal):
    assert refusal("doc", doc("Text", flags=0x100)).startswith("FILE_ENCRYPTED")
    assert "Word 95 or earlier. Save it as DOCX" in refusal("doc", doc("Text", version=0x68))
    assert refusal("doc", doc("\x01")).startswith("FILE_SCANNED")


def test_wiped_text_or_properties_are_damage(refusal):
    assert refusal("doc", doc("Fee 5" + "\0" * 512)).startswith("FILE_CORRUPT")
    data = doc(*row([0, 1000, 2000], "In", "Out"))
    page = data.rindex(pack("<II", 1024, 1027))
    assert refusal("doc", data[:page] + bytes(512) + data[page + 512 :]).startswith("FILE_CORRUPT")
