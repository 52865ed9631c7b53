"""Prints figures beside their targets."""

import math
import os
import platform
import sys
from collections.abc import Iterable

import click


def percentile(values: Iterable[float], percent: int) -> float:
    """By nearest rank, so it is always a value that was measured."""
    ordered = sorted(values)
    return ordered[math.ceil(len(ordered) * percent / 100) - 1]


class Report:
    def __init__(self, title: str) -> None:
        self._missed = False
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
        machine = f"{cores} cores, Python {platform.python_version()}"
        click.echo(f"{title}\n{machine}, load average {os.getloadavg()[0]:.1f} at the start")

    def heading(self, text: str) -> None:
        click.echo(f"\n{text}")

    def figure(
        self, name: str, value: float, unit: str, *, digits: int = 0, most: float | None = None
    ) -> None:
        line = f"  {name:<44}{value:>10,.{digits}f} {unit:<8}"
        if most is not None:
            self._missed |= value > most
            line += f"target ≤ {most:<7g} {'MISSED' if value > most else 'met'}"
        click.echo(line.rstrip())

    def finish(self) -> None:
        if self._missed:
            sys.exit(1)
