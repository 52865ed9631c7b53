"""Holds a council of real size, and shows the server's CPU for it and its longest stall.

    uv run python -m benchmarks.realistic [--mode auditable] [--no-stall] [--pace 80]

Five models hold five rounds, with one reader. Each call reasons for 1,000 tokens, and each turn is
2,000 tokens more of Markdown or of a critique with 8 points. A brief has 12 claims. Every token is
a chunk in OpenRouter's shape. They come at 750 a second, ten times a real pace, so that a council
takes half a minute. All that is saved and streamed is checked against what the gateway said.

Probing for stalls costs CPU, so each mode holds one council for the CPU and another for the stall.
Exits with 1 if a stall is over 100 ms.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import click
import uvloop

from benchmarks.harness.client import STAGES, Held, User, new_session
from benchmarks.harness.gateway import AT_ONCE, Said, Script
from benchmarks.harness.openrouter import MODELS
from benchmarks.harness.processes import Broken, Server, cpu_seconds, running_gateway, take_tally
from benchmarks.harness.report import Report
from benchmarks.harness.said import fault_in
from benchmarks.harness.site import new_site, postgres_option, wrap_option
from benchmarks.harness.stalls import MOST_STALL_MS, Stall, longest_stall

ROUNDS = 5
TOKENS_PER_SECOND = 750
SCRIPT = Script(
    tokens=2_000,
    reasoning_tokens=1_000,
    interval=1 / TOKENS_PER_SECOND,
    window=200_000,
    realistic=True,
)
QUESTION = "We have 40 million orders and six engineers. Should we stay on one PostgreSQL server?"


@dataclass(frozen=True)
class Council:
    """One server's councils."""

    url: str
    token: str
    gateway: Server

    async def hold(self, mode: str, *, rounds: int = ROUNDS, paced: bool = True) -> Held:
        question = QUESTION if paced else f"{QUESTION} {AT_ONCE}"
        async with new_session() as session:
            user = User(session, self.url, self.token)
            return await user.hold(question, mode=mode, models=[*MODELS], rounds=rounds)

    async def check(self, held: Held) -> list[Said]:
        """Follows each `hold`. Raises unless the council is whole, and returns its calls."""
        calls = [Said(**each) for each in take_tally(self.gateway).said]
        async with new_session() as session:
            run = await User(session, self.url, self.token).call(f"/runs/{held.run_id}")
        if fault := fault_in(run, held, calls):
            raise Broken(f"The run {held.run_id} {fault}.")
        return calls


@dataclass(frozen=True)
class Figures:
    cpu_seconds: float
    seconds: float
    events: int
    stall: Stall | None


def measure(
    mode: str,
    *,
    stall: bool = True,
    script: Script = SCRIPT,
    postgres: bool = False,
    wrap: str = "",
) -> Figures:
    """On a new server, which runs the code that PYTHONPATH names, if it names any."""
    with running_gateway(script) as gateway, new_site(gateway, postgres=postgres) as site:
        token = site.token()
        with site.serve(wrap) as server:
            council, longest = Council(server.url, token, gateway), None
            # A process's first run also pays for lazy imports, whatever its size.
            uvloop.run(council.hold(mode, rounds=1, paced=False))
            take_tally(gateway)
            before = cpu_seconds(server.process)
            held = uvloop.run(council.hold(mode))
            used = cpu_seconds(server.process) - before
            uvloop.run(council.check(held))
            if stall:
                probed, longest = longest_stall(server, council.hold(mode))
                uvloop.run(council.check(probed))
    return Figures(used, held.seconds, len(held.events), longest)


@click.command(help=__doc__)
@click.option("--mode", "modes", multiple=True, default=[*STAGES], type=click.Choice([*STAGES]))
@click.option("--stall/--no-stall", default=True, help="Whether to hold the second council.")
@click.option(
    "--pace",
    default=TOKENS_PER_SECOND,
    show_default=True,
    type=click.IntRange(10),
    help="Each call's tokens a second.",
)
@postgres_option
@wrap_option
def main(modes: Sequence[str], stall: bool, pace: int, postgres: bool, wrap: str) -> None:
    report = Report(f"AI RoundTable: the realistic council, at {pace:,} tokens a second")
    script = replace(SCRIPT, interval=1 / pace)
    for mode in modes:
        figures = measure(mode, stall=stall, script=script, postgres=postgres, wrap=wrap)
        report.heading(f"{mode.title()}: complete after {figures.seconds:.1f} s")
        report.figure("Server CPU", figures.cpu_seconds, "s", digits=2)
        report.figure("Events for the reader", figures.events, "")
        if longest := figures.stall:
            report.figure("Longest stall", longest.cpu_seconds * 1000, "ms", most=MOST_STALL_MS)
            report.figure("Longest wait for /healthz", longest.clock_seconds * 1000, "ms")
    report.finish()


if __name__ == "__main__":
    main()
