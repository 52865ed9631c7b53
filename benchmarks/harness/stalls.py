"""Finds how long a server's event loop is kept from everyone else.

A second client asks for /healthz again and again. A stall is the CPU time that the server spent
while one such request waited, so other work on the machine counts for little.
"""

import http.client
import time
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from typing import Any, TypeVar

import uvloop

from benchmarks.harness.processes import Server

MOST_STALL_MS = 100
REST_SECONDS = 0.005

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Stall:
    cpu_seconds: float
    clock_seconds: float


def longest_stall(server: Server, work: Coroutine[Any, Any, _Result]) -> tuple[_Result, Stall]:
    """Runs `work` meanwhile. The probes cost the server CPU, so measure that in another run."""
    stall = wait = 0.0
    with (
        ThreadPoolExecutor(1) as pool,
        closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection,
    ):
        working = pool.submit(uvloop.run, work)
        while not working.done():
            began, used = time.perf_counter(), _own_cpu_seconds(server)
            connection.request("GET", "/healthz")
            connection.getresponse().read()
            waited = time.perf_counter() - began
            stall = max(stall, min(waited, _own_cpu_seconds(server) - used))
            wait = max(wait, waited)
            time.sleep(REST_SECONDS)
    return working.result(), Stall(stall, wait)


def _own_cpu_seconds(server: Server) -> float:
    return sum(server.process.cpu_times()[:2])
