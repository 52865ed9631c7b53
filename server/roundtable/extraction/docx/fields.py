"""What fields and links add to the text that they show."""

import re
from xml.etree.ElementTree import Element

from roundtable.extraction.docx.package import is_on, setting

_HYPERLINK = re.compile(r'\s*HYPERLINK\s+"([^"]+)"')


class Fields:
    """The fields that are open. They nest, and may span paragraphs."""

    def __init__(self) -> None:
        self._instructions: list[str] = []

    def step(self, element: Element) -> str:
        step = element.get("fldCharType")
        if step == "begin":
            self._instructions.append("")
            return _form_value(element)
        if self._instructions and step == "end":
            return field_address(self._instructions.pop())
        if self._instructions and element.tag == "instrText":
            self._instructions[-1] += element.text or ""
        return ""


def address(url: str, text: str = "") -> str:
    return "" if text.strip() == url.removeprefix("mailto:") else f" <{url}>"


def field_address(instruction: str) -> str:
    link = _HYPERLINK.match(instruction)
    return address(link[1]) if link else ""


def _form_value(start: Element) -> str:
    """Check boxes and drop-down lists keep their state in the field, not in its text."""
    if (box := start.find("ffData/checkBox")) is not None:
        state = "default" if box.find("checked") is None else "checked"
        return "☒" if is_on(box, state) else "☐"
    choices = start.findall("ffData/ddList/listEntry")
    chosen = int(setting(start, "ffData/ddList/result") or 0)
    return choices[chosen].get("val", "") if chosen < len(choices) else ""
