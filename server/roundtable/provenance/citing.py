"""Finds where a text cites sources, as in `… across 23 firms [S2.4].`"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from roundtable.scanning import matches

_ID = r"S(\d{1,6})(?:\.(\d{1,7})(?:[-–](?:S\1\.)?(\d{1,7}))?)?"
_ONE = re.compile(rf"(?<![A-Za-z0-9_/.-]){_ID}(?![A-Za-z0-9_]|\.\d)")
# Brackets belong to an address only in pairs, as in Wikipedia's.
_ADDRESS = re.compile(
    r"(?i:https?://|\bwww\.)(?:[^\s<>()\[\]\"`|，。；）」、『』“”«»]|\([^\s<>()]{0,200}\))+"
)
_AFTER_AN_ADDRESS = ".,;:!?'*_~"
CODE = (
    r"(?<![^\r\n])[ >]{0,12}(?P<fence>```(?![^\r\n]{0,1000}`)|~~~)"
    r"|(?<!`)(?P<ticks>`{1,3})(?!`)[^\n]{1,1000}?(?<!`)(?P=ticks)(?!`)"
)
"""A pattern for a fence or a span of code. It comes first, so that a scan steps over the code."""
_TOKENS = re.compile(
    rf"{CODE}|(?P<address>{_ADDRESS.pattern})"
    r"|(?P<brackets>[\[【] ?S\d[^\[\]【】\n]{0,300}[\]】])(?!\()"
    r"|S\d{1,6}\.\d[\d.S–-]{0,30}"
)
_AFTER_A_WHOLE_SOURCE = re.compile(r" ?[\]】,;:、，§]")

IN_BRACKETS = r"[\[【(]S\d[S\d.,;、， –-]{0,200}[\]】)]"
"""A pattern for a whole citation."""


@dataclass(frozen=True)
class Mention:
    """An ID in a text."""

    at: int
    written: str
    source_id: str
    numbers: range | None
    """Of its passages. None when the whole source is meant."""
    in_brackets: bool
    """Elsewhere, "S1.2" may be the name of something else."""


@dataclass(frozen=True)
class Link:
    at: int
    address: str


def addresses_in(text: str) -> Iterator[str]:
    return (address[0].rstrip(_AFTER_AN_ADDRESS) for address in matches(_ADDRESS, text))


def mentions_and_links(text: str) -> Iterator[Mention | Link]:
    """In order, leaving out what is in code."""
    fence = None
    for token in matches(_TOKENS, text):
        if token["fence"]:
            fence = None if fence == token["fence"] else fence or token["fence"]
        elif fence or token["ticks"]:
            continue
        elif token["address"]:
            yield Link(token.start(), token["address"].rstrip(_AFTER_AN_ADDRESS))
        else:
            yield from _mentions(token)


def _mentions(token: re.Match[str]) -> Iterator[Mention]:
    in_brackets = bool(token["brackets"])
    # One more character shows whether an ID runs on into a word.
    for id_ in _ONE.finditer(token.string, token.start(), token.end() + 1):
        source, first, last = id_.groups()
        # "[S3 buckets]" names no source.
        if first or _AFTER_A_WHOLE_SOURCE.match(token.string, id_.end()):
            numbers = range(int(first), int(last or first) + 1) if first else None
            yield Mention(id_.start(), id_[0], f"S{int(source)}", numbers, in_brackets)
