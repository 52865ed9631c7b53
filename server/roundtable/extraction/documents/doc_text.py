"""The text of a Word 97-2003 file as it is shown, in the same number of characters.

Nothing can move in the file, so what is not shown is overwritten with NUL, which anydoc skips.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from struct import unpack_from
from typing import NamedTuple

from roundtable.extraction.documents import doc_properties as sprm
from roundtable.extraction.documents import doc_streams, doubts, model
from roundtable.extraction.documents.doc_properties import Properties, Tables, applied, parsed
from roundtable.extraction.documents.doc_streams import Streams
from roundtable.extraction.docx import omissions, symbols
from roundtable.extraction.results import corrupt

# \x13, \x14 and \x15 begin, divide and end a field. \x01 stands for a picture, \x07 ends a cell.
_FIELDS_LEFT_OUT = {
    "EMBED|LINK|CONTROL": omissions.EMBEDDED,
    "FORMCHECKBOX|FORMDROPDOWN": doubts.FORMS,
    "SYMBOL": doubts.SIGNS,
    "EQ": doubts.EQUATIONS,
}
_INSTRUCTION = re.compile("\x13[^\x13-\x15]*")
_OBJECT = re.compile("\x13 *(?:EMBED|LINK|CONTROL|SHAPE) [^\x13\x15]*")
_ERASABLE = re.compile("[^\r\x07\x0c\x13-\x15]")
_DRAWN_PICTURE = re.compile(rb"\x07\xf0...\0", re.DOTALL)
_NARROW_SIGNS = str.maketrans("μ−", "µ-")


class _Stretch(NamedTuple):
    """Text that is in one paragraph and has the same properties throughout."""

    text: str
    values: Properties
    width: int


def shown(streams: Streams, tables: Tables, warnings: set[str]) -> str:
    stretches, texts, hidden = list(_stretches(streams, tables)), [], []
    for stored, values, width in stretches:
        if values.get(sprm.DELETED) or values.get(sprm.INSERTED):
            warnings.add(omissions.TRACKED)
        if values.get(sprm.HIDDEN) and not values.get(sprm.DELETED):
            hidden.append(stored)
        if values.get(sprm.DELETED) or values.get(sprm.HIDDEN):
            texts.append(_ERASABLE.sub("\0", stored))
        else:
            texts.append(_with_signs(stored, values, tables, width))
            if texts[-1].count("?") > stored.count("?"):
                warnings.add(doubts.SIGNS)
    # Entries for an index are hidden fields, and nobody misses them.
    if any(map(str.isalnum, _INSTRUCTION.sub("", "".join(hidden)))):
        warnings.add(omissions.HIDDEN)
    text = "".join(texts)
    warnings.update(_left_out(streams, text), _misread(stretches, tables))
    return text.replace(model.NARROW_TAB, "\0").replace("\t", model.NARROW_TAB)


def _stretches(streams: Streams, tables: Tables) -> Iterator[_Stretch]:
    text, main = streams.text(), streams.main
    if model.WIPED in text:
        raise corrupt("a Word document")
    runs = streams.formatted(doc_streams.RUNS)
    paragraphs = streams.formatted(doc_streams.PARAGRAPHS)
    run_starts, paragraph_starts = [r.offset for r in runs], [p.offset for p in paragraphs]
    cuts = sorted({*run_starts, *paragraph_starts})
    for start, end, offset, width, _ in streams.pieces:
        last = offset + (end - start) * width
        inside = cuts[bisect_right(cuts, offset) : bisect_left(cuts, last)]
        for left, right in pairwise([offset, *inside, last]):
            paragraph = main[paragraphs[bisect_right(paragraph_starts, left) - 1].properties]
            run = parsed(main[runs[bisect_right(run_starts, left) - 1].properties])
            # A paragraph's properties begin with the number of its style.
            styled = tables.of_style(int.from_bytes(paragraph[:2], "little"))
            if sprm.RUN_STYLE in run:
                styled = styled | tables.of_style(run[sprm.RUN_STYLE])
            place = slice(start + (left - offset) // width, start + (right - offset) // width)
            yield _Stretch(text[place], applied(parsed(paragraph[2:]) | run, styled), width)


def _with_signs(text: str, values: Properties, tables: Tables, width: int) -> str:
    font = values.get(sprm.FONT, -1)
    if sprm.SYMBOL in values:
        sign, font = divmod(values[sprm.SYMBOL], 2**16)
        text = _ERASABLE.sub(lambda _: chr(sign), text)
    if (name := tables.fonts.get(font, "")) in symbols.FONTS:
        text = symbols.as_shown(text, name).replace(symbols.UNKNOWN, "?")
    if width == 1:
        text = text.translate(_NARROW_SIGNS).encode("cp1252", "replace").decode("cp1252")
    return text


def _left_out(streams: Streams, text: str) -> Iterator[str]:
    for names, warning in _FIELDS_LEFT_OUT.items():
        if re.search(rf"\x13 *(?:{names})\b", text):
            yield warning
    if streams.stories["comments"]:
        yield omissions.COMMENTS
    drawings = streams.place(doc_streams.DRAWINGS)
    has_floating = _DRAWN_PICTURE.search(streams.table, drawings.start, drawings.stop)
    if has_floating or "\x01" in _INSTRUCTION.sub("", _OBJECT.sub("", text)):
        yield omissions.PICTURES


def _misread(stretches: list[_Stretch], tables: Tables) -> Iterator[str]:
    rows: list[list[int]] = []
    with_empty_item: set[int] = set()
    starts_paragraph = True
    for text, values, _ in stretches:
        if values.get(sprm.TABLE_DEPTH, 0) > 1:
            yield doubts.NESTED
        if tables.is_numbered(values) and not values.get(sprm.DELETED):
            if values[sprm.LIST] in tables.restarted:
                yield doubts.RESTARTED
            if starts_paragraph and text == "\r":
                with_empty_item.add(values[sprm.LIST])
            elif values.get(sprm.IN_TABLE) or values[sprm.LIST] in with_empty_item:
                yield doubts.UNCOUNTED
        starts_paragraph = text.endswith(("\r", "\x07"))
        if not values.get(sprm.IN_TABLE):
            rows.append([])
        elif sprm.ROW in values:
            # After the definition's size and its number of cells come the edges of the first.
            start = (values[sprm.ROW] % 2**56).to_bytes(7, "little")
            rows.append(list(unpack_from("<3x2h", start)))
    if doubts.skips_a_column(rows):
        yield doubts.INDENTED_ROWS
