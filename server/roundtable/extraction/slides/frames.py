"""The contents of a slide's frames: tables, SmartArt, charts and embedded files."""

from collections import defaultdict
from collections.abc import Iterator

from lxml.etree import _Element as Element
from pptx.oxml import parse_xml

from roundtable.extraction import layout
from roundtable.extraction.slides.charts import chart
from roundtable.extraction.slides.gaps import Gap
from roundtable.extraction.slides.paragraphs import RELATIONSHIP, Writer, is_true, name_of

_LONGEST_REPEATED_LABEL = 200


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
    """A merged heading is repeated. Any other merged value is not, or it would count twice."""
    rows: list[list[str]] = []
    for row in table.iterfind("{*}tr"):
        cells: list[str] = []
        for cell in row.iterfind("{*}tc"):
            if is_true(cell.get("hMerge")) and cells:
                repeats = not rows and len(cells[-1]) <= _LONGEST_REPEATED_LABEL
                cells.append(cells[-1] if repeats else "(merged with left)")
            elif is_true(cell.get("vMerge")) and rows:
                repeats = not cells and len(rows[-1][0]) <= _LONGEST_REPEATED_LABEL
                cells.append(rows[-1][0] if repeats else "(merged with above)")
            else:
                cells.append(writer.text(cell.find("{*}txBody")))
        if cells:
            rows.append(cells)
    return layout.table(rows) if any(map(any, rows)) else ""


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
