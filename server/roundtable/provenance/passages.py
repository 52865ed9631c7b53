"""Cuts a finished turn into passages. Each is an exact slice of the turn's text."""

import re
from collections.abc import Iterable, Iterator

from markdown_it import MarkdownIt

from roundtable.provenance.rules_1.inputs import quote as quote
from roundtable.provenance.sentences import Span, split_sentences
from roundtable.provenance.table_rows import table_rows
from roundtable.scanning import replaced
from roundtable_schemas.turns import Passage

LONGEST_WHOLE_LIST_ITEM = 300
"""A longer item is prose behind a bullet, and is cited by the sentence."""

# Quotes and link definitions take the parser quadratic time, and would hide text from readers.
# An underlined heading is rare, and a line of "=" in a formula is not.
_BLOCKS = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .disable(["inline", "blockquote", "reference", "lheading"])
)
_BLOCKS.block.ruler.at("table", table_rows, {"alt": ["paragraph"]})
_QUOTE_MARKS = re.compile(r"^(?: {0,3}> ?)+", re.MULTILINE)
_DISPLAY_MATHS = re.compile(
    r"^( *)(?:\$\$|\\\[) *\n((?:.+\n){1,40}?) *(?:\$\$|\\\]) *$", re.MULTILINE
)
_LINE_END = re.compile(r"\r\n|\r|\n")
_PADDING = re.compile(r"(?:\s|>(?=[\s>]))*")


def split_passages(turn_id: str, text: str) -> list[Passage]:
    spans = [span for span in _trimmed(text, _spans(text)) if _says_something(text, span)]
    # Every completed turn must be quotable, even one that is all symbols.
    if not spans and text.strip():
        spans = [(len(text) - len(text.lstrip()), len(text.rstrip()))]
    return number_passages(turn_id, spans)


def number_passages(turn_id: str, spans: Iterable[Span]) -> list[Passage]:
    return [
        Passage(id=f"{turn_id}.{number}", start=start, end=end)
        for number, (start, end) in enumerate(spans, 1)
    ]


def _spans(text: str) -> Iterator[Span]:
    # The parser reports lines, not offsets, and knows only these three line ends.
    line_starts = [0, *(match.end() for match in _LINE_END.finditer(text)), len(text)]
    # It gets a copy with the same lines, in which a formula is fenced and a quote is plain text.
    simplified = _QUOTE_MARKS.sub("", _LINE_END.sub("\n", text))
    tokens = _BLOCKS.parse(replaced(_DISPLAY_MATHS, _fenced, simplified))
    open_items = 0
    for index, token in enumerate(tokens):
        open_items += {"list_item_open": 1, "list_item_close": -1}.get(token.type, 0)
        if token.map is None:
            continue
        first, last = token.map
        start, end = line_starts[first], line_starts[last]
        if token.type in ("code_block", "tr_open"):
            yield start, end
        elif token.type == "fence":
            yield max(start, text.find(token.markup, start, end)), end
        elif token.type in ("heading_open", "paragraph_open"):
            # Find the content on its first line, to leave out bullets, `>` and `#`.
            content = tokens[index + 1].content
            opening = content.partition("\n")[0]
            start = max(start, text.rfind(opening, start, line_starts[first + 1]))
            if token.type == "heading_open":
                yield start, min(end, start + len(content))
            elif open_items and len(content) <= LONGEST_WHOLE_LIST_ITEM:
                yield start, end
            else:
                yield from split_sentences(text, start, end)


def _fenced(formula: re.Match[str]) -> str:
    indent, body = formula.groups()
    return f"{indent}~~~~\n{body}{indent}~~~~"


def _trimmed(text: str, spans: Iterable[Span]) -> Iterator[Span]:
    for start, end in spans:
        if padding := _PADDING.match(text, start, end):
            start = padding.end()
        yield start, start + len(text[start:end].rstrip())


def _says_something(text: str, span: Span) -> bool:
    return any(character.isalnum() for character in text[span[0] : span[1]])
