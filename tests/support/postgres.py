"""A throw-away PostgreSQL on a loopback port, from the programs that are installed."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

START_ATTEMPTS = 3


class PostgresUnavailable(Exception):
    pass


class Postgres:
    def __enter__(self):
        self._programs = _find_programs()
        self._numbers = count(1)
        self._folder = Path(tempfile.mkdtemp(prefix="roundtable-postgres-"))
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run("initdb", "-D", "data", "-U", "test", "-A", "trust", "-E", "UTF8", "--no-sync")
        # Another worker may take the port between our finding it free and PostgreSQL binding it.
        for _ in range(START_ATTEMPTS):
            with suppress(subprocess.CalledProcessError):
                self._start()
                return self
        raise RuntimeError(f"PostgreSQL did not start:\n{(self._folder / 'log').read_text()}")

    def __exit__(self, *exception):
        self._run("pg_ctl", "stop", "-D", "data", "-m", "immediate")
        shutil.rmtree(self._folder)

    def new_database(self):
        name = f"test_{next(self._numbers)}"
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self._port), "-U", "test", name)
        return f"postgres://test@127.0.0.1:{self._port}/{name}?sslmode=disable"

    async def files_of(self, database):
        """The files of its tables, once all that was committed is in them."""
        async with database.own_connection() as connection:
            await connection.execute("CHECKPOINT")
            query = "SELECT oid FROM pg_database WHERE datname = current_database()"
            return [*(self._folder / "data/base" / str(await connection.fetchval(query))).iterdir()]

    @contextmanager
    def stopped(self):
        self._run("pg_ctl", "stop", "-D", "data", "-m", "fast")
        try:
            yield
        finally:
            self._listen()

    def _start(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self._listen()

    def _listen(self):
        options = f"-h 127.0.0.1 -p {self._port} -c fsync=off -c unix_socket_directories="
        self._run("pg_ctl", "start", "-w", "-D", "data", "-l", "log", "-o", options)

    def _run(self, program, *arguments):
        subprocess.run(
            [self._programs / program, *arguments],
            cwd=self._folder,
            user=self._user,
            env={**os.environ, "LC_ALL": "C.UTF-8"},
            check=True,
            stdout=subprocess.DEVNULL,
        )


def _find_programs():
    # Debian keeps the server's programs off PATH.
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
    if not (initdb := next(filter(None, found), None)):
        raise PostgresUnavailable("PostgreSQL is not installed (no initdb), so only SQLite ran")
    return Path(initdb).resolve().parent
