"""Makes a cell of an OpenDocument cell, which stores both its value and the text displayed."""

import re
from datetime import datetime, timedelta
from math import isclose
from xml.etree.ElementTree import Element

from roundtable.extraction.layout import Span
from roundtable.extraction.sheets import cells
from roundtable.extraction.sheets.grid import Cell, Doubt, Look
from roundtable.extraction.sheets.number_formats import Displayed, general, is_for_dates, signed
from roundtable.extraction.sheets.ods_styles import AS_STORED, OFFICE, TABLE

_EPOCH = datetime.fromisoformat("1899-12-30")
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
_PER_DAY = (1, 24, 1_440, 86_400)
_NUMBERS = ("float", "percentage", "currency")
_ERROR = re.compile(r"#[A-Z]|Err:")
_ONE_FIGURE = re.compile(r"[^\d.,]*(?P<figure>[\d.,][\d.,\s'’]*+)(?P<unit>\D*)")


def cell_of(element: Element, spans: list[Span], look: Look) -> Cell:
    kind = element.get(f"{OFFICE}value-type")
    text = " ".join("".join(span.text for span in spans).split())
    value = element.get(f"{OFFICE}value")
    look = look._replace(font="")  # The spans already hold the signs that it draws.
    if kind in _NUMBERS and value and not _ERROR.match(text):
        return cells.of_displayed(_number(float(value), text, element, look), look)
    if kind in ("date", "time"):
        return _moment(element, text, look)
    if spans:
        return cells.of_text(spans, look)
    boolean = element.get(f"{OFFICE}boolean-value", "").upper()
    stored = element.get(f"{OFFICE}string-value", boolean)
    formula = element.get(f"{TABLE}formula")
    if formula and not stored and kind != "string":
        # As in "of:=SUM([.B2:.B3])".
        return cells.uncalculated(re.sub(r"\[\.|(?<=:)\.|[][]", "", formula.partition("=")[2]))
    return cells.of_plain_text(stored, look)


def _number(value: float, text: str, element: Element, look: Look) -> Displayed:
    if look.number_format == "General" and text == f"{value:.15g}":
        return Displayed(general(value))
    if text:
        return Displayed(signed(text, value), doubt=_doubt(text, abs(value)))
    # Scripts store no text at all, and a format that hides the value leaves an empty paragraph.
    is_concealed = len(element) > 0 and look.number_format != "General"
    if is_concealed and not value:
        return Displayed("")
    is_percentage = element.get(f"{OFFICE}value-type") == "percentage"
    figure = f"{general(value * 100)}%" if is_percentage else general(value)
    text = f"{figure} {element.get(f'{OFFICE}currency', '')}".strip()
    return Displayed(text, doubt=Doubt.CONCEALED if is_concealed else None)


def _doubt(text: str, size: float) -> Doubt | None:
    """Sets the figure that is displayed against the size of the value."""
    found = _ONE_FIGURE.fullmatch(text)
    if not found:
        return None
    figure, size = re.sub(r"[\s'’]", "", found["figure"]), size * (100 if "%" in text else 1)
    with_point, with_comma = figure.replace(",", ""), figure.replace(".", "").replace(",", ".")
    if _rounds_to(size, with_point):
        return None
    if _rounds_to(size, with_comma) and float(with_comma):
        # "1.234,50" leaves no doubt, but "1.234" and "1,234" do.
        return Doubt.DECIMAL_COMMA if re.fullmatch(r"\d{1,3}[.,]\d{3}", figure) else None
    is_scaled = any(_rounds_to(size / 1000**power, with_point) for power in (1, 2, 3))
    return Doubt.SCALED if is_scaled and not any(map(str.isalpha, found["unit"])) else None


def _rounds_to(size: float, figure: str) -> bool:
    whole, _, decimals = figure.partition(".")
    if not f"{whole}{decimals}".isdigit():
        return False
    return isclose(size, float(figure), abs_tol=0.51 * 0.1 ** len(decimals))


def _moment(element: Element, text: str, look: Look) -> Cell:
    duration = _DURATION.fullmatch(element.get(f"{OFFICE}time-value", ""))
    days = _length(duration) if duration else _days(element.get(f"{OFFICE}date-value", ""))
    # A duration, a weekday or a year has no ISO form.
    if days is None or (text and look.number_format == AS_STORED):
        return cells.of_displayed(Displayed(text, is_date=not duration), look)
    if duration and not is_for_dates(look.number_format):
        look = look._replace(number_format="[hh]:mm:ss")
    return cells.of_date(days, look)


def _days(stored: str) -> float | None:
    """As Excel counts them, with its 29 February 1900. None outside the years 1 to 9999."""
    try:
        days = (datetime.fromisoformat(stored).replace(tzinfo=None) - _EPOCH) / timedelta(days=1)
    except ValueError:
        return None
    return days - 1 if 2 <= days < 61 else days


def _length(duration: re.Match[str]) -> float:
    sign, *parts = duration.groups()
    days = sum(float(part or 0) / per_day for part, per_day in zip(parts, _PER_DAY, strict=True))
    return -days if sign else days
