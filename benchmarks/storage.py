"""Times history, search and opening a long chat. Exits with 1 if a target is missed.

    uv run python -m benchmarks.storage [--postgres]

One user has 10,000 chats. One of them has 300 runs with turns of 400 words, held through the API;
the others are copies of a short one. A request is timed to its last byte, on a restarted server.
"""

import json
import statistics
import time

import click
import uvloop

from benchmarks.harness.client import Json, User, new_session
from benchmarks.harness.gateway import Script
from benchmarks.harness.processes import Broken, Server, running_gateway
from benchmarks.harness.report import Report
from benchmarks.harness.seeding import RARE_WORD, copy_chat
from benchmarks.harness.site import mode_option, new_site, postgres_option, wrap_option
from benchmarks.harness.stalls import MOST_STALL_MS, longest_stall

SCRIPT = Script.instant(tokens=400)
REQUESTS = 15
PAGE = 30
RUNS = 300
LATEST = 10
COMMON_WORD = "database"
ABSENT_WORD = "zeppelin"


async def hold_chat(server: Server, token: str, runs: int, mode: str) -> str:
    async with new_session() as session:
        chat_id, _ = await User(session, server.url, token).converse(runs, mode=mode)
    return chat_id


async def fetch_often(user: User, path: str) -> tuple[bytes, list[float]]:
    """The reply, and the milliseconds that each request took."""
    times = []
    for _ in range(REQUESTS):
        began = time.perf_counter()
        body = await user.fetch(path)
        times.append((time.perf_counter() - began) * 1000)
    return body, times


async def timed(
    user: User, report: Report, name: str, path: str, *, most: float | None = 100
) -> Json:
    body, times = await fetch_often(user, path)
    report.figure(name, statistics.median(times), "ms", digits=1, most=most)
    report.figure(f"  the first time, {len(body) / 1000:,.0f} kB", times[0], "ms", digits=1)
    reply: Json = json.loads(body)
    return reply


def require_count(listed: list[Json], count: int) -> None:
    if len(listed) != count:
        raise Broken(f"That reply listed {len(listed)}, and not {count}.")


async def time_lists(server: Server, token: str, report: Report) -> None:
    async with new_session() as session:
        user = User(session, server.url, token)
        # As the web app does first. The server has then finished starting.
        await user.fetch("/models")
        await user.fetch("/me")
        for name, word, count in (
            ("History, first page", "", PAGE),
            ("Search, a common word", COMMON_WORD, PAGE),
            ("Search, no match", ABSENT_WORD, 0),
            ("Search, a rare word", RARE_WORD, 1),
        ):
            page = await timed(user, report, name, f"/chats?limit={PAGE}&q={word}")
            require_count(page["items"], count)
        copy = await user.call(f"/chats/{page['items'][0]['id']}")
        if not all(run["status"] == "completed" and run["turns"] for run in copy["runs"]):
            raise Broken("The copied chats are not whole.")


async def time_opening(server: Server, token: str, chat: str, runs: int, report: Report) -> None:
    async with new_session() as session:
        user = User(session, server.url, token)
        opened = await timed(
            user, report, f"The last {LATEST}", f"{chat}?latest={LATEST}", most=150
        )
        # A release from before `latest` gives them all, and has no pages.
        if "earlier_runs" in opened:
            require_count(opened["runs"], LATEST)
            before = f"{chat}/runs?before={opened['runs'][0]['id']}&limit={LATEST}"
            page = await timed(user, report, f"The {LATEST} before those", before, most=150)
            require_count(page["items"], LATEST)
        await timed(user, report, "The context meter", f"{chat}/context", most=None)
        require_count((await timed(user, report, "All runs", chat, most=None))["runs"], runs)


async def fetch(server: Server, token: str, path: str) -> None:
    async with new_session() as session:
        await User(session, server.url, token).fetch(path)


def opening_seconds(latest: int | None) -> float:
    """For the long chat alone, by its `latest` runs or else whole."""

    async def measure(path: str) -> float:
        async with new_session() as session:
            body, times = await fetch_often(User(session, server.url, token), path)
        chat = json.loads(body)
        require_count(chat["runs"], latest if latest and "earlier_runs" in chat else RUNS)
        return statistics.median(times) / 1000

    with running_gateway(SCRIPT) as gateway, new_site(gateway) as site:
        token = site.token()
        with site.serve() as server:
            path = f"/chats/{uvloop.run(hold_chat(server, token, RUNS, 'regular'))}"
            return uvloop.run(measure(f"{path}?latest={latest}" if latest else path))


@click.command(help=__doc__)
@click.option("--chats", default=10_000, show_default=True, type=click.IntRange(100))
@click.option(
    "--runs",
    default=RUNS,
    show_default=True,
    type=click.IntRange(2 * LATEST, 500),
    help="In the long chat.",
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
            uvloop.run(time_lists(server, token, report))
            report.heading(f"Opening a chat of {runs} runs, median of {REQUESTS}")
            chat = f"/chats/{long_chat}"
            uvloop.run(time_opening(server, token, chat, runs, report))
            _, stall = longest_stall(server, fetch(server, token, chat))
            report.figure("  its longest stall", stall.cpu_seconds * 1000, "ms", most=MOST_STALL_MS)
    report.finish()


if __name__ == "__main__":
    main()
