"""Writes a workbook's sheets as text: tables whose rows bear their numbers, titles and notes."""

from collections.abc import Sequence
from itertools import pairwise

from roundtable.extraction import layout
from roundtable.extraction.layout import MERGED_WITH_LEFT
from roundtable.extraction.results import Extracted
from roundtable.extraction.sheets import headers
from roundtable.extraction.sheets.cautions import among, of_sheet, of_workbook
from roundtable.extraction.sheets.grid import Budget, Cell, Kind, Note, Row, Sheet, letters
from roundtable.extraction.sheets.merges import fill_merges
from roundtable.extraction.sheets.tables import Block, blocks_of
from roundtable.provenance import marks

_WIDEST_SPACER = 3
"""Of the empty columns that keep their place in a table. A wider gap leads to a stray cell."""
_LONGEST_QUOTED_CELL = 40


def write(format: str, sheets: Sequence[Sheet], budget: Budget) -> Extracted:
    if not any(sheet.rows or sheet.notes for sheet in sheets):
        return Extracted(format)
    parts, warned = [], []
    for number, sheet in enumerate(sheets, 1):
        fill_merges(sheet, budget)
        warnings = of_sheet(sheet)
        text = _text(sheet, budget)
        parts.append(marks.part("Sheet", number, text, name=sheet.name, warnings=warnings.values()))
        warned.append(warnings)
    return Extracted(format, "\n\n".join(parts), warnings=of_workbook(sheets, warned))


def _text(sheet: Sheet, budget: Budget) -> str:
    columns = {column for row in sheet.rows.values() for column in row}
    hidden = set(among(columns, sheet.hidden_columns))
    pieces = list(dict.fromkeys(sheet.margins)) if sheet.rows else []
    budget.spend(characters=sum(map(len, pieces)))
    for block in blocks_of(sheet):
        if _is_a_table(block):
            pieces.append(_table(block, hidden, budget))
        else:
            rows = (block.header | block.rows).items()
            pieces += [_line(number, _cells(row)) for number, row in rows if headers.own(row)]
    notes = sorted(sheet.notes, key=lambda note: (note.row, note.column))
    pieces += [_note(note, sheet) for note in notes if note.kind != "Form control"]
    text = "\n\n".join(pieces)
    # A table needs a blank line between it and the sheet's mark.
    return f"\n{text}" if text.startswith("|") else text


def _is_a_table(block: Block) -> bool:
    if block.header or len(block.rows) > 1:
        return bool(block.columns and block.rows)
    # One row of words, such as a title and its date, needs no columns.
    cells = (cell for row in block.rows.values() for cell in row.values())
    return bool(block.columns) and any(cell.kind is Kind.FIGURE for cell in cells)


def _table(block: Block, hidden: set[int], budget: Budget) -> str:
    columns = [min(block.columns)]
    for before, after in pairwise(sorted(block.columns)):
        columns += range(before + 1, after + 1) if after - before <= _WIDEST_SPACER + 1 else [after]
    budget.spend(characters=len(" | ") * len(columns) * len(block.rows))
    labels = headers.joined([*block.header.values()]) if block.header else None
    header = [
        (labels.get(column, "") if labels else letters(column)) + " [hidden]" * (column in hidden)
        for column in columns
    ]
    body = []
    for number, row in block.rows.items():
        # A subheading that is merged across the table is written once.
        shown = own if len(own := headers.own(row)) == 1 else row
        body.append([str(number), *(_shown(shown.get(column)) for column in columns)])
    return layout.table([[marks.ROW_COLUMN, *header], *body])


def _shown(cell: Cell | None) -> str:
    if cell is None:
        return ""
    return MERGED_WITH_LEFT if cell.merged else cell.with_link


def _cells(row: Row) -> str:
    """A figure past the first column names its own, which may be all that says what it is."""
    return " | ".join(
        f"Column {letters(column)}: " * (cell.kind is Kind.FIGURE and column > 1) + cell.with_link
        for column, cell in headers.own(row).items()
    )


def _note(note: Note, sheet: Sheet) -> str:
    text = note.text.strip()
    if note.kind == "Comment":
        cell = sheet.rows.get(note.row, {}).get(note.column)
        about = f" ({cell.text})" if cell and len(cell.text) <= _LONGEST_QUOTED_CELL else ""
        text = f"Comment on {letters(note.column)}{note.row}{about}: {text}"
    elif note.kind == "Text box":
        text = f"Text box: {text}"
    else:
        text = f"[{note.kind}, not read: {text}]" if text else f"[{note.kind}, not read]"
    return _line(note.row, text)


def _line(row: int, text: str) -> str:
    return (f"[Row {row}] " if row else "") + "<br>".join(text.splitlines())
