"""Times `roundtable serve` from the command to its first response.

    uv run python -m benchmarks.start_up [--postgres]

A server could respond early by leaving its work to the first question. So a council is asked for
right after the first response, from a gateway that answers at once, and its first text is timed
from the command too. Meanwhile a second client checks that the server keeps responding.

The seconds depend on the machine. To compare with another release, put it on PYTHONPATH.
"""

import asyncio
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass

import aiohttp
import click
import uvloop

from benchmarks.harness.client import QUESTION_WORDS, User, new_session, require_success
from benchmarks.harness.gateway import Script
from benchmarks.harness.processes import (
    ROOT,
    Server,
    clean_environment,
    cpu_seconds,
    running_gateway,
)
from benchmarks.harness.prose import prose
from benchmarks.harness.report import Report
from benchmarks.harness.site import Site, new_site, postgres_option

SCRIPT = Script.instant(tokens=40)
STARTS = 5
PROBE_EVERY_SECONDS = 0.02
LIBRARIES_ALONE = """
import gc, os
gc.disable()
import aiosqlite, click, litestar, pydantic_settings, sqlalchemy.dialects.postgresql
import sqlmodel.ext.asyncio.session, uvicorn, uvloop
litestar.Litestar(openapi_config=None, logging_config=None)
os._exit(0)
"""
"""What no change of ours can shorten: the frameworks, with no table and no route."""


@dataclass(frozen=True)
class StartUp:
    """Medians. The first three are counted from the command."""

    seconds: float
    """To the first response, with an existing database."""
    new_folder_seconds: float
    first_text_seconds: float
    longest_wait_seconds: float
    """For `/healthz`, during the first council."""
    cpu_seconds: float
    """Used by the end of the first council."""
    megabytes: float
    """Resident at the end of the first council."""


def start_up_seconds(starts: int = STARTS, *, postgres: bool = False) -> float:
    """From the command to the first response, with an existing database: the median."""
    with running_gateway(SCRIPT) as gateway, new_site(gateway, postgres=postgres) as site:
        _warm_up(site, site.token())
        return statistics.median(_start_seconds(site) for _ in range(starts))


def measure(starts: int = STARTS, *, postgres: bool = False) -> StartUp:
    with running_gateway(SCRIPT) as gateway, new_site(gateway, postgres=postgres) as site:
        token = site.token()
        _warm_up(site, token)
        samples = []
        for _ in range(starts):
            with new_site(gateway, postgres=postgres) as empty:
                new_folder = _start_seconds(empty)
            with site.serve() as server:
                first_text, longest_wait = uvloop.run(_first_council(server, token))
                used = cpu_seconds(server.process), server.megabytes()
            samples.append((server.start_seconds, new_folder, first_text, longest_wait, *used))
    return StartUp(*map(statistics.median, zip(*samples, strict=True)))


def library_seconds(starts: int = STARTS) -> float:
    def timed() -> float:
        began = time.perf_counter()
        command = [sys.executable, "-c", LIBRARIES_ALONE]
        subprocess.run(command, env=clean_environment(ROOT), check=True)
        return time.perf_counter() - began

    return statistics.median(timed() for _ in range(starts))


def _warm_up(site: Site, token: str) -> None:
    """Leaves every module compiled: a site's environment never has PYTHONDONTWRITEBYTECODE."""
    with site.serve() as server:
        uvloop.run(_first_council(server, token))


def _start_seconds(site: Site) -> float:
    with site.serve() as server:
        return server.start_seconds


async def _first_council(server: Server, token: str) -> tuple[float, float]:
    """The seconds from the command to its first text, and the longest wait of another client."""
    async with new_session() as session:
        user, done = User(session, server.url, token), asyncio.Event()
        probing = asyncio.create_task(_longest_wait(session, server, done))
        try:
            held = await user.hold(prose(0, QUESTION_WORDS))
        finally:
            done.set()
            longest_wait = await probing
        await user.check(held)
    return server.start_seconds + held.first_text_seconds, longest_wait


async def _longest_wait(
    session: aiohttp.ClientSession, server: Server, done: asyncio.Event
) -> float:
    longest = 0.0
    while not done.is_set():
        began = time.perf_counter()
        async with session.get(f"{server.url}/healthz") as response:
            await require_success(response)
        longest = max(longest, time.perf_counter() - began)
        await asyncio.sleep(PROBE_EVERY_SECONDS)
    return longest


@click.command(help=__doc__)
@click.option("--starts", default=STARTS, show_default=True, type=click.IntRange(1))
@postgres_option
def main(starts: int, postgres: bool) -> None:
    report = Report(f"AI RoundTable: start-up on {'PostgreSQL' if postgres else 'SQLite'}")
    measured = measure(starts, postgres=postgres)
    report.heading(f"From the command, median of {starts}")
    report.figure("First response", measured.seconds, "s", digits=2)
    report.figure(
        "  with a new data folder and database", measured.new_folder_seconds, "s", digits=2
    )
    report.figure("  Python and the frameworks alone", library_seconds(starts), "s", digits=2)
    report.figure("First text of a council", measured.first_text_seconds, "s", digits=2)
    report.heading("By the end of that council")
    report.figure("Longest wait for /healthz", measured.longest_wait_seconds * 1000, "ms")
    report.figure("CPU", measured.cpu_seconds, "s", digits=2)
    report.figure("Memory", measured.megabytes, "MB")


if __name__ == "__main__":
    main()
