"""Finds each number of a text, with all the values and kinds that it may have.

A spelling may have several values: `1.200` is 1.2 in London and 1200 in Berlin.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from heapq import merge
from itertools import islice, pairwise

from roundtable.provenance.rules_1.text import matches
from roundtable.provenance.rules_2 import units
from roundtable.provenance.rules_2.lexicon import LETTER, UNSPACED, Lexicon
from roundtable.provenance.rules_2.number_lists import SCALES, SHORT_SCALES
from roundtable.provenance.rules_2.number_words import Doubt, Spelt, combined, spelt_out
from roundtable.provenance.rules_2.plain_text import PlainText, folded
from roundtable.provenance.rules_2.units import BARE, COUNT, YEAR, Kinds, is_in, is_unit

MAX_DIGITS = 28
"""A longer number is compared by its spelling."""
MAX_NUMERALS = 5_000
"""Only so many numbers in digits are read of one text, and as many in words."""

Value = Decimal | str
"""A number, or the spelling of a version."""


@dataclass
class Numeral:
    start: int
    end: int
    """From its first digit or word to the end of its scale."""
    digits: str
    """Empty if it is spelt out."""
    values: set[Value]
    scale: int = 1
    is_ordinal: bool = False
    doubt: Doubt | None = None
    kinds: Kinds = BARE
    signed_from: int | None = None
    """Where the sign before it begins."""
    unit_to: int | None = None
    """Where the unit after it ends."""


_NUMBER = re.compile(
    r"(?<![\w.])\d{1,3}(?:\.\d{1,9})?e[+-]?\d{1,2}(?!\w)"
    r"|\d{1,3}(?:[ '_]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\w.])\.\d+"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,\d{2})*(?:,\d{3})+(?:\.\d+)?")
_GROUPED_WITH_DOTS = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?")
_CALENDAR_YEAR = re.compile(r"1[5-9]\d\d|2[01]\d\d")
_SHORT_YEAR = re.compile(r"\d\d")
_OF_A_YEAR = (BARE, COUNT, YEAR)
_ORDINAL = re.compile(
    rf"(?:st|nd|rd|th|er|re|eme|de|ste|e|\.?[oa]|-(?:й|я|е|го|м|му|ом|ый|ой))(?!{LETTER})"
    r"|\.(?= (?:jahr|monat|woche|tag)\b)"
)

_SCALES = Lexicon([*SCALES.items(), *SHORT_SCALES.items()])
_BEFORE_A_SCALE = re.compile(r"[多余]? ?-?")
_ABBREVIATED = re.compile(r"(?<=mio|mrd|tsd|mln|mld|тыс|млн|лрд)\.")
_NO_SCALE = re.compile(r"t|mm|Mm|[Cc]ents?|cento|십|十")
# "5m" may be metres, "300 K" kelvin and "5千瓦" kilowatts. "$5m", "5k" and "7B" always scale.
_MAY_BE_A_UNIT = re.compile(r" ?(?:m|mi|bi)| [KBT]| ?(?:MD|[Cc][Rr]|mills?|lacs?)|兆|조")
_OF_A_UNIT = re.compile("(?<=[千百])[米瓦克卡赫帕伏字]")
_MIXED = re.compile(
    r"(?:\d{1,4}[十百千万萬亿億兆십백천만억조]{1,2}(?:(?<=[가-힣]) (?=\d{1,4}[백천만억원]))?){1,6}"
    r"(?:\d{1,4}(?![\d.,]\d))?"
)
_MIXED_PIECE = re.compile(r"\d+|\S")
_WORD_AFTER = re.compile(rf"[ -]?({LETTER}{{1,5}}|{UNSPACED})")

_TO = re.compile(
    folded(
        r" ?(?:[-–—~到至]|から|乃至|에서|부터|내지) ?"
        r"| (?:to|through|bis|a|al|au|hasta|até|tot|до|إلى|حتى|سے|تا|से) "
    )
)
_AND = re.compile(
    folded(r" ?[或和、] ?| (?:and|or|und|oder|et|ou|y|o|e|en|of|и|или|أو|یا|या) | و ?")
)


def numerals_in(text: PlainText, *, with_words: bool) -> list[Numeral]:
    in_digits = list(islice(_in_digits(text), MAX_NUMERALS))
    in_words = islice(_in_words(text.lower, in_digits), MAX_NUMERALS) if with_words else ()
    numerals = list(merge(in_digits, in_words, key=lambda each: each.start))
    numerals = _without_prepositions(text.lower, numerals)
    for numeral in numerals:
        _read_kinds(text, numeral)
    for low, high in pairwise(numerals):
        _part_shared_sign(text.lower, low, high)
    # Backwards, so that the unit of "two, three or four weeks" is handed on.
    for high, low in pairwise(reversed(numerals)):
        _cover_range(text.lower, low, high)
    return numerals


def values_of(digits: str) -> set[Decimal]:
    digits = re.sub(r"[ '_]", "", digits)
    if len(digits) > MAX_DIGITS or not digits.strip(".,"):
        return set()
    if _GROUPED.fullmatch(digits):
        return {Decimal(digits.replace(",", ""))}
    values = set()
    if _GROUPED_WITH_DOTS.fullmatch(digits):
        values.add(Decimal(digits.replace(".", "").replace(",", ".")))
    if digits.count(".") + digits.count(",") <= 1:
        values.add(Decimal(digits.replace(",", ".")))
    return values


def word_after(text: PlainText, numeral: Numeral) -> str:
    """The start of the next word, which is the same in most of its inflections."""
    word = _WORD_AFTER.match(text.lower, numeral.end)
    return word[1] if word else ""


def _in_digits(text: PlainText) -> Iterator[Numeral]:
    reached = 0
    for number in matches(_NUMBER, text.lower):
        if number.start() >= reached:
            numeral = _mixed(text.lower, number) or _scaled(text, number)
            reached = numeral.end
            yield numeral


def _mixed(text: str, number: re.Match[str]) -> Numeral | None:
    """Reads 1万2000 and 3억 5천만."""
    mixed = _MIXED.match(text, number.start())
    pieces = _MIXED_PIECE.findall(mixed[0]) if mixed else []
    if not mixed or sum(piece.isdigit() for piece in pieces) < 2:
        return None
    scales = [_SCALES.at(piece, 0) for piece in pieces]
    numbers = combined(
        Spelt(Decimal(scale[0] if scale else piece), at, at + 1, is_scale=bool(scale))
        for at, (piece, scale) in enumerate(zip(pieces, scales, strict=True))
    )
    if len(numbers) > 1:
        return None
    values: set[Value] = {numbers[0].value}
    if len(pieces[-1]) == 1 and not scales[-1] and (last_scale := scales[-2]):
        # In speech, 1万5 is 15,000.
        values.add(numbers[0].value + int(pieces[-1]) * (last_scale[0] // 10 - 1))
    return Numeral(*mixed.span(), number[0], values)


def _scaled(text: PlainText, number: re.Match[str]) -> Numeral:
    (start, end), values = number.span(), values_of(number[0])
    if not values:
        return Numeral(start, end, number[0], {number[0]})
    if ordinal := _ORDINAL.match(text.lower, end):
        return Numeral(start, ordinal.end(), number[0], {*values}, is_ordinal=True)
    scale = last = 1
    # Scales multiply in "2 mil millones" and "3千万".
    while (found := _scale_at(text, end)) and found[0] > last:
        (last, end), scale = found, scale * found[0]
    scales = {scale}
    if scale > 1:
        if text.lower[number.end() : end].strip() == "mil":
            scales.add(10**6)
        unclear = _MAY_BE_A_UNIT.fullmatch(text.cased, number.end(), end)
        money = is_in("money", units.sign_before(text.lower, start)[0])
        if (unclear and not money) or _OF_A_UNIT.match(text.lower, end):
            scales.add(1)
    return Numeral(start, end, number[0], {v * each for v in values for each in scales}, scale)


def _scale_at(text: PlainText, end: int) -> tuple[int, int] | None:
    gap = _BEFORE_A_SCALE.match(text.lower, end)
    start = gap.end() if gap else end
    found = _SCALES.at(text.lower, start)
    if not found or _NO_SCALE.fullmatch(text.cased, start, found[1]):
        return None
    # 百分点 begins like a hundred, and so does a Korean word after a space.
    if units.unit_at(text.lower, start)[1] > found[1] or (
        start > end and re.match("[가-힣]{2}(?<!원)", text.lower[start : start + 2])
    ):
        return None
    dot = _ABBREVIATED.match(text.lower, found[1])
    return found[0], dot.end() if dot else found[1]


def _in_words(text: str, in_digits: list[Numeral]) -> Iterator[Numeral]:
    # In "3 million" the digits are the figure, and the word alone is not one.
    pieces, reached = [], 0
    for each in in_digits:
        pieces += [text[reached : each.start], "§" * (each.end - each.start)]
        reached = each.end
    for word in spelt_out("".join(pieces) + text[reached:]):
        yield Numeral(
            word.start, word.end, "", {word.value}, word.scale, word.is_ordinal, word.doubt
        )


def _without_prepositions(text: str, numerals: list[Numeral]) -> list[Numeral]:
    """Before a number, "a" is an article or the "to" of "dos a tres", and never 1."""
    starts = {each.start for each in numerals}
    return [m for m in numerals if text[m.start : m.end] != "a" or m.end + 1 not in starts]


def _read_kinds(text: PlainText, numeral: Numeral) -> None:
    sign, start = units.sign_before(text.lower, numeral.start)
    after, end = units.kinds_after(text.cased, text.lower, numeral.end, scaled=numeral.scale > 1)
    if after == YEAR and _CALENDAR_YEAR.fullmatch(numeral.digits):
        after = BARE
    if is_unit(after):
        numeral.unit_to = end
    if sign:
        numeral.signed_from = start
        # A currency's name may follow its sign, and then says more: "$40 CAD".
        numeral.kinds = sign & after or sign | (after if is_in("percent", after) else BARE)
        if not sign & after:
            numeral.unit_to = None
    elif is_unit(after) or len(numeral.digits) > 2 or numeral.scale > 1 or numeral.doubt:
        numeral.kinds = after
    else:
        numeral.kinds = after | units.period_before(text.lower, numeral.start)


def _part_shared_sign(text: str, left: Numeral, right: Numeral) -> None:
    """A sign between two figures belongs to the one that it touches. In doubt both are bare."""
    if left.unit_to is None or right.signed_from is None or left.unit_to <= right.signed_from:
        return
    touches_left, touches_right = text[left.end] != " ", text[right.start - 1] != " "
    if touches_right or not touches_left:
        left.kinds, left.unit_to = BARE, None
    if touches_left or not touches_right:
        right.kinds, right.signed_from = BARE, None


def _cover_range(text: str, low: Numeral, high: Numeral) -> None:
    """Gives each end of a range the sign, the scale and the unit that stand at the other."""
    between = (low.end, high.signed_from or high.start)
    to = bool(_TO.fullmatch(text, *between))
    # 两三个月 is a range too, but "20 40%" is none.
    side_by_side = not (low.digits or high.digits) and text[low.end : high.start] in ("", " ")
    if not (to or side_by_side or _AND.fullmatch(text, *between)):
        return
    lows, highs = ([v for v in each.values if isinstance(v, Decimal)] for each in (low, high))
    if not lows or not highs:
        return
    # In "2–3 million" the scale belongs to both ends. In "500 to 2k" it does not.
    if low.scale == 1 and min(lows) * high.scale <= max(highs):
        lows += [value * high.scale for value in lows]
        low.values.update(lows)
    from_a_year, to_a_year = (bool(_CALENDAR_YEAR.fullmatch(each.digits)) for each in (low, high))
    if to and from_a_year and _SHORT_YEAR.fullmatch(high.digits) and high.kinds in _OF_A_YEAR:
        # In "2018–19", the 19 may be 2019.
        high.values.add(Decimal(low.digits[:2] + high.digits))
        high.kinds, high.unit_to = BARE, None
    # "In 2023 and 40% since" and "SOC 1 and 90 days" are no ranges.
    ends = max(lows), max(highs)
    near = max(ends) <= (min(ends) or max(ends)) * (100 if to else 10)
    if from_a_year == to_a_year and near and (to or min(lows) < max(highs)):
        _share_kinds(low, high)
        _settle_doubts(low, high, to=to)


def _share_kinds(low: Numeral, high: Numeral) -> None:
    # What stands before the low end goes forwards, as in "$10–15" and "years 2 and 3".
    if (low.signed_from is not None or is_in("time", low.kinds)) and not is_unit(high.kinds):
        high.kinds |= low.kinds
    elif low.signed_from is None and high.signed_from is None:
        low.kinds |= high.kinds


def _settle_doubts(low: Numeral, high: Numeral, *, to: bool) -> None:
    """In "ein bis zwei" and "dos a tres", each word shows that the other is a number."""
    if not high.doubt or is_unit(high.kinds) or (to and low.doubt != high.doubt):
        low.doubt = None
    if not low.doubt and high.doubt != "article":
        high.doubt = None
