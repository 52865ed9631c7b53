"""The standard load and its five figures, for any server that can hold a council."""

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
    type=click.IntRange(0),
    help="How many to hold at once. 0 skips that part.",
)
singles_option = click.option(
    "--singles",
    default=5,
    show_default=True,
    type=click.IntRange(0),
    help="How many to hold alone, after one to warm up. 0 skips that part.",
)


class Councils(Protocol):
    async def hold(self, number: int) -> Held: ...

    async def check(self, number: int, held: Held) -> None: ...


def question(number: int) -> str:
    """No two are alike, so that no cache can answer."""
    return f"Should team {number} use PostgreSQL or MongoDB for its first product?"


@dataclass(frozen=True)
class StandardLoad:
    councils: Councils
    stages: int
    server: Server
    gateway: Server
    others: Mapping[str, psutil.Process]
    """Further processes whose CPU is reported."""
    report: Report

    @property
    def ideal(self) -> float:
        return self.stages * SCRIPT.call_seconds

    async def measure(self, singles: int, together: int) -> None:
        await self._alone(together)
        if singles:
            self._report_alone([await self._alone(together + 1 + n) for n in range(singles)])
        if together:
            await self._together(together)

    async def _alone(self, number: int) -> Held:
        held = await self.councils.hold(number)
        await self.councils.check(number, held)
        return held

    def _report_alone(self, held: list[Held]) -> None:
        seconds = statistics.median(each.seconds for each in held)
        first_text = statistics.median(each.first_text_seconds for each in held)
        self.report.heading(f"One council, median of {len(held)}; the ideal is {self.ideal:.1f} s")
        self.report.figure("Time ÷ ideal", seconds / self.ideal, "", digits=3, most=1.03)
        self.report.figure("First answer text at the client", first_text, "s", digits=3, most=0.42)

    async def _together(self, count: int) -> None:
        take_tally(self.gateway)
        before, began = self._cpu(), time.perf_counter()
        tasks = [
            asyncio.create_task(self._hold_at(began + RAMP_SECONDS * number / count, number))
            for number in range(count)
        ]
        everyone, peak = asyncio.gather(*tasks), self.server.megabytes()
        while not everyone.done():
            await asyncio.wait([everyone], timeout=SAMPLE_SECONDS)
            peak = max(peak, self.server.megabytes())
        held, seconds = everyone.result(), time.perf_counter() - began
        cpu = {name: (used - before[name]) * 1000 / count for name, used in self._cpu().items()}
        tally = take_tally(self.gateway)
        for number, each in enumerate(held):
            await self.councils.check(number, each)

        ratios = [each.seconds / self.ideal for each in held]
        first_texts = [each.first_text_seconds for each in held]
        figure = self.report.figure
        self.report.heading(f"{count} at once: all complete after {seconds:.1f} s")
        figure("p95 ÷ ideal", percentile(ratios, 95), "", digits=3, most=1.25)
        figure("Server CPU per council", cpu.pop("Server"), "ms", most=110)
        figure("Server memory, peak RSS", peak, "MB", most=400)
        figure("Median ÷ ideal", statistics.median(ratios), "", digits=3)
        figure("Slowest ÷ ideal", max(ratios), "", digits=3)
        figure("First answer text, p95", percentile(first_texts, 95), "s", digits=3)
        figure("Calls per council", tally.calls / count, "", digits=1)
        figure("Events per reader", statistics.mean(len(each.events) for each in held), "")
        self.report.heading("Beside the server, on the same cores")
        for name, used in cpu.items():
            figure(f"{name} CPU per council", used, "ms")
        figure("Gateway's latest end of a call", tally.worst_lag * 1000, "ms late")

    async def _hold_at(self, moment: float, number: int) -> Held:
        await asyncio.sleep(moment - time.perf_counter())
        return await self.councils.hold(number)

    def _cpu(self) -> dict[str, float]:
        watched = {"Server": self.server.process, "Gateway": self.gateway.process, **self.others}
        used = {name: cpu_seconds(process) for name, process in watched.items()}
        return used | {"Client": time.process_time()}
