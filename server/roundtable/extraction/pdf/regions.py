"""Divides a page into tables and lines of prose, in reading order.

Prose keeps the order in which it was drawn, since programs draw it as it is read. Tables are
found by place alone.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from roundtable.extraction.pdf.bidi import is_right_to_left
from roundtable.extraction.pdf.cells import is_figure
from roundtable.extraction.pdf.columns import Sides, split_at_gutter
from roundtable.extraction.pdf.geometry import Box
from roundtable.extraction.pdf.headers import amount_columns
from roundtable.extraction.pdf.lines import Line, as_lines
from roundtable.extraction.pdf.rules import Rules, grids
from roundtable.extraction.pdf.runs import first_table, is_last_row, is_table, run_from
from roundtable.extraction.pdf.strays import adopt, is_beside, is_heading_over
from roundtable.extraction.pdf.tables import Guides, Table, read_table
from roundtable.extraction.pdf.tight import parted, parted_like_neighbours


class Block(NamedTuple):
    order: int
    content: Line | Table


def read_blocks(lines: list[Line], guides: Guides) -> list[Line | Table]:
    blocks: list[Block] = []
    for grid in grids(guides.horizontal, guides.vertical):
        inside = as_lines(p for line in lines for p in line if grid.holds(*p.middle))
        divided = [n for n, line in enumerate(inside) if _is_divided(line, grid, guides.vertical)]
        if len(divided) > 1 and any(len(inside[n]) > 1 for n in divided):
            # A title or a note may have the grid's first or last row to itself.
            start, end, order = divided[0], divided[-1] + 1, _order(inside)
            blocks += (Block(order, line) for line in inside[:start])
            blocks.append(Block(order, read_table(inside[start:end], grid, guides)))
            blocks += (Block(order, line) for line in inside[end:])
            taken = {phrase for line in inside for phrase in line}
            lines = as_lines(p for line in lines for p in line if p not in taken)
    blocks += _unruled(parted_like_neighbours(lines), guides)
    return [block.content for block in sorted(_with_strays_placed(blocks), key=_key)]


def _with_strays_placed(blocks: list[Block]) -> list[Block]:
    """A line beside a table may be a part of it. A caption goes first, even if drawn later."""
    tables = [(order, each) for order, each in blocks if isinstance(each, Table)]
    captions, others = [], []
    for block in blocks:
        order, line = block
        if isinstance(line, Table):
            others.append(block)
        elif not any(adopt(table, line) for _, table in tables):
            below = (n for n, t in tables if line[0].y < t.box.top and is_beside(t, line))
            first = min(below, default=order)
            if first < order:
                captions.append(Block(first, line))
            else:
                others.append(block)
    return captions + others


def _is_divided(line: Line, grid: Box, vertical: Rules) -> bool:
    return len(line) > 1 or bool(
        vertical.crossing(grid.left + 5, grid.right - 5, line[0].middle[1])
    )


def _order(lines: list[Line]) -> int:
    return min(phrase.order for line in lines for phrase in line)


def _unruled(lines: list[Line], guides: Guides) -> Iterator[Block]:
    start, prose = 0, list[Line]()
    while start < len(lines):
        run = run_from(lines, start)
        if len(run) > 1 and (sides := split_at_gutter(run)):
            yield from _columns(sides, guides)
        elif is_table(run := first_table(parted(run))) or is_last_row(run, guides.earlier):
            own = run.copy()
            while prose and is_heading_over(prose[-1], own, guides.horizontal):
                own.insert(0, prose.pop())
            table = read_table(own, None, guides)
            if _is_form(table, guides.fields):
                yield from (Block(_order(own), line) for line in own)
            else:
                yield Block(_order(run), table)
        else:
            prose += run
        start += len(run)
    yield from (block for line in prose for block in _prose(line))


def _is_form(table: Table, fields: list[Box]) -> bool:
    """A form's labels line up as cells do, but none of them heads a column."""
    has_fields = any(table.box.holds(*field.centre) for field in fields)
    return has_fields and not amount_columns(table.rows)


def _columns(sides: Sides, guides: Guides) -> list[Block]:
    left, right = (
        sorted(_unruled(as_lines(side), guides), key=_key) for side in (sides.left, sides.right)
    )
    if not sides.is_drawn_across:
        return left + right
    blocks = right + left if is_right_to_left(sides.left[0].text) else left + right
    first = min(map(_key, blocks))
    return [Block(first, block.content) for block in blocks]


def _key(block: Block) -> int:
    return block.order


def _prose(line: Line) -> Iterator[Block]:
    """Two columns' lines may share a baseline. Then much else was drawn between them."""
    groups = [[line[0]]]
    for before, phrase in pairwise(line):
        is_far = abs(phrase.order - before.order) > len(before.text) + len(phrase.text) + 10
        is_filled_in = before.text.endswith(":") or is_figure(phrase.text)
        if is_far and not is_filled_in:
            groups.append([])
        groups[-1].append(phrase)
    return (Block(_order([group]), group) for group in groups)
