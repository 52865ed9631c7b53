"""A Word document with named styles, real lists and linked notes.

The XML is written here because python-docx has no links, bookmarks, numbering or formulas.
"""

import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, pairwise
from pathlib import Path
from xml.etree.ElementTree import Element, tostring
from zipfile import ZIP_DEFLATED, ZipFile

from roundtable.exports import document as doc
from roundtable.exports.writers.ooxml import element, equation, m, w

_FIXED_PARTS = {
    "[Content_Types].xml": "types.xml",
    "_rels/.rels": "package.xml",
    "word/styles.xml": "styles.xml",
    "word/settings.xml": "settings.xml",
    "word/footer.xml": "footer.xml",
}
_SCHEMAS = "http://schemas.openxmlformats.org"
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_WORD = {
    "xmlns:w": f"{_SCHEMAS}/wordprocessingml/2006/main",
    "xmlns:m": f"{_SCHEMAS}/officeDocument/2006/math",
    "xmlns:r": _RELATIONS,
}
_PROPERTIES = {
    "xmlns:cp": f"{_SCHEMAS}/package/2006/metadata/core-properties",
    "xmlns:dc": "http://purl.org/dc/elements/1.1/",
}
# In twentieths of a point.
_PAGE_WIDTH, _PAGE_HEIGHT, _MARGIN, _STEP = 11_906, 16_838, 1_440, 360
_COMPACT_MARGIN = 960
# Digits and marks, N, go the way of the letters before them.
_DIRECTIONS = {"L": "L", "R": "R", "AL": "R", "EN": "N", "AN": "N", "NSM": "N"}
# LibreOffice goes by letters and not by runs: without these it would show `--force` as `force--`.
_LEFT_TO_RIGHT_MARK, _RIGHT_TO_LEFT_MARK = "\u200e", "\u200f"


def write(document: doc.Document) -> bytes:
    writer = _Writer(compact=document.compact)
    margin = _COMPACT_MARGIN if document.compact else _MARGIN
    margins = dict.fromkeys(("top", "right", "bottom", "left"), margin)
    margins |= {"header": margin // 2, "footer": margin // 2, "gutter": 0}
    body = w(
        "body",
        writer.paragraph([doc.Text(document.title)], _Frame("Title")),
        writer.paragraph([doc.Text(document.subtitle)], _Frame("Subtitle")),
        *writer.blocks(document.blocks, _Frame()),
        w(
            "sectPr",
            Element("w:footerReference", {"w:type": "default", "r:id": "footer"}),
            w("pgSz", w=_PAGE_WIDTH, h=_PAGE_HEIGHT),
            Element("w:pgMar", {f"w:{side}": str(size) for side, size in margins.items()}),
        ),
    )
    title = element("dc:title", text=document.title)
    author = element("dc:creator", text="AI RoundTable")
    parts = {
        "word/document.xml": _xml("w:document", _WORD, [body]),
        "word/numbering.xml": _xml("w:numbering", _WORD, writer.numbering()),
        "word/_rels/document.xml.rels": _xml(
            "Relationships", {"xmlns": f"{_SCHEMAS}/package/2006/relationships"}, writer.relations()
        ),
        "docProps/core.xml": _xml("cp:coreProperties", _PROPERTIES, [title, author]),
    }
    fixed = _FIXED_PARTS | ({"word/styles.xml": "compact.xml"} if document.compact else {})
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as package:
        for name, source in fixed.items():
            package.writestr(name, (Path(__file__).with_name("word") / source).read_bytes())
        for name, content in parts.items():
            package.writestr(name, content)
    return file.getvalue()


def _xml(tag: str, namespaces: dict[str, str], children: Sequence[Element]) -> bytes:
    root = Element(tag, namespaces)
    root.extend(children)
    content: bytes = tostring(root, "UTF-8", xml_declaration=True)
    return content


@dataclass(frozen=True)
class _Frame:
    """What a paragraph takes from the blocks around it, since Word's do not nest."""

    style: str = "BodyText"
    indent: int = 0
    level: int = 0
    """How many lists it is in."""
    numbering: int | None = None
    alignment: doc.Alignment = "left"

    def inside(self, style: str) -> "_Frame":
        return replace(self, style=style, indent=self.indent + _STEP)


class _Writer:
    def __init__(self, *, compact: bool) -> None:
        self._compact = compact
        self._urls: dict[str, str] = {}
        self._lists: list[tuple[int, int | None]] = []
        """The level and the start of each."""
        self._bookmarks = count()

    def blocks(self, blocks: Sequence[doc.Block], frame: _Frame) -> Iterator[Element]:
        for block in blocks:
            match block:
                case doc.Heading(level, text, anchor):
                    heading = self.paragraph([doc.Text(text)], _Frame(f"Heading{level}"))
                    heading.extend(self._bookmark(anchor))
                    yield heading
                case doc.Paragraph(inlines, style):
                    named = frame.style if style == "body" else style.title()
                    yield self.paragraph(inlines, replace(frame, style=named))
                case doc.Formula(_, math) if math:
                    yield w("p", _layout(frame, rtl=False), m("oMathPara", equation(math)))
                case doc.Code(text) | doc.Formula(text):
                    yield self.paragraph([doc.Text(text)], replace(frame, style="Code"))
                case doc.Rule():
                    yield self.paragraph([], replace(frame, style="Rule"))
                case doc.Quote(inner):
                    yield from self.blocks(inner, frame.inside("Quote"))
                case doc.Speech(inner):
                    yield from self.blocks(inner, frame)
                case doc.Items():
                    yield from self._items(block, frame)
                case doc.Table():
                    yield self._table(block, frame)
                    # Word joins tables that touch.
                    yield self.paragraph([], _Frame("TableText"))
                case doc.Note(label, source, quote):
                    yield self.paragraph([label, doc.Text(" "), *source], _Frame("NoteSource"))
                    yield from self.blocks(quote, frame.inside("Quote"))

    def paragraph(self, inlines: Sequence[doc.Inline], frame: _Frame) -> Element:
        rtl = frame.style != "Code" and doc.right_to_left(doc.words(inlines))
        content = (each for inline in inlines for each in self._inline(inline, rtl=rtl))
        if self._compact and any(isinstance(each, doc.Formula) for each in inlines):
            frame = replace(frame, style="WithFormula")
        return w("p", _layout(frame, rtl=rtl), *content)

    def numbering(self) -> list[Element]:
        """A definition for each list, so that none goes on counting from another."""
        definitions, uses = [], []
        for number, (depth, start) in enumerate(self._lists, 1):
            levels = (
                w(
                    "lvl",
                    w("start", val=start or 0),
                    w("numFmt", val="bullet" if start is None else "decimal"),
                    w("lvlText", val="•" if start is None else f"%{level + 1}."),
                    ilvl=level,
                )
                for level in range(depth + 1)
            )
            definitions.append(w("abstractNum", *levels, abstractNumId=number))
            uses.append(w("num", w("abstractNumId", val=number), numId=number))
        return definitions + uses

    def relations(self) -> list[Element]:
        parts = [
            element("Relationship", Id=name, Type=f"{_RELATIONS}/{name}", Target=f"{name}.xml")
            for name in ("styles", "numbering", "settings", "footer")
        ]
        kind = f"{_RELATIONS}/hyperlink"
        return parts + [
            element("Relationship", Id=name, Type=kind, Target=url, TargetMode="External")
            for url, name in self._urls.items()
        ]

    def _items(self, items: doc.Items, frame: _Frame) -> Iterator[Element]:
        self._lists.append((frame.level, items.start))
        inner = replace(frame.inside("ListParagraph"), level=frame.level + 1)
        numbered = replace(inner, numbering=len(self._lists))
        for item in items.items:
            # Only a paragraph can bear the bullet.
            opens_with_one = item and isinstance(item[0], doc.Paragraph)
            first, *rest = item if opens_with_one else [doc.Paragraph([]), *item]
            yield from self.blocks([first], numbered)
            yield from self.blocks(rest, inner)

    def _table(self, table: doc.Table, frame: _Frame) -> Element:
        room = _PAGE_WIDTH - 2 * _MARGIN - frame.indent
        lengths = ([len(doc.words(cell.inlines)) for cell in row] for row in table.rows)
        shares = [min(max(*column, 6), 30) + 4 for column in zip(*lengths, strict=True)]
        frames = [_Frame("TableText", alignment=each) for each in table.alignments]
        header, *rows = (
            [
                w("tc", self.paragraph(cell.inlines, column))
                for cell, column in zip(row, frames, strict=True)
            ]
            for row in table.rows
        )
        return w(
            "tbl",
            w(
                "tblPr",
                w("tblStyle", val="Table"),
                w("bidiVisual") if doc.right_to_left(doc.words(table.rows[0][0].inlines)) else None,
                w("tblW", w=room, type="dxa"),
                w("tblInd", w=frame.indent, type="dxa"),
                w("tblLayout", type="fixed"),
                w("tblLook", val="0020", firstRow=1),
            ),
            w("tblGrid", *(w("gridCol", w=room * share // sum(shares)) for share in shares)),
            w("tr", w("trPr", w("tblHeader")), *header),
            *(w("tr", *row) for row in rows),
        )

    def _bookmark(self, anchor: str) -> Iterator[Element]:
        if anchor:
            number = next(self._bookmarks)
            yield w("bookmarkStart", id=number, name=anchor)
            yield w("bookmarkEnd", id=number)

    def _inline(self, inline: doc.Inline, *, rtl: bool) -> Iterator[Element]:
        match inline:
            case doc.Formula(source, math):
                yield equation(math) if math else _run(source, "InlineCode")
            case doc.Label(kind, text, anchor, target):
                yield from self._bookmark(anchor)
                if rtl:
                    yield _run(_RIGHT_TO_LEFT_MARK, rtl=True)
                run = _run(f"[{text}]", kind.title())
                yield w("hyperlink", run, anchor=target) if target else run
                if kind == "passage":
                    yield _run("\u00a0")
            case doc.Text(text, marks, url, target) if url or target:
                link = w("hyperlink", *_runs(text, "Hyperlink", marks, rtl=rtl))
                if url:
                    link.set("r:id", self._urls.setdefault(url, f"link{len(self._urls)}"))
                else:
                    link.set("w:anchor", target)
                yield link
            case doc.Text(text, marks) if rtl and "code" in marks:
                yield _run(_LEFT_TO_RIGHT_MARK)
                yield _run(text, "InlineCode", marks)
                yield _run(_LEFT_TO_RIGHT_MARK)
            case doc.Text(text, marks):
                yield from _runs(text, "InlineCode" if "code" in marks else "", marks, rtl=rtl)


def _layout(frame: _Frame, *, rtl: bool) -> Element:
    layout = w("pPr", w("pStyle", val=frame.style))
    if frame.numbering:
        layout.append(w("numPr", w("ilvl", val=frame.level - 1), w("numId", val=frame.numbering)))
    if rtl:
        layout.append(w("bidi"))
    if frame.indent:
        layout.append(w("ind", left=frame.indent, hanging=_STEP if frame.numbering else 0))
    if frame.alignment != "left":
        layout.append(w("jc", val=frame.alignment))
    return layout


def _runs(text: str, style: str, marks: Sequence[doc.Mark], *, rtl: bool) -> Iterator[Element]:
    """Word takes direction from the run, not from its letters. `rtl` is the paragraph's."""
    kinds = "".join(_DIRECTIONS.get(unicodedata.bidirectional(each), " ") for each in text)
    against = re.finditer("L([^R]*[LN])?" if rtl else "R([^L]*[RN])?", kinds)
    cuts = [0, *(cut for each in against for cut in each.span()), len(text)]
    for place, (start, end) in enumerate(pairwise(cuts)):
        if start < end:
            yield _run(text[start:end], style, marks, rtl=rtl != bool(place % 2))


def _run(
    text: str, style: str = "", marks: Sequence[doc.Mark] = (), *, rtl: bool = False
) -> Element:
    switches = {
        "b": "strong" in marks,
        "bCs": "strong" in marks,
        "i": "em" in marks,
        "iCs": "em" in marks,
        "strike": "s" in marks,
        "rtl": rtl,
    }
    look = w("rPr", w("rStyle", val=style) if style else None)
    look.extend(w(name) for name, is_on in switches.items() if is_on)
    breaks = {"\n": "br", "\t": "tab"}
    pieces = filter(None, re.split("([\n\t])", text))
    content = (w(breaks[each]) if each in breaks else w("t", text=each) for each in pieces)
    return w("r", look if len(look) else None, *content)
