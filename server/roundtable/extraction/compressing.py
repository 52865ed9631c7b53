"""Saves an image as a PNG or a JPEG, within a size."""

from io import BytesIO

from PIL import Image

from roundtable.extraction.results import Picture

# Even noise fits at the last quality.
_JPEG_QUALITIES = (90, 80, 65, 50, 30, 15, 5)


def compressed(image: Image.Image, most_bytes: int, *, is_photo: bool) -> tuple[Picture, bool]:
    """The picture, and whether it had to lose quality to fit.

    PNG keeps print sharp, but is slow and large for a scan or a photograph.
    """
    if not is_photo and len(png := _saved(image, "PNG")) <= most_bytes:
        return Picture("image/png", png, *image.size), False
    for quality in _JPEG_QUALITIES:
        if len(jpeg := _saved(image, "JPEG", quality=quality)) <= most_bytes:
            break
    return Picture("image/jpeg", jpeg, *image.size), not is_photo or quality != _JPEG_QUALITIES[0]


def _saved(image: Image.Image, file_format: str, **options: int) -> bytes:
    saved = BytesIO()
    image.save(saved, file_format, **options)
    return saved.getvalue()
