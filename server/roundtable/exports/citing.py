"""The IDs of sources: finding them in a text, and writing a list of them."""

import re
import sys
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from roundtable.exports.document import Text
from roundtable.exports.prose import read_prose
from roundtable_schemas.runs import Run

_PASSAGE = r"S[0-9]{1,6}\.[0-9]{1,6}(?:[-–][0-9]{1,6})?"
_ID = rf"(?:{_PASSAGE}|S[0-9]{{1,6}})"
# Outside brackets, "S3" is more often a product than a source.
_CITATION = re.compile(rf"([\[(]{_ID}(?: ?[,;] ?{_ID}){{0,100}}[\])]|\b{_PASSAGE}\b)", re.ASCII)


def source_of(id_: str) -> str:
    return id_.partition(".")[0]


def first_of(written: str) -> str:
    """`S2.4` for `S2.4-6`."""
    return re.split("[-–]", written)[0]


def known_ids(run: Run) -> set[str]:
    passages = {passage.id for source in run.sources for passage in source.passages}
    return passages | {source.id for source in run.sources}


def split_at_ids(text: Text) -> Iterator[tuple[Text, bool]]:
    """Its pieces, and whether each is an ID."""
    for place, piece in enumerate(_CITATION.split(text.text)):
        for inner, part in enumerate(re.split(f"({_ID})", piece) if place % 2 else [piece]):
            if part:
                yield replace(text, text=part), bool(inner % 2)


def unknown_in(conclusion: str, known: Container[str]) -> list[str]:
    """A turn has these on record, and a conclusion has not."""
    groups = (each for each in _CITATION.findall(_prose(conclusion)) if each[0] in "[(")
    written = (
        each
        for group in groups
        for each in re.findall(_ID, group)
        if group[0] == "[" or "." in each
    )
    return [each for each in dict.fromkeys(written) if first_of(each) not in known]


def flagged(unknown: Text) -> Text:
    return replace(unknown, text=f"{unknown.text} (unknown source)", marks=(*unknown.marks, "em"))


def ranges(passage_ids: Iterable[str]) -> list[str]:
    """`S2.4-6` for three passages in a row: to cite a whole source is to cite all of its own."""
    spans: list[tuple[str, int, int]] = []
    for each in dict.fromkeys(passage_ids):
        source, number = source_of(each), _number(each)
        if spans and spans[-1][0] == source and spans[-1][2] == number - 1:
            spans[-1] = source, spans[-1][1], number
        else:
            spans.append((source, number, number))
    return [f"{source}.{first}" + f"-{last}" * (last > first) for source, first, last in spans]


def cited_by(conclusion: str, run: Run) -> list[str]:
    """The passages of the run's sources that a conclusion names, in order."""
    spans: dict[str, list[tuple[int, int]]] = defaultdict(list)
    pieces = split_at_ids(Text(_prose(conclusion)))
    for written in {piece.text for piece, is_id in pieces if is_id}:
        numbers = [*map(int, re.findall("[0-9]+", written))][1:] or [0, sys.maxsize]
        spans[source_of(written)].append((numbers[0], numbers[-1]))
    cited = []
    for source in run.sources:
        waiting, reached = sorted(spans[source.id], reverse=True), -1
        for passage in source.passages:
            while waiting and waiting[-1][0] <= _number(passage.id):
                reached = max(reached, waiting.pop()[1])
            if _number(passage.id) <= reached:
                cited.append(passage.id)
    return cited


@lru_cache(maxsize=1)
def _prose(markdown: str) -> str:
    """Without its code, in which an ID is no citation."""
    pieces: list[str] = []

    def gather(text: Text) -> list[Text]:
        pieces.append(text.text)
        return []

    read_prose(markdown, refer=gather)
    return "\n".join(pieces)


def _number(passage_id: str) -> int:
    return int(passage_id.partition(".")[2])
