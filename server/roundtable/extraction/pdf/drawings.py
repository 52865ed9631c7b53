"""What a page shows besides its text: rules, shapes and pictures."""

import codecs
import ctypes
import math
import zlib
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from pypdfium2 import raw

from roundtable.extraction.pdf.geometry import Box, Matrix, around
from roundtable.extraction.pdf.objects import PageObject
from roundtable.extraction.pdf.rules import Rule

_THICKEST_RULE = 2.5
_MOST_POINTS = 40_000
"""A page with more is a map or a plan. Its other shapes are not looked at, and it is doubted."""


class Shape(NamedTuple):
    box: Box
    is_stroked: bool
    is_slanted: bool
    """Much of its outline is curved or diagonal, unlike that of a frame with round corners."""
    points: int
    curve_points: int


class Image(NamedTuple):
    box: Box
    checksum: int
    is_over_text: bool


@dataclass
class Drawings:
    horizontal: list[Rule] = field(default_factory=list)
    vertical: list[Rule] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    images: list[Image] = field(default_factory=list)
    emoji: list[tuple[str, Box]] = field(default_factory=list)
    """Browsers spell these out beside the glyph, and PDFium's text leaves them out."""
    points: int = 0

    @property
    def is_intricate(self) -> bool:
        return self.points > _MOST_POINTS

    def add_rule(self, box: Box) -> bool:
        """Adds the box if it is thin and long enough to be a rule, and says whether it did."""
        x, y = box.centre
        if box.height <= _THICKEST_RULE < box.width:
            self.horizontal.append(Rule(y, box.left, box.right))
        elif box.width <= _THICKEST_RULE < box.height:
            self.vertical.append(Rule(x, box.top, box.bottom))
        else:
            return False
        return True


def read_drawings(objects: list[PageObject], turn: Matrix) -> Drawings:
    drawings, has_text = Drawings(), False
    for item in objects:
        if item.kind == raw.FPDF_PAGEOBJ_TEXT:
            has_text = True
            if raw.FPDFPageObj_CountMarks(item.handle) and (emoji := _emoji(item.handle)):
                drawings.emoji.append((emoji, turn.box(*item.bounds())))
        elif item.kind == raw.FPDF_PAGEOBJ_PATH and not drawings.is_intricate:
            # Most paths are rules, and their bounds say so sooner than their points.
            is_simple = raw.FPDFPath_CountSegments(item.handle) <= 5
            if not (is_simple and drawings.add_rule(turn.box(*item.bounds()))):
                _add_path(drawings, item.handle, item.matrix().then(turn))
        elif item.kind == raw.FPDF_PAGEOBJ_IMAGE:
            box = item.matrix().then(turn).box(0, 0, 1, 1)
            if not drawings.add_rule(box):
                drawings.images.append(Image(box, _checksum(item.handle), has_text))
    return drawings


def _emoji(text: object) -> str:
    """The text's spelled-out form, if that is wholly beyond U+FFFF."""
    mark = raw.FPDFPageObj_GetMark(text, raw.FPDFPageObj_CountMarks(text) - 1)
    if not raw.FPDFPageObjMark_GetParamValueType(mark, b"ActualText"):
        return ""
    value, size = (ctypes.c_ubyte * 64)(), ctypes.c_ulong()
    raw.FPDFPageObjMark_GetParamBlobValue(mark, b"ActualText", value, len(value), size)
    spelled = bytes(value)[: size.value].decode("utf-16", "ignore")
    is_utf_16 = bytes(value).startswith(codecs.BOM_UTF16_BE)
    return spelled if is_utf_16 and min(spelled, default="") > "\uffff" else ""


def _checksum(image: object) -> int:
    data = (ctypes.c_ubyte * raw.FPDFImageObj_GetImageDataRaw(image, None, 0))()
    raw.FPDFImageObj_GetImageDataRaw(image, data, len(data))
    return zlib.crc32(data)


def _add_path(drawings: Drawings, path: object, matrix: Matrix) -> None:
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, filled, stroked)
    count = raw.FPDFPath_CountSegments(path)
    drawings.points += count
    if drawings.is_intricate:
        return
    outlines: list[list[tuple[float, float]]] = []
    x, y, curve_points = ctypes.c_float(), ctypes.c_float(), 0
    for index in range(count):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        kind = raw.FPDFPathSegment_GetType(segment)
        curve_points += kind == raw.FPDF_SEGMENT_BEZIERTO
        if kind == raw.FPDF_SEGMENT_MOVETO or not outlines:
            outlines.append([])
        outlines[-1].append(matrix.point(x.value, y.value))

    outlines = [each for each in outlines if len(each) > 1 and not drawings.add_rule(around(each))]
    steps = [step for outline in outlines for step in pairwise(outline)]
    slanted = [(a, b) for a, b in steps if min(abs(a[0] - b[0]), abs(a[1] - b[1])) > 0.05]
    if slanted and _length(slanted) > _length(steps) / 4:
        box = around(point for outline in outlines for point in outline)
        drawings.shapes.append(Shape(box, bool(stroked), True, count, curve_points))
        return
    drawings.shapes += (
        Shape(around(each), bool(stroked), False, len(each), 0) for each in outlines
    )
    if stroked:
        for step in steps:
            drawings.add_rule(around(step))


def _length(steps: list[tuple[tuple[float, float], tuple[float, float]]]) -> float:
    return sum(math.dist(*step) for step in steps)
