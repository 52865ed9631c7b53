"""`[REFRAIN]` is a state, and never shows as text."""

import re

MARKER = "[REFRAIN]"
LONGEST_EXCUSE = 160
"""Up to this many characters after a leading marker are a courtesy. More is a contribution."""

_DRESSED = r"[*_`\"]{0,3}\\?\[ ?REFRAIN ?\\?\][*_`\".]{0,4}"
_LEADING = re.compile(rf"\s*(?:{_DRESSED}|REFRAIN\.?\s*\Z)", re.IGNORECASE)
_ANYWHERE = re.compile(rf" ?{_DRESSED}", re.IGNORECASE)
_OPEN_END = re.compile(r"\s?[*_`\"\\]{0,4}(\[[A-Za-z]{0,7})?\Z")


def refrains(reply: str) -> bool:
    if leading := _LEADING.match(reply):
        return len(reply[leading.end() :].strip()) <= LONGEST_EXCUSE
    return False


def without_marker(reply: str) -> str:
    return _ANYWHERE.sub("", reply).strip()


def safe_to_show(partial_reply: str) -> str:
    """The part of a streaming reply that cannot turn out to be the marker."""
    if refrains(partial_reply):
        return ""
    tail = _OPEN_END.search(partial_reply, max(0, len(partial_reply) - 16))
    if tail and MARKER.startswith((tail[1] or "").upper()):
        partial_reply = partial_reply[: tail.start()]
    return without_marker(partial_reply)
