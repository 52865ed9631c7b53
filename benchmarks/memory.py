"""Shows whether the server's memory stays flat over 1,000 runs. Exits with 1 if it does not.

    uv run python -m benchmarks.memory

Ten chats go on at once against an instant gateway, each run with a reader, and new chats begin
after every tenth of the runs. Pools and caches fill in the first half, so flat means that the
second half adds at most 5%.
"""

import asyncio

import click
import uvloop

from benchmarks.harness.client import User, new_session
from benchmarks.harness.gateway import Script
from benchmarks.harness.processes import Server, running_gateway
from benchmarks.harness.report import Report
from benchmarks.harness.site import mode_option, new_site, postgres_option, wrap_option

READINGS = 10
CHATS_AT_ONCE = 10


async def measure(server: Server, token: str, chat_runs: int, mode: str, report: Report) -> None:
    report.heading("Server memory, RSS")
    report.figure("At the start", server.megabytes(), "MB", digits=1)
    readings = []
    async with new_session() as session:
        user = User(session, server.url, token)
        for reading in range(1, READINGS + 1):
            chats = (user.converse(chat_runs, mode=mode) for _ in range(CHATS_AT_ONCE))
            await asyncio.gather(*chats)
            readings.append(server.megabytes())
            runs = reading * CHATS_AT_ONCE * chat_runs
            report.figure(f"After {runs:,} runs", readings[-1], "MB", digits=1)
    growth = readings[-1] / readings[READINGS // 2 - 1] - 1
    report.figure("Growth in the second half", growth * 100, "%", digits=1, most=5)


@click.command(help=__doc__)
@click.option(
    "--runs", default=1_000, show_default=True, type=click.IntRange(100), help="In whole hundreds."
)
@mode_option
@postgres_option
@wrap_option
def main(runs: int, mode: str, postgres: bool, wrap: str) -> None:
    chat_runs = runs // (READINGS * CHATS_AT_ONCE)
    with running_gateway(Script.instant()) as gateway, new_site(gateway, postgres=postgres) as site:
        report = Report(f"AI RoundTable: {mode} runs on {site.database_name}")
        token = site.token()
        with site.serve(wrap) as server:
            uvloop.run(measure(server, token, chat_runs, mode, report))
    report.finish()


if __name__ == "__main__":
    main()
