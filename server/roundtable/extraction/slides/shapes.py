"""Finds a slide's shapes, with the place and the list styles that each inherits."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from lxml.etree import _Element as Element

from roundtable.extraction.slides.order import Extent
from roundtable.extraction.slides.paragraphs import is_true, name_of, setting

TITLES = ("title", "ctrTitle")

_PLACEHOLDER = "*/{*}nvPr/{*}ph"
_LEAVES = ("sp", "pic", "graphicFrame", "cxnSp", "contentPart")
_MARGINAL = ("dt", "ftr", "sldNum")
_QUARTER_TURN = 90 * 60_000


@dataclass(frozen=True)
class Shape:
    element: Element
    role: str
    """The type of its placeholder, if it is one."""
    styles: list[Element]
    across: Extent
    down: Extent
    hidden: bool


def shapes_of(sheet: Element, *templates: Element) -> Iterator[Shape]:
    """Of a slide, with its layout and master as `templates`. Groups are taken apart."""
    for tree in sheet.iterfind("{*}cSld/{*}spTree"):
        yield from _within(tree, templates)


def _within(group: Element, templates: tuple[Element, ...]) -> Iterator[Shape]:
    for element in group:
        name = name_of(element)
        if name == "AlternateContent" and len(element):
            # The first choice has the content, and the fallback only a picture of it.
            yield from _within(element[0], templates)
        elif name == "grpSp":
            frame, hidden = element.find("{*}grpSpPr/{*}xfrm"), _is_hidden(element)
            for shape in _within(element, templates):
                yield replace(
                    shape,
                    across=_outside(shape.across, frame, "x"),
                    down=_outside(shape.down, frame, "y"),
                    hidden=hidden or shape.hidden,
                )
        elif name in _LEAVES:
            yield _shape(element, templates)


def _shape(element: Element, templates: tuple[Element, ...]) -> Shape:
    role, models, styles = "", [], []
    if (placeholder := element.find(_PLACEHOLDER)) is not None:
        role = placeholder.get("type", "obj")
    if placeholder is not None and templates:
        layout, master = templates
        general = "title" if role in TITLES else role if role in _MARGINAL else "body"
        # A title has no number, and LibreOffice gives none to any placeholder.
        key, value = ("idx", placeholder.get("idx")) if placeholder.get("idx") else ("type", role)
        models = [
            *_placeholders(layout, key).get(value or "", [])[:1],
            *_placeholders(master, "type").get(general, [])[:1],
        ]
        styles = [style for model in models for style in model.iterfind("{*}txBody/{*}lstStyle")]
        styles += master.iterfind(f"{{*}}txStyles/{{*}}{general}Style")
    frames = (
        frame
        for each in [element, *models]
        for path in ("{*}xfrm", "{*}spPr/{*}xfrm")
        for frame in each.iterfind(path)
    )
    frame = next(frames, None)
    across, down = _extent(frame, "x"), _extent(frame, "y")
    if frame is not None and round(int(frame.get("rot", 0)) / _QUARTER_TURN) % 2:
        across, down = _resized(across, down), _resized(down, across)
    return Shape(element, role, styles, across, down, _is_hidden(element))


@cache
def _placeholders(template: Element, attribute: str) -> dict[str, list[Element]]:
    found: dict[str, list[Element]] = {}
    for shape in template.iterfind("{*}cSld/{*}spTree/*"):
        for placeholder in shape.iterfind(_PLACEHOLDER):
            found.setdefault(placeholder.get(attribute, ""), []).append(shape)
    return found


def _is_hidden(element: Element) -> bool:
    return is_true(setting(element, "*/{*}cNvPr", "hidden"))


def _extent(frame: Element | None, axis: str, offset: str = "off", size: str = "ext") -> Extent:
    if frame is None:
        return 0, 0
    start = float(setting(frame, f"{{*}}{offset}", axis) or 0)
    return start, start + abs(float(setting(frame, f"{{*}}{size}", f"c{axis}") or 0))


def _resized(extent: Extent, like: Extent) -> Extent:
    middle, half = sum(extent) / 2, (like[1] - like[0]) / 2
    return middle - half, middle + half


def _outside(extent: Extent, frame: Element | None, axis: str) -> Extent:
    """A group's members are placed in its own units, which moving or resizing it leaves alone."""
    (start, end), (first, last) = _extent(frame, axis), _extent(frame, axis, "chOff", "chExt")
    if frame is None or first == last:
        return extent
    if is_true(frame.get("flipH" if axis == "x" else "flipV")):
        start, end = end, start
    one, other = (start + (at - first) * (end - start) / (last - first) for at in extent)
    return min(one, other), max(one, other)
