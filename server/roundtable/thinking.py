"""Separates the thinking that some models write into their reply from the answer.

Models also write about these tags, in their thinking and in their answers. So a closing tag ends
the thinking only where it is not quoted, in code, or a word of a sentence.
"""

import re
from collections.abc import Iterator

_TAGS = {
    "<think>": "</think>",
    "<thinking>": "</thinking>",
    "<thought>": "</thought>",
    "<Thought>": "</Thought>",
    "<reasoning>": "</reasoning>",
    "<seed:think>": "</seed:think>",
    "<|begin_of_thought|>": "<|end_of_thought|>",
    "◁think▷": "◁/think▷",
    "[THINK]": "[/THINK]",
}
_MAY_OPEN = re.compile(rf"\s*+[{re.escape(''.join(tag[0] for tag in _TAGS))}]")
_TEMPLATE_OPENS = "<think>"
"""Some chat templates write this tag themselves, so that only the block's end reaches us."""

# A streaming reply is split again and again, so these limits keep each reading short.
_MOST_BLOCKS = 5
_MOST_MENTIONS = 50
_CONTEXT_CHARS = 200

_BRACKETS = {"()", "[]", "“”", "‘’", "«»", "「」", "（）", "''"}
_MARKS = ("**", "__", "*", "_", '"')
_FENCES = ("```", "~~~")
_SENTENCE_GOES_ON = re.compile(r"[,;:)]|[.?!](?!\S)| [a-z]")
_ENDS_A_SENTENCE = re.compile(r"[.!?…。！？][\"”’)*]* +\Z")


def split_thinking(content: str, *, whole: bool = False) -> tuple[str, str]:
    """Separate (thinking, answer). An answer that merely mentions the tags keeps them.

    `whole` says that the model ended the reply itself, so that no closing tag is still to come.
    """
    if not _MAY_OPEN.match(content):
        return _without_opening_tag(content)
    if whole and _opens_with_a_mention(content.lstrip()):
        return "", content
    thoughts: list[str] = []
    answer = content
    while len(thoughts) < _MOST_BLOCKS and (block := _opening_block(answer)):
        thought, answer = block
        thoughts.append(thought)
    if thoughts:
        return "\n\n".join(filter(None, thoughts)), answer
    return _without_opening_tag(content)


def _opens_with_a_mention(text: str) -> bool:
    """As in "<thinking> tags help", whose tag is never closed."""
    return any(
        text.startswith(opening) and _SENTENCE_GOES_ON.match(text, len(opening))
        for opening, closing in _TAGS.items()
        if closing not in text
    )


def _opening_block(text: str) -> tuple[str, str] | None:
    """The thinking that `text` opens with, and the rest. Either tag may be still arriving."""
    text = text.lstrip()
    for opening, closing in _TAGS.items():
        if opening.startswith(text):
            return ("", "") if text else None
        if not text.startswith(opening):
            continue
        text = text.removeprefix(opening)
        if (at := _end_of_block(closing, text)) is not None:
            return text[:at], text[at + len(closing) :]
        arrived = max(n for n in range(len(closing)) if text.endswith(closing[:n]))
        return text[: len(text) - arrived], ""
    return None


def _end_of_block(closing: str, text: str) -> int | None:
    """An open block has to end somewhere, so a tag in doubt ends it if no clear one follows."""
    in_doubt = None
    for at, before, after in _unquoted(closing, text):
        if _is_clear(before, after):
            return at
        # A model that pads the first tag with a space pads the second too.
        is_a_word = _stands_apart(before) and _SENTENCE_GOES_ON.match(after)
        if in_doubt is None and (text.startswith(" ") or not is_a_word):
            in_doubt = at
    return in_doubt


def _without_opening_tag(content: str) -> tuple[str, str]:
    """With nothing to show that there is any thinking, a tag in doubt is a part of the answer."""
    if content.isspace():
        return "", ""
    closing = _TAGS[_TEMPLATE_OPENS]
    if closing in content and not content.lstrip().startswith("{"):
        for at, before, after in _unquoted(closing, content):
            if _is_clear(before, after) and _TEMPLATE_OPENS not in content[:at]:
                return content[:at], content[at + len(closing) :]
    return "", content


def _unquoted(tag: str, text: str) -> Iterator[tuple[int, str, str]]:
    """Where `tag` stands outside quotes and code, with what is before and after it on its line."""
    end = 0
    for _ in range(_MOST_MENTIONS):
        if (at := text.find(tag, end)) < 0:
            return
        end = at + len(tag)
        before = text[max(0, at - _CONTEXT_CHARS) : at].rpartition("\n")[2]
        after = text[end : end + _CONTEXT_CHARS].partition("\n")[0]
        if not (_is_quoted(before, after) or _is_fenced(text, at)):
            yield at, before, after


def _is_clear(before: str, after: str) -> bool:
    """Whether a tag opens its line, or follows a word or a sentence without being part of one."""
    is_introduced = _stands_apart(before) or before.endswith((":", "："))
    return not (is_introduced or _SENTENCE_GOES_ON.match(after))


def _stands_apart(before: str) -> bool:
    return before[-1:].isspace() and not _ENDS_A_SENTENCE.search(before)


def _is_quoted(before: str, after: str) -> bool:
    if before.count("`") % 2 and after.count("`") % 2:
        return True
    if before[-1:] + after[:1] in _BRACKETS or before.endswith("<code>"):
        return True
    # Counted, because thinking may end on a bold word and the answer begin with one.
    return any(
        before.endswith(mark) and after.startswith(mark) and before.count(mark) % 2
        for mark in _MARKS
    )


def _is_fenced(text: str, at: int) -> bool:
    # Thinking often leaves a fence open, so the fence must also be closed after the tag.
    return any(text.count(each, 0, at) % 2 and text.count(each, at) % 2 for each in _FENCES)
