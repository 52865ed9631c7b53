"""Puts together the tool calls that a stream sends in pieces, in any provider's dialect."""

import json
from typing import Any

from roundtable.calls import Reply, ToolCall, can_be_echoed
from roundtable.loose_json import count, dig, label, parse_json

MAX_TOOL_CALLS = 20

_SIGNATURES = ("thought_signature", "extra_content")
"""Gemini refuses the next request unless these come back as they were sent."""


def read_tool_calls(delta: dict[str, Any], reply: Reply) -> bool:
    """Returns whether the delta added to a call."""
    pieces, grew = delta.get("tool_calls"), False
    for piece in pieces if isinstance(pieces, list) else ():
        if isinstance(piece, dict) and (call := _call_of(piece, reply.tool_calls)):
            before = call.name, len(call.arguments)
            _add(piece, call, reply.most_argument_chars)
            grew |= before != (call.name, len(call.arguments))
    return grew


def _call_of(piece: dict[str, Any], calls: list[ToolCall]) -> ToolCall | None:
    """A piece may lack its index, its ID or both. Some servers give every call the index 0."""
    index, id_ = count(piece.get("index")), label(piece.get("id"), 200)
    alike = [call for call in calls if index in (None, call.index) and id_ in (None, call.id)]
    # With no ID to go by, a name after whole arguments begins another call.
    named = id_ is None and dig(piece, "function.name")
    if alike and not (named and parse_json(alike[-1].arguments) is not None):
        return alike[-1]
    if len(calls) == MAX_TOOL_CALLS:
        return None
    # Nine letters and digits, which is the only form that Mistral's templates take.
    calls.append(ToolCall(id=id_ or f"call{len(calls):05}", index=index))
    return calls[-1]


def _add(piece: dict[str, Any], call: ToolCall, most_chars: int) -> None:
    call.name = call.name or label(dig(piece, "function.name"), 64) or ""
    arguments = dig(piece, "function.arguments")
    if isinstance(arguments, dict):
        arguments = json.dumps(arguments)
    if isinstance(arguments, str):
        call.arguments = (call.arguments + arguments)[:most_chars]
    call.signatures |= {
        name: piece[name] for name in _SIGNATURES if piece.get(name) and can_be_echoed(piece[name])
    }
