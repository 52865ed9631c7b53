"""Numbers the items of a list as a browser does."""

import re
from string import ascii_lowercase

from selectolax.lexbor import LexborNode

from roundtable.extraction.docx.outline import spell
from roundtable.extraction.html.styles import Style, attribute

_TYPES = {
    "1": "decimal",
    "a": "lower-alpha",
    "A": "upper-alpha",
    "i": "lower-roman",
    "I": "upper-roman",
}
_KIND = re.compile(r"decimal|(?:lower|upper)-(?:alpha|latin|roman)|disc|circle|square|none")
_INTEGER = re.compile(r"\s*[-+]?\d{1,9}")
_LARGEST_ROMAN = 3999


class Numbering:
    def __init__(self, node: LexborNode, style: Style) -> None:
        self._kind = _kind(node, style) or ("decimal" if node.tag == "ol" else "disc")
        self._step = -1 if "reversed" in node.attrs else 1
        first = sum(map(_is_an_item, node.iter())) if self._step < 0 else 1
        self._next = integer(node, "start", first)

    def marker(self, item: LexborNode, style: Style) -> str:
        """Markdown has only decimal lists, so a letter or a numeral follows a bullet."""
        number = integer(item, "value", self._next)
        self._next = number + self._step
        kind = _kind(item, style) or self._kind
        # Google Docs turns a list's own numbers off, and draws them with a counter.
        if "counter" in (before := style.get("before", "")):
            kind = (_KIND.findall(before) or ["decimal"])[-1]
        if kind in ("disc", "circle", "square", "none"):
            return "- "
        if kind == "decimal" or not 0 < number <= _LARGEST_ROMAN:
            return f"{number}. "
        label = spell(number, "lowerRoman") if kind.endswith("roman") else _letters(number)
        return f"- {label.upper() if kind.startswith('upper') else label}. "


def integer(node: LexborNode, name: str, default: int) -> int:
    """Browsers read an attribute's leading digits, and ignore the rest."""
    digits = _INTEGER.match(attribute(node, name))
    return int(digits[0]) if digits else default


def _is_an_item(node: LexborNode) -> bool:
    return node.tag == "li" and "hidden" not in node.attrs


def _kind(node: LexborNode, style: Style) -> str | None:
    named = _KIND.search(style.get("list-style", ""))
    return named[0] if named else _TYPES.get(attribute(node, "type"))


def _letters(number: int) -> str:
    before, last = divmod(number - 1, len(ascii_lowercase))
    return (_letters(before) if before else "") + ascii_lowercase[last]
