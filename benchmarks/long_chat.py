"""Shows whether runs slow down as a chat grows. Exits with 1 if a prompt outgrows the window.

    uv run python -m benchmarks.long_chat

The models have a window of 16k tokens and write 300 words at once, so the time is the server's
own, with the compactions that it needs. The gateway takes four characters for a token.
"""

import statistics

import click
import uvloop

from benchmarks.harness.client import Json, User, new_session
from benchmarks.harness.gateway import Script
from benchmarks.harness.processes import Server, running_gateway, take_tally
from benchmarks.harness.report import Report
from benchmarks.harness.site import mode_option, new_site, postgres_option, wrap_option

SCRIPT = Script.instant(tokens=300, window=16_384)


async def hold_chat(server: Server, token: str, runs: int, mode: str) -> tuple[Json, list[float]]:
    async with new_session() as session:
        user = User(session, server.url, token)
        chat_id, seconds = await user.converse(runs, mode=mode)
        return await user.call(f"/chats/{chat_id}"), seconds


@click.command(help=__doc__)
@click.option("--runs", default=100, show_default=True, type=click.IntRange(10, 500))
@mode_option
@postgres_option
@wrap_option
def main(runs: int, mode: str, postgres: bool, wrap: str) -> None:
    with running_gateway(SCRIPT) as gateway, new_site(gateway, postgres=postgres) as site:
        report = Report(f"AI RoundTable: a chat of {runs} {mode} runs on {site.database_name}")
        token = site.token()
        with site.serve(wrap) as server:
            # In a chat of its own, so that the first tenth is not charged for lazy imports.
            uvloop.run(hold_chat(server, token, 1, mode))
            take_tally(gateway)
            chat, seconds = uvloop.run(hold_chat(server, token, runs, mode))
        tally = take_tally(gateway)

    tenth = runs // 10
    report.heading("Mean time per run")
    for start in (0, (runs - tenth) // 2, runs - tenth):
        mean = statistics.mean(seconds[start : start + tenth])
        report.figure(f"Runs {start + 1} to {start + tenth}", mean * 1000, "ms")
    report.figure("The slowest run", max(seconds) * 1000, "ms")
    report.heading("Context")
    report.figure("Largest prompt", tally.largest_prompt_tokens, "tokens", most=SCRIPT.window)
    in_runs = sum(len(run["calls"]) for run in chat["runs"])
    report.figure("Calls to compact", tally.calls - in_runs, "")
    report.figure(
        "Runs in the summary", chat["compaction"]["runs"] if chat["compaction"] else 0, ""
    )
    report.finish()


if __name__ == "__main__":
    main()
