"""Writes the paragraphs and tables of one part of a DOCX as Markdown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from roundtable.extraction.docx.outline import Outline
from roundtable.extraction.docx.package import Link, is_on, setting

PICTURES = "The pictures in the document were left out."
_TRACKED = "Tracked changes were read as if accepted, so deleted text was left out."
_HIDDEN = "Hidden text was left out."
_SYMBOLS = "Some characters from symbol fonts could not be read, and show as \ufffd."
_EQUATIONS = "Equations were written on one line, and may have lost some of their structure."
_EMBEDDED = "Objects and files embedded in the document were left out."

_LEFT_OUT = {
    "del": _TRACKED,
    "moveFrom": _TRACKED,
    "blip": PICTURES,
    "imagedata": PICTURES,
    "commentReference": "The comments in the document were left out.",
    "chart": "The charts in the document were left out.",
    "relIds": "The SmartArt diagrams in the document were left out.",
    "OLEObject": _EMBEDDED,
    "altChunk": _EMBEDDED,
}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_WINGDINGS = {"FB": "✗", "FC": "✓", "FD": "☒", "FE": "☑", "A8": "☐", "6F": "☐", "E0": "→"}
_EQUATION_PARTS = {"num": "({})", "den": "/({})", "sup": "^({})", "sub": "_({})", "rad": "√({})"}
_HYPERLINK_FIELD = re.compile(r'\s*HYPERLINK\s+"([^"]+)"')
_MOST_COLUMNS = 63


@dataclass
class Findings:
    """What the parts of one document share."""

    outline: Outline
    warnings: set[str] = field(default_factory=set)
    notes: dict[tuple[str, str], int] = field(default_factory=dict)
    """The number of each footnote and endnote, in the order in which they are cited."""


class Writer:
    def __init__(self, findings: Findings, links: dict[str, Link]) -> None:
        self._findings = findings
        self._warn = findings.warnings.add
        self._links = links
        # Fields nest, and may span paragraphs.
        self._instructions: list[str] = []

    def write(self, parent: Element) -> str:
        return "\n\n".join(self._blocks(parent))

    def _children(self, parent: Element) -> Iterator[Element]:
        # Alternatives say the same thing twice, for newer and older versions of Word.
        for child in parent[:1] if parent.tag == "AlternateContent" else parent:
            if child.tag in _LEFT_OUT:
                self._warn(_LEFT_OUT[child.tag])
            # Properties hold no text, but do hold elements named like text, such as tab stops.
            elif not child.tag.endswith("Pr") or child.tag == "spPr":
                yield child

    def _find(self, parent: Element, *tags: str) -> Iterator[Element]:
        """Look through wrappers, such as content controls and tracked insertions."""
        for child in self._children(parent):
            if child.tag in tags:
                yield child
            else:
                yield from self._find(child, *tags)

    def _blocks(self, parent: Element) -> Iterator[str]:
        for block in self._find(parent, "p", "tbl"):
            yield from self._paragraph(block) if block.tag == "p" else self._table(block)

    def _paragraph(self, paragraph: Element) -> Iterator[str]:
        boxes: list[Element] = []
        text = self._within(paragraph, boxes).strip()
        properties = paragraph.find("pPr")
        is_gone = any(is_on(properties, f"rPr/{change}") for change in ("del", "moveFrom"))
        # An empty item still takes its number, but a deleted one does not.
        prefix = "" if is_gone and not text else self._findings.outline.prefix(properties)
        if text:
            yield prefix + text
        for box in boxes:
            yield from self._blocks(box)

    def _table(self, table: Element) -> Iterator[str]:
        rows = []
        for row in self._find(table, "tr"):
            if is_on(row, "trPr/del"):
                self._warn(_TRACKED)
                continue
            # Blanks under a merged cell keep the others in their columns.
            cells = [""] * _columns(row, "trPr/gridBefore", 0)
            for cell in self._find(row, "tc"):
                text = "\n".join(self._blocks(cell))
                cells.append(text.replace("|", r"\|").replace("\n", "<br>"))
                cells += [""] * (_columns(cell, "tcPr/gridSpan", 1) - 1)
            rows.append(cells)
        if any(map(any, rows)):
            width = max(map(len, rows))
            rows[0] += [""] * (width - len(rows[0]))
            rows.insert(1, ["---"] * width)
            yield "\n".join(f"| {' | '.join(cells)} |" for cells in rows)

    def _within(self, parent: Element, boxes: list[Element]) -> str:
        return "".join([self._inline(child, boxes) for child in self._children(parent)])

    def _inline(self, element: Element, boxes: list[Element]) -> str:
        match element.tag:
            case "t":
                return element.text or ""
            case "r":
                return self._run(element, boxes)
            case tag if tag in _CHARACTERS:
                return _CHARACTERS[tag]
            case "txbxContent":
                # A text box floats, so it follows the paragraph and does not split a sentence.
                boxes.append(element)
                return ""
            case "textpath":
                return element.get("string", "")
            case "rt":
                return f"({self._within(element, boxes)})"
            case "hyperlink":
                link = self._links.get(element.get("id", ""))
                text = self._within(element, boxes)
                if link is None:
                    return text
                anchor = element.get("anchor")
                return text + _address(f"{link.target}#{anchor}" if anchor else link.target, text)
            case "fldSimple":
                return self._within(element, boxes) + _field_address(element.get("instr", ""))
            case "fldChar" | "instrText":
                return self._field(element)
            case "footnoteReference" | "endnoteReference":
                notes = self._findings.notes
                note = element.tag.removesuffix("Reference"), element.get("id", "")
                return f"[^{notes.setdefault(note, len(notes) + 1)}]"
            case "sym":
                return self._symbol(element)
            case "oMath":
                self._warn(_EQUATIONS)
                return self._equation(element)
            case "ins" | "moveTo":
                self._warn(_TRACKED)
        return self._within(element, boxes)

    def _run(self, run: Element, boxes: list[Element]) -> str:
        text = self._within(run, boxes)
        look = run.find("rPr")
        if look is None or not text.strip():
            return text
        if is_on(look, "vanish"):
            self._warn(_HIDDEN)
            return ""
        # The two looks that change the meaning: 10⁶ is not 106, and struck text does not hold.
        if setting(look, "vertAlign") == "superscript" and text.lstrip("-−+")[:1].isdigit():
            return f"^{text}"
        return f"~~{text}~~" if is_on(look, "strike") or is_on(look, "dstrike") else text

    def _field(self, element: Element) -> str:
        step = element.get("fldCharType")
        if step == "begin":
            self._instructions.append("")
            return _form_value(element)
        if self._instructions and step == "end":
            return _field_address(self._instructions.pop())
        if self._instructions and element.tag == "instrText":
            self._instructions[-1] += element.text or ""
        return ""

    def _symbol(self, symbol: Element) -> str:
        code = symbol.get("char", "")[-2:].upper()
        if symbol.get("font") == "Wingdings" and code in _WINGDINGS:
            return _WINGDINGS[code]
        self._warn(_SYMBOLS)
        return "\ufffd"

    def _equation(self, element: Element) -> str:
        if element.tag == "t":
            return element.text or ""
        parts = [self._equation(child) for child in self._children(element)]
        if element.tag == "d":
            return f"({', '.join(parts)})"
        if element.tag == "nary":
            parts.insert(0, setting(element, "naryPr/chr") or "∫")
        text = "".join(parts)
        return text and _EQUATION_PARTS.get(element.tag, "{}").format(text)


def _columns(element: Element, path: str, default: int) -> int:
    return min(int(setting(element, path) or default), _MOST_COLUMNS)


def _address(url: str, text: str = "") -> str:
    return "" if text.strip() == url.removeprefix("mailto:") else f" <{url}>"


def _field_address(instruction: str) -> str:
    link = _HYPERLINK_FIELD.match(instruction)
    return _address(link[1]) if link else ""


def _form_value(start: Element) -> str:
    """Check boxes and drop-down lists keep their state in the field, not in its text."""
    if (box := start.find("ffData/checkBox")) is not None:
        state = "default" if box.find("checked") is None else "checked"
        return "☒" if is_on(box, state) else "☐"
    choices = start.findall("ffData/ddList/listEntry")
    chosen = int(setting(start, "ffData/ddList/result") or 0)
    return choices[chosen].get("val", "") if chosen < len(choices) else ""
