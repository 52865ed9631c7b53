"""The comments, text boxes, charts and pictures on an XLSX sheet."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from openpyxl.utils.cell import range_boundaries

from roundtable.extraction.docx.package import Link, Package
from roundtable.extraction.docx.symbols import as_drawn
from roundtable.extraction.layout import Span, inline
from roundtable.extraction.sheets.grid import Area, Look, Note
from roundtable.extraction.sheets.xlsx_styles import runs_of, spans_of

_LAST_COLUMN, _LAST_ROW = 16_384, 1_048_576


def area_of(reference: str) -> Area:
    """Of "B2:D4", or of whole rows or columns such as "B:D"."""
    left, top, right, bottom = range_boundaries(reference)
    return Area(left or 1, top or 1, right or _LAST_COLUMN, bottom or _LAST_ROW)


def notes_of(package: Package, sheet: str) -> list[Note]:
    notes = list(_comments(package, sheet))
    for path in package.targets(sheet, "drawing"):
        links = package.links(path)
        for anchor in package.xml(path):
            notes += _drawn(package, anchor, links)
    roles = {link.role for link in package.links(sheet).values()}
    if roles & {"oleObject", "package"}:
        notes.append(Note("Embedded object"))
    if roles & {"ctrlProp", "control"}:
        notes.append(Note("Form control"))
    return notes


def _comments(package: Package, sheet: str) -> Iterator[Note]:
    threaded = set()
    for path in package.targets(sheet, "threadedComment"):
        for comment in package.xml(path).iterfind("threadedComment"):
            threaded.add(comment.get("ref"))
            yield _comment(comment, comment.findtext("text", ""))
    for path in package.targets(sheet, "comments"):
        for comment in package.xml(path).iterfind("commentList/comment"):
            # Each thread is stored here again, under a notice for older versions of Excel.
            if comment.get("ref") not in threaded:
                runs = [run for text in comment.iterfind("text") for run in runs_of(text)]
                yield _comment(comment, inline(spans_of(runs, Look())))


def _comment(comment: Element, text: str) -> Note:
    area = area_of(comment.get("ref", "A1"))
    return Note("Comment", text, area.top, area.left)


def _drawn(package: Package, anchor: Element, links: dict[str, Link]) -> Iterator[Note]:
    # What an older Excel would draw in place of a newer chart or a slicer.
    for fallback in list(anchor.iter("Fallback")):
        fallback.clear()
    row = int(anchor.findtext(".//from/row", "-1")) + 1
    for shape in anchor.iter("sp"):
        if text := _text(shape):
            yield Note("Text box", text, row)
    for picture in anchor.iterfind(".//pic/nvPicPr/cNvPr"):
        yield Note("Picture", picture.get("descr", ""), row)
    for chart in anchor.iter("chart"):
        title = package.xml(links[chart.attrib["id"]].target).find("chart/title")
        text = "" if title is None else _text(title) or title.findtext(".//v", "")
        yield Note("Chart", text, row)
    for _ in anchor.iter("relIds"):
        yield Note("Embedded object", "a SmartArt diagram", row)


def _text(shape: Element) -> str:
    return "\n".join(inline(map(_span, paragraph)) for paragraph in shape.iter("p")).strip()


def _span(run: Element) -> Span:
    looks = next(run.iterfind("rPr"), run).attrib
    height = float(looks.get("baseline", "0").rstrip("%"))
    fonts = {each.tag: each.get("typeface", "") for each in run.iterfind("rPr/*")}
    text = as_drawn(run.findtext("t", ""), fonts.get("latin", ""), fonts.get("sym", ""))
    return Span(
        "\n" if run.tag == "br" else text,
        "raised" if height > 0 else "lowered" if height < 0 else "",
        looks.get("strike", "noStrike") != "noStrike",
    )
