"""Reads numbers that are spelt out. `number_lists.py` has the words of each language."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from roundtable.provenance.rules_1.text import matches
from roundtable.provenance.rules_2 import number_lists as lists
from roundtable.provenance.rules_2.lexicon import LETTER, UNSPACED, Lexicon, forms
from roundtable.provenance.rules_2.units import is_in, unit_at

MAX_WORDS = 24
"""In one number. A longer run of number words is read as several."""

Doubt = Literal["article", "common word", "other meaning"]


@dataclass(frozen=True)
class Spelt:
    value: Decimal
    start: int
    end: int
    is_scale: bool = False
    scale: int = 1
    """What its last word multiplied by."""
    is_ordinal: bool = False
    doubt: Doubt | None = None
    """Why the word may be no number at all."""


_Word = tuple[Decimal, Literal["cardinal", "ordinal", "scale", "none"]]

_ENTRIES: list[tuple[_Word, str]] = [
    ((Decimal(1), "cardinal"), "a an"),
    *(((Decimal(value), "ordinal"), words) for value, words in lists.ORDINALS),
    *(((Decimal(value), "cardinal"), words) for value, words in lists.CARDINALS),
    *(((Decimal(value), "cardinal"), words) for value, words in lists.HALVES.items()),
    *(((Decimal(value), "scale"), words) for value, words in lists.SCALES.items()),
    ((Decimal(0), "none"), lists.NO_NUMBERS),
]
_WORDS = Lexicon(_ENTRIES)
_DOUBTS: dict[str, Doubt] = {
    **dict.fromkeys(forms(lists.OTHER_MEANINGS), "other meaning"),
    **dict.fromkeys(forms(lists.COMMON_WORDS), "common word"),
    **dict.fromkeys(forms(lists.ARTICLES), "article"),
}
_DUALS = Lexicon([(True, lists.DUALS)])
_NEVER_ALONE = frozenset(forms(lists.NEVER_ALONE))
# These languages write a number as one word. An "and" inside it has no value.
_PIECES = [
    {word: value for value, words in entries for word in forms(words)}
    for entries in (
        [*lists.GERMAN, (100, "hundert"), (1_000, "tausend"), (0, "und")],
        [*lists.DUTCH, (100, "honderd"), (1_000, "duizend"), (0, "en")],
        [*lists.ITALIAN, *lists.ITALIAN_ELIDED, (100, "cent/o"), (1_000, "mille mila")],
        lists.RUSSIAN,
    )
]
_PIECE_HEADS = {piece[:3] for pieces in _PIECES for piece in pieces}
_LONGEST_PIECE = 14

_FIRST_CHARACTERS = "".join(
    sorted({word[0] for _, words in _ENTRIES for word in forms(words) if re.match(UNSPACED, word)})
)
_CANDIDATE = re.compile(rf"(?<!{LETTER}){LETTER}{{1,80}}|[{_FIRST_CHARACTERS}]")
_HANGUL = re.compile("[가-힣]")
_JOINT = re.compile(
    r"[ -]?|[ -](?:and|und|en|et|y|e|و)[ -]|(?:(?<=sand|lion|hoes|lhao)|(?<=mil)), "
)
_DIGIT_BY_DIGIT = re.compile("[零〇一二三四五六七八九]{3,9}")
_POINT = re.compile(r"[点點]| (?:point|komma|virgule|coma|virgola|virgula) ")


def spelt_out(text: str) -> Iterator[Spelt]:
    """The numbers that the words of a plain, lower-case text may be read as, in order."""
    phrase: list[Spelt] = []
    for word in _words(text):
        if phrase and (len(phrase) == MAX_WORDS or not _goes_on(text, phrase[-1], word)):
            yield from _numbers(text, phrase)
            phrase = []
        phrase.append(word)
    yield from _numbers(text, phrase)


def combined(words: Iterable[Spelt]) -> list[Spelt]:
    """The numbers that adjacent words make: one of "two hundred five", and two of "two three"."""
    # Each term comes with the size that a next one must stay under to belong to the same number.
    terms: list[tuple[Spelt, int]] = []
    for word in words:
        if not word.is_scale:
            terms.append((word, _room_after(word)))
            continue
        scale, count, start = int(word.value), Decimal(0), word.start
        while terms and terms[-1][0].value < scale:
            term, room = terms[-1]
            if count and count >= room:
                break
            count, start = count + term.value, terms.pop()[0].start
        doubt = word.doubt if start == word.start else None
        terms.append(
            (Spelt((count or Decimal(1)) * scale, start, word.end, scale=scale, doubt=doubt), scale)
        )

    numbers: list[Spelt] = []
    room = 0
    for term, next_room in terms:
        if numbers and 0 < term.value < room:
            last = numbers.pop()
            term = replace(term, value=last.value + term.value, start=last.start, doubt=None)
        numbers.append(term)
        room = next_room
    return numbers


def _room_after(word: Spelt) -> int:
    value = word.value
    if word.is_ordinal or not value or value % 1:
        return 0
    if value % 10:
        return 1
    # French counts on from 60 to 79, and from 80 to 99.
    return 20 if value in (60, 80) else 10 ** value.adjusted()


def _words(text: str) -> Iterator[Spelt]:
    reached = 0
    for candidate in matches(_CANDIDATE, text):
        start = candidate.start()
        # A Korean number begins a word.
        if start < reached or (start > reached and _HANGUL.match(text, start - 1)):
            continue
        listed = len(candidate[0]) == 1 or _WORDS.may_begin(candidate[0])
        if found := listed and _WORDS.at(text, start):
            (value, role), reached = found
            doubt = _DOUBTS.get(text[start:reached])
            if role == "ordinal" and value <= 2:
                doubt = "article"
            if role != "none":
                yield Spelt(value, start, reached, role == "scale", 1, role == "ordinal", doubt)
        elif _DUALS.may_begin(candidate[0]) and _DUALS.of_word(candidate[0]):
            # It ends where it begins, so that the word is also read as its unit.
            yield Spelt(Decimal(2), start, start)
        elif compound := candidate[0][:3] in _PIECE_HEADS and _compound(candidate[0]):
            yield replace(compound, start=start, end=start + compound.end)


@lru_cache(maxsize=4_096)
def _compound(word: str) -> Spelt | None:
    """Reads "fünfundzwanzig", "duecento", and the start of "sechsmonatig"."""
    for pieces in _PIECES:
        # For each offset that pieces lead up to, the values of those pieces.
        reached: dict[int, list[int]] = {0: []}
        for start in range(len(word)):
            for end in range(start + 2, start + _LONGEST_PIECE) if start in reached else ():
                if end <= len(word) and word[start:end] in pieces:
                    reached.setdefault(end, [*reached[start], pieces[word[start:end]]])
        end = max(reached)
        values = reached[end]
        whole = len(values) > 1 if end == len(word) else is_in("time", unit_at(word, end)[0])
        if values and values[0] and values[-1] and whole:
            parts = [Spelt(Decimal(n), 0, end, n in (100, 1_000)) for n in _tens_first(values)]
            if len(numbers := combined(parts)) == 1:
                return numbers[0]
    return None


def _tens_first(values: list[int]) -> list[int]:
    """Turns "five and twenty" round, and drops each "and"."""
    ordered = list(values)
    for at in range(1, len(values) - 1):
        if not values[at] and values[at - 1] < 10:
            ordered[at - 1], ordered[at + 1] = values[at + 1], values[at - 1]
    return [value for value in ordered if value]


def _goes_on(text: str, last: Spelt, word: Spelt) -> bool:
    # "A" is also the "to" of "dos a tres".
    if text[word.start : word.end] in ("a", "an") or last.is_ordinal:
        return False
    if text[last.start : last.end] in ("a", "an"):
        return word.is_scale and word.start == last.end + 1
    return bool(
        _JOINT.fullmatch(text, last.end, word.start) or _POINT.fullmatch(text, last.end, word.start)
    )


def _numbers(text: str, phrase: Sequence[Spelt]) -> Iterator[Spelt]:
    if not phrase:
        return
    start, end = phrase[0].start, phrase[-1].end
    if len(phrase) == 1 and not phrase[0].is_scale:
        yield phrase[0]
    elif _DIGIT_BY_DIGIT.fullmatch(text, start, end):
        yield Spelt(Decimal("".join(str(word.value) for word in phrase)), start, end)
    elif text[start:end] not in _NEVER_ALONE:
        yield from combined(_joined(text, phrase))


def _joined(text: str, phrase: Sequence[Spelt]) -> list[Spelt]:
    """Makes one word of the two that only their order or their joint explains."""
    words: list[Spelt] = []
    for word in phrase:
        last = words[-1] if words else None
        if last is None or word.is_scale:
            words.append(word)
        elif _POINT.fullmatch(text, last.end, word.start) and word.value < 10:
            words.append(Spelt(word.value / 10, word.start, word.end))
        elif text[last.start : last.end] in ("零", "〇") and len(words) > 1:
            # The zero of 一百零五 only holds a place.
            words[-1] = word
        elif _is_arabic_pair(text, last, word):
            words[-1] = Spelt(last.value + word.value, last.start, word.end)
        else:
            words.append(word)
    return words


def _is_arabic_pair(text: str, units: Spelt, tens: Spelt) -> bool:
    """Arabic says "three ten" and "five and twenty"."""
    if not (0 < units.value < 10 and tens.value in range(10, 100, 10)):
        return False
    word = text[units.end : tens.end].strip()
    return word.startswith("عشر" if tens.value == 10 else "و")
