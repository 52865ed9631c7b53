"""A model's Markdown, set for a terminal."""

from itertools import pairwise

from markdown_it.token import Token
from rich.markdown import Markdown

from roundtable.cli.terminal import printable
from roundtable.exports.syntax import new_parser, read_blocks, read_inlines
from roundtable.exports.unfinished import closed, open_end

# Entities stay as written: `&#27;` must not become an escape character.
_PARSER = new_parser().disable("entity")


def markdown(text: str, *, unfinished: bool = False) -> Markdown:
    # Rich drops HTML, and with it the `<T>` of `List<T>`, so it is given a parse that has none.
    prose = Markdown("", hyperlinks=False)
    prose.parsed = _parsed(printable(text), unfinished)
    return prose


def _parsed(text: str, unfinished: bool) -> list[Token]:
    """Rich knows no formulas, so each is given to it as code."""
    tokens = read_blocks(text, _PARSER)
    if unfinished and (end := open_end(text, tokens)):
        end.content = closed(end.content)
    for opening, token in pairwise(tokens):
        if token.type == "inline":
            token.children = read_inlines(opening, token.content, _PARSER)
    for token in tokens:
        if token.type == "formula":
            token.type, token.tag, token.content = "fence", "code", token.content.strip()
        for child in token.children or []:
            if child.type == "formula":
                child.type, child.tag = "code_inline", "code"
    return tokens
