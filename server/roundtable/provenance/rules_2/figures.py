"""Finds the figures of a claim, and tells whether a text holds them with the same meaning.

A figure is found where a value that it may have stands with a kind that does not conflict. Texts
are read generously, because rejecting a faithful claim is the worse error.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from roundtable.provenance.rules_2.dates import Date, WrittenDate, dates_in
from roundtable.provenance.rules_2.numerals import (
    Numeral,
    Value,
    numerals_in,
    values_of,
    word_after,
)
from roundtable.provenance.rules_2.plain_text import PlainText
from roundtable.provenance.rules_2.units import BARE, COUNT, DAY, MONTH, Kinds, compatible, is_unit

_PART_OF_A_NAME = re.compile(r"(?<=[a-z])(?<!\bv)|(?<=\d:)00(?!\d)")
# In a line of CSV, "120,450" may be two values.
_AFTER_A_CELL = re.compile(r"(?<=[^\s\d],)|(?<=,[$€£])|(?<=\d-\d\d-)")
_NEXT_CELL = re.compile(r'%?,[\w",$]')
_HEADER = re.compile(r"[^\n,]{1,200},[^\W\d]")
_AN_ORDINAL = "-th"
_PART_OF_A_DATE = COUNT | DAY | MONTH


@dataclass(frozen=True)
class Figure:
    spelling: str
    """As the claim wrote it, with its sign and its unit."""
    values: frozenset[Value] = frozenset()
    kinds: Kinds = BARE
    next_to: frozenset[str] = frozenset()
    """The word after it, which tells "eine Filiale" as a number from any other "eine"."""
    dates: frozenset[Date] = frozenset()
    parts: tuple["Figure", ...] = ()
    """What it may be instead: "3 200" may be two figures side by side."""


def stated_in(claim: str) -> list[Figure]:
    """The figures that `claim` states in digits, in order.

    A date is followed by its year, since one text may give the day and another the year.
    """
    text = PlainText(claim, is_claim=True)
    numerals = numerals_in(text, with_words=False)
    placed: list[tuple[int, Figure]] = []
    in_dates: set[int] = set()
    for date, inside in _with_numerals(dates_in(text.lower, text.cased), numerals):
        spelling = text.as_written(date.start, date.end)
        parts = tuple(_figure(text, each) for each in inside) if date.form == "short" else ()
        placed.append((date.start, Figure(spelling, dates=date.readings, parts=parts)))
        in_dates.update(each.start for each in inside)
        if date.form == "full" and (year := next(iter(date.readings)).year):
            placed.append((date.end - 1, Figure(spelling, frozenset({Decimal(year)}))))
    placed += [
        (each.start, _figure(text, each))
        for each in numerals
        if each.start not in in_dates and not _is_part_of_a_name(text, each)
    ]
    return [figure for _, figure in sorted(placed, key=lambda each: each[0])]


class Figures:
    """Every figure of a text, in digits or in words."""

    def __init__(self, text: str) -> None:
        self._kinds: defaultdict[Value, set[Kinds]] = defaultdict(set)
        self._doubtful: set[tuple[Value, str]] = set()
        """Words such as "ein" and "due", each with a kind or a word that must stand beside it."""
        self._years: defaultdict[tuple[int, int | None], set[int | None]] = defaultdict(set)
        """For a month and a day, or for a month alone, the years that it is given with."""
        self._ordinals: set[Value] = set()

        plain = PlainText(text, is_claim=False)
        self._has_a_header = bool(_HEADER.match(plain.lower))
        numerals = numerals_in(plain, with_words=True)
        dates = list(dates_in(plain.lower, plain.cased))
        for date, inside in _with_numerals(dates, numerals):
            for each in inside if date.form != "short" else ():
                each.kinds = BARE if len(each.digits) == 4 else _PART_OF_A_DATE
        for date in (*dates, *_spelt_dates(plain, numerals)):
            for year, month, day in date.readings:
                self._years[month, day].add(year)
                self._years[month, None].add(year)
                if year:
                    self._kinds[Decimal(year)].add(BARE)
        self._has_days = any(day for _, day in self._years)
        for numeral in numerals:
            self._add(plain, numeral)

    def __contains__(self, figure: Figure) -> bool:
        return (
            any(self._has_value(value, figure) for value in figure.values)
            or any(self._has_date(date, figure) for date in figure.dates)
            or (bool(figure.parts) and all(part in self for part in figure.parts))
        )

    def _add(self, text: PlainText, numeral: Numeral) -> None:
        if _is_doubtful(text, numeral):
            # "A team" says nothing of how many engineers there are.
            english = text.lower[numeral.start : numeral.end] in ("a", "an")
            signs = _next_to(text, numeral) | (numeral.kinds - COUNT if english else numeral.kinds)
            self._doubtful.update((value, sign) for value in numeral.values for sign in signs)
            return
        kinds = BARE if _is_part_of_a_name(text, numeral) else numeral.kinds
        for value in numeral.values:
            self._kinds[value].add(kinds)
        if numeral.is_ordinal and not kinds:
            self._ordinals |= numeral.values
        for part in _held_within(text.lower, numeral, under_a_header=self._has_a_header):
            for value in values_of(part):
                self._kinds[value].add(kinds if kinds == _PART_OF_A_DATE else BARE)

    def _has_value(self, value: Value, figure: Figure) -> bool:
        return any(compatible(figure.kinds, kinds) for kinds in self._kinds.get(value, ())) or any(
            (value, sign) in self._doubtful for sign in figure.kinds | figure.next_to
        )

    def _has_date(self, date: Date, figure: Figure) -> bool:
        if years := self._years.get((date.month, date.day)):
            return date.year is None or not years.isdisjoint({date.year, None})
        if date.day is None or figure.parts:
            return False
        # The day may stand apart from its month, or beside a month's name that we do not know.
        day = Decimal(date.day)
        if (date.month, None) in self._years and day in self._ordinals:
            return True
        named = any(each.isalpha() for each in figure.spelling)
        fits = (date.month, None) in self._years or (named and not self._years)
        return fits and not self._has_days and BARE in self._kinds.get(day, ())


def _figure(text: PlainText, numeral: Numeral) -> Figure:
    start = numeral.start if numeral.signed_from is None else numeral.signed_from
    spelling = text.as_written(start, numeral.unit_to or numeral.end)
    parts = tuple(
        Figure(part, frozenset(values_of(part))) for part in _side_by_side(numeral.digits)
    )
    values = frozenset(numeral.values)
    return Figure(spelling, values, numeral.kinds, _next_to(text, numeral), parts=parts)


def _is_doubtful(text: PlainText, numeral: Numeral) -> bool:
    """Whether a word that is not always a number shows too little sign of being one here."""
    if numeral.doubt == "other meaning":
        return not numeral.kinds and bool(word_after(text, numeral))
    if numeral.doubt == "common word":
        return not is_unit(numeral.kinds)
    return numeral.doubt == "article"


def _next_to(text: PlainText, numeral: Numeral) -> frozenset[str]:
    signs = (f" {word_after(text, numeral)}".rstrip(), _AN_ORDINAL if numeral.is_ordinal else "")
    return frozenset(filter(None, signs))


def _side_by_side(digits: str) -> list[str]:
    """The figures that "3 200" and "10,20,30" may be."""
    if " " in digits:
        return digits.split()
    return digits.split(",") if "," in digits and not values_of(digits) else []


def _held_within(text: str, numeral: Numeral, *, under_a_header: bool) -> list[str]:
    """The shorter figures that a text also gives by writing this one."""
    digits = numeral.digits
    if "," in digits and (
        _NEXT_CELL.match(text, numeral.start + len(digits))
        or _AFTER_A_CELL.match(text, numeral.start)
        or (under_a_header and text[numeral.start - 1] == "\n")
    ):
        return digits.split(",")
    if digits.count(".") > 1 and "," not in digits and not values_of(digits):
        # 3.11.7 is also 3.11, and 25.12.2026 is also 2026.
        return [*digits.split("."), ".".join(digits.split(".")[:2])]
    return _side_by_side(digits)


def _is_part_of_a_name(text: PlainText, numeral: Numeral) -> bool:
    """As in "IPv6", "Q4" and the zeros of "12:00", but not in "v3" or "CHF50"."""
    return (
        numeral.signed_from is None
        and bool(numeral.digits)
        and bool(_PART_OF_A_NAME.match(text.lower, numeral.start))
    )


def _with_numerals(
    dates: Iterable[WrittenDate], numerals: Sequence[Numeral]
) -> Iterator[tuple[WrittenDate, Sequence[Numeral]]]:
    """The dates that have a day or a month in digits, each with the numbers that it is made of."""
    starts = [each.start for each in numerals]
    for date in dates:
        inside = numerals[bisect_left(starts, date.start) : bisect_left(starts, date.end)]
        has_day = any(each.day for each in date.readings)
        if not inside or inside[-1].end > date.end + 1:
            continue
        # In "in May 30 firms left", the figure goes with the next word.
        leans_on = date.form == "named" and inside[-1].end >= date.end and inside[-1].kinds
        if date.form == "short" or (has_day and not leans_on):
            yield date, inside


def _spelt_dates(text: PlainText, numerals: Sequence[Numeral]) -> Iterator[WrittenDate]:
    """Reads "the first of May" and 二〇二九年一月一日, by putting digits in place of the words."""
    pieces, reached = [], 0
    for each in numerals:
        word = text.lower[each.start : each.end]
        if not each.digits and word not in ("a", "an", "sept", "dez"):
            pieces += [text.lower[reached : each.start], str(min(each.values, key=str))]
            reached = each.end
    if pieces:
        yield from dates_in("".join(pieces) + text.lower[reached:])
