"""Keeps the Markdown parser's work in proportion to the text, and lets no text vanish."""

from typing import TypeVar, cast

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.rules_block.table import getLine

MAX_LEVEL = 12
"""A quote takes one level, and a list two. The parser would drop what lies deeper than 20."""
LAZY_QUOTE_LINES = 20
"""After so many lines of a quote, one with no `>` ends it. The parser would look on to the end."""
COLUMNS_PER_CHARACTER = 3
"""A row that is too short for its table ends it. The parser would pad it with empty cells."""

_Parser = TypeVar("_Parser", bound=MarkdownIt)


def bounded(parser: _Parser) -> _Parser:
    # A link's definition would vanish from the page, and many of them take quadratic time.
    parser.disable("reference")
    parser.block.ruler.before("blockquote", "too_deep", _too_deep)
    parser.block.ruler.before("table", "too_costly", _too_costly, {"alt": ["blockquote"]})
    return parser


def _too_deep(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    return state.level >= MAX_LEVEL and paragraph(state, first, end, silent)


def _too_costly(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Notes where each block begins. Quotes and tables then ask it whether a line ends them."""
    if not silent:
        # A table's second line has a pipe between each two columns.
        state.env["block"] = line, getLine(state, line + 1).strip().strip("|").count("|") + 1
        return False
    first, columns = cast(tuple[int, int], state.env["block"])
    if state.parentType == "table":
        return len(getLine(state, line)) * COLUMNS_PER_CHARACTER < columns
    return line - first >= LAZY_QUOTE_LINES
