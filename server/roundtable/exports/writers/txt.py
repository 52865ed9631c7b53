"""Plain text. Only our own headings start at the margin and are underlined."""

from collections.abc import Sequence
from itertools import groupby

from rich.cells import cell_len

from roundtable.exports import document as doc
from roundtable.exports.writers.lines import bracketed, hanging, listed, quoted, spaced

MAX_PADDED_WIDTH = 40


def write(document: doc.Document) -> bytes:
    title = _underlined(document.title, "#")
    return f"{spaced([title, document.subtitle, _blocks(document.blocks)])}\n".encode()


def _blocks(blocks: Sequence[doc.Block]) -> str:
    return spaced(map(_block, blocks))


def _block(block: doc.Block) -> str:
    match block:
        case doc.Heading(level, text):
            return _underlined(text, "=-~."[level - 1])
        case doc.Paragraph(inlines):
            return _line(inlines).replace("\n", "\n  ")
        case doc.Code(text) | doc.Formula(text):
            return hanging("    ", text)
        case doc.Rule():
            return "* * *"
        case doc.Quote(blocks) | doc.Speech(blocks):
            return quoted(_blocks(blocks))
        case doc.Items():
            return listed(block, _blocks)
        case doc.Table(rows):
            return _table([[_line(cell.inlines) for cell in row] for row in rows])
        case doc.Note(label, source, quote):
            quotation = f"\n{quoted(_blocks(quote))}" if quote else ""
            return hanging(f"[{label.text}] ", _line(source) + quotation)


def _underlined(text: str, sign: str) -> str:
    return f"{text}\n{sign * cell_len(text)}"


def _table(rows: list[list[str]]) -> str:
    widths = [min(max(map(cell_len, each)), MAX_PADDED_WIDTH) for each in zip(*rows, strict=True)]
    header, *body = rows
    padded = (
        (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        for row in [header, ["-" * width for width in widths], *body]
    )
    return "\n".join(" | ".join(row).rstrip() for row in padded)


def _line(inlines: Sequence[doc.Inline]) -> str:
    written = ""
    for url, group in groupby(inlines, lambda each: isinstance(each, doc.Text) and each.url):
        text = "".join(map(inline, group))
        written += f"{text} <{url}>" if url and url != text else text
    return written


def inline(part: doc.Inline) -> str:
    match part:
        case doc.Text(text, marks):
            return f"~~{text}~~" if "s" in marks else text
        case doc.Formula(source):
            return source
        case doc.Label():
            return bracketed(part)
