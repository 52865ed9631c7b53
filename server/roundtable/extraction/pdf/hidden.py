"""Finds text that is in the file but does not show: white on white, or painted over.

Colours and places only raise a suspicion, as clipping and transparency also play a part. The page
is then drawn with and without the suspects, and those that make no difference are hidden.
"""

import ctypes
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import pypdfium2 as pdfium
from PIL import ImageChops
from pypdfium2 import raw

from roundtable.extraction.pdf.geometry import Box, around
from roundtable.extraction.pdf.objects import PageObject, unchecked

_WHITE = (255, 255, 255, 255)
_FAINT = 12
"""A difference of shade, out of 255, that a reader would not notice."""
_THINNEST_COVER = 4
_MOST_FILLS = 1_000
"""Each text is compared with each fill, so only a page's largest are looked at."""
_PICTURE_SIDE = 1_000
_FAR_AWAY = 1e6
_render_mode = unchecked(raw.FPDFTextObj_GetTextRenderMode)


class Hidden(NamedTuple):
    is_left_out: bool
    """Whether text that is wholly hidden was switched off, so that PDFium no longer reports it."""
    parts: list[tuple[PageObject, Box]]
    """Texts that are still reported, each with a place where it does not show."""


class _Fill(NamedTuple):
    box: Box
    order: int
    colour: tuple[int, ...] | None
    """None for an image or a gradient."""


class _Suspect(NamedTuple):
    text: PageObject
    box: Box
    covered: list[Box]


def leave_out_hidden(page: pdfium.PdfPage, objects: list[PageObject]) -> Hidden:
    fills = _fills(objects)
    images = [fill.box for fill in fills if not fill.colour]
    paper = Box(*page.get_bbox())
    if sum(box.area for box in images) > paper.area / 2:
        # A scan lies over the text that was recognised from it.
        fills = [fill._replace(order=-1) if not fill.colour else fill for fill in fills]
    suspects, parts = _suspects(objects, fills)
    suspects = [suspect for suspect in suspects if paper.holds(*suspect.box.centre)]
    # Text without ink is how a picture's words are made searchable.
    parts = [(text, box) for text, box in parts if not any(i.holds(*box.centre) for i in images)]
    if not suspects:
        return Hidden(False, parts)

    shows = _compare_drawings(page, suspects)
    is_left_out = False
    for text, whole, covered in suspects:
        if shows(whole):
            raw.FPDFPageObj_SetIsActive(text.handle, True)
            parts += ((text, box) for box in covered if not shows(box))
        else:
            # PDFium drops text that repeats other text in the same place, even inactive text.
            raw.FPDFPageObj_Transform(text.handle, 1, 0, 0, 1, _FAR_AWAY, _FAR_AWAY)
            is_left_out = True
    return Hidden(is_left_out, parts)


def _fills(objects: list[PageObject]) -> list[_Fill]:
    fills = []
    is_filled, is_stroked = ctypes.c_int(), ctypes.c_int()
    for order, item in enumerate(objects):
        if item.kind == raw.FPDF_PAGEOBJ_TEXT:
            continue
        box = item.bounds()
        if min(box.width, box.height) < _THINNEST_COVER:
            continue
        if not raw.FPDFPath_GetDrawMode(item.handle, is_filled, is_stroked):
            fills.append(_Fill(box, order, None))
        elif is_filled.value:
            fills.append(_Fill(box, order, item.colour()))
    largest = sorted(fills, key=lambda fill: -fill.box.area)[:_MOST_FILLS]
    return sorted(largest, key=lambda fill: fill.order)


def _suspects(
    objects: list[PageObject], fills: list[_Fill]
) -> tuple[list[_Suspect], list[tuple[PageObject, Box]]]:
    """Those that may be hidden, and those that are drawn without ink."""
    suspects, inkless = [], []
    backgrounds = {_WHITE, *(fill.colour for fill in fills)}
    may_blend_in = cache(lambda colour: any(_are_alike(colour, each) for each in backgrounds))
    level_with = cache(lambda y: [fill for fill in fills if fill.box.top <= y <= fill.box.bottom])
    last_fill = fills[-1].order if fills else -1
    for order, text in enumerate(objects):
        if text.kind != raw.FPDF_PAGEOBJ_TEXT:
            continue
        colour, mode = text.colour(), _render_mode(text.handle)
        if mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE or not (colour[3] or mode):
            inkless.append((text, text.bounds()))
        elif (order < last_fill or may_blend_in(colour)) and (box := text.bounds()).area > 1:
            x, y = box.centre
            met = [
                f for f in level_with(round(y)) if f.box.left < box.right and box.left < f.box.right
            ]
            beneath = [f.colour for f in met if f.order < order and f.box.left < x < f.box.right]
            covered = [_overlap(box, fill.box) for fill in met if fill.order > order]
            if covered or _are_alike(colour, beneath[-1] if beneath else _WHITE):
                suspects.append(_Suspect(text, box, covered))
    return suspects, inkless


def _are_alike(one: tuple[int, ...], other: tuple[int, ...] | None) -> bool:
    return other is not None and all(abs(one[n] - other[n]) <= _FAINT for n in range(3))


def _overlap(a: Box, b: Box) -> Box:
    return Box(*map(max, a[:2], b[:2]), *map(min, a[2:], b[2:]))


def _compare_drawings(page: pdfium.PdfPage, suspects: list[_Suspect]) -> Callable[[Box], bool]:
    """Switches the texts off, and returns a test of whether that changed the look of a place."""
    width, height = page.get_size()
    turned = pdfium.PdfPosConv(page, (0, 0, round(width), round(height), 0))
    corners = (corner for suspect in suspects for corner in (suspect.box[:2], suspect.box[2:]))
    part = around(turned.to_bitmap(*corner) for corner in corners)
    # Drawing is slow, so the margins around the suspects are left out.
    margins = part.left, height - part.bottom, width - part.right, part.top
    slack = max(width, height) / 100 + 2
    draw = partial(
        page.render,
        scale=_PICTURE_SIDE / max(width, height),
        crop=[max(margin - slack, 0) for margin in margins],
        draw_annots=False,
        may_draw_forms=False,
    )
    before = draw()
    for suspect in suspects:
        raw.FPDFPageObj_SetIsActive(suspect.text.handle, False)
    after = draw()
    change = ImageChops.difference(before.to_pil().convert("L"), after.to_pil().convert("L"))
    pixels = after.get_posconv(page)

    def shows(box: Box) -> bool:
        area = around([pixels.to_bitmap(*box[:2]), pixels.to_bitmap(*box[2:])])
        area = _overlap(area, Box(0, 0, *change.size))
        # The pixels at a cover's edge are shared with what is beside it.
        edge = int(min(area.width, area.height) > 3)
        if min(area.width, area.height) <= 0:
            return True
        inner = area.left + edge, area.top + edge, area.right - edge, area.bottom - edge
        return any(change.crop(inner).histogram()[_FAINT + 1 :])

    return shows
