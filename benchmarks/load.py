"""Puts the standard load on AI RoundTable.

    uv run python -m benchmarks.load [--mode auditable] [--postgres]

Every model call takes 0.3 s and then streams 100 tokens at 50 a second. A council has 3 seats, 1
round and one reader, and is timed from creating its chat to `run.finished`.
`benchmarks.targets` holds the figures against their targets.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import click
import uvloop

from benchmarks.harness.client import STAGES, Held, User, new_session
from benchmarks.harness.processes import running_gateway
from benchmarks.harness.report import Report
from benchmarks.harness.site import mode_option, new_site, postgres_option, wrap_option
from benchmarks.harness.standard_load import (
    SCRIPT,
    Figures,
    StandardLoad,
    councils_option,
    question,
    show,
    singles_option,
)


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


def measure(
    councils: int,
    singles: int = 1,
    *,
    mode: str = "regular",
    postgres: bool = False,
    wrap: str = "",
    settings: Mapping[str, str] | None = None,
) -> Figures:
    async def load() -> Figures:
        async with new_session() as session:
            ours = OurCouncils([User(session, server.url, token) for token in tokens], mode)
            standard = StandardLoad(ours, STAGES[mode], server, gateway, others)
            return await standard.measure(singles, councils)

    with (
        running_gateway(SCRIPT) as gateway,
        new_site(gateway, postgres=postgres, settings=settings) as site,
    ):
        tokens = site.tokens_for(councils)
        database = site.postgres and site.postgres.process
        others = {"PostgreSQL": database} if database else {}
        with site.serve(wrap) as server:
            return uvloop.run(load())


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
    database = "PostgreSQL" if postgres else "SQLite"
    report = Report(f"AI RoundTable: {mode.capitalize()} councils on {database}")
    figures = measure(
        councils, singles, mode=mode, postgres=postgres, wrap=wrap, settings=dict(settings)
    )
    show(report, figures, councils)


if __name__ == "__main__":
    main()
