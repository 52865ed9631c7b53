"""Lays a table's cells out on a grid, and tells tables of data from those that arrange a page."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from roundtable.extraction import layout
from roundtable.extraction.html.flow import Block, joined
from roundtable.extraction.html.limits import MAX_TABLE_CELLS
from roundtable.extraction.results import too_complex

_LONGEST_LABEL = 100
_LONGEST_NESTED_PART = 2_000


@dataclass(eq=False, slots=True)
class Cell:
    blocks: list[Block]
    is_header: bool = False
    columns: int = 1
    rows: int = 1
    left: int = 0
    top: int = 0

    @property
    def text(self) -> str:
        # A table within a cell keeps its rows, and needs no rule under its header.
        return "\n".join(
            "\n".join(line for line in block.text.split("\n") if not line.startswith("| --- |"))
            for block in self.blocks
        )

    @property
    def has_structure(self) -> bool:
        return any(block.kind in ("heading", "table") for block in self.blocks)


Row = list[Cell]
_BLANK = Cell([], left=-1, top=-1)


class Tables:
    """Writes the tables of one page, which share a limit."""

    def __init__(self) -> None:
        self._cells = 0

    def write(self, rows: list[Row]) -> Iterator[Block]:
        grid = self._grid(rows)
        filled = [[cell for cell in row if cell.blocks] for row in rows]
        has_data = any(len(row) > 1 and not any(c.has_structure for c in row) for row in filled)
        used = [top for top, row in enumerate(filled) if row]
        for is_frame, alike in groupby(used, lambda top: _is_frame(filled[top], has_data)):
            tops = list(alike)
            first = min(cell.left for top in tops for cell in filled[top])
            # Titles above the header, and tables of one column, are plain text.
            alone = [is_frame or _is_alone(filled[top], grid[top], first) for top in tops]
            plain = tops[: [*alone, False].index(False)]
            yield from (block for top in plain for cell in filled[top] for block in cell.blocks)
            if rest := tops[len(plain) :]:
                yield from _table({top: grid[top] for top in rest})

    def _grid(self, rows: list[Row]) -> list[Row]:
        """A merged cell stands in each place that it covers."""
        places: list[dict[int, Cell]] = [{} for _ in rows]
        covered = width = 0
        for top, row in enumerate(rows):
            left = 0
            for cell in row:
                while left in places[top]:
                    left += 1
                cell.left, cell.top = left, top
                left += cell.columns
                covered, width = covered + cell.columns * cell.rows, max(width, left)
                if self._cells + max(covered, width * len(rows)) > MAX_TABLE_CELLS:
                    raise too_complex(f"needs more than {MAX_TABLE_CELLS:,} table cells")
                for below in places[top : top + cell.rows]:
                    below.update(dict.fromkeys(range(cell.left, left), cell))
        self._cells += max(covered, width * len(rows))
        return [[row.get(left, _BLANK) for left in range(width)] for row in places]


def _is_frame(filled: Row, has_data: bool) -> bool:
    """Whether a row only holds parts of the page, as the outer tables of an email do."""
    parts = [cell for cell in filled if cell.has_structure]
    is_long = any(len(joined(cell.blocks)) > _LONGEST_NESTED_PART for cell in parts)
    return bool(parts) and (len(filled) == 1 or not has_data or is_long)


def _is_alone(filled: Row, row: Row, first: int) -> bool:
    others = any(cell.blocks and cell is not filled[0] for cell in row)
    return not others and filled[0].left == first and filled[0].rows == 1


def _table(rows: dict[int, Row]) -> Iterator[Block]:
    first, *others = rows.values()
    if not others:
        cells = [cell for cell in dict.fromkeys(first) if cell is not _BLANK]
        if sum(bool(cell.blocks) for cell in cells) == 1 or any(len(c.blocks) > 2 for c in cells):
            yield from (block for cell in cells for block in cell.blocks)
        else:
            yield Block(layout.row(cell.text for cell in cells), "row")
        return
    # Columns in which no text begins are spacers.
    columns = sorted({cell.left for row in rows.values() for cell in row if cell.blocks})
    heads = [first]
    for row in others[:-1]:
        is_grouped = any(cell.columns > 1 or cell.rows > 1 for cell in heads[-1])
        if not is_grouped or not all(cell.is_header for cell in row if cell.blocks):
            break
        heads.append(row)
    header = [_heading([row[left] for row in heads], left) for left in columns]
    body = [
        [_shown(row[left], top, left, heads[-1]) for left in columns]
        for top, row in list(rows.items())[len(heads) :]
    ]
    yield Block(layout.table([header, *body]), "table")


def _heading(cells: Row, left: int) -> str:
    """As in "2026 / Q1", for a column under two rows of headers."""
    own = (cell.text if cell.left == left else _label(cell) for cell in dict.fromkeys(cells))
    return " / ".join(filter(None, own))


def _label(cell: Cell) -> str:
    """A merged cell's text, if it can be repeated. A figure would be counted twice."""
    text = cell.blocks[0].text if len(cell.blocks) == 1 else ""
    is_short = len(text) <= _LONGEST_LABEL
    return text if is_short and (cell.is_header or not any(map(str.isdigit, text))) else ""


def _shown(cell: Cell, top: int, left: int, header: Row) -> str:
    """A row is quoted alone, so a merged label is repeated in each."""
    if not cell.blocks:
        return ""
    if cell.left != left:
        is_another_column = header[left].left == left and header[left].blocks
        return "(merged with left)" if cell.left and is_another_column else ""
    return cell.text if cell.top == top else _label(cell) or "(merged with above)"
