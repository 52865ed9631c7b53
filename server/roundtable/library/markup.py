"""A result as Markdown and as HTML. It is set as an export is, so models' text stays text."""

from collections.abc import Iterator, Sequence
from itertools import count

from markdown_it import MarkdownIt

from roundtable.exports import citing, wording
from roundtable.exports.bounds import bounded
from roundtable.exports.briefing import Briefing
from roundtable.exports.document import Block, Quote, plain
from roundtable.exports.links import Links
from roundtable.exports.prose import read_prose
from roundtable.exports.sources import source_blocks
from roundtable.exports.unfinished import conclusion_broke_off
from roundtable.exports.writers import md
from roundtable_schemas.runs import Run

_PARSER = bounded(
    MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("image")
)


def markdown(run: Run, warnings: Sequence[str]) -> str:
    return md.write_blocks([*_blocks(run, warnings)]).strip()


def html(text: str) -> str:
    # The classes keep a notebook's MathJax from reading what stands between two prices.
    return f'<div class="tex2jax_ignore mathjax_ignore">\n{_PARSER.render(text)}</div>'


def _blocks(run: Run, warnings: Sequence[str]) -> Iterator[Block]:
    for warning in warnings:
        yield Quote(plain(f"Warning: {warning}"))
    for notice in run.notices:
        yield Quote(plain("Warning: " * wording.is_warning(notice) + notice.message))
    links = Links(run, 1, count(1))
    if run.brief:
        yield from Briefing(run, run.brief, links).blocks()
    elif run.conclusion:
        unknown = citing.unknown_in(run.conclusion, citing.known_ids(run))
        refer = links.sources_in(citing.cited_by(run.conclusion, run), unknown)
        yield from read_prose(run.conclusion, refer=refer, unfinished=conclusion_broke_off(run))
    yield from source_blocks(run, links)
