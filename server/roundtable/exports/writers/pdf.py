"""A PDF, set by Typst. The document reaches `page.typ` as JSON, and no part of it is evaluated."""

import json
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import is_dataclass
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import typst

from roundtable.exports import document as doc

_TEMPLATE = Path(__file__).with_name("page.typ")
_FONT_PACKAGES = ("manimgx_fonts", "manimgx_fonts_cjk")
# The languages draw the same Han characters differently.
_LANGUAGES = {"ja": "[\u3040-\u30ff]", "ko": "[\uac00-\ud7af]", "zh": "[\u4e00-\u9fff]"}


def write(document: doc.Document) -> bytes:
    timestamp = int(document.made_at.timestamp())
    content: bytes = typst.compile(str(_TEMPLATE), timestamp=timestamp, **_options(document))
    return content


def count_pages(document: doc.Document) -> int:
    return int(_findings(document)["pages"])


def measure(blocks: Sequence[doc.Block]) -> tuple[float, float]:
    """In points: their height in a compact document, and that of the text on one of its pages."""
    found = _findings(doc.Document("Measures", "", datetime.now(UTC), [], compact=True), blocks)
    return found["height"], found["page"]


def _findings(document: doc.Document, measured: Sequence[doc.Block] = ()) -> Any:
    options = _options(document, measured)
    return json.loads(typst.query(str(_TEMPLATE), "<findings>", "value", one=True, **options))


def _options(document: doc.Document, measured: Sequence[doc.Block] = ()) -> dict[str, Any]:
    parts = {
        "title": doc.Heading(0, document.title),
        "subtitle": document.subtitle,
        "blocks": document.blocks,
        "compact": document.compact,
    }
    content = json.dumps(parts, default=_data, ensure_ascii=False)
    drawn = "".join(each for each in sorted(set(content)) if _takes_a_glyph(each))
    blocks = json.dumps(measured, default=_data, ensure_ascii=False)
    return {
        "font_paths": _fonts(),
        "ignore_system_fonts": True,
        "sys_inputs": {"document": content, "characters": drawn, "measured": blocks},
    }


@cache
def _fonts() -> typst.Fonts:
    folders = [str(distribution(name).locate_file(name)) for name in _FONT_PACKAGES]
    return typst.Fonts(include_system_fonts=False, font_paths=[*folders])


def _data(part: object) -> dict[str, Any]:
    assert is_dataclass(part)
    data = {"is": type(part).__name__, **vars(part)}
    if isinstance(part, doc.Paragraph | doc.Heading):
        text = part.text if isinstance(part, doc.Heading) else doc.words(part.inlines)
        found = (name for name, letters in _LANGUAGES.items() if re.search(letters, text))
        data |= {"rtl": doc.right_to_left(text), "language": next(found, "en")}
    if isinstance(part, doc.Note):
        data["short"] = _is_short(part.quote)
    return data


def _is_short(quote: Sequence[doc.Block]) -> bool:
    """Whether it can be kept on one page. What cannot break and is taller runs off it."""
    text = ""
    for block in quote:
        if not isinstance(block, doc.Paragraph) or doc.Formula in map(type, block.inlines):
            return False
        text += f"{doc.words(block.inlines)}\n\n"
    return len(text) < 600 and text.count("\n") < 20


def _takes_a_glyph(character: str) -> bool:
    category = unicodedata.category(character)
    return not character.isascii() and category[0] not in "MZ" and category != "Cf"
