"""Cuts a source's text into passages, each with a locator.

Documents can be a thousand times as long as a turn and are often no Markdown, so this goes by lines
and uses no parser. Nothing is left out: what cannot be cited is kept as a piece with no number.
"""

import csv
import re
from collections import Counter
from dataclasses import replace
from itertools import count, islice, pairwise, takewhile
from pathlib import PurePosixPath

from roundtable.provenance.marks import MARK, MARKED_FORMATS, WARNING, locator
from roundtable.provenance.passages import LINE_END
from roundtable.provenance.pieces import MAX_LINE_CHARS, Piece, cells_of
from roundtable.provenance.prose import Prose

MAX_NUMBERED_LINES = 2_000
"""A longer log or listing is cut as prose is, or its IDs could outweigh it."""

_PROSE = ("", ".md", ".markdown", ".txt", ".text", ".rst", ".pdf", ".docx", ".doc", ".eml", ".tex")
# Many programs export separated values under Excel's ending.
_TABLES = (".csv", ".tsv", ".xls")
_SAMPLED_LINES = 20
# A column may be named after a year or a month's number, but not after a sum or a full date.
_A_VALUE = re.compile(r"(?!(?:19|20)\d\d$|\d\d?$)-?[$€£]?\d[\d.,]*")


def cut_file(name: str, text: str, file_format: str | None = None) -> list[Piece]:
    """`file_format` is None for a file that an earlier release read."""
    lines, suffix = LINE_END.split(text), PurePosixPath(name).suffix.lower()
    if file_format in ("eml", "msg"):
        return _email(lines)
    is_marked = file_format in MARKED_FORMATS if file_format else lines[0] == "[Page 1]"
    is_document = is_marked or file_format not in (None, "text")
    prose = Prose(by_line=True, is_marked=is_marked)
    if suffix in _PROSE or is_document or max(map(len, lines)) > MAX_LINE_CHARS:
        return prose.cut(lines)
    if suffix in _TABLES and (rows := _rows(lines)):
        return rows
    return _lines(lines) if len(lines) <= MAX_NUMBERED_LINES else prose.cut(lines)


def cut_page(text: str) -> list[Piece]:
    """Its lines are not those of the page, so they are no locators."""
    return Prose(by_line=False, is_marked=False).cut(LINE_END.split(text))


def cut_lines(text: str) -> list[Piece]:
    return _lines(LINE_END.split(text))


def _email(lines: list[str]) -> list[Piece]:
    """Each attachment is cut as a file of its own, and the passages are numbered through."""
    marks = {at: mark for at, line in enumerate(lines) if (mark := MARK.fullmatch(line))}
    starts = [*(at for at, mark in marks.items() if mark["kind"] == "Attachment"), len(lines)]
    pieces = Prose(by_line=True, is_marked=True).cut(lines[: starts[0]])
    for start, end in pairwise(starts):
        outer = locator(*marks[start].groups())
        pieces.append(Piece(lines[start]))
        for piece in _attachment(marks[start]["name"] or "", lines[start + 1 : end]):
            pieces.append(replace(piece, locator=", ".join(filter(None, (outer, piece.locator)))))
    numbers = count(1)
    return [replace(each, number=next(numbers)) if each.number else each for each in pieces]


def _attachment(name: str, lines: list[str]) -> list[Piece]:
    prose = Prose(by_line=False, is_marked=True)
    warnings = [*takewhile(WARNING.fullmatch, lines)]
    body = lines[len(warnings) :]
    is_table = PurePosixPath(name).suffix.lower() in _TABLES and not any(map(MARK.fullmatch, body))
    if not (is_table and body and (rows := _rows(body))):
        return prose.cut(lines)
    return [*prose.cut(warnings), *(replace(row, warning=prose.place.warning) for row in rows)]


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


def _usual_width(lines: list[str], delimiter: str) -> tuple[int, int]:
    """The most common number of cells above one, and how many of the lines have it."""
    widths = Counter(len(cells_of(line, delimiter)) for line in lines)
    del widths[1]
    return widths.most_common(1)[0] if widths else (1, 0)
