"""Cuts a source's text into passages, each with a locator.

Documents can be a thousand times as long as a turn and are often no Markdown, so this goes by lines
and uses no parser. Nothing is left out: what cannot be cited is kept as a piece with no number.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from pathlib import PurePosixPath

from roundtable.provenance.marks import MARK, MARKED_FORMATS, WARNING, Place
from roundtable.provenance.passages import LINE_END
from roundtable.provenance.sentences import split_sentences

JOINED_UP_TO_CHARS = 300
"""Sentences share a passage up to this length, since each ID costs tokens in every prompt."""
MAX_PROSE_CHARS = 1_000
MAX_LINE_CHARS = 5_000
"""A table or code with a longer row or line is cut as prose is."""
MAX_NUMBERED_LINES = 2_000
"""A longer log or listing is cut as prose is, or its IDs could outweigh it."""
MAX_LOCATOR_CHARS = 80

_PROSE = ("", ".md", ".markdown", ".txt", ".text", ".rst", ".pdf", ".docx", ".doc", ".eml", ".tex")
# Many programs export separated values under Excel's ending.
_TABLES = (".csv", ".tsv", ".xls")
_SAMPLED_LINES = 20
# A column may be named after a year or a month's number, but not after a sum or a full date.
_A_VALUE = re.compile(r"(?!(?:19|20)\d\d$|\d\d?$)-?[$€£]?\d[\d.,]*")
_FENCE = re.compile(r"\s{0,20}```[^`]*")
_HEADING = re.compile(r" {0,3}#{1,6} +(\S.*)")
_BOLD_LINE = re.compile(r"\*\*([^*.!?:。：]{1,80})[:：]?\*\*:?")
_LIST_ITEM = re.compile(r"\s{0,20}(?:[-*+•◦▪]|§? ?\(?\d{1,3}(?:\.\d{1,3}){0,4}[.)])\s")
_TABLE_RULE = re.compile(r"[ |:]*-[ |:-]*")
_CELL_EDGE = re.compile(r"(?<!\\)\|")


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    number: int | None = None
    """None for a heading, a table's header or the mark of a page."""
    locator: str = ""
    header: str = ""
    """For a row, its table's header. For a list item, the words that lead into its list."""
    delimiter: str = ""
    """Between a row's cells."""
    warning: str = ""
    """Why its page may have been misread."""

    def cells(self) -> list[tuple[str, str]]:
        if not (self.header and self.delimiter):
            return []
        pairs = zip_longest(self._split(self.header), self._split(self.text), fillvalue="")
        return [*filter(any, pairs)]

    def _split(self, row: str) -> list[str]:
        if self.delimiter == "|":
            return [
                each.strip()
                for each in _CELL_EDGE.split(row.strip().removeprefix("|").removesuffix("|"))
            ]
        return _cells(row, self.delimiter)


def cut_file(name: str, text: str, file_format: str | None = None) -> list[Piece]:
    """`file_format` is None for a file that an earlier release read."""
    lines, suffix = LINE_END.split(text), PurePosixPath(name).suffix.lower()
    is_marked = file_format in MARKED_FORMATS if file_format else lines[0] == "[Page 1]"
    is_document = is_marked or file_format not in (None, "text")
    prose = _Prose(by_line=True, is_marked=is_marked)
    if suffix in _PROSE or is_document or max(map(len, lines)) > MAX_LINE_CHARS:
        return prose.cut(lines)
    if suffix in _TABLES and (rows := _rows(lines)):
        return rows
    return _lines(lines) if len(lines) <= MAX_NUMBERED_LINES else prose.cut(lines)


def cut_page(text: str) -> list[Piece]:
    """Its lines are not those of the page, so they are no locators."""
    return _Prose(by_line=False, is_marked=False).cut(LINE_END.split(text))


def cut_lines(text: str) -> list[Piece]:
    return _lines(LINE_END.split(text))


def _lines(lines: list[str]) -> list[Piece]:
    return [Piece(line, n, f"line {n}") for n, line in enumerate(lines, 1) if line.strip()]


def _rows(lines: list[str]) -> list[Piece]:
    """Rows are numbered as a spreadsheet does. Empty if the text does not read as a table."""
    if re.fullmatch(r"sep=.", lines[0]):
        lines = lines[1:] or lines
    sample = [*islice(filter(str.strip, lines), _SAMPLED_LINES)]
    delimiter = max("\t;,", key=lambda each: _usual_width(sample, each)[1])
    width, _ = _usual_width(sample, delimiter)
    reader = csv.reader(
        (f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    pieces: list[Piece] = []
    header: str | None = None
    reached = 0
    try:
        for number, cells in enumerate(reader, 1):
            text, reached = "\n".join(lines[reached : reader.line_num]), reader.line_num
            if len(text) > MAX_LINE_CHARS:
                return []
            # A title above the table fills too few cells to be its header.
            if header is None and sum(map(bool, cells)) * 2 > width:
                header = "" if any(map(_A_VALUE.fullmatch, cells)) else text
                if header:
                    pieces.append(Piece(text))
                    continue
            if any(cells):
                pieces.append(Piece(text, number, f"row {number}", header or "", delimiter))
    except csv.Error:
        return []
    return pieces if any(piece.number for piece in pieces) else []


def _cells(row: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([row], delimiter=delimiter, skipinitialspace=True))
    return [each.strip() for each in cells]


def _usual_width(lines: list[str], delimiter: str) -> tuple[int, int]:
    """The most common number of cells above one, and how many of the lines have it."""
    widths = Counter(len(_cells(line, delimiter)) for line in lines)
    del widths[1]
    return widths.most_common(1)[0] if widths else (1, 0)


@dataclass
class _Prose:
    by_line: bool
    is_marked: bool
    _pieces: list[Piece] = field(default_factory=list)
    _paragraph: list[str] = field(default_factory=list)
    _count: int = 0
    _first_line: int = 1
    _place: Place = field(default_factory=Place)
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
            self._place.enter(mark)
            self._in_code, self._header = False, ""
        elif self.is_marked and (warning := WARNING.fullmatch(line)):
            # It can be cited, because it is all the text that a scanned page has.
            self._end_paragraph()
            self._begin(number, line)
            self._add(line)
            self._place.warn(warning[1])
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
            if self._header or _LIST_ITEM.match(line) or self._place.row(line):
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
        self._first_line, self._locator = number, self._place.locator(line)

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
        locator, warning = self._locator or self._heading or line, self._place.warning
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
