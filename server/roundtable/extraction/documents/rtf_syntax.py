"""The tokens of an RTF file, the looks that they set, and what its header declares.

The file is held as Latin-1, so each character stands for one byte.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from roundtable.extraction.docx.looks import Shift, shift_by

_TOKEN = re.compile(
    r"(?P<open>\{[\r\n]*(?:\\\*[\r\n ]*)?(?=\\(?P<destination>[a-zA-Z]+)|))"
    r"|(?P<close>\})"
    r"|(?P<text>(?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\[\\{}])++)"
    r"|(?P<control>\\(?P<word>[a-zA-Z]+)(?P<number>-?\d{1,10})? ?|\\.)",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\'(..)|\\(.)")
_RESERVED = {ord(each): rf"\'{ord(each):02x}" for each in "\\{}\r\n"}
_HEADING_STYLE = re.compile(r"\{\\s(\d{1,5})\\[^{};]* (?:heading ([1-9])|title);", re.IGNORECASE)
_FONT_TABLE = re.compile(r"\\fonttbl((?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+)")
_NOT_A_NAME = re.compile(r"\{\\\*[^{}]*\}|\\[a-z]+-?\d* ?|[{}\r\n]")
_CODE_PAGE = re.compile(r"\\(?:ansicpg\d+|mac|pca?)\b")
_HEADER_LENGTH = 1000
# anydoc knows the code pages of Windows, and takes any other for the Western one.
_OTHER_ENCODINGS = {r"\mac": "mac_roman", r"\pc": "cp437", r"\pca": "cp850"}
_OTHER_ENCODINGS |= {rf"\ansicpg{page}": f"cp{page}" for page in (437, 850, 852, 866, 65001)}
_OTHER_ENCODINGS |= {r"\ansicpg10000": "mac_roman"}
_OTHER_CHARSETS = {"77": "mac_roman", "254": "cp437", "255": "cp850"}
_SHIFTS: dict[str, Shift] = {"super": "raised", "sub": "lowered", "nosupersub": ""}
_DEFAULT_RISE = 6


class Look(NamedTuple):
    shift: Shift = ""
    rise: int = 0
    """In half-points."""
    struck: bool = False
    struck_twice: bool = False
    hidden: bool = False
    deleted: bool = False
    font: int | None = None

    @property
    def is_gone(self) -> bool:
        return self.hidden or self.deleted

    def after(self, word: str, number: int | None) -> "Look | None":
        """None if the word sets no look."""
        match word:
            case "plain":
                return Look()
            case "super" | "sub" | "nosupersub":
                return self._replace(shift="" if number == 0 else _SHIFTS[word])
            case "up" | "dn":
                rise = _DEFAULT_RISE if number is None else number
                return self._replace(rise=rise if word == "up" else -rise)
            case "strike":
                return self._replace(struck=number != 0)
            case "striked":
                return self._replace(struck_twice=number != 0)
            case "v":
                return self._replace(hidden=number != 0)
            case "deleted" | "mvf":
                return self._replace(deleted=number != 0)
            case "f":
                return self._replace(font=number)
        return None


class Font(NamedTuple):
    name: str = ""
    encoding: str | None = None
    """Only if anydoc does not know it."""


class Header:
    def __init__(self, source: str) -> None:
        start = source[:_HEADER_LENGTH]
        page, font = _CODE_PAGE.findall(start), re.search(r"\\deff(\d{1,10})", start)
        self._plain = Font("", _OTHER_ENCODINGS.get(page[-1]) if page else None)
        self._default_font = int(font[1]) if font else 0
        self._fonts = _fonts(source, self._plain.encoding)
        self.has_labels = r"\listtext" in source or r"\pntext" in source
        # The headers and footers of first and left pages are kept after they are switched off.
        self.unshown_margins = {
            f"{role}{page}"
            for page, switch in (("f", r"\titlepg"), ("l", r"\facingp"))
            for role in ("header", "footer")
            if switch not in source
        }
        self.controls = cache(self._controls)
        self.headings = {
            int(style): int(level or 1) for style, level in _HEADING_STYLE.findall(source)
        }

    def font(self, look: Look) -> Font:
        return self._fonts.get(self._font_number(look), self._plain)

    def _controls(self, look: Look) -> str:
        """The words that give this look to text in the mended copy."""
        shift, struck = look.shift or shift_by(look.rise), look.struck or look.struck_twice
        return (
            rf"\f{self._font_number(look)}\b{shift == 'raised':d}\i{shift == 'lowered':d}"
            rf"\strike{struck:d} "
        )

    def _font_number(self, look: Look) -> int:
        return self._default_font if look.font is None else look.font


def tokens(source: str) -> Iterator[re.Match[str]]:
    """Each match's `lastgroup` is its kind. Binary data is skipped."""
    position = source.index("{")
    while token := _TOKEN.match(source, position):
        position = token.end()
        if token["word"] == "bin":
            position += max(int(token["number"] or 0), 0)
        else:
            yield token


def unescaped(text: str) -> str:
    text = text.replace("\r", "").replace("\n", "")
    return _ESCAPE.sub(lambda escape: escape[2] or chr(int(escape[1], 16)), text)


def escaped_bytes(text: str) -> str:
    """In hexadecimal, as a backslash may be the second byte of a Japanese character."""
    return text.translate(_RESERVED)


def escaped(text: str) -> str:
    """For a file that has set `\\uc0`. anydoc takes any code point, not only one of 16 bits."""
    return "".join([rf"\u{ord(each)} " for each in text])


def _fonts(source: str, default_encoding: str | None) -> dict[int, Font]:
    table, found = _FONT_TABLE.search(source), {}
    for entry in table[1].split(";") if table else ():
        if number := re.search(r"\\f(\d{1,10})", entry):
            charset = re.search(r"\\fcharset([1-9]\d+)", entry)
            encoding = _OTHER_CHARSETS.get(charset[1]) if charset else default_encoding
            found[int(number[1])] = Font(_NOT_A_NAME.sub("", entry).strip(), encoding)
    return found
