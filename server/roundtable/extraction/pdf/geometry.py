"""Places on a page, in points, turned so that its text is upright: x goes right and y down."""

import math
from collections.abc import Iterable
from typing import NamedTuple

Interval = tuple[float, float]


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def holds(self, x: float, y: float, margin: float = 0) -> bool:
        return (
            self.left - margin <= x <= self.right + margin
            and self.top - margin <= y <= self.bottom + margin
        )


class Matrix(NamedTuple):
    """As in the PDF specification."""

    a: float
    b: float
    c: float
    d: float
    e: float = 0
    f: float = 0

    def point(self, x: float, y: float) -> tuple[float, float]:
        return self.a * x + self.c * y + self.e, self.b * x + self.d * y + self.f

    def box(self, x1: float, y1: float, x2: float, y2: float) -> Box:
        """From two opposite corners."""
        a, b, c, d, e, f = self
        xs = a * x1 + c * y1, a * x1 + c * y2, a * x2 + c * y1, a * x2 + c * y2
        ys = b * x1 + d * y1, b * x1 + d * y2, b * x2 + d * y1, b * x2 + d * y2
        return Box(min(xs) + e, min(ys) + f, max(xs) + e, max(ys) + f)

    def then(self, outer: "Matrix") -> "Matrix":
        turn = outer._replace(e=0, f=0)
        return Matrix(
            *turn.point(self.a, self.b), *turn.point(self.c, self.d), *outer.point(self.e, self.f)
        )


def upright(angle: int) -> Matrix:
    """From the page's own coordinates to ours, for text that runs at this many degrees."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return Matrix(cos, sin, sin, -cos)


def around(points: Iterable[tuple[float, float]]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def merged(intervals: Iterable[Interval], reach: float = 0) -> list[Interval]:
    """In order, and with those joined that are no more than `reach` apart."""
    joined: list[Interval] = []
    for start, end in sorted(intervals):
        if not joined or start > joined[-1][1] + reach:
            joined.append((start, end))
        elif end > joined[-1][1]:
            joined[-1] = joined[-1][0], end
    return joined
