from io import BytesIO

import pytest
from PIL import ExifTags, Image

from roundtable.extraction.child import extract
from roundtable.extraction.limits import MAX_IMAGE_BYTES
from tests.support.decks import heic
from tests.support.files import image, noise, pixel_bomb, saved_as


def sent(extracted):
    picture = Image.open(BytesIO(extracted.image.data))
    assert picture.get_format_mimetype() == extracted.image.media_type
    assert picture.size == (extracted.image.width, extracted.image.height)
    return picture


@pytest.mark.parametrize("file_format", ["PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF"])
def test_every_format_becomes_a_png_or_a_jpeg(file_format):
    picture = sent(extract("png", image(file_format)))
    assert picture.format == ("JPEG" if file_format == "JPEG" else "PNG")
    assert picture.getpixel((5, 5)) == pytest.approx((255, 0, 0), abs=5)


@pytest.mark.parametrize("file_format", ["JPEG", "PNG", "WEBP"])
def test_a_photo_is_turned_upright_and_loses_its_metadata(file_format):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSMapDatum: "private"}
    extracted = extract("", image(file_format, exif=exif, comment="private", xmp=b"private"))
    assert sent(extracted).size == (30, 40)
    assert not sent(extracted).getexif()
    assert b"private" not in extracted.image.data
    assert "metadata" in extracted.warnings[0]


@pytest.mark.parametrize(
    ("file_format", "size", "scaled"),
    [("JPEG", (4000, 4000), (2000, 2000)), ("PNG", (1, 9000), (1, 2000))],
)
def test_a_large_image_is_scaled_down(file_format, size, scaled):
    extracted = extract("", image(file_format, size, mode="L"))
    assert sent(extracted).size == scaled
    assert "scaled down" in extracted.warnings[0]


def test_a_heavy_image_is_compressed():
    extracted = extract("", saved_as(noise((2000, 2000)), "BMP"))
    assert sent(extracted).format == "JPEG"
    assert len(extracted.image.data) <= MAX_IMAGE_BYTES
    assert "compressed" in extracted.warnings[0]


def test_later_frames_are_named():
    moving = image("GIF", save_all=True, append_images=[Image.new("RGB", (40, 30), "blue")])
    extracted = extract("gif", moving)
    assert sent(extracted).getpixel((0, 0)) == (255, 0, 0)
    assert extracted.warnings == ["Only the first frame or page of the image is used."]


@pytest.mark.parametrize(("ink", "paper"), [("black", (255, 255, 255)), ("white", (0, 0, 0))])
def test_a_drawing_on_a_transparent_ground_stays_visible(ink, paper):
    drawing = Image.new("RGBA", (9, 9))
    drawing.paste(ink, (4, 4, 6, 6))
    extracted = extract("png", saved_as(drawing, "PNG"))
    assert sent(extracted).getpixel((0, 0)) == paper
    assert "transparent" in extracted.warnings[0]


def test_sixteen_bit_greys_stay_apart():
    greys = Image.new("I;16", (2, 1), 65535)
    greys.putpixel((0, 0), 32768)
    assert sent(extract("png", saved_as(greys, "PNG"))).tobytes() == bytes([127, 255])


@pytest.mark.parametrize("file_format", ["PNG", "JPEG", "WEBP", "GIF"])
def test_half_an_image_is_corrupt(refusal, file_format):
    whole = saved_as(noise((64, 64)), file_format)
    assert "FILE_CORRUPT" in refusal("", whole[: len(whole) // 2])


def test_a_pixel_bomb_is_refused_unopened(refusal):
    assert "FILE_UNPACKS_TOO_LARGE: This image is 30,000 × 30,000" in refusal("png", pixel_bomb())


@pytest.mark.parametrize("extension", ["heic", "jpg", ""])
def test_a_heic_photo_is_turned_once_and_loses_its_metadata(extension):
    # A phone records the same turn twice: for the container, and in the metadata.
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSMapDatum: "private"}
    extracted = extract(extension, heic(quarter_turns=3, exif=exif.tobytes()))
    picture = sent(extracted)
    assert (extracted.format, extracted.kind, picture.format) == ("heic", "image", "JPEG")
    assert picture.getpixel((56, 8)) == pytest.approx((255, 0, 0), abs=20)
    assert picture.getpixel((8, 56)) == pytest.approx((0, 0, 255), abs=20)
    assert picture.getpixel((8, 8)) == pytest.approx((255, 0, 0), abs=20)
    assert b"private" not in extracted.image.data
    assert "metadata" in extracted.warnings[0]


def test_a_huge_heic_is_refused_undecoded(refusal):
    why = refusal("heic", heic(size=(9000, 9000)))
    assert "FILE_UNPACKS_TOO_LARGE: This image is 9,000 × 9,000" in why


def test_half_a_heic_is_corrupt(refusal):
    assert "FILE_CORRUPT" in refusal("heic", heic()[:200])
