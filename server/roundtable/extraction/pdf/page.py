"""Reads one page."""

from contextlib import closing
from dataclasses import dataclass, field
from itertools import pairwise

import pypdfium2 as pdfium

from roundtable.extraction.pdf import doubts
from roundtable.extraction.pdf.annotations import Annotations, read_annotations
from roundtable.extraction.pdf.bidi import is_ambiguous
from roundtable.extraction.pdf.characters import Characters
from roundtable.extraction.pdf.doubts import Doubt
from roundtable.extraction.pdf.drawings import Shape, read_drawings
from roundtable.extraction.pdf.geometry import Matrix, upright
from roundtable.extraction.pdf.lines import Phrase, read_lines
from roundtable.extraction.pdf.pieces import Piece, emoji_pieces, read_pieces
from roundtable.extraction.pdf.regions import read_blocks
from roundtable.extraction.pdf.rules import Rules
from roundtable.extraction.pdf.tables import Guides, Table

_NO_GUIDES = Guides(Rules([]), Rules([]), None)


@dataclass
class Earlier:
    """What the pages before this one have shown."""

    images: set[int] = field(default_factory=set)
    decoration: set[Shape] = field(default_factory=set)
    table: Table | None = None


@dataclass(frozen=True)
class Page:
    text: str
    doubts: list[Doubt]
    """Gravest first."""
    angle: int | None
    """At which most of its text runs, if it has text."""
    has_comments: bool
    has_small_pictures: bool


def read_page(page: pdfium.PdfPage, earlier: Earlier) -> Page:
    with closing(page.get_textpage()) as layer:
        chars = Characters(layer)
        angle = chars.main_angle()
        turn = upright(angle)
        box = turn.box(*page.get_bbox())
        drawings, annotations = read_drawings(page, turn), read_annotations(page, turn)
        pieces = read_pieces(chars, angle, Rules(drawings.horizontal + annotations.strikes))
        pictures = doubts.new_pictures(drawings, box, earlier.images)
        of_images = doubts.doubt_of_images(chars, drawings.images, pictures, box)
    earlier.images.update(image.checksum for image in drawings.images)
    is_drawn = bool(drawings.images) or any(shape.is_slanted for shape in drawings.shapes)
    decoration = doubts.decoration(drawings, box)
    drawings.shapes = [shape for shape in drawings.shapes if shape not in earlier.decoration]
    earlier.decoration = decoration

    guides = Guides(Rules(drawings.horizontal), Rules(drawings.vertical), earlier.table)
    main = pieces.pop(angle, [])
    # Those that PDFium did keep must not be added again.
    known = _whole(chars.text)
    missing = [(emoji, place) for emoji, place in drawings.emoji if emoji not in known]
    lines = read_lines([*main, *emoji_pieces(missing, main)], guides.vertical)
    phrases = [phrase for line in lines for phrase in line]
    blocks = read_blocks(lines, guides)
    tables = [block for block in blocks if isinstance(block, Table)]
    for before, table in pairwise([earlier.table, *tables]):
        if before and table:
            table.continue_from(before)
    earlier.table = tables[-1] if tables else None
    for turned in pieces.values():
        blocks += read_blocks(read_lines(turned, _NO_GUIDES.vertical), _NO_GUIDES)
    text = _written(blocks)
    text = "\n".join(filter(None, [text, *_notes(annotations, phrases, text)]))

    if of_images is Doubt.SCAN or (not text and (is_drawn or drawings.is_intricate)):
        return Page(text, [Doubt.SCAN], None, annotations.has_comments, has_small_pictures=False)
    buttons = [each.box for each in annotations.fields if each.is_button]
    found = {
        Doubt.GARBLED: "\ufffd" in text or doubts.is_garbled(chars),
        Doubt.TICKS: doubts.has_ticks(drawings, phrases, [table.box for table in tables], buttons),
        Doubt.TANGLED: any(t.is_tangled or _has_turned_text(t, pieces, turn) for t in tables),
        Doubt.OVERPRINTED: doubts.is_overprinted(lines),
        Doubt.DIRECTION: any(is_ambiguous(phrase.text) for phrase in phrases),
        Doubt.MARK_UP: annotations.has_drawings,
        Doubt.PICTURE: doubts.has_chart(drawings, phrases, box.area),
    }
    held = [doubt for doubt in Doubt if found.get(doubt) or doubt is of_images]
    has_small_pictures = bool(pictures) and not held
    return Page(text, held, angle if lines else None, annotations.has_comments, has_small_pictures)


def _written(blocks: list[str | Table]) -> str:
    parts = (block if isinstance(block, str) else f"\n{block.written()}\n" for block in blocks)
    return _whole("\n".join(parts).replace("\n\n\n", "\n\n"))


def _whole(text: str) -> str:
    """PDFium gives a character beyond U+FFFF as two halves."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _notes(annotations: Annotations, phrases: list[Phrase], text: str) -> list[str]:
    # A link over two lines is two annotations.
    links = [url for url in dict.fromkeys(annotations.links) if url not in text]
    return [
        *(each.written(phrases) for each in annotations.fields),
        *(f"[Typed on the page: {typed}]" for typed in annotations.typed),
        *(f"[Link: {url}]" for url in links),
    ]


def _has_turned_text(table: Table, pieces: dict[int, list[Piece]], turn: Matrix) -> bool:
    """Headings on their side are read apart from their table."""
    # Turning upright is a reflection, and so undoes itself.
    return any(
        table.box.holds(*turn.point(*upright(angle).point(piece.left, piece.y)), margin=piece.size)
        for angle, turned in pieces.items()
        for piece in turned
        if piece.size < 16
    )
