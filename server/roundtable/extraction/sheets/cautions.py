"""Says what is hidden, left out or in doubt: in detail for a sheet, in brief for the workbook."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence

from roundtable.extraction.layout import named
from roundtable.extraction.sheets.grid import Doubt, Sheet, letters

_MOST_NAMED = 5
_MOST_RANGES = 20
_HIDDEN_SHEET = "This sheet is hidden in the workbook."
_HIDDEN_CELLS = "rows or columns are hidden or filtered out, and were read anyway."
_CONDITIONAL = (
    "conditional formatting may strike cells out or display numbers differently, "
    "and was not applied."
)
_LEFT_OUT = {
    "Chart": "charts were left out.",
    "Picture": "pictures were left out.",
    "Embedded object": "embedded objects were left out.",
    "Form control": "check boxes and other form controls were left out.",
}


def of_sheet(sheet: Sheet) -> dict[str, str]:
    """Each of the sheet's warnings, under the words that the workbook's warning has for it."""
    found = {}
    if sheet.hidden:
        found[_HIDDEN_SHEET] = _HIDDEN_SHEET
    if hidden := _hidden_places(sheet):
        found[_HIDDEN_CELLS] = f"Hidden or filtered out in the workbook, but read here: {hidden}."
    places = defaultdict(list)
    for number, row in sheet.rows.items():
        for column, cell in row.items():
            if cell.doubt:
                places[cell.doubt].append((number, column))
    for doubt in Doubt:
        if cells := [f"{letters(column)}{number}" for number, column in sorted(places[doubt])]:
            found[doubt.value] = f"In {_some(cells)}, {doubt.value}"
    if sheet.has_conditional_looks:
        found[_CONDITIONAL] = f"On this sheet, {_CONDITIONAL}"
    return found


def of_workbook(sheets: Sequence[Sheet], warned: Sequence[Iterable[str]]) -> list[str]:
    """One sentence for each cause, however many sheets have it."""
    affected = defaultdict(list)
    for number, (sheet, causes) in enumerate(zip(sheets, warned, strict=True), 1):
        kinds = {note.kind for note in sheet.notes}
        for cause in (*causes, *(words for kind, words in _LEFT_OUT.items() if kind in kinds)):
            affected[cause].append(number)
    return [_sentence(cause, numbers) for cause, numbers in affected.items()]


def _sentence(cause: str, sheets: Sequence[int]) -> str:
    if cause != _HIDDEN_SHEET:
        return f"On {_ranges('sheet', sheets)}, {cause}"
    are, were = ("are", "were") if len(sheets) > 1 else ("is", "was")
    return f"{_ranges('Sheet', sheets)} {are} hidden, and {were} read anyway."


def among(numbers: Iterable[int], ranges: Iterable[range]) -> list[int]:
    """Those of the numbers that lie in one of the ranges, in order."""
    ordered = sorted(numbers)
    found: list[int] = []
    done = 0
    for each in sorted(ranges, key=lambda each: each.start):
        start = max(done, bisect_left(ordered, each.start))
        done = max(start, bisect_left(ordered, each.stop))
        found += ordered[start:done]
    return found


def _hidden_places(sheet: Sheet) -> str:
    """Only those that hold something: many authors hide the empty rest of a sheet."""
    used = {column for row in sheet.rows.values() for column in row}
    places = []
    if rows := among(sheet.rows, sheet.hidden_rows):
        places.append(_ranges("row", rows))
    if columns := among(used, sheet.hidden_columns):
        places.append(f"column{'s' * (len(columns) > 1)} {_some([*map(letters, columns)])}")
    return "; ".join(places)


def _ranges(noun: str, numbers: Sequence[int]) -> str:
    ranges = named(noun, numbers).split(", ")
    return ", ".join(ranges[:_MOST_RANGES]) + " and others" * (len(ranges) > _MOST_RANGES)


def _some(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
