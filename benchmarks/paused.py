"""Shows what runs cost while they wait for a person. Exits with 1 over 2% of a core.

    uv run python -m benchmarks.paused [--postgres]

Two hundred runs pause after their answers, each with its stream open. The server's CPU is then read
over two heartbeats of the streams. Last, every run is continued, and its stream must bring its end.
"""

import asyncio
import time

import click
import uvloop

from benchmarks.harness.client import User, new_session
from benchmarks.harness.gateway import Script
from benchmarks.harness.processes import Broken, Server, cpu_seconds, running_gateway
from benchmarks.harness.replies import MODELS
from benchmarks.harness.report import Report
from benchmarks.harness.site import new_site, postgres_option, wrap_option
from benchmarks.harness.standard_load import question

RUNS = 200
WATCH_SECONDS = 30
SETTLE_SECONDS = 3
MOST_PERCENT = 2


class PausedRun:
    def __init__(self, user: User, run_id: str) -> None:
        self._user, self._id = user, run_id
        self._waits = asyncio.Event()
        self._reading = asyncio.create_task(self._read())

    @classmethod
    async def start(cls, user: User, number: int) -> "PausedRun":
        asked = {"question": question(number), "models": MODELS, "rounds": 1, "pause": True}
        run = cls(user, (await user.call(f"/chats/{await user.new_chat()}/runs", asked))["id"])
        await run._waits.wait()
        return run

    async def finish(self) -> None:
        await self._user.call(f"/runs/{self._id}/continue", {"to_result": True})
        if b'"completed"' not in (ending := await self._reading):
            raise Broken(f"The stream of {self._id} ended with {ending[:200]!r}.")

    async def _read(self) -> bytes:
        ending = b""
        try:
            async for name, data in self._user.events(self._id):
                if name == b"run.waiting" or b'"status":"waiting"' in data:
                    self._waits.set()
                ending = data if name == b"run.finished" else ending
        finally:
            self._waits.set()
        return ending


async def _percent_of_a_core(server: Server, tokens: list[str]) -> float:
    async with new_session() as session:
        users = [User(session, server.url, token) for token in tokens]
        runs = [await PausedRun.start(users[n % len(users)], n) for n in range(RUNS)]
        await asyncio.sleep(SETTLE_SECONDS)
        began, before = time.perf_counter(), cpu_seconds(server.process)
        await asyncio.sleep(WATCH_SECONDS)
        used = (cpu_seconds(server.process) - before) / (time.perf_counter() - began)
        for run in runs:
            await run.finish()
    return used * 100


def measure(*, postgres: bool = False, wrap: str = "") -> float:
    """The server's CPU, in percent of one core."""
    with (
        running_gateway(Script.instant()) as gateway,
        new_site(gateway, postgres=postgres) as site,
    ):
        tokens = site.tokens_for(RUNS)
        with site.serve(wrap) as server:
            return uvloop.run(_percent_of_a_core(server, tokens))


@click.command(help=__doc__)
@postgres_option
@wrap_option
def main(postgres: bool, wrap: str) -> None:
    report = Report(f"AI RoundTable: {RUNS} paused runs with open streams")
    used = measure(postgres=postgres, wrap=wrap)
    report.figure("Server CPU", used, "% core", digits=1, most=MOST_PERCENT)
    report.finish()


if __name__ == "__main__":
    main()
