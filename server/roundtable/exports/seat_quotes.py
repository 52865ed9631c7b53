"""Seats' words that the server picked out: open objections, and what a judge went by."""

from collections.abc import Iterator, Sequence

from roundtable.exports import wording
from roundtable.exports.document import Block, Heading, Items, Paragraph, Quote, Text
from roundtable.exports.links import Links
from roundtable.exports.quoting import Quotes
from roundtable_schemas import asides
from roundtable_schemas.runs import Run


def still_open(run: Run, links: Links, level: int) -> Iterator[Block]:
    if run.open_objections:
        yield Heading(level, wording.STILL_OPEN, links.anchor(wording.STILL_OPEN))
        yield from seat_quotes(run, run.open_objections, links)


def seat_quotes(run: Run, quotes: Sequence[asides.Quote], links: Links) -> Iterator[Block]:
    passages, turns = Quotes(run), {turn.id: turn for turn in run.turns}

    def item(quote: asides.Quote) -> list[Block]:
        turn = turns.get(quote.turn_id)
        refer = links.sources_in(*(turn.sources, turn.unknown_sources) if turn else ([], []))
        where = links.to([quote.passage_id or quote.turn_id])
        return [
            Paragraph([Text(f"{wording.who(run, quote.seat)} in "), *where, Text(":")], "aside"),
            Quote(passages.read(quote.passage_id, quote.text, refer=refer)),
        ]

    if quotes:
        yield Items([*map(item, quotes)])
