"""Writes the elements of a page as Markdown, without escapes, which would change a quote."""

import re
from collections.abc import Iterator
from functools import partial
from textwrap import indent

from selectolax.lexbor import LexborNode

from roundtable.extraction.docx import omissions, symbols
from roundtable.extraction.html import objects
from roundtable.extraction.html.flow import Flow, fenced, joined
from roundtable.extraction.html.limits import MAX_DEPTH
from roundtable.extraction.html.lists import Numbering, integer
from roundtable.extraction.html.looks import Look, gap_around, is_hidden, look_of, shift_of
from roundtable.extraction.html.styles import Style, Styles, attribute
from roundtable.extraction.results import check_length, too_complex
from roundtable.extraction.tables import Block, Cell, Row, Tables

PICTURES = "Pictures were left out, and are named where they stood."
EMBEDDED = "Frames, videos and other embedded content were left out."
_COUNTERS = "Some numbers of headings or items are drawn by a style, and may be missing or differ."

_NOT_SHOWN = ("head", "title", "script", "style", "template", "datalist", "rp", "noframes")
# KaTeX draws each formula a second time, from loose glyphs.
_KATEX = "katex-html"
_EMBEDDINGS = ("iframe", "frame", "object", "embed", "canvas", "video", "audio")
_SECTIONS = ("thead", "tbody", "tfoot")
_MOST_SPANNED_COLUMNS = 1_000


class Writer:
    def __init__(self, styles: Styles) -> None:
        self.warnings: set[str] = set()
        self._styles = styles
        self._tables = Tables()
        self._generated = 0

    def blocks(self, parent: LexborNode, look: Look, style: Style) -> list[Block]:
        flow = Flow()
        numbering = Numbering(parent, style)
        # A stack and not recursion, because unclosed tags nest thousands deep in old pages.
        stack = [(self._contents(parent, style, look, flow), look)]
        while stack:
            contents, outer = stack[-1]
            if (node := next(contents, None)) is None:
                stack.pop()
            elif node.is_text_node:
                self._text(node.text_content or "", outer, flow)
            elif shown := self._shown(node, outer):
                stack.append((self._element(node, *shown, outer, flow, numbering), shown[1]))
                if len(stack) > MAX_DEPTH:
                    raise too_complex(f"means opening elements that are over {MAX_DEPTH:,} deep")
        return flow.finish()

    def _shown(self, node: LexborNode, outer: Look) -> tuple[Style, Look] | None:
        if node.tag in _NOT_SHOWN or not node.is_element_node or attribute(node, "class") == _KATEX:
            return None
        style = self._styles.of(node)
        if not is_hidden(node, style):
            return style, look_of(node, style, outer)
        node.strip_tags(["script", "style"])
        self._leave_out(node.text())
        return None

    def _leave_out(self, text: str) -> None:
        if any(map(str.isalnum, text)):
            self.warnings.add(omissions.HIDDEN)

    def _text(self, text: str, look: Look, flow: Flow) -> None:
        if look.invisible or look.sizeless:
            self._leave_out(text)
            text = " "
        elif look.symbol_font:
            text = symbols.as_shown(re.sub(r"\s", " ", text), look.symbol_font)
            if symbols.UNKNOWN in text:
                self.warnings.add(omissions.SYMBOLS)
        if look.colours.are_alike and any(map(str.isalnum, text)):
            self.warnings.add(omissions.UNSEEN)
        flow.write(text, look)

    def _contents(
        self, node: LexborNode, style: Style, look: Look, flow: Flow
    ) -> Iterator[LexborNode]:
        self._generate(node, style.get("before"), look, flow)
        yield from node.iter(include_text=True)
        self._generate(node, style.get("after"), look, flow)

    def _generate(self, node: LexborNode, content: str | None, look: Look, flow: Flow) -> None:
        if not content or content in ('""', "none"):
            return
        if "counter" in content:
            self.warnings.add(_COUNTERS)
        else:
            self._generated += len(content)
            check_length(self._generated)
            self._text(objects.generated(node, content), look, flow)

    def _element(
        self,
        node: LexborNode,
        style: Style,
        look: Look,
        outer: Look,
        flow: Flow,
        numbering: Numbering,
    ) -> Iterator[LexborNode]:
        """Writes what surrounds the element's children, and yields those that are still to do."""
        within = partial(self.blocks, node, look, style)
        match tag := node.tag:
            case "br":
                flow.end_line()
            case "h1" | "h2" | "h3" | "h4" | "h5" | "h6":
                title = " ".join(joined(within()).split())
                flow.add([Block(title and f"{'#' * int(tag[1])} {title}", "heading")])
            case "ol" | "ul" | "menu":
                flow.add(within())
            case "li":
                marker, text = numbering.marker(node, style), joined(within())
                hanging = indent(text, " " * (marker.index(" ") + 1)).lstrip()
                flow.add([Block(text and marker + hanging, "item")])
            case "blockquote":
                flow.add([Block(indent(joined(within()), "> "))])
            case "pre":
                code = joined(within())
                flow.add([Block(code and fenced(code))])
            case "table":
                flow.add(self._table(node, look))
            case "input" | "select" | "textarea" | "meter" | "progress":
                self._text(f" {objects.field(node)} ", look._replace(sizeless=False), flow)
            case "img" | "svg":
                if name := objects.picture(node):
                    flow.write(f" {name} ", Look(struck=look.struck))
                    if objects.is_missed(node):
                        self.warnings.add(PICTURES)
            case "math":
                self._text(f" {objects.formula(node)} ", look, flow)
            case _ if tag in _EMBEDDINGS:
                self.warnings.add(EMBEDDED)
            case _:
                gap = gap_around(node, style, outer)
                opening, closing = _brackets(node, style, outer)
                _separate(flow, gap, opening, outer)
                yield from self._contents(node, style, look, flow)
                _separate(flow, "", closing, outer)
                _separate(flow, gap, "", outer)

    def _children(
        self, parent: LexborNode, look: Look, *tags: str
    ) -> list[tuple[LexborNode, Style, Look]]:
        children = (child for child in parent.iter() if child.tag in tags)
        return [(child, *shown) for child in children if (shown := self._shown(child, look))]

    def _table(self, table: LexborNode, outer: Look) -> list[Block]:
        blocks = []
        for caption, style, look in self._children(table, outer, "caption"):
            blocks += self.blocks(caption, look, style)
        rows: list[Row] = []
        sections = self._children(table, outer, *_SECTIONS)
        for section, _, look in sorted(sections, key=lambda part: _SECTIONS.index(part[0].tag)):
            lines = self._children(section, look, "tr")
            for index, (line, _, line_look) in enumerate(lines):
                cells = self._children(line, line_look, "td", "th")
                rows.append([self._cell(*cell, section, len(lines) - index) for cell in cells])
        return [*blocks, *self._tables.write(rows)]

    def _cell(
        self, node: LexborNode, style: Style, look: Look, section: LexborNode, rows_left: int
    ) -> Cell:
        blocks = self.blocks(node, look, style)
        if not blocks and (icon := objects.icon_in(node)):
            blocks = [Block(icon)]
        columns = min(max(integer(node, "colspan", 1), 1), _MOST_SPANNED_COLUMNS)
        # A span of 0 reaches to the end of its section.
        rows = min(abs(integer(node, "rowspan", 1)) or rows_left, rows_left)
        return Cell(blocks, node.tag == "th" or section.tag == "thead", columns, rows)


def _brackets(node: LexborNode, style: Style, outer: Look) -> tuple[str, str]:
    if outer.shift and node.tag in ("sup", "sub"):
        return "^(" if shift_of(node, style) == "raised" else "_(", ")"
    if node.tag == "a":
        return "", objects.address(node)
    return {"rt": ("(", ")"), "q": ("“", "”")}.get(node.tag or "", ("", ""))


def _separate(flow: Flow, gap: str, text: str, look: Look) -> None:
    if gap == "block":
        flow.end_block()
    elif gap:
        flow.write(" ", look)
    if text and not look.invisible:
        flow.write(text, look)
