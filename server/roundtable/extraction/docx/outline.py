"""What stands before a paragraph: the marks of a heading, a bullet or a number.

Word stores none of these with the text. They follow from styles, and from counting.
"""

import re
from collections import defaultdict
from xml.etree.ElementTree import Element

from roundtable.extraction.docx.package import is_on, setting

_ById = dict[str | None, Element]

_HEADING = re.compile(r"heading ?([1-9])|title", re.IGNORECASE)
_LEVELS = 9
_LONGEST_STYLE_CHAIN = 20
_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_LARGEST_SPELT = 3999


class Outline:
    def __init__(self, styles: Element, numbering: Element) -> None:
        self._styles: _ById = {each.get("styleId", ""): each for each in styles.findall("style")}
        self._lists: _ById = {each.get("numId", ""): each for each in numbering.findall("num")}
        self._schemes: _ById = {
            each.get("abstractNumId", ""): each for each in numbering.findall("abstractNum")
        }
        # Lists that share a scheme count on from each other, unless they ask to start again.
        self._counts: dict[Element, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[Element, int]] = set()

    def prefix(self, properties: Element | None) -> str:
        """Call it once for each paragraph, in order: it counts them."""
        style = setting(properties, "pStyle")
        list_id = self._inherited(properties, "numPr/numId")
        level = min(_integer(self._inherited(properties, "numPr/ilvl"), 0), _LEVELS - 1)
        label = self._label(list_id, level)
        if depth := self._heading_depth(style, properties):
            return f"{'#' * min(depth, 6)} {label}"
        return "  " * level + label if label else ""

    def _heading_depth(self, style: str | None, properties: Element | None) -> int:
        # A style's id is translated with Word, but its name is always English.
        if named := _HEADING.fullmatch(setting(self._styles.get(style), "name") or style or ""):
            return int(named[1] or 1)
        level = _integer(self._inherited(properties, "outlineLvl"), _LEVELS)
        return level + 1 if level < _LEVELS else 0

    def _inherited(self, properties: Element | None, path: str) -> str | None:
        value = setting(properties, path)
        style = self._styles.get(setting(properties, "pStyle"))
        for _ in range(_LONGEST_STYLE_CHAIN):
            if value is not None or style is None:
                break
            value = setting(style, f"pPr/{path}")
            style = self._styles.get(setting(style, "basedOn"))
        return value

    def _scheme(self, numbered: Element | None) -> Element | None:
        return self._schemes.get(setting(numbered, "abstractNumId"))

    def _label(self, list_id: str | None, level: int) -> str:
        if list_id in (None, "0"):
            return ""
        numbered = self._lists.get(list_id)
        scheme = self._scheme(numbered)
        if list_style := setting(scheme, "numStyleLink"):
            shared = setting(self._styles.get(list_style), "pPr/numPr/numId")
            scheme = self._scheme(self._lists.get(shared))
        if numbered is None or scheme is None:
            return "- "

        def definition(depth: int) -> Element | None:
            own = numbered.find(f"lvlOverride[@ilvl='{depth}']/lvl")
            return scheme.find(f"lvl[@ilvl='{depth}']") if own is None else own

        def start(depth: int) -> int:
            return _integer(setting(definition(depth), "start"), 1)

        counts = self._counts[scheme]
        restart = setting(numbered, f"lvlOverride[@ilvl='{level}']/startOverride")
        if restart is not None and (numbered, level) not in self._begun:
            counts[level] = _integer(restart, 1)
        else:
            counts[level] = counts[level] + 1 if level in counts else start(level)
        self._begun.add((numbered, level))
        # A level that was skipped counts as begun.
        for outer in range(level):
            if outer not in counts:
                counts[outer] = start(outer)
        for deeper in [depth for depth in counts if depth > level]:
            # A level may count on through those above it, as "Clause 7" does through a new part.
            if level < _integer(setting(definition(deeper), "lvlRestart"), _LEVELS):
                del counts[deeper]

        own = definition(level)
        if setting(own, "numFmt") == "bullet" or own is None:
            return "- "

        def number(placeholder: re.Match[str]) -> str:
            depth = int(placeholder[1]) - 1
            form = None if is_on(own, "isLgl") else setting(definition(depth), "numFmt")
            return spell(counts.get(depth, start(depth)), form or "decimal")

        label = re.sub(r"%([1-9])", number, setting(own, "lvlText") or "")
        return f"{label} " if label else ""


def _integer(value: str | None, default: int) -> int:
    return int(value) if value and value.isdecimal() else default


def spell(number: int, form: str) -> str:
    if form == "none":
        return ""
    if not 0 < number <= _LARGEST_SPELT or not form.endswith(("Letter", "Roman")):
        return f"{number:02}" if form == "decimalZero" else str(number)
    if form.endswith("Letter"):
        rounds, letter = divmod(number - 1, 26)
        spelt = chr(ord("a") + letter) * (rounds + 1)
    else:
        spelt = ""
        for worth, numeral in _ROMAN:
            times, number = divmod(number, worth)
            spelt += numeral * times
    return spelt.upper() if form.startswith("upper") else spelt
