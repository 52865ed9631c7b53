"""Finds figures in text, and tells when two spellings are one figure.

A spelling may have several readings (`1.200` is 1.2 in London and 1200 in Berlin). Two figures
match when they share one. Sources are read generously, so that a faithful claim is not rejected.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from decimal import Decimal

from roundtable.provenance.rules_1.number_words import spelt_out
from roundtable.provenance.rules_1.text import nfkc, replaced

Reading = Decimal | str
"""A value, or the spelling of a version number or of a dotted date."""

_SCALES = {
    2: r"hundred|百",
    3: r"k|thousand|tausend|tsd|mille|mil|тыс\w{0,4}|千",
    4: r"万|萬|만",
    5: r"lakhs?|十万",
    6: r"m|(?-i:MM)|mn|mio|million\w{0,4}|mill[oó]n\w{0,4}"
    r"|milh\w{1,4}|milion\w{0,4}|млн|миллион\w{0,4}|百万",
    7: r"crores?|千万",
    8: r"亿|億|억",
    9: r"b|bn|mrd|billions?|milliard\w{0,4}|miliard\w{0,4}|bilh\w{1,4}|млрд|миллиард\w{0,4}",
    12: r"(?-i:T)|tn|trillions?|万亿|兆",
}
_SCALE = re.compile(
    r" ?-?(?:"
    + "|".join(f"(?P<e{power}>{words})" for power, words in reversed(_SCALES.items()))
    + r")(?![a-zà-ÿа-я])",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\d{1,3}(?:[ '’_]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\w.])\.\d+")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,\d{2})*(?:,\d{3})+(?:\.\d+)?")
_GROUPED_WITH_DOTS = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?")
_RANGE = re.compile(r" ?(?:[-–—~]|to|and|or|bis|à|到|至) ?[$€£¥]?(\d[\d.,]{0,20})")
_CURRENCIES = ("USD", "EUR", "GBP", "CHF", "JPY", "CNY", "RMB", "INR", "AUD", "CAD", "BRL")
_PART_OF_A_NAME = re.compile(
    "".join(rf"(?<!\b{prefix})" for prefix in ("v", "rs", *_CURRENCIES)) + "(?<=[a-z])", re.I
)
# "5m" may be metres, "300 K" kelvin and "5千瓦" kilowatts. "$5m", "5k" and "7B" always scale.
_MAY_BE_A_UNIT = re.compile(r" ?m| [KBT]|兆|[千百][米瓦克卡赫帕伏字]")
_AFTER_A_CURRENCY = re.compile(r"(?<=[$€£¥₹])")
_OF_THE_RECORD = re.compile(r"\bT\d+(?:\.\d+)?\b|\b[Rr]ounds? [0-5]\b(?![.,]\d)")
_LIST_NUMBER = re.compile(r"^[ >*#]{0,20}\(?(\d{1,2})[.)](?=[\s*])", re.MULTILINE)
_REWRITES: list[tuple[re.Pattern[str], Callable[[re.Match[str]], str]]] = [
    (re.compile(r"(?<=\d)(?:\{,\}|\\,)(?=\d)"), lambda _: ","),
    (re.compile(r"(?<=\d)\*\*(?= ?[^\W\d])|(?<=\d )\*\*"), lambda _: ""),
    (re.compile(r"\b\d{1,3}(?:\.\d{1,9})?[eE][+-]?\d{1,2}\b"), lambda m: f"{Decimal(m[0]):f}"),
    (
        re.compile(r"(?<![\d.,])(\d{1,4})万(?:(\d)千|(\d{3,4})(?!\d))"),
        lambda m: str(int(m[1]) * 10_000 + (int(m[2]) * 1_000 if m[2] else int(m[3]))),
    ),
]
_MAX_DIGITS = 28


def figures_in(source: str) -> set[Reading]:
    """Every reading of every figure in `source`. A claim that cites it may state any of them."""
    text = _plain(_without_list_numbers(source))
    found: set[Reading] = set(map(Decimal, spelt_out(text)))
    for number in _NUMBER.finditer(text):
        readings = _readings(number)
        found |= readings
        if any(isinstance(reading, str) for reading in readings):
            # 3.11.7 is also 3.11, and 25.12.2026 is also 2026.
            parts = number[0].split(".")
            found.update(*map(_values, [*parts, ".".join(parts[:2])]))
        elif " " in number[0]:
            found.update(*map(_values, number[0].split()))
    return found


def first_missing_figure(claim: str, known: set[Reading]) -> str | None:
    """The first figure that `claim` states in digits and that is not among `known`."""
    text = _plain(_LIST_NUMBER.sub("", claim))
    for number in _NUMBER.finditer(text):
        if _PART_OF_A_NAME.match(text, number.start()) or _readings(number) & known:
            continue
        # "3 200" and "10,20,30" may be figures side by side.
        parts = re.split(r"[ ,]" if not _values(number[0]) else " ", number[0])
        if len(parts) > 1 and all(_values(part) & known for part in parts):
            continue
        scale = _SCALE.match(text, number.end())
        return text[number.start() : (scale or number).end()]
    return None


def _without_list_numbers(source: str) -> str:
    """Removes list numbers, which count up from 1. A line that opens with a lone "42." keeps it."""
    reached = 0

    def without(number: re.Match[str]) -> str:
        nonlocal reached
        if not 1 <= int(number[1]) <= reached + 1:
            return number[0]
        reached = max(reached, int(number[1]))
        return ""

    return _LIST_NUMBER.sub(without, source)


def _plain(text: str) -> str:
    # NFKC would turn m² into m2 and ½ into 1⁄2, which are not figures anyone stated.
    text = "".join(" " if unicodedata.category(each) == "No" else each for each in text)
    text = nfkc(text.replace("，", ", ")).replace("٫", ".")
    for pattern, rewrite in _REWRITES:
        text = replaced(pattern, rewrite, text)
    # Turn IDs, passage IDs and round numbers refer to the run, so they do not count as figures.
    return _OF_THE_RECORD.sub(" § ", text)


def _readings(number: re.Match[str]) -> set[Reading]:
    spelling, text = number[0], number.string
    values = _values(spelling)
    if not values:
        listed = "." not in spelling and "," in spelling
        return set().union(*map(_values, spelling.split(","))) if listed else {spelling}
    money = bool(_AFTER_A_CURRENCY.match(text, number.start()))
    readings = _scaled(values, _powers(text, number.end(), money=money))
    upper = _RANGE.match(text, number.end())
    # In "2–3 million" the scale belongs to both ends. In "500 to 2k" it does not.
    if upper and min(values) <= max(_values(upper[1]), default=0):
        readings |= _scaled(values, _powers(text, upper.end(), money=money))
    return readings


def _values(spelling: str) -> set[Decimal]:
    digits = re.sub(r"[ '’_]", "", spelling)
    if len(digits) > _MAX_DIGITS or not digits.strip(".,"):
        return set()
    if _GROUPED.fullmatch(digits):
        return {Decimal(digits.replace(",", ""))}
    values = set()
    if _GROUPED_WITH_DOTS.fullmatch(digits):
        values.add(Decimal(digits.replace(".", "").replace(",", ".")))
    if digits.count(".") + digits.count(",") <= 1:
        values.add(Decimal(digits.replace(",", ".")))
    return values


def _scaled(values: Collection[Decimal], powers: Iterable[int]) -> set[Reading]:
    return {value.scaleb(power) for power in powers for value in values}


def _powers(text: str, position: int, *, money: bool) -> Iterator[int]:
    scale = _SCALE.match(text, position)
    if scale and scale.lastgroup:
        yield int(scale.lastgroup.removeprefix("e"))
    unit = _MAY_BE_A_UNIT.match(text, position)
    if not scale or (unit and unit.end() >= scale.end() and not money):
        yield 0
