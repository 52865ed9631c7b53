"""The reasons not to trust a page's text, and how each is noticed."""

import re
from collections import defaultdict
from enum import Enum
from itertools import pairwise

from roundtable.extraction.pdf.cells import is_amount, is_figure
from roundtable.extraction.pdf.characters import Characters
from roundtable.extraction.pdf.drawings import Drawings, Image, Shape
from roundtable.extraction.pdf.geometry import Box
from roundtable.extraction.pdf.lines import Line, Phrase
from roundtable.extraction.pdf.ticks import is_tick_sized


class Doubt(Enum):
    """Gravest first. `{}` is "this page", or a list of pages."""

    SCAN = "What is scanned or drawn on {} is not in the text."
    GARBLED = "Some characters on {} are in a font that does not name them, and may be wrong."
    TICKS = "Ticks or marks are drawn on {}, and the text does not show what is ticked."
    TANGLED = (
        "A table on {} has merged or uneven cells, so a value may be in the wrong row or column."
    )
    COVERED = "Some text on {} is covered, invisible or overprinted, and may not be meant to count."
    FORMULA = "A fraction or a formula on {} is set on several levels, which the text flattens."
    SPACED = "Digits on {} are spaced out, and may be one figure or several."
    RECOGNISED = "The text on {} was recognised from a scan, so words and figures may be wrong."
    DIRECTION = "Right-to-left text on {} may have words or figures out of order."
    MARK_UP = "Something was written, stamped or drawn over {}, and the text does not show where."
    PICTURE = "What a picture or chart on {} shows is not in the text."


class Omission(Enum):
    """What was left out of a page whose text can still be trusted."""

    HIDDEN = "Text on {} that does not show (it is white, covered or cut off) was left out."
    SMALL_PICTURES = "Small pictures on {} were left out."
    COMMENTS = "The comments and mark-up on {} were left out."


# A scan often carries a little real text: a page number, or the name of the scanning app.
_STAMP_CHARACTERS = 40
_LARGE_PICTURE = 0.025
"""Its share of the page."""
_OUTLINED_TEXT_POINTS = 3_000
_LONGEST_SCALE = 20
_BULLET = re.compile(r"^\D ", re.MULTILINE)
# One private character by itself is a bullet or an icon.
_UNREADABLE = re.compile(r"\ufffd|[\ue000-\uf8ff][\w\ue000-\uf8ff]|\w[\ue000-\uf8ff]")


def is_garbled(chars: Characters) -> bool:
    text = chars.text
    is_wrong = (not text[n].isspace() and not _BULLET.match(text, n) for n in chars.guessed)
    return any(is_wrong) or bool(_UNREADABLE.search(text))


def new_pictures(drawings: Drawings, page: Box, seen: set[int]) -> list[Image]:
    """The images without logos, and without what earlier pages have shown, such as a background."""
    return [
        image
        for image in drawings.images
        if image.checksum not in seen
        and (not _is_in_margin(image.box, page) or image.box.area > 2 * _LARGE_PICTURE * page.area)
    ]


def decoration(drawings: Drawings, page: Box) -> set[Shape]:
    """The shapes that are a letterhead or a slide's template, if the next page has them too."""
    return {
        shape
        for shape in drawings.shapes
        if _is_in_margin(shape.box, page) or (shape.is_slanted and not is_tick_sized(shape.box))
    }


def _is_in_margin(box: Box, page: Box) -> bool:
    return not page.top + 0.15 * page.height < box.centre[1] < page.bottom - 0.1 * page.height


def doubt_of_images(
    chars: Characters, images: list[Image], new: list[Image], page: Box
) -> Doubt | None:
    if sum(image.box.area for image in images) > page.area / 2:
        if len(chars.text) < _STAMP_CHARACTERS:
            return Doubt.SCAN
        is_covered = any(each.is_over_text and each.box.area > 0.8 * page.area for each in new)
        if is_covered or chars.is_invisible():
            return Doubt.RECOGNISED
    shares = [image.box.area / page.area for image in new]
    if max(shares, default=0) > _LARGE_PICTURE or sum(shares) > 3 * _LARGE_PICTURE:
        return Doubt.PICTURE
    return None


def has_chart(drawings: Drawings, phrases: list[Phrase], page_area: float) -> bool:
    """Text that was turned into outlines counts as a chart too."""
    shapes = drawings.shapes
    if drawings.is_intricate or sum(s.curve_points for s in shapes) > _OUTLINED_TEXT_POINTS:
        return True
    large = [s.box for s in shapes if s.is_slanted and s.box.area > 0.01 * page_area]
    labels = [phrase.middle for phrase in phrases if large and len(phrase.text) < 25]
    if any(sum(box.holds(*label, margin=50) for label in labels) > 2 for box in large):
        return True
    if shapes and _has_scale(phrases):
        return True
    return _has_bars([s.box for s in shapes if not s.is_slanted], phrases)


def _has_scale(phrases: list[Phrase]) -> bool:
    """Whether figures rise from nought in even steps, one above the other, as on an axis."""
    texts: dict[int, list[str]] = defaultdict(list)
    for phrase in reversed(phrases):
        texts[round(phrase.right / 2)].append(phrase.text)
    stacks = (
        [int(re.sub(r"\D", "", text)) for text in stack if is_amount(text)]
        for stack in texts.values()
        if len(stack) <= _LONGEST_SCALE
    )
    return any(
        stack[n] == 0 < stack[n + 1]
        and stack[n + 2 : n + 4] == [2 * stack[n + 1], 3 * stack[n + 1]]
        for stack in stacks
        for n in range(len(stack) - 3)
    )


def _has_bars(boxes: list[Box], phrases: list[Phrase]) -> bool:
    """Bars share a base and a thickness, differ in length, and unlike cells are set apart."""
    series: dict[tuple[str, int, int], set[tuple[int, int, Box]]] = defaultdict(set)
    for box in boxes:
        width, height = round(box.width), round(box.height)
        series["up", round(box.bottom), width].add((round(box.left), height, box))
        series["across", round(box.left), height].add((round(box.top), width, box))
    for (_, _, thickness), bars in series.items():
        apart = all(b[0] - a[0] > thickness + 1 for a, b in pairwise(sorted(bars)))
        if apart and len({length for _, length, _ in bars}) > 2:
            words = [phrase.middle for phrase in phrases if not is_figure(phrase.text)]
            if not any(box.holds(*word) for _, _, box in bars for word in words):
                return True
    return False


def is_overprinted(lines: list[Line]) -> bool:
    """Text over a line of dots or underscores is only a blank that was filled in."""
    return any(
        min(before.right, after.right) - after.left > 0.5 * after.size
        and any(map(str.isalnum, before.text))
        and any(map(str.isalnum, after.text))
        and "__" not in before.text + after.text
        and "..." not in before.text + after.text
        for line in lines
        for before, after in pairwise(line)
    )
