"""What load balancers and monitors ask for."""

import asyncio
import hmac

from litestar import Response, get
from litestar.datastructures import State
from litestar.exceptions import NotFoundException
from prometheus_client import CONTENT_TYPE_LATEST

from roundtable.errors import DatabaseAway, InvalidToken, Unavailable
from roundtable.services import Services
from roundtable.web.guards import ANY_HOST
from roundtable.web.problems import AnyRequest

READY_SECONDS = 3


@get("/healthz", opt={ANY_HOST: True})
async def healthz() -> dict[str, str]:
    """The process is alive."""
    return {"status": "ok"}


@get("/readyz", opt={ANY_HOST: True})
async def readyz(state: State) -> dict[str, str]:
    """It can take runs. Providers are not asked: their outage is every replica's alike."""
    services: Services = state.services
    try:
        for check in (services.database.require_room, services.database.ping):
            await asyncio.wait_for(asyncio.shield(check()), READY_SECONDS)
    except TimeoutError:
        raise DatabaseAway from None
    live = services.worker.live
    if live.closing or (services.queue and not live.is_notified):
        raise Unavailable("The server is starting or stopping.", code="NOT_READY", retry_after=1)
    return {"status": "ready"}


@get("/metrics", opt={ANY_HOST: True})
async def metrics(request: AnyRequest, state: State) -> Response[bytes]:
    services: Services = state.services
    if (token := services.settings.metrics_token) is None:
        raise NotFoundException
    given = request.headers.get("authorization", "").encode(errors="replace")
    if not hmac.compare_digest(given, f"Bearer {token.get_secret_value()}".encode()):
        raise InvalidToken("Send ROUNDTABLE_METRICS_TOKEN as a bearer token.")
    return Response(services.metrics.exposition(), headers={"Content-Type": CONTENT_TYPE_LATEST})


routes = [healthz, readyz, metrics]
