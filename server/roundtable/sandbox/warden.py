"""The parent of a program: it ends the program and all that the program started.

It does so when the program exits, and when its lifeline closes. That is a pipe from our process,
which the system closes even after `kill -9`.

Run as `warden.py LIFELINE pipes|terminal COMMAND…`. It uses only the standard library, so that it
starts quickly.
"""

import ctypes
import fcntl
import os
import re
import signal
import subprocess
import sys
import termios
import threading
from contextlib import suppress
from pathlib import Path

CANNOT_START = 127
_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36
_END_OF_INPUT = b"\x04"
_PIECE = re.compile(rb"[^\n]{0,199}\n|[^\n]{1,200}")
"""A terminal drops what a line has beyond its limit, which POSIX lets be as low as 255 bytes."""


def main(lifeline: int, mode: str, command: list[str]) -> int:
    # Orphans then become our children, even those that have left the session.
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)
    ours, theirs = _terminal() if mode == "terminal" else (None, None)

    def prepare() -> None:
        # `pkill -9 -f roundtable` kills us too. The program then goes with us.
        _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if theirs is not None:
            fcntl.ioctl(0, termios.TIOCSCTTY, 0)

    try:
        program = subprocess.Popen(
            command,
            stdin=theirs,
            stdout=theirs,
            start_new_session=True,
            preexec_fn=prepare,
        )
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr)
        return CANNOT_START

    def end_when_cut() -> None:
        os.read(lifeline, 1)
        program.kill()

    threading.Thread(target=end_when_cut, daemon=True).start()
    # `pkill` or a service manager may signal us along with the server.
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: program.kill())
    showing = threading.Thread(target=_show, args=[ours])
    if ours is not None and theirs is not None:
        os.close(theirs)
        threading.Thread(target=_type, args=[ours], daemon=True).start()
        showing.start()
    code = program.wait()
    _end_the_rest(program.pid)
    if showing.is_alive():
        showing.join()
    return code if code >= 0 else 128 - code


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(option, value, 0, 0, 0)


def _end_the_rest(group: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)
    # Each child that dies hands its own children to us. This ends when there is none to wait for.
    with suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                for child in _children():
                    os.kill(child, signal.SIGKILL)
                    os.waitpid(child, 0)


def _children() -> list[int]:
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            _state, parent, *_ = (process / "stat").read_bytes().rpartition(b")")[2].split()
            if int(parent) == os.getpid():
                found.append(int(process.name))
    return found


def _terminal() -> tuple[int, int]:
    """One that passes text as it is: no echo, and no key that edits, signals or pauses."""
    ours, theirs = os.openpty()
    *_, input_speed, output_speed, keys = settings = termios.tcgetattr(theirs)
    keys = [os.fpathconf(theirs, "PC_VDISABLE")] * len(keys)
    keys[termios.VEOF] = _END_OF_INPUT[0]
    plain = [0, 0, settings[2], termios.ICANON, input_speed, output_speed, keys]
    termios.tcsetattr(theirs, termios.TCSANOW, plain)
    # Wide, since a program that wraps its lines would break paths and JSON.
    termios.tcsetwinsize(theirs, (50, 10_000))
    return ours, theirs


def _type(terminal: int) -> None:
    with suppress(OSError), open(0, "rb", buffering=0, closefd=False) as given:
        for piece in _PIECE.findall(given.readall().replace(_END_OF_INPUT, b"")):
            # Within a line, this key only hands over what has been typed.
            _write(terminal, piece if piece.endswith(b"\n") else piece + _END_OF_INPUT)
        _write(terminal, _END_OF_INPUT)


def _show(terminal: int) -> None:
    with suppress(OSError):
        while shown := os.read(terminal, 65_536):
            _write(1, shown)


def _write(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), sys.argv[2], sys.argv[3:]))
