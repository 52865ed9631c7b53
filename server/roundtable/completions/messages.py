"""Reads a request's `messages`, as text."""

from typing import Any, NamedTuple

from roundtable.completions.bounds import MAX_MESSAGES
from roundtable.completions.errors import too_long, unsupported
from roundtable.errors import bad_field
from roundtable.exports.wording import opening
from roundtable_schemas.base import clean_text

_ROLES = {"system": "system", "developer": "system", "user": "user", "assistant": "assistant"}
_NO_TOOLS = "a council calls none of the client's tools."


class Message(NamedTuple):
    role: str
    """`system`, `user` or `assistant`."""
    text: str
    name: str = ""
    """Of a user, where a conversation has several."""


def read_messages(given: Any) -> tuple[list[Message], Message]:
    """The history in its order, and the question."""
    if not isinstance(given, list):
        raise bad_field("messages", "is required, and must be a list.")
    if len(given) > MAX_MESSAGES:
        raise too_long(f"must have at most {MAX_MESSAGES:,} entries, and has {len(given):,}.")
    messages = [_message(each, f"messages[{index}]") for index, each in enumerate(given)]
    if not (asked := [index for index, each in enumerate(messages) if each.role == "user"]):
        raise bad_field("messages", "must have a user message. The last one is the question.")
    for index, each in enumerate(messages[asked[-1] :], asked[-1]):
        if each.role == "assistant" and each.text:
            why = "follows the question, and a council cannot go on from a reply that was begun."
            raise unsupported(f"messages[{index}]", why)
    question = messages.pop(asked[-1])
    return [each for each in messages if each.text], question


def _message(given: Any, place: str) -> Message:
    if not isinstance(given, dict):
        raise bad_field(place, "must be a JSON object.")
    if (role := given.get("role")) in ("tool", "function"):
        raise unsupported(f"{place}.role", f"cannot be {role}: {_NO_TOOLS}")
    if not isinstance(role, str) or role not in _ROLES:
        raise bad_field(f"{place}.role", f"must be one of: {', '.join(_ROLES)}.")
    for field in ("tool_calls", "function_call"):
        if given.get(field):
            raise unsupported(f"{place}.{field}", f"is not supported: {_NO_TOOLS}")
    if given.get("audio"):
        raise unsupported(f"{place}.audio", "is not supported: a council reads only text here.")
    content = given.get("content")
    if content is None and role == "assistant":
        content = given.get("refusal") or ""
    name = given.get("name") if role == "user" else None
    return Message(
        _ROLES[role],
        _text(content, f"{place}.content"),
        opening(clean_text(name)) if isinstance(name, str) else "",
    )


def _text(content: Any, place: str) -> str:
    if isinstance(content, list):
        parts = (_part(each, f"{place}[{index}]") for index, each in enumerate(content))
        content = "\n\n".join(parts)
    if not isinstance(content, str):
        raise bad_field(place, "must be a string, or a list of text parts.")
    text = clean_text(content)
    return text if text.strip() else ""


def _part(part: Any, place: str) -> str:
    if not (isinstance(part, dict) and isinstance(kind := part.get("type"), str)):
        raise bad_field(place, "must be a JSON object with a type.")
    if kind not in ("text", "refusal"):
        why = "a council reads only text here. Attach images and files in the web app."
        raise unsupported(f"{place}.type", f"cannot be {opening(clean_text(kind))}: {why}")
    if not isinstance(text := part.get(kind), str):
        raise bad_field(f"{place}.{kind}", "must be a string.")
    return text
