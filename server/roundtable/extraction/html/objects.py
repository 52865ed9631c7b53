"""Puts into words what a page shows that is not its text: fields, pictures, formulas, links."""

import re

import tinycss2
from selectolax.lexbor import LexborNode

from roundtable.extraction.html.lists import integer
from roundtable.extraction.html.styles import attribute

_LONGEST_ADDRESS = 300
_LONGEST_NAME = 80
_LARGEST_SPACER = 3
_LARGEST_ICON = 100
_WEB_ADDRESS = re.compile(r"(?:https?://|mailto:)[^/?]*", re.IGNORECASE)
_ICON_GLYPHS = re.compile("[\ue000-\uf8ff]")
_FORMULA_PARTS = {
    "msup": "{}^({})",
    "msub": "{}_({})",
    "msubsup": "{}_({})^({})",
    "mover": "{}^({})",
    "munder": "{}_({})",
    "munderover": "{}_({})^({})",
    "mfrac": "({})/({})",
    "mroot": "({})^(1/({}))",
}
_FORMULA_GROUPS = {"msqrt": "√({})", "mfenced": "({})", "mtr": "[{}]", "mtd": "({})"}


def field(node: LexborNode) -> str:
    """A form's field, as it was saved."""
    if node.tag == "select":
        chosen = node.css("option[selected]")
        if "multiple" not in node.attrs:
            chosen = chosen[-1:] or node.css("option")[:1]
        return f"[{', '.join(option.text().strip() for option in chosen)}]"
    if node.tag == "textarea":
        return f"[{node.text().strip()}]"
    kind = attribute(node, "type").lower()
    if kind in ("checkbox", "radio"):
        return "☒" if "checked" in node.attrs else "☐"
    if kind in ("hidden", "password"):
        return ""
    most = f" of {attribute(node, 'max') or 1}" if node.tag in ("meter", "progress") else ""
    return f"[{attribute(node, 'value')}{most}]"


def picture(node: LexborNode) -> str:
    """Empty for a spacer, a tracking pixel, or an icon that has no name."""
    if min(_sides(node)) <= _LARGEST_SPACER:
        return ""
    name = attribute(node, "alt") or attribute(node, "aria-label") or attribute(node, "title")
    if node.tag == "svg":
        name = name or "; ".join(words.text() for words in node.css("title, text"))
        if not name and not node.css_first("image"):
            return ""
    source = attribute(node, "src").strip()
    if not name.strip() and not source.lower().startswith("data:"):
        name = re.split(r"[/\\:]", re.split(r"[?#@]", source)[0])[-1][:_LONGEST_NAME]
    return f"[Picture: {name.strip()}]" if name.strip() else "[Picture]"


def is_missed(node: LexborNode) -> bool:
    """Whether a picture is more than an icon, and does not come with its email."""
    return max(_sides(node)) > _LARGEST_ICON and not attribute(node, "src").startswith("cid:")


def icon_in(cell: LexborNode) -> str:
    """Tables of features often say yes and no with nothing but an icon."""
    icon = cell.css_first("svg, i[class], span[class*=icon]")
    if icon is None or icon.text().strip():
        return ""
    name = " ".join(attribute(icon, "class").split())[:_LONGEST_NAME]
    return f"[Icon: {name}]" if name else "[Icon]"


def _sides(node: LexborNode) -> list[int]:
    return [integer(node, side, _LARGEST_ICON + 1) for side in ("width", "height")]


def formula(node: LexborNode) -> str:
    """MathML, on one line."""
    if (node.tag or "").startswith("annotation") or node.tag == "mphantom":
        return ""
    parts = [formula(child) for child in node.iter() if child.is_element_node]
    if not parts:
        return node.text().strip()
    template = _FORMULA_PARTS.get(node.tag or "", "")
    if template.count("{}") == len(parts):
        return template.format(*parts)
    return _FORMULA_GROUPS.get(node.tag or "", "{}").format(" ".join(filter(None, parts)))


def address(link: LexborNode) -> str:
    """What follows a link's text. A very long address is a tracker's, and only its site is kept."""
    url = "".join(attribute(link, "href").split())
    site, words = _WEB_ADDRESS.match(url), link.text().strip()
    if not site or words.rstrip("/") == url.removeprefix("mailto:").rstrip("/"):
        return ""
    return f" <{url if len(url) <= _LONGEST_ADDRESS else site[0][:_LONGEST_NAME] + '/…'}>"


def generated(node: LexborNode, content: str) -> str:
    """The text that a style puts before or after an element, such as a sign or a currency."""
    words = []
    for token in tinycss2.parse_component_value_list(content):
        if token.type == "string":
            words.append(token.value)
        elif token.type == "function" and token.lower_name == "attr":
            words.append(attribute(node, tinycss2.serialize(token.arguments).strip()))
    return _ICON_GLYPHS.sub("", "".join(words))
