"""Parses a mended copy of a file with anydoc, and writes its document model as Markdown.

The model has no place for some things, so the copy carries them in others. Bold stands for raised
text and italic for lowered text. Code points that Unicode reserves for a program's own use mark
tabs, the labels of list items, and where a header or a footer starts.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal

import anydoc

from roundtable.extraction.docx import omissions, symbols
from roundtable.extraction.docx.document import margins
from roundtable.extraction.docx.fields import address
from roundtable.extraction.docx.looks import Shift, paragraph_text
from roundtable.extraction.docx.outline import spell
from roundtable.extraction.layout import Span
from roundtable.extraction.results import Extracted, check_length, encrypted, too_complex
from roundtable.extraction.tables import Block, Cell, Tables

Format = Literal["doc", "odt", "rtf"]
WIPED = "\0" * 16
"""What a failing disk or a broken download leaves in the place of text."""

Stories = dict[str, list[str]]
"""Texts by their role: "body", "note", "header", "footer" or "text box"."""

LABEL = "\ufdd0"
"""Stands on both sides of an item's level, as one digit, and its label."""
STORY = "\ufdd1"
"""With a role after it, a paragraph that starts a text in that role."""
TAB = "\ufdd2"
NARROW_TAB = "\xad"
"""For a DOC, whose text may have one byte a character. Word has its own soft hyphen."""

_LABELLED = re.compile(rf"{LABEL}(\d)([^{LABEL}]*){LABEL}\s*")
_NUMBER_FORMS = {
    "lower_alpha": "lowerLetter",
    "upper_alpha": "upperLetter",
    "lower_roman": "lowerRoman",
    "upper_roman": "upperRoman",
}


def stories(data: bytes, name: Format, warnings: set[str]) -> Stories:
    try:
        # Unlike anydoc's Markdown functions, this one has no way to send a file out for OCR.
        document = anydoc.to_document(data, name)
    except anydoc.EncryptedError:
        raise encrypted() from None
    except anydoc.ResourceLimitError:
        raise too_complex("failed because it has too many parts") from None
    return _Writer(document.notes, warnings).stories(document.blocks)


def assemble(name: Format, texts: Stories, warnings: set[str]) -> Extracted:
    if not any(texts["body"] + texts["text box"]) and omissions.PICTURES in warnings:
        raise omissions.only_pictures()
    sections = [
        *margins("header", texts["header"]),
        *texts["body"],
        *texts["text box"],
        *texts["note"],
        *margins("footer", texts["footer"]),
    ]
    return Extracted(name, "\n\n".join(filter(None, sections)), warnings=sorted(warnings))


class _Writer:
    def __init__(self, notes: list[anydoc.Note], warnings: set[str]) -> None:
        self._warn = warnings.add
        self._uncited = {note.id: note for note in notes}
        self._notes: list[str] = []
        self._tables = Tables()
        self._length = 0

    def stories(self, blocks: list[anydoc.Block]) -> Stories:
        started: list[tuple[str, list[str]]] = [("body", [])]
        for text, _ in self._blocks(blocks):
            if text.startswith(STORY):
                started.append((text.removeprefix(STORY), []))
            else:
                started[-1][1].append(text)
        texts: Stories = defaultdict(list, note=self._notes)
        for role, paragraphs in started:
            texts[role].append("\n\n".join(paragraphs))
        return texts

    def _blocks(self, blocks: Iterable[anydoc.Block], level: int = 0) -> Iterator[Block]:
        for block in blocks:
            if (content := block.content) is not None:
                yield from map(Block, self._paragraph(content, block.level))
            elif (items := block.list) is not None:
                yield from self._list(items, level)
            elif (table := block.table) is not None:
                yield from self._table(table)
            elif block.kind == "math":
                self._warn(omissions.EQUATIONS)
                yield Block(f"${block.text}$")
            elif block.text:
                yield Block(block.text)
            else:
                yield from self._blocks(block.blocks or (), level)

    def _paragraph(self, content: list[anydoc.Inline], heading: int | None) -> Iterator[str]:
        text, indent, label = paragraph_text(list(self._spans(content))), "", ""
        if labelled := _LABELLED.search(text):
            text = _LABELLED.sub("", text).strip()
            indent, label = "  " * int(labelled[1]), _label(labelled[2].strip())
        if text:
            self._count(len(text))
            yield f"{'#' * min(heading, 6)} {label}{text}" if heading else indent + label + text

    def _list(self, items: anydoc.List, level: int) -> Iterator[Block]:
        form = _NUMBER_FORMS.get(items.marker, "decimal")
        for number, item in enumerate(items.items, items.start):
            label = "-" if items.marker == "bullet" else f"{spell(number, form)}."
            blocks = item.blocks
            texts = self._blocks(blocks, level + 1)
            # An item that only holds a deeper list shows no label.
            if blocks and blocks[0].kind != "list" and (first := next(texts, None)):
                yield Block("  " * level + _label(item.marker_label or label) + first.text)
            yield from texts

    def _table(self, table: anydoc.Table) -> Iterator[Block]:
        rows = [
            [
                Cell([*self._blocks(c.blocks)], top < table.header_rows, c.col_span, c.row_span)
                for slot in row
                if (c := slot.cell)
            ]
            for top, row in enumerate(table.grid)
        ]
        return self._tables.write(rows)

    def _count(self, characters: int) -> None:
        """Repeats and spans can make much text of a small file, so it is refused early."""
        self._length += characters
        check_length(self._length)

    def _spans(self, content: Iterable[anydoc.Inline]) -> Iterator[Span]:
        for each in content:
            match each.kind:
                case "text" if style := each.style:
                    shift: Shift = "raised" if style.bold else "lowered" if style.italic else ""
                    yield Span(self._shown(each.text or ""), shift, style.strike)
                case "line_break":
                    yield Span("\n")
                case "link":
                    yield from (spans := list(self._spans(each.content or ())))
                    if (target := each.target) and target.kind != "anchor":
                        yield Span(address(target.value, "".join(span.text for span in spans)))
                case "note_ref" if note := self._uncited.pop(each.note_id or "", None):
                    yield Span(self._cite(note))
                case "math":
                    self._warn(omissions.EQUATIONS)
                    yield Span(f"${each.text}$")

    def _shown(self, text: str) -> str:
        shown = symbols.as_shown(text, "")
        if symbols.UNKNOWN in shown:
            self._warn(omissions.SYMBOLS)
        return shown.replace(TAB, "\t").replace(NARROW_TAB, "\t")

    def _cite(self, note: anydoc.Note) -> str:
        # A note that was deleted is still there, with no text.
        if not (text := "\n\n".join(block.text for block in self._blocks(note.blocks))):
            return ""
        mark = f"[^{len(self._notes) + 1}]"
        self._notes.append(f"{mark}: {text}")
        return mark


def _label(shown: str) -> str:
    """Word's second bullet is the letter "o"."""
    is_bullet = shown == "o" or not any(map(str.isalnum, shown))
    return shown and ("- " if is_bullet else f"{shown} ")
