"""What lies on top of a page, and is no part of its text: form values, links and mark-up."""

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from roundtable.extraction.pdf.geometry import Box, Matrix
from roundtable.extraction.pdf.lines import Phrase
from roundtable.extraction.pdf.rules import Rule

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_COMMENTS = (
    raw.FPDF_ANNOT_TEXT,
    raw.FPDF_ANNOT_HIGHLIGHT,
    raw.FPDF_ANNOT_UNDERLINE,
    raw.FPDF_ANNOT_SQUIGGLY,
    raw.FPDF_ANNOT_FILEATTACHMENT,
)
_BUTTONS = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_CHOICES = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_LONGEST_LABEL = 120


class Field(NamedTuple):
    box: Box
    name: str
    description: str
    value: str
    is_button: bool
    option: str
    """What a button stands for in its group."""

    def written(self, phrases: list[Phrase]) -> str:
        """A field's name is often only "Text12", so the label that is printed beside it leads."""
        printed = self._printed_label(phrases) or self.option
        own = self.description or self.name
        is_same = _letters(own) in _letters(printed) or not printed
        label = (printed or own) if is_same else f'{printed} (named "{own}")'
        return f"[Form field {' '.join(label.split())}: {self.value}]"

    def _printed_label(self, phrases: list[Phrase]) -> str:
        box = self.box
        level = [p for p in phrases if box.top - 2 < p.middle[1] < box.bottom + 2]
        before = [(box.left - p.right, p) for p in level if p.left < box.left]
        after = [(p.left - box.right, p) for p in level if -4 < p.left - box.right < 2 * p.size]
        above = [
            (box.top - p.y, p)
            for p in phrases
            if -2 < box.top - p.y < 2.5 * p.size and abs(p.left - box.left) < 2 * p.size
        ]
        near = [(gap, p) for gap, p in before if gap < 3 * p.size]
        candidates = (after or before) if self.is_button else (near or above or before)
        if not candidates:
            return ""
        label = min(candidates, key=lambda pair: pair[0])[1].text
        return label.strip(" :._")[:_LONGEST_LABEL]


@dataclass
class Annotations:
    fields: list[Field] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    strikes: list[Rule] = field(default_factory=list)
    typed: list[str] = field(default_factory=list)
    has_comments: bool = False
    has_drawings: bool = False


def read_annotations(page: pdfium.PdfPage, turn: Matrix) -> Annotations:
    found = Annotations()
    for annotation in _visible(page):
        subtype = raw.FPDFAnnot_GetSubtype(annotation)
        if subtype == raw.FPDF_ANNOT_WIDGET:
            if page.formenv:
                found.fields.append(_field(page.formenv, annotation, turn))
        elif subtype == raw.FPDF_ANNOT_LINK:
            action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
            url = _fetch(raw.FPDFAction_GetURIPath, page.pdf, action, unit=ctypes.c_char)
            found.links.append(url.decode("utf-8", "replace"))
        elif subtype == raw.FPDF_ANNOT_STRIKEOUT:
            found.strikes += _strikes(annotation, turn)
            found.has_comments |= bool(_contents(annotation))
        elif subtype in _COMMENTS:
            found.has_comments = True
        elif subtype != raw.FPDF_ANNOT_POPUP:
            found.has_drawings = True
            if subtype == raw.FPDF_ANNOT_FREETEXT and (text := _contents(annotation)):
                found.typed.append(text)
    return found


def _visible(page: pdfium.PdfPage) -> Iterator[object]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        if annotation := raw.FPDFPage_GetAnnot(page, index):
            if not raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
                yield annotation
            raw.FPDFPage_CloseAnnot(annotation)


def _field(form: object, widget: object, turn: Matrix) -> Field:
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    value, option = _string(raw.FPDFAnnot_GetFormFieldValue, form, widget), ""
    if kind in _BUTTONS:
        value = "ticked" if raw.FPDFAnnot_IsChecked(form, widget) else "not ticked"
    if kind == raw.FPDF_FORMFIELD_RADIOBUTTON:
        option = _string(raw.FPDFAnnot_GetFormFieldExportValue, form, widget)
    elif kind in _CHOICES:
        # The value is a code, and the option's label is what the page shows.
        options = range(raw.FPDFAnnot_GetOptionCount(form, widget))
        chosen = (n for n in options if raw.FPDFAnnot_IsOptionSelected(form, widget, n))
        labels = (_string(raw.FPDFAnnot_GetOptionLabel, form, widget, n) for n in chosen)
        value = "; ".join(labels) or value
    rect = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(widget, rect)
    return Field(
        turn.box(rect.left, rect.bottom, rect.right, rect.top),
        _string(raw.FPDFAnnot_GetFormFieldName, form, widget),
        _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, widget),
        value.strip(),
        kind in _BUTTONS,
        option,
    )


def _strikes(annotation: object, turn: Matrix) -> Iterator[Rule]:
    corners = raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, corners)
        xs = corners.x1, corners.x2, corners.x3, corners.x4
        ys = corners.y1, corners.y2, corners.y3, corners.y4
        box = turn.box(min(xs), min(ys), max(xs), max(ys))
        yield Rule(box.centre[1], box.left, box.right)


def _contents(annotation: object) -> str:
    return _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _string(getter: Callable[..., int], *subjects: object) -> str:
    return _fetch(getter, *subjects, unit=ctypes.c_ushort).decode("utf-16-le", "replace")


def _fetch(
    getter: Callable[..., int], *subjects: object, unit: type[ctypes.c_char | ctypes.c_ushort]
) -> bytes:
    """PDFium's way with strings: ask for the size, then for the content and a terminator."""
    size = getter(*subjects, None, 0)
    buffer = (unit * (size // ctypes.sizeof(unit)))()
    getter(*subjects, buffer, size)
    return bytes(buffer)[: -ctypes.sizeof(unit)]
