"""The looks of an OpenDocument spreadsheet's cells, and the text in them."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from roundtable.extraction.layout import Span
from roundtable.extraction.sheets.cells import span_of
from roundtable.extraction.sheets.grid import Look

OFFICE, TABLE, TEXT, STYLE, NUMBER, DRAW, FO, SVG = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in (
        *("office", "table", "text", "style", "datastyle", "drawing"),
        *("xsl-fo-compatible", "svg-compatible"),
    )
)
STYLE_LISTS = (f"{OFFICE}font-face-decls", f"{OFFICE}styles", f"{OFFICE}automatic-styles")
AS_STORED = "0"
"""Stands for any format whose text is taken as the cell stores it."""

_APPLIED = f"{STYLE}apply-style-name"
_STRIKE = (f"{STYLE}text-line-through-style", f"{STYLE}text-line-through-type")
_SPACES = {f"{TEXT}s": " ", f"{TEXT}tab": " ", f"{TEXT}line-break": "\n"}
_PARAGRAPHS = (f"{TEXT}p", f"{TEXT}h")
_HOLDERS = (f"{TEXT}list", f"{DRAW}text-box", f"{STYLE}region-")


class Styles:
    def __init__(self) -> None:
        self._styles: dict[tuple[str, str], Element] = {}
        self._codes: dict[str, str] = {}
        self._looks: dict[tuple[str, str, Look], Look] = {}
        self._conditional: dict[str, list[str]] = {}
        """For a cell's style, the styles that its conditions may apply."""

    def add(self, listed: Element) -> None:
        self._looks.clear()  # The names of one part's automatic styles may recur in the next.
        for style in listed:
            name = style.get(f"{STYLE}name", "")
            if style.tag.startswith(NUMBER):
                # "d/m/yy;@" is a style for text, which hands all numbers to an earlier style.
                first = next(style.iterfind(f"{STYLE}map"), style).get(_APPLIED)
                self._codes[name] = _code(style) or self._codes.get(first or "", AS_STORED)
            else:
                self._styles[style.get(f"{STYLE}family", ""), name] = style
                if rules := style.findall(f"{STYLE}map"):
                    self._conditional[name] = [rule.get(_APPLIED, "") for rule in rules]

    def look(self, family: str, name: str, around: Look) -> Look:
        """`around` is what shows through where the style and its parents say nothing."""
        key = family, name, around
        if key not in self._looks:
            look = around
            if (style := self._styles.get((family, name))) is not None:
                if parent := style.get(f"{STYLE}parent-style-name"):
                    look = self.look(family, parent, around)
                look = self._applied(style, look)
            self._looks[key] = look
        return self._looks[key]

    def may_strike(self, name: str) -> bool:
        """A condition's number format needs no warning here, since cells store their text."""
        applied = self._conditional.get(name, ())
        return any(self.look("table-cell", each, Look()).struck for each in applied)

    def hides(self, table: Element) -> bool:
        style = self._styles.get(("table", table.get(f"{TABLE}style-name", "")))
        return style is not None and any(each.get(f"{TABLE}display") == "false" for each in style)

    def page_style(self, table: Element) -> str:
        style = self._styles.get(("table", table.get(f"{TABLE}style-name", "")), table)
        return style.get(f"{STYLE}master-page-name", "Default")

    def spans(self, holder: Element, look: Look) -> list[Span]:
        """Of the paragraphs in a cell, a comment or a shape."""
        spans = []
        for child in holder:
            if child.tag in _PARAGRAPHS:
                spans += [Span("\n"), *self._inner_spans(child, look)]
            elif child.tag.startswith(_HOLDERS):
                spans += [Span("\n"), *self.spans(child, look)]
        return spans[1:]

    def _inner_spans(self, element: Element, look: Look) -> Iterator[Span]:
        if element.tag == f"{TEXT}span":
            look = self.look("text", element.get(f"{TEXT}style-name", ""), look)
        yield span_of(_SPACES.get(element.tag) or element.text or "", look)
        for child in element:
            yield from self._inner_spans(child, look)
            yield span_of(child.tail or "", look)

    def _applied(self, style: Element, look: Look) -> Look:
        if code := self._codes.get(style.get(f"{STYLE}data-style-name", "")):
            look = look._replace(number_format=code)
        font = next(style.iterfind(f"{STYLE}text-properties"), style).attrib
        if weight := font.get(f"{FO}font-weight"):
            look = look._replace(bold=weight in ("bold", "600", "700", "800", "900"))
        face = self._styles.get(("", font.get(f"{STYLE}font-name", "")), style)
        if family := face.get(f"{SVG}font-family") or font.get(f"{FO}font-family"):
            look = look._replace(font=family.strip("'\""))
        # LibreOffice sometimes gives only the line's type.
        if lines := {font[name] for name in _STRIKE if name in font}:
            look = look._replace(struck="none" not in lines)
        # As in "super 58%", "-33% 58%" or "0% 100%".
        if position := font.get(f"{STYLE}text-position"):
            is_level, is_lower = re.match(r"-?0+%", position), position.startswith(("sub", "-"))
            look = look._replace(shift="" if is_level else "lowered" if is_lower else "raised")
        return look


def _code(style: Element) -> str:
    """The Excel format code that shows the same parts of a date or time. Empty for text."""
    if style.tag == f"{NUMBER}text-style":
        return "" if style.find(f"{STYLE}map") is not None else "General"
    parts = {part.tag.removeprefix(NUMBER): part for part in style}
    time = "hh:mm" if parts.keys() & {"hours", "minutes", "seconds"} else ""
    if "seconds" in parts:
        places = min(int(parts["seconds"].get(f"{NUMBER}decimal-places", 0)), 3)
        time += f":ss.{'0' * places}".removesuffix(".")
    if {"month", "day"} <= parts.keys():
        return f"yyyy-mm-dd {time}".strip()
    if {"month", "year"} <= parts.keys():
        return "yyyy-mm"
    if time and "day" not in parts and style.get(f"{NUMBER}truncate-on-overflow") != "false":
        return time
    is_general = [*parts] == ["number"] and not any(
        name.endswith(("decimal-places", "grouping")) for name in parts["number"].attrib
    )
    return "General" if is_general else AS_STORED
