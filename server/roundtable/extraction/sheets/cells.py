"""Makes a cell of a stored value and its look, in the same way for every format."""

import re
from collections.abc import Sequence

from roundtable.extraction.docx.symbols import UNKNOWN, as_shown
from roundtable.extraction.layout import Span, inline
from roundtable.extraction.sheets.grid import Cell, Doubt, Kind, Look
from roundtable.extraction.sheets.number_formats import Displayed, display, is_for_dates

_LONGEST_FORMULA = 80
_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹]|USD|EUR|GBP|CHF|kr\.?)"
# Exports often store figures and dates as text.
_SPELLINGS = re.compile(
    r"(?P<YEAR>(?:19|20)\d\d)"
    r"|(?P<DATE>\d{4}-\d\d(?:-\d\d(?:[ T][\d:.]+Z?)?)?|\d\d?[./-]\d\d?[./-]\d\d(?:\d\d)?)"
    rf"|(?P<FIGURE>[-−+(]?{_CURRENCY}? ?[-−(]?\.?\d[\d.,'’:\s]*(?:%|[kKmM]|{_CURRENCY})?\)?)"
    r"|(?P<PLACEHOLDER>[-–—?]+|#[A-Z/0]+[!?]|TRUE|FALSE|(?i:#?n/a|n\.a\.|tb[acd]|null|nan))"
)


def of_text(spans: Sequence[Span], look: Look) -> Cell:
    """Each span has its full look: in a cell of several fonts, the cell's own does not count."""
    plain = "".join(span.text for span in spans).strip()
    spelling = _SPELLINGS.fullmatch(plain)
    kind = Kind[spelling.lastgroup] if spelling and spelling.lastgroup else Kind.TEXT
    has_looks = any(span.shift or span.struck for span in spans)
    doubt = Doubt.SIGNS if UNKNOWN in plain else None
    return Cell(inline(spans).strip() if has_looks else plain, kind, look.bold, doubt)


def of_plain_text(text: str, look: Look) -> Cell:
    return of_text([span_of(text, look)], look)


def of_number(value: float, look: Look, *, date1904: bool = False) -> Cell:
    return of_displayed(display(value, look.number_format, date1904=date1904), look)


def of_date(days: float, look: Look) -> Cell:
    """For a value that is stored as a date, and so is one whatever its number format."""
    if not is_for_dates(look.number_format):
        code = "hh:mm:ss" if 0 <= days < 1 else "yyyy-mm-dd" + " hh:mm:ss" * bool(days % 1)
        look = look._replace(number_format=code)
    return of_number(days, look)


def of_displayed(displayed: Displayed, look: Look) -> Cell:
    text, kind = as_shown(displayed.text, look.font), Kind.FIGURE
    if displayed.is_date:
        kind = Kind.DATE
    elif len(text) == 4 and text.isdigit() and text.startswith(("19", "20")):
        kind = Kind.YEAR
    if look.shift or look.struck:
        text = inline([Span(text, look.shift, look.struck)])
    return Cell(text, kind, look.bold, Doubt.SIGNS if UNKNOWN in text else displayed.doubt)


def uncalculated(formula: str = "") -> Cell:
    shown = f": ={formula}" if 0 < len(formula) <= _LONGEST_FORMULA else ""
    return Cell(f"[no stored value{shown}]", Kind.FIGURE, doubt=Doubt.UNCALCULATED)


def span_of(text: str, look: Look) -> Span:
    return Span(as_shown(text, look.font), look.shift, look.struck)
