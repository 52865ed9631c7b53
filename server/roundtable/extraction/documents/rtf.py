"""Reads an RTF document, from a copy that holds only what is shown, in reading order."""

import re
from dataclasses import dataclass, field, replace

from roundtable.extraction.documents import doubts, model, rtf_syntax, rtf_tables
from roundtable.extraction.documents.rtf_syntax import Look, escaped
from roundtable.extraction.docx import omissions, symbols
from roundtable.extraction.results import Extracted, corrupt, too_complex, unpacks_too_large

MAX_DEPTH = 1_000
"""Of groups within groups."""
MAX_CONTROLS = 2_000_000
"""Groups and control words, which time goes by."""

_LEFT_OUT = {
    "pict": omissions.PICTURES,
    "annotation": omissions.COMMENTS,
    "object": omissions.EMBEDDED,
}
# Copies for older programs, entries for an index, and styles: text repeats its style's looks.
_NOT_SHOWN = {"nonshppict", "shprslt", "mmathPict", "nonesttables", "listpicture", "background"}
_NOT_SHOWN |= {"stylesheet", "pgdsctbl", "pn", "xe", "tc", "tcn", "info", "themedata", "datastore"}
_DEFINITIONS = ("fonttbl", "listtable", "listoverridetable")
_TEXT_BOXES = ("shptxt", "dptxbxtext")
_LABELS = ("listtext", "pntext")
_CHARACTERS = {"tab": model.TAB, "emdash": "—", "endash": "–", "bullet": "•", "_": "-", "~": " "}
_CHARACTERS |= {"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”"}
_MARGIN = re.compile(r"(header|footer)[lrf]?")
_SYMBOL_FIELD = re.compile(r'\s*SYMBOL (\d{1,3}) +\\f "([^"]*)"')


@dataclass(slots=True)
class _Group:
    written: list[str] | None
    """Where its text goes, unless it is left out."""
    role: str = ""
    """Such as "label" or "instruction". The groups within it have the same."""
    look: Look = field(default_factory=Look)
    fallback_length: int = 1
    """How many characters follow a Unicode escape, for programs that cannot read one."""
    depth: int = 0
    """How many tables it is in."""
    gathered: list[str] = field(default_factory=list)
    """The text of a field's instruction."""


def read(data: bytes) -> Extracted:
    if sum(map(data.count, b"\\{}")) - data.count(b"\\'") > MAX_CONTROLS:
        raise unpacks_too_large(f"{MAX_CONTROLS:,} pieces of text and formatting")
    warnings: set[str] = set()
    mended = _Mender(data.decode("latin-1"), warnings).mend().encode("latin-1")
    return model.assemble("rtf", model.stories(mended, "rtf", warnings), warnings)


class _Mender:
    def __init__(self, source: str, warnings: set[str]) -> None:
        self._source = source
        self._warn = warnings.add
        self._header = rtf_syntax.Header(source)
        self._body: list[str] = []
        self._boxes: list[str] = []
        self._margins: list[str] = []
        self._groups = [_Group(self._body)]
        self._rows = rtf_tables.Rows()
        self._to_skip = 0
        self._level = 0
        self._label: tuple[list[str], int] | None = None

    def mend(self) -> str:
        for token in rtf_syntax.tokens(self._source):
            group = self._groups[-1]
            if model.WIPED in token[0]:
                break
            if token.lastgroup == "open":
                self._open(token[0], token["destination"] or "")
            elif token.lastgroup == "close":
                if len(self._groups) == 2:
                    if doubts.skips_a_column(self._rows.edges):
                        self._warn(doubts.INDENTED_ROWS)
                    return "".join([*self._body, r"\par ", *self._boxes, *self._margins, "}"])
                self._close()
            elif group.written is None:
                continue
            elif group.role == "definitions":
                group.written.append(token[0])
            elif token.lastgroup == "text":
                self._text(rtf_syntax.unescaped(token[0]), group)
            else:
                self._control(token, group, group.written)
        raise corrupt("an RTF document")

    def _open(self, opening: str, name: str) -> None:
        if len(self._groups) > MAX_DEPTH:
            raise too_complex("failed because its parts are nested too deeply")
        group = replace(self._groups[-1])
        self._groups.append(group)
        self._to_skip = 0
        if group.written is None:
            return
        if name in _LEFT_OUT:
            self._warn(_LEFT_OUT[name])
        is_unshown = name in _NOT_SHOWN or name in self._header.unshown_margins
        if name in _LEFT_OUT or is_unshown or (name == "footnote" and group.look.is_gone):
            group.written = None
            return
        if margin := _MARGIN.fullmatch(name):
            group.written, group.look, group.depth = self._margins, Look(), 0
            opening = rf"{{\pard\plain {escaped(model.STORY)}{margin[1]}\par "
        elif name in _TEXT_BOXES and group.written is not self._body:
            opening += r"\line "
        elif name in _TEXT_BOXES:
            # A text box floats, so it follows the paragraph and does not split a sentence.
            group.written, group.depth, opening = self._boxes, 0, r"{\pard "
        elif name in _LABELS:
            # The label as it was shown. Its level may be stated before it or after it.
            group.written += [r"{\plain " + escaped(model.LABEL), str(self._level)]
            self._label = group.written, len(group.written) - 1
            group.role, opening = "label", ""
        elif name == "fldinst":
            group.role, group.gathered = "instruction", []
        elif name == "footnote":
            group.look = Look()
        elif name == "nesttableprops":
            group.role = "nested row"
        elif name in _DEFINITIONS:
            group.role = "definitions"
        group.written.append(opening)

    def _close(self) -> None:
        group, outer = self._groups.pop(), self._groups[-1]
        self._to_skip = 0
        if group.written is None:
            return
        if group.role == "label" != outer.role:
            group.written.append(escaped(model.LABEL))
        group.written.append("}" if group.written is outer.written else r"\par}")
        if group.role == "instruction" != outer.role:
            instruction = "".join(group.gathered)
            if "FORMCHECKBOX" in instruction or "FORMDROPDOWN" in instruction:
                self._warn(doubts.FORMS)
            # Word stores an inserted symbol as a field with no result.
            if sign := _SYMBOL_FIELD.match(instruction):
                self._unicode(symbols.as_shown(chr(int(sign[1])), sign[2]), outer)

    def _control(self, token: re.Match[str], group: _Group, written: list[str]) -> None:
        word = token["word"] or token[0][1]
        number = None if token["number"] is None else int(token["number"])
        if look := group.look.after(word, number):
            group.look = look
        elif word == "u":
            font = self._header.font(group.look)
            self._unicode(symbols.as_shown(chr((number or 0) % 2**16), font.name), group)
            self._to_skip = group.fallback_length
        elif word == "uc":
            group.fallback_length = max(number or 0, 0)
        elif word in _CHARACTERS and self._to_skip:
            self._to_skip -= 1
        elif word in _CHARACTERS:
            self._unicode(_CHARACTERS[word], group)
        elif word == "s" and (level := self._header.headings.get(number or 0)):
            written.append(rf"\outlinelevel{level - 1} ")
        elif word in rtf_tables.DEFINING:
            self._rows.define(word, number or 0, group.depth if group.role == "nested row" else 1)
        elif word == "ls" and self._header.has_labels:
            # anydoc would add labels of its own, and it counts no paragraph in a table.
            return
        elif word not in _LABELS and not _MARGIN.fullmatch(word):
            if word in ("cell", "nestcell"):
                self._rows.end_cell(written, 1 if word == "cell" else group.depth)
            # The space keeps a word apart from the text after one that was dropped.
            written.append(f"{token[0].rstrip()} " if token["word"] else token[0])
            self._follow(word, number or 0, group)

    def _follow(self, word: str, number: int, group: _Group) -> None:
        match word:
            case "rtf":
                self._body.append(r"\uc0 ")
            case "revised":
                self._warn(omissions.TRACKED)
            case "intbl":
                group.depth = max(group.depth, 1)
            case "itap":
                group.depth = number
            case "row" | "nestrow":
                self._rows.end_row(1 if word == "row" else group.depth)
            case "pard" | "ilvl" if group.role != "label":
                group.depth = 0 if word == "pard" else group.depth
                self._level = min(max(number, 0), 9)
                if self._label:
                    written, place = self._label
                    written[place] = str(self._level)
            case "par" | "\n" | "\r" if group.written is self._body and not group.depth:
                self._rows.end_table()
                self._body += self._boxes
                self._boxes, self._label = [], None

    def _text(self, text: str, group: _Group) -> None:
        text, self._to_skip = text[self._to_skip :], max(self._to_skip - len(text), 0)
        if not text:
            return
        font = self._header.font(group.look)
        if group.role == "instruction":
            group.gathered.append(text)
            self._write(rtf_syntax.escaped_bytes(text), group)
        elif font.name in symbols.FONTS:
            self._unicode(symbols.as_shown(text, font.name), group)
        elif font.encoding and not text.isascii():
            self._unicode(text.encode("latin-1").decode(font.encoding, "replace"), group)
        else:
            self._write(rtf_syntax.escaped_bytes(text), group)

    def _unicode(self, text: str, group: _Group) -> None:
        is_bullet = group.role == "label" and text == symbols.UNKNOWN
        self._write(escaped("•" if is_bullet else text), group)

    def _write(self, text: str, group: _Group) -> None:
        if group.written is None:
            return
        if group.look.is_gone:
            if not group.role and text.strip():
                self._warn(omissions.TRACKED if group.look.deleted else omissions.HIDDEN)
            return
        if not group.role:
            self._label = None
        group.written += [self._header.controls(group.look), text]
