"""Moves the definition of each table row to where anydoc looks for it: before the row's cells.

Word and LibreOffice put it after the cells in a nested table, and RTF allows that in any.
"""

from dataclasses import dataclass, field

DEFINING = ("trowd", "trleft", "clmgf", "clmrg", "clvmgf", "clvmrg", "cellx")


@dataclass
class _Definition:
    words: list[str] = field(default_factory=list)
    edges: list[int] = field(default_factory=lambda: [0])


class Rows:
    def __init__(self) -> None:
        self._definitions: dict[int, _Definition] = {}
        self._places: dict[int, tuple[list[str], int]] = {}
        self.edges: list[list[int]] = []
        """Of the cells in each row of the outermost tables, with no edges between two tables."""

    def define(self, word: str, number: int, depth: int) -> None:
        if word == "trowd" or depth not in self._definitions:
            self._definitions[depth] = _Definition()
        definition = self._definitions[depth]
        definition.words.append(rf"\{word}{number} ")
        if word == "trleft":
            definition.edges[0] = number
        elif word == "cellx":
            definition.edges.append(number)

    def end_cell(self, written: list[str], depth: int) -> None:
        if depth not in self._places:
            self._places[depth] = written, len(written)
            written.append("")

    def end_row(self, depth: int) -> None:
        if depth not in self._places or depth not in self._definitions:
            return
        written, place = self._places.pop(depth)
        definition = self._definitions[depth]
        # Rows can share a definition, and anydoc keeps it, so it is written only once.
        written[place], definition.words = "".join(definition.words), []
        if depth == 1:
            self.edges.append(definition.edges)

    def end_table(self) -> None:
        self.edges.append([])
