"""Cuts a finished turn into passages. Each is an exact slice of the turn's text."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from markdown_it import MarkdownIt

from roundtable.provenance.citing import IN_BRACKETS
from roundtable.provenance.rules_1.inputs import quote as quote
from roundtable.provenance.sentences import Span, split_sentences
from roundtable.provenance.table_rows import HEADER, table_rows
from roundtable.scanning import replaced
from roundtable_schemas.turns import Passage, Slice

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
LINE_END = re.compile(r"\r\n|\r|\n")
_PADDING = re.compile(r"(?:\s|>(?=[\s>]))*")
_CITATIONS = re.compile(rf"(?:{IN_BRACKETS}[ .,]{{0,3}}){{1,10}}")
# A bold line with a full stop, or with words after a colon, is a statement: "**Verdict: buy**".
_BOLD_TITLE = re.compile(r"\*\*[^*\n.!?:。！？：]{1,60}(?:[:：]?\*\*|\*\*[:：])")
_BOLD_LABEL = re.compile(r"\*\*(?:[^*\s]{1,20} ){0,2}[^*\s]{1,20}(?:[.。]\*\*|\*\*[.。])")

_Kind = Literal["text", "heading", "header", "row"]


def split_passages(turn_id: str, text: str) -> list[Passage]:
    """A heading or a table's header is no passage. Those that stand under it point to it."""
    blocks = [(kind, _trimmed(text, span)) for kind, span in _blocks(text)]
    blocks = [(kind, span) for kind, span in blocks if _says_something(text, span)]
    passages: list[Passage] = []
    heading = header = None
    previous = None
    for kind, (start, end) in _with_loose_titles_as_text(blocks):
        if kind == "heading":
            heading = Slice(start=heading.start if heading and previous == kind else start, end=end)
        elif kind == "header":
            header = Slice(start=start, end=end)
        else:
            id_, above = f"{turn_id}.{len(passages) + 1}", header if kind == "row" else None
            passages.append(Passage(id=id_, start=start, end=end, heading=heading, header=above))
        previous = kind
    # Every completed turn must be quotable, even one that is all symbols.
    if not passages and text.strip():
        return number_passages(turn_id, [(len(text) - len(text.lstrip()), len(text.rstrip()))])
    return passages


def number_passages(turn_id: str, spans: Iterable[Span]) -> list[Passage]:
    return [
        Passage(id=f"{turn_id}.{number}", start=start, end=end)
        for number, (start, end) in enumerate(spans, 1)
    ]


def _with_loose_titles_as_text(blocks: list[tuple[_Kind, Span]]) -> list[tuple[_Kind, Span]]:
    """A heading with nothing under it, or a header with no row, would otherwise be lost."""
    following = None
    for index in reversed(range(len(blocks))):
        kind, span = blocks[index]
        if (kind == "heading" and not following) or (kind == "header" and following != "row"):
            blocks[index] = "text", span
        following = blocks[index][0]
    return blocks


def _blocks(text: str) -> Iterator[tuple[_Kind, Span]]:
    # The parser reports lines, not offsets, and knows only these three line ends.
    line_starts = [0, *(match.end() for match in LINE_END.finditer(text)), len(text)]
    # It gets a copy with the same lines, in which a formula is fenced and a quote is plain text.
    simplified = _QUOTE_MARKS.sub("", LINE_END.sub("\n", text))
    tokens = _BLOCKS.parse(replaced(_DISPLAY_MATHS, _fenced, simplified))
    open_items = 0
    for index, token in enumerate(tokens):
        open_items += {"list_item_open": 1, "list_item_close": -1}.get(token.type, 0)
        if token.map is None:
            continue
        first, last = token.map
        start, end = line_starts[first], line_starts[last]
        if token.type == "code_block":
            yield "text", (start, end)
        elif token.type == "tr_open":
            yield "header" if token.info == HEADER else "row", (start, end)
        elif token.type == "fence":
            yield "text", (max(start, text.find(token.markup, start, end)), end)
        elif token.type in ("heading_open", "paragraph_open"):
            # Find the content on its first line, to leave out bullets, `>` and `#`.
            content = tokens[index + 1].content
            opening = content.partition("\n")[0]
            start = max(start, text.rfind(opening, start, line_starts[first + 1]))
            if token.type == "heading_open":
                yield "heading", (start, min(end, start + len(content)))
            elif not open_items and _BOLD_TITLE.fullmatch(content):
                yield "heading", (start, end)
            elif open_items and len(content) <= LONGEST_WHOLE_LIST_ITEM:
                yield "text", (start, end)
            else:
                yield from (("text", span) for span in _sentences(text, start, end))


def _sentences(text: str, start: int, end: int) -> Iterator[Span]:
    """A bold label such as "**Cost.**" stays with the sentence that it leads into."""
    for begins, stop in split_sentences(text, start, end):
        if stop == end or not _BOLD_LABEL.fullmatch(text[begins:stop].strip()):
            yield start, stop
            start = stop


def _fenced(formula: re.Match[str]) -> str:
    indent, body = formula.groups()
    return f"{indent}~~~~\n{body}{indent}~~~~"


def _trimmed(text: str, span: Span) -> Span:
    start, end = span
    if padding := _PADDING.match(text, start, end):
        start = padding.end()
    return start, start + len(text[start:end].rstrip())


def _says_something(text: str, span: Span) -> bool:
    said = text[span[0] : span[1]]
    return any(character.isalnum() for character in said) and not _CITATIONS.fullmatch(said)
