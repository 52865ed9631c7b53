"""A short cut for nearly every chunk of a stream, which holds the next few characters and no more.

Neighbours that differ only in those characters are joined, and are then read as one delta.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from roundtable.gateway.reasoning_details import text_field
from roundtable.gateway.sse import Frame


# A chunk that does not fit these types is not plain. They name every field that `Reading` acts on,
# and the decoder skips all others without building them.
class _Delta(msgspec.Struct, gc=False):
    content: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None
    reasoning_details: list[dict[str, Any]] | None = None
    tool_calls: tuple[()] | None = None
    refusal: None = None


class _Choice(msgspec.Struct, gc=False):
    delta: _Delta
    finish_reason: None = None
    error: None = None


class _Chunk(msgspec.Struct, gc=False):
    choices: tuple[_Choice]
    model: str | None = None
    usage: None = None
    x_groq: None = None
    error: None = None


_decode = msgspec.json.Decoder(_Chunk).decode


class Joined(NamedTuple):
    model: str | None
    delta: dict[str, Any]


def join_plain(frames: list[Frame]) -> Iterator[Frame | Joined]:
    """In their order: each series of like chunks as one, and all other frames as they are."""
    first, field, texts = None, "", []
    for frame in frames:
        chunk, its_field, text = _take_text(frame)
        if first and (its_field != field or chunk != first):
            yield _with_text(first, field, "".join(texts))
            first = None
        if chunk is None:
            yield frame
        elif first:
            texts.append(text)
        else:
            first, field, texts = chunk, its_field, [text]
    if first:
        yield _with_text(first, field, "".join(texts))


_NOT_PLAIN = None, "", ""


def _take_text(frame: Frame) -> tuple[_Chunk | None, str, str]:
    """The chunk with its text taken out, the field that held it, and the text."""
    if frame.event:
        return _NOT_PLAIN
    try:
        chunk = _decode(frame.data)
    except (ValueError, RecursionError):
        return _NOT_PLAIN
    delta = chunk.choices[0].delta
    if text := delta.content:
        if delta.reasoning or delta.reasoning_content or delta.reasoning_details:
            return _NOT_PLAIN
        delta.content = ""
        return chunk, "content", text
    field = "reasoning" if delta.reasoning else "reasoning_content"
    if not (text := getattr(delta, field)):
        return _NOT_PLAIN
    setattr(delta, field, "")
    if details := delta.reasoning_details:
        # OpenRouter says each piece of reasoning twice.
        name = text_field(details[0])
        if len(details) > 1 or not name or details[0].get(name) != text:
            return _NOT_PLAIN
        details[0][name] = ""
    return chunk, field, text


def _with_text(chunk: _Chunk, field: str, text: str) -> Joined:
    delta = msgspec.structs.asdict(chunk.choices[0].delta)
    delta[field] = text
    for detail in delta["reasoning_details"] or ():
        detail[text_field(detail)] = text
    return Joined(chunk.model, delta)
