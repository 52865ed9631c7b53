"""Headers on every response, and the check on the name that the server is called by."""

import re
from typing import Any
from urllib.parse import urlsplit

from litestar.config.cors import CORSConfig
from litestar.connection import ASGIConnection
from litestar.datastructures import MutableScopeHeaders
from litestar.handlers import BaseRouteHandler
from litestar.types import Guard, Message, Scope

from roundtable.errors import Refusal
from roundtable.settings import Settings

ANY_HOST = "any_host"
"""Marks the routes of probes, which call a server by whatever name their network gives it."""

_HOST = re.compile(r"(?:(?P<address>[0-9.]+|\[[0-9a-f:.]+\])|(?P<name>[a-z0-9_.-]+))(?::[0-9]+)?")
_OF_OPENAIS_LIBRARY = (
    *("Arch", "Helper-Method", "Lang", "OS", "Package-Version"),
    *("Retry-Count", "Runtime", "Runtime-Version", "Timeout"),
)
_HEADERS = {
    # Inline style attributes are how KaTeX places glyphs. Nothing else is inline or remote.
    "Content-Security-Policy": (
        "default-src 'self'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; "
        "img-src 'self' data:; font-src 'self' data:; connect-src 'self'; object-src 'none'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    # The address of a guest's chat, or of a share, is its key.
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


async def add_headers(message: Message, scope: Scope) -> None:
    if message["type"] == "http.response.start":
        headers = MutableScopeHeaders.from_message(message)
        for name, value in _HEADERS.items():
            headers.setdefault(name, value)
        if scope["path"] != "/":
            headers["X-Robots-Tag"] = "noindex, nofollow"


def only_own_hosts(settings: Settings) -> Guard:
    """Keeps a web page from reaching this server by pointing its own name at our address."""
    names = {"localhost", *(name.lower() for name in settings.allowed_hosts)}
    names.add(urlsplit(settings.public_url or "").hostname or "localhost")

    async def guard(
        connection: ASGIConnection[Any, Any, Any, Any], route: BaseRouteHandler
    ) -> None:
        if route.opt.get(ANY_HOST):
            return
        host = _HOST.fullmatch(connection.headers.get("host", "").lower())
        # A bare address cannot be pointed elsewhere, and is how health checks and LANs call.
        if not (host and (host["address"] or host["name"] in names)):
            raise Refusal(
                "This server does not go by that name. Set ROUNDTABLE_PUBLIC_URL to the "
                "address that people use, or add the name to ROUNDTABLE_ALLOWED_HOSTS.",
                code="UNKNOWN_HOST",
            )

    return guard


def cors(settings: Settings) -> CORSConfig | None:
    if not settings.cors_origins:
        return None
    return CORSConfig(
        allow_origins=settings.cors_origins,
        allow_methods=["GET", "POST", "PUT", "PATCH", "DELETE"],
        allow_headers=[
            *("Authorization", "Content-Type", "Idempotency-Key", "Last-Event-ID", "User-Agent"),
            *(f"X-Stainless-{name}" for name in _OF_OPENAIS_LIBRARY),
        ],
        expose_headers=["Retry-After", "Content-Disposition", "X-Request-ID", "X-Should-Retry"],
    )
