"""The one way in which every reader writes tables, meaningful looks and lists of pages."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, zip_longest
from typing import Literal, NamedTuple

MERGED_WITH_LEFT = "(merged with left)"
MERGED_WITH_ABOVE = "(merged with above)"

_LINE_END = re.compile(r"\r\n|[\r\n\v]")
_PLAIN_SCRIPT = re.compile(r"[-−–+]?\d+(?:\.\d+)?|[^\W\d_]")
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th", "er", "re", "ère", "e", "ème", "º", "ª")


class Span(NamedTuple):
    """Text with the looks that change its meaning: 10⁶ is not 106, and struck text is void."""

    text: str
    shift: Literal["", "raised", "lowered"] = ""
    struck: bool = False


def inline(spans: Iterable[Span]) -> str:
    """As in `~~30 days~~ 10^-3`. Neighbours that look the same are joined first."""
    written = []
    for struck, alike in groupby((span for span in spans if span.text), lambda span: span.struck):
        text = _with_shifts(alike)
        written.append(_around(text, f"~~{text.strip()}~~") if struck else text)
    return "".join(written)


def _with_shifts(spans: Iterable[Span]) -> str:
    runs = [
        (shift, "".join(span.text for span in alike))
        for shift, alike in groupby(spans, lambda span: span.shift)
    ]
    written = [""]
    for (shift, text), (_, following) in zip_longest(runs, runs[1:], fillvalue=("", "")):
        core, after_digit = text.strip(), written[-1][-1:].isdigit()
        # "1st", "®" and "CO2" read the same on the line.
        is_harmless = not any(map(str.isalnum, core)) and core not in "-−–+"
        is_harmless |= shift == "raised" and after_digit and core in _ORDINAL_ENDINGS
        is_harmless |= (
            shift == "lowered"
            and written[-1][-1:].isalpha()
            and core.isdigit()
            and (not _touches(text, following, letters=False))
        )
        if shift and not is_harmless:
            is_plain = _PLAIN_SCRIPT.fullmatch(core) and not _touches(text, following, letters=True)
            sign = "^" if shift == "raised" else "_"
            text = _around(text, f"{sign}{core}" if is_plain else f"{sign}({core})")
        written.append(text)
    return "".join(written)


def _touches(text: str, following: str, *, letters: bool) -> bool:
    """Whether what follows could be read as more of `text`."""
    goes_on = re.match(r"[.,]?\d", following) or (letters and following[:1].isalpha())
    return bool(goes_on) and not text[-1].isspace()


def _around(text: str, core: str) -> str:
    """Puts `core` in place of what is between the text's outer spaces."""
    return text.replace(text.strip(), core, 1) if text.strip() else text


def table(rows: Sequence[Sequence[str]]) -> str:
    """In Markdown. The first row is the header, and blank cells keep their place."""
    width = max(map(len, rows))
    header, *body = rows
    return "\n".join(map(row, [[*header, *[""] * (width - len(header))], ["---"] * width, *body]))


def row(cells: Iterable[str]) -> str:
    escaped = (_LINE_END.sub("<br>", cell.strip()).replace("|", r"\|") for cell in cells)
    return f"| {' | '.join(escaped)} |"


def named(noun: str, numbers: Sequence[int]) -> str:
    """As in "page 2" or "pages 2–4, 7"."""
    spans = []
    for _, adjacent in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        first, *rest = (number for _, number in adjacent)
        spans.append(f"{first}–{rest[-1]}" if rest else str(first))
    return f"{noun}{'s' * (len(numbers) != 1)} {', '.join(spans)}"
