"""Cuts a document into paragraphs, list items and tables' rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest

from roundtable.provenance.marks import MARK, WARNING, Place
from roundtable.provenance.pieces import MAX_LINE_CHARS, Piece
from roundtable.provenance.sentences import split_sentences

JOINED_UP_TO_CHARS = 300
"""Sentences share a passage up to this length, since each ID costs tokens in every prompt."""
MAX_PROSE_CHARS = 1_000
MAX_LOCATOR_CHARS = 80

_FENCE = re.compile(r"\s{0,20}```[^`]*")
_HEADING = re.compile(r" {0,3}#{1,6} +(\S.*)")
_BOLD_LINE = re.compile(r"\*\*([^*.!?:。：]{1,80})[:：]?\*\*:?")
_LIST_ITEM = re.compile(r"\s{0,20}(?:[-*+•◦▪]|§? ?\(?\d{1,3}(?:\.\d{1,3}){0,4}[.)])\s")
_TABLE_RULE = re.compile(r"[ |:]*-[ |:-]*")


@dataclass
class Prose:
    by_line: bool
    is_marked: bool
    place: Place = field(default_factory=Place)
    _pieces: list[Piece] = field(default_factory=list)
    _paragraph: list[str] = field(default_factory=list)
    _count: int = 0
    _first_line: int = 1
    _locator: str = ""
    _heading: str = ""
    _header: str = ""
    _lead_in: str = ""
    _in_code: bool = False

    def cut(self, lines: list[str]) -> list[Piece]:
        for number, (line, following) in enumerate(zip_longest(lines, lines[1:], fillvalue=""), 1):
            self._read(number, line, following)
        self._end_paragraph()
        # A text of nothing but headings must still be quotable.
        return (
            self._pieces
            if self._count
            else [Piece(each.text, n) for n, each in enumerate(self._pieces, 1)]
        )

    def _read(self, number: int, line: str, following: str) -> None:
        self._in_code ^= bool(_FENCE.fullmatch(line))
        self._header = self._header if "|" in line else ""
        if self.is_marked and (mark := MARK.fullmatch(line)):
            self._keep(line)
            self.place.enter(mark)
            self._in_code, self._header = False, ""
        elif self.is_marked and (warning := WARNING.fullmatch(line)):
            # It can be cited, because it is all the text that a scanned page has.
            self._end_paragraph()
            self._begin(number, line)
            self._add(line)
            self.place.warn(warning[1])
        elif not line.strip():
            self._end_paragraph()
        elif self._in_code:
            self._go_on(number, line)
        elif self._header and len(line) <= MAX_LINE_CHARS:
            self._end_paragraph()
            self._begin(number, line)
            if not _TABLE_RULE.fullmatch(line):
                self._add(line, self._header, "|")
        elif heading := len(line) <= JOINED_UP_TO_CHARS and (
            _HEADING.match(line) or _BOLD_LINE.fullmatch(line)
        ):
            self._keep(line)
            self._heading = heading[1].strip("#* ")[:MAX_LOCATOR_CHARS]
        elif _begins_a_table(line, following):
            self._keep(line)
            self._header = line
        else:
            if self._header or _LIST_ITEM.match(line) or self.place.row(line):
                self._end_paragraph()
            self._go_on(number, line)

    def _keep(self, line: str) -> None:
        self._end_paragraph()
        self._pieces.append(Piece(line))
        self._lead_in = ""

    def _go_on(self, number: int, line: str) -> None:
        if not self._paragraph:
            self._begin(number, line)
        self._paragraph.append(line)

    def _begin(self, number: int, line: str) -> None:
        self._first_line, self._locator = number, self.place.locator(line)

    def _end_paragraph(self) -> None:
        text, self._paragraph = "\n".join(self._paragraph), []
        reached, is_item = 0, bool(_LIST_ITEM.match(text))
        for start, end in _passages(text):
            passage = text[start:end].strip("\n") if start == 0 else text[start:end].lstrip()
            begins = end - len(passage)
            self._first_line += text.count("\n", reached, begins)
            reached = begins
            if passage := passage.rstrip():
                # Without "The SLA does not cover:", the item "invoicing" would say the opposite.
                self._add(passage, self._lead_in if is_item else "")
                if not is_item:
                    self._lead_in = passage if passage.endswith((":", "：")) else ""

    def _add(self, text: str, header: str = "", delimiter: str = "") -> None:
        self._count += 1
        line = f"line {self._first_line}" if self.by_line else ""
        locator, warning = self._locator or self._heading or line, self.place.warning
        self._pieces.append(Piece(text, self._count, locator, header, delimiter, warning))


def _begins_a_table(line: str, following: str) -> bool:
    is_short = max(len(line), len(following)) <= MAX_LINE_CHARS
    return is_short and "|" in line and "|" in following and bool(_TABLE_RULE.fullmatch(following))


def _passages(text: str) -> Iterator[tuple[int, int]]:
    start = end = 0
    sentences = split_sentences(text, 0, len(text)) if len(text) > JOINED_UP_TO_CHARS else []
    for _, stop in sentences:
        if stop - start > JOINED_UP_TO_CHARS and end > start:
            yield start, end
            start = end
        while stop - start > MAX_PROSE_CHARS:
            half, limit = start + MAX_PROSE_CHARS // 2, start + MAX_PROSE_CHARS
            gaps = (text.rfind(gap, half, limit) for gap in "\n ")
            end = next((at for at in gaps if at > 0), limit)
            yield start, end
            start = end
        end = stop
    yield start, len(text)
