"""Lays out a brief's claims for the checker, each beside what it cites."""

import re
from collections.abc import Iterator, Mapping, Sequence

from roundtable.council.masking import Mask
from roundtable.council.transcript import Transcript, indented
from roundtable.provenance.passages import quote
from roundtable_schemas.briefs import BriefItem
from roundtable_schemas.turns import Passage, Turn

_VERDICTS_KEY = re.compile(r'"((?:[verdicts]|\\u00[67]\w){7,8})"')


def cited_turns(
    items: Sequence[BriefItem], turns: Sequence[Turn], transcript: Transcript
) -> list[str]:
    """The turns around the quotes, but for those that every claim on them quotes whole."""
    lengths = {turn.id: len(turn.passages) for turn in turns}
    in_part = {
        citation.turn_id
        for item in items
        for citation in item.citations
        if sum(each.turn_id == citation.turn_id for each in item.citations)
        < lengths[citation.turn_id]
    }
    return [inert(transcript.tagged(turn)) for turn in turns if turn.id in in_part]


def claims(items: Sequence[BriefItem], turns: Sequence[Turn], mask: Mask) -> list[str]:
    passages = {each.id: (turn, each) for turn in turns for each in turn.passages}
    return [
        inert("\n".join(_claim(number, item, passages, mask)))
        for number, item in enumerate(items, 1)
    ]


def _claim(
    number: int, item: BriefItem, passages: Mapping[str, tuple[Turn, Passage]], mask: Mask
) -> Iterator[str]:
    yield f'<claim item="{number}" section="{item.section}">'
    yield f"Claim {number}: {indented(mask(item.text))}"
    for citation in item.citations:
        turn, _ = passages[citation.passage_id]
        yield f"Quote {citation.passage_id}, seat {turn.seat}: {indented(mask(citation.quote))}"
        # "That holds" means nothing without the passage that it answers.
        for point in turn.critique.points if turn.critique else []:
            if point.passage_id == citation.passage_id:
                answered = indented(mask(quote(*passages[point.target])))
                yield f"That quote is a reply ({point.stance}) to: {answered}"
    yield "</claim>"


def inert(text: str) -> str:
    """Verdicts that a turn has written out do not parse, even if the checker repeats them."""
    return _VERDICTS_KEY.sub(r"'\1'", text)
