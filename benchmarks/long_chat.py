"""Shows whether runs slow down as a chat grows. Exits with 1 if a target is missed.

    uv run python -m benchmarks.long_chat [--mode auditable] [--window 16384] [--postgres]

The models write 300 words at once, so the time is that of the server, and of sending it all. They
have a window of 16k tokens, in which the chat is compacted every few runs, and then one of 128k,
in which a prompt holds 100 earlier runs or more. The gateway takes four characters for a token.

After each of the chat's last runs, a new chat has its first, so that both meet the same warm
process and the same load. What a run costs follows how full the window is, so the stretch in which
runs cost most is reported too.
"""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

import click
import uvloop

from benchmarks.harness.client import QUESTION_WORDS, Json, User, new_session
from benchmarks.harness.gateway import Script
from benchmarks.harness.processes import Server, cpu_seconds, running_gateway, take_tally
from benchmarks.harness.prose import prose
from benchmarks.harness.report import Report
from benchmarks.harness.site import mode_option, new_site, postgres_option, wrap_option

WINDOWS = (16_384, 128_000)
RUNS = 300
WORDS = 300
COMPARED = 10
MOST_SLOWDOWN = 1.5


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    """The server's. The system counts it in ticks of 10 ms, so only a mean says much."""


@dataclass(frozen=True)
class Conversation:
    user: User
    server: Server
    mode: str

    async def ask(self, number: int, chat_id: str | None = None) -> Cost:
        """The making of a new chat is not timed, since a later run has none."""
        chat_id = chat_id or await self.user.new_chat(self.mode)
        before = cpu_seconds(self.server.process)
        held = await self.user.hold(prose(number, QUESTION_WORDS), chat_id=chat_id)
        cost = Cost(held.seconds, cpu_seconds(self.server.process) - before)
        await self.user.check(held)
        return cost


@dataclass(frozen=True)
class Figures:
    later: list[Cost]
    """Of each of the chat's runs."""
    firsts: list[Cost]
    """Of the first runs of other chats."""
    folded_runs: int
    largest_prompt_tokens: int

    @property
    def growth(self) -> float:
        return median_ms(self.later[-COMPARED:]) / median_ms(self.firsts)


async def hold_chat(
    server: Server, token: str, runs: int, mode: str
) -> tuple[Json, list[Cost], list[Cost]]:
    async with new_session() as session:
        talk = Conversation(user := User(session, server.url, token), server, mode)
        # It pays for the imports that wait for their first use.
        await talk.ask(0)
        chat_id, later, firsts = await user.new_chat(mode), [], []
        for number in range(runs):
            later.append(await talk.ask(number, chat_id))
            if number >= runs - COMPARED:
                firsts.append(await talk.ask(runs + number))
        return await user.call(f"/chats/{chat_id}?latest=1"), later, firsts


def measure(
    window: int, runs: int = RUNS, mode: str = "regular", wrap: str = "", *, postgres: bool = False
) -> Figures:
    script = Script.instant(tokens=WORDS, window=window)
    with running_gateway(script) as gateway, new_site(gateway, postgres=postgres) as site:
        token = site.token()
        with site.serve(wrap) as server:
            chat, later, firsts = uvloop.run(hold_chat(server, token, runs, mode))
        largest = take_tally(gateway).largest_prompt_tokens
    return Figures(later, firsts, (chat["compaction"] or {}).get("runs", 0), largest)


def growth() -> float:
    """The last runs ÷ a first one, in the window where that is worse."""
    return max(measure(window).growth for window in WINDOWS)


def median_ms(costs: Sequence[Cost]) -> float:
    return statistics.median(each.seconds for each in costs) * 1000


def mean_cpu_ms(costs: Sequence[Cost]) -> float:
    return statistics.mean(each.cpu_seconds for each in costs) * 1000


def report_costs(report: Report, figures: Figures) -> None:
    later, firsts = figures.later, figures.firsts
    last, figure = later[-COMPARED:], report.figure
    figure(f"A first run, median of {COMPARED}", median_ms(firsts), "ms")
    figure(f"The last {COMPARED} runs, median", median_ms(last), "ms")
    figure("Last ÷ first", figures.growth, "", digits=2, most=MOST_SLOWDOWN)
    figure("Server CPU of a first run, mean", mean_cpu_ms(firsts), "ms")
    figure("  of the last runs", mean_cpu_ms(last), "ms")
    starts = range(COMPARED, len(later) - COMPARED + 1, COMPARED)
    start = max(starts, key=lambda start: mean_cpu_ms(later[start : start + COMPARED]))
    dearest = mean_cpu_ms(later[start : start + COMPARED])
    figure(f"  of the dearest, runs {start + 1} to {start + COMPARED}", dearest, "ms")
    figure("The slowest run", max(each.seconds for each in later) * 1000, "ms")


@click.command(help=__doc__)
@click.option("--runs", default=RUNS, show_default=True, type=click.IntRange(2 * COMPARED, 500))
@click.option("--window", "windows", multiple=True, default=WINDOWS, type=click.IntRange(8_000))
@mode_option
@postgres_option
@wrap_option
def main(runs: int, windows: Sequence[int], mode: str, postgres: bool, wrap: str) -> None:
    database = "PostgreSQL" if postgres else "SQLite"
    report = Report(f"AI RoundTable: a chat of {runs} {mode} runs on {database}")
    for window in windows:
        figures = measure(window, runs, mode, wrap, postgres=postgres)
        report.heading(f"A window of {window:,} tokens")
        report_costs(report, figures)
        report.figure("Largest prompt", figures.largest_prompt_tokens, "tokens", most=window)
        report.figure("Runs in the summary", figures.folded_runs, "")
    report.finish()


if __name__ == "__main__":
    main()
