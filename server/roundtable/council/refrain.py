"""`[REFRAIN]` is a state, and never shows as text."""

import re

MARKER = "[REFRAIN]"
LONGEST_EXCUSE = 160
"""Up to this many characters beside the marker are a courtesy. More is a contribution."""

_EDGE_CHARS = 20
_DRESSED = r"[*_`\"]{0,3}\\?\[ ?REFRAIN ?\\?\][*_`\".]{0,4}"
_AT_AN_EDGE = re.compile(rf"\A{_DRESSED}|{_DRESSED}\Z|\AREFRAIN\Z", re.IGNORECASE)
_OPEN_END = re.compile(r"\s?[*_`\"\\]{0,4}(\[[A-Za-z]{0,7})?\Z")


def contribution(reply: str, *, may_refrain: bool = True) -> str:
    """The reply without its marker, and empty if it refrains.

    Where refraining was not offered, only a marker that stands all alone is taken for one.
    """
    reply = reply.strip()
    # The pattern would read the whole reply again for every delta.
    if "REFRAIN" not in (reply[:_EDGE_CHARS] + reply[-_EDGE_CHARS:]).upper():
        return reply
    rest, markers = _AT_AN_EDGE.subn("", reply)
    if not may_refrain:
        return reply if rest.strip() or "[" not in reply else ""
    return "" if markers and len(rest.strip()) <= LONGEST_EXCUSE else rest.strip()


def safe_to_show(partial_reply: str, *, may_refrain: bool) -> str:
    """The part of a streaming reply that cannot turn out to be the marker."""
    text = contribution(partial_reply, may_refrain=may_refrain)
    tail = _OPEN_END.search(text, max(0, len(text) - 16))
    if tail and MARKER.startswith((tail[1] or "").upper()):
        return text[: tail.start()].rstrip()
    return text
