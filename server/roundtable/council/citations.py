"""Ties the citations in a seat's or the organizer's text to the passages of sources."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

from roundtable.council.addresses import one_spelling
from roundtable.council.source import Source
from roundtable.provenance.citing import Link, Mention, mentions_and_links
from roundtable.provenance.rules_1.matching import overlap
from roundtable_schemas.sources import CitedSource
from roundtable_schemas.turns import Passage

MAX_READ = 1_000
"""Of the IDs and links in one text."""
MAX_RANGE = 50
MAX_CITED_PASSAGES = 200
"""By one turn or conclusion."""
MAX_CITED_LINES = 1_000
"""The same for a project's lines, which are short and are cited in ranges."""
WHOLE_UP_TO = 8
"""To cite a longer source as a whole is to cite only its passages that match best."""
BEST_MATCHES = 3
LEAST_MATCH = 0.3
MAX_MATCHED = 20_000
"""The passages that are compared for one text, over all its citations of whole sources."""


@dataclass
class Cited:
    """What one text cites."""

    passages: list[Passage]
    """Its own, each with its `sources`."""
    ids: list[str]
    unknown: list[str]
    sources: list[CitedSource]


class CitationReader:
    def __init__(self, text: str, passages: Sequence[Passage], shown: Mapping[str, Source]) -> None:
        self._text = text
        self._shown = shown
        self._passages = [each.model_copy(update={"sources": []}) for each in passages]
        self._left_to_match = MAX_MATCHED
        self._at_address: dict[str, list[Source]] = {}
        for source in shown.values():
            if source.about.url:
                self._at_address.setdefault(one_spelling(source.about.url), []).append(source)

    def read(self) -> Cited:
        cites = [*islice(mentions_and_links(self._text), MAX_READ)]
        placed = [(cite, self._passages_at(cite.at)) for cite in cites]
        with_ids = {each.id for cite, own in placed if isinstance(cite, Mention) for each in own}
        ids: dict[str, None] = {}
        unknown: dict[str, None] = {}
        for cite, own in placed:
            # Beside an ID, a link only repeats less exactly what is cited.
            if isinstance(cite, Link) and any(each.id in with_ids for each in own):
                continue
            found = self._resolved(cite, own[0] if own else None)
            if found is None and isinstance(cite, Mention) and self._is_meant_as_one(cite):
                unknown[cite.written] = None
            for id_ in found or []:
                is_line = self._shown[id_.partition(".")[0]].about.path
                if id_ in ids or len(ids) < (MAX_CITED_LINES if is_line else MAX_CITED_PASSAGES):
                    ids[id_] = None
                    for passage in (each for each in own if id_ not in each.sources):
                        passage.sources.append(id_)
        numbers: dict[str, list[int]] = {}
        for source_id, _, number in (id_.partition(".") for id_ in ids):
            numbers.setdefault(source_id, []).append(int(number))
        sources = [self._shown[id_].cited(each) for id_, each in numbers.items()]
        return Cited(self._passages, [*ids], [*unknown], sources)

    def _passages_at(self, at: int) -> list[Passage]:
        """In a heading or a header, those under it. Between passages, the one before."""
        following = bisect_right(self._passages, at, key=lambda passage: passage.start)

        def stands_under_it(passage: Passage) -> bool:
            return any(
                each and each.start <= at < each.end for each in (passage.heading, passage.header)
            )

        under = [*takewhile(stands_under_it, self._passages[following : following + MAX_RANGE])]
        return under or self._passages[max(following, 1) - 1 : max(following, 1)]

    def _is_meant_as_one(self, mention: Mention) -> bool:
        # With no source at all, "[S3]" is about something else.
        return mention.in_brackets and bool(mention.numbers is not None or self._shown)

    def _resolved(self, cite: Mention | Link, passage: Passage | None) -> list[str] | None:
        """None if it names nothing that exists."""
        if isinstance(cite, Link):
            sources = self._at_address.get(one_spelling(cite.address), [])
            return [id_ for each in sources for id_ in self._meant_of(each, cite.at, passage)]
        if (source := self._shown.get(cite.source_id)) is None:
            return None
        if (numbers := cite.numbers) is None:
            return self._meant_of(source, cite.at, passage)
        if not (numbers and numbers[0] in source.texts and numbers[-1] in source.texts):
            return None
        return [f"{cite.source_id}.{n}" for n in numbers[:MAX_RANGE] if n in source.texts]

    def _meant_of(self, source: Source, at: int, passage: Passage | None) -> list[str]:
        """The passages that a citation of the whole source stands for."""
        numbers = [*source.texts] if len(source.texts) <= WHOLE_UP_TO else []
        if not numbers and len(source.texts) <= self._left_to_match:
            self._left_to_match -= len(source.texts)
            start = passage.start if passage else self._text.rfind("\n", 0, at) + 1
            said = self._text[max(start, at - 500) : at + 100]
            match = {number: overlap(said, text) for number, text in source.texts.items()}
            best = sorted(match, key=lambda number: -match[number])[:BEST_MATCHES]
            numbers = sorted(number for number in best if match[number] >= LEAST_MATCH)
        return [f"{source.about.id}.{number}" for number in numbers]
