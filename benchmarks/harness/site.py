"""An installation of AI RoundTable with data of its own, driven through its commands."""

import math
import os
import secrets
import shlex
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

import click

from benchmarks.harness.client import STAGES
from benchmarks.harness.postgres import Postgres, empty_database
from benchmarks.harness.processes import (
    Broken,
    Server,
    clean_environment,
    free_port,
    scratch_folder,
    serving,
)

COUNCILS_PER_ACCOUNT = 50

mode_option = click.option(
    "--mode", type=click.Choice([*STAGES]), default="regular", show_default=True
)
postgres_option = click.option(
    "--postgres",
    is_flag=True,
    help="Save to a new database on a throw-away PostgreSQL, or on the server of DATABASE_URL.",
)
wrap_option = click.option(
    "--wrap",
    default="",
    metavar="COMMAND",
    help="Put this before the server's command: 'py-spy record -o /tmp/load.svg --'. If it begins"
    " with a dash it goes to Python: '-m cProfile -o /tmp/load.prof'. Give paths in full.",
)


@dataclass(frozen=True)
class Site:
    folder: Path
    environment: Mapping[str, str]
    postgres: Postgres | None

    @property
    def data_dir(self) -> Path:
        return Path(self.environment["ROUNDTABLE_DATA_DIR"])

    @property
    def database_name(self) -> str:
        return "PostgreSQL" if self.postgres else "SQLite"

    def serve(self, wrap: str = "") -> AbstractContextManager[Server]:
        port, prefix = free_port(), shlex.split(wrap)
        python = [sys.executable, *prefix] if wrap.startswith("-") else [*prefix, sys.executable]
        command = [*python, "-m", "roundtable", "serve", "--port", str(port), "--no-browser"]
        return serving(command, port, "/healthz", self.folder, self.environment)

    def token(self, account: int = 0) -> str:
        command = [sys.executable, "-m", "roundtable", "token", f"user{account}@example.com"]
        done = subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True
        )
        if done.returncode:
            raise Broken(f"`roundtable token` failed: {done.stderr}")
        return done.stdout.strip()

    def tokens_for(self, councils: int) -> list[str]:
        """Of enough accounts to hold so many at once."""
        return [*map(self.token, range(math.ceil(councils / COUNCILS_PER_ACCOUNT)))]


@contextmanager
def new_site(
    gateway: Server, *, postgres: bool = False, settings: Mapping[str, str] | None = None
) -> Iterator[Site]:
    with scratch_folder() as folder, empty_database() if postgres else nullcontext() as database:
        environment = clean_environment(folder) | {
            "ROUNDTABLE_DATA_DIR": str(folder / "data"),
            "ROUNDTABLE_GATEWAY_URL": f"{gateway.url}/v1",
            "ROUNDTABLE_MAX_ACTIVE_RUNS_PER_USER": "100",
        }
        # Lets the harness of one checkout measure the code of another.
        if paths := os.environ.get("PYTHONPATH"):
            absolute = (str(Path(each).absolute()) for each in paths.split(os.pathsep))
            environment["PYTHONPATH"] = os.pathsep.join(absolute)
        if database:
            environment["DATABASE_URL"] = database.url
            environment["ROUNDTABLE_SECRET_KEY"] = secrets.token_hex(32)
        yield Site(folder, {**environment, **(settings or {})}, database)
