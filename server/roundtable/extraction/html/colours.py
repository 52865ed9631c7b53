"""Follows the colours of text and background, to notice text that cannot be seen."""

from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborNode
from tinycss2.color3 import RGBA, parse_color  # type: ignore[import-untyped]

from roundtable.extraction.html.styles import Style, attribute

_LEAST_VISIBLE_DIFFERENCE = 0.03


class Colours(NamedTuple):
    """None where a colour is not known."""

    text: RGBA | None = None
    background: RGBA | None = None

    @property
    def are_alike(self) -> bool:
        if not (self.text and self.background):
            return False
        difference = max(abs(a - b) for a, b in zip(self.text, self.background[:3], strict=False))
        return bool(difference * self.text.alpha < _LEAST_VISIBLE_DIFFERENCE)

    def within(self, node: LexborNode, style: Style) -> "Colours":
        text, background = self
        if stated := style.get("color") or attribute(node, "color"):
            text = _parsed(stated)
        elif node.tag == "a":
            text = None
        stated = style.get("background") or attribute(node, "bgcolor")
        if stated and stated not in ("none", "transparent"):
            background = colour if (colour := _parsed(stated)) and colour.alpha == 1 else None
        elif "position" in style:
            # It may lie over a picture, or over another element.
            background = None
        if "background-image" in style or "background" in node.attrs:
            background = None
        return Colours(text, background)


@lru_cache(maxsize=256)
def _parsed(value: str) -> RGBA | None:
    colour = parse_color(value)
    return colour if isinstance(colour, RGBA) else None


ON_WHITE = Colours(background=_parsed("white"))
