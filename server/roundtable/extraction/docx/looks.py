"""The looks that change what a run of text says, whether it has them itself or from styles."""

from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element

from roundtable.extraction.docx.package import OFF, setting
from roundtable.extraction.layout import Span, inline

Shift = Literal["", "raised", "lowered"]

_SHIFTS: dict[str, Shift] = {"superscript": "raised", "subscript": "lowered"}
_MEANINGFUL = ("vertAlign", "position", "strike", "dstrike", "vanish")
_SETTINGS = (*_MEANINGFUL, "color", "highlight")
_PLAIN = (*OFF, "baseline")
_TOGGLES = ("strike", "vanish")
_LONGEST_STYLE_CHAIN = 20
_HALF_POINTS_IN = {"": 1, "pt": 2, "pc": 24, "pi": 24, "in": 144, "cm": 56.7, "mm": 5.67}
_LEAST_HALF_POINTS = 2


class Look(NamedTuple):
    shift: Shift
    struck: bool
    hidden: bool
    font: str
    white: bool = False
    """And with no highlight or shading from its run or its styles."""


class Looks:
    def __init__(self, styles: Element) -> None:
        self._styles = {each.get("styleId", ""): each for each in styles.findall("style")}
        self._default_styles = {
            style.get("type", "paragraph"): name
            for name, style in self._styles.items()
            if style.get("default") not in OFF
        }
        self._defaults = _stated(styles.find("docDefaults/rPrDefault/rPr"))
        self._from_styles = cache(self._combine)

    def of(self, run: Element, paragraph_style: str | None, table_style: str | None) -> Look:
        own = run.find("rPr")
        styled = self._from_styles(table_style, paragraph_style, setting(own, "rStyle"))
        values = styled | _stated(own)
        return Look(
            _SHIFTS.get(values.get("vertAlign", "")) or shift_by(_half_points(values)),
            struck=values.get("strike") not in OFF or values.get("dstrike") not in OFF,
            hidden=values.get("vanish") not in OFF,
            font=values.get("font", ""),
            white=values.get("color", "").upper() == "FFFFFF"
            and values.get("highlight", "none") in ("none", "white")
            and "shaded" not in values,
        )

    def has_partial_looks(self, table_style: str | None) -> bool:
        """Whether it hides, strikes or shifts only some rows or columns, such as the last."""
        parts = (
            _stated(part)
            for style in self._chain(table_style)
            for part in style.findall("tblStylePr/rPr")
        )
        return any(part.get(name) not in _PLAIN for part in parts for name in _MEANINGFUL)

    def _combine(self, table: str | None, paragraph: str | None, run: str | None) -> dict[str, str]:
        layers = [
            self._inherited(table, "table") if table else {},
            self._inherited(paragraph, "paragraph"),
            self._inherited(run, "character"),
        ]
        values = self._defaults | layers[0] | layers[1] | layers[2]
        # From one style to the next these switch over, so twice on is off (ECMA-376, 17.7.3).
        for name in _TOGGLES:
            if times := sum(layer.get(name) not in OFF for layer in layers):
                values[name] = "on" if times % 2 else "off"
        return values

    def _inherited(self, name: str | None, kind: str) -> dict[str, str]:
        values: dict[str, str] = {}
        for style in self._chain(name if name in self._styles else self._default_styles.get(kind)):
            values = _stated(style.find("rPr")) | values
            if any(map(is_shading, style.iter("shd"))):
                values["shaded"] = "on"
        return values

    def _chain(self, name: str | None) -> Iterator[Element]:
        for _ in range(_LONGEST_STYLE_CHAIN):
            if name not in self._styles:
                return
            yield self._styles[name]
            name = setting(self._styles[name], "basedOn")


def shift_by(half_points: float) -> Shift:
    """Converters nudge ordinary words up and down by less than a point."""
    if abs(half_points) < _LEAST_HALF_POINTS:
        return ""
    return "raised" if half_points > 0 else "lowered"


def paragraph_text(spans: list[Span]) -> str:
    """Text that is all shifted alike, such as a drop cap, is on a line of its own."""
    if len({span.shift for span in spans if span.text.strip()}) == 1:
        spans = [Span(span.text, "", span.struck) for span in spans]
    return inline(spans).strip()


def is_shading(shd: Element | None) -> bool:
    if shd is None:
        return False
    has_pattern = shd.get("val", "clear") not in ("clear", "nil")
    return has_pattern or shd.get("fill", "auto").upper() not in ("AUTO", "FFFFFF")


def _stated(properties: Element | None) -> dict[str, str]:
    values = {}
    for each in () if properties is None else properties:
        if each.tag in _SETTINGS:
            values[each.tag] = each.get("val", "")
        elif each.tag == "rFonts" and (font := each.get("asciiTheme") or each.get("ascii")):
            values["font"] = font
        elif each.tag == "shd" and is_shading(each):
            values["shaded"] = "on"
    return values


def _half_points(values: dict[str, str]) -> float:
    """Word's "strict" format adds a unit, as in "3pt"."""
    position = values.get("position") or "0"
    unit = position.lstrip("+-.0123456789")
    return float(position.removesuffix(unit)) * _HALF_POINTS_IN[unit]
