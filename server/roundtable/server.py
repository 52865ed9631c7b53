"""Runs the application on uvicorn."""

import asyncio
import errno
import ipaddress
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn

from roundtable.app import create_app
from roundtable.errors import SetupError
from roundtable.services import Services
from roundtable.web.connections import LimitedConnection, cut_off_overdue
from roundtable.web.requests import observed

SHUTDOWN_SECONDS = 5
SPARE_LISTENERS = 15
DEAD_READER_SECONDS = 60
KEEP_ALIVE_SECONDS = 75
"""Longer than clients and proxies keep an idle connection, so that they close it first."""


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        busy = error.errno == errno.EADDRINUSE
        why = "it is in use. Choose another with --port" if busy else error.strerror
        raise SetupError(f"Cannot listen on {host}, port {port}: {why}.") from None
    # Connections inherit this. Without it, each small event waits for the last one's ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        # A reader that takes nothing for this long is cut off, and lets go of its run's log.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, DEAD_READER_SECONDS * 1000)
    return listener


class Server(uvicorn.Server):
    def __init__(self, services: Services, listener: socket.socket) -> None:
        host, port = listener.getsockname()[:2]
        address = ipaddress.ip_address(host)
        shown = "localhost" if address.is_unspecified else f"[{host}]" if ":" in host else host
        self.url = services.settings.public_url or f"http://{shown}:{port}"
        self.on_loopback = address.is_loopback
        self.listening = asyncio.Event()
        self._services = services

        config = uvicorn.Config(
            observed(create_app(services), services.metrics),
            interface="asgi3",
            http=LimitedConnection,
            ws="none",
            log_config=None,
            # It would hold visitors' addresses, guest chats' IDs and shares' tokens.
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        )
        super().__init__(config)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        # uvloop accepts one connection for each descriptor and turn of the loop. When turns are
        # long, newcomers would wait for seconds. On Windows there is no uvloop.
        spares = 0 if sys.platform == "win32" else SPARE_LISTENERS
        await super().startup(
            [*(sockets or []), *(s.dup() for s in sockets or [] for _ in range(spares))]
        )
        self.listening.set()

    async def on_tick(self, counter: int) -> bool:
        # One pass over all connections costs less than a timer for each request.
        cut_off_overdue(self.server_state.connections)
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Runs go first. That saves what they have, and closes the streams that uvicorn waits for.
        await self._services.worker.aclose()
        await super().shutdown(sockets)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Unlike uvicorn's, does not raise the signal again, so that the services can close."""
        signals = (signal.SIGINT, signal.SIGTERM)
        previous = {each: signal.signal(each, self.handle_exit) for each in signals}
        try:
            yield
        finally:
            for each, handler in previous.items():
                signal.signal(each, handler)
