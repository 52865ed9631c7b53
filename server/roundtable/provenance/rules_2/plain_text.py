"""Folds a text so that a figure has fewer spellings: ASCII digits, no accents and no markup."""

import re
import unicodedata
from functools import cached_property

from roundtable.provenance.rules_1.text import replaced

_DROPPED = "\0"
_LOOK_ALIKES = {
    **dict(zip("٫٬٪，’‐‑−〜ё", ".,%、'---~е", strict=True)),
    # Arabic and Urdu write the same letters in several ways.
    **dict(zip("أإآىیےکہھۃةں", "ااايييكههههن", strict=True)),
    "ँ": "ं",
    "ـ": _DROPPED,
}
_ACCENT = re.compile("[\u0300-\u036f\u064b-\u065f\u0670\u093c]")
_MARKUP = re.compile(
    r"(?<=\d)\{(?=,\})|(?<=\d\{,)\}|\\(?=[$%])|(?<=\d)\\(?=,\d)|(?<!\d)\*\*|\*\*(?!\d)|\$\$"
)
_FORMULA = re.compile(r"(?<![\\\w$])\$(?![\s$])([^$\n]{1,200})(?<![\s\\A-Z])\$(?![\d$])")
# Turns, sources, their passages and rounds refer to the run, so their numbers are not figures.
_OF_THE_RECORD = re.compile(
    r"(?<![A-Za-z0-9])(?:S\d{1,9}\.\d{1,9}[-–]\d{1,9}(?:\.\d{1,9})?|[ST]\d{1,9}(?:\.\d{1,9})?"
    r"|[Rr]ounds? [0-5](?![.,]\d))(?![A-Za-z0-9])"
)
_LIST_NUMBER = re.compile(r"^[ >*#]{0,20}\(?(\d{1,2})[.)](?=[\s*])", re.MULTILINE)
_GERMAN_MONTH = re.compile(
    r" (?:Januar|Februar|Marz|April|Mai|Ju[nl]i|August|September|Oktober|November|Dezember) \d{4}"
)


class PlainText:
    def __init__(self, written: str, *, is_claim: bool) -> None:
        self._written = written
        # Until the last step, each character stays at its offset.
        text = _without_list_numbers(_fold(written), every=is_claim)
        text = replaced(_OF_THE_RECORD, lambda found: "§" * len(found[0]), text)
        text = replaced(_FORMULA, lambda found: _DROPPED + found[1] + _DROPPED, text)
        self._aligned = replaced(_MARKUP, lambda found: _DROPPED * len(found[0]), text)
        self.cased = self._aligned.replace(_DROPPED, "")
        self.lower = self.cased.translate({ord(c): c.lower()[0] for c in set(self.cased)})
        """Has the same offsets as `cased`."""

    def as_written(self, start: int, end: int) -> str:
        """The original of `cased[start:end]`, without its marks of bold."""
        return self._written[self._origins[start] : self._origins[end - 1] + 1].replace("**", "")

    @cached_property
    def _origins(self) -> list[int]:
        return [at for at, character in enumerate(self._aligned) if character != _DROPPED]


def folded(words: str) -> str:
    """Words of a vocabulary, as they would stand in a `PlainText`."""
    return _fold(words).replace(_DROPPED, "")


def _fold(text: str) -> str:
    return text.translate({ord(each): _folded_character(each) for each in set(text)})


def _folded_character(character: str) -> str:
    category = unicodedata.category(character)
    if character in _LOOK_ALIKES:
        return _LOOK_ALIKES[character]
    if category == "Nd":
        return str(unicodedata.digit(character))
    if category == "Cf" or _ACCENT.match(character):
        return _DROPPED
    # NFKC would turn m² into m2 and ½ into 1⁄2, which are not figures anyone stated.
    if category == "No":
        return "§"
    if "À" <= character <= "ɏ":
        return unicodedata.normalize("NFD", character)[0]
    normal = unicodedata.normalize("NFKC", character).replace("\u093c", "")
    return normal if len(normal) == 1 else character


def _without_list_numbers(text: str, *, every: bool) -> str:
    """List numbers count up from 1, so a source's line that opens with a lone "42." keeps it."""
    reached = 0

    def without(number: re.Match[str]) -> str:
        nonlocal reached
        if not (every or 1 <= int(number[1]) <= reached + 1):
            return number[0]
        reached = max(reached, int(number[1]))
        # A day may open a line too: "1. Januar 2029".
        return number[0] if _GERMAN_MONTH.match(text, number.end()) else "§" * len(number[0])

    return replaced(_LIST_NUMBER, without, text)
