"""The properties (sprms) of a Word 97-2003 file's text, and its styles, fonts and lists."""

from collections.abc import Iterator
from functools import cache
from struct import unpack_from
from typing import NamedTuple

from roundtable.extraction.documents import doc_streams
from roundtable.extraction.documents.doc_streams import Streams
from roundtable.extraction.docx.looks import shift_by

DELETED, INSERTED, BOLD, ITALIC, STRUCK, HIDDEN = 0x800, 0x801, 0x835, 0x836, 0x837, 0x83C
STRUCK_TWICE, SCRIPT, RISE = 0x2A53, 0x2A48, 0x4845
RUN_STYLE, FONT, SYMBOL = 0x4A30, 0x4A4F, 0x6A09
LIST, LIST_LEVEL, IN_TABLE, TABLE_DEPTH, ROW = 0x460B, 0x260A, 0x2416, 0x6649, 0xD608

Properties = dict[int, int]

_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, None, 3)
_LONGEST_STYLE_CHAIN = 20
_UNNUMBERED_FORMS = (23, 255)
_HAS_OWN_START, _HAS_OWN_LEVEL = 0x10, 0x20


class Style(NamedTuple):
    """The slices are of the table stream."""

    base: int
    name: slice
    paragraph: slice
    run: slice


def parsed(stored: bytes) -> Properties:
    return {code: int.from_bytes(operand, "little") for code, operand in _sprms(stored)}


def recoded(stored: bytes) -> bytes:
    """In the same room, with bold for raised text, italic for lowered, and one kind of strike."""
    values, stand_ins = parsed(stored), {}
    rise = (values.get(RISE, 0) ^ 0x8000) - 0x8000
    if shift := {1: "raised", 2: "lowered"}.get(values.get(SCRIPT, 0)) or shift_by(rise):
        stand_ins[BOLD if shift == "raised" else ITALIC] = 1
    elif SCRIPT in values:
        stand_ins[BOLD] = 0
    if values.get(STRUCK_TWICE):
        stand_ins[STRUCK] = 1
    replaced = (BOLD, ITALIC, SCRIPT, RISE, STRUCK_TWICE)
    sprms = [(code, operand) for code, operand in _sprms(stored) if code not in replaced]
    sprms += [(code, bytes([value])) for code, value in stand_ins.items()]
    written = b"".join(code.to_bytes(2, "little") + operand for code, operand in sprms)
    return written.ljust(len(stored), b"\0")


def _sprms(stored: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at + 2 < len(stored):
        code, size = unpack_from("<HB", stored, at)
        if code == ROW:
            size = int.from_bytes(stored[at + 2 : at + 4], "little")
        size = _OPERAND_SIZES[code >> 13] or size + 1
        if at + 2 + size <= len(stored):
            yield code, stored[at + 2 : at + 2 + size]
        at += 2 + size


class Tables:
    def __init__(self, streams: Streams) -> None:
        self._table = streams.table
        self.styles = dict(self._styles(streams.place(doc_streams.STYLES)))
        self.fonts = dict(enumerate(self._fonts(streams.place(doc_streams.FONTS))))
        self._forms = self._list_forms(streams)
        self.restarted = set(self._restarted(streams.place(doc_streams.LIST_USES)))
        self.of_style = cache(self._inherited)

    def is_numbered(self, paragraph: Properties) -> bool:
        forms, level = self._forms.get(paragraph.get(LIST, 0), []), paragraph.get(LIST_LEVEL, 0)
        return level < len(forms) and forms[level] not in _UNNUMBERED_FORMS

    def _inherited(self, number: int) -> Properties:
        chain: list[Style] = []
        while number in self.styles and len(chain) < _LONGEST_STYLE_CHAIN:
            chain.append(self.styles[number])
            number = chain[-1].base
        values: Properties = {}
        for style in reversed(chain):
            own = parsed(self._table[style.paragraph][2:]) | parsed(self._table[style.run])
            values = applied(own, values)
        return values

    def _size_at(self, offset: int) -> int:
        return int.from_bytes(self._table[offset : offset + 2], "little")

    def _styles(self, place: range) -> Iterator[tuple[int, Style]]:
        if not place:
            return
        header_size, count, fixed_size = unpack_from("<3H", self._table, place.start)
        start = place.start + 2 + header_size
        for number in range(count):
            if size := self._size_at(start):
                base, kind = divmod(self._size_at(start + 4), 16)
                at = start + 2 + fixed_size
                name = slice(at + 2, at + 2 + 2 * self._size_at(at))
                first = slice(name.stop + 4, name.stop + 4 + self._size_at(name.stop + 2))
                at = first.stop + (first.stop - start) % 2
                if kind == 1:
                    yield (
                        number,
                        Style(base, name, first, slice(at + 2, at + 2 + self._size_at(at))),
                    )
                elif kind == 2:
                    yield number, Style(base, name, slice(0), first)
            start += 2 + size

    def _fonts(self, place: range) -> Iterator[str]:
        at = place.start + 4
        while at < place.stop:
            end = at + 1 + self._table[at]
            yield self._table[at + 40 : end].decode("utf-16-le", "replace").partition("\0")[0]
            at = end

    def _list_forms(self, streams: Streams) -> dict[int, list[int]]:
        """The form of the number at each level (nfc), by the value of `LIST`."""
        lists, uses = streams.place(doc_streams.LISTS), streams.numbers(doc_streams.LIST_USES)
        if not (lists and uses):
            return {}
        forms: dict[int, list[int]] = {}
        entries = range(lists.start + 2, lists.start + 2 + 28 * self._size_at(lists.start), 28)
        at = entries.stop
        for entry in entries:
            identity, flags = unpack_from("<I22xB", self._table, entry)
            forms[identity] = []
            for _ in range(1 if flags & 1 else 9):
                forms[identity].append(self._table[at + 4])
                at = self._after_level(at)
        identities = uses[1::4][: uses[0]]
        return {number: forms.get(each, []) for number, each in enumerate(identities, 1)}

    def _restarted(self, place: range) -> Iterator[int]:
        """The values of `LIST` that give a level a first number of their own (LFOLVL)."""
        count = self._size_at(place.start) if place else 0
        at = place.start + 4 + 16 * count
        for index in range(count):
            at += 4
            for _ in range(self._table[place.start + 16 * (index + 1)]):
                flags, at = self._table[at + 4], at + 8
                if flags & _HAS_OWN_START:
                    yield index + 1
                if flags & _HAS_OWN_LEVEL:
                    at = self._after_level(at)

    def _after_level(self, start: int) -> int:
        """Where the definition of a list's level (LVL) ends."""
        label = start + 28 + sum(self._table[start + 24 : start + 26])
        return label + 2 + 2 * self._size_at(label)


def applied(own: Properties, inherited: Properties) -> Properties:
    """A switch may say "as in the style" (0x80), or "the opposite" (0x81)."""
    values = inherited | own
    for code in (HIDDEN, DELETED, INSERTED):
        if own.get(code, 0) & 0x80:
            values[code] = inherited.get(code, 0) ^ (own[code] & 1)
    return values
