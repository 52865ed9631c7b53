"""`roundtable serve` or `worker` as a real process, which a test can kill, freeze or stop."""

import asyncio
import faulthandler
import multiprocessing
import multiprocessing.util
import os
import pkgutil
import re
import signal
import sys
import tempfile
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path
from unittest.mock import patch

import httpx

from tests.support.site import PATIENCE_SECONDS, Client, eventually

# Forked from a process that has done the imports, since they are most of a start.
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(
    ["roundtable.cli.serving", "roundtable.gateway.transport", "tests.support.replicas"]
)
# Made now, since a test's own temporary folder can have too long a path for its socket.
multiprocessing.util.get_temp_dir()
_NUMBERS = count(1)

TAKEOVER_SECONDS = 5
"""Longer than a busy machine stalls a replica, or a run would move before the test moves it."""


def _die_at(when, name):
    """Has this process killed `before` or `after` a call of the function with that dotted name."""
    function = pkgutil.resolve_name(name)

    def fatal(*arguments):
        if when == "after":
            function(*arguments)
        os.kill(os.getpid(), signal.SIGKILL)

    patch(name, fatal).start()


def _serve(environment, folder, log, command, dies):
    from roundtable.cli import main

    os.environ.clear()
    os.environ.update(environment)
    # The process that this is forked from remembers the folder of an earlier test.
    tempfile.tempdir = None
    os.chdir(folder)
    os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT), sys.stderr.fileno())
    faulthandler.enable()
    if dies:
        _die_at(*dies)
    main(command)


class Replica:
    def __init__(self, command, dies=None):
        self.log = Path(f"replica-{next(_NUMBERS)}.log").resolve()
        self.log.touch()
        arguments = dict(os.environ), Path.cwd(), self.log, command, dies
        self._process = _PROCESSES.Process(target=_serve, args=arguments)
        self._process.start()
        self.http = None

    async def ready(self):
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not (found := re.search(r"is at (http://[\d.:]+)", self.log.read_text())):
                self._check_alive()
                await asyncio.sleep(0.02)
            self.url = found[1]
            self.http = httpx.AsyncClient(
                base_url=f"{self.url}/api/v1",
                timeout=PATIENCE_SECONDS,
                verify=False,
                # The server could close an idle connection just as that is used again.
                limits=httpx.Limits(max_keepalive_connections=0),
            )
            while (await self.http.get(f"{self.url}/readyz")).status_code != 200:
                await asyncio.sleep(0.02)
        return self

    async def working(self):
        async with asyncio.timeout(PATIENCE_SECONDS):
            while "Ready." not in self.log.read_text():
                self._check_alive()
                await asyncio.sleep(0.02)
        return self

    def client(self, token=None):
        return Client(self.http, token)

    def send(self, number):
        self._check_alive()
        os.kill(self._process.pid, number)

    async def freeze_until_taken_over(self, gateway, release):
        """Its held calls end while it is frozen. It wakes once its successor is concluding."""
        self.send(signal.SIGSTOP)
        await eventually(lambda: gateway.calls(kind="conclusion"))
        release.set()
        self.send(signal.SIGCONT)
        await eventually(lambda: "taken over" in self.log.read_text())

    async def died(self):
        await eventually(lambda: not self._process.is_alive())
        assert self._process.exitcode == -signal.SIGKILL, self.log.read_text()

    async def end(self, number=signal.SIGKILL):
        """Returns the exit code."""
        if self._process.is_alive():
            self.send(number)
        await asyncio.to_thread(self._process.join, PATIENCE_SECONDS)
        return self._process.exitcode

    def _check_alive(self):
        code = self._process.exitcode
        assert code is None, f"The replica ended with code {code}:\n{self.log.read_text()}"


@asynccontextmanager
async def replicas():
    """Gives a function that starts one. All are killed at the end."""
    started = []

    async def start(port=0, *, role=None, project=None, dies=None, wait=True):
        """`role` is "worker", "api" for a server that has none, or None for both in one."""
        serve = ["serve", "--port", str(port), "--no-browser", *["--no-worker"] * (role == "api")]
        command = ["worker"] if role == "worker" else serve
        command += ["--project", str(project)] if project else []
        started.append(replica := Replica(command, dies))
        if not wait:
            return replica
        return await (replica.working() if role == "worker" else replica.ready())

    try:
        yield start
    finally:
        for replica in started:
            await replica.end()
            if replica.http:
                await replica.http.aclose()
