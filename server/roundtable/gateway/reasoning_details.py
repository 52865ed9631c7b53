"""Joins the fragments of `reasoning_details`. A provider checks the signature of the whole text."""

import json
from typing import Any

_TEXT_FIELDS = {"reasoning.text": "text", "reasoning.summary": "summary"}
"""Details of any other type are encrypted, and arrive whole."""


def merge_details(delta: dict[str, Any], details: list[dict[str, Any]]) -> tuple[str, int]:
    """Returns the delta's readable reasoning, and by how many characters `details` have grown."""
    fragments, readable, grown = delta.get("reasoning_details"), "", 0
    for fragment in fragments if isinstance(fragments, list) else ():
        if not isinstance(fragment, dict):
            continue
        field = text_field(fragment)
        text = _text(fragment, field)
        readable += text
        if field and details and _continues(details[-1], fragment):
            whole = details[-1]
            whole[field] = _text(whole, field) + text
            # The signature comes last, in a fragment of its own.
            news = {
                name: value for name, value in fragment.items() if value and not whole.get(name)
            }
            whole |= news
            grown += len(text) + (len(json.dumps(news)) if news else 0)
        else:
            details.append(fragment)
            grown += len(json.dumps(fragment, ensure_ascii=False))
    return readable, grown


def text_field(fragment: dict[str, Any]) -> str:
    """The name of the field that holds its readable text. Empty if it has none."""
    return _TEXT_FIELDS.get(str(fragment.get("type")), "")


def _continues(whole: dict[str, Any], fragment: dict[str, Any]) -> bool:
    return all(whole.get(name) == fragment.get(name) for name in ("type", "index"))


def _text(detail: dict[str, Any], field: str) -> str:
    return text if isinstance(text := detail.get(field), str) else ""
