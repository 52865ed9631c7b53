"""Writes the paragraphs and tables of one part of a DOCX as Markdown."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.etree.ElementTree import Element

from roundtable.extraction.docx import omissions, symbols
from roundtable.extraction.docx.fields import Fields, address, field_address
from roundtable.extraction.docx.looks import Look, Looks, is_shading, paragraph_text
from roundtable.extraction.docx.outline import Outline
from roundtable.extraction.docx.package import Link, is_on, setting
from roundtable.extraction.layout import Span
from roundtable.extraction.tables import Block, Cell, Row, Tables

_LEFT_OUT = {
    "del": omissions.TRACKED,
    "moveFrom": omissions.TRACKED,
    "blip": omissions.PICTURES,
    "imagedata": omissions.PICTURES,
    "commentReference": omissions.COMMENTS,
    "chart": "The charts in the document were left out.",
    "relIds": "The SmartArt diagrams in the document were left out.",
    "OLEObject": omissions.EMBEDDED,
    "altChunk": omissions.EMBEDDED,
}
_PARTIAL_LOOKS = (
    "A table's style hides, strikes out or raises the text of some rows or columns. "
    "That text was read as plain text."
)
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_EQUATION_PARTS = {"num": "({})", "den": "/({})", "sup": "^({})", "sub": "_({})", "rad": "√({})"}
_MOST_COLUMNS = 63
_PLAIN = Look("", struck=False, hidden=False, font="")


@dataclass
class Findings:
    """What the parts of one document share."""

    outline: Outline
    looks: Looks
    is_page_coloured: bool
    tables: Tables = field(default_factory=Tables)
    warnings: set[str] = field(default_factory=set)
    notes: dict[tuple[str, str], int] = field(default_factory=dict)
    """The number of each footnote and endnote, in the order in which they are cited."""


class _Surroundings(NamedTuple):
    """What a table or a text box hands down to its paragraphs."""

    table_style: str | None = None
    is_shaded: bool = False


@dataclass
class _Paragraph:
    style: str | None
    around: _Surroundings
    spans: list[Span] = field(default_factory=list)
    boxes: list[Element] = field(default_factory=list)


class Writer:
    def __init__(self, findings: Findings, links: dict[str, Link]) -> None:
        self._findings = findings
        self._warn = findings.warnings.add
        self._links = links
        self._fields = Fields()

    def write(self, parent: Element) -> str:
        around = _Surroundings(is_shaded=self._findings.is_page_coloured)
        return "\n\n".join(block.text for block in self._blocks(parent, around))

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

    def _blocks(self, parent: Element, around: _Surroundings) -> Iterator[Block]:
        for block in self._find(parent, "p", "tbl"):
            yield from (self._paragraph if block.tag == "p" else self._table)(block, around)

    def _paragraph(self, paragraph: Element, around: _Surroundings) -> Iterator[Block]:
        properties = paragraph.find("pPr")
        if properties is not None and is_shading(properties.find("shd")):
            around = around._replace(is_shaded=True)
        content = _Paragraph(setting(properties, "pStyle"), around)
        self._within(paragraph, _PLAIN, content)
        text = paragraph_text(content.spans)
        is_gone = any(is_on(properties, f"rPr/{change}") for change in ("del", "moveFrom"))
        # An empty item still takes its number, but a deleted one does not.
        prefix = "" if is_gone and not text else self._findings.outline.prefix(properties)
        if text:
            yield Block(prefix + text)
        for box in content.boxes:
            # A text box mostly has a fill of its own.
            yield from self._blocks(box, _Surroundings(is_shaded=True))

    def _table(self, table: Element, around: _Surroundings) -> Iterator[Block]:
        style = setting(table, "tblPr/tblStyle")
        if self._findings.looks.has_partial_looks(style):
            self._warn(_PARTIAL_LOOKS)
        around = _Surroundings(style, around.is_shaded or is_shading(table.find("tblPr/shd")))
        rows: list[Row] = []
        above: dict[int, Cell] = {}
        for row in self._find(table, "tr"):
            if is_on(row, "trPr/del"):
                self._warn(omissions.TRACKED)
            else:
                cells, above = self._row(row, above, around)
                rows.append(cells)
        return self._findings.tables.write(rows)

    def _row(
        self, row: Element, above: dict[int, Cell], around: _Surroundings
    ) -> tuple[Row, dict[int, Cell]]:
        """The cells that begin in this row, and all that it shows by their first columns."""
        left, is_header = _columns(row, "trPr/gridBefore", 0), is_on(row, "trPr/tblHeader")
        begun, shown = [Cell([], columns=left)] if left else [], {}
        for element in self._find(row, "tc"):
            is_shaded = around.is_shaded or is_shading(element.find("tcPr/shd"))
            blocks = list(self._blocks(element, _Surroundings(around.table_style, is_shaded)))
            cell = Cell(blocks, is_header, max(_columns(element, "tcPr/gridSpan", 1), 1))
            continues = setting(element, "tcPr/vMerge") in ("", "continue") and not blocks
            if continues and left in above and above[left].columns == cell.columns:
                cell = above[left]
                cell.rows += 1
            else:
                begun.append(cell)
            shown[left] = cell
            left += cell.columns
        return begun, shown

    def _within(self, parent: Element, look: Look, paragraph: _Paragraph) -> None:
        for child in self._children(parent):
            self._inline(child, look, paragraph)

    def _inline(self, element: Element, look: Look, paragraph: _Paragraph) -> None:
        spans = paragraph.spans
        match element.tag:
            case "r":
                own = self._findings.looks.of(
                    element, paragraph.style, paragraph.around.table_style
                )
                self._within(element, own, paragraph)
            case "fldChar" | "instrText":
                if (text := self._fields.step(element)) and not look.hidden:
                    spans.append(Span(text, "", look.struck))
            case _ if look.hidden:
                if "".join(element.itertext()).strip():
                    self._warn(omissions.HIDDEN)
            case "t":
                if look.white and not paragraph.around.is_shaded and (element.text or "").strip():
                    self._warn(omissions.UNSEEN)
                spans.append(self._shown(element.text or "", look.font, look))
            case "sym":
                sign = chr(int(element.get("char", "FFFD"), 16))
                spans.append(self._shown(sign, element.get("font", ""), look))
            case tag if tag in _CHARACTERS:
                spans.append(Span(_CHARACTERS[tag], look.shift, look.struck))
            case "footnoteReference" | "endnoteReference":
                notes = self._findings.notes
                note = element.tag.removesuffix("Reference"), element.get("id", "")
                spans.append(Span(f"[^{notes.setdefault(note, len(notes) + 1)}]", "", look.struck))
            case "txbxContent":
                # A text box floats, so it follows the paragraph and does not split a sentence.
                paragraph.boxes.append(element)
            case "textpath":
                spans.append(Span(element.get("string", "")))
            case "oMath":
                self._warn(omissions.EQUATIONS)
                spans.append(Span(self._equation(element)))
            case _:
                self._wrapper(element, look, paragraph)

    def _wrapper(self, element: Element, look: Look, paragraph: _Paragraph) -> None:
        spans, start = paragraph.spans, len(paragraph.spans)
        self._within(element, look, paragraph)
        match element.tag:
            case "rt":
                spans[start:] = [Span("("), *spans[start:], Span(")")]
            case "hyperlink" if link := self._links.get(element.get("id", "")):
                anchor = element.get("anchor")
                url = f"{link.target}#{anchor}" if anchor else link.target
                if text := "".join(span.text for span in spans[start:]):
                    spans.append(Span(address(url, text)))
            case "fldSimple":
                spans.append(Span(field_address(element.get("instr", ""))))
            case "ins" | "moveTo":
                self._warn(omissions.TRACKED)

    def _shown(self, text: str, font: str, look: Look) -> Span:
        shown = symbols.as_shown(text, font)
        if shown != text and symbols.UNKNOWN in shown:
            self._warn(omissions.SYMBOLS)
        return Span(shown, look.shift, look.struck)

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
