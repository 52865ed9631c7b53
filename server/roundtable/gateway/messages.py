"""A prompt's messages as providers take them, with marks for a cache that needs them."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from roundtable.calls import Message

MAX_MARKS = 4
"""Anthropic refuses a request with more."""

Block = dict[str, Any]
Place = tuple[int, int]
"""A message's index, and how many of its parts come before the mark."""


def places_to_mark(prompt: Sequence[Message], breakpoints: Collection[int]) -> list[Place]:
    """The `breakpoints` of the first user message, and the ends of tools' results.

    A seat that has used a tool is likely to use another, and its next call goes on from this one.
    """
    roles = [each.role for each in prompt]
    places = [(roles.index("user"), parts) for parts in sorted({*breakpoints})]
    places += [
        (index, len(each.parts))
        for index, each in enumerate(prompt)
        if each.role == "tool" and roles[index + 1 : index + 2] != ["tool"]
    ]
    return places[-MAX_MARKS:]


def as_sent(
    prompt: Sequence[Message],
    most_images: int | None,
    places: Collection[Place],
    mark: Mapping[str, Any],
) -> list[dict[str, Any]]:
    sent = []
    for index, message in enumerate(prompt):
        content: str | list[Block] | None
        if places and message.role in ("user", "tool"):
            marked = {parts: mark for place, parts in places if place == index}
            content = [*_images(message, most_images), *_blocks(message, marked)]
        elif message.images:
            content = [*_images(message, most_images), {"type": "text", "text": message.content}]
        else:
            # Beside tool calls, some providers refuse an empty text, and all take null.
            content = message.content or (None if message.fields else "")
        sent.append({"role": message.role, "content": content, **message.fields})
    return sent


def _images(message: Message, most: int | None) -> list[Block]:
    return [
        {"type": "image_url", "image_url": {"url": each.data_url}} for each in message.images[:most]
    ]


def _blocks(message: Message, marks: Mapping[int, Mapping[str, Any]]) -> list[Block]:
    """A cache matches whole blocks, so each part is one in every call. Joined, they are the
    message's content to the letter, which is what a trace keeps."""
    return [
        {"type": "text", "text": "\n\n" * (number > 1) + part, **marks.get(number, {})}
        for number, part in enumerate(message.parts, 1)
    ]
