"""Finds dates, and gives each in all the ways that it can be read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from roundtable.provenance.rules_1.text import matches
from roundtable.provenance.rules_2.lexicon import LETTER, Lexicon, forms


class Date(NamedTuple):
    year: int | None
    month: int
    day: int | None


@dataclass(frozen=True)
class WrittenDate:
    start: int
    end: int
    readings: frozenset[Date]
    """`1/2/2029` is in February in London, and in January in New York."""
    form: Literal["full", "named", "short"]
    """A named day may be a figure beside a month ("in May 30 firms left"), and a short form may be
    a version, a range or a fraction ("3.11.12", "2011-12", "1/2")."""


_MONTH_NAMES = """
january jan januar jänner janvier janv enero ene gennaio gen janeiro januari январ* янв يناير
كانون_الثاني جنوری जनवरी,
february feb februar février févr febrero febbraio fevereiro fev februari феврал* фев/р فبراير شباط
فروری फरवरी,
march mar märz mär mars marzo março maart mrt мар март/а/е مارس آذار مارچ मार्च,
april apr avril avr abril abr aprile апрел* апр أبريل نيسان اپریل अप्रैल,
may mai mayo maggio mag maio mei май мая мае مايو أيار مئی मई,
june jun juni juin junio giugno giu junho июн* يونيو حزيران جون जून,
july jul juli juillet juil julio luglio lug julho июл* يوليو تموز جولائی जुलाई,
august aug août agosto ago augustus август* авг أغسطس آب اگست अगस्त,
september sep sept septembre septiembre setiembre settembre set setembro сентябр* сен сент سبتمبر
أيلول ستمبر सितंबर सितम्बर,
october oct oktober okt octobre octubre ottobre ott outubro out октябр* окт أكتوبر تشرين_الأول
अक्टूबर अक्तूबर,
november nov novembre noviembre novembro ноябр* ноя/б نوفمبر تشرين_الثاني نومبر नवंबर नवम्बर,
december dec dezember dez décembre diciembre dic dicembre dezembro декабр* дек ديسمبر كانون_الأول
دسمبر दिसंबर दिसम्बर
"""
_MONTHS = Lexicon(enumerate(_MONTH_NAMES.split(","), 1))
_ALSO_WORDS = frozenset(forms("may march mar gen mag ago set out dez"))
_WORD = re.compile(rf"(?<!{LETTER}){LETTER}{{2,20}}")

_YEAR = r"(?P<year>[12]\d{3})(?!\d|[.,]\d)"
_ENDING = r"(?:st|nd|rd|th|er|e|\.?o|°|-?го|-е|\.)?"
_UNTIL = r"(?: ?[-–—~&] ?| (?:to|and|or|through|bis|und|au|et|al?|y|e|tot|en|по|и) )"
_DAYS = rf"(?:(?P<first>\d\d?){_ENDING}{_UNTIL})?(?P<day>\d\d?)"
_DAYS_BEFORE = re.compile(rf"(?<![\w.,:$€£]){_DAYS}{_ENDING}(?: (?:of|de|di|من))?[ -]?\Z")
_DAYS_AFTER = re.compile(rf"\.? (?:the )?{_DAYS}(?:st|nd|rd|th)?(?!\d|[.,:]\d{{1,3}}(?!\d))")
_YEAR_AFTER = re.compile(rf"\.?[,،]?(?: (?:of|del?|عام|سنه))?[ -]?{_YEAR}")
_IN_CHARACTERS = re.compile(
    r"(?<!\d)(?:(?P<year>\d{4}) ?[年년] ?)?(?P<month>\d\d?) ?[月월]"
    r"(?: ?(?:(?P<first>\d\d?)[日号일]? ?[-–~至到] ?)?(?P<day>\d\d?) ?[日号號일])?"
)
_IN_DIGITS = re.compile(
    r"(?<![\d./])(\d{1,4})(\. ?|[-/])(\d{1,4})(?:\2(\d{1,4})|\.)?(?![\d/]|\.\d)"
)


def dates_in(text: str, cased: str | None = None) -> Iterator[WrittenDate]:
    """The dates of a plain text in lower case. A month's name alone is one too."""
    yield from _named(text, cased or text)
    for found in matches(_IN_CHARACTERS, text):
        year, month = int(found["year"]) if found["year"] else None, int(found["month"])
        yield from _with_days(found.span(), year, month, found, "full" if found["day"] else "short")
    for found in matches(_IN_DIGITS, text):
        if readings := frozenset(filter(_exists, _orders(found))):
            full = found[4] and 4 in (len(found[1]), len(found[4]))
            yield WrittenDate(*found.span(), readings, "full" if full else "short")


def _named(text: str, cased: str) -> Iterator[WrittenDate]:
    for word in matches(_WORD, text):
        if not (found := _MONTHS.may_begin(word[0]) and _MONTHS.at(text, word.start())):
            continue
        month, end = found
        before = _DAYS_BEFORE.search(text, max(0, word.start() - 24), word.start())
        after = _DAYS_AFTER.match(text, end)
        # In "on day 3 March 14 was chosen", either figure may be the day.
        for days in (after, before) if after and before else (after or before,):
            start = days.start() if days and days is before else word.start()
            stop = days.end() if days and days is after else end
            if year := _YEAR_AFTER.match(text, stop):
                yield from _with_days((start, year.end()), int(year["year"]), month, days, "full")
            elif cased[word.start() : end] not in _ALSO_WORDS:
                yield from _with_days((start, stop), None, month, days, "named")


def _with_days(
    span: tuple[int, int],
    year: int | None,
    month: int,
    days: re.Match[str] | None,
    form: Literal["full", "named", "short"],
) -> Iterator[WrittenDate]:
    """Both ends of "14–16 March" are dates."""
    written = [int(day) for day in days.group("first", "day") if day] if days else []
    dates = [Date(year, month, day) for day in written if _exists(Date(year, month, day))]
    for date in dates or filter(_exists, [Date(year, month, None)]):
        yield WrittenDate(*span, frozenset({date}), form)


def _orders(found: re.Match[str]) -> Iterator[Date]:
    first, mark, second, third = found.groups()
    one, two = int(first), int(second)
    if third and len(first) == 4:
        yield Date(one, two, int(third))
    elif third and len(third) in (2, 4):
        short = int(third) + (2000 if int(third) < 70 else 1900)
        year = int(third) if len(third) == 4 else short
        yield Date(year, two, one)
        # Nobody who writes dots puts the month first, unless the day leaves no doubt.
        if mark[0] != "." or two > 12:
            yield Date(year, one, two)
    elif third or mark == ". ":
        return
    elif len(first) == 4:
        yield Date(one, two, None)
    elif len(second) == 4:
        yield Date(two, one, None)
    elif mark == "/":
        yield from (Date(None, one, two), Date(None, two, one))
    elif mark == "." and found[0].endswith("."):
        yield Date(None, two, one)


def _exists(date: Date) -> bool:
    year_fits = date.year is None or 1000 <= date.year < 3000
    return year_fits and 1 <= date.month <= 12 and (date.day is None or 1 <= date.day <= 31)
