"""Finds in an XLS file what xlrd passes over: charts, drawings, rules and empty formulas.

The records are described in Microsoft's [MS-XLS], section 2.4, under the names used here.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from struct import unpack_from

from xlrd.biffh import unpack_string, unpack_unicode

from roundtable.extraction.results import encrypted
from roundtable.extraction.sheets import margins
from roundtable.extraction.sheets.grid import Note, Sheet, check_cells

_BOF, _EOF, _FILE_PASS, _BOUND_SHEET, _RECALC_ID = 0x809, 0x0A, 0x2F, 0x85, 0x1C1
_FORMULA, _MUL_RK, _OBJ, _TXO, _CONTINUE = 0x06, 0xBD, 0x5D, 0x1B6, 0x3C
_LBL, _CF = 0x18, 0x1B1
_MARGINS = {0x14: "header", 0x15: "footer"}
_ONE_CELL = {_FORMULA, 0xFD, 0x203, 0x204, 0x205, 0x27E}
"""Formula, LabelSst, Number, Label, BoolErr and RK."""
_BIFF8 = b"\x00\x06"
_WORKSHEET, _CHART_SHEET = 0, 2
_NO_RESULT = (bytes(8), b"\x03\0\0\0\0\0\xff\xff")
"""Zero, and empty text."""
_CHECK = Note("Form control")
_OBJECTS = {0x05: Note("Chart"), 0x08: Note("Picture"), 0x0B: _CHECK, 0x0C: _CHECK}
_SHAPES = (0x02, 0x03, 0x06, 0x09, 0x1E)
"""The kinds of object whose text is not a comment's or a button's."""


@dataclass
class Surveyed:
    sheet: Sheet
    worksheet: int | None
    """Its index among those that xlrd reads."""
    uncalculated: list[tuple[int, int]] = field(default_factory=list)


def survey(stream: bytes) -> list[Surveyed]:
    is_biff8 = stream[4:6] == _BIFF8
    sheets: dict[int, Surveyed] = {}
    current = None
    worksheets = cells = depth = shape = 0
    is_calculated = False
    for position, record, body in _records(stream):
        if record in _ONE_CELL or record == _MUL_RK:
            cells += 1 if record != _MUL_RK else len(body) // 6 - 1
            check_cells(cells)
        if record == _FILE_PASS:
            raise encrypted()
        if record == _BOUND_SHEET:
            start, state, kind = unpack_from("<IBB", body)
            sheet = Sheet(unpack_unicode(body, 6, 1) if is_biff8 else "", hidden=bool(state & 3))
            sheet.notes = [Note("Chart")] if kind == _CHART_SHEET else []
            sheets[start] = Surveyed(sheet, worksheets if kind == _WORKSHEET else None)
            worksheets += kind == _WORKSHEET
        elif record == _BOF:
            current, depth = sheets.get(position, current), depth + 1
        elif record == _EOF:
            depth -= 1
        elif record == _RECALC_ID:
            is_calculated = True
        elif not current or depth != 1:
            continue
        elif record == _FORMULA:
            is_calculated |= body[6:14] not in _NO_RESULT
            row, column = unpack_from("<HH", body)
            current.uncalculated.append((row + 1, column + 1))
        elif record in _MARGINS and body:
            stored = unpack_unicode(body, 0) if is_biff8 else unpack_string(body, 0, "latin-1")
            current.sheet.margins += margins.own_words(_MARGINS[record], margins.decoded(stored))
        elif record == _CF:
            current.sheet.has_conditional_looks |= _changes_meaning(body)
        elif record == _OBJ and len(body) > 4:
            shape = body[4]
            if shape in _OBJECTS:
                current.sheet.notes.append(_OBJECTS[shape])
        elif record == _TXO and shape in _SHAPES and (text := _shape_text(stream, position)):
            current.sheet.notes.append(Note("Text box", text))
    # Spreadsheet programs sign their calculation. Libraries do not, and leave every result empty.
    if is_calculated:
        for each in sheets.values():
            each.uncalculated.clear()
    return list(sheets.values())


def without_names(stream: bytes) -> bytes:
    """xlrd evaluates each defined name, and gives up on the file if it cannot. None is needed."""
    changed = bytearray(stream)
    for position, record, _ in takewhile(lambda each: each[1] != _EOF, _records(stream)):
        if record == _LBL:
            changed[position] = 0  # No record has this number.
    return bytes(changed)


def _changes_meaning(rule: bytes) -> bool:
    """Whether its DXFN has a number format, or a font whose strikeout is set and not ignored."""
    has_number_format, has_font = rule[9] & 0x02, rule[9] & 0x04
    return bool(has_number_format or (has_font and rule[80] & ~rule[100] & 0x80))


def _records(stream: bytes, position: int = 0) -> Iterator[tuple[int, int, bytes]]:
    while position + 4 <= len(stream):
        record, size = unpack_from("<HH", stream, position)
        yield position, record, stream[position + 4 : position + 4 + size]
        position += 4 + size


def _shape_text(stream: bytes, position: int) -> str:
    """A TxO record has the text's length, and the records after it the text."""
    records = _records(stream, position)
    (left,) = unpack_from("<H", next(records)[2], 10)
    pieces = []
    for _, record, body in records:
        if left <= 0 or record != _CONTINUE:
            break
        is_wide = body[0] & 1
        pieces.append(body[1:].decode("utf-16-le" if is_wide else "latin-1", "replace"))
        left -= (len(body) - 1) >> is_wide
    return "".join(pieces).strip()
