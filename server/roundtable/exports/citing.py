"""The IDs of sources: finding them in a text, and writing a list of them."""

import sys
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from roundtable.exports.document import Text
from roundtable.provenance.citing import Mention, mentions_and_links
from roundtable_schemas.runs import Run

_WHOLE_SOURCE = range(sys.maxsize)


def source_of(id_: str) -> str:
    return id_.partition(".")[0]


def start_of(mention: Mention) -> str:
    """The passage at which it begins, or the source if all of that is meant."""
    numbers = mention.numbers
    return mention.source_id if numbers is None else f"{mention.source_id}.{numbers.start}"


def known_ids(run: Run) -> set[str]:
    passages = {passage.id for source in run.sources for passage in source.passages}
    return passages | {source.id for source in run.sources}


def split_at_ids(text: Text) -> Iterator[tuple[Text, Mention | None]]:
    reached = 0
    for mention in _mentions(text.text):
        if before := text.text[reached : mention.at]:
            yield replace(text, text=before), None
        yield replace(text, text=mention.written), mention
        reached = mention.at + len(mention.written)
    if rest := text.text[reached:]:
        yield replace(text, text=rest), None


def unknown_in(conclusion: str, known: Collection[str]) -> list[str]:
    """A turn has these on record, and a conclusion has not."""
    # With no source at all, "[S3]" is about something else.
    cited = (each for each in _mentions(conclusion) if each.in_brackets and (each.numbers or known))
    return [*dict.fromkeys(each.written for each in cited if start_of(each) not in known)]


def flagged(unknown: Text) -> Text:
    return replace(unknown, text=f"{unknown.text} (unknown source)", marks=(*unknown.marks, "em"))


def ranges(passage_ids: Iterable[str]) -> list[str]:
    """`S2.4-6` for three passages in a row: to cite a whole source is to cite all of its own."""
    spans: list[tuple[str, int, int]] = []
    for each in dict.fromkeys(passage_ids):
        source, number = source_of(each), number_of(each)
        if spans and spans[-1][0] == source and spans[-1][2] == number - 1:
            spans[-1] = source, spans[-1][1], number
        else:
            spans.append((source, number, number))
    return [f"{source}.{first}" + f"-{last}" * (last > first) for source, first, last in spans]


def cited_by(conclusion: str, run: Run) -> list[str]:
    """The passages of the run's sources that a conclusion names, in order."""
    spans: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for mention in _mentions(conclusion):
        numbers = _WHOLE_SOURCE if mention.numbers is None else mention.numbers
        spans[mention.source_id].append((numbers.start, numbers.stop))
    cited = []
    for source in run.sources:
        # One sweep, since there may be thousands of both.
        waiting, reached = sorted(spans[source.id], reverse=True), 0
        for passage in source.passages:
            while waiting and waiting[-1][0] <= number_of(passage.id):
                reached = max(reached, waiting.pop()[1])
            if number_of(passage.id) < reached:
                cited.append(passage.id)
    return cited


def _mentions(text: str) -> Iterator[Mention]:
    return (each for each in mentions_and_links(text) if isinstance(each, Mention))


def number_of(passage_id: str) -> int:
    return int(passage_id.partition(".")[2])
