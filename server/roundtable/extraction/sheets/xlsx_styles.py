"""An XLSX workbook's number formats and fonts, and text that has several fonts."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element

from roundtable.extraction.docx.package import Package, local_name
from roundtable.extraction.layout import Span
from roundtable.extraction.sheets.cells import span_of
from roundtable.extraction.sheets.grid import Look
from roundtable.extraction.sheets.number_formats import BUILT_IN

ON = ("1", "true")

_SHIFTS: dict[str, Literal["raised", "lowered"]] = {"superscript": "raised", "subscript": "lowered"}
_ESCAPES = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")


class Run(NamedTuple):
    text: str
    font: Look | None = None
    """Replaces the cell's font."""


class Styles:
    def __init__(self, package: Package, workbook: str) -> None:
        root = next(map(package.xml, package.targets(workbook, "styles")), Element("none"))
        codes = BUILT_IN | {
            int(each.attrib["numFmtId"]): each.get("formatCode", "")
            for each in root.iterfind("numFmts/numFmt")
        }
        # Hancom Office wraps some fonts and styles in a choice of two, the second being standard.
        fonts = dict(enumerate(map(_font, _standard(root.iterfind("fonts/*")))))
        self._looks = [
            fonts.get(int(style.get("fontId", 0)), Look())._replace(
                number_format=codes.get(int(style.get("numFmtId", 0)), "General")
            )
            for style in _standard(root.iterfind("cellXfs/*"))
        ]
        self._conditional = {
            str(number): _says_otherwise(style)
            for number, style in enumerate(root.iterfind("dxfs/dxf"))
        }

    def changes_meaning(self, rule: Element) -> bool:
        """Of a conditional format. Excel 2010's newer rules hold their style themselves."""
        return self._conditional.get(rule.get("dxfId", "")) or _says_otherwise(rule)

    def look(self, style: int) -> Look:
        return self._looks[style] if style < len(self._looks) else Look()


def runs_of(string: Element) -> list[Run]:
    """Without the phonetic guides of Japanese text. The tags may have their namespace or not."""
    runs = []
    for child in string:
        name = local_name(child.tag)
        if name == "t":
            runs.append(Run(child.text or ""))
        elif name == "r":
            parts = {local_name(part.tag): part for part in child}
            font = _font(parts["rPr"]) if "rPr" in parts else None
            runs.append(Run(parts["t"].text or "" if "t" in parts else "", font))
    return runs


def spans_of(runs: Iterable[Run], look: Look) -> list[Span]:
    return [span_of(unescaped(run.text), run.font or look) for run in runs]


def unescaped(text: str) -> str:
    """Excel writes a carriage return as `_x000D_`, and some writers an emoji as two of those."""
    return _ESCAPES.sub(_characters, text)


def _characters(escapes: re.Match[str]) -> str:
    return bytes.fromhex(re.sub("[_x]", "", escapes[0])).decode("utf-16-be", "replace")


def _font(font: Element) -> Look:
    values = {local_name(each.tag): each.get("val", "1") for each in font}
    return Look(
        bold=values.get("b") in ON,
        shift=_SHIFTS.get(values.get("vertAlign", ""), ""),
        struck=values.get("strike") in ON,
        font=values.get("name") or values.get("rFont", ""),
    )


def _says_otherwise(style: Element) -> bool:
    return any(
        local_name(each.tag) == "numFmt" or (local_name(each.tag) == "font" and _font(each).struck)
        for each in style.iter()
    )


def _standard(listed: Iterable[Element]) -> list[Element]:
    return [next(each.iterfind("Fallback/*"), each) for each in listed]
