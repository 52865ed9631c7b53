"""Puts the standard load on AI RoundTable. Exits with 1 if a target is missed.

    uv run python -m benchmarks.load [--mode auditable] [--postgres]

Every model call takes 0.3 s and then streams 100 tokens at 50 a second. A council has 3 seats, 1
round and one reader, and is timed from creating its chat to `run.finished`. The targets are for
100 Regular councils on SQLite and 2 cores; with any other mode or database nothing is judged.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import click
import uvloop

from benchmarks.harness.client import STAGES, Held, User, new_session
from benchmarks.harness.processes import running_gateway
from benchmarks.harness.report import Report
from benchmarks.harness.site import mode_option, new_site, postgres_option, wrap_option
from benchmarks.harness.standard_load import (
    SCRIPT,
    StandardLoad,
    councils_option,
    question,
    singles_option,
)

COUNCILS_PER_ACCOUNT = 50


@dataclass(frozen=True)
class OurCouncils:
    users: Sequence[User]
    mode: str

    async def hold(self, number: int) -> Held:
        return await self._user(number).hold(question(number), mode=self.mode)

    async def check(self, number: int, held: Held) -> None:
        await self._user(number).check(held)

    def _user(self, number: int) -> User:
        return self.users[number % len(self.users)]


@click.command(help=__doc__)
@councils_option
@singles_option
@mode_option
@postgres_option
@wrap_option
@click.option("--set", "settings", multiple=True, nargs=2, metavar="NAME VALUE", help="A setting.")
def main(
    councils: int,
    singles: int,
    mode: str,
    postgres: bool,
    wrap: str,
    settings: Sequence[tuple[str, str]],
) -> None:
    async def measure() -> None:
        async with new_session() as session:
            ours = OurCouncils([User(session, server.url, token) for token in tokens], mode)
            load = StandardLoad(ours, STAGES[mode], server, gateway, others, report)
            await load.measure(singles, councils)

    with (
        running_gateway(SCRIPT) as gateway,
        new_site(gateway, postgres=postgres, settings=dict(settings)) as site,
    ):
        title = f"AI RoundTable: {mode.capitalize()} councils on {site.database_name}"
        report = Report(title, judged=mode == "regular" and not postgres)
        tokens = [site.token(n) for n in range(math.ceil(councils / COUNCILS_PER_ACCOUNT) or 1)]
        database = site.postgres and site.postgres.process
        others = {"PostgreSQL": database} if database else {}
        with site.serve(wrap) as server:
            uvloop.run(measure())
    report.finish()


if __name__ == "__main__":
    main()
