"""Separates the thinking that some models write into their reply from the answer."""

import re

_OPEN, _CLOSE = "<think>", "</think>"
_LONE_CLOSE = re.compile(r"</think>(?=\n)|(?<![`'\"])(?<!\w )</think>")
"""Not in quotes, and not a word in a sentence."""


def split_thinking(content: str) -> tuple[str, str]:
    """Separate (thinking, answer). An answer that merely mentions the tags keeps them."""
    opening = content.lstrip()
    if _OPEN.startswith(opening):
        return "", ""
    if opening.startswith(_OPEN):
        thinking, closed, answer = opening.removeprefix(_OPEN).partition(_CLOSE)
        if not closed and (tag := thinking.rfind("<")) >= 0 and _CLOSE.startswith(thinking[tag:]):
            thinking = thinking[:tag]
        return thinking, answer
    # Some chat templates open the block themselves, so that only its end reaches us.
    end = _LONE_CLOSE.search(content) if _CLOSE in content and opening[0] != "{" else None
    if end is None:
        return "", content
    thinking, answer = content[: end.start()], content[end.end() :]
    in_code = thinking.count("```") % 2 and answer.count("```") % 2
    return ("", content) if in_code or _OPEN in thinking else (thinking, answer)
