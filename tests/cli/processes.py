"""A command as a real process, which a test can signal, or type at."""

import asyncio
import fcntl
import multiprocessing
import os
import pty
import re
import signal
import sys
import termios
from contextlib import asynccontextmanager, contextmanager
from itertools import count
from pathlib import Path

import tests.support.replicas  # noqa: F401  It has the fork server do the imports, once.
from tests.support.site import PATIENCE_SECONDS, eventually

_NUMBERS = count(1)


def _run(arguments, environment, folder, stdin, stdout, stderr):
    from roundtable.cli import main

    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    # A session of its own, so that it can never reach the terminal of whoever runs the tests.
    os.setsid()
    os.dup2(os.open(stderr, os.O_RDWR | os.O_NOCTTY), 2)
    if os.isatty(2):
        fcntl.ioctl(2, termios.TIOCSCTTY, 0)
    sys.stdin = os.fdopen(os.open(stdin, os.O_RDONLY | os.O_NOCTTY))
    if stdout:
        os.dup2(os.open(stdout, os.O_WRONLY), 1)
    else:
        reading, writing = os.pipe()
        os.dup2(writing, 1)
        os.close(reading)
    # A shell's background job ignores Ctrl-C, and passes that on to all that it starts.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    main(arguments)


class Terminal:
    """A pseudo-terminal, as the person in front of it has it."""

    def __init__(self, near, far):
        self._near = near
        self._shown = b""
        self._answered = 0
        self.path = os.ttyname(far)

    @property
    def screen(self):
        return self._shown.decode(errors="replace")

    @property
    def plain(self):
        """Without colours and moves of the cursor."""
        return re.sub(r"\x1b\[[\d;?]*[A-Za-z]|\r", "", self.screen)

    def read(self):
        self._shown += os.read(self._near, 65_536)

    def type(self, keys):
        os.write(self._near, keys.encode())

    async def answer(self, question, keys):
        """Type once the question's prompt is there, after the last answer."""
        await eventually(lambda: "> " in self.screen[self._answered :].partition(question)[2])
        self._answered = len(self.screen)
        self.type(keys)


@contextmanager
def terminal():
    near, far = pty.openpty()
    opened, loop = Terminal(near, far), asyncio.get_running_loop()
    loop.add_reader(near, opened.read)
    try:
        yield opened
    finally:
        loop.remove_reader(near)
        os.close(near)
        os.close(far)


class Process:
    def __init__(self, arguments, reader_leaves, stdin, stderr):
        self._stdout, self._stderr = (Path(f"output-{next(_NUMBERS)}").resolve() for _ in range(2))
        self._stdout.touch()
        self._stderr.touch()
        streams = stdin, None if reader_leaves else self._stdout, stderr or self._stderr
        self._process = multiprocessing.get_context("forkserver").Process(
            target=_run, args=(arguments, dict(os.environ), Path.cwd(), *streams)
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
async def process(*arguments, reader_leaves=False, stdin=os.devnull, stderr=None):
    """`stdin` and `stderr` are paths. A terminal as `stderr` becomes the controlling one."""
    started = Process(arguments, reader_leaves, stdin, stderr)
    try:
        yield started
    finally:
        await started.kill()
