import pytest

from roundtable.extraction.child import extract
from roundtable.extraction.documents import doubts
from roundtable.extraction.documents.rtf import MAX_CONTROLS
from roundtable.extraction.docx import omissions
from tests.support.documents import rtf

FONTS = (
    r"{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset204 Arial Cyr;}{\f2\fcharset128 MS Gothic;}"
    r"{\f3\fbidi \froman\fcharset2{\*\panose 05050102010706020507}Symbol;}{\f4\fcharset77 Geneva;}}"
)


def blocks(body):
    return extract("rtf", rtf(FONTS + body)).text.split("\n\n")


@pytest.mark.parametrize(
    ("header", "body", "text"),
    [
        (r"\ansi\ansicpg1251", r"\'d6\'e5\'ed\'e0", "Цена"),
        (r"\ansi\ansicpg932", "\\'89\n\\'7e\\'95\\\\", "円表"),
        (r"\mac", r"\'db5", "€5"),
        (r"\ansi\ansicpg65001", r"\'f0\'9f\'98\'80", "😀"),
        (r"\pc", r"\'9c5", "£5"),
        (r"\ansi\deff1" + FONTS, r"\'d6{\f2\'89\'7e}{\f4\'db}\f0\'d6\plain\'d6", "Ц円€ÖЦ"),
        (r"\ansi", r"\u8364?5 \u8364\'805 {\uc2\u8364 EU5} {\uc0\u8364 5}", "€5 €5 €5 €5"),
        (r"\ansi", r"\u-10179?\u-8704? \{a\\b\}", "😀 {a\\b}"),
    ],
)
def test_code_pages_and_escapes(header, body, text):
    assert extract("rtf", rtf(body, header)).text == text


@pytest.mark.parametrize(
    ("piece", "text", "warnings"),
    [
        (r"\super 6\nosupersub  m", "10^6 m", []),
        (r"\up6 6\up0  m", "10^6 m", []),
        (r"\f0\b\i 6", "106", []),
        (r"\strike 0\strike0 5", "10~~0~~5", []),
        (r"\v 7\u8364?\v0 0", "100", [omissions.HIDDEN]),
        (r"{\deleted 7{\footnote Gone}}", "10", [omissions.TRACKED]),
        (r"{\xe\v price}", "10", []),
        (r"{\f3 m}g", "10μg", []),
        (r'{\field{\*\fldinst SYMBOL 163 \\f "Symbol" \\s 12}{\fldrslt\f3}}20', "10≤20", []),
        (r"{\field{\*\fldinst FORMCHECKBOX}{\fldrslt}}", "10", [doubts.FORMS]),
        (r"{\pict\pngblip\bin3 }}}}0", "100", [omissions.PICTURES]),
        (r"{\object{\*\objdata 01}{\result{\pict 01}}}", "10", [omissions.EMBEDDED]),
    ],
)
def test_text_is_read_as_it_is_shown(piece, text, warnings):
    extracted = extract("rtf", rtf(f"{FONTS}10{piece}"))
    assert (extracted.text, extracted.warnings) == (text, warnings)


def test_labels_are_those_that_were_shown():
    word = r"{\listtext\pard\plain\f0 4.2\tab}\pard\plain\ls1\ilvl1 Notice\par "
    bullet = r"{\listtext\pard\plain\f3 \'b7\tab}\pard\plain\ls2 Point\par "
    text_edit = "\\pard\\ls3\\ilvl2{\\listtext\t(c)\t}Fee\\\n"
    word_pad = r"\pard{\pntext\f0 7.\tab}{\*\pn\pnlvlbody\pndec{\pntxta.}}Term\par"
    assert blocks(word + bullet + text_edit + word_pad) == [
        *("  4.2 Notice", "- Point", "    (c) Fee", "7. Term")
    ]


def test_a_text_box_is_read_once_after_its_paragraph():
    text = r"\pard Boxed 10{\super 4}\par"
    box = rf"{{\shp{{\*\shpinst{{\sp{{\sn a}}{{\sv 1}}}}{{\shptxt {text}}}}}{{\shprslt {text}}}}}"
    assert blocks(rf"One {box}line\par Next") == ["One line", "Boxed 10^4", "Next"]


def test_a_row_may_be_defined_after_its_cells_or_by_the_row_before():
    rows = (
        r"\intbl Both\cell Sum\cell{\trowd\cellx2000\cellx3000\row}"
        r"\intbl\cell 5\cell 5\cell{\trowd\cellx1000\cellx2000\cellx3000\row}"
        r"\intbl 7\cell\cell 7\cell\row\pard"
    )
    assert blocks(rows) == [
        "| Both | Both | Sum |\n| --- | --- | --- |\n|  | 5 | 5 |\n| 7 |  | 7 |"
    ]


@pytest.mark.parametrize(("switch", "is_read"), [("", False), (r"\titlepg", True)])
def test_a_first_pages_header_is_read_only_if_it_is_switched_on(switch, is_read):
    assert ("Draft" in blocks(switch + r"{\headerf Draft\par}Text")[0]) == is_read


@pytest.mark.parametrize(
    ("between", "warnings"), [("", [doubts.INDENTED_ROWS]), (r"\pard\par", [])]
)
def test_a_row_that_skips_a_column_is_warned_of(between, warnings):
    first = r"\trowd\cellx1000\cellx2000\intbl In\cell Out\cell\row"
    second = r"\trowd\trleft1000\cellx2000\intbl 30\cell\row"
    assert extract("rtf", rtf(first + between + second)).warnings == warnings


def test_refusals(refusal):
    assert refusal("rtf", rtf("{}" * MAX_CONTROLS)).startswith("FILE_UNPACKS_TOO_LARGE")
    assert refusal("rtf", rtf("{" * 2000 + "}" * 2000)).startswith("FILE_TOO_COMPLEX")
    assert refusal("rtf", rtf(r"{\pict 01}")).startswith("FILE_SCANNED")


def test_a_wiped_stretch_is_damage_and_padding_is_not(refusal):
    assert refusal("rtf", rtf("Fee 5" + "\0" * 512 + "0")).startswith("FILE_CORRUPT")
    assert extract("rtf", rtf("Fee 500") + bytes(512)).text == "Fee 500"
