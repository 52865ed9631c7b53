"""A command as a real process, which a test can signal."""

import asyncio
import multiprocessing
import os
import re
import signal
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path

import tests.support.replicas  # noqa: F401  It has the fork server do the imports, once.
from tests.support.site import PATIENCE_SECONDS, eventually

_NUMBERS = count(1)


def _run(arguments, environment, folder, stdout, stderr):
    from roundtable.cli import main

    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    os.dup2(os.open(stderr, os.O_WRONLY), 2)
    if stdout:
        os.dup2(os.open(stdout, os.O_WRONLY), 1)
    else:
        reading, writing = os.pipe()
        os.dup2(writing, 1)
        os.close(reading)
    # A shell's background job ignores Ctrl-C, and passes that on to all that it starts.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    main(arguments)


class Process:
    def __init__(self, arguments, reader_leaves):
        self._stdout, self._stderr = (Path(f"output-{next(_NUMBERS)}").resolve() for _ in range(2))
        self._stdout.touch()
        self._stderr.touch()
        outputs = None if reader_leaves else self._stdout, self._stderr
        self._process = multiprocessing.get_context("forkserver").Process(
            target=_run, args=(arguments, dict(os.environ), Path.cwd(), *outputs)
        )
        self._process.start()

    @property
    def stdout(self):
        return self._stdout.read_text()

    @property
    def stderr(self):
        return self._stderr.read_text()

    async def says(self, pattern):
        await eventually(lambda: re.search(pattern, self.stderr))
        return re.search(pattern, self.stderr)

    def send(self, number):
        os.kill(self._process.pid, number)

    async def ended(self):
        """Returns the exit code."""
        await asyncio.to_thread(self._process.join, PATIENCE_SECONDS)
        return self._process.exitcode

    async def kill(self):
        self._process.kill()
        await self.ended()


@asynccontextmanager
async def process(*arguments, reader_leaves=False):
    started = Process(arguments, reader_leaves)
    try:
        yield started
    finally:
        await started.kill()
