"""Ends a text that broke off. `frontend/src/markdown/unfinished.ts` has the same rules."""

import re

from markdown_it.token import Token

from roundtable.exports.syntax import MAX_URL_CHARS, product_length
from roundtable_schemas.runs import Run
from roundtable_schemas.turns import Turn

_PIECE = re.compile(
    r"\\\((?:.*?\\\)|(?P<formula>.*))"
    r"|\\."
    r"|(?P<ticks>`++)(?:.*?(?<!`)(?P=ticks)(?!`)|(?P<code>.*))"
    rf"|(?P<address>\]\((?:h[^)\s]{{0,{MAX_URL_CHARS}}}+)?\Z)"
    r"|(?P<dangling>\\\Z|(?<!\S)(?:\*++|~~)\Z)"
    r"|(?P<marks>\*+|~~)",
    re.DOTALL,
)


def broke_off(turn: Turn) -> bool:
    """Whether a turn's text ends before its writer meant it to."""
    return turn.cut_off or turn.status in ("streaming", "stopped", "failed")


def conclusion_broke_off(run: Run) -> bool:
    return any(notice.code == "RESULT_CUT_OFF" for notice in run.notices)


def open_end(markdown: str, blocks: list[Token]) -> Token | None:
    """The paragraph, heading or cell that the text broke off in, if it did so in one."""
    leaves = [token for token in blocks if token.nesting == 0 and token.content]
    if not leaves or leaves[-1].type != "inline":
        return None
    last_line = leaves[-1].content.rpartition("\n")[2].strip()
    return leaves[-1] if markdown.removesuffix("\n").rstrip(" \t").endswith(last_line) else None


def closed(text: str) -> str:
    """With the bold, italics, strikethrough, code, formula or link that it ends in closed."""
    open_signs: list[str] = []

    def ended(kept: str, closer: str = "") -> str:
        return kept.rstrip() + closer + "".join(reversed(open_signs))

    for piece in _PIECE.finditer(text):
        start, end = piece.span()
        if piece["dangling"] or "" in (piece["formula"], piece["code"]):
            return ended(text[:start])
        if piece["formula"]:
            return ended(text.removesuffix("\\"), "\\)")
        if piece["code"]:
            return ended(text, piece["ticks"])
        if piece["address"]:
            # Half an address would lead to the wrong page.
            return ended(text[:start], "]()")
        if not (marks := piece["marks"]) or product_length(text, start):
            continue

        before, after = text[start - 1 : start], text[end : end + 1]
        if before.strip() and open_signs[-1:] == [marks[0]]:
            for sign in marks:
                if open_signs[-1:] == [sign]:
                    open_signs.pop()
        elif not re.match("[0-9A-Za-z]", before) and (
            after.isalpha() if marks == "*" else after.strip()
        ):
            open_signs += marks
    return ended(text)
