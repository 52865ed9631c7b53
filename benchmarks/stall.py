"""Shows how long one large council keeps the server from everyone else. Exits with 1 over 100 ms.

    uv run python -m benchmarks.stall
    uv run python -m benchmarks.stall --words 100 --rounds 1 --ending '*'

Five seats hold five rounds, in turns of 7,000 words, which is about the longest that a reply may
be. `harness/stalls.py` says what a stall is. The wait on the clock is shown beside it.
"""

from itertools import cycle, islice

import click
import uvloop

from benchmarks.harness.client import STAGES, Json, User, new_session
from benchmarks.harness.gateway import Script
from benchmarks.harness.processes import Broken, Server, cpu_seconds, running_gateway
from benchmarks.harness.replies import MODELS
from benchmarks.harness.report import Report
from benchmarks.harness.site import new_site, postgres_option, wrap_option
from benchmarks.harness.stalls import MOST_STALL_MS, longest_stall

SEATS = 5
WORDS_PER_SECOND = 2_000
ENDING_REPEATS = 50_000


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
        with site.serve(wrap) as server:
            # A process's first run also pays for lazy imports, whatever its size.
            uvloop.run(hold_council(server, token, "regular", 1))
            for mode in modes:
                before = cpu_seconds(server.process)
                run_id, stall = longest_stall(server, hold_council(server, token, mode, rounds))
                used = cpu_seconds(server.process) - before
                uvloop.run(require_whole(server, token, run_id))
                report.heading(mode.title())
                report.figure("Longest stall", stall.cpu_seconds * 1000, "ms", most=MOST_STALL_MS)
                report.figure("Longest wait for /healthz", stall.clock_seconds * 1000, "ms")
                report.figure("The server's CPU, with /healthz", used, "s", digits=1)
    report.finish()


if __name__ == "__main__":
    main()
