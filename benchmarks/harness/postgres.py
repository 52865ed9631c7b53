"""An empty PostgreSQL database. Unlike the tests' own, its commits wait for the disk."""

import asyncio
import os
import secrets
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import asyncpg
import psutil

from benchmarks.harness.processes import Broken, free_port, scratch_folder


@dataclass(frozen=True)
class Postgres:
    url: str
    process: psutil.Process | None
    """None for a server that was not started here."""


@contextmanager
def empty_database() -> Iterator[Postgres]:
    """On the server of DATABASE_URL, whose own database is left alone, or on a throw-away one."""
    name = f"roundtable_benchmark_{secrets.token_hex(4)}"
    with ExitStack() as stack:
        url = os.environ.get("DATABASE_URL")
        server = Postgres(url, None) if url else stack.enter_context(_throw_away_server())
        asyncio.run(_execute(server.url, f"CREATE DATABASE {name}"))
        try:
            yield Postgres(urlsplit(server.url)._replace(path=f"/{name}").geturl(), server.process)
        finally:
            asyncio.run(_execute(server.url, f"DROP DATABASE {name} WITH (FORCE)"))


async def _execute(url: str, statement: str) -> None:
    connection = await asyncpg.connect(url)
    try:
        await connection.execute(statement)
    finally:
        await connection.close()


@contextmanager
def _throw_away_server() -> Iterator[Postgres]:
    # Debian keeps the server's programs off PATH.
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not (initdb := shutil.which("initdb") or next(iter(debian), None)):
        raise Broken("Install PostgreSQL, or name a server in DATABASE_URL.")
    pg_ctl = Path(initdb).resolve().with_name("pg_ctl")
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    port = free_port()
    with scratch_folder() as folder:
        if user:
            shutil.chown(folder, user)
        environment = {"PATH": os.defpath, "LC_ALL": "C.UTF-8", "PGDATA": "data"}
        run = partial(
            subprocess.check_call, cwd=folder, user=user, env=environment, stdout=subprocess.DEVNULL
        )
        run([initdb, "-U", "benchmark", "-A", "trust", "-E", "UTF8", "--no-sync"])
        options = f"-h 127.0.0.1 -p {port} -c unix_socket_directories="
        run([pg_ctl, "start", "-w", "-l", "log", "-o", options])
        try:
            pid = int((folder / "data/postmaster.pid").read_text().split()[0])
            url = f"postgresql://benchmark@127.0.0.1:{port}/postgres?sslmode=disable"
            yield Postgres(url, psutil.Process(pid))
        finally:
            run([pg_ctl, "stop", "-m", "immediate"])
