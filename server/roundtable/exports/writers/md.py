"""GitHub's Markdown. Nothing is passed through: all markup is written here, and text is escaped."""

import re
from collections.abc import Sequence
from itertools import groupby

from roundtable.exports import document as doc
from roundtable.exports.writers.lines import bracketed, hanging, listed, quoted, spaced

_SPECIAL = re.compile(
    r"[\\`*\[\]<~]"
    r"|(?<![^\W_])_|_(?![^\W_])"  # inside a word it is only a character
    r"|&(?=#?\w+;)"
    r"|\$(?!\d)"  # a price is no formula
    r"|!\Z"  # it would make an image of a link that follows
)
# GitHub links a bare address up to the next space, and would swallow an escape or a backtick.
_ADDRESS = re.compile(r"(?::(?=//)|(?<=www)\.)(?![^\s\\]{0,2000}+[ \t\n])", re.IGNORECASE)
_OPENS_A_BLOCK = re.compile(r"^(\d+(?=[.)])|(?=[-+#>=:|]))", re.MULTILINE)
_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)
_EMPHASES: tuple[tuple[doc.Mark, str], ...] = (("s", "~~"), ("strong", "**"), ("em", "*"))
_ALIGNMENTS = {"left": "---", "center": ":-:", "right": "--:"}


def write(document: doc.Document) -> bytes:
    title = _block(doc.Heading(0, document.title))
    return f"{spaced([title, document.subtitle, write_blocks(document.blocks)])}\n".encode()


def write_blocks(blocks: Sequence[doc.Block]) -> str:
    return spaced(map(_block, blocks))


def _block(block: doc.Block) -> str:
    match block:
        case doc.Heading(level, text):
            return f"{'#' * (level + 1)} " + _line([doc.Text(text)]).replace("#", "\\#")
        case doc.Paragraph():
            return _paragraph(block)
        case doc.Code(text, language):
            return _fenced(text, language)
        case doc.Formula(source):
            return _fenced(source, "math")
        case doc.Rule():
            return "***"
        case doc.Quote(blocks) | doc.Speech(blocks):
            return quoted(write_blocks(blocks))
        case doc.Items():
            return listed(block, write_blocks)
        case doc.Table(rows, alignments):
            header, *body = ([_cell(cell) for cell in row] for row in rows)
            rule = [_ALIGNMENTS[each] for each in alignments]
            return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *body])
        case doc.Note(label, source, quote):
            gap = [doc.Text(" ")] if label.kind == "citation" else []
            lead = _paragraph(doc.Paragraph([label, *gap, *source]))
            return hanging("- ", f"{lead}\n{quoted(write_blocks(quote))}" if quote else lead)


def _paragraph(paragraph: doc.Paragraph) -> str:
    inlines = paragraph.inlines
    if paragraph.style == "subheading":
        inlines = [*map(doc.strong, inlines)]
    text = _INDENT.sub(lambda indent: "\u00a0" * len(indent[0].expandtabs(4)), _line(inlines))
    return "  \n".join(filter(None, _OPENS_A_BLOCK.sub(r"\1\\", text).split("\n")))


def _cell(cell: doc.Paragraph) -> str:
    return _line(cell.inlines).replace("\n", " ").replace("|", "\\|")


def _line(inlines: Sequence[doc.Inline]) -> str:
    line = ""
    # The space tells `_ADDRESS` that nothing follows.
    shown = [each for each in [*inlines, doc.Text(" ")] if getattr(each, "text", True)]
    for url, group in groupby(shown, lambda each: getattr(each, "url", "")):
        text = _emphasised(list(group), _EMPHASES)
        line += f"[{text}](<{url}>)" if url else text
    return line.rstrip()


def _emphasised(inlines: list[doc.Inline], emphases: Sequence[tuple[doc.Mark, str]]) -> str:
    if not emphases:
        return _unemphasised(inlines)
    (mark, sign), *inner = emphases
    groups = groupby(inlines, lambda each: mark in getattr(each, "marks", ()))
    pieces = [(marked, _emphasised(list(group), inner)) for marked, group in groups]
    followers = [text[:1] for _, text in pieces[1:]]
    line = ""
    for (marked, text), after in zip(pieces, [*followers, ""], strict=True):
        if marked and (core := text.strip()):
            opening = sign + _hinge(line[-1:], text[0])
            text = text.replace(core, opening + core + _hinge(after, text[-1]) + sign, 1)
        line += text
    return line


def _hinge(outside: str, inside: str) -> str:
    """A sign between a letter and punctuation, as in `**重要。**这是`, would be shown as it is."""
    return "\u200b" * (outside.isalnum() and not (inside.isalnum() or inside.isspace()))


def _unemphasised(inlines: list[doc.Inline]) -> str:
    """Neighbours are joined first, since two harmless pieces could make markup together."""
    line = ""
    for kind, group in groupby(inlines, _kind):
        pieces = list(group)
        if kind == "code":
            line += _code(doc.words(pieces))
        elif kind == "text":
            line += _ADDRESS.sub(r"\\\g<0>", _SPECIAL.sub(r"\\\g<0>", doc.words(pieces)))
        for each in pieces:
            if isinstance(each, doc.Formula):
                line += f"${_code(each.source)}$"
            elif isinstance(each, doc.Label):
                line += bracketed(each)
    return line


def _kind(inline: doc.Inline) -> str:
    return ("code" if "code" in inline.marks else "text") if isinstance(inline, doc.Text) else ""


def _code(text: str) -> str:
    ticks, text = "`" * (_most_ticks(text) + 1), text.replace("\n", " ")
    padding = " " * (len(ticks) > 1)
    return f"{ticks}{padding}{text}{padding}{ticks}"


def _fenced(text: str, language: str) -> str:
    fence = "`" * max(3, _most_ticks(text) + 1)
    return f"{fence}{language}\n{text}\n{fence}"


def _most_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
