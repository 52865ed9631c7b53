"""Headers on every response, and the check on the name that the server is called by."""

from collections.abc import Collection
from typing import Any
from urllib.parse import urlsplit

from litestar.connection import ASGIConnection
from litestar.datastructures import MutableScopeHeaders
from litestar.handlers import BaseRouteHandler
from litestar.types import Guard, Message, Scope

from roundtable.errors import Refusal

_HEADERS = {
    # Inline style attributes are how KaTeX places glyphs. Nothing else is inline or remote.
    "Content-Security-Policy": (
        "default-src 'self'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; "
        "img-src 'self' data:; font-src 'self' data:; connect-src 'self'; object-src 'none'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    # A guest chat's address is its key.
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


async def add_headers(message: Message, _scope: Scope) -> None:
    if message["type"] == "http.response.start":
        headers = MutableScopeHeaders.from_message(message)
        for name, value in _HEADERS.items():
            headers.setdefault(name, value)


def only_hosts(allowed: Collection[str]) -> Guard:
    """Keeps a web page from reaching a loopback server by pointing its own name at 127.0.0.1."""

    async def guard(connection: ASGIConnection[Any, Any, Any, Any], _: BaseRouteHandler) -> None:
        try:
            host = urlsplit(f"//{connection.headers.get('host', '')}").hostname
        except ValueError:
            host = None
        if host not in allowed:
            raise Refusal(
                "Host: this server does not go by that name. Set ROUNDTABLE_PUBLIC_URL to the "
                "address that people use.",
                code="UNKNOWN_HOST",
            )

    return guard
