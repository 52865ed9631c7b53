"""Finds figures in text, and tells when two spellings are one figure.

A spelling may have several readings (`1.200` is 1.2 in London and 1200 in Berlin). Two figures
match when they share one. Sources are read generously, so that a faithful claim is not rejected.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from decimal import Decimal

Reading = Decimal | str
"""A value, or the spelling of a version number or of a dotted date."""

_SCALES = {
    2: r"hundred|百",
    3: r"k|thousand|tausend|tsd|mille|mil|тыс\w*|千",
    4: r"万|萬|만",
    5: r"lakhs?|十万",
    6: r"m|mn|mio|million\w*|mill[oó]n\w*|milh\w+|milion\w*|млн|миллион\w*|百万",
    7: r"crores?|千万",
    8: r"亿|億|억",
    9: r"b|bn|mrd|billions?|milliard\w*|miliard\w*|bilh\w+|млрд|миллиард\w*",
    12: r"tn|trillions?|万亿|兆",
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
_RANGE = re.compile(r" ?(?:[-–—~]|to|and|or|bis|à|到|至) ?[$€£¥]?\d[\d.,]{0,20}")
_PART_OF_A_NAME = re.compile(r"(?<!\bv)(?<!\busd)(?<!\beur)(?<!\bgbp)(?<!\brs)(?<=[a-z])", re.I)
_NOT_FIGURES = re.compile(
    # Turn and passage IDs, rounds and list numbering are the record's own, not the subject's.
    r"\bT\d+(?:\.\d+)?\b|\b[Rr]ounds? [0-5]\b(?![.,]\d)|^[ >*#]{0,20}\(?\d{1,2}[.)](?=[\s*])",
    re.MULTILINE,
)
_NUMBER_WORDS = {
    word: Decimal(value)
    for words, values in [
        ("zero one two three four five six seven eight nine ten", range(11)),
        ("eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen", range(11, 19)),
        ("twenty thirty forty fifty sixty seventy eighty ninety", range(20, 100, 10)),
        ("nineteen dozen hundred thousand million twice double", (19, 12, 100, 10**3, 10**6, 2, 2)),
        ("一 二 三 四 五 六 七 八 九 十 两", (*range(1, 11), 2)),
    ]
    for word, value in zip(words.split(), values, strict=True)
}
_ANY_NUMBER_WORD = "|".join(rf"\b{word}\b" if word.isascii() else word for word in _NUMBER_WORDS)
_SPELT_OUT = re.compile(rf"({_ANY_NUMBER_WORD})(?:-({_ANY_NUMBER_WORD}))?")
_MAX_DIGITS = 28


def figures_in(source: str) -> set[Reading]:
    """Every reading of every figure that `source` gives a claim the right to state."""
    text = _plain(source).lower()
    found: set[Reading] = set()
    for number in _NUMBER.finditer(text):
        readings = _readings(number)
        found |= readings
        if any(isinstance(reading, str) for reading in readings):
            # 3.11.7 is also 3.11, and 25.12.2026 is also 2026.
            parts = number[0].split(".")
            found.update(*map(_values, [*parts, ".".join(parts[:2])]))
        elif " " in number[0]:
            found.update(*map(_values, number[0].split()))
    for words in _SPELT_OUT.finditer(text):
        value = _NUMBER_WORDS[words[1]] + _NUMBER_WORDS.get(words[2], 0)
        found |= _scaled({value}, text, words.end())
    return found


def first_missing_figure(claim: str, known: set[Reading]) -> str | None:
    """The first figure that `claim` states in digits and that is not among `known`."""
    text = _plain(claim)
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


def _plain(text: str) -> str:
    # NFKC would turn m² into m2 and ½ into 1⁄2, which are not figures anyone stated.
    text = "".join(" " if unicodedata.category(each) == "No" else each for each in text)
    text = unicodedata.normalize("NFKC", text).replace("{,}", ",").replace("٫", ".")
    return _NOT_FIGURES.sub(" § ", text)


def _readings(number: re.Match[str]) -> set[Reading]:
    spelling, text = number[0], number.string
    values = _values(spelling)
    if not values:
        listed = "." not in spelling and "," in spelling
        return set().union(*map(_values, spelling.split(","))) if listed else {spelling}
    readings = _scaled(values, text, number.end())
    if upper := _RANGE.match(text, number.end()):
        # In "2–3 million" the scale belongs to both ends.
        readings |= _scaled(values, text, upper.end())
    return readings


def _values(spelling: str) -> set[Decimal]:
    digits = re.sub(r"[ '’_]", "", spelling)
    if len(digits) > _MAX_DIGITS:
        return set()
    if _GROUPED.fullmatch(digits):
        return {Decimal(digits.replace(",", ""))}
    values = set()
    if _GROUPED_WITH_DOTS.fullmatch(digits):
        values.add(Decimal(digits.replace(".", "").replace(",", ".")))
    if digits.count(".") + digits.count(",") <= 1:
        values.add(Decimal(digits.replace(",", ".")))
    return values


def _scaled(values: Iterable[Decimal], text: str, position: int) -> set[Reading]:
    return {value.scaleb(power) for value in values for power in _powers(text, position)}


def _powers(text: str, position: int) -> Iterator[int]:
    scale = _SCALE.match(text, position)
    if scale and scale.lastgroup:
        yield int(scale.lastgroup.removeprefix("e"))
    # "5m" may be metres, "8B" bytes and "300 K" kelvin; "5k" and "5 million" are never 5.
    if not scale or scale[0].lower() in ("m", " m", "b", " b", " k"):
        yield 0
