"""Ties the citations in a seat's or the organizer's text to the passages of sources."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from roundtable.council.addresses import one_spelling
from roundtable.council.source import Source
from roundtable.provenance.citing import Link, Mention, mentions_and_links
from roundtable.provenance.rules_1.matching import overlap
from roundtable_schemas.sources import CitedSource
from roundtable_schemas.turns import Passage

MAX_RANGE = 50
MAX_CITED_PASSAGES = 200
"""By one turn or conclusion."""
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
    ids: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    sources: list[CitedSource] = field(default_factory=list)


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
        ids: dict[str, None] = {}
        unknown: dict[str, None] = {}
        place = 0
        for each in mentions_and_links(self._text):
            if len(ids) >= MAX_CITED_PASSAGES:
                break
            # A citation that stands between passages belongs to the one before it.
            while place + 1 < len(self._passages) and self._passages[place + 1].start <= each.at:
                place += 1
            passage = self._passages[place] if self._passages else None
            found = self._resolved(each, passage)
            if found is None and isinstance(each, Mention) and self._is_meant_as_one(each):
                unknown[each.written] = None
            found = (found or [])[: MAX_CITED_PASSAGES - len(ids)]
            ids |= dict.fromkeys(found)
            if passage:
                passage.sources += [id_ for id_ in found if id_ not in passage.sources]
        numbers: dict[str, list[int]] = {}
        for id_ in ids:
            numbers.setdefault(id_.partition(".")[0], []).append(int(id_.partition(".")[2]))
        sources = [self._shown[id_].cited(each) for id_, each in numbers.items()]
        return Cited(self._passages, [*ids], [*unknown], sources)

    def _is_meant_as_one(self, mention: Mention) -> bool:
        # With no source at all, "[S3]" is about something else.
        return mention.in_brackets and bool(mention.numbers is not None or self._shown)

    def _resolved(self, cite: Mention | Link, passage: Passage | None) -> list[str] | None:
        """None if it names nothing that exists."""
        if isinstance(cite, Link):
            if passage and "[S" in self._text[passage.start : passage.end]:
                return []
            sources = self._at_address.get(one_spelling(cite.address), [])
            return [id_ for each in sources for id_ in self._whole(each, cite.at, passage)]
        if (source := self._shown.get(cite.source_id)) is None:
            return None
        if (numbers := cite.numbers) is None:
            return self._whole(source, cite.at, passage)
        if not (numbers and numbers[0] in source.texts and numbers[-1] in source.texts):
            return None
        return [f"{cite.source_id}.{n}" for n in numbers[:MAX_RANGE] if n in source.texts]

    def _whole(self, source: Source, at: int, passage: Passage | None) -> list[str]:
        numbers = [*source.texts] if len(source.texts) <= WHOLE_UP_TO else []
        if not numbers and len(source.texts) <= self._left_to_match:
            self._left_to_match -= len(source.texts)
            start = passage.start if passage else self._text.rfind("\n", 0, at) + 1
            said = self._text[max(start, at - 500) : at + 100]
            match = {number: overlap(said, text) for number, text in source.texts.items()}
            best = sorted(match, key=lambda number: -match[number])[:BEST_MATCHES]
            numbers = sorted(number for number in best if match[number] >= LEAST_MATCH)
        return [f"{source.about.id}.{number}" for number in numbers]
