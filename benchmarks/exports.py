"""Measures one export of a long chat in each format, and the memo of its last run.

    uv run python -m benchmarks.exports

Each turn of the chat has 300 words. CPU is that of the server and its child. The child's
memory and the answer to `/healthz` are sampled every 50 ms.
"""

import asyncio
import time
from contextlib import suppress

import aiohttp
import click
import psutil
import uvloop

from benchmarks.harness.client import Json, User, new_session, require_success
from benchmarks.harness.gateway import Script
from benchmarks.harness.processes import MEGABYTE, Server, cpu_seconds, running_gateway
from benchmarks.harness.report import Report
from benchmarks.harness.site import new_site

SCRIPT = Script.instant(tokens=300, window=16_384)
FORMATS = ("json", "md", "txt", "docx", "pdf")
SAMPLE_SECONDS = 0.05


async def hold_chat(server: Server, token: str, runs: int) -> Json:
    async with new_session() as session:
        user = User(session, server.url, token)
        chat_id, _ = await user.converse(runs, mode="auditable")
        return await user.call(f"/chats/{chat_id}")


async def health_seconds(session: aiohttp.ClientSession, server: Server) -> float:
    began = time.perf_counter()
    async with session.get(f"{server.url}/healthz") as response:
        await require_success(response)
    return time.perf_counter() - began


async def measure(report: Report, server: Server, token: str, path: str) -> None:
    async with new_session() as session:
        began, cpu_before = time.perf_counter(), cpu_seconds(server.process)
        exporting = asyncio.create_task(User(session, server.url, token).fetch(path))
        slowest = memory = 0.0
        while not exporting.done():
            slowest = max(slowest, await health_seconds(session, server))
            with suppress(psutil.NoSuchProcess):
                held = sum(child.memory_info().rss for child in server.process.children())
                memory = max(memory, held)
            await asyncio.wait([exporting], timeout=SAMPLE_SECONDS)
        report.figure("Time", time.perf_counter() - began, "s", digits=1)
    report.figure("CPU", cpu_seconds(server.process) - cpu_before, "s", digits=1)
    report.figure("Memory of the child", memory / MEGABYTE, "MB")
    report.figure("File", len(exporting.result()) / MEGABYTE, "MB", digits=1)
    report.figure("Slowest /healthz", slowest * 1000, "ms")


@click.command(help=__doc__)
@click.option("--runs", default=100, show_default=True, type=click.IntRange(1, 500))
def main(runs: int) -> None:
    report = Report(f"AI RoundTable: exports of a chat of {runs} auditable runs")
    with running_gateway(SCRIPT) as gateway, new_site(gateway) as site:
        token = site.token()
        with site.serve() as server:
            chat = uvloop.run(hold_chat(server, token, runs))
            size = sum(len(turn["text"]) for run in chat["runs"] for turn in run["turns"])
            report.figure("Characters in its turns", size, "")
            for file_format in FORMATS:
                report.heading(file_format)
                path = f"/chats/{chat['id']}/export?format={file_format}"
                uvloop.run(measure(report, server, token, path))
            report.heading("memo")
            uvloop.run(measure(report, server, token, f"/runs/{chat['runs'][-1]['id']}/memo"))


if __name__ == "__main__":
    main()
