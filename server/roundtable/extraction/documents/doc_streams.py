"""Finds the text of a Word 97-2003 file and its properties, so that both can be edited in place.

The names in brackets are those of Microsoft's specification, MS-DOC.
"""

from collections.abc import Iterator
from io import BytesIO
from itertools import pairwise
from struct import unpack_from
from typing import NamedTuple

from olefile import OleFileIO

from roundtable.extraction.results import check_length, corrupt, encrypted, unsupported

# Where the file's header (FIB) gives the place and size of each structure in the table stream.
STYLES, HEADERS, RUNS, PARAGRAPHS, FONTS = 0xA2, 0xF2, 0xFA, 0x102, 0x112
PIECES, DRAWINGS, LISTS, LIST_USES = 0x1A2, 0x22A, 0x2E2, 0x2EA

_STORIES = (
    "body",
    "footnotes",
    "margins",
    "macros",
    "comments",
    "endnotes",
    "boxes",
    "margin boxes",
)
_WORD_97, _ENCRYPTED, _SECOND_TABLE = 0xC0, 0x100, 0x200
_NARROW = 0x4000_0000
_PAGE = 512


class Piece(NamedTuple):
    """A stretch of the text that is stored in one place, with one or two bytes a character."""

    start: int
    end: int
    offset: int
    width: int
    change: slice
    """What a fast save did to its properties (Prm), in the table stream."""


class Formatted(NamedTuple):
    """The text that is stored from `offset` on, and where its properties (grpprl) are."""

    offset: int
    properties: slice


class Streams:
    def __init__(self, data: bytes) -> None:
        self._data = data
        with OleFileIO(BytesIO(data)) as file:
            self.main: bytes = file.openstream("WordDocument").read()
            version, flags = unpack_from("<2xH6xH", self.main)
            if flags & _ENCRYPTED:
                raise encrypted()
            if version < _WORD_97:
                raise unsupported("from Word 95 or earlier", "Save it as DOCX or PDF")
            self._table_name = "1Table" if flags & _SECOND_TABLE else "0Table"
            self.table: bytes = file.openstream(self._table_name).read()
        self.changes: list[slice] = []
        """The longer changes of a fast save (Prc), in the table stream."""
        self.pieces = list(self._pieces())
        self.stories, start = {}, 0
        for name, length in zip(_STORIES, unpack_from("<8I", self.main, 0x4C), strict=True):
            self.stories[name], start = range(start, start + length), start + length
        check_length(max(start, sum(abs(piece.end - piece.start) for piece in self.pieces)))

    def place(self, structure: int) -> range:
        offset, size = unpack_from("<II", self.main, structure)
        return range(offset, offset + size)

    def numbers(self, structure: int) -> tuple[int, ...]:
        place = self.place(structure)
        return unpack_from(f"<{len(place) // 4}I", self.table, place.start) if place else ()

    def text(self) -> str:
        """With one character for each of Word's positions, so surrogates are not paired."""
        texts: list[str] = []
        for start, end, offset, width, _ in self.pieces:
            stored = unpack_from(f"<{end - start}{'BH'[width - 1]}", self.main, offset)
            narrow = width == 1
            texts += [bytes(stored).decode("cp1252", "replace")] if narrow else map(chr, stored)
        return "".join(texts)

    def formatted(self, structure: int) -> list[Formatted]:
        """From the pages (FKP) of `RUNS` or `PARAGRAPHS`."""
        numbers, found = self.numbers(structure), []
        for page in sorted({number * _PAGE for number in numbers[len(numbers) // 2 + 1 :]}):
            count = self.main[page + _PAGE - 1]
            # A page that was wiped takes with it what was hidden, struck or in a table.
            if not count or not any(self.main[page : page + 8]):
                raise corrupt("a Word document")
            entries, entry_size = page + 4 * (count + 1), 1 if structure == RUNS else 13
            for index, offset in enumerate(unpack_from(f"<{count}I", self.main, page)):
                at = page + 2 * self.main[entries + index * entry_size]
                size = self.main[at] if at > page else 0
                if structure == PARAGRAPHS and at > page:
                    at, size = (at, 2 * size - 1) if size else (at + 1, 2 * self.main[at + 1])
                found.append(Formatted(offset, slice(at + 1, at + 1 + size)))
        return sorted(found, key=lambda each: each.offset)

    def saved(self, main: bytearray, table: bytearray, text: str) -> bytes:
        """The file with these streams, and with this text of the same length."""
        for start, end, offset, width, _ in self.pieces:
            encoding = ("cp1252", "replace") if width == 1 else ("utf-16-le", "surrogatepass")
            main[offset : offset + (end - start) * width] = text[start:end].encode(*encoding)
        copy = BytesIO(self._data)
        file = OleFileIO(copy, write_mode=True)
        file.write_stream("WordDocument", bytes(main))
        file.write_stream(self._table_name, bytes(table))
        return copy.getvalue()

    def _pieces(self) -> Iterator[Piece]:
        at = self.place(PIECES).start
        while self.table[at] == 1:
            (size,) = unpack_from("<H", self.table, at + 1)
            self.changes.append(slice(at + 3, at := at + 3 + size))
        count = unpack_from("<I", self.table, at + 1)[0] // 12
        entry = at + 5 + 4 * (count + 1)
        for start, end in pairwise(unpack_from(f"<{count + 1}I", self.table, at + 5)):
            (offset,) = unpack_from("<I", self.table, entry + 2)
            offset, width = ((offset - _NARROW) // 2, 1) if offset & _NARROW else (offset, 2)
            yield Piece(start, end, offset, width, slice(entry + 6, entry + 8))
            entry += 8
