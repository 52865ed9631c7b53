"""Finds the sentences of one Markdown paragraph.

When in doubt it does not split: a passage of two sentences still quotes fairly, half of one
does not.
"""

import re
from collections.abc import Iterator

from roundtable.provenance.citing import IN_BRACKETS
from roundtable.scanning import matches

Span = tuple[int, int]

_CLOSERS = r"\"'”’»)\]」』）】》"
_TOKENS = re.compile(
    # Spans whose punctuation ends nothing come first, so that the scan steps over them.
    r"(?<!`)(?P<ticks>`{1,8})(?!`).{1,1000}?(?<!`)(?P=ticks)(?!`)"
    r"|\[[^\[\]\n]{0,300}\]\([^()\s]{0,1000}\)"
    r"|\$\$.{1,1000}?\$\$|\\\(.{1,300}?\\\)|\\\[.{1,1000}?\\\]"
    rf"|(?P<spaced>[.!?…؟۔।]{{1,8}}[{_CLOSERS}*_~]{{0,8}}(?:\[\^?\d{{1,3}}\]){{0,5}}"
    # A citation after the full stop belongs to the sentence before it.
    rf"(?: ?{IN_BRACKETS}){{0,10}})(?=\s|\Z)"
    # A line that opens with a bullet or a bold label starts afresh, whatever came before.
    r"|(?P<line>[\r\n])(?=[ >]{0,8}(?:[•◦▪]|\*\*[^*\n]{1,60}(?:[:：]\*\*|\*\*[:：])))"
    rf"|(?P<cjk>[。！？｡]+[{_CLOSERS}]*(?: ?{IN_BRACKETS}){{0,10}})",
    re.DOTALL,
)
_NEXT_CHARACTER = re.compile(r"[\s>*_\"'“‘(\[]{0,200}(.?)", re.DOTALL)
_LAST_WORD = re.compile(r"(?:(\w+)\s+)?\W*?([\w.]+)\Z")
_LOOK_BACK = 40

_NEVER_LAST = re.compile(
    r"(?-i:Mrs?|Ms|Dr|Prof|Sra?|Jr|St|Mt|Mme|Gen|Sen|Gov|Rev|Hon|Capt|Col|Lt)"
    r"|vs|cf|viz|approx|incl|excl|esp|resp"
    r"|bzw|vgl|ggf|evtl|inkl|sog|(?:[^\W\d]\.)+[^\W\d]|ph\.d",
    re.IGNORECASE,
)
_BEFORE_A_NUMBER = re.compile(
    r"nos?|nr|figs?|eq|vol|pp?|ch|sec|art|ca|est|al|max|min|avg|ver|rs"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec",
    re.IGNORECASE,
)
_TAKES_A_LETTER = re.compile(r"option|plan|seat|model|type|vitamin|series|is|and|or|in|than", re.I)
_AFTER_AN_APOSTROPHE = re.compile(r"(?<=\w['’])")
_TAKES_AN_ORDINAL = re.compile(r"am|im|vom|zum|der|die|das|den|dem", re.IGNORECASE)


def split_sentences(text: str, start: int, end: int) -> Iterator[Span]:
    """Cover `text[start:end]` with spans. They may begin or end in white space."""
    stars, counted_to = 0, start
    for token in matches(_TOKENS, text, start, end):
        stop = token.end()
        if token["cjk"]:
            stars, counted_to = stars + text.count("**", counted_to, stop), stop
            # In `**重要。**这是` the stars close this sentence; in `。**重要**` they open the next.
            if text.startswith("**", stop, end) and stars % 2:
                stop += 2
            if token["cjk"].endswith(("」", "』")) and text.startswith(("と", "って"), stop, end):
                continue
        elif not (token["line"] or (token["spaced"] and _ends_sentence(text, start, token, end))):
            continue
        yield start, stop
        start, stars, counted_to = stop, 0, stop
    yield start, end


def _ends_sentence(text: str, start: int, mark: re.Match[str], end: int) -> bool:
    ahead = _NEXT_CHARACTER.match(text, mark.end(), end)
    following = ahead[1] if ahead else ""
    if following.islower():
        return False
    if not mark[0].startswith("."):
        return True
    before = _LAST_WORD.search(text, max(start, mark.start() - _LOOK_BACK), mark.start())
    if before is None:
        return True
    previous, word = before[1] or "", before[2]
    if _NEVER_LAST.fullmatch(word):
        return False
    if _BEFORE_A_NUMBER.fullmatch(word) and following.isdigit():
        return False
    if len(word) == 1 and word.isalpha():
        if _AFTER_AN_APOSTROPHE.match(text, before.start(2)):
            return True
        # An initial ("J. Smith", "z. B."), unless the letter names something ("plan B.").
        return bool(_TAKES_A_LETTER.fullmatch(previous))
    if word.isdigit() and len(word) <= 2:
        # A number that opens the sentence numbers it, and German ordinals carry a full stop.
        return bool(previous) and not _TAKES_AN_ORDINAL.fullmatch(previous)
    return True
