"""Redraws an image as a PNG or a JPEG, the two formats that every vision model takes."""

from io import BytesIO

from pi_heif import register_heif_opener
from PIL import Image, ImageOps, ImageStat

from roundtable.extraction.compressing import compressed
from roundtable.extraction.limits import (
    MAX_IMAGE_BYTES,
    MAX_IMAGE_SIDE,
    MAX_JPEG_PIXELS,
    MAX_PIXELS,
)
from roundtable.extraction.results import Extracted, Unreadable

# Pillow knows many more, and hands some of them to other programs.
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "AVIF", "HEIF")
# Phones save MPO: a JPEG whose further frames are only a preview or a depth map.
_JPEGS = ("JPEG", "MPO")
_METADATA = ("exif", "xmp", "comment", "photoshop")
_NEARLY_WHITE = 200

# The limit is checked below, where the refusal can give the size.
Image.MAX_IMAGE_PIXELS = None
# Each thread would reserve address space, which is what the child's memory cap counts.
register_heif_opener(thumbnails=False, depth_images=False, aux_images=False, decode_threads=1)


def read(data: bytes) -> Extracted:
    source = Image.open(BytesIO(data), formats=_FORMATS)
    is_jpeg = source.format in _JPEGS
    _check_size(source, MAX_JPEG_PIXELS if is_jpeg else MAX_PIXELS)
    longest_side = max(source.size)

    warnings = []
    if not is_jpeg and getattr(source, "is_animated", False):
        warnings.append("Only the first frame or page of the image is used.")
    source.draft(None, (MAX_IMAGE_SIDE, MAX_IMAGE_SIDE))
    source.load()
    if source.getexif() or any(key in source.info for key in _METADATA):
        warnings.append("The image's metadata, such as where and when it was taken, was removed.")
    ImageOps.exif_transpose(source, in_place=True)

    image = _in_plain_colours(source)
    image.thumbnail((MAX_IMAGE_SIDE, MAX_IMAGE_SIDE), Image.Resampling.LANCZOS)
    if longest_side > MAX_IMAGE_SIDE:
        warnings.append(f"The image was scaled down to {image.width:,} × {image.height:,} pixels.")
    if image.mode == "RGBA":
        image = _flatten(image, warnings)
    # Pillow would copy comments and profiles from here into the new file.
    image.info = {}

    name = "jpeg" if is_jpeg else str(source.format).lower().replace("heif", "heic")
    picture, lost_quality = compressed(image, MAX_IMAGE_BYTES, is_photo=name in ("jpeg", "heic"))
    if lost_quality:
        warnings.append(
            f"The image was compressed as a JPEG to fit in {MAX_IMAGE_BYTES / 10**6:g} MB."
        )
    return Extracted(name, image=picture, warnings=warnings)


def _check_size(image: Image.Image, most: int) -> None:
    if image.width * image.height > most:
        raise Unreadable(
            "FILE_UNPACKS_TOO_LARGE",
            f"This image is {image.width:,} × {image.height:,} pixels and the limit is "
            f"{most // 10**6} megapixels. Scale it down or crop it.",
        )


def _in_plain_colours(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        # convert() alone clips deep greys at 255, which turns nearly all of them white.
        deep = image.convert("F")
        brightest = deep.getextrema()[1]
        scale = 255 / brightest if isinstance(brightest, float) and brightest > 0 else 1
        return deep.point(lambda value: value * scale).convert("L")
    mode = "RGBA" if image.has_transparency_data else "L" if image.mode in ("1", "L") else "RGB"
    return image if image.mode == mode else image.convert(mode)


def _flatten(image: Image.Image, warnings: list[str]) -> Image.Image:
    """Some providers just drop the alpha channel, which leaves black lines on black."""
    alpha = image.getchannel("A")
    if alpha.getextrema()[0] == 255:
        return image.convert("RGB")
    drawn = ImageStat.Stat(image.convert("L"), alpha)
    colour = "black" if drawn.count[0] and drawn.extrema[0][0] > _NEARLY_WHITE else "white"
    warnings.append(f"The image's transparent parts were filled with {colour}.")
    flat = Image.new("RGB", image.size, colour)
    flat.paste(image, mask=alpha)
    return flat
