"""Reads one page."""

from contextlib import closing
from dataclasses import dataclass, field
from itertools import pairwise

import pypdfium2 as pdfium

from roundtable.extraction.pdf import doubts
from roundtable.extraction.pdf.annotations import Annotations, read_annotations
from roundtable.extraction.pdf.bidi import is_ambiguous
from roundtable.extraction.pdf.characters import Characters
from roundtable.extraction.pdf.doubts import Doubt, Omission
from roundtable.extraction.pdf.drawings import Shape, read_drawings
from roundtable.extraction.pdf.formulas import has_formula
from roundtable.extraction.pdf.geometry import Box, Matrix, upright
from roundtable.extraction.pdf.hidden import leave_out_hidden
from roundtable.extraction.pdf.lines import Line, Phrase, joined, read_lines
from roundtable.extraction.pdf.objects import read_objects
from roundtable.extraction.pdf.pieces import Piece, emoji_pieces, read_pieces
from roundtable.extraction.pdf.regions import read_blocks
from roundtable.extraction.pdf.rules import Rules
from roundtable.extraction.pdf.strays import has_lost_its_header
from roundtable.extraction.pdf.tables import Guides, Table
from roundtable.extraction.pdf.ticks import has_ticks
from roundtable.extraction.pdf.tracking import close_letter_spacing

_NO_GUIDES = Guides(Rules([]), Rules([]), None, [])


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
    omissions: list[Omission]


def read_page(page: pdfium.PdfPage, earlier: Earlier) -> Page:
    objects = read_objects(page)
    hidden = leave_out_hidden(page, objects)
    with closing(page.get_textpage()) as layer:
        chars = Characters(layer)
        has_spaced_digits = close_letter_spacing(chars)
        is_covered = chars.has_any_in(hidden.parts)
        angle = chars.main_angle()
        turn = upright(angle)
        box = turn.box(*page.get_bbox())
        drawings, annotations = read_drawings(objects, turn), read_annotations(page, turn)
        fields = [each.box for each in annotations.fields]
        guides = Guides(Rules(drawings.horizontal), Rules(drawings.vertical), earlier.table, fields)
        strikes = Rules(guides.horizontal.all + annotations.strikes)
        pieces = read_pieces(chars, angle, strikes, guides.vertical)
        pictures = doubts.new_pictures(drawings, box, earlier.images)
        of_images = doubts.doubt_of_images(chars, drawings.images, pictures, box)
    earlier.images.update(image.checksum for image in drawings.images)
    is_drawn = bool(drawings.images) or any(shape.is_slanted for shape in drawings.shapes)
    decoration = doubts.decoration(drawings, box)
    drawings.shapes = [shape for shape in drawings.shapes if shape not in earlier.decoration]
    earlier.decoration = decoration

    drawn = pieces.pop(angle, [])
    main = [piece for piece in drawn if _is_on(box, piece)]
    # The emoji that PDFium did keep must not be added again.
    known = _whole(chars.text)
    missing = [
        (emoji, place)
        for emoji, place in drawings.emoji
        if emoji not in known and box.holds(*place.centre)
    ]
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

    omitted = {
        Omission.HIDDEN: hidden.is_left_out or len(main) < len(drawn),
        Omission.COMMENTS: annotations.has_comments,
    }
    omissions = [omission for omission, holds in omitted.items() if holds]
    if of_images is Doubt.SCAN or (not text and (is_drawn or drawings.is_intricate)):
        return Page(text, [Doubt.SCAN], None, omissions)
    filled = [each.box for each in annotations.fields if each.value and not each.is_button]
    buttons = [each.box for each in annotations.fields if each.is_button]
    found = {
        Doubt.GARBLED: "\ufffd" in text or doubts.is_garbled(chars),
        Doubt.TICKS: has_ticks(drawings, lines, [table.box for table in tables], buttons),
        Doubt.TANGLED: any(
            table.is_unsure()
            or has_lost_its_header(table, lines)
            or _has_turned_text(table, pieces, turn)
            or _has_column_of_fields(table, filled)
            for table in tables
        ),
        Doubt.COVERED: is_covered or doubts.is_overprinted(lines),
        Doubt.FORMULA: has_formula(text, main, guides.horizontal, guides.vertical),
        Doubt.SPACED: has_spaced_digits,
        Doubt.DIRECTION: any(is_ambiguous(phrase.text) for phrase in phrases),
        Doubt.MARK_UP: annotations.has_drawings,
        Doubt.PICTURE: doubts.has_chart(drawings, phrases, box.area),
    }
    held = [doubt for doubt in Doubt if found.get(doubt) or doubt is of_images]
    if pictures and not held:
        omissions.append(Omission.SMALL_PICTURES)
    return Page(text, held, angle if lines else None, omissions)


def _is_on(page: Box, piece: Piece) -> bool:
    """A page that was cropped still holds the text that was cut away."""
    is_level = page.top < piece.y < page.bottom + piece.size
    return is_level and page.left < piece.right and piece.left < page.right


def _written(blocks: list[Line | Table]) -> str:
    parts = (f"\n{b.written()}\n" if isinstance(b, Table) else joined(b).text for b in blocks)
    return _whole("\n".join(parts).replace("\n\n\n", "\n\n"))


def _whole(text: str) -> str:
    """PDFium gives a character beyond U+FFFF as two halves."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _notes(annotations: Annotations, phrases: list[Phrase], text: str) -> list[str]:
    # A link over two lines is two annotations.
    links = [url for url in dict.fromkeys(annotations.links) if url not in text]
    return [
        *(each.written(phrases) for each in annotations.fields if each.value),
        *(f"[Typed on the page: {typed}]" for typed in annotations.typed),
        *(f"[Link: {url}]" for url in links),
    ]


def _has_column_of_fields(table: Table, filled: list[Box]) -> bool:
    """Their values are listed apart from the table, and so without its headings."""
    lefts = [round(box.left) for box in filled if table.box.holds(*box.centre)]
    return bool(table.header) and len(lefts) > len(set(lefts)) > 1


def _has_turned_text(table: Table, pieces: dict[int, list[Piece]], turn: Matrix) -> bool:
    """Headings on their side are read apart from their table."""
    # Turning upright is a reflection, and so undoes itself.
    return any(
        table.box.holds(*turn.point(*upright(angle).point(piece.left, piece.y)), margin=piece.size)
        for angle, turned in pieces.items()
        for piece in turned
        if piece.size < 16
    )
