"""Runs a regular expression over a long text in short steps.

One search holds the interpreter until it returns, so a slow search of a long text stops the event
loop even from another thread. Between steps, other threads get their turn.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

STEP_CHARS = 1_000


def matches(
    pattern: re.Pattern[str], text: str, start: int = 0, end: int | None = None
) -> Iterator[re.Match[str]]:
    """As `pattern.finditer`, except that no second match may begin where an empty one did."""
    end = len(text) if end is None else min(end, len(text))
    while end - start > STEP_CHARS:
        ahead = _within_a_step(pattern).match(text, start, end)
        if match := ahead and pattern.match(text, ahead.end(), end):
            yield match
            start = max(match.end(), match.start() + 1)
        else:
            start += STEP_CHARS
    yield from pattern.finditer(text, start, end)


def replaced(pattern: re.Pattern[str], by: Callable[[re.Match[str]], str], text: str) -> str:
    """As `pattern.sub`."""
    if len(text) <= STEP_CHARS:
        return pattern.sub(by, text)
    pieces, reached = [], 0
    for match in matches(pattern, text):
        pieces += [text[reached : match.start()], by(match)]
        reached = match.end()
    return "".join(pieces) + text[reached:]


@lru_cache(maxsize=256)
def _within_a_step(pattern: re.Pattern[str]) -> re.Pattern[str]:
    """Only where a match may begin is limited. It still sees the whole text, so none is cut."""
    return re.compile(f"(?s:.{{0,{STEP_CHARS}}}?)(?={pattern.pattern})", pattern.flags)
