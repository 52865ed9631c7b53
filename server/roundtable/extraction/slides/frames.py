"""The contents of a slide's frames: tables, SmartArt, charts and embedded files."""

from collections import defaultdict
from collections.abc import Iterator

from lxml.etree import _Element as Element
from pptx.oxml import parse_xml

from roundtable.extraction.slides.charts import chart
from roundtable.extraction.slides.gaps import Gap
from roundtable.extraction.slides.paragraphs import RELATIONSHIP, Writer, is_true, name_of, setting
from roundtable.extraction.tables import Block, Cell, Tables


def frame(content: Element, writer: Writer) -> str:
    """`content` is what the frame's `graphicData` holds."""

    def linked(attribute: str) -> Element:
        return parse_xml(writer.part.related_part(content.get(RELATIONSHIP + attribute, "")).blob)

    match name_of(content):
        case "tbl":
            return _table(content, writer)
        case "chart":
            return chart(writer.part.related_part(content.get(f"{RELATIONSHIP}id", "")), writer)
        case "relIds":
            return "\n".join(["[SmartArt diagram]", *_outline(linked("dm"), writer)])
    writer.gaps.add(Gap.PICTURE)
    return "[Embedded file]"


def _table(table: Element, writer: Writer) -> str:
    has_header = is_true(setting(table, "{*}tblPr", "firstRow"))
    rows = [
        list(_cells(row.findall("{*}tc"), writer, is_header=has_header and number == 0))
        for number, row in enumerate(table.iterfind("{*}tr"))
    ]
    return "\n\n".join(block.text for block in Tables().write(rows))


def _cells(row: list[Element], writer: Writer, *, is_header: bool) -> Iterator[Cell]:
    """The cells that a merge covers are stored too, and are passed over."""
    for column, stored in enumerate(row):
        if is_true(stored.get("hMerge")) or is_true(stored.get("vMerge")):
            continue
        text = writer.text(stored.find("{*}txBody"))
        columns, rows = (max(1, int(stored.get(span, 1))) for span in ("gridSpan", "rowSpan"))
        cell = Cell([Block(text)] if text else [], is_header, columns, rows)
        # Google Slides marks no header, so bold counts, as does a label beside several rows.
        is_bold = all(is_true(setting(run, "{*}rPr", "b")) for run in stored.iter("{*}r"))
        cell.is_header |= (is_bold or (column == 0 and rows > 1)) and not cell.is_figure
        yield cell


def _outline(model: Element, writer: Writer) -> Iterator[str]:
    """SmartArt is stored as the nested list from which it is drawn."""
    points = {point.get("modelId"): point for point in model.iterfind("{*}ptLst/{*}pt")}
    children = defaultdict(list)
    links = model.iterfind("{*}cxnLst/{*}cxn")
    for link in sorted(links, key=lambda link: int(link.get("srcOrd", 0))):
        if link.get("type", "parOf") == "parOf":
            children[link.get("srcId")].append(link)

    def below(parent: str | None, depth: int) -> Iterator[str]:
        for link in children.pop(parent, ()):
            # The lines that lead to a box and on from it can have words too.
            ids = (link.get(role) for role in ("parTransId", "destId", "sibTransId"))
            texts = (writer.line(points[each].find("{*}t")) for each in ids if each in points)
            if text := " · ".join(filter(None, texts)):
                yield f"{'  ' * depth}- {text}"
            yield from below(link.get("destId"), depth + 1)

    for key, point in points.items():
        if point.get("type") == "doc":
            yield from below(key, 0)
