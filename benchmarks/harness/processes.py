"""Starts a server on a loopback port, reads what it uses, and stops it."""

import http.client
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import click
import psutil

from benchmarks.harness.gateway import Script, Tally

ROOT = Path(__file__).parents[2]
START_SECONDS = 120
STOP_SECONDS = 60
MEGABYTE = 1_000_000

_INHERITED = ("PATH", "LANG", "LD_LIBRARY_PATH", "TMPDIR", "TIKTOKEN_CACHE_DIR")


class Broken(click.ClickException):
    """The work was not done, so no figure would mean anything."""

    exit_code = 3


@dataclass(frozen=True)
class Server:
    port: int
    process: psutil.Process
    """The one that listens, which is not the one that was started if a profiler wraps it."""
    start_seconds: float

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def megabytes(self) -> float:
        return self.process.memory_info().rss / MEGABYTE


def cpu_seconds(process: psutil.Process) -> float:
    """User and system time, on all its threads and in its children."""
    seconds = 0.0
    for each in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            seconds += sum(each.cpu_times()[:4])
    return seconds


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return int(free.getsockname()[1])


def clean_environment(home: Path) -> dict[str, str]:
    """No key, proxy or setting of the developer's reaches what is measured."""
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    return {**inherited, "HOME": str(home)}


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="roundtable-benchmark-") as folder:
        yield Path(folder)


@contextmanager
def serving(
    command: Sequence[str], port: int, path: str, folder: Path, environment: Mapping[str, str]
) -> Iterator[Server]:
    """Enters when `path` answers. The end of the server's log is shown if anything fails."""
    with tempfile.TemporaryFile() as log:
        began = time.perf_counter()
        started = subprocess.Popen(
            command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
        process = psutil.Process(started.pid)
        try:
            while _get(port, path) is None:
                if started.poll() is not None or time.perf_counter() - began > START_SECONDS:
                    raise Broken(f"This did not start: {' '.join(command)}")
                time.sleep(0.01)
            seconds = time.perf_counter() - began
            process = _listener(process, port)
            yield Server(port, process, seconds)
        except Exception:
            log.seek(0)
            click.echo(log.read()[-3_000:].decode(errors="replace"), err=True, nl=False)
            raise
        finally:
            _stop(started, process)


@contextmanager
def running_gateway(script: Script) -> Iterator[Server]:
    port = free_port()
    module = [sys.executable, "-m", "benchmarks.harness.gateway"]
    command = [*module, str(port), json.dumps(asdict(script))]
    with serving(command, port, "/v1/models", ROOT, clean_environment(ROOT)) as gateway:
        yield gateway


def take_tally(gateway: Server) -> Tally:
    """What the gateway has done since this was last called."""
    counted: dict[str, Any] = json.loads(_get(gateway.port, "/tally") or b"")
    return Tally(**counted)


def _get(port: int, path: str) -> bytes | None:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=START_SECONDS)
    with suppress(ConnectionError), closing(connection):
        connection.request("GET", path)
        response = connection.getresponse()
        if response.status == 200:
            return response.read()
    return None


def _listener(started: psutil.Process, port: int) -> psutil.Process:
    for child in started.children(recursive=True):
        if any(each.laddr and each.laddr.port == port for each in child.net_connections()):
            return child
    return started


def _stop(started: subprocess.Popen[bytes], listener: psutil.Process) -> None:
    # As Ctrl-C does, and not to the wrapper, so that a profiler sees a normal end and saves.
    with suppress(psutil.NoSuchProcess):
        listener.send_signal(signal.SIGINT)
    try:
        started.wait(STOP_SECONDS)
    except subprocess.TimeoutExpired:
        with suppress(psutil.NoSuchProcess):
            listener.kill()
        started.kill()
        started.wait()
