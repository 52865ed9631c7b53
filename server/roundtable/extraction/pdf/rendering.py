"""Draws a page as a picture, with its form values and mark-up."""

from io import BytesIO

import pypdfium2 as pdfium
from PIL import Image

from roundtable.extraction.limits import MAX_PICTURE_BYTES, MAX_PICTURE_SIDE
from roundtable.extraction.results import Picture

# Even noise fits at the last quality.
_JPEG_QUALITIES = (85, 70, 50, 30, 15, 5)


def render(page: pdfium.PdfPage, text_angle: int | None, locator: str) -> Picture:
    # pypdfium2 rounds the sides up.
    scale = (MAX_PICTURE_SIDE - 0.5) / max(page.get_size())
    # A wide table is often set on its side, and models read it better upright.
    rotation = (
        0 if text_angle is None else (round(text_angle / 90) * 90 - page.get_rotation()) % 360
    )
    image = page.render(scale=scale, rotation=rotation).to_pil()
    # PNG keeps print sharp, but is slow and large for a scan or a photograph.
    if image.getcolors(4096) and len(png := _saved(image, "PNG")) <= MAX_PICTURE_BYTES:
        return Picture("image/png", png, image.width, image.height, locator)
    for quality in _JPEG_QUALITIES:
        jpeg = _saved(image, "JPEG", quality=quality)
        if len(jpeg) <= MAX_PICTURE_BYTES:
            break
    return Picture("image/jpeg", jpeg, image.width, image.height, locator)


def _saved(image: Image.Image, file_format: str, **options: int) -> bytes:
    saved = BytesIO()
    image.save(saved, file_format, **options)
    return saved.getvalue()
