"""The lines that divide a document's text into its parts, and so give passages their locators.

`[Page 3]`, `[Slide 2]`, `[Cell 5]`, `[Sheet 1: Budget]` and `[Attachment 1: offer.pdf]` each begin
a part. Any `[Warning: …]` lines directly below say why that part may have been misread.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

PartKind = Literal["Page", "Slide", "Cell", "Sheet", "Attachment"]

MARKED_FORMATS = ("pdf", "pptx", "xlsx", "xls", "ods", "ipynb", "eml", "msg")
"""In any other format's text, a line like a mark is the author's own."""
MAX_NAME_CHARS = 80
MAX_WARNING_CHARS = 1_000

_KINDS = "|".join(get_args(PartKind))
MARK = re.compile(rf"\[(?P<kind>{_KINDS}) (?P<number>\d+)(?:: (?P<name>.*))?\]")
WARNING = re.compile(r"\[Warning: (.*)\]")
ROW_COLUMN = "Row"
"""Heads the first column of a sheet's table, which holds each row's number."""
LONE_ROW = re.compile(r"\[Row (\d+)\] ")
"""Begins a sheet's row that is in no table, such as a title."""

_ROW = re.compile(rf"{LONE_ROW.pattern}|\| (\d+) \|")
_BY_NUMBER = re.compile(
    r"(?:(attachment \d+)(?: \(.*?\))?(?:, |$))?"
    r"(?:(sheet \d+)(?: \(.*\))?(?:, |$))?"
    r"((?:page|slide|cell|row|line) \d+)?"
)
_LIKE_A_MARK = re.compile(rf"(?:^|(?<=\r))(?=\[(?:(?:{_KINDS}) \d+[]:]|Warning: ))", re.MULTILINE)


def mark(kind: PartKind, number: int, name: str = "") -> str:
    return f"[{kind} {number}: {_short(name)}]" if name.strip() else f"[{kind} {number}]"


def part(
    kind: PartKind, number: int, text: str, *, name: str = "", warnings: Iterable[str] = ()
) -> str:
    lines = [mark(kind, number, name), *(f"[Warning: {' '.join(w.split())}]" for w in warnings)]
    return "\n".join([*lines, without_marks(text)]).rstrip()


def without_marks(text: str) -> str:
    """A backslash keeps an author's line from passing for a mark."""
    return _LIKE_A_MARK.sub(r"\\", text)


def locator(kind: str, number: int | str, name: str | None = None) -> str:
    """As in "page 3" or "sheet 1 (Budget)"."""
    return f"{kind.lower()} {number}" + (f" ({_short(name)})" if name and name.strip() else "")


@dataclass
class Place:
    """Follows the marks of one file, line by line."""

    warning: str = ""
    _part: str = ""

    def enter(self, found: re.Match[str]) -> None:
        """`found` is a match of `MARK`."""
        self._part, self.warning = locator(*found.groups()), ""

    def warn(self, warning: str) -> None:
        self.warning = f"{self.warning} {warning}".strip()[:MAX_WARNING_CHARS]

    def row(self, line: str) -> str:
        """As in "row 7", if the line is a sheet's row."""
        found = _ROW.match(line) if self._part.startswith("sheet") else None
        return f"row {found[1] or found[2]}" if found else ""

    def locator(self, line: str) -> str:
        """Empty before the first mark."""
        return ", ".join(filter(None, (self._part, self.row(line))))


def numbers_of(locator: str) -> str:
    """A locator without the document's own words: "sheet 1, row 7". Of a heading, nothing."""
    found = _BY_NUMBER.fullmatch(locator) or re.match(r"(attachment \d+) \(", locator)
    return ", ".join(filter(None, found.groups())) if found else ""


def _short(name: str) -> str:
    return " ".join(name.split())[:MAX_NAME_CHARS].rstrip()
