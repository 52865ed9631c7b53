"""Writes a number as its Excel format code displays it, but with dates and times in ISO form."""

import re
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from xlfmt import format_value
from xlrd.formatting import std_format_strings

from roundtable.extraction.sheets.grid import Doubt
from roundtable.extraction.sheets.sections import LITERAL, section_for
from roundtable.extraction.sheets.templates import formatted

# Files name these by number alone. xlrd's list lacks the East Asian and Thai ones.
BUILT_IN: dict[int, str] = {
    **std_format_strings,
    **dict.fromkeys([*range(27, 37), *range(50, 59), *range(71, 75), 81], "yyyy-mm-dd"),
    **dict.fromkeys([34, 35, 52, 53, 55, 56, 77], "yyyy-mm-dd h:mm"),
    **{32: "h:mm", 33: "h:mm:ss", 75: "h:mm", 76: "h:mm:ss", 79: "[h]:mm:ss"},
    **{59: "0", 60: "0.00", 61: "#,##0", 62: "#,##0.00", 67: "0%", 68: "0.00%"},
}

_LONGEST_CODE = 255
_DAY = 86_400
_DAYS_TO_1904 = 1_462
_NOT_A_PLACEHOLDER = re.compile(rf"{LITERAL}|general|e[+-]|am/pm|a/p", re.IGNORECASE)
_GENERAL = re.compile(rf"({LITERAL})|general", re.IGNORECASE)
_OPTIONAL_DECIMAL = re.compile(rf"({LITERAL})|\.#")
_SIGNED = re.compile(r"^\D*[-−–(<▲△▼▽↓]|\d\s*-$|\b[CD]r\b", re.IGNORECASE)


class Displayed(NamedTuple):
    text: str
    is_date: bool = False
    doubt: Doubt | None = None


@lru_cache(maxsize=10_000)
def display(value: float, code: str, *, date1904: bool = False) -> Displayed:
    if code.lower() in ("general", "@", "") or len(code) > _LONGEST_CODE:
        return Displayed(general(value))
    section, has_own_sign = section_for(value, code)
    try:
        if iso := _iso_code(section):
            return _moment(value, iso, date1904)
        return _number(value, section, has_own_sign)
    except (ArithmeticError, ValueError):
        # Such as a date past the year 9999, for which Excel displays only "####".
        return Displayed(general(value))


def is_for_dates(code: str) -> bool:
    return bool(_iso_code(code))


def general(value: float) -> str:
    """Excel's ten digits or so, but never at the cost of a large amount's units and cents."""
    digits = min(max(10, len(f"{abs(value):.0f}") + 2), 15)
    return f"{value + 0.0:.{digits}G}"


def signed(text: str, value: float) -> str:
    """Adds the minus sign that a format leaves to the colour red."""
    lacks_sign = value < 0 and re.search("[1-9]", text) and not _SIGNED.search(text)
    return f"-{text}" if lacks_sign else text


def _number(value: float, code: str, has_own_sign: bool) -> Displayed:
    mended, has_padded_decimal = _mended(code)
    if "general" in code.lower():
        mended = _GENERAL.sub(lambda found: found[1] or f'"{general(abs(value))}"', mended)
    # Excel rounds to 15 digits first, so a sum that falls just short of 2.675 displays as 2.68.
    text = formatted(Decimal(f"{abs(value):.15g}"), mended).replace("\0", "/") if mended else ""
    if has_padded_decimal:
        text = re.sub(r"\.0(?!\d)", "", text)
    # "#,###" displays nothing for what rounds to zero.
    if not text and (abs(value) >= 0.5 or (value and "#" not in code)):
        return Displayed(general(value), doubt=Doubt.CONCEALED)
    if has_own_sign:
        text = signed(text, value)
    elif value < 0 and re.search("[1-9]", text):
        text = f"-{text}"
    return Displayed(text, doubt=Doubt.SCALED if _is_scaled(code) else None)


@cache
def _mended(code: str) -> tuple[str, bool]:
    """Steers clear of xlfmt's faults, and says whether that forced a first decimal."""
    # It takes a bare locale, such as [$-409], for a dollar sign.
    code = re.sub(r"\[\$-[^\]]*\]", "", code)
    # It takes the slash in a tax number for a fraction's, so a NUL stands in for that.
    code = re.sub(r'\\/|"/"', '"\0"', code)
    # It drops the whole part under "?/8".
    code = re.sub(r"^(?=[?#0]+/[1-9])", "# ", code)
    # It drops the percent sign or unit after "0.#" when the number is whole.
    padded = _OPTIONAL_DECIMAL.sub(lambda found: found[1] or ".0", code)
    return padded, padded != code


@cache
def _is_scaled(code: str) -> bool:
    """Whether a trailing comma divides by a thousand, and no "k" or "M" after it says so."""
    return bool(re.search(r"[0#?],+(\.0+)?\W*$", re.sub(r"\[[^\]]*\]|[_*].", "", code)))


@cache
def _iso_code(code: str) -> str:
    """The code for as much of a date or time as `code` displays, or "" if it is for numbers."""
    parts = _NOT_A_PLACEHOLDER.sub("", code).lower()
    if not re.search("[ymdhs]", parts) or "#" in parts:
        return ""
    has_time = bool(re.search("[hs]", parts))
    has_year, has_day = bool(re.search("[ye]", parts)), bool(re.search("(?<!d)dd?(?!d)", parts))
    has_month = "m" in re.sub(r"h\W*mm?|mm?\W*s", "", parts)
    if "[" in parts or (has_day and has_time and not has_month):
        return code  # A duration, such as 36:30.
    fraction = re.search(r"s(\.0+)", parts)
    seconds = f":ss{fraction[1] if fraction else ''}" if "s" in parts else ""
    time = f"hh:mm{seconds}" if has_time else ""
    if has_month and (has_day or has_time):
        return f"yyyy-mm-dd {time}".strip()
    if has_month and has_year:
        return "yyyy-mm"
    # A weekday, a month or a year by itself has no ISO form.
    return code if has_year or "d" in parts or has_month else time


def _moment(days: float, code: str, date1904: bool) -> Displayed:
    parts = _NOT_A_PLACEHOLDER.sub("", code).lower()
    is_date = "[" not in parts and ("y" in parts or "h" not in parts)
    seconds = round((days if is_date else abs(days)) * _DAY, 3)
    if "s" not in parts:
        # Excel cuts off the seconds that it does not display, where xlfmt would round them.
        seconds = round(seconds) // 60 * 60
    serial = seconds / _DAY
    if serial < 0 and not date1904:
        # Google and LibreOffice count back before 1900, which xlfmt does only from 1904.
        serial, date1904 = serial - _DAYS_TO_1904, True
    text = format_value(serial, code, date1904=date1904 and is_date).strip()
    if is_date:
        return Displayed(text, is_date=True)
    return Displayed(signed(text, days))
