"""Recovers the HTML that Outlook wraps in RTF, as [MS-OXRTFEX] describes.

An RTF reader would see only a rough copy of such a message, often without its tables.
"""

import re
from itertools import groupby
from typing import NamedTuple

from roundtable.extraction.mail.letter import decode
from roundtable.extraction.results import Extracted

_HEADER_BYTES = 200
_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d+)? ?|\\'(?P<hex>[0-9a-fA-F]{2})|\\(?P<sign>.)"
    rb"|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)
_FONT = re.compile(rb"\\f(\d+)\\[^;{}]{0,80}?fcharset(\d+)")
_CODEPAGES = {128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258}
_CODEPAGES |= {177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250}
_LABELS = {932: "shift_jis", 936: "gbk", 949: "euc-kr", 950: "big5", 65001: "utf-8"}
_NOT_TEXT = (b"fonttbl", b"colortbl", b"stylesheet", b"pntext", b"pict")
_CHARACTERS = {b"par": "\n", b"line": "\n", b"tab": "\t", b"bullet": "•", b"endash": "–"}
_CHARACTERS |= {b"emdash": "—", b"lquote": "‘", b"rquote": "’", b"ldblquote": "“"}
_CHARACTERS |= {b"rdblquote": "”", b"~": "\xa0", b"_": "-"}


class _Group(NamedTuple):
    codepage: int
    is_skipped: bool = False
    is_rtf_only: bool = False
    stand_ins: int = 1
    """How many bytes follow each Unicode character, for readers that know no Unicode."""


def html_in(rtf: bytes) -> Extracted | None:
    if b"\\fromhtml1" not in rtf[:_HEADER_BYTES]:
        return None
    texts, warnings = [], set()
    for label, alike in groupby(_pieces(rtf), lambda piece: piece[0]):
        decoded = decode(b"".join(data for _, data in alike), label)
        texts.append(decoded.text)
        warnings.update(decoded.warnings)
    return Extracted("html", "".join(texts), warnings=sorted(warnings))


def _pieces(rtf: bytes) -> list[tuple[str, bytes]]:
    """The bytes of the HTML, each run with the label of its encoding."""
    declared = re.search(rb"\\ansicpg(\d+)", rtf[:_HEADER_BYTES])
    default = int(declared[1]) if declared else 1252
    fonts = {
        int(font): _CODEPAGES.get(int(charset), default) for font, charset in _FONT.findall(rtf)
    }
    pieces: list[tuple[str, bytes]] = []
    group, outer, to_skip = _Group(default), [], 0
    for token in _TOKEN.finditer(rtf):
        word, number = token["word"] or token["sign"], int(token["number"] or 1)
        is_kept = not (group.is_skipped or group.is_rtf_only)
        if token["brace"] == b"{":
            outer.append(group)
        elif token["brace"]:
            group, to_skip = outer.pop() if outer else group, 0
        elif word == b"*" or word in _NOT_TEXT:
            group = group._replace(is_skipped=True)
        elif word == b"htmltag":
            group = _Group(default, stand_ins=group.stand_ins)
        elif word == b"htmlrtf":
            group = group._replace(is_rtf_only=number != 0)
        elif word == b"f":
            group = group._replace(codepage=fonts.get(number, default))
        elif word == b"uc":
            group = group._replace(stand_ins=number)
        elif word == b"u":
            pieces += [("utf-16le", (number % 2**16).to_bytes(2, "little"))] * is_kept
            to_skip = group.stand_ins
        elif word in _CHARACTERS:
            pieces += [("utf-8", _CHARACTERS[word].encode())] * is_kept
        elif not word or word in (b"\\", b"{", b"}"):
            data = word or token["text"] or bytes.fromhex(token["hex"].decode())
            label = _LABELS.get(group.codepage, f"windows-{group.codepage}")
            pieces += [(label, data[to_skip:])] * (is_kept and len(data) > to_skip)
            to_skip = max(to_skip - len(data), 0)
    return pieces
