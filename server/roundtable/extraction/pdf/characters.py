"""PDFium's characters of one page, with their places, in the page's own coordinates."""

import ctypes
import math
import re
import struct
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress, groupby, repeat
from typing import Any, Literal

import pypdfium2 as pdfium
from pypdfium2 import raw

from roundtable.extraction.pdf.geometry import Box, upright
from roundtable.extraction.pdf.objects import PageObject, unchecked
from roundtable.extraction.results import too_complex

MAX_PAGE_CHARACTERS = 500_000
NO_SPACE = "\u200b"
"""Stands where PDFium saw a space and there is none."""

# What is left of a character whose font does not say which one it is.
_UNMAPPED = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x80-\x9f]")
# How PDFium marks a hyphen at the end of a line.
_LINE_END_HYPHEN = re.compile("[\x02\ufffe\xad]")
_PRIVATE = re.compile("[\ue000-\uf8ff]")
# Word leaves bullets and ticks as codes of the font, at times moved up by 0xF000.
_SYMBOLS = {
    "Wingdings2": dict(zip("OPQRST£", "✗✓☒☑☒☒☐", strict=True)),
    "Wingdings3": {},
    "Wingdings": dict(zip("ûüýþxoq¨§Ølnv", "✗✓☒☑☒☐☐☐▪➢●■❖", strict=True)),
    "Symbol": dict(zip("·-+=<>£³±´»°m ", "•−+=<>≤≥±×≈°µ ", strict=True)),
}
_DIGIT = re.compile("[0-9]")
_SKEW = 8
_char_matrix = unchecked(raw.FPDFText_GetMatrix)
_text_object = unchecked(raw.FPDFText_GetTextObject)
_font = unchecked(raw.FPDFTextObj_GetFont)
_font_size = unchecked(raw.FPDFText_GetFontSize)

Shift = Literal["", "raised", "lowered"]


def is_mark(char: str) -> bool:
    """Such as an accent or a vowel sign, which stands over or under a letter."""
    return unicodedata.category(char) == "Mn"


class Characters:
    def __init__(self, layer: pdfium.PdfTextPage) -> None:
        self._layer = layer.raw
        direction = ctypes.create_string_buffer(4)
        raw.FPDF_VIEWERREF_GetName(layer.page.pdf, b"Direction", direction, len(direction))
        self.is_reversed = direction.value == b"R2L"
        """In a file that is bound on the right, PDFium lists even Latin words from the right."""
        self._count = count = layer.count_chars()
        if count > MAX_PAGE_CHARACTERS:
            raise too_complex(f"stopped at a page of over {MAX_PAGE_CHARACTERS:,} characters")
        codes = self._for_each(raw.FPDFText_GetUnicode)
        text = "".join([chr(code) if code <= sys.maxunicode else "\0" for code in codes])
        text = _UNMAPPED.sub("\ufffd", _LINE_END_HYPHEN.sub("-", text))
        self.text = _PRIVATE.sub(lambda found: self._symbol(found.start(), found[0]), text)
        errors = self._for_each(raw.FPDFText_HasUnicodeMapError)
        self.guessed = list(compress(range(count), errors))
        """Those whose font does not say what they mean, so that their code stands in."""

        boxes = (ctypes.c_float * (4 * count))()
        self._for_each(raw.FPDFText_GetLooseCharBox, boxes)
        self.lefts, self.tops, self.rights, self.bottoms = (boxes[n::4] for n in range(4))
        xs, ys = (ctypes.c_double * count)(), (ctypes.c_double * count)()
        self._for_each(raw.FPDFText_GetCharOrigin, xs, ys)
        self.xs, self.ys = xs[:], ys[:]
        self._matrix = ctypes.create_string_buffer(ctypes.sizeof(raw.FS_MATRIX))
        self._looks: dict[tuple[bytes, float], tuple[float, int]] = {}

    def _for_each(
        self, getter: Any, *outputs: ctypes.Array[Any], among: Sequence[int] | None = None
    ) -> list[int]:
        """Has PDFium fill one slot of each output for each character, and returns its results."""
        indexes = range(self._count) if among is None else among
        if not indexes:
            return []
        layer = ctypes.byref(self._layer.contents)
        slots = (
            map(ctypes.byref, repeat(output), range(0, size, size // len(indexes)))
            for output, size in zip(outputs, map(ctypes.sizeof, outputs), strict=True)
        )
        return list(map(unchecked(getter), repeat(layer), indexes, *slots))

    def _symbol(self, index: int, private: str) -> str:
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._layer, index, name, len(name), None)
        font = re.sub("[ -]", "", name.value.decode("latin-1"))
        symbols = next((table for family, table in _SYMBOLS.items() if family in font), {})
        return symbols.get(chr(ord(private) & 0xFF), private) if private >= "\uf000" else private

    def size_and_angle(self, index: int) -> tuple[float, int]:
        """In points and degrees. A slight skew, as of a scan's recognised text, counts as none."""
        _char_matrix(self._layer, index, self._matrix)
        key = self._matrix.raw[:16], _font_size(self._layer, index)
        if key not in self._looks:
            (a, b, c, d), scale = struct.unpack("4f", key[0]), key[1]
            angle = round(math.degrees(math.atan2(b * scale, a * scale)))
            square = round(angle / 90) * 90
            angle = (square if abs(angle - square) <= _SKEW else angle) % 360
            self._looks[key] = abs(scale) * math.hypot(c, d), angle
        size, angle = self._looks[key]
        if size < 2:
            # A Type 3 font may have any scale of its own.
            size = max(size, abs(self.tops[index] - self.bottoms[index]), 0.1)
        return size, angle

    def complete_boxes(self) -> None:
        """Where a file spells out a glyph, PDFium shares its ink among the characters.

        That leaves gaps that look like spaces. So each box is widened to its origin, and a letter
        and its marks all get the whole of the glyph.
        """
        xs, ys = self.xs, self.ys
        for _, glyph in groupby(range(self._count), lambda n: (xs[n], ys[n])):
            indexes = [n for n in glyph if not self.text[n].isspace()]
            has_marks = any(is_mark(self.text[n]) for n in indexes)
            for n in indexes:
                parts = indexes if has_marks and len(indexes) < 8 else [n]
                self.lefts[n] = min(xs[n], *[self.lefts[part] for part in parts])
                self.rights[n] = max(xs[n], *[self.rights[part] for part in parts])

    def script_glyphs(self, angle: int) -> dict[int, Shift]:
        """Some fonts have raised and lowered digits of their own. Only the ink shows them."""
        found: dict[int, Shift] = {}
        digits = [digit.start() for digit in _DIGIT.finditer(self.text)]
        sides = [(ctypes.c_double * len(digits))() for _ in range(4)]
        self._for_each(raw.FPDFText_GetCharBox, *sides, among=digits)
        cos, sin, *_ = upright(angle)
        for n, left, right, bottom, top in zip(digits, *(side[:] for side in sides), strict=True):
            baseline = self.ys[n] * cos - self.xs[n] * sin
            one, other = bottom * cos - left * sin - baseline, top * cos - right * sin - baseline
            middle, height = (one + other) / 2, abs(one - other)
            if 0.3 * height <= middle <= height or not height:
                continue
            size, own_angle = self.size_and_angle(n)
            # An old-style digit may hang below the line, but is then as tall as any other.
            if own_angle == angle and height < 0.52 * size:
                found[n] = "raised" if middle > height else "lowered"
                if n and self.text[n - 1] in "-−+":
                    found[n - 1] = found[n]
        return found

    def is_generated(self, index: int) -> bool:
        """Whether it is a space or a line end that PDFium added."""
        return bool(raw.FPDFText_IsGenerated(self._layer, index))

    def are_drawn_together(self, first: int, second: int) -> bool:
        owner = self._owner(first)
        return bool(owner) and owner == self._owner(second)

    def has_any_in(self, parts: list[tuple[PageObject, Box]]) -> bool:
        """Whether any of these texts has a letter or a digit in the box that is given with it."""
        boxes = defaultdict(list)
        for text, box in parts:
            boxes[ctypes.addressof(text.handle.contents)].append(box)
        return bool(parts) and any(
            box.left < (self.lefts[n] + self.rights[n]) / 2 < box.right
            for n, char in enumerate(self.text)
            if char.isalnum()
            for box in boxes.get(self._owner(n), ())
        )

    def font(self, index: int) -> int:
        """Its address, which is good only for telling one font from another."""
        font = _font(_text_object(self._layer, index))
        return ctypes.addressof(font.contents) if font else 0

    def _owner(self, index: int) -> int:
        """The address of the text object that draws the character."""
        owner = _text_object(self._layer, index)
        return ctypes.addressof(owner.contents) if owner else 0

    def main_angle(self) -> int:
        angles = Counter(self.size_and_angle(index)[1] for index in self._sample())
        return max(angles, key=angles.__getitem__, default=0)

    def is_invisible(self) -> bool:
        objects = (raw.FPDFText_GetTextObject(self._layer, index) for index in self._sample())
        modes = [raw.FPDFTextObj_GetTextRenderMode(each) for each in objects]
        return modes.count(raw.FPDF_TEXTRENDERMODE_INVISIBLE) > len(modes) / 2

    def _sample(self) -> Iterator[int]:
        spread = range(0, self._count, self._count // 40 + 1)
        return (index for index in spread if not self.text[index].isspace())
