"""A rule for the Markdown parser that finds a table's rows, and leaves out their cells.

The parser's own rule pads each row to the header's width, so that 2 kB of text can make 200,000
tokens. This one begins and ends a table exactly where that one does.
"""

from markdown_it.common.utils import mdTrim
from markdown_it.rules_block import StateBlock, table
from markdown_it.rules_block.table import MAX_AUTOCOMPLETED_CELLS, escapedSplit, getLine

HEADER = "header"


def table_rows(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    if not table(state, first, end, True):
        return False
    if silent:
        return True
    parent, state.parentType = state.parentType, "table"
    header = state.push("tr_open", "tr", 0)
    header.map, header.info = [first, first + 1], HEADER
    columns, missing_cells, line = _cells(state, first), 0, first + 2
    while line < end and _is_a_row(state, line, end):
        missing_cells += columns - _cells(state, line)
        if missing_cells > MAX_AUTOCOMPLETED_CELLS:
            break
        state.push("tr_open", "tr", 0).map = [line, line + 1]
        line += 1
    state.parentType, state.line = parent, line
    return True


def _is_a_row(state: StateBlock, line: int, end: int) -> bool:
    return not (
        state.sCount[line] < state.blkIndent
        or any(ends(state, line, end, True) for ends in state.md.block.ruler.getRules("blockquote"))
        or not mdTrim(getLine(state, line))
        or state.is_code_block(line)
    )


def _cells(state: StateBlock, line: int) -> int:
    """The pipes at a row's two ends are optional, and make no cell."""
    first, *rest = escapedSplit(mdTrim(getLine(state, line)))
    return bool(first) + len(rest) - (rest[-1:] == [""])
