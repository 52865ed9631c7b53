"""Serves llm-council-core, in its own Python: `fenced_llm_council.py PORT GATEWAY_PORT`.

It falls back to a hosted provider when it dislikes its configuration, and says nothing. So the
process ends before it can look up or reach anything but the gateway.
"""

import os
import sys
from functools import partial
from importlib import import_module
from typing import Any

import uvicorn

HOST = "127.0.0.1"
DEADLINE_SECONDS = 300


def main(port: int, gateway_port: int) -> None:
    def fence(event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
            allowed = arguments[1] in (None, (HOST, gateway_port))
        elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
            allowed = arguments[0] in (HOST, HOST.encode())
        else:
            return
        if not allowed:
            print(f"Stopped at {event} {arguments}.", file=sys.stderr, flush=True)
            # An exception would be caught, and taken for a failed call.
            os._exit(1)

    sys.addaudithook(fence)
    # Its stream cuts a council short after 40 s, which a slow machine reaches under load, and has
    # no setting for that. Only whole councils can be compared.
    runner: Any = import_module("llm_council.webhooks._council_runner")
    runner.run_council_with_fallback = partial(
        runner.run_council_with_fallback,
        synthesis_deadline=DEADLINE_SECONDS,
        per_model_timeout=DEADLINE_SECONDS,
    )
    # uvloop's sockets raise no audit events.
    uvicorn.run(
        "llm_council.http_server:app", host=HOST, port=port, loop="asyncio", access_log=False
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
