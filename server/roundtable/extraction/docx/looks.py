"""The looks that change what a run of text says, whether it has them itself or from styles."""

from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element

from roundtable.extraction.docx.package import OFF, setting
from roundtable.extraction.layout import Span, inline

Shift = Literal["", "raised", "lowered"]

_SHIFTS: dict[str, Shift] = {"superscript": "raised", "subscript": "lowered"}
_SETTINGS = ("vertAlign", "position", "strike", "dstrike", "vanish")
_TOGGLES = ("strike", "vanish")
_LONGEST_STYLE_CHAIN = 20
_HALF_POINTS_IN = {"": 1, "pt": 2, "pc": 24, "pi": 24, "in": 144, "cm": 56.7, "mm": 5.67}
_LEAST_HALF_POINTS = 2


class Look(NamedTuple):
    shift: Shift
    struck: bool
    hidden: bool
    font: str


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

    def of(self, run: Element, paragraph_style: str | None) -> Look:
        own = run.find("rPr")
        values = self._from_styles(paragraph_style, setting(own, "rStyle")) | _stated(own)
        return Look(
            _SHIFTS.get(values.get("vertAlign", "")) or shift_by(_half_points(values)),
            struck=values.get("strike") not in OFF or values.get("dstrike") not in OFF,
            hidden=values.get("vanish") not in OFF,
            font=values.get("font", ""),
        )

    def _combine(self, paragraph_style: str | None, run_style: str | None) -> dict[str, str]:
        outer = self._inherited(paragraph_style, "paragraph")
        inner = self._inherited(run_style, "character")
        values = self._defaults | outer | inner
        # Between the two styles these switch over, so twice on is off (ECMA-376, 17.7.3).
        for name in _TOGGLES:
            if outer.get(name) not in OFF:
                values[name] = "on" if inner.get(name) in OFF else "off"
        return values

    def _inherited(self, name: str | None, kind: str) -> dict[str, str]:
        values: dict[str, str] = {}
        for style in self._chain(name if name in self._styles else self._default_styles.get(kind)):
            values = _stated(style.find("rPr")) | values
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


def _stated(properties: Element | None) -> dict[str, str]:
    values = {}
    for each in () if properties is None else properties:
        if each.tag in _SETTINGS:
            values[each.tag] = each.get("val", "")
        elif each.tag == "rFonts" and (font := each.get("asciiTheme") or each.get("ascii")):
            values["font"] = font
    return values


def _half_points(values: dict[str, str]) -> float:
    """Word's "strict" format adds a unit, as in "3pt"."""
    position = values.get("position") or "0"
    unit = position.lstrip("+-.0123456789")
    return float(position.removesuffix(unit)) * _HALF_POINTS_IN[unit]
