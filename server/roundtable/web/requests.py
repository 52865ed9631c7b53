"""Gives each request an ID, a line in the log and a count in the metrics."""

import logging
import re
import secrets
import time
from http import HTTPMethod

from litestar.enums import ScopeType
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from roundtable.logs import note_request
from roundtable.metrics import Metrics

logger = logging.getLogger("roundtable.requests")

_PLAUSIBLE_ID = re.compile(rb"[\w.-]{8,64}")
_ROUTINE = ("/healthz", "/readyz", "/metrics")


def observed(app: ASGIApp, metrics: Metrics) -> ASGIApp:
    async def observe(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != ScopeType.HTTP:
            return await app(scope, receive, send)
        given = dict(scope["headers"]).get(b"x-request-id", b"")
        request_id = given.decode() if _PLAUSIBLE_ID.fullmatch(given) else secrets.token_hex(8)
        note_request(request_id)
        started = time.monotonic()

        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], (b"x-request-id", request_id.encode())]
                _record(scope, message["status"], time.monotonic() - started, metrics)
            await send(message)

        return await app(scope, receive, sending)

    return observe


def _record(scope: Scope, status: int, seconds: float, metrics: Metrics) -> None:
    # The route and not the path, which may hold a guest chat's ID or a share's token.
    route, method = scope.get("path_template", ""), str(scope.get("method"))
    method = method if method in HTTPMethod.__members__ else "OTHER"
    metrics.count_request(method, route, status, seconds)
    if route not in _ROUTINE or status >= 500:
        facts = {"method": method, "route": route, "status": status}
        logger.info("A request.", extra=facts | {"duration_ms": round(seconds * 1000, 1)})
