"""The standard load and its figures, for any server that can hold a council."""

import asyncio
import statistics
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

import click
import psutil

from benchmarks.harness.client import Held
from benchmarks.harness.gateway import Script
from benchmarks.harness.processes import Server, cpu_seconds, take_tally
from benchmarks.harness.report import Report, percentile

SCRIPT = Script()
COUNCILS = 100
RAMP_SECONDS = 2
SAMPLE_SECONDS = 0.05

councils_option = click.option(
    "--councils",
    default=COUNCILS,
    show_default=True,
    type=click.IntRange(1),
    help="How many to hold at once.",
)
singles_option = click.option(
    "--singles",
    default=5,
    show_default=True,
    type=click.IntRange(1),
    help="How many to hold alone before that.",
)


class Councils(Protocol):
    async def hold(self, number: int) -> Held: ...

    async def check(self, number: int, held: Held) -> None: ...


def question(number: int) -> str:
    """No two are alike, so that no cache can answer."""
    return f"Should team {number} use PostgreSQL or MongoDB for its first product?"


@dataclass(frozen=True)
class Figures:
    """A ratio is a council's time over the models' own. Lateness is that of the first text."""

    alone_ratio: float
    alone_late_seconds: float
    median_ratio: float
    p95_ratio: float
    p95_late_seconds: float
    cpu_ms: Mapping[str, float]
    """For each council, by process."""
    peak_megabytes: float
    gateway_lag_seconds: float


@dataclass(frozen=True)
class StandardLoad:
    councils: Councils
    stages: int
    server: Server
    gateway: Server
    others: Mapping[str, psutil.Process]
    """Further processes whose CPU is reported."""

    async def measure(self, singles: int, together: int) -> Figures:
        # The first council warms the server up, and is not counted.
        _, *alone = [await self._alone(together + n) for n in range(1 + singles)]
        take_tally(self.gateway)
        before = self._cpu()
        held, peak = await self._together(together)
        cpu = {name: (used - before[name]) * 1000 / together for name, used in self._cpu().items()}
        lag = take_tally(self.gateway).worst_lag
        for number, each in enumerate(held):
            await self.councils.check(number, each)

        ideal, first_token = self.stages * SCRIPT.call_seconds, SCRIPT.wait + SCRIPT.interval
        return Figures(
            statistics.median(each.seconds for each in alone) / ideal,
            statistics.median(each.first_text_seconds for each in alone) - first_token,
            statistics.median(each.seconds for each in held) / ideal,
            percentile((each.seconds for each in held), 95) / ideal,
            percentile((each.first_text_seconds for each in held), 95) - first_token,
            cpu,
            peak,
            lag,
        )

    async def _alone(self, number: int) -> Held:
        held = await self.councils.hold(number)
        await self.councils.check(number, held)
        return held

    async def _together(self, count: int) -> tuple[list[Held], float]:
        began = time.perf_counter()
        everyone = asyncio.gather(
            *(self._hold_at(began + RAMP_SECONDS * n / count, n) for n in range(count))
        )
        peak = await peak_megabytes(self.server, everyone)
        return everyone.result(), peak

    async def _hold_at(self, moment: float, number: int) -> Held:
        await asyncio.sleep(moment - time.perf_counter())
        return await self.councils.hold(number)

    def _cpu(self) -> dict[str, float]:
        watched = {"Server": self.server.process, "Gateway": self.gateway.process, **self.others}
        used = {name: cpu_seconds(process) for name, process in watched.items()}
        return used | {"Client": time.process_time()}


async def peak_megabytes(server: Server, until: asyncio.Future[list[Held]]) -> float:
    peak = server.megabytes()
    while not until.done():
        await asyncio.wait([until], timeout=SAMPLE_SECONDS)
        peak = max(peak, server.megabytes())
    return peak


def show(report: Report, figures: Figures, councils: int) -> None:
    report.heading("One council, the median")
    report.figure("Time ÷ ideal", figures.alone_ratio, "", digits=3)
    report.figure("First text", figures.alone_late_seconds * 1000, "ms late")
    report.heading(f"{councils} at once")
    report.figure("Median ÷ ideal", figures.median_ratio, "", digits=3)
    report.figure("p95 ÷ ideal", figures.p95_ratio, "", digits=3)
    report.figure("First text, p95", figures.p95_late_seconds * 1000, "ms late")
    report.figure("Server memory, peak RSS", figures.peak_megabytes, "MB")
    for name, used in figures.cpu_ms.items():
        report.figure(f"{name} CPU per council", used, "ms", digits=1)
    report.figure("Gateway's latest end of a call", figures.gateway_lag_seconds * 1000, "ms late")
