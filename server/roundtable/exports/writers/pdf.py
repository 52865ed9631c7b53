"""A PDF, set by Typst. The document reaches `page.typ` as JSON, and no part of it is evaluated."""

import json
import re
import unicodedata
from dataclasses import is_dataclass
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
    parts = {"title": doc.Heading(0, document.title), "blocks": document.blocks}
    content = json.dumps(parts | {"subtitle": document.subtitle}, default=_data, ensure_ascii=False)
    drawn = (each for each in sorted(set(content)) if _takes_a_glyph(each))
    return typst.compile(
        str(_TEMPLATE),
        font_paths=[str(distribution(name).locate_file(name)) for name in _FONT_PACKAGES],
        ignore_system_fonts=True,
        sys_inputs={"document": content, "characters": "".join(drawn)},
        timestamp=int(document.made_at.timestamp()),
    )


def _data(part: object) -> dict[str, Any]:
    assert is_dataclass(part)
    data = {"is": type(part).__name__, **vars(part)}
    if isinstance(part, doc.Paragraph | doc.Heading):
        text = part.text if isinstance(part, doc.Heading) else doc.words(part.inlines)
        found = (name for name, letters in _LANGUAGES.items() if re.search(letters, text))
        data |= {"rtl": doc.right_to_left(text), "language": next(found, "en")}
    return data


def _takes_a_glyph(character: str) -> bool:
    category = unicodedata.category(character)
    return not character.isascii() and category[0] not in "MZ" and category != "Cf"
