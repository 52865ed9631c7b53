"""Draws a page as a picture, with its form values and mark-up."""

from dataclasses import replace

import pypdfium2 as pdfium

from roundtable.extraction.compressing import compressed
from roundtable.extraction.limits import MAX_PICTURE_BYTES, MAX_PICTURE_SIDE
from roundtable.extraction.results import Picture

_PRINT_COLOURS = 4096


def render(page: pdfium.PdfPage, text_angle: int | None, locator: str) -> Picture:
    # pypdfium2 rounds the sides up.
    scale = (MAX_PICTURE_SIDE - 0.5) / max(page.get_size())
    # A wide table is often set on its side, and models read it better upright.
    rotation = (
        0 if text_angle is None else (round(text_angle / 90) * 90 - page.get_rotation()) % 360
    )
    image = page.render(scale=scale, rotation=rotation).to_pil()
    picture, _ = compressed(image, MAX_PICTURE_BYTES, is_photo=not image.getcolors(_PRINT_COLOURS))
    return replace(picture, locator=locator)
