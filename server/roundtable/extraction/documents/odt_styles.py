"""What an ODT's styles say of its text, and the labels that they give to its lists."""

import re
from functools import cache
from xml.etree.ElementTree import Element

from roundtable.extraction.docx.looks import Look, Shift
from roundtable.extraction.docx.outline import spell
from roundtable.extraction.docx.package import local_name

OFFICE, TEXT, STYLE, TABLE, DRAW = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "text", "style", "table", "drawing")
)
Properties = dict[str, str]

_LONGEST_STYLE_CHAIN = 20
_LEAST_SHIFT_PERCENT = 8
_NUMBER_FORMS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_NUMBER_FORMS |= {"": "none", "01, 02, 03, ...": "decimalZero"}


class Styles:
    def __init__(self, *sources: Element) -> None:
        """Of two styles with one name, that of the later source holds."""
        self._styles: dict[tuple[str, str], Element] = {}
        self._lists: dict[str, list[Properties]] = {}
        self.outline: list[Properties] = []
        for each in (each for source in sources for each in source):
            name = each.get(f"{STYLE}name", "")
            if each.tag in (f"{STYLE}style", f"{STYLE}default-style"):
                self._styles[each.get(f"{STYLE}family", ""), name] = each
            elif each.tag == f"{TEXT}list-style":
                self._lists[name] = _levels(each)
            elif each.tag == f"{TEXT}outline-style":
                self._lists[name] = self.outline = _levels(each)
        self.properties = cache(self._inherited)

    def levels(self, name: str | None) -> list[Properties]:
        return self._lists.get(name or "", [])

    def _inherited(self, family: str, name: str) -> Properties:
        values: Properties = {}
        for _ in range(_LONGEST_STYLE_CHAIN):
            style = self._styles.get((family, name), Element("style"))
            values = _attributes(style, *style.findall(f"{STYLE}text-properties")) | values
            # The default style has no name. A span without a setting takes its paragraph's.
            if not name:
                break
            name = style.get(f"{STYLE}parent-style-name", "")
        return values


def look_of(properties: Properties) -> Look:
    return Look(
        _shift(properties.get("text-position", "0%").split()[0]),
        struck=properties.get("text-line-through-style", "none") != "none",
        hidden=properties.get("display") == "none",
        # LibreOffice tells fonts of one name apart as "Symbol1", "Symbol2" and so on.
        font=re.sub(r"(?<=[^ \d])\d+$", "", properties.get("font-name", "")),
    )


def count(counts: dict[int, int], levels: list[Properties], depth: int, restart: str | None) -> str:
    """Counts one more item of a list, and gives its label."""

    def level(index: int) -> Properties:
        return levels[index] if index < len(levels) else {}

    def start(index: int) -> int:
        return int(level(index).get("start-value", 1))

    def number(index: int) -> str:
        form = _NUMBER_FORMS.get(level(index).get("num-format", "1"), "decimal")
        return spell(counts.get(index, start(index)), form)

    counts[depth] = int(restart) if restart else counts.get(depth, start(depth) - 1) + 1
    # A level that was skipped counts as begun.
    for outer in range(depth):
        counts.setdefault(outer, start(outer))
    for deeper in [index for index in counts if index > depth]:
        del counts[deeper]
    own = level(depth)
    if "num-format" not in own:
        return "-"
    if pattern := own.get("num-list-format"):
        return re.sub(r"%(\d+)%", lambda place: number(int(place[1]) - 1), pattern)
    first = max(depth + 1 - int(own.get("display-levels", 1)), 0)
    numbers = ".".join(filter(None, map(number, range(first, depth + 1))))
    return own.get("num-prefix", "") + numbers + own.get("num-suffix", "")


def _levels(style: Element) -> list[Properties]:
    stated = {each.get(f"{TEXT}level"): _attributes(each) for each in style}
    return [stated.get(str(level), {}) for level in range(1, 11)]


def _attributes(*elements: Element) -> Properties:
    return {local_name(name): value for each in elements for name, value in each.items()}


def _shift(position: str) -> Shift:
    """From "super", "sub" or a share of the font's height."""
    percent = {"super": 33.0, "sub": -33.0}.get(position) or float(position.removesuffix("%"))
    if abs(percent) < _LEAST_SHIFT_PERCENT:
        return ""
    return "raised" if percent > 0 else "lowered"
