"""Claims and quotes, read as Markdown though they stand apart from any turn."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, groupby

from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from roundtable.exports import document as doc
from roundtable.exports.places import PLACE
from roundtable.exports.prose import MAX_REPEATED_NAME_CHARS, Refer, read_prose, unlinked
from roundtable.exports.syntax import read_inlines
from roundtable.exports.unfinished import broke_off
from roundtable_schemas.runs import Run
from roundtable_schemas.turns import Passage, Turn

CONTEXT_CHARS = 1_000
"""How far before and after a quote its line is read, for emphasis that runs through it."""

_EMPHASES = ("strong", "em", "s")


def read_claim(markdown: str, refer: Refer = unlinked) -> list[doc.Inline]:
    return in_one_line(read_prose(markdown, refer=refer))


def in_one_line(blocks: Sequence[doc.Block]) -> list[doc.Inline]:
    """With blocks of its own, a claim could forge a heading, a note or the marks under it."""
    line: list[doc.Inline] = []
    for look, alike in groupby(_blocks(blocks), _look):
        if look:
            line.append(replace(look, text=re.sub(r"\s+", " ", doc.words(alike))))
        else:
            formulas = (each for each in alike if isinstance(each, doc.Formula))
            line += (replace(each, source=" ".join(each.source.split())) for each in formulas)
    return line


def _look(inline: doc.Inline) -> doc.Text | None:
    return replace(inline, text="") if isinstance(inline, doc.Text) else None


class Quotes:
    """The passages of one run's turns."""

    def __init__(self, run: Run) -> None:
        self._passages = {each.id: (turn, each) for turn in run.turns for each in turn.passages}

    def read(
        self, passage_id: str | None, quote: str, header: str = "", refer: Refer = unlinked
    ) -> list[doc.Block]:
        turn, passage = self._passages.get(passage_id or "", (None, None))
        if not (turn and passage and turn.text[passage.start : passage.end] == quote):
            return read_prose(_row(quote, header) or quote, refer=refer)
        if passage.header and not header:
            header = turn.text[passage.header.start : passage.header.end]
        unfinished = broke_off(turn) and passage.end >= len(turn.text.rstrip())
        markdown = _row(quote, header) or _with_its_emphasis(turn, passage)
        return read_prose(markdown, refer=refer, unfinished=unfinished)


def _row(quote: str, header: str) -> str:
    """A row without its header is no table, so its cells are set in a line. Empty if no row."""
    if header := header.strip().partition("\n")[0]:
        return f"|{'|'.join(_cells(header))}|\n{'|-' * len(_cells(header))}|\n{quote}"
    if quote.startswith("|") and "\n" not in quote:
        return re.sub("(?i)<br ?/?>", " ", " · ".join(_cells(quote)))
    return ""


def _cells(row: str) -> list[str]:
    cells = escapedSplit(re.sub(r"^\||(?<!\\)\|$", "", row))
    return [cell.strip().replace("|", "\\|") for cell in cells]


def _with_its_emphasis(turn: Turn, passage: Passage) -> str:
    """In `**One. Two.**` neither sentence has both ends of its bold."""
    text, start, end = turn.text, passage.start, passage.end
    before = text[max(0, start - CONTEXT_CHARS) : start].rpartition("\n")[2]
    quote, after = text[start:end], text[end : end + CONTEXT_CHARS].partition("\n")[0]
    if not re.search("[*_~]", before + after):
        return quote
    opening, closing = _open_between(before, quote + after), _open_between(before + quote, after)
    return "".join([*opening, quote, *reversed(closing)])


def _open_between(before: str, after: str) -> list[str]:
    """The signs of the emphasis that is open there, outermost first."""
    signs: list[str] = []
    line = f"{doc.legible(before)} {PLACE} {doc.legible(after)}"
    for token in read_inlines(Token("paragraph_open", "p", 1), line):
        if PLACE in token.content:
            break
        if token.tag in _EMPHASES:
            signs = [*signs, token.markup] if token.nesting > 0 else signs[:-1]
    return signs


def _blocks(blocks: Sequence[doc.Block]) -> Iterator[doc.Inline]:
    return _joined(map(_block, blocks), " ")


def _block(block: doc.Block) -> Iterator[doc.Inline]:
    match block:
        case doc.Paragraph(inlines, style):
            yield from map(doc.strong, inlines) if style == "subheading" else inlines
        case doc.Code(text):
            yield doc.Text(text, ("code",))
        case doc.Formula():
            yield block
        case doc.Quote(inner):
            # The sign stays, since "> 50% of users" would mean something else without it.
            yield from (doc.Text("> "), *_blocks(inner))
        case doc.Items(items, start):
            signs = (f"{number}. " if start is not None else "• " for number in count(start or 0))
            yield from _joined(([doc.Text(next(signs)), *_blocks(each)] for each in items), " ")
        case doc.Table(rows):
            yield from _table(rows)


def _table(rows: Sequence[Sequence[doc.Paragraph]]) -> Iterator[doc.Inline]:
    header, *body = ([cell.inlines for cell in row] for row in rows)
    if not body or any(len(doc.words(name)) > MAX_REPEATED_NAME_CHARS for name in header):
        return _joined((_joined(row, " · ") for row in [header, *body]), "; ")
    names = [[*name, doc.Text(": ")] if name else [] for name in header]
    named = ([[*name, *cell] for name, cell in zip(names, row, strict=True)] for row in body)
    return _joined((_joined(row, " · ") for row in named), "; ")


def _joined(pieces: Iterable[Iterable[doc.Inline]], separator: str) -> Iterator[doc.Inline]:
    for place, piece in enumerate(pieces):
        if place:
            yield doc.Text(separator)
        yield from piece
