"""The straight lines on a page: tables' borders, and strokes through text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from roundtable.extraction.pdf.geometry import Box, Interval, around, merged

_TOUCHING = 2.0
_SAME_PLACE = 0.6
_MOST_CROSSINGS = 100_000
"""More than this is hatching or a map."""


class Rule(NamedTuple):
    at: float
    start: float
    end: float


class Rules:
    """Those of one direction. Borders are often drawn cell by cell, so the bits are joined."""

    def __init__(self, bits: Iterable[Rule]) -> None:
        groups: list[tuple[float, list[Interval]]] = []
        for at, start, end in sorted(bits):
            if not groups or at - groups[-1][0] > _SAME_PLACE:
                groups.append((at, []))
            groups[-1][1].append((start, end))
        self.all = [Rule(at, *each) for at, spans in groups for each in merged(spans, _TOUCHING)]
        self._places = [rule.at for rule in self.all]

    def between(self, low: float, high: float) -> list[Rule]:
        return self.all[bisect_left(self._places, low) : bisect_right(self._places, high)]

    def crossing(self, low: float, high: float, along: float) -> list[float]:
        """Where a way from `low` to `high` meets a rule."""
        rules = self.between(low, high)
        return [at for at, start, end in rules if start <= along <= end] if rules else []


def grids(horizontal: Rules, vertical: Rules) -> list[Box]:
    """The extent of each net of rules that has columns, smallest first."""
    if len(horizontal.all) * len(vertical.all) > _MOST_CROSSINGS:
        return []
    nets: list[tuple[set[Rule], list[Rule]]] = []
    for rule in horizontal.all:
        near = vertical.between(rule.start - _TOUCHING, rule.end + _TOUCHING)
        uprights = {v for v in near if v.start - _TOUCHING <= rule.at <= v.end + _TOUCHING}
        if not uprights:
            continue
        levels = [rule]
        for net in [net for net in nets if not uprights.isdisjoint(net[0])]:
            nets.remove(net)
            uprights |= net[0]
            levels += net[1]
        nets.append((uprights, levels))

    found = []
    for uprights, levels in nets:
        box = around(
            [(x, rule.at) for rule in levels for x in rule[1:]]
            + [(rule.at, y) for rule in uprights for y in rule[1:]]
        )
        if len(levels) > 1 and any(box.left + 5 < rule.at < box.right - 5 for rule in uprights):
            found.append(box)
    return sorted(found, key=lambda box: box.area)
