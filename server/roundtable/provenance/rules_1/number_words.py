"""Reads numbers that are spelt out, in English or in Chinese and Japanese numerals."""

import re
from collections.abc import Iterator

from roundtable.provenance.rules_1.text import matches

_DIGITS = {
    word: value
    for words, values in [
        ("zero one two three four five six seven eight nine ten", range(11)),
        ("eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen", range(11, 19)),
        ("twenty thirty forty fifty sixty seventy eighty ninety", range(20, 100, 10)),
        ("nineteen twice double triple", (19, 2, 2, 3)),
        ("零 一 二 三 四 五 六 七 八 九 两", (*range(10), 2)),
    ]
    for word, value in zip(words.split(), values, strict=True)
}
_WITHIN_A_GROUP = {"dozen": 12, "hundred": 100, "十": 10, "百": 100, "千": 1_000}
_ENDING_A_GROUP = {
    **{"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12},
    **{"万": 10**4, "亿": 10**8, "億": 10**8},
}
_ALL = (*_DIGITS, *_WITHIN_A_GROUP, *_ENDING_A_GROUP)
_SPACED = "|".join(word for word in _ALL if word.isascii())
_NUMERALS = "".join(word for word in _ALL if not word.isascii())
_ANY = rf"\b(?:{_SPACED})\b|[{_NUMERALS}]"
_WORD = re.compile(_ANY)
_PHRASE = re.compile(rf"(?:{_ANY})(?:(?:[ -]|(?<=[dn]) and )?(?:{_ANY})){{0,12}}")


def spelt_out(text: str) -> Iterator[int]:
    """The numbers that the words of `text` may be read as."""
    text = text.lower()
    for phrase in matches(_PHRASE, text):
        words = _WORD.findall(phrase[0])
        # In "3 million" the digits are the figure, and the word alone is not one.
        if text[max(0, phrase.start() - 2) : phrase.start()].rstrip()[-1:].isdigit():
            continue
        yield _value(words)
        # "Seven and ten" are two numbers.
        if all(word in _DIGITS for word in words):
            yield from (_DIGITS[word] for word in words)


def _value(words: list[str]) -> int:
    total = group = units = 0
    for word in words:
        if word in _DIGITS:
            units += _DIGITS[word]
        elif word in _WITHIN_A_GROUP:
            group, units = group + (units or 1) * _WITHIN_A_GROUP[word], 0
        else:
            total, group, units = total + (group + units or 1) * _ENDING_A_GROUP[word], 0, 0
    return total + group + units
