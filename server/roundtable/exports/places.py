"""Marks places of a Markdown text in the blocks that were parsed from it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from markdown_it.token import Token

from roundtable.exports.document import legible

PLACE = "\ufffc"
"""Stands on both sides of a place's number. `legible` leaves none of these in the text."""

_COMPARED_CHARS = 100


def mark_places(markdown: str, starts: Sequence[int], tokens: Sequence[Token]) -> None:
    """Only once the blocks are found, so that a mark cannot change them. `starts` ascend."""
    on_line: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for number, (line, column) in enumerate(_positions(markdown, starts)):
        on_line[line].append((number, column))
    lines = legible(markdown).split("\n")
    for leaf in tokens:
        # A row's cells share its line, whose places the first of them takes.
        if not leaf.map or leaf.nesting or on_line.keys().isdisjoint(range(*leaf.map)):
            continue
        content, ends, marks = leaf.content, _line_ends(leaf.content), []
        for index, line in enumerate(range(*leaf.map)):
            written, end = lines[line].rstrip(), ends[min(index, len(ends) - 1)]
            for number, column in on_line.pop(line, []):
                # The parser trims the start of lines, so a place is measured from their end.
                at = end - (len(written) - column)
                opening = written[column : column + _COMPARED_CHARS]
                marks.append((at if at >= 0 and content.startswith(opening, at) else 0, number))
        leaf.content = _marked(content, sorted(marks))


def _positions(markdown: str, starts: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The line and the column of each start, in the text as `legible` makes it."""
    line = column = 0
    for previous, start in pairwise([0, *starts]):
        *ended, rest = legible(markdown[previous:start]).split("\n")
        line, column = line + len(ended), len(rest) + (0 if ended else column)
        yield line, column


def _line_ends(content: str) -> list[int]:
    """Without the white space that a line ends in."""
    lines = content.split("\n")
    starts = accumulate((len(line) + 1 for line in lines), initial=0)
    return [start + len(line.rstrip()) for start, line in zip(starts, lines, strict=False)]


def _marked(content: str, marks: Sequence[tuple[int, int]]) -> str:
    pieces, reached = [], 0
    for at, number in marks:
        pieces += [content[reached:at], f"{PLACE}{number}{PLACE}"]
        reached = at
    return "".join(pieces) + content[reached:]
