"""A model's Markdown, set for a terminal."""

from markdown_it import MarkdownIt
from rich.markdown import Markdown

from roundtable.cli.terminal import printable
from roundtable.exports.bounds import bounded

# Entities stay as written too: `&#27;` must not become an escape character.
_PARSER = bounded(MarkdownIt("commonmark", {"html": False}).enable("table").disable("entity"))


def markdown(text: str) -> Markdown:
    # Rich drops HTML, and with it the `<T>` of `List<T>`, so it is given a parse that has none.
    prose = Markdown("", hyperlinks=False)
    prose.parsed = _PARSER.parse(printable(text))
    return prose
