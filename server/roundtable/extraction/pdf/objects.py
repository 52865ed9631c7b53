"""The texts, paths and images that a page draws, as PDFium lists them."""

import ctypes
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from roundtable.extraction.pdf.geometry import Box, Matrix

_UNMOVED = Matrix(1, 0, 0, 1)


def unchecked(function: Any) -> Any:
    """A function of PDFium's without ctypes' checks of types, which take longer than it does.

    Its arguments must be integers or pointers.
    """
    bare = ctypes.cast(function, ctypes.PYFUNCTYPE(function.restype))
    bare.argtypes = None  # type: ignore[assignment]
    return bare


_object = unchecked(raw.FPDFPage_GetObject)
_object_type = unchecked(raw.FPDFPageObj_GetType)
_object_bounds = unchecked(raw.FPDFPageObj_GetBounds)
_fill_colour = unchecked(raw.FPDFPageObj_GetFillColor)
_SIDES, _CHANNELS = (ctypes.c_float * 4)(), (ctypes.c_uint * 4)()
_TO_SIDES, _TO_CHANNELS = ([ctypes.byref(a, 4 * n) for n in range(4)] for a in (_SIDES, _CHANNELS))


class PageObject(NamedTuple):
    handle: Any
    kind: int
    outer: Matrix
    """From the coordinates of the group that it is in to the page's."""

    def matrix(self) -> Matrix:
        """From its own coordinates to the page's."""
        own = raw.FS_MATRIX()
        raw.FPDFPageObj_GetMatrix(self.handle, own)
        matrix = Matrix(own.a, own.b, own.c, own.d, own.e, own.f)
        return matrix if self.outer is _UNMOVED else matrix.then(self.outer)

    def bounds(self) -> Box:
        """In the page's coordinates, so that `top` is the lower edge."""
        _object_bounds(self.handle, *_TO_SIDES)
        return Box(*_SIDES[:]) if self.outer is _UNMOVED else self.outer.box(*_SIDES[:])

    def colour(self) -> tuple[int, ...]:
        """Red, green, blue and opacity, up to 255. Black if PDFium cannot say."""
        return tuple(_CHANNELS[:]) if _fill_colour(self.handle, *_TO_CHANNELS) else (0, 0, 0, 255)


def read_objects(page: pdfium.PdfPage) -> list[PageObject]:
    """In the order of drawing, with groups (form XObjects) unpacked."""
    handles = (_object(page.raw, n) for n in range(raw.FPDFPage_CountObjects(page)))
    return list(_flattened(handles, _UNMOVED))


def _flattened(handles: Iterator[object], outer: Matrix) -> Iterator[PageObject]:
    for handle in handles:
        item = PageObject(handle, _object_type(handle), outer)
        if item.kind == raw.FPDF_PAGEOBJ_FORM:
            count = raw.FPDFFormObj_CountObjects(handle)
            inner = (raw.FPDFFormObj_GetObject(handle, n) for n in range(count))
            yield from _flattened(inner, item.matrix())
        else:
            yield item
