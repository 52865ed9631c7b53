"""Finds the CSS declarations that apply to each element, of those that bear on its text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from roundtable.extraction.html.limits import (
    MAX_STYLE_CHARACTERS,
    MAX_STYLE_MATCHES,
    MAX_STYLE_RULES,
)
from roundtable.extraction.limits import MB
from roundtable.extraction.results import too_complex

Style = Mapping[str, str]
"""Values by property. The `content` of the two pseudo-elements is under "before" and "after"."""

_PROPERTIES = re.compile(
    r"display|visibility|overflow|max-height|float|position|top|vertical-align|white-space|content"
    r"|font|font-size|font-family|(?:margin|padding)-(?:left|right)|text-decoration|list-style"
    r"|color|background|background-image|opacity|animation|transition|transform"
)
_SHORTHANDS = {"text-decoration-line": "text-decoration", "list-style-type": "list-style"}
_SHORTHANDS |= {"background-color": "background", "animation-name": "animation"}
_SHORTHANDS |= {"transition-property": "transition"}
_PSEUDO_ELEMENT = re.compile(r"::?(before|after)$")
_EMBEDDED_FILE = re.compile(r";base64,[\w+/=]+")
_MEDIA_CONDITION = re.compile(r"\(\s*(min|max)-(?:device-)?width\s*:\s*(\d+)[.\d]*(px|r?em)\s*\)")
_SCREEN_PIXELS = 1280
_PIXELS_IN_EM = 16


class _Rule(NamedTuple):
    specificity: tuple[int, int, int]
    selector: str
    classes: frozenset[str]
    """Those that a page must use for the rule to match anything."""
    normal: Style
    important: Style


class Styles:
    def __init__(self, page: LexborHTMLParser, sheets: list[str]) -> None:
        # Pasted text brings the same sheet again and again, and only the last of them counts.
        sheets = [_EMBEDDED_FILE.sub("", sheet) for sheet in dict.fromkeys(sheets[::-1])][::-1]
        if sum(map(len, sheets)) > MAX_STYLE_CHARACTERS:
            raise too_complex(f"needs more than {MAX_STYLE_CHARACTERS // MB} MB of styles")
        used = {
            name
            for node in page.css("[class]")
            for name in attribute(node, "class").lower().split()
        }
        rules = [rule for sheet in sheets for rule in _parse(sheet) if rule.classes <= used]
        if len(rules) > MAX_STYLE_RULES:
            raise too_complex(f"needs more than {MAX_STYLE_RULES:,} style rules")

        self._normal: dict[int, dict[str, str]] = defaultdict(dict)
        self._important: dict[int, dict[str, str]] = defaultdict(dict)
        matches = 0
        for rule in sorted(rules, key=lambda rule: rule.specificity):
            nodes = _matching(page, rule.selector)
            if (matches := matches + len(nodes)) > MAX_STYLE_MATCHES:
                raise too_complex(f"applies style rules more than {MAX_STYLE_MATCHES:,} times")
            for node in nodes:
                self._normal[node.mem_id].update(rule.normal)
                if rule.important:
                    self._important[node.mem_id].update(rule.important)

    def of(self, node: LexborNode) -> Style:
        normal, important = _inline(attribute(node, "style"))
        key = node.mem_id
        return {**self._normal.get(key, {}), **normal, **self._important.get(key, {}), **important}


def attribute(node: LexborNode, name: str) -> str:
    return node.attrs.get(name) or ""


def is_for_screens(media: str) -> bool:
    """Whether a media query holds on a desktop's screen."""

    def holds(condition: re.Match[str]) -> str:
        pixels = int(condition[2]) * (1 if condition[3] == "px" else _PIXELS_IN_EM)
        return "all" if (pixels <= _SCREEN_PIXELS) == (condition[1] == "min") else "none"

    queries = _MEDIA_CONDITION.sub(holds, media.lower()).split(",")
    return any(set(query.split()) <= {"only", "all", "screen", "and"} for query in queries)


def _matching(page: LexborHTMLParser, selector: str) -> list[LexborNode]:
    try:
        return page.css(selector)
    except SelectolaxError:
        # Browsers, too, pass over a selector that they do not know.
        return []


@lru_cache(maxsize=16)
def _parse(sheet: str) -> list[_Rule]:
    """Cached because the chapters of a book share their sheets. A repeated rule counts once."""
    rules = list(_rules(tinycss2.parse_stylesheet(sheet, skip_comments=True)))
    return [*{repr(rule): rule for rule in reversed(rules)}.values()][::-1]


def _rules(parsed: list[Any]) -> Iterator[_Rule]:
    for rule in parsed:
        if rule.type == "qualified-rule":
            normal, important = _declarations(rule.content)
            if normal or important:
                yield from (_rule(tokens, normal, important) for tokens in _selectors(rule.prelude))
        elif rule.type == "at-rule" and rule.content:
            kind = rule.lower_at_keyword
            if kind == "layer" or (
                kind == "media" and is_for_screens(tinycss2.serialize(rule.prelude))
            ):
                yield from _rules(tinycss2.parse_rule_list(rule.content, skip_comments=True))


def _selectors(prelude: list[Any]) -> list[list[Any]]:
    selectors: list[list[Any]] = [[]]
    for token in prelude:
        if token == ",":
            selectors.append([])
        else:
            selectors[-1].append(token)
    return selectors


def _rule(tokens: list[Any], normal: Style, important: Style) -> _Rule:
    pairs = zip([None, *tokens], tokens, strict=False)
    names = [(before, token.lower_value) for before, token in pairs if token.type == "ident"]
    classes = [name for before, name in names if before == "."]
    tags = sum(before not in (".", ":") for before, _ in names)
    kinds = [token.type for token in tokens]
    specificity = kinds.count("hash"), len(names) - tags + kinds.count("[] block"), tags

    selector = tinycss2.serialize(tokens).strip()
    if pseudo := _PSEUDO_ELEMENT.search(selector):
        content = {**normal, **important}.get("content")
        selector = selector[: pseudo.start()]
        normal, important = {pseudo[1]: content} if content else {}, {}
    return _Rule(specificity, selector, frozenset(classes), normal, important)


@lru_cache(maxsize=4096)
def _inline(style: str) -> tuple[Style, Style]:
    return _declarations(_EMBEDDED_FILE.sub("", style))


def _declarations(source: str | list[Any]) -> tuple[Style, Style]:
    """The normal ones, and the important ones."""
    found: tuple[dict[str, str], dict[str, str]] = {}, {}
    for each in tinycss2.parse_blocks_contents(source, skip_comments=True):
        if each.type == "declaration":
            name = _SHORTHANDS.get(each.lower_name, each.lower_name)
            if _PROPERTIES.fullmatch(name):
                value = tinycss2.serialize(each.value).strip()
                found[each.important][name] = value if name == "content" else value.lower()
    return found
