"""Measures the upload of a document of each format, at several sizes up to its limit.

    uv run python -m benchmarks.documents [FORMAT]...

It needs LibreOffice Writer and Calc. Time is that of the whole request, and the child's memory is
sampled every 20 ms. Growth compares the cost of a unit at the largest size and at the smallest, so
1 is linear, and less shows the fixed cost of starting.
"""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import click
import httpx
import psutil

from benchmarks.harness import documents
from benchmarks.harness.gateway import Script
from benchmarks.harness.processes import MEGABYTE, Broken, Server, running_gateway
from benchmarks.harness.report import Report
from benchmarks.harness.site import new_site
from roundtable.extraction.limits import MAX_PAGES
from roundtable.extraction.sheets.grid import MAX_CELLS

SAMPLE_SECONDS = 0.02
MOST_SECONDS = 10
"""For the middle size."""
MOST_GROWTH = 1.25
"""Linear, with room for noise."""


@dataclass(frozen=True)
class Case:
    build: Callable[[int], bytes]
    unit: str = "pages"
    sizes: tuple[int, int, int] = (100, 200, MAX_PAGES)


def _saved_as(target: str, source: str, build: Callable[[int], bytes], size: int) -> bytes:
    return documents.converted(build(size), source, target)


_CELLS = (50_000, 100_000, MAX_CELLS)
CASES = {
    "pdf": Case(documents.pdf),
    "xlsx": Case(documents.workbook, "cells", _CELLS),
    **{
        name: Case(partial(_saved_as, name, "xlsx", documents.workbook), "cells", _CELLS)
        for name in ("xls", "ods")
    },
    "pptx": Case(documents.deck, "slides"),
    **{
        name: Case(partial(_saved_as, name, "html", documents.web_page))
        for name in ("docx", "doc", "odt", "rtf", "epub")
    },
    "html": Case(documents.web_page),
    "eml": Case(documents.email),
    "ipynb": Case(documents.notebook, "cells", (1_500, 3_000, 7_500)),
}


def upload(server: Server, http: httpx.Client, name: str, data: bytes) -> tuple[float, float]:
    """Its seconds, and the child's megabytes."""
    chat = http.post("/chats", json={"mode": "regular"}).raise_for_status().json()
    began, memory = time.perf_counter(), 0
    with ThreadPoolExecutor() as thread:
        path = f"/chats/{chat['id']}/attachments"
        reading = thread.submit(http.post, path, files={"file": (f"a.{name}", data)})
        while not reading.done():
            with suppress(psutil.NoSuchProcess):
                memory = max([memory, *(c.memory_info().rss for c in server.process.children())])
            time.sleep(SAMPLE_SECONDS)
    seconds, reply = time.perf_counter() - began, reading.result().json()
    if reply.get("format") != name or documents.LAST_WORDS not in reply["text"]:
        raise Broken(f"The {name} was not read to its end. {reply.get('detail', '')}")
    return seconds, memory / MEGABYTE


def measure(report: Report, server: Server, http: httpx.Client, name: str) -> None:
    case, costs = CASES[name], []
    report.heading(name)
    for size in case.sizes:
        seconds, megabytes = upload(server, http, name, case.build(size))
        most = MOST_SECONDS if size == case.sizes[1] else None
        report.figure(f"{size:,} {case.unit}", seconds, "s", digits=1, most=most)
        report.figure("  memory of the child", megabytes, "MB")
        costs.append((seconds / size, megabytes / size))
    for what, first, last in zip(("time", "memory"), costs[0], costs[-1], strict=True):
        report.figure(f"Growth of {what}", last / first, "", digits=2, most=MOST_GROWTH)


@click.command(help=__doc__)
@click.argument("formats", nargs=-1, type=click.Choice([*CASES]))
def main(formats: tuple[str, ...]) -> None:
    report = Report("AI RoundTable: reading documents")
    with running_gateway(Script()) as gateway, new_site(gateway) as site:
        headers = {"Authorization": f"Bearer {site.token()}"}
        with (
            site.serve() as server,
            httpx.Client(
                base_url=f"{server.url}/api/v1", headers=headers, timeout=60, trust_env=False
            ) as http,
        ):
            for name in formats or CASES:
                measure(report, server, http, name)
    report.finish()


if __name__ == "__main__":
    main()
