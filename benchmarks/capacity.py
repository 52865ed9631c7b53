"""Shows what one worker carries, and what a run costs PostgreSQL.

    uv run python -m benchmarks.capacity [--councils 100] [--rounds 5]

The councils are those of `benchmarks.realistic`, in Regular, at a real pace of 75 tokens a second.
Each has a reader. Their starts are spread over the length of one call, and five rounds then take
five minutes. The server has the worker in it, so its figures include the API's share.
"""

import asyncio
import time
from dataclasses import dataclass, replace
from typing import NamedTuple

import asyncpg
import click
import uvloop

from benchmarks import realistic
from benchmarks.harness.client import Held, User, new_session
from benchmarks.harness.openrouter import MODELS
from benchmarks.harness.processes import MEGABYTE, Broken, Server, cpu_seconds, running_gateway
from benchmarks.harness.report import Report, percentile
from benchmarks.harness.site import new_site, wrap_option
from benchmarks.harness.standard_load import peak_megabytes

SCRIPT = replace(realistic.SCRIPT, interval=1 / 75)
CALL_SECONDS = SCRIPT.call_seconds + SCRIPT.reasoning_tokens * SCRIPT.interval

_COUNTERS = """
SELECT xact_commit, tup_inserted + tup_updated + tup_deleted, pg_current_wal_lsn() - '0/0'
FROM pg_stat_database WHERE datname = current_database()
"""
_KEPT = ("VACUUM FULL", "SELECT pg_database_size(current_database())")


class Counters(NamedTuple):
    transactions: float
    rows_written: float
    log_bytes: float
    stored_bytes: float


@dataclass(frozen=True)
class Carried:
    held: list[Held]
    seconds: float
    peak_megabytes: float


async def _ask(url: str, *statements: str) -> list[float]:
    """The figures that the last one returns."""
    connection = await asyncpg.connect(url)
    try:
        rows = [await connection.fetchrow(statement) for statement in statements]
        return [*map(float, rows[-1])]
    finally:
        await connection.close()


async def _carry(server: Server, tokens: list[str], councils: int, rounds: int) -> Carried:
    async def hold(number: int) -> Held:
        await asyncio.sleep(CALL_SECONDS * number / councils)
        user = users[number % len(users)]
        held = await user.hold(realistic.QUESTION, models=[*MODELS], rounds=rounds)
        turns = [data for name, data in held.events if name == b"turn.finished"]
        whole = sum(b'"status":"completed"' in each for each in turns)
        if whole != len(MODELS) * (rounds + 1) or b'"completed"' not in held.events[-1][1]:
            raise Broken(f"The run {held.run_id} has {whole} turns, and ended {held.events[-1]!r}.")
        return replace(held, events=[])

    async with new_session() as session:
        users, began = [User(session, server.url, token) for token in tokens], time.perf_counter()
        everyone = asyncio.gather(*map(hold, range(councils)))
        peak = await peak_megabytes(server, everyone)
        return Carried(everyone.result(), time.perf_counter() - began, peak)


@click.command(help=__doc__)
@click.option("--councils", default=100, show_default=True, type=click.IntRange(1))
@click.option("--rounds", default=realistic.ROUNDS, show_default=True, type=click.IntRange(1, 5))
@wrap_option
def main(councils: int, rounds: int, wrap: str) -> None:
    report = Report(f"AI RoundTable: {councils} realistic councils at once on PostgreSQL")
    with running_gateway(SCRIPT) as gateway, new_site(gateway, postgres=True) as site:
        if not (site.postgres and site.postgres.process):
            raise Broken("This reads PostgreSQL's CPU, so it starts its own. Unset DATABASE_URL.")
        tokens, url = site.tokens_for(councils), site.postgres.url
        # In this order and its reverse, so that the vacuum's own writes are not counted.
        kept = uvloop.run(_ask(url, *_KEPT))
        before = uvloop.run(_ask(url, _COUNTERS)) + kept
        with site.serve(wrap) as server:
            watched = {"Server": server.process, "PostgreSQL": site.postgres.process}
            watched |= {"Gateway": gateway.process}
            idle = server.megabytes()
            cpu = {name: -cpu_seconds(process) for name, process in watched.items()}
            carried = uvloop.run(_carry(server, tokens, councils, rounds))
            cpu = {name: cpu[name] + cpu_seconds(process) for name, process in watched.items()}
        # A connection hands in its counts when it closes.
        after = uvloop.run(_ask(url, _COUNTERS)) + uvloop.run(_ask(url, *_KEPT))
    each = Counters(*((last - first) / councils for first, last in zip(before, after, strict=True)))

    seconds = [held.seconds for held in carried.held]
    report.heading(f"All complete after {carried.seconds:.0f} s")
    report.figure("A council, the quickest", min(seconds), "s", digits=1)
    report.figure("A council, p95", percentile(seconds, 95), "s", digits=1)
    report.figure("Server memory, idle", idle, "MB")
    report.figure("Server memory, peak RSS", carried.peak_megabytes, "MB")
    report.heading("For each council")
    for name, used in cpu.items():
        report.figure(f"{name} CPU", used / councils, "s", digits=2)
    report.figure("Transactions", each.transactions, "")
    report.figure("Rows inserted, updated or deleted", each.rows_written, "")
    report.figure("Write-ahead log", each.log_bytes / MEGABYTE, "MB", digits=2)
    report.figure("Stored for good", each.stored_bytes / MEGABYTE, "MB", digits=2)


if __name__ == "__main__":
    main()
