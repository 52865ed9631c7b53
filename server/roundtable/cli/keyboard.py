"""Reads what a person types while a run goes on. Stdin may have been used up by a pipe."""

import asyncio
import os
import sys
import threading
from concurrent.futures import Future
from contextlib import suppress
from io import FileIO
from pathlib import Path

_ENCODING = "utf-8" if sys.platform == "win32" else sys.getfilesystemencoding()


def is_attended() -> bool:
    """Whether a person could see a question on stderr, and type an answer."""
    if not (sys.stderr and sys.stderr.isatty()):
        return False
    try:
        with _open() as terminal:
            return not _in_background(terminal)
    except OSError:
        return False


def discard_typed_ahead() -> None:
    """An Enter that was pressed during the wait would skip a question that nobody has read."""
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():
            msvcrt.getwch()
    else:
        import termios

        with suppress(OSError, termios.error), _open() as terminal:
            termios.tcflush(terminal, termios.TCIFLUSH)


async def read_line() -> str:
    """With its line break. Without one, the input has ended, as on Ctrl-D."""
    line = Future[bytes]()
    line.set_running_or_notify_cancel()

    def read() -> None:
        try:
            with _open() as terminal:
                line.set_result(terminal.readline())
        except OSError:
            line.set_result(b"")

    # A read cannot be cancelled. In one of the loop's own threads, it would hold up Ctrl-C.
    threading.Thread(target=read, daemon=True).start()
    return (await asyncio.wrap_future(line)).decode(_ENCODING, "replace")


def _open() -> FileIO:
    if sys.stdin and sys.stdin.isatty():
        return open(sys.stdin.fileno(), "rb", buffering=0, closefd=False)
    return Path("CONIN$" if sys.platform == "win32" else "/dev/tty").open("rb", buffering=0)


def _in_background(terminal: FileIO) -> bool:
    """As after `&`, or under `timeout` in a script. A read would then suspend the process."""
    if sys.platform != "win32":
        # Only the process's controlling terminal has a foreground.
        with suppress(OSError):
            return os.tcgetpgrp(terminal.fileno()) != os.getpgrp()
    return False
