"""A run's result alone as Markdown: the conclusion or the brief, its sources and its warnings."""

from collections.abc import Iterator, Sequence
from itertools import count

from roundtable.exports import citing, wording
from roundtable.exports.briefing import Briefing
from roundtable.exports.document import Block, Paragraph, Text, plain
from roundtable.exports.links import Links
from roundtable.exports.sources import source_blocks
from roundtable.exports.syntax import read_blocks
from roundtable.exports.writers.md import write_blocks
from roundtable_schemas.runs import Run


def as_markdown(run: Run, warnings: Sequence[str]) -> str:
    """A conclusion stays as its model wrote it. All else is escaped, as in an export."""
    links, conclusion = Links(run, 1, count(1)), run.conclusion or ""
    notes = write_blocks([*_notes(run, links), *_notices(run, warnings)])
    return "\n\n".join(filter(None, [_with_code_closed(conclusion.rstrip()), notes]))


def escaped(text: str) -> str:
    return write_blocks([*plain(wording.one_line(text))])


def _notes(run: Run, links: Links) -> Iterator[Block]:
    if brief := run.brief:
        yield from Briefing(run, brief, links).blocks()
        cited = {id_ for claim in wording.all_claims(brief) for id_ in claim.evidence}
        cited |= {id_ for group in links.citations.values() for id_ in group[0].sources}
    else:
        cited = set(citing.cited_by(run.conclusion or "", run))
    # The run also has the sources that only its turns cite.
    sources = [
        source.model_copy(update={"passages": passages})
        for source in run.sources
        if (passages := [each for each in source.passages if each.id in cited])
    ]
    yield from source_blocks(run.model_copy(update={"sources": sources}), links)


def _notices(run: Run, warnings: Sequence[str]) -> Iterator[Block]:
    said = [(wording.is_warning(each), each.message) for each in run.notices]
    if unknown := citing.unknown_in(run.conclusion or "", citing.known_ids(run)):
        said.append((True, wording.not_shown(unknown)))
    for is_warning, message in [*said, *((True, each) for each in warnings)]:
        label = "Warning:" if is_warning else "Note:"
        yield Paragraph([Text(label, ("strong",)), Text(f" {wording.one_line(message)}")])


def _with_code_closed(markdown: str) -> str:
    """A block of code that is left open would swallow the notes."""
    if "```" not in markdown and "~~~" not in markdown:
        return markdown
    last = read_blocks(f"{markdown}\n\nMore.")[-1]
    return f"{markdown}\n{last.markup}" if last.type == "fence" else markdown
