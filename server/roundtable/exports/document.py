"""What a chat is made into before it gets a format. No string in it is markup."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    # The server uses this module for SARIF, and does without the library for formulas.
    from roundtable.exports.formulas import Math

_LINE_END = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffc\ufffe\uffff]")
_STRONG = ("L", "R", "AL")

Mark = Literal["strong", "em", "s", "code"]
Style = Literal["body", "aside", "caution", "warning", "subheading"]
Alignment = Literal["left", "center", "right"]


def legible(text: str) -> str:
    """Without what XML refuses, a terminal obeys, or shows words in another order than theirs."""
    return _UNPRINTABLE.sub("\ufffd", _REORDERING.sub("", _LINE_END.sub("\n", text)))


@dataclass
class Text:
    text: str
    """A line feed is a line break."""
    marks: tuple[Mark, ...] = ()
    url: str = ""
    target: str = ""
    """The anchor that it leads to."""

    def __post_init__(self) -> None:
        self.text = legible(self.text)


@dataclass
class Formula:
    source: str
    math: "Math | None"
    """None when the source cannot be set, and is shown as code."""


@dataclass
class Label:
    """A note's number or a passage's ID, as a place to leave from or to arrive at."""

    kind: Literal["citation", "passage"]
    text: str
    anchor: str = ""
    target: str = ""


Inline = Text | Formula | Label


@dataclass
class Heading:
    """Always ours. A model's heading is a paragraph in the style "subheading"."""

    level: int
    text: str
    anchor: str = ""

    def __post_init__(self) -> None:
        self.text = " ".join(legible(self.text).split())


@dataclass
class Paragraph:
    inlines: Sequence[Inline]
    style: Style = "body"


@dataclass
class Code:
    text: str
    language: str = ""


@dataclass
class Rule:
    pass


@dataclass
class Quote:
    blocks: Sequence["Block"]


@dataclass
class Speech:
    """What a model wrote. Formats that have no typography set it off as they do a quote."""

    blocks: Sequence["Block"]


@dataclass
class Items:
    items: Sequence[Sequence["Block"]]
    start: int | None = None
    """None for bullets."""


@dataclass
class Table:
    rows: Sequence[Sequence[Paragraph]]
    """The first is the header. All have a cell for each of `alignments`."""
    alignments: Sequence[Alignment]


@dataclass
class Note:
    label: Label
    source: Sequence[Inline]
    quote: Sequence["Block"]


Block = Heading | Paragraph | Code | Formula | Rule | Quote | Speech | Items | Table | Note


@dataclass
class Document:
    title: str
    subtitle: str
    made_at: datetime
    blocks: Sequence[Block]
    compact: bool = False
    """Whether it is set tightly, as a memo is."""


def plain(text: str, style: Style = "body") -> list[Paragraph]:
    parts = re.split(r"\n\s*\n", legible(text))
    return [Paragraph([Text(part.strip("\n"))], style) for part in parts if part.strip()]


def strong(inline: Inline) -> Inline:
    return replace(inline, marks=(*inline.marks, "strong")) if isinstance(inline, Text) else inline


def words(inlines: Iterable[Inline]) -> str:
    return "".join(each.text for each in inlines if isinstance(each, Text))


def right_to_left(text: str) -> bool:
    """By its first word, or by most of them: a Hebrew sentence may open with a product's name."""
    if text.isascii():
        return False
    ways = [way for way in map(_direction, text.split()) if way]
    return bool(ways) and (ways[0] != "L" or ways.count("L") < len(ways) / 2)


def _direction(word: str) -> str:
    return next((kind for kind in map(unicodedata.bidirectional, word) if kind in _STRONG), "")
