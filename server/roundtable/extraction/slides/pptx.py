"""A PowerPoint presentation, slide by slide in the order in which it is shown."""

import re
from collections import defaultdict
from io import BytesIO
from zipfile import ZipFile

from lxml.etree import _Element as Element
from pptx.package import Package
from pptx.presentation import Presentation
from pptx.slide import Slide
from pptx.util import Pt

from roundtable.extraction import layout
from roundtable.extraction.limits import MAX_XML_BYTES, MB
from roundtable.extraction.results import (
    Extracted,
    Unreadable,
    check_length,
    check_pages,
    too_complex,
    unpacks_too_large,
    unsupported,
)
from roundtable.extraction.slides.frames import frame
from roundtable.extraction.slides.gaps import Gap
from roundtable.extraction.slides.order import Box, has_loose_figures, in_order
from roundtable.extraction.slides.paragraphs import Writer, is_true, name_of, setting
from roundtable.extraction.slides.shapes import TITLES, Shape, shapes_of
from roundtable.provenance import marks

MAX_BOXES = 1_000
"""With text, on one slide. Ordering them takes more than linear time."""

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
_LETTER = re.compile(r"[^\W\d_]")
_FILE_NAME = re.compile(r"\.(?:png|jpe?g|gif|bmp|tiff?|[ew]mf|svg)$", re.IGNORECASE)
_PICTURE = "[Picture]"
_STROKES = ("line", "lineInv", "straightConnector1", "mathMultiply")
_INSET = Pt(7)
"""A line that is nearer to a box's top or bottom is a rule above or below its text."""


def read(data: bytes) -> Extracted:
    deck = _open(data)
    check_pages(len(deck.slides), "slides")
    parts: list[str] = []
    slides_with = defaultdict(list)
    said_by_templates: set[str] = set()
    has_text, length = False, 0
    for number, slide in enumerate(deck.slides, 1):
        writer = Writer(slide.part)
        blocks = _content(slide, deck, writer)
        has_text |= any(block != _PICTURE for block in blocks)
        # Such as "All figures in EUR", which may stand on every slide.
        if added := [text for text in _from_templates(slide) if text not in said_by_templates]:
            said_by_templates.update(added)
            blocks.append("\n".join(["On this slide and others of its design:", *added]))
        if notes := _notes(slide, writer):
            has_text = True
            blocks.append(f"Speaker notes:\n{notes}")
        if not is_true(slide.element.get("show", "1")):
            writer.gaps.add(Gap.HIDDEN)
        if any(link.reltype.endswith("/comments") for link in slide.part.rels.values()):
            writer.gaps.add(Gap.COMMENT)
        for gap in writer.gaps:
            slides_with[gap].append(number)
        doubts = [
            gap.value.format("this slide")
            for gap in Gap
            if gap in writer.gaps and gap.affects_quotes
        ]
        parts.append(marks.part("Slide", number, "\n\n".join(blocks), warnings=doubts))
        check_length(length := length + len(parts[-1]))
    if not has_text and Gap.PICTURE in slides_with:
        raise Unreadable(
            "FILE_SCANNED",
            "These slides hold only pictures. Save them as PDF, for the seats that can see.",
        )
    warnings = [
        gap.value.format(layout.named("slide", slides_with[gap]))
        for gap in Gap
        if gap in slides_with
    ]
    text = "\n\n".join(parts) if has_text else ""
    return Extracted("pptx", text, pages=len(parts), warnings=warnings)


def _open(data: bytes) -> Presentation:
    archive = ZipFile(BytesIO(data))
    xml = (each for each in archive.infolist() if each.filename.endswith((".xml", ".rels")))
    if sum(each.file_size for each in xml) > MAX_XML_BYTES:
        raise unpacks_too_large(f"{MAX_XML_BYTES // MB} MB of text and formatting")
    if b"purl.oclc.org/ooxml" in archive.read("_rels/.rels"):
        raise unsupported("a Strict Open XML presentation", "Save it as an ordinary PPTX")
    # `pptx.Presentation` would refuse a show (.ppsx) and a template (.potx).
    deck: Presentation = Package.open(BytesIO(data)).main_document_part.presentation
    return deck


def _content(slide: Slide, deck: Presentation, writer: Writer) -> list[str]:
    design = slide.slide_layout
    titles, footers, unseen = [], [], []
    boxes: list[Box] = []
    for shape in shapes_of(slide.element, design.element, design.slide_master.element):
        if shape.hidden or _is_off_the_slide(shape, deck):
            # Add-ins keep their own data in hidden objects, on every slide.
            if not _is_opaque(shape):
                unseen.append(_text(shape, writer))
        elif shape.role in TITLES:
            titles.append(" ".join(_text(shape, writer).split()))
        elif shape.role in ("ftr", "dt"):
            footers.append(_text(shape, writer))
        elif _is_a_stroke(shape) and any(_crosses(shape, box) for box in boxes[:MAX_BOXES]):
            writer.gaps.add(Gap.CROSSED)
        elif shape.role != "sldNum" and (text := _text(shape, writer)):
            boxes.append(Box(text, shape.across, shape.down))
    # A picture without a description says nothing, and as a backdrop it would hide the columns.
    pictures = [_PICTURE] if any(box.text == _PICTURE for box in boxes) else []
    boxes = [box for box in boxes if box.text != _PICTURE]
    if len(boxes) > MAX_BOXES:
        raise too_complex(f"failed because a slide has over {MAX_BOXES:,} text boxes")
    words = "".join([*titles, *(box.text for box in boxes)])
    right_to_left = len(_RIGHT_TO_LEFT.findall(words)) * 2 > len(_LETTER.findall(words))
    body = in_order(boxes, right_to_left=right_to_left)
    if has_loose_figures(body):
        writer.gaps.add(Gap.LOOSE_FIGURES)
    blocks = [*(f"# {title}" for title in titles if title), *body, *pictures, *footers]
    blocks += (f"Not visible on the slide:\n{text}" for text in unseen if text)
    return [block for block in blocks if block]


def _text(shape: Shape, writer: Writer) -> str:
    element = shape.element
    if _is_an_arrow(element):
        writer.gaps.add(Gap.ARROWS)
    if (content := element.find("{*}graphic/{*}graphicData/*")) is not None:
        return frame(content, writer)
    text = writer.text(element.find("{*}txBody"), shape.styles)
    if text or not (_is_opaque(shape) or element.find("{*}spPr/{*}blipFill") is not None):
        return text
    writer.gaps.add(Gap.PICTURE)
    description = " ".join(setting(element, "*/{*}cNvPr", "descr").split())
    # Older versions of PowerPoint fill the description with the file's name or path.
    is_described = description and not _FILE_NAME.search(description)
    return f"[Picture: {description}]" if is_described else _PICTURE


def _is_an_arrow(element: Element) -> bool:
    """Or a line that joins two boxes. Beside a figure, an arrow may be its only sign."""
    heads = (
        setting(element, f"{{*}}spPr/{{*}}ln/{{*}}{end}End", "type") for end in ("head", "tail")
    )
    return (
        setting(element, "{*}spPr/{*}prstGeom", "prst").endswith("Arrow")
        or any(head in ("arrow", "stealth", "triangle") for head in heads)
        or all(element.find(f"*/*/{{*}}{end}") is not None for end in ("stCxn", "endCxn"))
    )


def _is_a_stroke(shape: Shape) -> bool:
    element = shape.element
    is_bare = element.find(".//{*}t") is None and not _is_an_arrow(element)
    return is_bare and setting(element, "{*}spPr/{*}prstGeom", "prst") in _STROKES


def _crosses(stroke: Shape, box: Box) -> bool:
    """Not an upright line, nor one that runs on far past the box: those divide the slide."""
    (left, right), (top, bottom) = box.across, box.down
    return (
        _INSET < stroke.across[1] - stroke.across[0] < 2 * (right - left)
        and left < sum(stroke.across) / 2 < right
        and top + _INSET < sum(stroke.down) / 2 < bottom - _INSET
        and not box.text.startswith(("[Picture", "[Chart"))
    )


def _is_opaque(shape: Shape) -> bool:
    """A picture, a recording, ink or an embedded file."""
    is_embedded = shape.element.find(".//{*}oleObj") is not None
    return is_embedded or name_of(shape.element) in ("pic", "contentPart")


def _is_off_the_slide(shape: Shape, deck: Presentation) -> bool:
    sides = (shape.across, deck.slide_width), (shape.down, deck.slide_height)
    return any(end < 0 or (size and start > size) for (start, end), size in sides)


def _from_templates(slide: Slide) -> list[str]:
    """The fixed text of its layout and master. Their placeholders hold only prompts."""
    texts = []
    showing = slide.element
    for template in (slide.slide_layout, slide.slide_layout.slide_master):
        if not is_true(showing.get("showMasterSp", "1")):
            break
        showing, writer = template.element, Writer(template.part)
        for shape in shapes_of(showing):
            is_field = shape.element.find(".//{*}fld") is not None
            if not (shape.role or shape.hidden or is_field):
                texts.append(writer.text(shape.element.find("{*}txBody")))
    return [text for text in texts if text]


def _notes(slide: Slide, writer: Writer) -> str:
    if not slide.has_notes_slide:
        return ""
    page = slide.notes_slide
    writer = Writer(page.part, writer.gaps)
    shapes = (shape for shape in shapes_of(page.element) if shape.role in ("body", "obj", ""))
    notes = "\n".join(filter(None, (_text(shape, writer) for shape in shapes)))
    # A deck that was converted from PPT can have its page numbers in ordinary boxes.
    numbers = page.element.xpath(".//a:fld[@type='slidenum']/a:t/text()")
    return "" if notes in numbers else notes
