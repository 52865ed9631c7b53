"""Times start-up, history, search and opening a long chat. Exits with 1 if a target is missed.

    uv run python -m benchmarks.storage [--postgres]

One user has 10,000 chats. One of them has 100 runs with turns of 400 words, held through the API;
the others are copies of a short one. A request is timed to its last byte, on a restarted server.
"""

import json
import statistics
import time
from collections.abc import Iterable

import click
import uvloop

from benchmarks.harness.client import Json, User, new_session
from benchmarks.harness.gateway import Script
from benchmarks.harness.processes import Broken, Server, running_gateway
from benchmarks.harness.report import Report
from benchmarks.harness.seeding import RARE_WORD, copy_chat
from benchmarks.harness.site import Site, mode_option, new_site, postgres_option, wrap_option

SCRIPT = Script.instant(tokens=400)
STARTS = 3
REQUESTS = 15
PAGE = 30
COMMON_WORD = "database"
ABSENT_WORD = "zeppelin"


def start_seconds(site: Site) -> float:
    with site.serve() as server:
        return server.start_seconds


def first_start_seconds(gateway: Server, *, postgres: bool) -> float:
    with new_site(gateway, postgres=postgres) as site:
        return start_seconds(site)


def report_starts(report: Report, name: str, seconds: Iterable[float]) -> None:
    report.figure(name, statistics.median(seconds), "s", digits=2, most=2)


async def hold_chat(server: Server, token: str, runs: int, mode: str) -> str:
    async with new_session() as session:
        chat_id, _ = await User(session, server.url, token).converse(runs, mode=mode)
    return chat_id


async def time_reads(server: Server, token: str, chat_id: str, runs: int, report: Report) -> None:
    async def timed(name: str, path: str, listed: str, count: int) -> Json:
        times = []
        for _ in range(REQUESTS):
            began = time.perf_counter()
            body = await user.fetch(path)
            times.append((time.perf_counter() - began) * 1000)
        reply: Json = json.loads(body)
        if len(reply[listed]) != count:
            raise Broken(f"{path} gave {len(reply[listed])} {listed}, and not {count}.")
        report.figure(name, statistics.median(times), "ms", digits=1, most=100)
        report.figure(f"  the first time, {len(body) / 1000:,.0f} kB", times[0], "ms", digits=1)
        return reply

    async with new_session() as session:
        user = User(session, server.url, token)
        # As the web app does first. The server has then finished starting.
        await user.fetch("/models")
        await user.fetch("/me")
        page = f"/chats?limit={PAGE}"
        await timed("History, first page", page, "items", PAGE)
        await timed("Search, a common word", f"{page}&q={COMMON_WORD}", "items", PAGE)
        rare = await timed("Search, a rare word", f"{page}&q={RARE_WORD}", "items", 1)
        await timed("Search, no match", f"{page}&q={ABSENT_WORD}", "items", 0)
        await timed(f"Opening a chat of {runs} runs", f"/chats/{chat_id}", "runs", runs)
        copy = await user.call(f"/chats/{rare['items'][0]['id']}")
        if not all(run["status"] == "completed" and run["turns"] for run in copy["runs"]):
            raise Broken("The copied chats are not whole.")


@click.command(help=__doc__)
@click.option("--chats", default=10_000, show_default=True, type=click.IntRange(100))
@click.option(
    "--runs", default=100, show_default=True, type=click.IntRange(1), help="In the long chat."
)
@click.option(
    "--short-runs", default=1, show_default=True, type=click.IntRange(1), help="In each other."
)
@mode_option
@postgres_option
@wrap_option
def main(chats: int, runs: int, short_runs: int, mode: str, postgres: bool, wrap: str) -> None:
    with running_gateway(SCRIPT) as gateway, new_site(gateway, postgres=postgres) as site:
        report = Report(f"AI RoundTable: {chats:,} {mode} chats on {site.database_name}")
        token = site.token()
        with site.serve() as server:
            short_chat = uvloop.run(hold_chat(server, token, short_runs, mode))
            long_chat = uvloop.run(hold_chat(server, token, runs, mode))
        uvloop.run(copy_chat(site, short_chat, chats - 2))

        report.heading(f"Requests, median of {REQUESTS}")
        with site.serve(wrap) as server:
            uvloop.run(time_reads(server, token, long_chat, runs, report))

        report.heading(f"From the command to the first response, median of {STARTS}")
        report_starts(report, "With these chats", (start_seconds(site) for _ in range(STARTS)))
        firsts = (first_start_seconds(gateway, postgres=postgres) for _ in range(STARTS))
        report_starts(report, "With a new data folder and database", firsts)
    report.finish()


if __name__ == "__main__":
    main()
