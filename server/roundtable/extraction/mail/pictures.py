"""Chooses which of an email's images are worth showing, and sizes them like pictures of pages."""

from io import BytesIO

from PIL import Image

from roundtable.extraction.compressing import compressed
from roundtable.extraction.limits import MAX_PICTURE_BYTES, MAX_PICTURE_SIDE
from roundtable.extraction.results import Picture

_LARGEST_LOGO = 200
_THICKEST_RULE = 10


def is_decoration(picture: Picture) -> bool:
    shorter, longer = sorted((picture.width, picture.height))
    return longer <= _LARGEST_LOGO or shorter <= _THICKEST_RULE


def within_limits(picture: Picture) -> Picture:
    is_small = max(picture.width, picture.height) <= MAX_PICTURE_SIDE
    if is_small and len(picture.data) <= MAX_PICTURE_BYTES:
        return picture
    image = Image.open(BytesIO(picture.data))
    image.thumbnail((MAX_PICTURE_SIDE, MAX_PICTURE_SIDE), Image.Resampling.LANCZOS)
    return compressed(image, MAX_PICTURE_BYTES, is_photo=True)[0]
