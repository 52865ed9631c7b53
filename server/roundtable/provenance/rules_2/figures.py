"""Finds the figures of a claim, and tells whether a text holds them."""

import re
from dataclasses import dataclass

from roundtable.provenance.rules_1.figures import figures_in, first_missing_figure

_SOURCE_ID = re.compile(r"\bS\d+(?:\.\d+(?:[-–]\d+)?)?\b")


@dataclass(frozen=True)
class Figure:
    spelling: str


def stated_in(claim: str) -> list[Figure]:
    """The figures that `claim` states in digits, in order."""
    claim, figures = _SOURCE_ID.sub("§", claim), []
    known = figures_in("")
    while (spelling := first_missing_figure(claim, known)) and Figure(spelling) not in figures:
        figures.append(Figure(spelling))
        known |= figures_in(spelling)
    return figures


class Figures:
    def __init__(self, text: str) -> None:
        self._known = figures_in(_SOURCE_ID.sub("§", text))

    def __contains__(self, figure: Figure) -> bool:
        return first_missing_figure(figure.spelling, self._known) is None
