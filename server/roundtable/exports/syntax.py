"""Markdown as models write it, and as the web app reads it: no HTML, and a dollar is a price."""

import re
import unicodedata
from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, table
from markdown_it.rules_block.table import escapedSplit, getLine
from markdown_it.rules_inline import StateInline, emphasis

from roundtable.exports.bounds import bounded
from roundtable.exports.formulas import MAX_FORMULA_CHARS

MAX_URL_CHARS = 2_000
MAX_FORMULA_LINES = 40

_BODY = f"(.{{1,{MAX_FORMULA_CHARS}}}?)"
_FORMULA = re.compile(rf"\$\${_BODY}\$\$|\\\({_BODY}\\\)|\\\[{_BODY}\\\]", re.DOTALL)
_CLOSERS = {"$$": "$$", "\\[": "\\]"}


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Any other link stays as it was written."""
        return len(url) <= MAX_URL_CHARS and bool(re.match("https?://|mailto:", url, re.IGNORECASE))


def _display_formula(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    start = state.bMarks[first] + state.tShift[first]
    closer = _CLOSERS.get(state.src[start : start + 2])
    if not closer or state.is_code_block(first):
        return False
    source = ""
    for line in range(first, min(end, first + MAX_FORMULA_LINES)):
        if state.isEmpty(line):
            break
        source += state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]] + "\n"
        body, closed, rest = source[2:].partition(closer)
        if closed and (rest.strip() or not body.strip()):
            break
        if closed:
            if not silent:
                token = state.push("formula", "", 0)
                token.content, token.map, state.line = body, [first, line + 1], line + 1
            return True
    return False


def _table(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """A row with too many cells, as `a || b` in one makes, keeps the rest in its last."""
    known = len(state.tokens)
    if not table(state, first, end, silent):
        return False
    cells = (each for each in state.tokens[known:] if each.type == "inline")
    for lines, group in groupby(cells, lambda cell: cell.map):
        assert lines
        *others, last = group
        written = re.sub(r"^\||(?<!\\)\|$", "", getLine(state, lines[0]).strip())
        last.content = "|".join(escapedSplit(written)[len(others) :]).strip()
    return True


def _inline_formula(state: StateInline, silent: bool) -> bool:
    found = _FORMULA.match(state.src, state.pos, state.posMax)
    if not found or not found[0][2:-2].strip():
        return False
    if not silent:
        state.push("formula", "", 0).content = found[0][2:-2]
    state.pos = found.end()
    return True


def _emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space beside `**重要。**`, in scripts that have none."""
    start, known = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start], state.src[state.pos : state.pos + 1]
    wide = any(unicodedata.east_asian_width(each) in ("W", "F") for each in before + after)
    if wide and state.src[start] == "*":
        for delimiter in state.delimiters[known:]:
            delimiter.open, delimiter.close = bool(after.strip()), bool(before.strip())
    return True


PARSER = bounded(_Parser("commonmark", {"html": False}).enable(["table", "strikethrough"]))
PARSER.block.ruler.at("table", _table, {"alt": ["paragraph"]})
PARSER.block.ruler.before("table", "formula", _display_formula, {"alt": ["paragraph"]})
PARSER.inline.ruler.before("escape", "formula", _inline_formula)
PARSER.inline.ruler.at("emphasis", _emphasis)
