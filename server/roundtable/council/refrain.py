"""`[REFRAIN]` is a state, and never shows as text."""

import re

MARKER = "[REFRAIN]"
LONGEST_COURTESY = 160

_EDGE_CHARS = 20
_DRESSED = r"[*_`\"]{0,3}\\?\[ ?REFRAIN ?\\?\][*_`\".]{0,4}"
_AT_THE_START = re.compile(rf"{_DRESSED}|REFRAIN\Z", re.IGNORECASE)
_AT_THE_END = re.compile(rf"{_DRESSED}\Z", re.IGNORECASE)
_OPEN_END = re.compile(r"\s?[*_`\"\\]{0,4}(\[[A-Za-z]{0,7})?\Z")

# The words of "I have nothing to add" and "my position stands". Any other word may be a point: a
# courtesy that is kept costs a few tokens, and a correction that is dropped is lost.
_COURTEOUS = (
    r"i(?:['’](?:ve|ll|m))?|am|have|has|will|(?:do not|don['’]t) have|there(?: is| are|['’]s)"
    r"|nothing|any(?:thing)?|(?:no )?(?:new|more|else|further|other|additional|substantive)"
    r"|(?:no )?(?:point|comment|objection|argument)s?|no changes?|to|add|say|contribute"
    r"|at|in|this|time|stage|round|here|from|me|for|now|and|so|already|been|said|covered"
    r"|everything|my|last|previous|earlier|original|position|answer|view|stands?|by|still"
    r"|(?:is |remains )?(?:unchanged|the same)|refrain(?:ing)?|pass|thanks|thank you"
    r"|(?:ich habe )?nichts (?:mehr |weiter )?hinzuzufügen|(?:je n['’]ai )?rien à ajouter"
    r"|(?:no tengo )?nada (?:más )?que (?:añadir|agregar)|nada (?:mais )?a acrescentar"
    r"|(?:non ho )?(?:niente|nulla) da aggiungere|(?:мне )?(?:больше )?нечего добавить"
    r"|我?没有(?:什么|其他|更多)?(?:要|需要)?补充的?了?"
)
_COURTESY = re.compile(rf"[\W_]*+(?:(?:{_COURTEOUS})(?![^\W_])[\W_]*+)*+", re.IGNORECASE)


def contribution(reply: str, *, may_refrain: bool = True) -> str:
    """The reply without its marker, and empty if it refrains.

    Where refraining was not offered, only a marker that stands all alone is taken for one.
    """
    reply = reply.strip()
    rest = _without_marker(reply)
    if not may_refrain:
        return reply if rest or "[" not in reply else ""
    beside_the_marker = len(rest) < len(reply) and len(rest) <= LONGEST_COURTESY
    return "" if beside_the_marker and _COURTESY.fullmatch(rest) else rest


def safe_to_show(partial_reply: str, *, may_refrain: bool) -> str:
    """The part of a streaming reply that cannot turn out to be the marker, or its courtesy."""
    text = contribution(partial_reply, may_refrain=may_refrain)
    # Half a courtesy cannot be told from the start of a point.
    if may_refrain and len(text) <= LONGEST_COURTESY and _AT_THE_START.match(partial_reply.strip()):
        return ""
    tail = _OPEN_END.search(text, max(0, len(text) - 16))
    if tail and MARKER.startswith((tail[1] or "").upper()):
        return text[: tail.start()].rstrip()
    return text


def _without_marker(reply: str) -> str:
    if opening := _AT_THE_START.match(reply):
        reply = reply[opening.end() :]
    ending = _AT_THE_END.search(reply, max(0, len(reply) - _EDGE_CHARS))
    return (reply[: ending.start()] if ending else reply).strip()
