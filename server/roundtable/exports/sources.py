"""What a run's sources say, beside a claim and in a part of their own."""

from collections.abc import Iterator, Sequence

from roundtable.exports import citing, wording
from roundtable.exports.code import listing, numbered, stretches
from roundtable.exports.document import (
    Block,
    Code,
    Heading,
    Inline,
    Label,
    Note,
    Paragraph,
    Quote,
    Text,
    plain,
)
from roundtable.exports.links import Links
from roundtable.exports.prose import linked
from roundtable_schemas.runs import Run
from roundtable_schemas.sources import CitedSource, SourcePassage

MAX_QUOTED = 3
"""Of the passages that contradict one claim. The others are named."""


class Sources:
    def __init__(self, run: Run) -> None:
        self._passages = {
            passage.id: (source, passage) for source in run.sources for passage in source.passages
        }

    def said(self, passage_ids: Sequence[str]) -> Iterator[tuple[str, str, str]]:
        """The ID, the place and the words of each of the first few."""
        for each in passage_ids[:MAX_QUOTED]:
            if each in self._passages:
                source, passage = self._passages[each]
                place = filter(None, (wording.opening(source.title), place_of(passage)))
                yield each, ", ".join(place), words_of(source, passage)

    def contradiction(self, passage_ids: Sequence[str], links: Links) -> Iterator[Block]:
        for each, place, words in self.said(passage_ids):
            yield Paragraph([*links.to([each]), Text(f" ({place}) says:")], "aside")
            yield Quote(plain(words))
        if rest := passage_ids[MAX_QUOTED:]:
            yield Paragraph([Text("See also "), *links.to_sources(rest), Text(".")], "aside")


def place_of(passage: SourcePassage) -> str:
    """For where there is no room for the warning itself."""
    return wording.opening(passage.locator) + ", read with a warning" * bool(passage.warning)


def words_of(source: CitedSource, passage: SourcePassage) -> str:
    """Plain text. A table's row has each value after its column's name."""
    if source.withheld:
        return wording.WITHHELD
    cells = (f"{name}: {value}" if name else value for name, value in passage.cells if value)
    return " · ".join(cells) or passage.text


def about(source: CitedSource) -> list[Inline]:
    address = [Text(" · "), linked(source.url, source.url)] if source.url else []
    return [Text(wording.kind_and_date(source)), *address]


def source_blocks(run: Run, links: Links) -> Iterator[Block]:
    if run.sources:
        yield Heading(2, "Sources")
    for source in run.sources:
        yield Heading(4, f"{source.id} · {wording.opening(source.title)}", links.anchor(source.id))
        yield Paragraph(about(source), "aside")
        if source.withheld:
            yield from plain(wording.WITHHELD, "caution")
        for passages in stretches(source):
            yield _note(source, passages, links)


def _note(source: CitedSource, passages: Sequence[SourcePassage], links: Links) -> Note:
    first, is_code = passages[0], source.path is not None
    lead = [Text(wording.opening(first.locator))] if first.locator.strip() and not is_code else []
    if citers := dict.fromkeys(by for each in passages for by in links.cited_in.get(each.id, [])):
        lead += [Text(" · cited in " if lead else "Cited in "), *links.to(citers)]
    quote: list[Block] = []
    if not source.withheld:
        lines = listing(numbered(passages), most=None, chars=None) if is_code else []
        quote += [Code("\n".join(lines))] if lines else plain(words_of(source, first))
    quote += plain(first.warning, "caution")
    [name] = citing.ranges(each.id for each in passages)
    return Note(Label("passage", name, links.anchor(first.id)), lead, quote)
