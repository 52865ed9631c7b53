"""Markdown as models write it, and as the web app reads it.

`frontend/src/markdown/notation.ts` has the same rules for signs, and `readings.json` beside it
holds both to them.
"""

import re
import unicodedata
from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, table
from markdown_it.rules_block.table import escapedSplit, getLine
from markdown_it.rules_core import StateCore, block, normalize
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token

from roundtable.exports.bounds import bounded
from roundtable.exports.formulas import MAX_FORMULA_CHARS

MAX_URL_CHARS = 2_000
MAX_FORMULA_LINES = 40

_PRODUCT = re.compile(r"(?<=[0-9A-Za-zα-ω)\]%])(?:\*(?=[0-9A-Za-zα-ω(])|\*\*(?=[0-9]))")
_OPEN_EMPHASIS = re.compile(r"(?<![0-9A-Za-z*)\]%])(\*\*?)[0-9A-Za-z][^*\n]*\Z")
_LOOK_BACK_CHARS = 100

_BODY = f"(.{{1,{MAX_FORMULA_CHARS}}}?)"
_FORMULA = re.compile(rf"\$\${_BODY}\$\$|\\\({_BODY}\\\)|\\\[{_BODY}\\\]", re.DOTALL)
_DOLLARS = re.compile(
    rf"(?<![0-9A-Za-z])\$([^$`\n]{{1,{MAX_FORMULA_CHARS}}})\$(?!(?!th\b)[\w{{($])", re.ASCII
)
_COMMAND = re.compile(r"\\[A-Za-z]")
_TEX = re.compile(r"\\[A-Za-z]|\^|_\{")
_OPERATOR = re.compile(r"[=+<>^]|(?<!\\)_")
_BREAK_TAG = re.compile("<br ?/?>", re.IGNORECASE)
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
        if closed and line == first and closer == "\\]" and not _is_maths(body):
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
    if found := _FORMULA.match(state.src, state.pos, state.posMax):
        body = found[0][2:-2]
        before = state.src[state.pos - 1 : state.pos]
        is_formula = not found[0].startswith("\\[") or _is_bracket_formula(body, before)
    elif found := _DOLLARS.match(state.src, state.pos, state.posMax):
        body = found[1]
        is_formula = _is_dollar_formula(body)
    if not found or not is_formula or not body.strip():
        return False
    if not silent:
        state.push("formula", "", 0).content = body
    state.pos = found.end()
    return True


def _is_dollar_formula(body: str) -> bool:
    """`$O(n)$` is a formula. `$5 and $10`, `$HOME/$USER` and `cost ($) or fee ($)` are not."""
    if body != body.strip():
        return body[0] == body[-1] == " " and bool(_TEX.search(body))
    if body[0] in ")],.;:/*\"'" or body[-1] in '([,;:/"\\':
        return False
    price_and_words = body[0].isdigit() and re.search("[ /][A-Za-z]{2}", body)
    return not price_and_words or bool(_TEX.search(body))


def _is_bracket_formula(body: str, before: str) -> bool:
    r"""`\[x^2\]` is a formula. `array\[i+1\]` and `\[1\]` are escaped brackets."""
    is_index = re.match(r"[0-9A-Za-z)\]]", before)
    return bool(_COMMAND.search(body)) if is_index else _is_maths(body)


def _is_maths(body: str) -> bool:
    is_padded = body.strip() and body[0] == body[-1] == " "
    return bool(is_padded or _COMMAND.search(body) or _OPERATOR.search(body))


def product_length(text: str, at: int) -> int:
    """How many signs there are in the `*` of `2*3` and `a*b`, or the `**` of `x**2`. Else 0."""
    if not (found := _PRODUCT.match(text, at)):
        return 0
    between_digits = (text[at - 1] + text[found.end()]).isdigit()
    opened = _OPEN_EMPHASIS.search(text, max(0, at - _LOOK_BACK_CHARS), at)
    closes_emphasis = opened and opened[1] == found[0] and not between_digits
    return 0 if closes_emphasis else len(found[0])


def _product(state: StateInline, silent: bool) -> bool:
    if not (length := product_length(state.src, state.pos)):
        return False
    if not silent:
        state.pending += "*" * length
    state.pos += length
    return True


def _break_in_cell(state: StateInline, silent: bool) -> bool:
    """A cell has no other way to break a line. One that opens with the tag is about the tag."""
    found = _BREAK_TAG.match(state.src, state.pos, state.posMax)
    if not (found and state.env.get("in_cell") and state.pos):
        return False
    if not silent:
        state.push("hardbreak", "br", 0)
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


def new_parser() -> MarkdownIt:
    parser = bounded(_Parser("commonmark", {"html": False}).enable(["table", "strikethrough"]))
    parser.block.ruler.at("table", _table, {"alt": ["paragraph"]})
    parser.block.ruler.before("table", "formula", _display_formula, {"alt": ["paragraph"]})
    parser.inline.ruler.before("escape", "formula", _inline_formula)
    parser.inline.ruler.before("emphasis", "product", _product)
    parser.inline.ruler.at("emphasis", _emphasis)
    parser.inline.ruler.push("break_in_cell", _break_in_cell)
    return parser


PARSER = new_parser()


def read_blocks(markdown: str, parser: MarkdownIt = PARSER) -> list[Token]:
    """The blocks alone. Their text can be changed before `read_inlines` is given it."""
    state = StateCore(markdown, parser, {})
    normalize(state)
    block(state)
    return state.tokens


def read_inlines(opening: Token, content: str, parser: MarkdownIt = PARSER) -> list[Token]:
    """The content of the paragraph, heading or cell that `opening` opens."""
    [inline] = parser.parseInline(content, {"in_cell": opening.tag in ("th", "td")})
    return inline.children or []
