"""Says what an element's tag and style do to its text: hide, raise, strike or set it apart."""

import re
from itertools import islice
from typing import Literal, NamedTuple

from selectolax.lexbor import LexborNode

from roundtable.extraction.docx import symbols
from roundtable.extraction.docx.looks import Shift
from roundtable.extraction.html.colours import Colours
from roundtable.extraction.html.styles import Style, attribute

_BLOCK_TAGS = re.compile(
    r"p|div|h[1-6]|[oud]l|li|d[dt]|menu|dir|table|caption|t[rdh]|hr|pre|blockquote|center|address"
    r"|article|aside|section|nav|main|header|footer|hgroup|figure|figcaption|form|fieldset|legend"
    r"|details|summary|dialog"
)
_BLOCK_DISPLAYS = ("block", "flex", "grid", "flow-root", "list-item", "table", "table-row")
_BOXED_TAGS = ("button", "label", "output")
_SPACINGS = ("margin-left", "margin-right", "padding-left", "padding-right")
_LENGTH = re.compile(r"([-+]?\d*\.?\d+)([a-z%]*)")
_ZERO = re.compile(r"0+(?:\.0+)?[a-z%]*")
_PIXELS_IN = {"em": 16, "rem": 16, "ex": 8, "pt": 4 / 3, "%": 0.16, "in": 96, "cm": 38, "mm": 3.8}
_LEAST_VISIBLE_PIXELS = 2.5
_LONGEST_NUDGED_TEXT = 3
_MOST_NUDGED_ELEMENTS = 5


class Look(NamedTuple):
    """What an element hands down to those within it."""

    shift: Shift = ""
    struck: bool = False
    invisible: bool = False
    sizeless: bool = False
    keeps_spaces: bool = False
    symbol_font: str = ""
    separates_children: bool = False
    colours: Colours = Colours()


def look_of(node: LexborNode, style: Style, outer: Look) -> Look:
    tag, look = node.tag, outer
    if shift := shift_of(node, style):
        look = look._replace(shift=shift)
    default = "line-through" if tag in ("s", "del", "strike") else ""
    if "line-through" in style.get("text-decoration", default) or tag == "del":
        look = look._replace(struck=True)
    if style.get("visibility") in ("visible", "hidden", "collapse"):
        look = look._replace(invisible=style["visibility"] != "visible")
    # Emails set a size of nothing on their frames, and a real one again on the text within.
    if size := style.get("font-size") or style.get("font") or attribute(node, "size"):
        is_zero = _ZERO.fullmatch(style.get("font-size", ""))
        is_relative = re.fullmatch(r"[\d.]+(?:em|%)|inherit", size)
        look = look._replace(sizeless=bool(is_zero or (is_relative and outer.sizeless)))
    if spaces := style.get("white-space", "pre" if tag == "pre" else ""):
        look = look._replace(keeps_spaces=spaces.startswith(("pre", "break-spaces")))
    if family := style.get("font-family") or attribute(node, "face"):
        font = family.partition(",")[0].strip("\"' ").title()
        look = look._replace(symbol_font=font if font in symbols.FONTS else "")
    if (apart := style.get("display", "").endswith(("flex", "grid"))) != outer.separates_children:
        look = look._replace(separates_children=apart)
    if (colours := outer.colours.within(node, style)) != outer.colours:
        look = look._replace(colours=colours)
    return look


def is_hidden(node: LexborNode, style: Style) -> bool:
    is_closed = "hidden" in node.attrs or (node.tag == "dialog" and "open" not in node.attrs)
    if style.get("display", "none" if is_closed else "") == "none":
        return True
    # Pages fade their text in from nothing, and draw their own check boxes over clear ones.
    shows_anyway = node.tag == "input" or style.keys() & {"animation", "transition", "transform"}
    if _ZERO.fullmatch(style.get("opacity", "")) and not shows_anyway:
        return True
    return style.get("overflow") == "hidden" and style.get("max-height") in ("0", "0px")


def shift_of(node: LexborNode, style: Style) -> Shift:
    align = style.get("vertical-align", "")
    is_note_mark = "noteref" in attribute(node, "epub:type") + attribute(node, "role")
    if node.tag == "sup" or is_note_mark:
        return "raised"
    if node.tag == "sub":
        return "lowered"
    if not style or _BLOCK_TAGS.fullmatch(node.tag or ""):
        return ""
    if align in ("super", "sub"):
        return "raised" if align == "super" else "lowered"
    # Shops nudge a price's cents up. A longer text is only being lined up with its neighbour.
    rise = _pixels(align)
    if style.get("position") == "relative":
        rise -= _pixels(style.get("top", ""))
    if align in ("top", "text-top") and "font-size" in style and "display" not in style:
        rise = _LEAST_VISIBLE_PIXELS
    if abs(rise) < _LEAST_VISIBLE_PIXELS or not _is_short(node):
        return ""
    return "raised" if rise > 0 else "lowered"


def gap_around(node: LexborNode, style: Style, outer: Look) -> Literal["", "space", "block"]:
    """What stands between the element's text and its neighbours'."""
    display = style.get("display", "")
    if display in _BLOCK_DISPLAYS or display == "table-cell":
        return "block"
    if _BLOCK_TAGS.fullmatch(node.tag or ""):
        return "space" if display.startswith("inline") else "block"
    is_apart = (
        outer.separates_children
        or node.tag in _BOXED_TAGS
        or display.startswith("inline-")
        or style.get("float") in ("left", "right")
        or style.get("position") in ("absolute", "fixed")
        or any(_pixels(style[side]) >= _LEAST_VISIBLE_PIXELS for side in _SPACINGS if side in style)
    )
    return "space" if is_apart else ""


def _is_short(node: LexborNode) -> bool:
    # The elements are counted first, so that a large part of the page is never gathered.
    is_simple = next(islice(node.traverse(), _MOST_NUDGED_ELEMENTS, None), None) is None
    return is_simple and len(node.text().strip()) <= _LONGEST_NUDGED_TEXT


def _pixels(value: str) -> float:
    length = _LENGTH.fullmatch(value)
    return float(length[1]) * _PIXELS_IN.get(length[2], 1) if length else 0
