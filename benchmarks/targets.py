"""Holds the server against its targets for speed. Exits with 1 if one is missed.

\b
    uv run python -m benchmarks.targets [--only load] [--llm-council PYTHON]

Machines differ, so a target is a share of what release a4d37ea needs in the same run, or a time
that is scaled by that release's start-up. The two take turns, and each figure is a median of three.
It needs the git history and PostgreSQL, and takes about an hour.
"""

import io
import os
import statistics
import subprocess
import tarfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Generic, TypeVar
from unittest import mock

import click

from benchmarks import llm_council_load, load, long_chat, paused, realistic, start_up, storage
from benchmarks.harness.client import STAGES
from benchmarks.harness.processes import ROOT, Broken, scratch_folder
from benchmarks.harness.report import Report
from benchmarks.harness.standard_load import Figures

BASELINE = "a4d37ea"
REFERENCE_START_SECONDS = 2.5
"""The times are meant for a machine on which the baseline starts in this."""
PACKAGES = ("server", "shared_schemas")

_Measured = TypeVar("_Measured")


@contextmanager
def unpacked_baseline() -> Iterator[str]:
    """A PYTHONPATH that has the baseline's code. It runs on today's libraries."""
    archive = ["git", "archive", BASELINE, *PACKAGES, "alembic"]
    if (packed := subprocess.run(archive, cwd=ROOT, capture_output=True)).returncode:
        raise Broken(f"This clone lacks the release {BASELINE}. Fetch its whole history.")
    with scratch_folder() as folder, tarfile.open(fileobj=io.BytesIO(packed.stdout)) as files:
        files.extractall(folder, filter="data")
        yield os.pathsep.join(str(folder / each) for each in PACKAGES)


@dataclass(frozen=True)
class Samples(Generic[_Measured]):
    ours: Sequence[_Measured]
    baseline: Sequence[_Measured]
    rival: Sequence[_Measured]


@dataclass
class Targets:
    report: Report
    baseline_path: str
    repeats: int
    llm_council: Path | None

    def start_up(self) -> None:
        self._row(
            "Start-up to first response", "s", self._starts, float, lambda _: self._scaled(1.5)
        )

    def load(self) -> None:
        python = self.llm_council
        rival = partial(llm_council_load.measure, python, 100, 3) if python else None
        at_100 = self._sample(partial(load.measure, 100, 3), rival=rival)
        self._row("One council ÷ ideal", "", at_100, lambda f: f.alone_ratio, lambda _: 1.02)
        self._row("100 on SQLite, p95 ÷ ideal", "", at_100, _p95, lambda old: 1 + (old - 1) / 3)
        self._row("First text at 100, p95", "ms late", at_100, _late_ms, lambda old: old / 3)
        self._row("CPU for a council at 100", "ms", at_100, _cpu_ms, lambda old: old * 0.6)
        self._row("Memory at 100", "MB", at_100, lambda f: f.peak_megabytes)

    def load_200(self) -> None:
        at_200 = self._sample(partial(load.measure, 200))
        self._row("200 on SQLite, p95 ÷ ideal", "", at_200, _p95, lambda old: 1 + (old - 1) / 2)
        self._row("Memory at 200", "MB", at_200, lambda f: f.peak_megabytes, lambda _: 250)

    def postgres(self) -> None:
        at_100 = self._sample(partial(load.measure, 100, postgres=True))
        self._row("100 on PostgreSQL, p95 ÷ ideal", "", at_100, _p95, lambda old: 1 + (old - 1) / 3)
        self._row("PostgreSQL's CPU for a council", "ms", at_100, lambda f: f.cpu_ms["PostgreSQL"])

    def realistic(self) -> None:
        for mode in STAGES:
            held, name = self._sample(partial(realistic.measure, mode)), f"Realistic, {mode}"
            self._row(f"{name}: CPU", "s", held, lambda f: f.cpu_seconds, lambda old: old / 3)
            self._row(f"{name}: longest stall", "ms", held, _stall_ms, lambda _: self._scaled(100))

    def long_chat(self) -> None:
        growth = self._sample(long_chat.growth)
        self._row("The 300th run ÷ the first", "", growth, float, lambda _: 1.5)

    def opening(self) -> None:
        whole = self._sample(lambda: storage.opening_seconds(None) * 1000)
        latest = [storage.opening_seconds(10) * 1000 for _ in range(self.repeats)]
        paged = Samples(latest, whole.baseline, [])
        self._row("Opening 300 runs: the latest", "ms", paged, float, lambda _: self._scaled(150))
        self._row("Opening 300 runs: all", "ms", whole, float)

    def paused(self) -> None:
        used = self._sample(paused.measure)
        self._row("200 paused runs", "% core", used, float, lambda _: paused.MOST_PERCENT)

    @cached_property
    def _starts(self) -> Samples[float]:
        return self._sample(start_up.start_up_seconds)

    def _scaled(self, time: float) -> float:
        return time * statistics.median(self._starts.baseline) / REFERENCE_START_SECONDS

    def _sample(
        self, measure: Callable[[], _Measured], rival: Callable[[], _Measured] | None = None
    ) -> Samples[_Measured]:
        ours, baseline, rivals = [], [], []
        for _ in range(self.repeats):
            ours.append(measure())
            with mock.patch.dict(os.environ, PYTHONPATH=self.baseline_path):
                baseline.append(measure())
            rivals += [rival()] if rival else []
        return Samples(ours, baseline, rivals)

    def _row(
        self,
        name: str,
        unit: str,
        samples: Samples[_Measured],
        figure: Callable[[_Measured], float],
        target: Callable[[float], float] | None = None,
    ) -> None:
        """`target` is given the baseline's figure."""
        most = target and round(target(statistics.median(map(figure, samples.baseline))), 3)
        self.report.heading(name)
        for who, measured, limit in (
            ("This code", samples.ours, most),
            (BASELINE, samples.baseline, None),
            ("llm-council-core", samples.rival, None),
        ):
            if values := sorted(map(figure, measured)):
                spread = f"{who} ({values[0]:.5g} to {values[-1]:.5g})"
                self.report.figure(spread, statistics.median(values), unit, digits=3, most=limit)


def _p95(figures: Figures) -> float:
    return figures.p95_ratio


def _late_ms(figures: Figures) -> float:
    return figures.p95_late_seconds * 1000


def _cpu_ms(figures: Figures) -> float:
    return figures.cpu_ms["Server"]


def _stall_ms(figures: realistic.Figures) -> float:
    if figures.stall is None:
        raise Broken("The realistic council was not probed for stalls.")
    return figures.stall.cpu_seconds * 1000


PARTS = [name for name in vars(Targets) if not name.startswith("_")]


@click.command(help=__doc__)
@click.option("--only", multiple=True, default=PARTS, type=click.Choice(PARTS), help="A part.")
@click.option("--repeats", default=3, show_default=True, type=click.IntRange(1))
@click.option(
    "--llm-council",
    type=llm_council_load.PYTHON,
    help="A Python that has llm-council-core. `benchmarks.llm_council_load` says how to make one.",
)
def main(only: Sequence[str], repeats: int, llm_council: Path | None) -> None:
    report = Report(f"AI RoundTable against its release {BASELINE}: medians of {repeats}")
    with unpacked_baseline() as path:
        targets = Targets(report, path, repeats, llm_council)
        for part in only:
            getattr(targets, part)()
    report.finish()


if __name__ == "__main__":
    main()
