"""Shows how long one large council keeps the server from everyone else. Exits with 1 over 100 ms.

    uv run python -m benchmarks.stall
    uv run python -m benchmarks.stall --words 100 --rounds 1 --ending '*'

Five seats hold five rounds, in turns of 7,000 words. Meanwhile a second client asks for /healthz
again and again. A stall is the CPU time that the server spent while one such request waited, so
other work on the machine counts for little. The wait on the clock is shown beside it.
"""

import http.client
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import cycle, islice

import click
import uvloop

from benchmarks.harness.client import STAGES, Json, User, new_session
from benchmarks.harness.gateway import Script
from benchmarks.harness.processes import Broken, Server, running_gateway
from benchmarks.harness.replies import MODELS
from benchmarks.harness.report import Report
from benchmarks.harness.site import new_site, postgres_option, wrap_option

SEATS = 5
WORDS_PER_SECOND = 2_000
ENDING_REPEATS = 50_000
MOST_STALL_MS = 100
REST_SECONDS = 0.005


async def hold_council(server: Server, token: str, mode: str, rounds: int) -> str:
    models = list(islice(cycle(MODELS), SEATS))
    async with new_session() as session:
        user = User(session, server.url, token)
        return (await user.hold("Which database?", mode=mode, models=models, rounds=rounds)).run_id


async def require_whole(server: Server, token: str, run_id: str) -> None:
    async with new_session() as session:
        run: Json = await User(session, server.url, token).call(f"/runs/{run_id}")
    completed = sum(turn["status"] == "completed" for turn in run["turns"])
    if run["status"] != "completed" or completed != SEATS * (run["rounds"] + 1):
        raise Broken(f"The run is {run['status']}, with {completed} turns: {run['error']}")


def longest_waits(server: Server, until: Future[str]) -> tuple[float, float]:
    """In the server's CPU seconds, and in seconds on the clock."""
    stall = wait = 0.0
    with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
        while not until.done():
            began, used = time.perf_counter(), _cpu_seconds(server)
            connection.request("GET", "/healthz")
            connection.getresponse().read()
            waited = time.perf_counter() - began
            stall = max(stall, min(waited, _cpu_seconds(server) - used))
            wait = max(wait, waited)
            time.sleep(REST_SECONDS)
    return stall, wait


def _cpu_seconds(server: Server) -> float:
    return sum(server.process.cpu_times()[:2])


@click.command(help=__doc__)
@click.option("--words", default=7_000, show_default=True, type=click.IntRange(50, 20_000))
@click.option("--rounds", default=5, show_default=True, type=click.IntRange(1, 5))
@click.option("--window", default=128_000, show_default=True, help="The models', in tokens.")
@click.option("--ending", default="", help=f"End each answer with {ENDING_REPEATS:,} of this.")
@click.option("--mode", "modes", multiple=True, default=[*STAGES], type=click.Choice([*STAGES]))
@postgres_option
@wrap_option
def main(
    words: int, rounds: int, window: int, ending: str, modes: list[str], postgres: bool, wrap: str
) -> None:
    script = Script(
        tokens=words,
        interval=1 / WORDS_PER_SECOND,
        window=window,
        critique_share=1,
        ending=ending,
        ending_repeats=ENDING_REPEATS,
    )
    with running_gateway(script) as gateway, new_site(gateway, postgres=postgres) as site:
        report = Report(f"AI RoundTable: {SEATS} seats, {rounds} rounds, {words:,} words a turn")
        token = site.token()
        with site.serve(wrap) as server, ThreadPoolExecutor(1) as reader:
            # A process's first run also pays for lazy imports, whatever its size.
            uvloop.run(hold_council(server, token, "regular", 1))
            for mode in modes:
                used = _cpu_seconds(server)
                held = reader.submit(uvloop.run, hold_council(server, token, mode, rounds))
                stall, wait = longest_waits(server, until=held)
                used = _cpu_seconds(server) - used
                uvloop.run(require_whole(server, token, held.result()))
                report.heading(mode.title())
                report.figure("Longest stall", stall * 1000, "ms", most=MOST_STALL_MS)
                report.figure("Longest wait for /healthz", wait * 1000, "ms")
                report.figure("The server's CPU, with /healthz", used, "s", digits=1)
    report.finish()


if __name__ == "__main__":
    main()
