"""Reads a Word 97-2003 file, from a copy that is edited in place."""

from itertools import pairwise
from struct import pack_into

from roundtable.extraction.documents import doc_streams, doc_text, doubts, model
from roundtable.extraction.documents.doc_properties import Tables, recoded
from roundtable.extraction.documents.doc_streams import Streams
from roundtable.extraction.results import Extracted

# Places in the file's header.
_LANGUAGE, _FAR_EAST_LANGUAGE, _ENGLISH = 0x06, 0x3C, 0x409
_BODY_LENGTH, _FOOTNOTE_MARKS, _ENDNOTE_MARKS = 0x4C, 0xAA, 0x20A

_QUICK_BOLD_AND_ITALIC = (0xAA, 0xAC)
"""The first byte of a fast save's change that sets one of them (Prm0)."""
_SEPARATORS = 6
"""The lines above notes, which are stored before the headers."""
_MARGIN_ROLES = ("header", "header", "footer", "footer", "header", "footer")


def read(data: bytes) -> Extracted:
    streams, warnings = Streams(data), set[str]()
    tables = Tables(streams)
    text = doc_text.shown(streams, tables, warnings)
    main, table = _recoded(streams, tables, warnings)
    texts = model.stories(streams.saved(main, table, text), "doc", warnings)

    # anydoc reads only the body and the notes, so each other story takes a turn as the body.
    pack_into("<8I", main, _BODY_LENGTH, len(text), *[0] * 7)
    for marks in (_FOOTNOTE_MARKS, _ENDNOTE_MARKS):
        pack_into("<II", main, marks, 0, 0)
    for role, places in _other_stories(streams, text).items():
        alone = ["\0"] * len(text)
        for place in places:
            alone[place] = text[place]
        copy = streams.saved(main, table, "".join(alone))
        texts[role] = model.stories(copy, "doc", warnings)["body"]
    return model.assemble("doc", texts, warnings)


def _recoded(streams: Streams, tables: Tables, warnings: set[str]) -> tuple[bytearray, bytearray]:
    main, table = bytearray(streams.main), bytearray(streams.table)
    # anydoc picks a code page by the language, though Word stores narrow text in the Western one.
    for language in (_LANGUAGE, _FAR_EAST_LANGUAGE):
        pack_into("<H", main, language, _ENGLISH)
    for run in streams.formatted(doc_streams.RUNS):
        main[run.properties] = recoded(streams.main[run.properties])
    for place in [*streams.changes, *(style.run for style in tables.styles.values())]:
        table[place] = recoded(streams.table[place])
    # By the name of its style anydoc takes a paragraph for code, and drops its looks and notes.
    for style in tables.styles.values():
        table[style.name] = bytes(len(table[style.name]))
    for piece in streams.pieces:
        if any(change := streams.table[piece.change]):
            warnings.add(doubts.FAST_SAVED)
        if change[0] in _QUICK_BOLD_AND_ITALIC:
            table[piece.change] = bytes(2)
    return main, table


def _other_stories(streams: Streams, text: str) -> dict[str, list[slice]]:
    """Each section has six headers and footers. Those that repeat an earlier one are skipped."""
    margins, boxes = streams.stories["margins"].start, streams.stories["boxes"]
    margin_boxes = streams.stories["margin boxes"]
    places = [("text box", slice(boxes.start, boxes.stop))]
    places += [("header", slice(margin_boxes.start, margin_boxes.stop))]
    bounds = streams.numbers(doc_streams.HEADERS)[_SEPARATORS:-1]
    for index, (start, end) in enumerate(pairwise(sorted(bounds))):
        places.append((_MARGIN_ROLES[index % 6], slice(margins + start, margins + end)))
    found: dict[str, dict[str, slice]] = {}
    for role, place in places:
        if text[place].strip():
            found.setdefault(role, {}).setdefault(text[place], place)
    return {role: list(distinct.values()) for role, distinct in found.items()}
