"""The lines of a project that a run cites. Their text is always that of the run's `sources`."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from roundtable.exports import citing, wording
from roundtable.exports.document import Block, Code, Paragraph, Text, legible, plain
from roundtable_schemas.briefs import Location
from roundtable_schemas.runs import Run
from roundtable_schemas.sources import CitedSource, SourcePassage

MAX_PLACES = 10
"""Named for one claim."""
MAX_QUOTED_PLACES = 3
"""Of those, for one finding."""
MAX_LINES = 8
"""Quoted from one place."""
LINE_CHARS = 200

Line = tuple[int, str]
"""Its number and its text."""


class CitedCode:
    def __init__(self, run: Run) -> None:
        self._sources = {source.id: source for source in run.sources if not source.withheld}

    def lines(self, location: Location) -> list[Line]:
        """Empty if the text is withheld."""
        source = self._sources.get(location.source_id)
        cited = numbered(source.passages if source else [])
        return [line for line in cited if location.start <= line[0] <= location.end]

    def quote(self, location: Location, most: int = MAX_LINES) -> list[str]:
        return listing(self.lines(location), most)

    def blocks(
        self, locations: Sequence[Location], quoted: int, most: int = MAX_LINES
    ) -> Iterator[Block]:
        """So many of the places with their lines, and then the others by name."""
        for location in locations[:quoted]:
            yield Paragraph(_in_text(location))
            quote = self.quote(location, most)
            yield from [Code("\n".join(quote))] if quote else plain(wording.WITHHELD, "aside")
        if others := locations[quoted:MAX_PLACES]:
            _, *names = (text for each in others for text in [Text(", "), *_in_text(each)])
            yield Paragraph([Text("See also " if quoted else "See "), *names], "aside")


def place(location: Location) -> str:
    last = f"-{location.end}" if location.end > location.start else ""
    return f"{wording.one_line(location.path)}:{location.start}{last}"


def numbered(passages: Sequence[SourcePassage]) -> list[Line]:
    return [(citing.number_of(each.id), each.text) for each in passages]


def listing(lines: Sequence[Line], most: int | None, chars: int | None = LINE_CHARS) -> list[str]:
    """Each begins with its number, so that no line of a file can pass for one of ours."""
    shown = lines[:most]
    width = len(str(shown[-1][0])) if shown else 0
    rows = [f"{number:>{width}} | {_row(text, chars)}".rstrip() for number, text in shown]
    if rest := len(lines) - len(shown):
        rows.append(f"… and {wording.counted(rest, 'more line')}")
    return rows


def stretches(source: CitedSource) -> Iterator[list[SourcePassage]]:
    """The lines of a project's file that follow each other. Other passages stand alone."""
    if source.path is None:
        return ([each] for each in source.passages)
    in_a_row = groupby(enumerate(source.passages), lambda at: citing.number_of(at[1].id) - at[0])
    return ([passage for _, passage in group] for _, group in in_a_row)


def _in_text(location: Location) -> list[Text]:
    return [Text(place(location), ("code",)), *[Text(f" ({wording.REMOVED})")] * location.removed]


def _row(text: str, chars: int | None) -> str:
    kept = text[:chars]
    return legible(kept).replace("\n", " ").expandtabs(4) + "…" * (kept != text)
