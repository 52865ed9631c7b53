"""Rewrites an ODT's text in place, into the forms that anydoc reads rightly."""

from xml.etree.ElementTree import Element

from roundtable.extraction.documents import doubts, model
from roundtable.extraction.documents.odt_styles import (
    DRAW,
    TEXT,
    Properties,
    Styles,
    count,
    look_of,
)
from roundtable.extraction.docx import omissions, symbols
from roundtable.extraction.docx.package import local_name

_LEFT_OUT = {
    "annotation": omissions.COMMENTS,
    "changed-region": omissions.TRACKED,
    "image": omissions.PICTURES,
    "object-ole": omissions.EMBEDDED,
    "plugin": omissions.EMBEDDED,
    "control": doubts.FORMS,
}
# Among them are a label that some programs store beside a list's rules, and a shape's description.
_NOT_SHOWN = ("number", "desc", "forms", "script")
_SVG_TITLE = "{urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0}title"
_PARAGRAPHS = (f"{TEXT}p", f"{TEXT}h")
_SECTION = f"{TEXT}section"
_STYLE_NAME = f"{TEXT}style-name"
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_DEEPEST_LEVEL = 9


def style_name(shift: str, struck: bool) -> str:
    return f"{shift or 'plain'}{'-struck' * struck}"


class Mender:
    def __init__(self, styles: Styles, warnings: set[str]) -> None:
        self._styles = styles
        self._warn = warnings.add
        self._counts_by_id: dict[str | None, dict[int, int]] = {}
        self._counts_by_style: dict[str | None, dict[int, int]] = {}
        self._heading_counts: dict[int, int] = {}
        self.page_styles: set[str] = set()

    def mend(self, parent: Element) -> None:
        for index, child in enumerate(parent):
            self._element(child, {})
            # anydoc finds a frame only inside a paragraph.
            if child.tag.startswith(DRAW):
                parent[index] = Element(f"{TEXT}p")
                parent[index].append(child)

    def _element(self, element: Element, outer: Properties, label: str | None = None) -> None:
        name = local_name(element.tag)
        if name in _LEFT_OUT or name in _NOT_SHOWN or element.tag == _SVG_TITLE:
            return self._leave_out(element, _LEFT_OUT.get(name))
        if _is_switched_off(element) or (name in ("note", "frame") and look_of(outer).hidden):
            return self._leave_out(element, omissions.HIDDEN if _has_text(element) else None)
        match name:
            case "p" | "h":
                return self._paragraph(element, label)
            case "list" | "numbered-paragraph":
                return self._list(element, self._counts(element), None, 0)
            case "object":
                return None
            case "span":
                outer = outer | self._styles.properties("text", element.get(_STYLE_NAME, ""))
            case "tab":
                element.tag, element.text = f"{TEXT}span", model.TAB
            case "ruby-text":
                element.text = f"({element.text or ''})"
            case "table-index" | "object-index" | "user-index":
                element.tag = _SECTION
            case "fieldmark":
                self._warn(doubts.FORMS)
            case "frame" if element.find(f"{DRAW}object") is not None:
                # Its picture only stands in for the object.
                element[:] = element.findall(f"{DRAW}object")
        self._content(element, outer)
        if element.tag.startswith(DRAW) and name != "text-box":
            _as_text_box(element)
        return None

    def _content(self, element: Element, properties: Properties) -> None:
        look = look_of(properties)

        def shown(text: str | None) -> str:
            if look.hidden and text and not text.isspace():
                self._warn(omissions.HIDDEN)
            return "" if look.hidden else symbols.as_shown(text or "", look.font)

        element.set(_STYLE_NAME, style_name(look.shift, look.struck))
        element.text = shown(element.text)
        for child in element:
            self._element(child, properties)
            child.tail = shown(child.tail)

    def _paragraph(self, paragraph: Element, label: str | None) -> None:
        properties = self._styles.properties("paragraph", paragraph.get(_STYLE_NAME, ""))
        self.page_styles.add(properties.get("master-page-name", ""))
        if label is None:
            label = self._heading_label(paragraph, properties)
        self._content(paragraph, properties)
        if label:
            span = Element(f"{TEXT}span", {_STYLE_NAME: style_name("", struck=False)})
            span.text, span.tail, paragraph.text = label, paragraph.text, None
            paragraph.insert(0, span)

    def _heading_label(self, paragraph: Element, properties: Properties) -> str:
        is_counted = paragraph.tag == f"{TEXT}h" and properties.get("list-style-name") != ""
        if not (is_counted and self._styles.outline) or _is(paragraph, "is-list-header"):
            return ""
        depth = min(int(paragraph.get(f"{TEXT}outline-level", 1)) - 1, _DEEPEST_LEVEL)
        if _is(paragraph, "restart-numbering"):
            self._heading_counts.pop(depth, None)
        restart = paragraph.get(f"{TEXT}start-value")
        label = count(self._heading_counts, self._styles.outline, depth, restart)
        return "" if label == "-" else _marked(0, label)

    def _counts(self, items: Element) -> dict[int, int]:
        """A list counts on from the one that it names, or from the last in its style, or anew."""
        style, own_id = items.get(_STYLE_NAME), items.get(f"{TEXT}list-id")
        counts: dict[int, int] = {}
        if earlier := items.get(f"{TEXT}continue-list") or own_id:
            counts = self._counts_by_id.get(earlier, counts)
        elif _is(items, "continue-numbering"):
            counts = self._counts_by_style.get(style, counts)
        self._counts_by_id[own_id or items.get(_XML_ID)] = self._counts_by_style[style] = counts
        return counts

    def _list(self, items: Element, counts: dict[int, int], style: str | None, depth: int) -> None:
        """Leaves plain paragraphs, each with its label."""
        style = items.get(_STYLE_NAME, style)
        stands_alone = items.tag == f"{TEXT}numbered-paragraph"
        depth = min(int(items.get(f"{TEXT}level", depth + 1)) - 1, _DEEPEST_LEVEL)
        for item in [items] if stands_alone else items:
            is_labelled = item.tag == f"{TEXT}list-header"
            for child in item:
                label = ""
                if child.tag in _PARAGRAPHS and not is_labelled:
                    own = self._styles.properties("paragraph", child.get(_STYLE_NAME, ""))
                    name = item.get(f"{TEXT}style-override") or style or own.get("list-style-name")
                    restart = item.get(f"{TEXT}start-value")
                    label = _marked(depth, count(counts, self._styles.levels(name), depth, restart))
                    is_labelled = True
                if child.tag == f"{TEXT}list":
                    self._list(child, counts, style, depth + 1)
                else:
                    self._element(child, {}, label)
            item.tag = _SECTION
        items.tag = _SECTION

    def _leave_out(self, element: Element, warning: str | None) -> None:
        element.tag, element.text, element[:] = f"{TEXT}span", None, []
        if warning:
            self._warn(warning)


def _marked(depth: int, label: str) -> str:
    return label and f"{model.LABEL}{depth}{label}{model.LABEL}"


def _is(element: Element, switch: str) -> bool:
    return element.get(f"{TEXT}{switch}") == "true"


def _is_switched_off(element: Element) -> bool:
    """Sections and fields can be hidden, and a field can hide its paragraph."""
    if element.tag in _PARAGRAPHS:
        return any(_is(each, "is-hidden") for each in element.findall(f"{TEXT}hidden-paragraph"))
    return element.get(f"{TEXT}display") == "none" or _is(element, "is-hidden")


def _has_text(element: Element) -> bool:
    return any(map(str.strip, element.itertext()))


def _as_text_box(shape: Element) -> None:
    """anydoc would run a shape's text into the sentence that the shape is anchored in."""
    if any(
        child.tag in (*_PARAGRAPHS, _SECTION) or child.tag.endswith("}table") for child in shape
    ):
        box = Element(f"{DRAW}text-box")
        box.extend(shape)
        shape.tag, shape[:] = f"{DRAW}frame", [box]
