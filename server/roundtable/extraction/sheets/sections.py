"""Picks the section of a number format, such as `0.0;(0.0);"-"`, that displays a value."""

import operator
import re
from functools import cache

LITERAL = r'"[^"]*"|[\\_*].|\[(?!(?:h+|m+|s+)\])[^\]]*\]'
"""Quoted text, an escaped character, padding, or a colour, currency or condition in brackets."""

_SECTION = re.compile(rf";((?:{LITERAL}|[^;])*)")
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) ?(-?\d*\.?\d+)\]")
_COMPARISONS = {
    **{"<": operator.lt, "<=": operator.le, "=": operator.eq},
    **{">": operator.gt, ">=": operator.ge, "<>": operator.ne},
}


def section_for(value: float, code: str) -> tuple[str, bool]:
    """The section, and whether it is one of several, each of which writes its own sign."""
    sections = _sections(code)
    for section, comparison, limit in sections[:-1]:
        if _COMPARISONS[comparison](value, limit):
            return section, True
    return sections[-1][0], len(sections) > 1


@cache
def _sections(code: str) -> list[tuple[str, str, float]]:
    """Each section for numbers with its condition. Unless they say so, they go by the sign."""
    texts = _SECTION.findall(f";{code}")
    texts = [text for text in texts[:3] if "@" not in re.sub(LITERAL, "", text)] or ["General"]
    usual = (">" if len(texts) == 3 else ">=", "<", "=")
    sections = []
    for text, comparison in zip(texts, usual, strict=False):
        found = _CONDITION.search(text)
        condition = (found[1], float(found[2])) if found else (comparison, 0.0)
        sections.append((_CONDITION.sub("", text), *condition))
    return sections
