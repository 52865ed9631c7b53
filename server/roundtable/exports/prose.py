"""A model's Markdown as blocks, with a label at the start of each cited passage."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import cast, get_args

from markdown_it.token import Token

from roundtable.exports.document import (
    Alignment,
    Block,
    Code,
    Formula,
    Inline,
    Items,
    Label,
    Mark,
    Paragraph,
    Quote,
    Rule,
    Table,
    Text,
    legible,
    strong,
    words,
)
from roundtable.exports.formulas import read_formula
from roundtable.exports.places import PLACE, mark_places
from roundtable.exports.syntax import PARSER, read_blocks, read_inlines
from roundtable.exports.unfinished import closed, open_end

MAX_COLUMNS = 8
"""A wider table fits no page, and becomes a list with an item for each row."""
MAX_REPEATED_NAME_CHARS = 100
"""Such a list repeats the columns' names in every item, unless one is longer than this."""

_PLACED = re.compile(f"{PLACE}([0-9]+){PLACE}")

Refer = Callable[[Text], Iterable[Text]]
"""Makes links of the IDs in a piece of text."""


def unlinked(text: Text) -> list[Text]:
    return [text]


@dataclass(frozen=True)
class Place:
    start: int
    label: Label


def read_prose(
    markdown: str,
    places: Sequence[Place] = (),
    *,
    refer: Refer = unlinked,
    unfinished: bool = False,
) -> list[Block]:
    """`places` are in the order of the text. `refer` is given all but code and links.

    If the text is `unfinished`, the markup that it broke off in is closed.
    """
    text = legible(markdown)
    tokens = read_blocks(text)
    end = open_end(text, tokens) if unfinished else None
    mark_places(markdown, [place.start for place in places], tokens)
    if end:
        end.content = closed(end.content)
    unplaced = {str(number): place.label for number, place in enumerate(places)}
    blocks = list(_Reader(unplaced, refer).blocks(iter(tokens)))
    # A link must lead somewhere, even if its passage is in no block.
    return [Paragraph([*unplaced.values()]), *blocks] if unplaced else blocks


def linked(text: str, url: str) -> Text:
    url = PARSER.normalizeLink(url)
    return Text(text, url=url if PARSER.validateLink(url) else "")


@dataclass
class _Reader:
    _unplaced: dict[str, Label]
    """By the number of their place. A label is removed when it is put into a block."""
    _refer: Refer

    def blocks(self, tokens: Iterator[Token]) -> Iterator[Block]:
        """Reads `tokens` up to the end of the quote or list item that they are in."""
        for token in tokens:
            match token.type:
                case "paragraph_open":
                    yield Paragraph(self._line(token, tokens))
                case "heading_open":
                    yield Paragraph(self._line(token, tokens), "subheading")
                case "blockquote_open":
                    yield Quote(list(self.blocks(tokens)))
                case "bullet_list_open":
                    yield Items(self._items(tokens))
                case "ordered_list_open":
                    yield Items(self._items(tokens), int(token.attrs.get("start", 1)))
                case "table_open":
                    yield from self._table(tokens)
                case "hr":
                    yield Rule()
                case "fence" | "code_block" | "formula":
                    labels, text = self._take_labels(token.content)
                    if labels:
                        yield Paragraph(labels)
                    if token.type == "formula" or token.info.strip() == "math":
                        yield _formula(text)
                    else:
                        language = re.match(r"[\w+#-]{1,20}", token.info.strip(), re.ASCII)
                        yield Code(text.rstrip("\n"), language[0] if language else "")
                case _:
                    return

    def _items(self, tokens: Iterator[Token]) -> list[list[Block]]:
        items = []
        while next(tokens).type == "list_item_open":
            items.append(list(self.blocks(tokens)))
        return items

    def _table(self, tokens: Iterator[Token]) -> Iterator[Block]:
        rows: list[list[Paragraph]] = []
        alignments: list[Alignment] = []
        while (token := next(tokens)).type != "table_close":
            if token.type == "tr_open":
                rows.append([])
            if token.type == "th_open":
                style = str(token.attrs.get("style", "left"))
                alignments.append(cast(Alignment, style.removeprefix("text-align:")))
            if token.type in ("th_open", "td_open"):
                rows[-1].append(Paragraph(self._line(token, tokens)))
        # A header is repeated on each page, or in each record, and a place must occur once.
        labels = [each for cell in rows[0] for each in cell.inlines if isinstance(each, Label)]
        if labels:
            yield Paragraph(labels)
        for cell in rows[0]:
            cell.inlines = [each for each in cell.inlines if not isinstance(each, Label)]
        yield Table(rows, alignments) if len(alignments) <= MAX_COLUMNS else _records(rows)

    def _line(self, opening: Token, tokens: Iterator[Token]) -> list[Inline]:
        content, _closing = next(tokens).content, next(tokens)
        return list(self._inlines(read_inlines(opening, content)))

    def _inlines(self, tokens: list[Token]) -> Iterator[Inline]:
        open_marks: Counter[str] = Counter()
        url = ""
        for token in tokens:
            open_marks[token.tag] += token.nesting
            marks = tuple(mark for mark in get_args(Mark) if open_marks[mark])
            match token.type:
                case "link_open" | "link_close":
                    url = str(token.attrs.get("href", ""))
                case "softbreak" | "hardbreak":
                    yield Text(" " if token.type == "softbreak" else "\n", marks, url)
                case "text":
                    for piece in re.split(f"({PLACE}[0-9]+{PLACE})", token.content):
                        labels, text = self._take_labels(piece)
                        yield from labels
                        if text:
                            yield from (unlinked if url else self._refer)(Text(text, marks, url))
                case "code_inline" | "formula" | "image":
                    labels, text = self._take_labels(token.content)
                    yield from labels
                    if token.type == "formula":
                        yield _formula(text)
                    elif token.type == "image":
                        name = f"Image: {text}" if text else "Image"
                        yield Text(name, marks, url or str(token.attrs["src"]))
                    else:
                        yield Text(text, (*marks, "code"), url)

    def _take_labels(self, text: str) -> tuple[list[Label], str]:
        taken = (self._unplaced.pop(number, None) for number in _PLACED.findall(text))
        return [label for label in taken if label], _PLACED.sub("", text)


def _formula(source: str) -> Formula:
    source = source.strip()
    return Formula(source, read_formula(source))


def _written(cell: Paragraph) -> str:
    return words(cell.inlines) + "".join(
        each.source for each in cell.inlines if isinstance(each, Formula)
    )


def _records(rows: list[list[Paragraph]]) -> Items:
    header, *body = rows
    if any(len(_written(cell)) > MAX_REPEATED_NAME_CHARS for cell in header):
        return Items(rows, 1)
    names = [[*map(strong, [*cell.inlines, Text(": ")])] for cell in header]
    records = [
        [Paragraph([*name, *cell.inlines]) for name, cell in zip(names, row, strict=True)]
        for row in body
    ]
    return Items(records or [header], 1)
